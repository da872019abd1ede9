// Creatures on the board. A token is kept from scene to scene, so that it can be seen to move.

import { fill, svg } from "./dom.js";
import { colourOf } from "./palette.js";
import { SQUARE, centre, pill } from "./shapes.js";
import { bearing, initials, name } from "./words.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");

const placed = (square, size) => `translate(${centre(square, size).join("px, ")}px)`;

function face(creature, scene, setting) {
  const radius = (creature.size * SQUARE) / 2 - 13;
  const badge = bearing(creature, setting);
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
      initials(creature.id),
    ),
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

  /** Each creature goes along its `marks` to its place. */
  show(scene, marks) {
    const creatures = scene.order.map((id) => scene.creatures.get(id)).sort((a, b) => a.at[2] - b.at[2]);
    this.#nodes = new Map(
      creatures.map(({ id }) => [id, this.#nodes.get(id) ?? svg("g", { "data-who": id })]),
    );
    for (const creature of creatures) {
      const node = fill(this.#nodes.get(creature.id), face(creature, scene, this.#setting));
      const transform = placed(creature.at, creature.size);
      node.setAttribute("class", creature.hidden ? "token hidden" : "token");
      node.dataset.at = creature.at;
      if (node.style.transform === transform) continue;
      node.style.transform = transform;
      node.getAnimations().forEach((animation) => animation.finish());
      const way = marks.filter(({ who }) => who === creature.id).flatMap(({ path }) => path);
      if (way.length && !still.matches) {
        const steps = way.map((square) => ({ transform: placed(square, creature.size) }));
        node.animate([...steps, { transform }], { duration: Math.min(650, 90 * way.length + 60) });
      }
    }
    fill(this.#layer, [...this.#nodes.values()]);
  }
}
