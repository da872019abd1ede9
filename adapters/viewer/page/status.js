// The header and the roster: whose turn it is, the machine's phase, and how each creature stands.

import { button, byId, constants, fill, html, redraw } from "./dom.js";
import { colourOf, setSides } from "./palette.js";
import { bearing, effectsOn, initials, length, name, number, spoken } from "./words.js";

export const chip = (id, scene) =>
  html(
    "span",
    { class: "chip", style: `background:${colourOf(scene.creatures.get(id))}`, "aria-hidden": true },
    initials(id, scene),
  );

export function showHeading({ title, rulebook, sides }, viewer) {
  document.title = `${title} · Footfall`;
  setSides(sides);
  fill(byId("title"), title);
  fill(byId("book"), rulebook);
  fill(byId("seat"), viewer);
}

function entry(id, scene, setting) {
  const creature = scene.creatures.get(id);
  const { left, damage, pools, hidden, waiting, conditions, place, era } = creature;
  const states = [hidden && "hidden", waiting && "waiting", ...conditions, place, era];
  const spendable = Object.entries(pools).filter(([, amount]) => amount);
  const summary = html(
    "span",
    {},
    html("b", {}, name(id)),
    [bearing(creature, setting), ...states]
      .filter(Boolean)
      .map((tag) => html("span", { class: "tag" }, spoken(tag))),
    effectsOn(id, scene).map((effect) => html("span", { class: "tag effect" }, effect)),
    left > 0 && html("span", { class: "tag left" }, `${length(left, setting.unit)} left`),
    damage > 0 && html("span", { class: "tag hurt" }, `${number(damage)} damage`),
    html("small", {}, spendable.map(([pool, amount]) => `${spoken(pool)} ${number(amount)}`).join(" · ")),
  );
  const choose = () => byId("roster").dispatchEvent(new CustomEvent("choose", { detail: id }));
  const attributes = { "aria-current": id === scene.turn, "data-who": id, "data-key": id };
  return html("li", {}, button([chip(id, scene), summary], choose, attributes));
}

/** The roster tells of each creature that someone would `choose` in it. */
export function showRoster(scene, setting) {
  const roster = byId("roster");
  const turnWas = roster.querySelector("[aria-current]")?.dataset.who;
  redraw(
    roster,
    scene.order.map((id) => entry(id, scene, setting)),
  );
  const current = roster.querySelector("[aria-current]");
  if (current && scene.turn !== turnWas)
    roster.scrollLeft = current.offsetLeft - (roster.clientWidth - current.offsetWidth) / 2;
}

export function showTurn({ round, turn, phase }) {
  fill(
    byId("turn"),
    turn
      ? [html("span", {}, `Round ${number(round)}`), html("b", {}, name(turn))]
      : html("b", {}, "Exploring"),
  );
  fill(
    byId("phases"),
    constants.phases.map((each) => html("li", { "aria-current": each === phase }, spoken(each))),
  );
}
