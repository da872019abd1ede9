// Setting a game up: the host picks the rulebook and puts creatures on a bare map, then saves it or starts it.

import { post, read, readPicture } from "./api.js";
import { Stage } from "./board/stage.js";
import { button, byId, fill, html, redraw, reveal, row } from "./dom.js";
import { Form } from "./forms/form.js";
import { newcomer, suggestions } from "./forms/suggestions.js";
import { withMaps } from "./history/film.js";
import { showFailure, showWarning } from "./notices.js";
import { Sheet } from "./play/sheet.js";
import { showHeading, showRoster } from "./status.js";
import { name } from "./words.js";

/** After "goblin" comes "goblin 2", and then "goblin 3". */
function nextId(id, taken) {
  const stem = id.replace(/\s*\d+$/, "");
  for (let n = 2; ; n++) if (!taken.includes(`${stem} ${n}`)) return `${stem} ${n}`;
}

class Setup {
  /** What the server last accepted, and how to draw it. */
  #shown;
  #setting = {};
  #stage = new Stage(this.#setting);
  #sheet = new Sheet(this.#stage);
  #news = html("p", { role: "status" });

  constructor(shown) {
    this.#show(shown);
    this.#stage.on("pick", (spot) => this.#pick(spot));
    this.#sheet.addEventListener("change", () => this.#aim());
    byId("roster").addEventListener("choose", ({ detail }) => this.#edit(detail));
    for (const message of shown.warnings) showWarning(message);
  }

  get #creatures() {
    return this.#shown.choices.creatures ?? [];
  }

  #show(shown) {
    const scene = withMaps(shown.scene);
    this.#shown = shown;
    Object.assign(this.#setting, shown.setting);
    showHeading(shown.setting, "Set-up");
    showRoster(scene, shown.setting);
    this.#stage.show({ ...shown.map, picture: (floor) => readPicture(`setup/pictures/${floor}`) }, { scene });
    this.#lay();
    this.#aim();
  }

  /** Returns any refusal, which changes nothing. */
  async #choose(choices) {
    try {
      this.#show(await post("setup/choices", { ...this.#shown.choices, ...choices }));
      this.#tell("");
    } catch (refusal) {
      return refusal;
    }
  }

  /** Nothing is laid out afresh, since the click that left the field may still be on its way to a button. */
  async #retitle(title) {
    this.#shown = await post("setup/choices", { ...this.#shown.choices, title });
    showHeading(this.#shown.setting, "Set-up");
  }

  #tell(words, refused = false) {
    fill(this.#news, words).className = refused ? "refusal" : "quiet";
  }

  async #try(step) {
    const refusal = await step().catch((failure) => failure);
    if (!refusal) return;
    this.#lay();
    this.#tell(refusal.message, true);
  }

  #lay() {
    const { choices, books } = this.#shown;
    const retitle = ({ target }) => this.#try(() => this.#retitle(target.value));
    const pickBook = ({ target }) => this.#try(() => this.#choose({ rules: target.value }));
    const options = Object.entries(books).map(([value, title]) =>
      html("option", { value, selected: value === choices.rules }, title),
    );
    const count = this.#creatures.length;
    const save = async () => this.#tell(`Saved as ${(await post("setup/save")).file}.`);
    redraw(
      byId("choices"),
      html("h2", {}, "Set the table"),
      row("Title", html("input", { "aria-label": "Title", value: choices.title, onchange: retitle })),
      row("Rulebook", html("select", { "aria-label": "Rulebook", onchange: pickBook }, options)),
      html(
        "p",
        { class: "quiet" },
        "Click a square to put a creature there, and a creature to change it. They take turns in the order of the list.",
      ),
      row(
        "Creatures",
        html("span", {}, String(count)),
        button("Add", () => this.#add(), { class: "last" }),
      ),
      html(
        "div",
        { class: "row" },
        button("Save as a scenario", () => this.#try(save), { disabled: !count || null }),
        button("Start the game", () => this.#try(start), { class: "primary last", disabled: !count || null }),
      ),
      this.#news,
    );
  }

  #aim() {
    const { form, isOpen } = this.#sheet;
    byId("choices").hidden = isOpen;
    this.#stage.showAim(form?.marks ?? []);
    reveal(byId("hint"), form ? form.hint : "Click a square to add a creature.");
  }

  #pick(spot) {
    const [creature] = this.#stage.creaturesAt(spot);
    if (this.#sheet.form) this.#sheet.form.pick(spot);
    else if (creature) this.#edit(creature.id);
    else this.#add(this.#stage.building.placeAt(spot.column));
  }

  /** A new creature starts as a copy of the last one, unless that is a player's. */
  #add(at) {
    const last = this.#creatures.at(-1);
    const like = last &&
      !last.controller && {
        ...last,
        id: nextId(
          last.id,
          this.#creatures.map(({ id }) => id),
        ),
      };
    const values = { ...newcomer(this.#setting), ...like, at };
    this.#open("Add a creature", "Add", values, (creature) => [...this.#creatures, creature]);
  }

  #edit(id) {
    const creatures = this.#creatures;
    const n = creatures.findIndex((creature) => creature.id === id);
    const rest = creatures.toSpliced(n, 1);
    const others = [
      button("Remove", () => this.#settle(rest)),
      n > 0 && button("Go earlier", () => this.#settle(rest.toSpliced(n - 1, 0, creatures[n]))),
    ];
    this.#open(name(id), "Change", creatures[n], (creature) => creatures.with(n, creature), others);
  }

  #open(title, verb, values, withCreature, others) {
    const stage = this.#stage;
    const context = {
      stage,
      setting: this.#setting,
      suggestions: (field) => suggestions(field, stage.scene),
    };
    const send = (creature) => this.#settle(withCreature(creature));
    const form = new Form(this.#shown.form, context, {
      verb,
      values,
      send,
      others,
      close: () => this.#sheet.close(),
    });
    this.#sheet.open(title, html("p", { class: "quiet" }, this.#shown.form.about), form);
  }

  async #settle(creatures) {
    return (await this.#choose({ creatures })) ?? this.#sheet.close();
  }
}

async function start() {
  const { link } = await post("setup/start");
  sessionStorage.setItem("just started", "yes");
  location.replace(link);
}

async function begin() {
  const shown = await read("setup/choices");
  if (shown.link) return location.replace(shown.link);
  document.body.classList.add("setup");
  byId("controls").hidden = false;
  new Setup(shown);
}

begin().catch(showFailure);
