// Travel happens off the board, so it is told in a journal that is laid over it.

import { button, byId, fill, html } from "../dom.js";
import { distinct, length, listed, name, number } from "../words.js";

const ENTRIES_SHOWN = 12;

function distance(legs) {
  const sums = new Map();
  for (const [, far, unit] of legs) sums.set(unit, (sums.get(unit) ?? 0) + far);
  return listed([...sums].map(([unit, far]) => length(far, unit)));
}

/** How far each traveller has come. Those that have come equally far are named together. */
function totals(entries) {
  const legs = entries.flatMap((entry) => entry.legs);
  const travellers = distinct(legs.flatMap(([party]) => party));
  const far = travellers.map((who) => distance(legs.filter(([party]) => party.includes(who))));
  return distinct(far).map((total) => {
    const who = listed(travellers.filter((_, n) => far[n] === total).map(name));
    return html("p", { class: "total" }, `${who}: `, html("b", {}, `${total} so far`));
  });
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
    const undone = film.fatesAt(shown);
    this.#version = shown;
    this.#entries = film.landmarks.filter(
      ({ version, legs }) => legs && version <= shown && !undone(version),
    );
    byId("show-journal").hidden = !this.#entries.length;
    return this.#lay(this.#entries.at(-1)?.version === shown);
  }

  close() {
    return this.#lay(false);
  }

  async #lay(open) {
    const page = byId("journal");
    if (open) fill(page, await this.#written());
    page.hidden = !open;
    page.scrollTop = page.scrollHeight;
    fill(byId("show-journal"), open ? "Back to the board" : "Journal");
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
      const go = button(distance(entry.legs) || "·", () => goTo(version), {
        title: `Commit ${number(version)}`,
      });
      items.push(html("li", { "aria-current": version === this.#version }, go, told));
    }
    const earlier = this.#entries.length - items.length;
    return [
      html("div", { class: "totals" }, html("h2", {}, "Travel journal"), totals(this.#entries)),
      earlier > 0 && html("p", { class: "quiet" }, `${number(earlier)} earlier`),
      html("ol", {}, items),
    ];
  }
}
