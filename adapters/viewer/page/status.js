// The header and the roster: whose turn it is, the machine's phase, and how each creature stands.

import { byId, constants, fill, html } from "./dom.js";
import { colourOf } from "./palette.js";
import { bearing, initials, length, name, number, spoken } from "./words.js";

export const chip = (id, creature) =>
  html(
    "span",
    { class: "chip", style: `background:${colourOf(creature)}`, "aria-hidden": true },
    initials(id),
  );

export function showHeading({ title, rulebook }, viewer) {
  document.title = `${title} · Footfall`;
  fill(byId("title"), title);
  fill(byId("book"), rulebook);
  fill(byId("seat"), viewer);
}

function entry(creature, scene, setting) {
  const { id, left, damage, pools, hidden, conditions, place, era } = creature;
  const tags = [bearing(creature, setting), hidden && "hidden", ...conditions, place, era].filter(Boolean);
  const spendable = Object.entries(pools).filter(([, amount]) => amount);
  return html(
    "li",
    { "aria-current": id === scene.turn, "data-who": id },
    chip(id, creature),
    html(
      "div",
      {},
      html("b", {}, name(id)),
      tags.map((tag) => html("span", { class: "tag" }, spoken(tag))),
      left > 0 && html("span", { class: "tag left" }, `${length(left, setting.unit)} left`),
      damage > 0 && html("span", { class: "tag hurt" }, `${number(damage)} damage`),
      html("small", {}, spendable.map(([pool, amount]) => `${spoken(pool)} ${number(amount)}`).join(" · ")),
    ),
  );
}

export function showStatus(scene, setting) {
  const creatures = scene.order.map((id) => scene.creatures.get(id));
  fill(
    byId("roster"),
    creatures.map((creature) => entry(creature, scene, setting)),
  );
  fill(byId("turn"), html("span", {}, `Round ${number(scene.round)}`), html("b", {}, name(scene.turn)));
  fill(
    byId("phases"),
    constants.phases.map((phase) => html("li", { "aria-current": phase === scene.phase }, spoken(phase))),
  );
}
