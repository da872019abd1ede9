// The strip of rounds and turns, and the buttons and keys that move along it.

import { byId, fill, sharpContext } from "../dom.js";
import { taints } from "../notices.js";
import { colourOf } from "../palette.js";
import { number } from "../words.js";

const PACE = 900;
const ROUND_LABELS = 46;
const [BAR_TOP, BAR_HEIGHT] = [19, 10];

export class Timeline {
  #player;
  #timer = null;
  #creatures = new Map();
  #drawn = [];

  constructor(player) {
    this.#player = player;
    const { film, goTo } = player;
    const step = (by) => goTo(player.version + by);
    const leap = (starts, by) => {
      const next =
        by > 0
          ? starts.find(({ version }) => version > player.version)
          : starts.findLast(({ version }) => version < player.version);
      goTo(next?.version ?? (by > 0 ? film.last : 0));
    };
    const keys = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => leap(film.turns, -1),
      ArrowDown: () => leap(film.turns, 1),
      PageUp: () => leap(this.#rounds, -1),
      PageDown: () => leap(this.#rounds, 1),
      Home: () => goTo(0),
      End: () => goTo(film.last),
      " ": () => this.#play(this.#timer === null),
    };
    const buttons = {
      "round-back": "PageUp",
      "turn-back": "ArrowUp",
      "step-back": "ArrowLeft",
      play: " ",
      "step-on": "ArrowRight",
      "turn-on": "ArrowDown",
      "round-on": "PageDown",
    };
    for (const [id, key] of Object.entries(buttons)) byId(id).onclick = keys[key];
    byId("seek").oninput = byId("version").onchange = ({ target }) =>
      goTo(Math.round(target.valueAsNumber) || 0);
    addEventListener("keydown", (event) => {
      const ours = event.target.matches(event.key === " " ? "body, #seek" : "body, footer button, #seek");
      if (!ours || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    });
    new ResizeObserver(() => this.#draw()).observe(byId("turns"));
  }

  get #rounds() {
    return this.#player.film.turns.filter(({ round }, n, all) => round !== all[n - 1]?.round);
  }

  #play(playing) {
    const player = this.#player;
    clearInterval(this.#timer);
    this.#timer = null;
    const starts = playing && !(player.live && player.following); // A live game plays by itself.
    byId("play").setAttribute("aria-pressed", starts);
    if (!starts) return;
    player.goTo(player.version < player.film.last ? player.version + 1 : 0);
    this.#timer = setInterval(() => {
      if (player.version < player.film.last) player.goTo(player.version + 1);
      else this.#play(false);
    }, PACE);
  }

  show({ version, creatures }) {
    const { last, landmarks } = this.#player.film;
    for (const input of [byId("seek"), byId("version")])
      Object.assign(input, { max: last, value: this.#player.version });
    byId("version").style.width = `${String(last).length + 2.5}ch`;
    fill(byId("last"), `of ${number(last)}`);
    document.body.dataset.version = version;
    this.#creatures = creatures;
    const drawn = [landmarks, this.#player.horizon];
    if (drawn.some((part, n) => part !== this.#drawn[n])) this.#draw();
    this.#drawn = drawn;
  }

  #draw() {
    const { film, faults, horizon } = this.#player;
    const canvas = byId("turns");
    const context = sharpContext(canvas);
    const at = (version) => (Math.min(version, film.last) / Math.max(1, film.last)) * canvas.clientWidth;
    const bar = (colour, from, to) => {
      context.fillStyle = colour;
      context.fillRect(from, BAR_TOP, Math.max(1, to - from), BAR_HEIGHT);
    };
    bar("#343a47", 0, canvas.clientWidth);
    const { turns } = film;
    if (turns.length < canvas.clientWidth / 3) {
      turns.forEach(({ version, turn }, n) => {
        const end = Math.min(turns[n + 1]?.version ?? film.last, horizon);
        if (version < end) bar(colourOf(this.#creatures.get(turn)), at(version), at(end) - 2);
      });
    }
    for (const [first, last] of film.undoneAt(horizon)) {
      if (at(last) - at(first - 1) >= 1) bar("#171a21b0", at(first - 1), at(last));
    }
    Object.assign(context, { fillStyle: "#9aa3b5", font: "11px system-ui, sans-serif" });
    let free = 0;
    for (const { version, round } of this.#rounds) {
      if (at(version) < free) continue;
      const label = `R${number(round)}`;
      context.fillRect(at(version), 3, 1, BAR_TOP - 5);
      context.fillText(label, at(version) + 4, 12);
      free = at(version) + Math.max(ROUND_LABELS, 2 * context.measureText(label).width);
    }
    for (const { version } of faults.filter(taints)) {
      bar("#b3261eb0", at(version), canvas.clientWidth);
      context.fillStyle = "#ff6b5e";
      context.fillRect(at(version) - 3, 12, 6, 24);
    }
  }
}
