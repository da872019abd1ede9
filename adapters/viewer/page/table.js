// Playing: asks the engine what may be done, lays out the controls, and sends what is chosen.

import { Aim } from "./aim.js";
import { choices } from "./choices.js";
import { button, byId, fill, html, newestOnly, reveal } from "./dom.js";
import { prompts } from "./prompts.js";
import { hostTools } from "./tools.js";
import { name } from "./words.js";

const REFUSAL_SHOWN = 8000;
const NOTHING = { commands: [], undo: {} };

export class Table {
  /** What is half chosen. A new commit clears it. */
  picks = {};
  /** What lasts from commit to commit. */
  preferences = { who: null, safe: false, distance: 2 };
  #offer = NOTHING;
  #offeredAt = null;
  #refusalTimer;

  constructor(player, link, isHost) {
    Object.assign(this, { player, link, isHost, setting: player.film.setting });
    this.aim = new Aim(this);
    player.addEventListener("shown", this.#consult);
    link.addEventListener("change", this.#consult);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.pick({ tool: null, action: null }));
  }

  get scene() {
    return this.player.scene;
  }

  get playing() {
    return this.link.state === "live" && this.player.following;
  }

  /** The creatures that have something to do, apart from answering. */
  get movers() {
    const own = this.#offer.commands.filter(
      (command) => command.who && !["react", "resolve"].includes(command.do),
    );
    return this.scene.order.filter((id) => own.some(({ who }) => who === id));
  }

  get who() {
    const { movers } = this;
    return (
      [this.preferences.who, this.scene.actor, this.scene.turn].find((who) => movers.includes(who)) ??
      movers[0]
    );
  }

  /** The legal commands of one kind; with `who`, that creature's. */
  offered(kind, who) {
    return this.#offer.commands.filter(
      (command) => (!kind || command.do === kind) && (!who || command.who === who),
    );
  }

  pick(picks) {
    Object.assign(this.picks, picks);
    this.#lay();
  }

  /** `expect` keeps a click from landing on a game that has moved on. A reaction names its window instead. */
  async submit(command) {
    const answer = await this.link.send(
      command.window === undefined ? { expect: this.#offeredAt, ...command } : command,
    );
    this.refuse(answer.ok ? null : answer);
  }

  refuse(refusal) {
    clearTimeout(this.#refusalTimer);
    reveal(
      byId("refusal"),
      refusal && [html("b", {}, refusal.message), refusal.rule && html("small", {}, refusal.rule)],
    );
    if (refusal) this.#refusalTimer = setTimeout(() => this.refuse(null), REFUSAL_SHOWN);
  }

  #consult = newestOnly(async () => {
    const { scene, playing } = this;
    const [legal, undo] = playing
      ? await Promise.all(["legal", "can_undo"].map((ask) => this.link.send({ ask })))
      : [];
    this.#offer = legal?.ok ? { commands: legal.commands, undo } : NOTHING;
    if (this.#offeredAt !== scene.version) this.picks = {};
    this.#offeredAt = scene.version;
    this.#lay();
  });

  #lay() {
    const panel = byId("controls");
    const focused = panel.contains(document.activeElement) && document.activeElement.textContent;
    fill(
      panel,
      this.playing
        ? [prompts(this), choices(this), this.#history(), this.isHost && hostTools(this)]
        : this.#away(),
    );
    [...panel.querySelectorAll("button")]
      .find(({ textContent }) => textContent === focused)
      ?.focus({ preventScroll: true });
    panel.dataset.version = this.playing ? this.#offeredAt : "";
    this.aim.renew();
  }

  #history() {
    const { allowed, message } = this.#offer.undo;
    const [redo] = this.offered("redo");
    const [end] = this.offered("end_turn", this.scene.turn);
    const ending = end?.who === this.who ? "End turn" : `End ${name(this.scene.turn)}'s turn`;
    return html(
      "div",
      { class: "row" },
      button("Undo", () => this.submit({ do: "undo" }), { class: !allowed && "dim", title: message }),
      redo && button("Redo", () => this.submit(redo)),
      end && button(ending, () => this.submit(end), { class: "primary last" }),
    );
  }

  #away() {
    if (this.link.state === "closed")
      return html("p", { class: "quiet" }, "This link no longer opens the table.");
    if (this.link.state !== "live") return html("p", { class: "quiet" }, "Waiting for the server…");
    const back = button("Back to the present", () => this.player.goTo(Infinity), { class: "primary last" });
    return html("div", { class: "row" }, html("p", { class: "quiet" }, "This is the past."), back);
  }
}
