// Playing: asks the engine what may be done, keeps what is half chosen, and sends what is chosen.

import { spotOf } from "../board/spots.js";
import { spendClick } from "../clicks.js";
import { announce, byId, html, newestOnly, refusalWords, reveal } from "../dom.js";
import { Form } from "../forms/form.js";
import { suggestions } from "../forms/suggestions.js";
import { name, title } from "../words.js";
import { Aim } from "./aim.js";
import { presets } from "./choices.js";
import { storyButtons } from "./corrections.js";
import { showCreature } from "./menu.js";
import { layPanel } from "./panel.js";
import { showPrompts } from "./prompts.js";
import { Sheet } from "./sheet.js";

const REFUSAL_SHOWN = 8000;
const ON_A_DOOR = 0.3;
const ANSWERS = ["react", "resolve"];
const BUSY = { message: "The last command has not been answered yet." };

export class Table {
  /** The present, whatever version is shown. */
  scene = null;
  /** The creatures that have something to do, apart from answering. */
  movers = [];
  /** Whether a `command` and the `turn` may be undone; null until the server has said. */
  undo = null;
  /** What is half chosen for the creature in hand. */
  picks = {};
  /** How routes are to be found. It lasts from move to move. */
  ways = {};
  #legal = [];
  #held;
  #sending = false;
  #refusalTimer;

  /** `seat` is null for the host. */
  constructor(player, link, forms, seat) {
    const { stage, film } = player;
    Object.assign(this, { player, link, forms, seat, isHost: seat === null, setting: film.setting });
    this.context = {
      stage,
      setting: film.setting,
      commands: forms,
      suggestions: (field) => suggestions(field, this.scene, this.#legal),
    };
    this.sheet = new Sheet(stage);
    this.aim = new Aim(this);
    if (this.isHost) player.actionsFor = (shot) => storyButtons(this, shot);
    player.addEventListener("shown", () => this.#consult());
    link.addEventListener("change", () => (link.state === "stalled" ? this.#lay() : this.#consult(true)));
    this.sheet.addEventListener("change", () => this.#lay());
    byId("roster").addEventListener("choose", ({ detail }) => this.#chooseFromRoster(detail));
  }

  get playing() {
    return this.link.state === "live" && this.player.following && this.undo !== null;
  }

  /** The creature in hand, while it has something to do. */
  get who() {
    return this.movers.find((id) => id === this.#held);
  }

  commands(who) {
    return this.isHost || this.player.scene.creatures.get(who)?.controller === this.seat;
  }

  /** The legal commands of one kind; with `who`, that creature's. */
  offered(kind, who) {
    return this.#legal.filter((command) => (!kind || command.do === kind) && (!who || command.who === who));
  }

  pick(picks) {
    Object.assign(this.picks, picks);
    this.#lay();
  }

  takeInHand(who) {
    if (who !== this.#held) [this.#held, this.picks] = [who, {}];
    this.player.stage.subject = who;
  }

  /** A click on the board that is no move: a door swings, and a creature is chosen. */
  inspect(spot) {
    const door = this.player.stage.doorAt(spot, ON_A_DOOR);
    const [creature] = this.player.stage.creaturesAt(spot);
    const swing = door && {
      do: "door",
      door: door.id,
      open: !door.open,
      ...(!this.isHost && { who: this.who }),
    };
    if (swing) this.submit(swing);
    else if (creature) this.#choose(creature.id);
    else this.sheet.close();
  }

  #chooseFromRoster(id) {
    if (this.sheet.form) this.sheet.form.pick(spotOf(this.player.scene.creatures.get(id)));
    else if (this.playing) this.#choose(id);
  }

  /** One that could move is first taken in hand. */
  #choose(id) {
    if (id === this.who || !this.movers.includes(id)) return showCreature(this, id);
    this.takeInHand(id);
    this.sheet.close();
    this.#lay();
  }

  /** Open a command's form or, if `values` leave nothing to ask, send it. It starts as `usual`, or as an example. */
  ask(kind, { values = {}, usual, spans, examples = [] } = {}) {
    const field = this.forms[kind];
    const open = (field.fields ?? []).filter(({ name }) => !(name in values) && name !== "rolls");
    if (!open.length && kind !== "amend") return this.submit({ do: kind, ...values });
    const own = !this.isHost && { who: this.who ?? this.scene.order.find((id) => this.commands(id)) };
    const form = new Form(field, this.context, {
      verb: title(kind),
      values: { ...own, ...usual, ...values },
      spans,
      send: (value) => this.#send({ ...value, do: kind }),
      close: () => this.sheet.close(),
    });
    const about = field.about && html("p", { class: "quiet" }, field.about);
    this.sheet.open(title(kind), [about, presets(examples, form)], form);
    if (form.hint) this.player.journal.close();
  }

  async submit(command) {
    this.#refuse(await this.#send(command));
  }

  /** Returns any refusal. `expect`, or a reaction's window, keeps it from landing on a game that has moved on. */
  async #send(command) {
    spendClick();
    if (this.#sending) return this.link.state === "live" ? null : BUSY;
    this.#sending = true;
    const expect = command.window === undefined ? this.scene.version : undefined;
    const answer = await this.link.send({ expect, ...command });
    this.#sending = false;
    if (!answer.ok) return answer;
    this.picks = {};
    if (!ANSWERS.includes(command.do)) this.sheet.close();
    if (!this.player.following) this.player.goTo(Infinity);
  }

  #refuse(refusal) {
    clearTimeout(this.#refusalTimer);
    reveal(byId("refusal"), refusal && refusalWords(refusal));
    if (refusal) this.#refusalTimer = setTimeout(() => this.#refuse(null), REFUSAL_SHOWN);
  }

  #consult = newestOnly(async (afresh) => {
    const { film } = this.player;
    const [was, { scene }] = [this.undo && this.scene, await film.shot(film.last)];
    if (afresh || scene.version !== was?.version || !this.undo) {
      const questions = [{ ask: "legal" }, { ask: "can_undo" }, { ask: "can_undo", to: "turn" }];
      const [legal, command, turn] = await Promise.all(questions.map((question) => this.link.send(question)));
      this.scene = scene;
      this.#legal = legal.commands ?? [];
      const busy = new Set(this.#legal.filter((each) => !ANSWERS.includes(each.do)).map(({ who }) => who));
      this.movers = scene.order.filter((id) => busy.has(id));
      this.undo = legal.code === "offline" ? null : { command, turn };
      if (this.undo) this.#carryOn(was);
    }
    this.#lay();
  });

  /** The creature in hand changes only with the turn, and then not in the middle of its own move. */
  #carryOn(was) {
    const { scene, movers, who, player } = this;
    const newTurn = scene.turn !== was?.turn || scene.round !== was.round;
    const stays = movers.includes(who) && (!newTurn || this.offered("stop", who).length > 0);
    const next = [!was && scene.actor, scene.turn, ...movers].find((id) => movers.includes(id));
    if (!stays && (newTurn || next)) this.takeInHand(next);
    if (newTurn || scene.creatures.get(who)?.action !== was.creatures.get(who)?.action) this.picks = {};
    const called = newTurn && !this.isHost && movers.includes(scene.turn);
    if (called) announce(`Your turn: ${name(scene.turn)}.`);
    const prompted = showPrompts(this);
    if (prompted) byId("prompts").lastChild.scrollIntoView({ block: "nearest" });
    if (prompted && !player.following && !this.sheet.form) player.goTo(Infinity);
  }

  #lay() {
    layPanel(this);
    this.aim.renew();
  }
}
