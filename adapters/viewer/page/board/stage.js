// The board: terrain and shading on a canvas, with trails and tokens over it.

import { announce, byId, fill, html, reveal, sharpContext, svg } from "../dom.js";
import { length } from "../words.js";
import { Building } from "./building.js";
import { Camera } from "./camera.js";
import { Cursor } from "./cursor.js";
import { showKey } from "./key.js";
import { drawLayers } from "./layers.js";
import { drawRulers } from "./rulers.js";
import { REACH, shade, THREAT, threatenedColumns } from "./shading.js";
import { SQUARE } from "./shapes.js";
import { creaturesAt, doorAt, spotWords } from "./spots.js";
import { Tokens } from "./tokens.js";
import { carries, drawMark } from "./trails.js";

/** Below this many pixels to a square, labels are drawn larger than life. */
const READABLE = 46;
const KEYS = "The arrow keys move a cursor, and Enter picks its square.";

function lay(marks, scene, below, above, faint = []) {
  const drawn = marks.map((mark) => drawMark(mark, scene));
  const earlier = faint.filter(carries).map((mark) => drawMark(mark, scene).under);
  fill(
    byId(below),
    svg("g", { class: "earlier" }, earlier),
    drawn.map(({ under }) => under),
  );
  fill(
    byId(above),
    drawn.map(({ over }) => over),
  );
}

/** It tells when another `storey` comes into view. */
export class Stage extends EventTarget {
  map = null;
  building = null;
  scene = null;
  /** The creature that the keyboard's cursor starts on, if not the one that acts. */
  subject = null;
  #setting;
  #tokens;
  #pointers;
  #shown = null;
  #previewing = false;
  #threats = null;
  #reach = null;
  #level = null;
  #spot = null;
  #due = false;

  constructor(setting) {
    super();
    this.#setting = setting;
    this.#tokens = new Tokens(byId("tokens"), setting);
    this.camera = new Camera(byId("board"));
    this.camera.addEventListener("move", () => this.#redraw());
    this.#pointers = [this.camera, new Cursor(this)];
    this.on("hover", (spot) => this.#describe(spot));
    this.on("pick", (spot) => spot.touch && this.#describe(spot));
    byId("zoom-in").onclick = () => this.camera.zoom(1.4);
    byId("zoom-out").onclick = () => this.camera.zoom(1 / 1.4);
    byId("zoom-fit").onclick = () => this.camera.fit();
    byId("show-key").onclick = () => showKey(this.building.storeys.flatMap(({ grounds }) => grounds));
    byId("storey").onchange = ({ target }) => this.#view(this.building.storeys.at(-1 - target.selectedIndex));
  }

  /** Hear of each spot that a pointer or the keyboard would `pick`, or `hover` over. */
  on(type, listener) {
    for (const pointer of this.#pointers)
      pointer.addEventListener(type, ({ detail }) => this.scene && listener(detail));
  }

  get home() {
    const { creatures, actor } = this.scene;
    return creatures.get(this.subject ?? actor)?.at ?? [this.map.width >> 1, this.map.height >> 1];
  }

  /** The creatures in a column that are in view. The one whose token is nearest to the spot comes first. */
  creaturesAt(spot) {
    return creaturesAt(spot, this.scene, this.building);
  }

  /** The nearest door in view, if one is `within` so many squares. */
  doorAt(spot, within) {
    return doorAt(spot, this.building.doors, within);
  }

  /** Bring a square into view, on its storey. */
  follow(square) {
    this.camera.follow(square);
    const { building } = this;
    if (building.viewFor(square) !== building.inView) this.#view(building.viewFor(square));
  }

  #view(storey) {
    const { building } = this;
    building.inView = storey;
    byId("storey").selectedIndex = building.storeys.toReversed().indexOf(storey);
    this.#tokens.show(this.scene, building);
    fill(byId("effects"), drawLayers(this.scene, building));
    this.#shadeThreats();
    this.#showSpot();
    this.dispatchEvent(new Event("storey"));
  }

  /** Show a commit, over the fainter marks of `earlier` ones. */
  show(...shown) {
    this.#shown = shown;
    if (!this.#previewing) this.#show(...shown);
  }

  /** Show another map and its scene for a while or, given none, the game again. */
  preview(map, scene) {
    if (map) this.#show(map, { scene });
    else if (this.#previewing) this.#show(...this.#shown);
    this.#previewing = Boolean(map);
  }

  /** Tokens move only on a step forward. */
  #show(map, { scene, marks = [] }, earlier = []) {
    const isNew = map.width !== this.map?.width || map.height !== this.map.height;
    if (map.key !== this.map?.key) this.#layMap(map);
    const [was, subject] = [this.scene, scene.creatures.get(marks.findLast(carries)?.who ?? scene.actor)];
    this.scene = scene;
    this.building.show(scene);
    this.#tokens.show(scene, this.building, scene.version === was?.version + 1 ? marks.filter(carries) : []);
    if (subject && scene.version !== was?.version) this.follow(subject.at);
    if (isNew && !scene.order.length) this.camera.fit();
    fill(byId("effects"), drawLayers(scene, this.building));
    lay(marks, scene, "trails", "labels", earlier);
    this.#shadeThreats();
    this.#showSpot();
  }

  #layMap(map) {
    const [floor, { square, unit }] = [this.building?.inView.floor, this.#setting];
    const building = new Building(map, () => this.#redraw());
    building.inView = building.storeys.find((storey) => storey.floor === floor) ?? building.inView;
    [this.map, this.building, this.#spot] = [map, building, null];
    const words = ({ floor }) => (floor ? `Storey at ${length(floor * square, unit)}` : "Ground");
    const options = building.storeys
      .toReversed()
      .map((each) => html("option", { selected: each === building.inView }, words(each)));
    reveal(byId("storey"), options.length > 1 && options);
    byId("board").setAttribute("aria-label", `The board, ${map.width} by ${map.height}. ${KEYS}`);
    this.camera.cover(map);
  }

  /** Shade the columns in reach. With a `level`, threats are shown at that altitude. */
  showReach(columns, level = null) {
    this.#reach = shade(columns, REACH);
    this.#level = level;
    this.#shadeThreats();
  }

  /** Draw a move that is only being considered, or what a form has picked. */
  showAim(marks) {
    lay(marks, this.scene, "aim", "aim-labels");
    byId("world").classList.toggle("aiming", marks.length > 0);
  }

  #describe(spot) {
    this.#spot = spot;
    this.#showSpot();
    if (spot?.keyed) announce(byId("spot").textContent);
  }

  #showSpot() {
    reveal(byId("spot"), this.#spot && spotWords(this.#spot, this.scene, this.building, this.#setting));
  }

  #shadeThreats() {
    const actor = this.scene.creatures.get(this.scene.actor);
    const level = this.#level ?? (actor && this.building.isAloft(actor.at) ? actor.at[2] : null);
    this.#threats = shade(
      threatenedColumns(this.scene, (...column) => level ?? this.building.floorAt(column)),
      THREAT,
    );
    this.#redraw();
  }

  #redraw() {
    if (this.#due || !this.scene) return;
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
      right: Math.min(this.map.width, Math.ceil((width - x) / scale)),
      bottom: Math.min(this.map.height, Math.ceil((height - y) / scale)),
    };
    const context = sharpContext(byId("ground"));
    context.save();
    context.transform(scale, 0, 0, scale, x, y);
    this.building.drawGround(context, seen, scale);
    this.#reach?.(context, seen);
    this.#threats(context, seen);
    this.building.drawFittings(context, scale);
    context.restore();
    drawRulers(context, this.camera, seen);
    byId("world").style.setProperty("--enlarged", Math.max(1, READABLE / scale).toFixed(1));
    byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${scale / SQUARE})`);
  }
}
