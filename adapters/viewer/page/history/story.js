// The commits told in words. Only those near the one shown are in the list.

import { button, byId, html, redraw } from "../dom.js";
import { explain, taints } from "../notices.js";
import { chip } from "../status.js";
import { counted, moment, name, number } from "../words.js";

const REWINDS = { undo: "Taken back", redo: "Put back" };
/** A command's first line may only close the move before it. */
const LINES_QUOTED = 2;

/** An undo or a redo is told by the commands that it moved, where they are near enough to be read. */
async function linesOf(shot, film) {
  const moved = shot.rewind ? (await film.rewoundBy(shot)).filter(({ lines }) => lines.length) : [];
  const late = shot.late ? [["Time ran out."]] : [];
  if (!moved.length) return shot.version ? [...late, ...shot.lines] : [["The encounter begins."]];
  const more = moved.length > 1 ? ` And ${counted(moved.length - 1, "command")} after it.` : "";
  const [[, rule], ...rest] = shot.lines;
  const quoted = moved[0].lines.slice(0, LINES_QUOTED).map(([text]) => text);
  return [[`${REWINDS[shot.rewind]}: “${quoted.join(" ")}”${more}`, rule], ...rest];
}

export async function withWords(shots, film) {
  const told = [];
  for (const shot of shots) told.push({ ...shot, lines: await linesOf(shot, film) });
  return told;
}

function heading(scene) {
  if (!scene.turn) return html("h2", {}, "Exploring");
  const round = html("span", { class: "round" }, `Round ${number(scene.round)}`);
  return html("h2", {}, chip(scene.turn, scene), name(scene.turn), round);
}

function entry(shot, player, shown, fateOf) {
  const { version, lines, by, sender, time, aside } = shot;
  const fate = !aside && fateOf(version);
  const undone = ["undone", "amended"].includes(fate);
  const faults = player.faults.filter(taints);
  const own = faults.filter((fault) => fault.version === version);
  const untrusted = !own.length && faults.some((fault) => fault.version < version);
  const states = { undone, aside, untrusted, ahead: version > shown, faulty: own.length };
  const ruleFor = (rule, n) => version === shown && rule && lines.findIndex((line) => line[1] === rule) === n;
  const go = () => player.goTo(version);
  return html(
    "article",
    {
      class: Object.keys(states)
        .filter((state) => states[state])
        .join(" "),
      title: time && moment(1000 * time),
      "data-version": version,
      "aria-current": version === shown,
      onclick: ({ target }) => target.closest("button") || go(),
    },
    button(number(version), go, { class: "version", "aria-label": `Commit ${number(version)}` }),
    html(
      "div",
      {},
      [untrusted && "not trusted", fate || [sender, by].filter(Boolean).join(" as ")].map(
        (tag) => tag && html("span", { class: "tag" }, tag),
      ),
      lines.map(([text, rule], n) => [
        html("p", { title: rule }, text),
        ruleFor(rule, n) && html("p", { class: "rule" }, rule),
      ]),
      !lines.length && html("p", { class: "quiet" }, "Nothing to be seen."),
      version === shown &&
        time &&
        html("time", { datetime: new Date(1000 * time).toISOString() }, moment(1000 * time)),
      own.map((fault) => html("p", { class: "fault" }, explain(fault))),
      version === shown && player.actionsFor(shot),
    ),
  );
}

/** `shots` are consecutive, and `shown` is the version of one of them. What it follows is told as it then stood. */
export function showStory(shots, shown, player) {
  const [first, last] = [shots[0], shots.at(-1)];
  const { film, faults, goTo, horizon } = player;
  const newTurn = ({ scene, before }) => scene.turn !== before.turn || scene.round !== before.round;
  const lost = faults.filter(({ version }) => version > film.last && last.version === film.last);
  const marked = [shown, ...faults.map(({ version }) => version)];
  const worthListing = ({ version, lines }) => lines.length || marked.includes(version);
  const [then, later] = [shown, horizon].map((version) => film.fatesAt(version));
  const fateOf = (version) => (version <= shown ? then : later)(version);
  const list = byId("story");
  const wasAt = list.querySelector(`[data-version="${shown}"]`)?.offsetTop - list.scrollTop;
  redraw(
    list,
    first.version > 0 && button("Earlier", () => goTo(first.version - 1), { class: "more" }),
    heading(first.before ?? first.scene),
    shots
      .filter(worthListing)
      .map((shot) => [
        entry(shot, player, shown, fateOf),
        shot.before && newTurn(shot) && heading(shot.scene),
      ]),
    lost.map((fault) => html("p", { class: "fault" }, explain(fault))),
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
