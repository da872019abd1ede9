// A colour for each side, in the order in which they are met.

import { constants } from "./dom.js";

const sides = new Map();

export function colourOf(creature) {
  if (!creature || creature.side === "neutral") return constants.neutral;
  if (!sides.has(creature.side))
    sides.set(creature.side, constants.sides[sides.size % constants.sides.length]);
  return sides.get(creature.side);
}
