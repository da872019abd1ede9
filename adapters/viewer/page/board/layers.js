// What lies over the board for a while: the zones of effects, and the links between creatures.

import { svg } from "../dom.js";
import { centre, edgesOf, pill, SQUARE } from "./shapes.js";

function zone(name, { columns }) {
  const area = columns.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join("");
  const top = Math.min(...columns.map(([, y]) => y));
  const across = columns.filter(([, y]) => y === top).map(([x]) => x);
  const middle = (Math.min(...across) + Math.max(...across) + 1) / 2;
  const transform = `scale(${SQUARE})`;
  return svg(
    "g",
    { class: "zone", "data-effect": name },
    svg("path", { class: "area", d: area, transform }),
    svg("path", { class: "edge", d: edgesOf(columns), transform }),
    pill(name, [middle * SQUARE, top * SQUARE], "effect"),
  );
}

/** The effects whose zones are in view, by name. */
export function zonesIn({ effects }, building) {
  const { floor } = building.inView;
  const inView = ({ low, high }) =>
    building.storeys.length === 1 || (low < building.ceiling && high >= floor);
  return Object.entries(effects).filter(([, { zone }]) => zone?.columns.length && inView(zone));
}

export function drawLayers(scene, building) {
  const creatures = scene.order.map((id) => scene.creatures.get(id));
  const rope = ({ at, size, link }) => {
    const other = link?.as === "dragged" && scene.creatures.get(link.to);
    return other && svg("path", { class: "link", d: `M${centre(at, size)}L${centre(other.at, other.size)}` });
  };
  return [zonesIn(scene, building).map(([name, effect]) => zone(name, effect.zone)), creatures.map(rope)];
}
