// Creatures on the board. A token is kept from scene to scene, so that it can be seen to move.

import { fill, svg } from "../dom.js";
import { colourOf } from "../palette.js";
import { bearing, effectsOn, initials, name } from "../words.js";
import { centre, pill, SQUARE } from "./shapes.js";

export const SPARK = "M0-22L7-7 22 0 7 7 0 22-7 7-22 0-7-7z";

const still = matchMedia("(prefers-reduced-motion: reduce)");

const placed = (point, scale = 1) => `translate(${point.join("px, ")}px) scale(${scale})`;

/** Each token's `centre` and `scale`. Those of one size in one column stand side by side, the highest on top. */
export function placesOf({ order, creatures }, building) {
  const stacks = new Map();
  for (const creature of order.map((id) => creatures.get(id)).sort((a, b) => b.at[2] - a.at[2])) {
    const key = String([...creature.at.slice(0, 2), creature.size]);
    stacks.set(key, [...(stacks.get(key) ?? []), creature]);
  }
  const placeIn =
    (stack) =>
    ({ id, at, size }, n) => {
      const [[x, y], angle] = [centre(at, size), 2 * Math.PI * (n / stack.length - 1 / 8)];
      const out = stack.length > 1 ? 0.29 * SQUARE * size : 0;
      const scale =
        (stack.length > 1 ? Math.min(0.72, 1.9 / stack.length) : 1) * (building.isSeen(at) ? 1 : 0.7);
      return [id, { centre: [x + out * Math.cos(angle), y + out * Math.sin(angle)], scale }];
    };
  return new Map([...stacks.values()].flatMap((stack) => stack.map(placeIn(stack))));
}

function face(creature, scene, setting) {
  const radius = (creature.size * SQUARE) / 2 - 13;
  const badge = bearing({ ...creature, link: null }, setting);
  const lift = creature.mode === "fly" ? Math.min(20, 6 + 4 * creature.at[2]) : 4;
  return [
    svg("title", {}, name(creature.id)),
    svg("circle", { class: "shadow", r: radius + 2, cx: lift * 0.6, cy: lift }),
    creature.id === scene.turn && svg("circle", { class: "halo", r: radius + 8 }),
    scene.awaiting.includes(creature.id) && svg("circle", { class: "awaited", r: radius + 9 }),
    svg("circle", { class: "body", r: radius, fill: colourOf(creature) }),
    svg(
      "text",
      { class: "initials", y: 10.5 * creature.size ** 0.7, "font-size": 29 * creature.size ** 0.7 },
      initials(creature.id, scene),
    ),
    effectsOn(creature.id, scene).length > 0 &&
      svg("path", { class: "spark", transform: `translate(${-0.75 * radius} ${-0.75 * radius})`, d: SPARK }),
    badge && pill(badge, [0, radius + 6], "bearing"),
  ];
}

export class Tokens {
  #layer;
  #setting;
  #nodes = new Map();

  constructor(layer, setting) {
    [this.#layer, this.#setting] = [layer, setting];
  }

  /** Each creature goes along its `marks` to its place. No token hides a smaller one. */
  show(scene, building, marks = []) {
    const places = placesOf(scene, building);
    const creatures = scene.order
      .map((id) => scene.creatures.get(id))
      .sort((a, b) => b.size - a.size || b.at[2] - a.at[2]);
    this.#nodes = new Map(
      creatures.map(({ id }) => [id, this.#nodes.get(id) ?? svg("g", { "data-who": id })]),
    );
    for (const creature of creatures) {
      const node = fill(this.#nodes.get(creature.id), face(creature, scene, this.#setting));
      const transform = placed(places.get(creature.id).centre, places.get(creature.id).scale);
      node.setAttribute(
        "class",
        ["token", creature.hidden && "hidden", !building.isSeen(creature.at) && "away"]
          .filter(Boolean)
          .join(" "),
      );
      node.dataset.at = creature.at;
      if (node.style.transform === transform) continue;
      node.style.transform = transform;
      for (const animation of node.getAnimations()) animation.finish();
      const way = marks.filter(({ who }) => who === creature.id).flatMap(({ path }) => path);
      if (way.length && !still.matches) {
        const steps = way.map((square) => ({ transform: placed(centre(square, creature.size)) }));
        node.animate([...steps, { transform }], { duration: Math.min(650, 90 * way.length + 60) });
      }
    }
    fill(this.#layer, [...this.#nodes.values()]);
  }
}
