// What a form offers: the words that the game already has for a field, and a new creature's speed.

import { distinct } from "../words.js";

const USUAL_SPEED = 6;

export const newcomer = ({ square }) => ({ speeds: { walk: USUAL_SPEED * square } });

const seats = (creatures) => creatures.map(({ controller }) => controller);

const IN_SCENE = {
  side: (creatures) => creatures.map(({ side }) => side),
  affects: (creatures) => creatures.flatMap(({ side, id }) => [side, id]),
  controller: seats,
  known_to: seats,
  to: seats,
  posture: (creatures) => creatures.map(({ posture }) => posture),
  pool: (creatures) => creatures.flatMap(({ pools }) => Object.keys(pools)),
  name: (_, { effects = {} }) => Object.keys(effects),
};

export function suggestions(field, scene, legal = []) {
  const offered = legal.map((command) => command[field]).filter((word) => typeof word === "string");
  const known =
    IN_SCENE[field]?.(
      scene.order.map((id) => scene.creatures.get(id)),
      scene,
    ) ?? [];
  return distinct([...offered, ...known].filter(Boolean));
}
