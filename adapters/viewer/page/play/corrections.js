// Taking things back: the buttons beside End turn, and the host's in the story.

import { button, html } from "../dom.js";

export function undoButtons(table) {
  const { command, turn } = table.undo;
  const undo = (label, sent, { allowed, message }) =>
    button(label, () => table.submit(sent), { class: !allowed && "dim", title: message });
  return [
    undo("Undo", { do: "undo" }, command),
    turn.allowed && undo("Undo turn", { do: "undo", to: "turn" }, turn),
    table.offered("redo").map((redo) => button("Redo", () => table.submit(redo))),
  ];
}

async function amend(table, version) {
  const { commits } = await table.link.send({ ask: "commits", since: version - 1, until: version });
  const stored = commits?.[0].command;
  const command = stored?.do === "custom" ? { do: stored.name, ...stored.fields } : stored;
  table.ask("amend", { values: { version, command: command?.do in table.forms ? command : undefined } });
}

export function storyButtons(table, { version, aside }) {
  const { film } = table.player;
  const mendable = version > 0 && !aside && film.fatesAt(film.last)(version) !== "undone";
  const buttons = [
    version < film.last && button("Undo to here", () => table.submit({ do: "undo", to: version })),
    mendable && button("Amend…", () => amend(table, version)),
    mendable && button("Strike", () => table.submit({ do: "amend", version })),
  ];
  return html("div", { class: "row tools" }, buttons);
}
