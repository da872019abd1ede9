// The commits told in words. Only those near the one shown are in the list.

import { button, byId, fill, html } from "./dom.js";
import { explain } from "./notices.js";
import { chip } from "./status.js";
import { name, number } from "./words.js";

function heading({ round, turn, creatures }) {
  return html(
    "h3",
    {},
    chip(turn, creatures.get(turn)),
    name(turn),
    html("span", { class: "round" }, `Round ${number(round)}`),
  );
}

function entry({ version, lines, by, aside }, { film, notices, goTo }, shown) {
  const undone = !aside && film.isUndone(version);
  const faults = notices.filter((notice) => notice.version === version && notice.kind !== "unjudged");
  const told = version ? lines : [["The encounter begins."]];
  const states = [
    undone && "undone",
    aside && "aside",
    version > shown && "ahead",
    faults.length && "faulty",
  ];
  const ruleFor = (rule, n) => version === shown && rule && told.findIndex((line) => line[1] === rule) === n;
  return html(
    "article",
    {
      class: states.filter(Boolean).join(" "),
      "data-version": version,
      "aria-current": version === shown,
      onclick: () => goTo(version),
    },
    html("span", { class: "version" }, number(version)),
    html(
      "div",
      {},
      undone ? html("span", { class: "tag" }, "undone") : by && html("span", { class: "tag" }, by),
      told.map(([text, rule], n) => [
        html("p", { title: rule }, text),
        ruleFor(rule, n) && html("p", { class: "rule" }, rule),
      ]),
      !told.length && html("p", { class: "quiet" }, "Nothing to be seen."),
      faults.map((fault) => html("p", { class: "fault" }, explain(fault))),
    ),
  );
}

/** `shots` are consecutive, and `shown` is the version of one of them. */
export function showStory(shots, shown, player) {
  const [first, last] = [shots[0], shots.at(-1)];
  const { film, notices, goTo } = player;
  const newTurn = ({ scene, before }) => scene.turn !== before.turn || scene.round !== before.round;
  const lost = notices.filter(({ version }) => version > film.last && last.version === film.last);
  const marked = [0, shown, ...notices.map(({ version }) => version)];
  const worthListing = ({ version, lines }) => lines.length || marked.includes(version);
  const list = byId("story");
  const wasAt = list.querySelector(`[data-version="${shown}"]`)?.offsetTop - list.scrollTop;
  fill(
    list,
    first.version > 0 && button("Earlier", () => goTo(first.version - 1), { class: "more" }),
    heading(first.before ?? first.scene),
    shots
      .filter(worthListing)
      .map((shot) => [entry(shot, player, shown), shot.before && newTurn(shot) && heading(shot.scene)]),
    lost.map((notice) => html("p", { class: "fault" }, explain(notice))),
    last.version < film.last && button("Later", () => goTo(last.version + 1), { class: "more" }),
  );
  keepInSight(wasAt);
}

/** An entry that was in sight stays where it is, so that a click does not move the list. */
function keepInSight(wasAt) {
  const list = byId("story");
  const { offsetTop, offsetHeight } = list.querySelector("[aria-current]") ?? {};
  const room = Math.max(0, list.clientHeight - offsetHeight);
  list.scrollTop = offsetTop - (wasAt > 0 && wasAt < room * 0.85 ? wasAt : room * 0.6);
}

new ResizeObserver(() => keepInSight()).observe(byId("story"));
