// A map's storeys, of which one is in view. Most maps have only the one.

import { showFailure } from "../notices.js";
import { drawDoor, drawTrap, drawWalls } from "./fittings.js";
import { Terrain } from "./terrain.js";

export class Building {
  /** From the lowest up. */
  storeys;
  inView;
  #map;
  #scene = {};
  #walls;
  #pictured = new Set();
  #redraw;

  constructor(map, redraw) {
    const storeys = [{ floor: 0, rows: map.rows }, ...map.storeys].map((storey) => new Terrain(map, storey));
    [this.#map, this.#redraw, this.inView] = [map, redraw, storeys[0]];
    this.storeys = storeys.sort((a, b) => a.floor - b.floor);
    this.#walls = map.walls.map((wall) => (Array.isArray(wall) ? { line: wall } : wall));
  }

  show(scene) {
    for (const storey of scene.painted === this.#scene.painted ? [] : this.storeys)
      storey.paint(scene.painted.filter(([[, , floor = 0]]) => floor === storey.floor));
    this.#scene = scene;
  }

  /** The storey that a square is on, or over. */
  storeyOf([x, y, z = 0]) {
    const holds = (storey) => storey.floor + Math.min(0, storey.tile(x, y)?.floor ?? 0) <= z;
    return this.storeys.findLast((storey) => holds(storey) && !storey.tile(x, y)?.air) ?? this.storeys[0];
  }

  /** The storey that is seen in a column: the one in view or, through open air, one below it. */
  seenAt([x, y]) {
    return this.storeyOf([x, y, this.inView.floor]);
  }

  /** The view that suits a square: the highest storey that is no higher, or else its own. */
  viewFor(square) {
    const own = this.storeyOf(square);
    return this.storeys.findLast(({ floor }) => own.floor < floor && floor <= square[2]) ?? own;
  }

  isSeen(square) {
    return this.storeyOf(square) === this.seenAt(square);
  }

  floorAt([x, y], storey = this.seenAt([x, y])) {
    return storey.floor + (storey.tile(x, y)?.floor ?? 0);
  }

  /** A column as a command names it: with an altitude only if that is needed to tell the storey. */
  placeAt(column) {
    return this.storeys.length > 1 ? [...column, this.floorAt(column)] : column;
  }

  /** Whether a square is off the floor, up or down. */
  isAloft(square) {
    return square[2] !== this.floorAt(square, this.storeyOf(square));
  }

  #ceilingOf({ floor }) {
    return this.storeys.find((storey) => storey.floor > floor)?.floor ?? this.#map.ceiling;
  }

  #standing(barriers, storey) {
    const ground = this.#ceilingOf({ floor: 0 });
    const spans = ({ bottom, top }) => [
      bottom ?? 0,
      top ?? (bottom ? this.#ceilingOf({ floor: bottom }) : ground),
    ];
    const meets = ([bottom, top]) => bottom < this.#ceilingOf(storey) && top > storey.floor;
    return this.storeys.length > 1 ? barriers.filter((barrier) => meets(spans(barrier))) : barriers;
  }

  get ceiling() {
    return this.#ceilingOf(this.inView);
  }

  get doors() {
    return this.#standing(this.#scene.doors, this.inView);
  }

  get traps() {
    return this.#scene.traps.filter(({ at }) => this.isSeen(at));
  }

  /** Those below the one in view show, dimmed, through its open air. */
  drawGround(context, seen, scale) {
    for (const storey of this.storeys.filter(({ floor }) => floor <= this.inView.floor)) {
      this.#fetchPicture(storey);
      storey.draw(context, seen, scale);
      if (storey === this.inView) return;
      this.#drawBarriers(context, storey, scale);
      storey.drawVeil(context, this.inView.floor);
    }
  }

  drawFittings(context, scale) {
    this.#drawBarriers(context, this.inView, scale);
    for (const trap of this.traps) drawTrap(context, trap);
  }

  #drawBarriers(context, storey, scale) {
    drawWalls(context, this.#standing(this.#walls, storey), this.#ceilingOf(storey), scale);
    for (const door of this.#standing(this.#scene.doors, storey)) drawDoor(context, door);
  }

  async #fetchPicture(storey) {
    if (this.#pictured.has(storey)) return;
    this.#pictured.add(storey);
    storey.picture = await this.#map.picture?.(storey.floor).catch(showFailure);
    this.#redraw();
  }
}
