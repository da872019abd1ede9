// Pointing at the board: the reach is shaded, the square under the pointer is priced, and a click moves.

import { spendClick } from "../clicks.js";
import { announce, byId, html, newestOnly, reveal } from "../dom.js";
import { distinct, length, listed, name, spoken } from "../words.js";

/** In a move, a click must be this near to a door to be meant for it. */
const ON_A_DOOR = 0.15;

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
    this.#stage.on("hover", (spot) => sameColumn(spot, this.#spot) || this.#point(spot));
    this.#stage.addEventListener("storey", () => table.scene && this.renew());
    this.#stage.on("pick", (spot) => this.#click(spot));
  }

  /** Shade the reach of an action that has not been taken. */
  suppose(act) {
    this.#supposed = act;
    this.#shade();
  }

  async renew() {
    this.#supposed = null;
    if (this.#spot?.touch) this.#spot = null;
    this.#shaded = this.#shade();
    await this.#shaded;
    this.#price();
  }

  /** The kind of command that a click on a square sends, if any. */
  get #kind() {
    const { playing, picks, who, sheet } = this.#table;
    if (!playing || !who || sheet.form) return null;
    return picks.aiming ?? (this.#table.offered("move", who).length ? "move" : null);
  }

  get #ways() {
    return this.#table.ways;
  }

  async #reach() {
    const { link, who, scene } = this.#table;
    if (this.#supposed && who && this.#table.playing) {
      const { action, mode, hold, target, seconds } = this.#supposed;
      return (
        (await link.send({ ask: "reachable", who, action, mode, hold, target, seconds, ...this.#ways }))
          .squares ?? []
      );
    }
    if (this.#kind === "move")
      return scene.turn ? ((await link.send({ ask: "reachable", who, ...this.#ways })).squares ?? []) : [];
    return this.#kind ? this.#table.offered(this.#kind, who).flatMap(({ to }) => (to ? [to] : [])) : [];
  }

  /** Unless an altitude is picked, a column stands for its square nearest to the creature's own. */
  #shade = newestOnly(async () => {
    const { scene, who, picks } = this.#table;
    const squares = await this.#reach();
    const rise = ([, , z]) => Math.abs(z - scene.creatures.get(who)?.at[2]);
    const isMeant = (square) =>
      picks.level === undefined ? this.#stage.building.isSeen(square) : square[2] === picks.level;
    this.#ends = new Map();
    for (const square of squares.filter(isMeant)) {
      const column = String(square.slice(0, 2));
      if (!this.#ends.has(column) || rise(square) < rise(this.#ends.get(column)))
        this.#ends.set(column, square.slice(0, 3));
    }
    const own = squares.length ? columnsUnder(scene.creatures.get(who)) : [];
    this.#stage.showReach([...own, ...this.#ends.values()], picks.level);
    byId("board").dataset.reach = this.#ends.size;
  });

  /** Out of reach, or with no limit to it, a creature in the air keeps its altitude. */
  #command({ column }) {
    const [{ who, picks, scene }, { building }] = [this.#table, this.#stage];
    const { at } = scene.creatures.get(who);
    const level = picks.level ?? (this.#kind === "move" && building.isAloft(at) ? at[2] : undefined);
    const to =
      this.#ends.get(String(column)) ?? (level === undefined ? building.placeAt(column) : [...column, level]);
    return { do: this.#kind, who, to, ...(this.#kind === "move" && this.#ways) };
  }

  #point(spot) {
    this.#spot = spot;
    this.#price();
  }

  /** A finger cannot hover, so its first tap shows the price and its second one moves. */
  async #click(spot) {
    const table = this.#table;
    if (table.sheet.form) return table.sheet.form.pick(spot);
    if (!table.playing) return;
    if (!this.#kind || this.#stage.doorAt(spot, ON_A_DOOR) || this.#isOnCreature(spot))
      return table.inspect(spot);
    if (spot.touch && !sameColumn(spot, this.#spot)) return this.#point(spot);
    spendClick();
    const { who } = table;
    await this.#shaded;
    if (this.#kind && who === table.who) table.submit(this.#command(spot));
  }

  /** Whether a click is meant for a creature, and not for its square. */
  #isOnCreature(spot) {
    const { who, picks } = this.#table;
    const other = this.#stage.creaturesAt(spot).some(({ id }) => id !== who);
    return other && picks.level === undefined && !this.#ends.has(String(spot.column));
  }

  #price = newestOnly(async () => {
    const { scene, who, setting, sheet } = this.#table;
    const { marks = [], hint } =
      sheet.form ?? (this.#kind ? await this.#priced(scene.creatures.get(who), setting) : {});
    this.#stage.showAim(marks);
    reveal(byId("hint"), hint);
    if (this.#spot?.keyed && marks.length && !sheet.form)
      announce([...byId("hint").childNodes].map((part) => part.textContent).join(", "));
  });

  #priced({ id, at, left }, { unit }) {
    const command = this.#spot && !this.#isOnCreature(this.#spot) ? this.#command(this.#spot) : null;
    if (command?.to.some((n, axis) => n !== at[axis])) return this.#preview(command, at);
    return {
      hint: [
        html("b", {}, this.#table.scene.turn ? `${length(left, unit)} left` : name(id)),
        "Pick a square.",
      ],
    };
  }

  async #preview(command, here) {
    const { link, scene, setting } = this.#table;
    const { who, to } = command;
    const { ok, message, cost, left, steps, provokes, traps } = await link.send({ ask: "preview", command });
    if (!ok) {
      const route = command.do === "move" && (await link.send({ ask: "route", who, to, ...this.#ways }));
      const path = [here, ...(route.ok ? route.path : [])];
      return { marks: [{ kind: "refused", who, path }], hint: html("span", { class: "warning" }, message) };
    }
    const causes = distinct(steps.map(({ cause }) => cause).filter(Boolean));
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
        [scene.turn && `leaves ${length(left, setting.unit)}`, ...causes.map(spoken)]
          .filter(Boolean)
          .join(" · "),
        provokes.length > 0 &&
          html(
            "span",
            { class: "warning" },
            `provokes ${listed(distinct(provokes.map((foe) => name(foe.who))))}`,
          ),
        traps.length > 0 && html("span", { class: "warning" }, "springs a trap"),
        this.#spot?.touch && html("span", {}, "Tap again to go."),
      ],
    };
  }
}
