// The map, on a canvas. Its colours are one pixel a square, so any size of map is one image to draw.

import { textureOf } from "./textures.js";

const DETAILED = 20;
const GRIDDED = 9;
const INK = "#343944";

function outline(lines) {
  const path = new Path2D();
  for (const line of lines) line.forEach(([x, y], n) => (n ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

function bitmap(rows, { width, height, colours }) {
  const pixels = new ImageData(width, height);
  const words = new DataView(pixels.data.buffer);
  const rgba = new Map(Object.entries(colours).map(([key, hex]) => [key, parseInt(`${hex.slice(1)}ff`, 16)]));
  rows.forEach((row, y) => row.forEach((key, x) => words.setUint32((y * width + x) * 4, rgba.get(key))));
  return pixels;
}

export class Terrain {
  #setting;
  #rows;
  #pixels;
  #colours;
  #walls;
  #painted = new Map();
  #scene = {};
  /** An image that covers the map. */
  picture = null;

  constructor(setting) {
    this.#setting = setting;
    this.#rows = setting.rows.map((row) => [...row]);
    this.#pixels = bitmap(this.#rows, setting);
    this.#colours = new OffscreenCanvas(setting.width, setting.height);
    this.#walls = outline(setting.walls);
  }

  show(scene) {
    if (scene.painted !== this.#scene.painted) {
      const context = this.#colours.getContext("2d");
      context.putImageData(this.#pixels, 0, 0);
      this.#painted.clear();
      for (const [x, y, tile, colour] of scene.painted) {
        this.#painted.set(y * this.#setting.width + x, tile);
        context.fillStyle = colour;
        context.fillRect(x, y, 1, 1);
      }
    }
    this.#scene = scene;
  }

  tile(x, y) {
    const { width, legend } = this.#setting;
    const key = this.#rows[y]?.[x];
    return key && (this.#painted.get(y * width + x) ?? legend[key]);
  }

  /** The ground. The context's unit is a square, and `seen` is the range of squares on the screen. */
  drawGround(context, seen, scale) {
    const { width, height } = this.#setting;
    if (this.picture) context.drawImage(this.picture, 0, 0, width, height);
    context.save();
    Object.assign(context, { imageSmoothingEnabled: scale < 1 });
    if (this.picture) Object.assign(context, { globalAlpha: 0.3, globalCompositeOperation: "multiply" });
    context.drawImage(this.#colours, 0, 0);
    context.restore();
    if (scale >= GRIDDED) this.#drawGrid(context, seen, scale);
    if (scale >= DETAILED) this.#drawDetail(context, seen);
  }

  #drawGrid(context, { left, top, right, bottom }, scale) {
    context.fillStyle = "#34394426";
    for (let x = left; x < right; x++) context.fillRect(x, top, 1 / scale, bottom - top);
    for (let y = top; y < bottom; y++) context.fillRect(left, y, right - left, 1 / scale);
  }

  #drawDetail(context, { left, top, right, bottom }) {
    const level = (tile) => (tile?.wall ? Infinity : (tile?.floor ?? 0));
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

  /** Thin walls, doors and traps. */
  drawFittings(context, scale) {
    const { doors, traps } = this.#scene;
    Object.assign(context, { strokeStyle: INK, lineWidth: Math.max(0.13, 1 / scale), lineCap: "round" });
    context.stroke(this.#walls);
    for (const { line, open, window } of doors) {
      context.strokeStyle = window ? "#3f9bc9" : "#a8621f";
      context.lineWidth = open ? 0.09 : 0.19;
      context.setLineDash(open ? [0.02, 0.18] : []);
      context.stroke(outline([line]));
    }
    context.setLineDash([]);
    for (const {
      at: [x, y],
      hidden,
    } of traps) {
      context.fillStyle = hidden ? "#b3261e55" : "#b3261e";
      context.fill(new Path2D(`M${x} ${y}m.5 .22l.3 .52h-.6z`));
      context.fillStyle = "#fff";
      context.fill(new Path2D(`M${x} ${y}m.475 .4h.05v.17h-.05zm0 .21h.05v.06h-.05z`));
    }
  }
}
