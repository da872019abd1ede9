// What is wrong with the log, or with the page.

import { button, byId, html } from "./dom.js";
import { number } from "./words.js";

const HEADLINES = {
  unsound: (version) => `The audit fails at commit ${number(version)}.`,
  damaged: (version) => `The log cannot be read from commit ${number(version)} on.`,
  unjudged: () => "This log could not be audited.",
};

export const explain = ({ kind, version, problem }) => [
  html("b", {}, HEADLINES[kind](version)),
  " ",
  problem,
];

export function showNotice(notice, goTo) {
  const show = notice.kind !== "unjudged" && button("Show", () => goTo(notice.version));
  byId("notices").append(html("p", { class: notice.kind }, html("span", {}, explain(notice)), show));
}

export function showFailure({ message }) {
  byId("notices").append(html("p", {}, message));
}
