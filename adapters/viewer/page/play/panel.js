// The controls beside the board, laid out afresh whenever what may be done has changed.

import { button, byId, html, redraw } from "../dom.js";
import { listed, name } from "../words.js";
import { choices } from "./choices.js";
import { undoButtons } from "./corrections.js";
import { tools } from "./menu.js";

const AWAY = { closed: "This link no longer opens the table.", stalled: "Waiting for the server to answer…" };

const quiet = (words) => html("p", { class: "quiet" }, words);

function waiting({ scene: { rulings, awaiting, turn }, who }) {
  if (who || byId("prompts").hasChildNodes()) return null;
  const others = (awaiting.length ? awaiting : [turn]).filter(Boolean).map(name);
  return quiet(`Waiting for ${rulings.length ? "the host's ruling" : listed(others) || "the host"}.`);
}

function ending(table) {
  const { turn } = table.scene;
  const [end] = table.offered("end_turn", turn);
  const label = turn === table.who ? "End turn" : `End ${name(turn)}'s turn`;
  const finish = end && button(label, () => table.submit(end), { class: "primary last" });
  return html("div", { class: "row ending" }, undoButtons(table), finish);
}

function away({ link, player, who }) {
  if (link.state !== "live" || player.following) return quiet(AWAY[link.state] ?? "Waiting for the server…");
  const back = button("Back to the present", () => player.goTo(Infinity), { class: "primary last" });
  return html(
    "div",
    { class: "row" },
    quiet(`This is the past.${who ? ` ${name(who)} can act.` : ""}`),
    back,
  );
}

/** If the focused button goes, the focus stays near; or, for a keyboard that has opened a move, goes to the board. */
export function layPanel(table) {
  const [panel, { playing, sheet, who }] = [byId("controls"), table];
  const [hadFocus, keyed] = [":focus", ":focus-visible"].map((state) => panel.querySelector(state));
  byId("choices").hidden = sheet.isOpen;
  redraw(
    byId("choices"),
    playing ? [waiting(table), choices(table), ending(table), tools(table)] : away(table),
  );
  const heir = keyed && who && table.offered("move", who).length ? byId("board") : panel;
  if (hadFocus && document.activeElement === document.body) heir.focus({ preventScroll: true });
  panel.dataset.version = playing ? table.scene.version : "";
}
