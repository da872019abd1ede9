// Pointing at the board: the reach is shaded, the square under the pointer is priced, and a click moves.

import { byId, html, newestOnly, reveal } from "./dom.js";
import { length, name, spoken } from "./words.js";

const sameColumn = (a, b) => String(a?.column) === String(b?.column);

const columnsUnder = ({ at: [x, y], size }) =>
  Array.from({ length: size * size }, (_, n) => [x + (n % size), y + Math.floor(n / size)]);

export class Aim {
  #table;
  #stage;
  #supposed = null;
  #spot = null;
  #shaded = null;
  /** For each column in reach, the square that a click there means. */
  #ends = new Map();

  constructor(table) {
    [this.#table, this.#stage] = [table, table.player.stage];
    this.#stage.camera.addEventListener(
      "hover",
      ({ detail }) => sameColumn(detail, this.#spot) || this.#point(detail),
    );
    this.#stage.camera.addEventListener("pick", ({ detail }) => this.#click(detail));
  }

  /** Shade the reach of an action that has not been taken. */
  suppose(act) {
    this.#supposed = act;
    this.#shade();
  }

  async renew() {
    this.#supposed = null;
    if (this.#spot?.touch) this.#spot = null;
    await (this.#shaded = this.#shade());
    this.#price();
  }

  /** The kind of command that a click on a square sends, if any. */
  get #kind() {
    const { playing, picks, who } = this.#table;
    if (!playing || !who || picks.tool?.click) return null;
    return picks.tool?.kind ?? (this.#table.offered("move", who).length ? "move" : null);
  }

  get #safe() {
    return this.#table.preferences.safe && { safe: true };
  }

  async #reach() {
    const { link, who } = this.#table;
    if (this.#supposed && who) {
      const { action, mode, hold, target, seconds } = this.#supposed;
      return (
        (await link.send({ ask: "reachable", who, action, mode, hold, target, seconds, ...this.#safe }))
          .squares ?? []
      );
    }
    if (this.#kind === "move")
      return (await link.send({ ask: "reachable", who, ...this.#safe })).squares ?? [];
    return this.#kind === "drop"
      ? this.#table.offered("drop", who).flatMap(({ to }) => (to ? [to] : []))
      : [];
  }

  /** Unless an altitude is picked, a column stands for its square nearest to the creature's own. */
  #shade = newestOnly(async () => {
    const { scene, who, picks } = this.#table;
    const squares = await this.#reach();
    const rise = ([, , z]) => Math.abs(z - scene.creatures.get(who)?.at[2]);
    this.#ends = new Map();
    for (const square of squares.filter(([, , z]) => picks.level === undefined || z === picks.level)) {
      const column = String(square.slice(0, 2));
      if (!this.#ends.has(column) || rise(square) < rise(this.#ends.get(column)))
        this.#ends.set(column, square.slice(0, 3));
    }
    const own = squares.length ? columnsUnder(scene.creatures.get(who)) : [];
    this.#stage.showReach([...own, ...this.#ends.values()], picks.level);
    byId("board").dataset.reach = this.#ends.size;
  });

  #command({ column }) {
    const { who, picks } = this.#table;
    const to =
      this.#ends.get(String(column)) ?? (picks.level === undefined ? column : [...column, picks.level]);
    return { do: this.#kind, who, to, ...(this.#kind === "move" && this.#safe) };
  }

  #point(spot) {
    this.#spot = spot;
    this.#price();
  }

  /** A finger cannot hover, so its first tap shows the price and its second one moves. */
  async #click(spot) {
    const { picks, playing } = this.#table;
    if (playing && picks.tool?.click) return picks.tool.click(spot, this.#table);
    if (spot.touch && !sameColumn(spot, this.#spot)) return this.#point(spot);
    await this.#shaded;
    if (this.#kind) this.#table.submit(this.#command(spot));
  }

  #price = newestOnly(async () => {
    const { scene, who, picks, playing, setting } = this.#table;
    const idle = this.#kind && [
      html("b", {}, `${length(scene.creatures.get(who).left, setting.unit)} left`),
      "Pick a square.",
    ];
    const command = this.#spot && this.#kind && this.#command(this.#spot);
    const here = scene.creatures.get(who)?.at;
    const staying = command && command.to.every((n, axis) => n === here[axis]);
    const { marks = [], hint } = command && !staying ? await this.#preview(command, here) : {};
    this.#stage.showAim(marks);
    reveal(byId("hint"), playing && (picks.tool?.hint ?? hint ?? idle));
  });

  async #preview(command, here) {
    const { link, scene, setting } = this.#table;
    const { who, to } = command;
    const { ok, message, cost, left, steps, provokes, traps } = await link.send({ ask: "preview", command });
    if (!ok) {
      const route = command.do === "move" && (await link.send({ ask: "route", who, to, ...this.#safe }));
      const path = [here, ...(route.ok ? route.path : [])];
      return { marks: [{ kind: "refused", who, path }], hint: html("span", { class: "warning" }, message) };
    }
    const causes = [...new Set(steps.map(({ cause }) => cause).filter(Boolean))];
    const path = [here, ...steps.map((step) => step.to)];
    const foeAt = (foe) => scene.creatures.get(foe).at;
    return {
      marks: [
        {
          kind: command.do === "jump" ? "jumped" : "moved",
          who,
          path,
          costs: steps.map((step) => step.cost),
          causes: steps.map((step) => step.cause),
          open: true,
        },
        ...provokes.map(({ who: foe, at }) => ({ kind: "provoked", who: foe, path: [foeAt(foe), at] })),
      ],
      hint: [
        html("b", {}, length(cost, setting.unit)),
        [`leaves ${length(left, setting.unit)}`, ...causes.map(spoken)].join(" · "),
        provokes.length > 0 &&
          html(
            "span",
            { class: "warning" },
            `provokes ${[...new Set(provokes.map((foe) => name(foe.who)))].join(" and ")}`,
          ),
        traps.length > 0 && html("span", { class: "warning" }, "springs a trap"),
        this.#spot?.touch && html("span", {}, "Tap again to go."),
      ],
    };
  }
}
