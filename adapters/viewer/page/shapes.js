// The overlay's geometry, and the labels that tokens and trails share.

import { svg } from "./dom.js";

/** Units of the overlay to a square. */
export const SQUARE = 100;

export const centre = ([x, y], size = 1) => [(x + size / 2) * SQUARE, (y + size / 2) * SQUARE];

export function pill(text, [x, y], kind, attributes = {}) {
  const width = Math.max(34, [...text].length * 12.5 + 16);
  return svg(
    "g",
    { class: `pill ${kind}`, transform: `translate(${x} ${y})`, ...attributes },
    svg("rect", { x: -width / 2, y: -16, width, height: 32, rx: 16 }),
    svg("text", { y: 7.5 }, text),
  );
}
