// The ground of one storey, on a canvas. Its colours are one pixel a square, so any size of it is one image to draw.

import { textureOf } from "./textures.js";

const DETAILED = 20;
const GRIDDED = 9;
const VEIL = [18, 21, 27, 115];

/** The picture in a response, if any. One that ends partway through a square says where in its media type. */
export async function pictureIn(response) {
  if (!response.ok) return null;
  const extent = response.headers
    .get("content-type")
    .match(/squares=([\d.]+)x([\d.]+)/)
    ?.slice(1)
    .map(Number);
  return { image: await createImageBitmap(await response.blob()), extent };
}

function bitmap(rows, { width, height, colours, legend }) {
  const pixels = new ImageData(width, height);
  const words = new DataView(pixels.data.buffer);
  const rgba = new Map(
    Object.entries(colours).map(([key, hex]) => [
      key,
      legend[key].air ? 0 : parseInt(`${hex.slice(1)}ff`, 16),
    ]),
  );
  for (const [n, key] of rows.flat().entries()) words.setUint32(n * 4, rgba.get(key));
  return pixels;
}

export class Terrain {
  #map;
  #rows;
  #pixels;
  #colours;
  #painted = new Map();
  #strokes = [];
  #veils = new Map();
  /** An `image` that covers the map, or else its `extent` in squares. */
  picture = null;

  constructor(map, { floor, rows }) {
    [this.#map, this.floor] = [map, floor];
    this.#rows = rows.map((row) => [...row]);
    this.#pixels = bitmap(this.#rows, map);
    this.#colours = new OffscreenCanvas(map.width, map.height);
  }

  /** `strokes` are all that has been painted on this storey. */
  paint(strokes) {
    const context = this.#colours.getContext("2d");
    context.putImageData(this.#pixels, 0, 0);
    this.#painted.clear();
    this.#veils.clear();
    for (const [[x, y], tile, colour] of strokes) {
      this.#painted.set(y * this.#map.width + x, tile);
      context.fillStyle = colour;
      context[tile.air ? "clearRect" : "fillRect"](x, y, 1, 1);
    }
    this.#strokes = strokes;
  }

  /** The tiles in use, each with its colour. */
  get grounds() {
    const { legend, colours } = this.#map;
    const drawn = [...new Set(this.#rows.flat())].map((key) => [legend[key], colours[key]]);
    return [...drawn, ...this.#strokes.map(([, tile, colour]) => [tile, colour])].filter(
      ([tile]) => !tile.air,
    );
  }

  tile(x, y) {
    const { width, legend } = this.#map;
    const key = this.#rows[y]?.[x];
    return key && (this.#painted.get(y * width + x) ?? legend[key]);
  }

  /** The ground. The context's unit is a square, and `seen` is the range of squares on the screen. */
  draw(context, seen, scale) {
    const { width, height } = this.#map;
    if (this.picture)
      context.drawImage(this.picture.image, 0, 0, ...(this.picture.extent ?? [width, height]));
    context.save();
    Object.assign(context, { imageSmoothingEnabled: scale < 1 });
    if (this.picture) Object.assign(context, { globalAlpha: 0.3, globalCompositeOperation: "multiply" });
    context.drawImage(this.#colours, 0, 0);
    context.restore();
    if (scale >= GRIDDED) this.#drawGrid(context, seen, scale);
    if (scale >= DETAILED) this.#drawDetail(context, seen);
  }

  /** Dim what lies below an altitude. */
  drawVeil(context, altitude) {
    const { width, height } = this.#map;
    if (!this.#veils.has(altitude)) {
      const pixels = new ImageData(width, height);
      for (let n = 0; n < width * height; n++) {
        const { floor = 0, wall, air } = this.tile(n % width, Math.floor(n / width));
        if (!air && (wall || this.floor + floor < altitude)) pixels.data.set(VEIL, 4 * n);
      }
      this.#veils.set(altitude, new OffscreenCanvas(width, height));
      this.#veils.get(altitude).getContext("2d").putImageData(pixels, 0, 0);
    }
    context.save();
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#veils.get(altitude), 0, 0);
    context.restore();
  }

  #drawGrid(context, { left, top, right, bottom }, scale) {
    context.fillStyle = "#34394426";
    for (let x = left; x < right; x++) context.fillRect(x, top, 1 / scale, bottom - top);
    for (let y = top; y < bottom; y++) context.fillRect(left, y, right - left, 1 / scale);
  }

  #drawDetail(context, { left, top, right, bottom }) {
    const level = (tile) => (tile?.wall ? Infinity : tile?.air ? -Infinity : (tile?.floor ?? 0));
    context.fillStyle = "#2a20101f";
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const tile = this.tile(x, y);
        const texture = textureOf(tile);
        if (texture) context.drawImage(texture, x, y, 1, 1);
        if (y && level(this.tile(x, y - 1)) > level(tile)) context.fillRect(x, y, 1, 0.13);
        if (x && level(this.tile(x - 1, y)) > level(tile)) context.fillRect(x, y, 0.09, 1);
      }
    }
  }
}
