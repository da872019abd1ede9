// The host's hands: each tool turns a click or two on the board into a command.

import { altitude, row, toggle } from "./choices.js";
import { html } from "./dom.js";
import { capital, name } from "./words.js";

const NEAR_A_DOOR = 0.75;

const placeOf = ({ column }, { level }) => (level === undefined ? column : [...column, level]);

function distanceTo([px, py], line) {
  const legs = line.slice(1).map(([bx, by], n) => {
    const [ax, ay] = line[n];
    const along = ((px - ax) * (bx - ax) + (py - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const share = Math.max(0, Math.min(1, along));
    return Math.hypot(ax + (bx - ax) * share - px, ay + (by - ay) * share - py);
  });
  return Math.min(...legs);
}

/** The topmost creature in a column. */
function creatureAt({ column: [x, y] }, { order, creatures }) {
  const covers = ({ at, size }) => at[0] <= x && x < at[0] + size && at[1] <= y && y < at[1] + size;
  return order
    .map((id) => creatures.get(id))
    .filter(covers)
    .sort((a, b) => b.at[2] - a.at[2])[0];
}

/** The first click picks a creature, and `command` makes what the second one asks for. */
const twoClicks = (kind, second, command) => ({
  kind,
  hint: `Click the creature to ${kind}.`,
  click(spot, table) {
    const creature = creatureAt(spot, table.scene);
    const click = (spot) => table.submit({ do: kind, ...command(creature, spot, table) });
    if (creature) table.pick({ tool: { kind, creature, hint: second(name(creature.id)), click } });
  },
});

const force = (target, spot, { scene, picks, preferences: { distance } }) => ({
  target: target.id,
  source: creatureAt(spot, scene)?.id ?? placeOf(spot, picks),
  distance,
});

const slide = ({ id, at }, spot, { picks, preferences: { distance } }) => ({
  target: id,
  direction: placeOf(spot, picks).map((n, axis) => n - at[axis]),
  distance,
});

const door = {
  kind: "door",
  hint: "Click a door to open or close it.",
  click({ point }, table) {
    const near = table.scene.doors.filter(({ line }) => distanceTo(point, line) < NEAR_A_DOOR);
    const [nearest] = near.sort((a, b) => distanceTo(point, a.line) - distanceTo(point, b.line));
    if (nearest) table.submit({ do: "door", door: nearest.id, open: !nearest.open });
  },
};

const TOOLS = [
  twoClicks("push", (whom) => `Click the creature or square that pushes ${whom} away.`, force),
  twoClicks("pull", (whom) => `Click the creature or square that pulls ${whom} in.`, force),
  twoClicks("slide", (whom) => `Click the way that ${whom} slides.`, slide),
  twoClicks(
    "teleport",
    (whom) => `Click where ${whom} appears.`,
    ({ id }, spot, { picks }) => ({ who: id, to: placeOf(spot, picks) }),
  ),
  door,
];

/** Everything else that a host can say, such as travel, is typed as the protocol has it. */
function typed(table) {
  const input = html("input", {
    "aria-label": "Command as JSON",
    placeholder: '{"do": "damage", "who": "orc", "amount": 3}',
  });
  function onsubmit(event) {
    event.preventDefault();
    try {
      table.submit(JSON.parse(input.value));
    } catch ({ message }) {
      table.refuse({ message });
    }
  }
  return html("form", { class: "row form", onsubmit }, input, html("button", {}, "Send"));
}

export function hostTools(table) {
  const { picks, preferences, scene, setting } = table;
  const held = picks.tool?.kind;
  const take = (tool) => () => table.pick({ tool: tool.kind === held ? null : tool, level: undefined });
  const oninput = ({ target }) => (preferences.distance = target.valueAsNumber || 0);
  const distance = html("input", { type: "number", min: 0, value: preferences.distance, oninput });
  const tools = [
    ...TOOLS.filter((tool) => tool !== door || scene.doors.length),
    { kind: "type", label: "JSON…", click() {} },
  ];
  const options = [
    ["push", "pull", "slide"].includes(held) && html("label", {}, "Distance", distance, setting.unit),
    picks.tool?.creature && altitude(table, picks.tool.creature.at[2]),
  ];
  return html(
    "div",
    { class: "host" },
    row(
      "Host",
      tools.map((tool) => toggle(tool.label ?? capital(tool.kind), tool.kind === held, take(tool))),
      options.some(Boolean) && html("div", { class: "row form" }, options),
      held === "type" && typed(table),
    ),
  );
}
