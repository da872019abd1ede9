// The pattern on each kind of tile, drawn once and then stamped.

import { spoken } from "../words.js";

const SIDE = 128;
const made = new WeakMap();

function stroke(context, colour, width, path) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  context.stroke(new Path2D(path));
}

function arrow(context, [dx, dy], colour, strong) {
  context.save();
  context.translate(50, 50);
  context.rotate(Math.atan2(dy, dx));
  stroke(context, colour, 5, strong ? "M-16-12l12 12-12 12M2-12l12 12-12 12" : "M-6-12l12 12-12 12");
  context.restore();
}

function label(context, text) {
  Object.assign(context, {
    font: "600 22px system-ui, sans-serif",
    fillStyle: "#4a3716b0",
    textAlign: "right",
  });
  context.fillText(text, 93, 26);
}

const PATTERNS = [
  [
    (tile) => tile.wall,
    (context) =>
      stroke(context, "#ffffff0d", 3, "M0 33H100M0 66H100M0 99H100M50 0V33M20 33V66M80 33V66M50 66V99"),
  ],
  [
    (tile) => tile.unstable,
    (context) => stroke(context, "#d9a441", 3.5, "M30 12l16 24-12 16 22 14-4 22M46 36l22-4"),
  ],
  [
    (tile) => tile.difficult,
    (context) =>
      stroke(
        context,
        "#5d5c2a70",
        3.5,
        "M24 42l-6-12m6 12V26m0 16l6-12M68 80l-6-12m6 12V64m0 16l6-12M66 32h8M26 76h8",
      ),
  ],
  [
    (tile) => tile.water && !tile.current,
    (context) => stroke(context, "#ffffff80", 3.5, "M14 36q9-9 18 0t18 0M48 70q9-9 18 0t18 0"),
  ],
  [
    (tile) => tile.eddies || tile.turbulence,
    (context) => stroke(context, "#27608c99", 3.5, "M50 50a6 6 0 1 1 8 8a14 14 0 1 1 10-22"),
  ],
  [(tile) => tile.current, (context, tile) => arrow(context, tile.current, "#ffffffb0", tile.strong)],
  [(tile) => tile.wind, (context, tile) => arrow(context, tile.wind, "#5a6b7d66", tile.strong)],
  [(tile) => tile.slippery, (context) => stroke(context, "#6fb3c280", 3.5, "M22 58l30-30M44 76l34-34")],
  [
    (tile) => tile.ladder,
    (context) => stroke(context, "#7a5425", 5, "M34 14V86M66 14V86M34 30H66M34 50H66M34 70H66"),
  ],
  [
    (tile) => tile.terrain === "cut off",
    (context) => stroke(context, "#34394438", 3.5, "M42 42l16 16m0-16L42 58"),
  ],
  [(tile) => tile.stairs, (context) => stroke(context, "#4a371655", 3.5, "M8 38H92M8 60H92M8 82H92")],
  [
    (tile) => tile.tunnels?.length,
    (context) => stroke(context, "#b08a55", 6, "M28 76V50a22 22 0 0 1 44 0V76"),
  ],
  [
    (tile) => tile.floor && !tile.wall,
    (context, tile) => label(context, tile.floor > 0 ? `+${tile.floor}` : `${tile.floor}`),
  ],
];

/** A square picture, or null for a tile without a pattern. */
export function textureOf(tile) {
  if (!made.has(tile)) {
    const patterns = PATTERNS.filter(([applies]) => applies(tile));
    const canvas = patterns.length ? new OffscreenCanvas(SIDE, SIDE) : null;
    const context = canvas?.getContext("2d");
    context?.scale(SIDE / 100, SIDE / 100);
    for (const [, draw] of patterns) draw(context, tile);
    made.set(tile, canvas);
  }
  return made.get(tile);
}

const MEASURES = {
  floor: (height) => `floor at ${height > 0 ? "+" : ""}${height}`,
  water: (depth) => `water ${depth} deep`,
  terrain: spoken,
};

/** A tile in words. Its keys are the engine's own, so a new one needs nothing here. */
export function tileWords({ trap: _trap, ...tile }) {
  const word = ([key, value]) =>
    MEASURES[key]?.(value) ?? (typeof value === "number" ? `${spoken(key)} ${value}` : spoken(key));
  return Object.entries(tile).map(word).join(", ") || "floor";
}
