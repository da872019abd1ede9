// What is at the spot that someone points at.

import { bearing, name } from "../words.js";
import { zonesIn } from "./layers.js";
import { SQUARE } from "./shapes.js";
import { tileWords } from "./textures.js";
import { placesOf } from "./tokens.js";

const covers = ({ at, size }, [x, y]) => at[0] <= x && x < at[0] + size && at[1] <= y && y < at[1] + size;

/** The spot that stands for a creature, on whatever storey. */
export const spotOf = ({ id, at: [x, y] }) => ({ who: id, column: [x, y], point: [x + 0.5, y + 0.5] });

export function creaturesAt({ who, column, point }, scene, building) {
  if (who) return [scene.creatures.get(who)];
  const places = placesOf(scene, building);
  const away = ({ id }) => Math.hypot(...places.get(id).centre.map((n, axis) => n / SQUARE - point[axis]));
  return scene.order
    .map((id) => scene.creatures.get(id))
    .filter((creature) => covers(creature, column) && building.isSeen(creature.at))
    .sort((a, b) => away(a) - away(b));
}

function distanceTo([px, py], line) {
  const legs = line.slice(1).map(([bx, by], n) => {
    const [ax, ay] = line[n];
    const along = ((px - ax) * (bx - ax) + (py - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const share = Math.max(0, Math.min(1, along));
    return Math.hypot(ax + (bx - ax) * share - px, ay + (by - ay) * share - py);
  });
  return Math.min(...legs);
}

export function doorAt({ point }, doors, within = 0.75) {
  const near = doors.filter(({ line }) => distanceTo(point, line) < within);
  return near.sort((a, b) => distanceTo(point, a.line) - distanceTo(point, b.line))[0];
}

const doorWords = ({ id, open, window, locked, hidden }) =>
  [open ? "open" : locked ? "locked" : "closed", hidden && "secret", window ? "window" : "door", `"${id}"`]
    .filter(Boolean)
    .join(" ");

export function spotWords(spot, scene, building, setting) {
  const { column } = spot;
  const isHere = ([x, y]) => x === column[0] && y === column[1];
  const door = doorAt(spot, building.doors, 0.55);
  const things = [
    ...creaturesAt(spot, scene, building).map((each) => `${name(each.id)} ${bearing(each, setting)}`.trim()),
    tileWords(building.seenAt(column).tile(...column)),
    ...zonesIn(scene, building).map(([effect, { zone }]) => zone.columns.some(isHere) && effect),
    ...building.traps.map(({ at, kind = "trap" }) => isHere(at) && kind),
    door && doorWords(door),
  ];
  return `(${column.join(", ")}) ${things.filter(Boolean).join(" · ")}`;
}
