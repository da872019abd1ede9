// Which part of the board is on the screen. Drag to pan; scroll or pinch to zoom.

const COMFORTABLE = 44;
const LEGIBLE = 18;
const LARGEST = 160;
/** The pixels that a fitted map leaves for the hint above it and the buttons below. */
const OVERLAYS = 128;
/** And those that it leaves for the coordinates beside it. */
const RULERS = 48;
const CLICK_SLOP = 6;

export class Camera extends EventTarget {
  x = 0;
  y = 0;
  /** Pixels to a square. */
  scale = COMFORTABLE;
  #view;
  #map = { width: 1, height: 1 };
  #pointers = new Map();
  #dragged = 0;
  #touched = false;
  #fitted = true;

  /** It tells of each `move` of its own, and each `hover` and `pick` of a pointer. */
  constructor(view) {
    super();
    this.#view = view;
    view.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays where it is.
    view.addEventListener("click", (event) => this.#click(event));
    view.addEventListener("pointerdown", (event) => this.#press(event));
    view.addEventListener("pointermove", (event) => this.#drag(event));
    view.addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    view.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    view.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.#tell("hover", null),
    );
    view.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.#moved())).observe(view);
  }

  /** Begin afresh on a map of another size. */
  cover({ width, height }) {
    if (width === this.#map.width && height === this.#map.height) return;
    this.#map = { width, height };
    if (this.#fitting >= LEGIBLE) return this.fit();
    [this.scale, this.#fitted] = [COMFORTABLE, false];
    this.#centre(width / 2, height / 2);
  }

  get width() {
    return this.#view.clientWidth;
  }

  get height() {
    return this.#view.clientHeight;
  }

  get #fitting() {
    const clear = Math.max(this.height - OVERLAYS, this.height * 0.7);
    const scale = Math.min((this.width - RULERS) / this.#map.width, clear / this.#map.height);
    return Math.max(0.1, Math.min(scale, 88));
  }

  fit() {
    [this.scale, this.#fitted] = [this.#fitting, true];
    this.#centre(this.#map.width / 2, this.#map.height / 2);
  }

  /** Bring a square into view, if it is not. */
  follow([x, y]) {
    const [across, down] = [this.x + (x + 0.5) * this.scale, this.y + (y + 0.5) * this.scale];
    const edge = Math.min(3 * this.scale, this.width / 4, this.height / 4);
    const seen = edge < across && across < this.width - edge && edge < down && down < this.height - edge;
    if (!seen && !this.#fitted) this.#centre(x + 0.5, y + 0.5);
  }

  zoom(factor, [across, down] = [this.width / 2, this.height / 2]) {
    const scale = Math.min(LARGEST, Math.max(this.#fitting / 2, this.scale * factor));
    this.x = across - ((across - this.x) * scale) / this.scale;
    this.y = down - ((down - this.y) * scale) / this.scale;
    [this.scale, this.#fitted] = [scale, false];
    this.#moved();
  }

  #centre(x, y) {
    const along = (view, side, point) => {
      const spare = view - side * this.scale;
      return spare > 0 ? spare / 2 : Math.min(24, Math.max(spare - 24, view / 2 - point * this.scale));
    };
    [this.x, this.y] = [along(this.width, this.#map.width, x), along(this.height, this.#map.height, y)];
    this.#moved();
  }

  #moved() {
    this.#tell("move");
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #onScreen({ clientX, clientY }) {
    const { left, top } = this.#view.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** Where a pointer is on the board, or null if it is off it. */
  #spot(event) {
    const [across, down] = this.#onScreen(event);
    const point = [(across - this.x) / this.scale, (down - this.y) / this.scale];
    if (point[0] < 0 || point[1] < 0 || point[0] >= this.#map.width || point[1] >= this.#map.height)
      return null;
    return { point, column: point.map(Math.floor), touch: this.#touched };
  }

  #press(event) {
    if (event.button) return;
    this.#view.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#onScreen(event));
    this.#touched = event.pointerType === "touch";
    this.#dragged = this.#pointers.size > 1 ? Infinity : 0;
  }

  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    this.#touched = event.pointerType === "touch";
    if (!from) return this.#tell("hover", this.#spot(event));
    const to = this.#onScreen(event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== from);
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    this.#pointers.set(event.pointerId, to);
    this.#dragged += apart(from, to);
    if (other) return this.zoom(apart(to, other) / (apart(from, other) || 1), other);
    if (this.#dragged < CLICK_SLOP) return;
    this.x += to[0] - from[0];
    this.y += to[1] - from[1];
    this.#fitted = false;
    this.#moved();
  }

  #click(event) {
    const spot = this.#dragged < CLICK_SLOP && this.#spot(event);
    if (spot) this.#tell("pick", spot);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-pixels / 500), this.#onScreen(event));
  }
}
