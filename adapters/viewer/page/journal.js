// Travel happens off the board, so it is told in a journal that is laid over it.

import { byId, fill, html } from "./dom.js";
import { length, number } from "./words.js";

const ENTRIES_SHOWN = 12;

const distances = (journey) => [...journey].map(([unit, distance]) => length(distance, unit)).join(" and ");

function total(entries) {
  const sums = new Map();
  for (const [unit, distance] of entries.flatMap(({ journey }) => Object.entries(journey))) {
    sums.set(unit, (sums.get(unit) ?? 0) + distance);
  }
  return distances(sums);
}

export class Journal {
  #player;
  #entries = [];
  #version;

  constructor(player) {
    this.#player = player;
    byId("show-journal").onclick = () => this.#lay(byId("journal").hidden);
  }

  /** It opens by itself at each of its entries. */
  show(shown) {
    const { film } = this.#player;
    const stands = (version) => version === shown || (version < shown && !film.isUndone(version));
    this.#version = shown;
    this.#entries = film.landmarks.filter(({ version, journey }) => journey && stands(version));
    byId("show-journal").hidden = !this.#entries.length;
    return this.#lay(this.#entries.at(-1)?.version === shown);
  }

  async #lay(open) {
    const page = byId("journal");
    if (open) fill(page, await this.#written());
    page.hidden = !open;
    page.scrollTop = page.scrollHeight;
    byId("show-journal").setAttribute("aria-pressed", open);
  }

  async #written() {
    const { film, goTo } = this.#player;
    const items = [];
    for (const entry of this.#entries.slice(-ENTRIES_SHOWN)) {
      const { version, lines } = await film.shot(entry.version);
      const told = html(
        "div",
        {},
        lines.map(([text]) => html("p", {}, text)),
      );
      const attributes = { onclick: () => goTo(version), "aria-current": version === this.#version };
      items.push(html("li", attributes, html("b", {}, total([entry])), told));
    }
    const [soFar, earlier] = [total(this.#entries), this.#entries.length - items.length];
    return [
      html("h2", {}, "Travel journal", soFar && html("span", {}, `${soFar} so far`)),
      earlier > 0 && html("p", { class: "quiet" }, `${number(earlier)} earlier`),
      html("ol", {}, items),
    ];
  }
}
