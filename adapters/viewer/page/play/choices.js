// A creature's legal commands as buttons. Each is sent back just as the engine offered it.

import { button, html, row, toggle } from "../dom.js";
import { distinct, length, name, title, told } from "../words.js";
import { actions } from "./actions.js";
import { opener } from "./menu.js";

/** These have controls of their own. */
const ELSEWHERE = ["act", "move", "switch", "posture", "end_turn", "react", "resolve"];
/** With more legal commands of one kind than this, they are listed in its form. */
const FEW = 4;
const WAYS = { safe: "Avoid provoking", switching: "Switch modes", jumping: "Jump gaps" };

/** In an open move a mode is a switch. Before one, it is the mode in which an action will start. */
function modes(table, { id, mode: present }) {
  const switches = table.offered("switch", id);
  const starts = distinct(table.offered("act", id).map(({ mode }) => mode)).filter(Boolean);
  if (!switches.length && !starts.length) return null;
  const { mode: picked } = table.picks;
  const toggles = [
    toggle(title(present), !picked, () => table.pick({ mode: undefined })),
    ...starts.map((mode) => toggle(title(mode), mode === picked, () => table.pick({ mode }))),
    ...switches.map((command) => toggle(title(command.mode), false, () => table.submit(command))),
  ];
  const byName = (a, b) => a.textContent.localeCompare(b.textContent); // So that none moves when it is pressed.
  return row(starts.length ? "Start in" : "Mode", toggles.sort(byName));
}

function altitude(table, standing) {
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

/** What sets a command apart from others of its kind. */
const details = ({ do: _kind, who: _who, ...fields }) =>
  Object.entries(fields)
    .map(([key, value]) => (value === true ? key : value === false ? `not ${key}` : told(value)))
    .map(title);

const labelOf = (command) =>
  command.do === "door"
    ? `${command.open ? "Open" : "Close"} ${command.door}`
    : [title(command.do), ...details(command)].join(" ");

/** A list of the legal commands of a form's kind, any of which fills the form. */
export function presets(commands, form) {
  if (!commands.length) return null;
  const options = commands.map((command) =>
    html("option", {}, [command.who && name(command.who), ...details(command)].filter(Boolean).join(" · ")),
  );
  const onchange = ({ target }) => form.reset(commands[target.selectedIndex]);
  form.reset(commands[0]);
  return row("Possible", html("select", { "aria-label": "Possible now", onchange }, options));
}

/** Commands that name a square share a button, after which the square is picked on the board. */
function others(table, who) {
  const commands = table.offered(null, who).filter((command) => !ELSEWHERE.includes(command.do));
  const [aimed, plain] = [true, false].map((placed) =>
    commands.filter(({ to }) => Array.isArray(to) === placed),
  );
  const kinds = (commands) => distinct(commands.map((command) => command.do));
  const { aiming } = table.picks;
  return [
    kinds(plain).map((kind) => {
      const alike = plain.filter((command) => command.do === kind);
      if (alike.length > FEW) return button(`${title(kind)}…`, () => table.ask(kind, { examples: alike }));
      return alike.map((command) => button(labelOf(command), () => table.submit(command)));
    }),
    kinds(aimed).map((kind) =>
      toggle(`${title(kind)} to…`, aiming === kind, () =>
        table.pick({ aiming: aiming === kind ? null : kind }),
      ),
    ),
  ];
}

/** The ways of finding a route that could make a difference to this creature. */
function ways(table, who) {
  const useful = {
    safe: Object.keys(table.scene.threats).length,
    switching: table.offered("switch", who).length,
    jumping: table.offered("jump", who).length,
  };
  const flip = (way) => () => {
    table.ways[way] = !table.ways[way];
    table.pick({});
  };
  return Object.entries(WAYS).map(
    ([way, label]) =>
      Boolean(useful[way] || table.ways[way]) && toggle(label, Boolean(table.ways[way]), flip(way)),
  );
}

function creatures(table) {
  const { who, movers } = table;
  const take = (id) => {
    table.takeInHand(id);
    table.pick({});
  };
  const options = movers.map((id) => html("option", { selected: id === who }, name(id)));
  const onchange = ({ target }) => take(movers[target.selectedIndex]);
  if (movers.length > 2 * FEW) return html("select", { "aria-label": "Creature", onchange }, options);
  return movers.length > 1 && movers.map((id) => toggle(name(id), id === who, () => take(id)));
}

export function choices(table) {
  const { who, scene, picks } = table;
  if (!who) return null;
  const creature = scene.creatures.get(who);
  const acts = table.offered("act", who).filter(({ mode }) => mode === picks.mode);
  const holding = acts.filter(({ hold }) => hold);
  const upkeep = holding.length > 0 && [
    html("p", {}, `${name(who)} is aloft. Hold that altitude with one of these, or act and sink.`),
    html("div", { class: "row" }, actions(table, holding)),
  ];
  const moving = table.offered("move", who).length > 0;
  const postures = table
    .offered("posture", who)
    .map((command) => button(title(command.posture), () => table.submit(command)));
  const travel = table.offered("travel").length > 0 && opener(table, "travel", {}, "Travel…");
  return [
    row("Creature", creatures(table)),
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
      (creature.mode !== "walk" || picks.aiming === "jump") &&
      row("Altitude", altitude(table, creature.at[2])),
    moving && row("Route", ways(table, who)),
    row("Posture", postures),
    row("Also", others(table, who), travel),
  ];
}
