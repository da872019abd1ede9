// The board: terrain and shading on a canvas, with trails and tokens over it.

import { Camera } from "./camera.js";
import { byId, fill, sharpContext, svg } from "./dom.js";
import { REACH, THREAT, shade, threatenedColumns } from "./shading.js";
import { SQUARE } from "./shapes.js";
import { Terrain } from "./terrain.js";
import { Tokens } from "./tokens.js";
import { carries, drawMark } from "./trails.js";

/** Below this many pixels to a square, labels are drawn larger than life. */
const READABLE = 46;

export class Stage {
  #setting;
  #terrain;
  #tokens;
  #scene = null;
  #threats = null;
  #reach = null;
  #level = null;
  #due = false;

  constructor(setting) {
    this.#setting = setting;
    this.#terrain = new Terrain(setting);
    this.#tokens = new Tokens(byId("tokens"), setting);
    this.camera = new Camera(byId("board"), setting);
    this.camera.addEventListener("move", () => this.#redraw());
    byId("zoom-in").onclick = () => this.camera.zoom(1.4);
    byId("zoom-out").onclick = () => this.camera.zoom(1 / 1.4);
    byId("zoom-fit").onclick = () => this.camera.fit();
  }

  async layPicture(url) {
    const picture = Object.assign(new Image(), { src: url });
    await picture.decode();
    this.#terrain.picture = picture;
    this.#redraw();
  }

  /** Show a commit, over the fainter marks of `earlier` ones. Tokens move only on a step forward. */
  show({ scene, marks }, earlier) {
    const stepped = scene.version === this.#scene?.version + 1;
    const subject = scene.creatures.get(marks.findLast(carries)?.who ?? scene.actor);
    if (subject && scene.version !== this.#scene?.version) this.camera.follow(subject.at);
    this.#scene = scene;
    this.#terrain.show(scene);
    this.#tokens.show(scene, stepped ? marks.filter(carries) : []);
    const faint = earlier.filter(carries).map((mark) => drawMark(mark, scene).under);
    const drawn = marks.map((mark) => drawMark(mark, scene));
    fill(
      byId("trails"),
      svg("g", { class: "earlier" }, faint),
      drawn.map(({ under }) => under),
    );
    fill(
      byId("labels"),
      drawn.map(({ over }) => over),
    );
    this.#shadeThreats();
  }

  /** Shade the columns in reach. With a `level`, threats are shown at that altitude. */
  showReach(columns, level = null) {
    this.#reach = shade(columns, REACH);
    this.#level = level;
    this.#shadeThreats();
  }

  /** Draw a move that is only being considered. */
  showAim(marks) {
    const drawn = marks.map((mark) => drawMark(mark, this.#scene));
    fill(
      byId("aim"),
      drawn.map(({ under }) => under),
    );
    fill(
      byId("aim-labels"),
      drawn.map(({ over }) => over),
    );
    byId("world").classList.toggle("aiming", marks.length > 0);
  }

  #shadeThreats() {
    const floor = (x, y) => this.#terrain.tile(x, y)?.floor ?? 0;
    const [x, y, z] = this.#scene.creatures.get(this.#scene.actor)?.at ?? [];
    const level = this.#level ?? (z === floor(x, y) ? null : z);
    this.#threats = shade(
      threatenedColumns(this.#scene, (...column) => level ?? floor(...column)),
      THREAT,
    );
    this.#redraw();
  }

  #redraw() {
    if (this.#due || !this.#scene) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.#draw();
    });
  }

  #draw() {
    const { x, y, scale, width, height } = this.camera;
    const seen = {
      left: Math.max(0, Math.floor(-x / scale)),
      top: Math.max(0, Math.floor(-y / scale)),
      right: Math.min(this.#setting.width, Math.ceil((width - x) / scale)),
      bottom: Math.min(this.#setting.height, Math.ceil((height - y) / scale)),
    };
    const context = sharpContext(byId("ground"));
    context.transform(scale, 0, 0, scale, x, y);
    this.#terrain.drawGround(context, seen, scale);
    this.#reach?.(context, seen);
    this.#threats(context, seen);
    this.#terrain.drawFittings(context, scale);
    byId("world").style.setProperty("--enlarged", Math.min(1.5, Math.max(1, READABLE / scale)).toFixed(1));
    byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${scale / SQUARE})`);
  }
}
