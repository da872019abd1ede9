// What the game is waiting for: reactions, and the host's rulings.

import { button, html } from "./dom.js";
import { capital, name, spoken } from "./words.js";

const prompt = (who, question, ...answers) =>
  html(
    "div",
    { class: "prompt", "data-who": who },
    html("p", {}, question),
    html("div", { class: "row" }, answers),
  );

function reaction(table, who) {
  const { reaction } = table.setting;
  const answer = (command) =>
    button(command.take ? capital(reaction) : "Let it pass", () => table.submit(command), {
      class: command.take && "primary",
    });
  const question = `${name(table.scene.window.mover)} provokes ${name(who)}.`;
  return prompt(who, question, table.offered("react", who).map(answer));
}

function ruling(table, { who, about, target, dc }) {
  const damage = html("input", { type: "number", min: 0, value: 0 });
  const halt = html("input", { type: "checkbox" });
  const answer = (command) =>
    button(
      { true: "Success", false: "Failure" }[command.success] ?? "Resolve",
      () => table.submit({ ...command, damage: damage.valueAsNumber || 0, halt: halt.checked }),
      { class: command.success !== false && "primary" },
    );
  const commands = table.offered("resolve", who);
  const outcome = commands[0].success === undefined && [
    html("label", {}, "Damage", damage),
    html("label", {}, halt, "Halts"),
  ];
  const question = `${name(who)}'s ${spoken(about)}${target ? ` on ${name(target)}` : ""}${dc ? `, DC ${dc}` : ""}: how does it go?`;
  return prompt(who, question, outcome, commands.map(answer));
}

export function prompts(table) {
  const { awaiting, rulings, turn } = table.scene;
  const asked = [
    ...rulings
      .filter(({ who }) => table.offered("resolve", who).length)
      .map((awaited) => ruling(table, awaited)),
    ...awaiting.filter((who) => table.offered("react", who).length).map((who) => reaction(table, who)),
  ];
  if (asked.length || table.who) return asked;
  const others = rulings.length ? ["the host's ruling"] : (awaiting.length ? awaiting : [turn]).map(name);
  return html("p", { class: "quiet" }, `Waiting for ${others.join(" and ")}.`);
}
