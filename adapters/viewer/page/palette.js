// A colour for each side, which is the same on every page of a game.

import { constants } from "./dom.js";

const SHADES = [1, 0.78, 0.58];

let founders = [];

/** The sides that everyone saw at the start take the palette in order. */
export function setSides(sides) {
  founders = sides.filter((side) => side !== "neutral");
}

const hashOf = (text) => [...text].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 65521, 7);

const darkened = (hex, shade) =>
  `rgb(${hex.match(/\w\w/g).map((part) => Math.round(parseInt(part, 16) * shade))})`;

/** A later side goes by its name alone: any order among those would tell a seat of the hidden ones. */
export function colourOf(creature) {
  if (!creature || creature.side === "neutral") return constants.neutral;
  const { sides: palette } = constants;
  const founder = founders.indexOf(creature.side);
  if (founder >= 0)
    return darkened(palette[founder % palette.length], SHADES[Math.floor(founder / palette.length) % 3]);
  const [spare, hash] = [palette.slice(founders.length % palette.length), hashOf(creature.side)];
  return darkened(spare[hash % spare.length], SHADES[Math.floor(hash / spare.length) % 3]);
}
