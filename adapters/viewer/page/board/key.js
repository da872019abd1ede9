// The key to the board: this map's kinds of ground, then what every board shows, then the keyboard.

import { html, showDialog, svg } from "../dom.js";
import { capital } from "../words.js";
import { GLASS, INK, LOW, SECRET, WOOD } from "./fittings.js";
import { REACH, THREAT } from "./shading.js";
import { pill } from "./shapes.js";
import { textureOf, tileWords } from "./textures.js";
import { SPARK } from "./tokens.js";

const GROUNDS_LISTED = 24;

const picture = (...children) =>
  svg(
    "svg",
    { viewBox: "0 0 100 100", "aria-hidden": true },
    svg("rect", { class: "ground", width: 100, height: 100 }),
    children,
  );

const shaded = ({ fill, edge }) =>
  picture(svg("rect", { x: 8, y: 8, width: 84, height: 84, fill, stroke: edge, "stroke-width": 8 }));

const stroke = (kind) =>
  picture(svg("g", { class: `trail ${kind}` }, svg("path", { class: "line", d: "M12 50H88" })));

const bar = (colour, width = 18) =>
  picture(svg("path", { d: "M10 50H90", stroke: colour, "stroke-width": width }));

const token = (kind, ring) =>
  picture(
    svg(
      "g",
      { class: `token ${kind}`, transform: "translate(50 50)" },
      ring && svg("circle", { class: ring, r: 42 }),
      svg("circle", { class: "body", r: 32, fill: "#2563c9" }),
    ),
  );

const price = (kind) => picture(svg("g", { transform: "scale(2)" }, pill("2", [25, 25], kind)));

const signs = () => [
  [token("", "halo"), "Whose turn it is"],
  [token("", "awaited"), "Its answer is awaited"],
  [token("hidden"), "Hidden from other seats"],
  [token("away"), "On another storey"],
  [shaded(REACH), "In reach"],
  [
    picture(svg("path", { class: "spark", transform: "translate(50 50) scale(1.6)", d: SPARK })),
    "Under an effect",
  ],
  [shaded({ fill: "#8b46c438", edge: "#7a35b5" }), "The area of an effect"],
  [shaded(THREAT), "Threatened by an enemy"],
  [price("price"), "The price of a step"],
  [price("price dear"), "A difficult step"],
  [stroke("forced"), "Forced movement"],
  [stroke("leap teleported"), "A jump or a teleport"],
  [bar(INK), "A wall; dotted if see-through"],
  [bar(LOW, 9), "A low wall"],
  [bar(WOOD), "A door; dotted if open, a keyhole if locked"],
  [bar(SECRET), "A secret door"],
  [bar(GLASS), "A window"],
  [picture(svg("path", { d: "M50 22l30 52h-60z", fill: "#b3261e" })), "A trap; faint if hidden"],
];

const KEYS = [
  ["Arrows", "On the board, move the cursor. With Shift, five squares."],
  ["Enter", "On the board, picks the square."],
  ["Escape", "Closes a form."],
  ["← →", "On the timeline, move by a commit."],
  ["↑ ↓", "By a turn. Page Up and Page Down, by a round."],
];

function swatch(tile, colour) {
  const canvas = html("canvas", {
    width: 64,
    height: 64,
    style: `background:${colour}`,
    "aria-hidden": true,
  });
  if (textureOf(tile)) canvas.getContext("2d").drawImage(textureOf(tile), 0, 0, 64, 64);
  return canvas;
}

/** `grounds` are the tiles in use, each with its colour. */
export function showKey(grounds) {
  const kinds = new Map(grounds.map(([tile, colour]) => [capital(tileWords(tile)), [tile, colour]]));
  const entries = [...kinds].slice(0, GROUNDS_LISTED).map(([words, ground]) => [swatch(...ground), words]);
  const list = (entries) =>
    html(
      "ul",
      { class: "key" },
      entries.map((entry) => html("li", {}, entry)),
    );
  showDialog(
    "Key",
    html(
      "p",
      { class: "quiet" },
      "A square is (column, row), counted from 0 at the top left. A third number is its altitude.",
    ),
    list(entries),
    list(signs()),
    html(
      "dl",
      { class: "keys" },
      KEYS.map(([keys, effect]) => [html("dt", {}, keys), html("dd", {}, effect)]),
    ),
  );
}
