// The keyboard's way about the board. It tells of each `hover` and `pick`, as the camera does for a pointer.

import { byId, fill, svg } from "../dom.js";
import { SQUARE } from "./shapes.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
const STRIDE = 5;

export class Cursor extends EventTarget {
  #stage;
  #column = [0, 0];

  constructor(stage) {
    super();
    this.#stage = stage;
    const board = byId("board");
    board.addEventListener("focus", () => this.#moveTo(stage.home));
    board.addEventListener("blur", () => this.#leave());
    board.addEventListener("keydown", (event) => this.#press(event));
  }

  #press(event) {
    const { key, shiftKey, altKey, ctrlKey, metaKey, repeat } = event;
    if (altKey || ctrlKey || metaKey) return;
    if (STEPS[key])
      this.#moveTo(this.#column.map((n, axis) => n + STEPS[key][axis] * (shiftKey ? STRIDE : 1)));
    else if (ZOOMS[key]) this.#stage.camera.zoom(ZOOMS[key]);
    else if (key === "Home") this.#moveTo(this.#stage.home);
    else if (key !== "Enter" && key !== " ") return;
    else if (!repeat) this.#tell("pick");
    event.preventDefault();
  }

  #moveTo([x, y]) {
    const { width, height } = this.#stage.map;
    this.#column = [Math.max(0, Math.min(x, width - 1)), Math.max(0, Math.min(y, height - 1))];
    const [left, top] = this.#column.map((n) => n * SQUARE);
    fill(byId("cursor"), svg("rect", { x: left, y: top, width: SQUARE, height: SQUARE, rx: 8 }));
    this.#stage.camera.follow(this.#column);
    this.#tell("hover");
  }

  #leave() {
    fill(byId("cursor"));
    this.dispatchEvent(new CustomEvent("hover"));
  }

  #tell(type) {
    const detail = { column: this.#column, point: this.#column.map((n) => n + 0.5), keyed: true };
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
