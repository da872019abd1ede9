// A creature's legal commands as buttons. Each is sent back just as the engine offered it.

import { button, html } from "./dom.js";
import { capital, length, name, spoken } from "./words.js";

/** These have controls of their own. */
const ELSEWHERE = ["act", "move", "switch", "posture", "end_turn", "react", "resolve"];

const distinct = (values) => [...new Set(values)];
const title = (keyword) => capital(spoken(keyword));

export const row = (label, ...controls) =>
  controls.flat(Infinity).some(Boolean) &&
  html("div", { class: "field" }, html("span", {}, label), html("div", { class: "row" }, controls));

export const toggle = (label, pressed, onclick) =>
  button(label, onclick, { "aria-pressed": String(pressed) });

/** The reach that an action would give is shaded while its button is under the pointer. */
function actButton(table, label, command, attributes = {}) {
  const [suppose, forget] = [() => table.aim.suppose(command), () => table.aim.suppose(null)];
  return button(label, () => table.submit(command), {
    onpointerenter: suppose,
    onpointerleave: forget,
    ...attributes,
  });
}

/** A list for each field in which the variants of an action differ. */
function variantForm(table, variants) {
  const chosen = variants.find((variant) => variant === table.picks.variant) ?? variants[0];
  const agreement = (variant) =>
    Object.keys(chosen).filter((field) => variant[field] === chosen[field]).length;
  const lists = distinct(variants.flatMap(Object.keys)).map((field) => {
    const values = distinct(variants.map((variant) => variant[field]));
    const onchange = ({ target }) => {
      const fitting = variants.filter((variant) => variant[field] === values[target.selectedIndex]);
      table.pick({ variant: fitting.sort((a, b) => agreement(b) - agreement(a))[0] });
    };
    const options = values.map((value) =>
      html("option", { selected: value === chosen[field] }, String(value ?? "none")),
    );
    return values.length > 1 && html("label", {}, title(field), html("select", { onchange }, options));
  });
  return html("div", { class: "row form" }, lists, actButton(table, "Go", chosen, { class: "primary" }));
}

function actions(table, acts) {
  const groups = distinct(acts.map(({ action }) => action)).map((action) =>
    acts.filter((act) => act.action === action),
  );
  const isOpen = (variants) => variants.includes(table.picks.action);
  const opener = (variants) =>
    toggle(`${title(variants[0].action)}…`, isOpen(variants), () =>
      table.pick({ action: isOpen(variants) ? null : variants[0] }),
    );
  return [
    groups.map((variants) =>
      variants.length > 1 ? opener(variants) : actButton(table, title(variants[0].action), variants[0]),
    ),
    groups.filter(isOpen).map((variants) => variantForm(table, variants)),
  ];
}

/** In an open move a mode is a switch. Before one, it is the mode in which an action will start. */
function modes(table, { id, mode: present }) {
  const switches = table.offered("switch", id);
  const starts = distinct(table.offered("act", id).map(({ mode }) => mode)).filter(Boolean);
  if (!switches.length && !starts.length) return null;
  const { mode: picked } = table.picks;
  return row(
    starts.length ? "Start in" : "Mode",
    toggle(title(present), !picked, () => table.pick({ mode: undefined })),
    starts.map((mode) => toggle(title(mode), mode === picked, () => table.pick({ mode }))),
    switches.map((command) => toggle(title(command.mode), false, () => table.submit(command))),
  );
}

export function altitude(table, standing) {
  const { square, unit } = table.setting;
  const level = table.picks.level ?? standing;
  const shift = (by) => table.pick({ level: level + by === standing ? undefined : level + by });
  return html(
    "span",
    { class: "stepper" },
    button("−", () => shift(-1), { "aria-label": "Lower" }),
    html("output", { "aria-label": "Altitude" }, length(level * square, unit)),
    button("+", () => shift(1), { "aria-label": "Higher" }),
  );
}

/** Commands that name a square share a button, after which the square is picked on the board. */
function others(table, who) {
  const commands = table.offered(null, who).filter((command) => !ELSEWHERE.includes(command.do));
  const aimed = distinct(commands.filter(({ to }) => to).map((command) => command.do));
  const { tool } = table.picks;
  const label = ({ do: kind, target }) => (target ? `${title(kind)} ${name(target)}` : title(kind));
  return [
    commands.filter(({ to }) => !to).map((command) => button(label(command), () => table.submit(command))),
    aimed.map((kind) =>
      toggle(`${title(kind)} to…`, tool?.kind === kind, () =>
        table.pick({ tool: tool?.kind === kind ? null : { kind } }),
      ),
    ),
  ];
}

export function choices(table) {
  const { who, movers, scene, preferences, picks } = table;
  if (!who) return null;
  const creature = scene.creatures.get(who);
  const prefer = (wish) => () => {
    Object.assign(preferences, wish);
    table.pick({ mode: undefined });
  };
  const acts = table.offered("act", who).filter(({ mode }) => mode === picks.mode);
  const holding = acts.filter(({ hold }) => hold);
  const upkeep = holding.length > 0 && [
    html("p", {}, `${name(who)} is aloft. Hold that altitude with one of these, or act and sink.`),
    html("div", { class: "row" }, actions(table, holding)),
  ];
  const moving = table.offered("move", who).length > 0;
  return [
    movers.length > 1 &&
      row(
        "Creature",
        movers.map((id) => toggle(name(id), id === who, prefer({ who: id }))),
      ),
    upkeep && html("div", { class: "prompt", "data-who": who }, upkeep),
    modes(table, creature),
    row(
      "Action",
      actions(
        table,
        acts.filter(({ hold }) => !hold),
      ),
    ),
    moving &&
      (creature.mode !== "walk" || picks.tool?.kind === "jump") &&
      row("Altitude", altitude(table, creature.at[2])),
    row(
      "Posture",
      table
        .offered("posture", who)
        .map((command) => button(title(command.posture), () => table.submit(command))),
    ),
    row(
      moving ? "Move" : "Also",
      others(table, who),
      moving && toggle("Avoid provoking", preferences.safe, prefer({ safe: !preferences.safe })),
    ),
  ];
}
