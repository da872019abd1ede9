// The overlay's geometry, and the labels that tokens and trails share.

import { svg } from "../dom.js";

/** Units of the overlay to a square. */
export const SQUARE = 100;

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

export const centre = ([x, y], size = 1) => [(x + size / 2) * SQUARE, (y + size / 2) * SQUARE];

export function pill(text, [x, y], kind, attributes = {}) {
  const width = Math.max(34, [...text].length * 13 + 22);
  return svg(
    "g",
    { class: `pill ${kind}`, transform: `translate(${x} ${y})`, ...attributes },
    svg("rect", { x: -width / 2, y: -16, width, height: 32, rx: 16 }),
    svg("text", { y: 7.5 }, text),
  );
}

/** The outline of some columns, as a path whose unit is a square. */
export function edgesOf(columns) {
  const inside = new Set(columns.map(([x, y]) => `${x},${y}`));
  const edge = ([x, y], [dx, dy]) =>
    inside.has(`${x + dx},${y + dy}`) ? "" : `M${x + (dx > 0)} ${y + (dy > 0)}${dx ? "v1" : "h1"}`;
  return columns.flatMap((column) => SIDES.map((side) => edge(column, side))).join("");
}
