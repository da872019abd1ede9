// What is at the spot that someone points at.

import { SQUARE } from "./shapes.js";
import { placesOf } from "./tokens.js";

const covers = ({ at, size }, [x, y]) => at[0] <= x && x < at[0] + size && at[1] <= y && y < at[1] + size;

export function creaturesAt({ column, point }, scene, building) {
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
