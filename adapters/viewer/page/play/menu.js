// Buttons that open forms: the host's usual ones, the list of them all, and those about one creature.

import { button, html, row } from "../dom.js";
import { newcomer } from "../forms/suggestions.js";
import { chip } from "../status.js";
import { bearing, effectsOn, length, name, title, told } from "../words.js";

/** These are played from the board, the story, and the buttons that `legal` gives. */
const PLAYED = [
  "move",
  "jump",
  "switch",
  "stop",
  "drop",
  "enter",
  "posture",
  "end_turn",
  "react",
  "resolve",
  "undo",
  "redo",
  "amend",
];
const AT_HAND = ["add", "push", "teleport", "damage", "effect", "note"];
/** A command that is in none of these, such as an extension's, comes first. */
const SHELVES = {
  Creatures: "add change remove hide reveal damage heal adjust set effect end_effect attach detach",
  Moving: "act push pull slide teleport place halt",
  Board: "door add_door remove_door add_wall remove_wall paint set_trap remove_trap scene",
  Turns: "explore fight reorder standing_order",
  "Off grid": "travel rest wait check challenge",
  Table: "note roll batch",
};

const SHELVED = Object.values(SHELVES).join(" ").split(" ");

const kindsIn = ({ forms }) =>
  Object.keys(forms)
    .filter((kind) => !PLAYED.includes(kind))
    .sort((a, b) => SHELVED.indexOf(a) - SHELVED.indexOf(b));

/** How a form is filled when it opens, if not with blanks. */
const STARTS = {
  add: ({ setting }) => ({ usual: { creature: newcomer(setting) } }),
  travel: (table) => ({ examples: table.offered("travel") }),
};

export const opener = (table, kind, values, label = title(kind)) =>
  button(label, () => table.ask(kind, { values, ...STARTS[kind]?.(table) }));

function showAll(table) {
  const kinds = kindsIn(table);
  const shelves = Object.entries(SHELVES).map(([label, shelf]) => [
    label,
    shelf.split(" ").filter((kind) => kinds.includes(kind)),
  ]);
  const own = kinds.filter((kind) => !SHELVED.includes(kind));
  const rows = [["This game", own], ...shelves].map(([label, shelf]) =>
    row(
      label,
      shelf.map((kind) => opener(table, kind)),
    ),
  );
  const { data, effects: lying } = table.player.scene;
  const zones = Object.keys(lying).filter((name) => lying[name].zone);
  table.sheet.open("All commands", [rows, effects(table, zones), row("Data", told(data))]);
}

export function tools(table) {
  const usual = table.isHost ? [...AT_HAND, table.scene.turn ? "explore" : "fight"] : ["note"];
  return html(
    "div",
    { class: "row tools" },
    usual.filter((kind) => kind in table.forms).map((kind) => opener(table, kind)),
    button("More…", () => showAll(table)),
  );
}

function facts(creature, { setting }) {
  const { at, side, controller, speeds, size, reach, stats, modifiers, data, link, standing_order } =
    creature;
  const paces = Object.entries(speeds)
    .filter(([, speed]) => speed)
    .map(([mode, speed]) => `${mode} ${length(speed, setting.unit)}`);
  return {
    At: `(${at.join(", ")}) ${bearing(creature, setting)}`,
    Side: controller ? `${side}, played by ${controller}` : side,
    Speeds: paces.join(" · "),
    Body: `size ${size} · reach ${reach}`,
    Stats: told({ ...stats, ...modifiers }),
    Data: told(data),
    Link: link && `${link.as === "rider" ? "rides" : "dragged by"} ${name(link.to)}`,
    Reacts: standing_order !== "ask" && `always ${standing_order}s`,
  };
}

/** The host can end each. */
function effects(table, names) {
  const entry = (name) => {
    const { ends } = table.player.scene.effects[name];
    const words = ends ? `${name}, to round ${ends.round}` : name;
    const end = () => table.submit({ do: "end_effect", name });
    return table.isHost ? button(`End ${words}`, end) : html("span", { class: "tag effect" }, words);
  };
  return row("Effects", names.map(entry));
}

/** A creature's sheet, and each command that could name it. A seat may name only its own. */
export function showCreature(table, id) {
  const [{ forms, sheet }, { scene }] = [table, table.player];
  const creature = scene.creatures.get(id);
  const role = (kind) =>
    ["who", "target"].find((role) => forms[kind].fields?.some((field) => field.name === role));
  const apt = (kind) =>
    role(kind) && ![creature.hidden ? "hide" : "reveal", creature.link ? "attach" : "detach"].includes(kind);
  const kinds = table.commands(id) ? kindsIn(table).filter(apt) : [];
  const lines = Object.entries(facts(creature, table)).filter(([, words]) => words);
  sheet.open(
    [chip(id, scene), name(id)],
    [
      effects(table, effectsOn(id, scene)),
      html(
        "dl",
        {},
        lines.map(([label, words]) => [html("dt", {}, label), html("dd", {}, words)]),
      ),
      html(
        "div",
        { class: "row tools" },
        kinds.map((kind) => opener(table, kind, { [role(kind)]: id })),
      ),
    ],
  );
}
