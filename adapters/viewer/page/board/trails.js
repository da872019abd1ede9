// The marks that a commit leaves on the board: paths with their prices, pushes, teleports and blows.

import { svg } from "../dom.js";
import { colourOf } from "../palette.js";
import { number, spoken } from "../words.js";
import { centre, pill, SQUARE } from "./shapes.js";

const STILL = new Set(["collided", "provoked", "damaged"]);
const FORCED = new Set(["push", "pull", "slide", "slid", "drag", "no_room"]);
const LEAPS = new Set(["teleported", "jumped", "placed"]);

/** Whether the creature goes along the mark's path. */
export const carries = (mark) => !STILL.has(mark.kind);

const between = ([ax, ay], [bx, by], share) => [ax + (bx - ax) * share, ay + (by - ay) * share];
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Where a curve from one point to another bends to. */
function apex([ax, ay], [bx, by], bend) {
  const side = bx < ax ? -bend : bend;
  return [(ax + bx) / 2 + (by - ay) * side, (ay + by) / 2 - (bx - ax) * side];
}

function line(points, kind, colour) {
  const [start, end] = [points[0], points.at(-1)];
  const d = LEAPS.has(kind) ? `M${start}Q${apex(start, end, 0.3)} ${end}` : `M${points.join("L")}`;
  const style = FORCED.has(kind) ? "forced" : LEAPS.has(kind) ? "leap" : "";
  return svg(
    "g",
    { class: `trail ${kind} ${style}`, color: colour },
    svg("path", { class: "casing", d }),
    svg("path", { class: "line", d }),
    svg("circle", { cx: start[0], cy: start[1], r: 13 }),
  );
}

/** Each price stands on the square stepped into. Steps straight up or down share one, with an arrow. */
function prices({ path, costs, causes = [], open }, points) {
  const stops = [];
  const first = path.length - costs.length;
  costs.forEach((cost, n) => {
    const [at, rise] = [points[first + n], path[first + n][2] - (path[first + n - 1] ?? path[0])[2]];
    if (!stops.length || apart(stops.at(-1).at, at)) stops.push({ at, parts: [], causes: new Set() });
    stops.at(-1).parts.push(number(cost) + (rise > 0 ? "↑" : rise < 0 ? "↓" : ""));
    if (causes[n]) stops.at(-1).causes.add(spoken(causes[n]));
  });
  return stops.map(({ at: [x, y], parts, causes }, n) => {
    const spot = n === stops.length - 1 && !open ? [x + 30, y - 34] : [x, y]; // Clear of the token.
    return pill(parts.join(" "), spot, causes.size ? "price dear" : "price", { "data-cause": [...causes] });
  });
}

function burst([x, y]) {
  const points = Array.from({ length: 16 }, (_, n) => {
    const [angle, radius] = [(n * Math.PI) / 8, n % 2 ? 12 : 27];
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
  return svg("polygon", { class: "burst", points: points.join(" ") });
}

/** The rectangle that holds the squares of a path, each of which is `size` across. */
function frame({ path, size = 1, label }) {
  const [xs, ys] = [0, 1].map((axis) => path.map((square) => square[axis] * SQUARE));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - x + size * SQUARE, Math.max(...ys) - y + size * SQUARE];
  return [
    svg("rect", { class: "picked", x, y, width, height, rx: 10 }),
    label && pill(label, [x + width / 2, y - 24], "deed"),
  ];
}

/** What a mark draws `under` the tokens, and `over` them. */
export function drawMark(mark, scene) {
  const creature = scene.creatures.get(mark.who);
  const points = mark.path.map((square) => centre(square, creature?.size));
  const [start, end] = [points[0], points.at(-1)];
  switch (mark.kind) {
    case "picked":
      return { over: frame(mark) };
    case "damaged":
      return { over: pill(`−${mark.amount}`, [start[0] - 30, start[1] - 36], "damage") };
    case "collided":
      return { over: burst(between(start, end, 0.55)) };
    case "refused":
      return { under: points.length > 1 && line(points, mark.kind) };
    case "provoked": {
      const spot = between(start, end, Math.min(0.5, (SQUARE * 0.6) / apart(start, end)));
      return { under: line(points, mark.kind, "#c8372d"), over: pill("!", spot, "damage") };
    }
  }
  const under = line(points, mark.kind, colourOf(creature));
  if (mark.costs) return { under, over: prices(mark, points) };
  const [x, y] = apex(start, end, LEAPS.has(mark.kind) ? 0.15 : 0);
  const upright = Math.abs(start[0] - end[0]) < Math.abs(start[1] - end[1]);
  const beside = upright ? [x + 0.7 * SQUARE, y] : [x, y - 0.62 * SQUARE];
  return { under, over: pill(spoken(mark.kind), apart(start, end) >= 2 * SQUARE ? [x, y] : beside, "deed") };
}
