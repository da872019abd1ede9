// What the game is waiting for: reactions, and the host's rulings.

import { spendClick } from "../clicks.js";
import { announce, button, byId, fill, html, keep } from "../dom.js";
import { control } from "../forms/controls.js";
import { capital, name, spoken } from "../words.js";

function prompt(who, question, ...children) {
  announce(question);
  return html(
    "form",
    { class: "prompt", "data-who": who, "aria-label": question, onsubmit: (event) => event.preventDefault() },
    html("p", {}, question),
    children,
  );
}

/** What the sender may add to an answer, such as damage. A seat has nothing to add. */
function outcome(table, kind) {
  const fields = table.forms[kind].fields.filter(({ up_front, required }) => up_front && !required);
  return (
    fields.length > 0 && control({ kind: "group", label: "Outcome", required: true, fields }, table.context)
  );
}

/** Enter in a field presses the `primary` one. */
function answer(table, label, command, added, primary) {
  const send = ({ target }) =>
    (!added || target.form.reportValidity()) && table.submit({ ...command, ...added?.get() });
  return button(label, send, primary ? { class: "primary", type: "submit" } : {});
}

function reaction(table, who) {
  const [take, pass] = [true, false].map((take) =>
    table.offered("react", who).find((each) => each.take === take),
  );
  const [added, answers] = [outcome(table, "react"), html("div", { class: "row" })];
  const decline = answer(table, "Let it pass", pass);
  function askOutcome() {
    spendClick();
    answers.before(added.node);
    fill(answers, answer(table, "Resolve", take, added, true), decline);
    added.node.querySelector("input[type=number]")?.focus();
  }
  const label = capital(table.setting.reaction);
  fill(
    answers,
    take &&
      (added ? button(label, askOutcome, { class: "primary" }) : answer(table, label, take, null, true)),
    decline,
  );
  return prompt(who, `${name(table.scene.window.mover)} provokes ${name(who)}.`, answers);
}

function ruling(table, { who, about, target, dc }) {
  const added = outcome(table, "resolve");
  const label = ({ success }) => ({ true: "Success", false: "Failure" })[success] ?? "Resolve";
  const answers = table
    .offered("resolve", who)
    .map((command) => answer(table, label(command), command, added, command.success !== false));
  const question = `${name(who)}'s ${spoken(about)}${target ? ` on ${name(target)}` : ""}${dc ? `, DC ${dc}` : ""}: how does it go?`;
  return prompt(who, question, added.node, html("div", { class: "row" }, answers));
}

/** Lays out each that this page may answer. Returns whether there is a new one that only it can. */
export function showPrompts(table) {
  const { awaiting, rulings, window, creatures } = table.scene;
  const ruled = rulings.filter(({ who }) => table.offered("resolve", who).length);
  const asked = awaiting.filter((who) => table.offered("react", who).length);
  let isNew = false;
  const made = (node, own) => {
    isNew ||= own;
    return node;
  };
  keep(byId("prompts"), [
    ...ruled.map((each) => [JSON.stringify(each), () => made(ruling(table, each), true)]),
    ...asked.map((who) => [
      `${window.id} ${who}`,
      () => made(reaction(table, who), !(table.isHost && creatures.get(who).controller)),
    ]),
  ]);
  return isNew;
}
