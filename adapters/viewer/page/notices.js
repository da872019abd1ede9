// What is wrong with the log, or with the page.

import { button, byId, html } from "./dom.js";
import { counted, number } from "./words.js";

const HEADLINES = {
  unsound: (version) => `The audit fails at commit ${number(version)}.`,
  edited: (version) => `Commit ${number(version)} has been changed since it was written.`,
  damaged: (version) => `The log cannot be read from commit ${number(version)} on.`,
  unjudged: () => "This log could not be audited.",
};

/** Whether a fault is in the log, and not in what could be done with it here. */
export const taints = ({ kind }) => kind !== "unjudged";

export function explain(fault) {
  const { kind, version, problem, later } = fault;
  const rest = `The ${counted(later, "later commit")} cannot be trusted.`;
  return [html("b", {}, HEADLINES[kind](version)), " ", problem, taints(fault) && later > 0 && ` ${rest}`];
}

export function showFault(fault, goTo) {
  const show = taints(fault) && button("Show", () => goTo(fault.version));
  byId("notices").append(html("p", { class: fault.kind }, html("span", {}, explain(fault)), show));
}

export function showFailure({ message }) {
  byId("notices").append(html("p", {}, message));
}

export function showWarning(message) {
  byId("notices").append(html("p", { class: "caution" }, message));
}
