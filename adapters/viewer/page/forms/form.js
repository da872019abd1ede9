// A form that is open: its controls, the one that a click on the board will fill, and what it sends.

import { button, fill, html, refusalWords, reveal } from "../dom.js";
import { distinct } from "../words.js";
import { control } from "./controls.js";

const isTable = (value) => value?.constructor === Object;

/** The JSON merge patch that turns one table into another. */
function patch(before, after) {
  const changed = distinct([...Object.keys(before), ...Object.keys(after)]).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  const change = (was, now) => (isTable(was) && isTable(now) ? patch(was, now) : (now ?? null));
  return Object.fromEntries(changed.map((key) => [key, change(before[key], after[key])]));
}

const isBlank = (part) => part.get() === undefined;

const pickersIn = (part) => (part.pick ? [part] : (part.parts?.().flatMap(pickersIn) ?? []));

/** It tells of each `change`, after which its `hint` and `marks` may be new. */
export class Form extends EventTarget {
  #field;
  #context;
  #group;
  #armed = null;
  /** In a form that edits, what it held before the edit. */
  #before = {};
  #body = html("div");
  #refusal = html("p", { class: "refusal", role: "alert", hidden: true });

  /**
   * `context` has the `stage`, the `setting`, the forms of all `commands`, and `suggestions` for a field.
   * `send` is given the form's value, and returns a refusal if there is one.
   */
  constructor(field, context, { verb, values = {}, spans = {}, send, close, others }) {
    super();
    this.#field = field;
    this.#context = {
      ...context,
      spans,
      edits: field.edits,
      subject: () => this.#subject,
      changed: () => this.#changed(),
      refuse: (refusal) => this.#refuse(refusal),
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      this.#refuse(await send(this.value));
    };
    const changed = () => this.#changed();
    this.node = html(
      "form",
      { onsubmit, oninput: changed, onclick: changed, onfocusin: ({ target }) => this.#arm(target) },
      this.#body,
      this.#refusal,
      html(
        "div",
        { class: "row" },
        others,
        button("Cancel", close, { class: "last" }),
        html("button", { class: "primary" }, verb),
      ),
    );
    this.reset(values);
  }

  /** A form that edits starts from how its creature stands or, if it names none, the game. */
  reset(values) {
    const { scene } = this.#context.stage;
    const { edits } = this.#field;
    this.#group = control({ ...this.#field, required: true }, this.#context);
    if (edits) this.#group.set(scene.creatures.get(values.who) ?? scene);
    this.#before = { ...this.#group.get(), who: values.who };
    this.#group.set(values);
    this.#armed = null;
    fill(this.#body, this.#group.node);
  }

  get value() {
    const value = this.#group.get();
    if (!this.#field.edits) return value;
    const tables = Object.keys(this.#before).filter((key) => isTable(this.#before[key]));
    return {
      ...patch(this.#before, { ...Object.fromEntries(tables.map((key) => [key, {}])), ...value }),
      who: value.who,
    };
  }

  /** The creature that it is about. */
  get #subject() {
    const part = (name) => this.#group?.part(name)?.get();
    return this.#context.stage.scene.creatures.get(part("target") ?? part("who"));
  }

  get #picker() {
    const pickers = pickersIn(this.#group);
    if (pickers.includes(this.#armed)) return this.#armed;
    return pickers.find(isBlank) ?? pickers.at(-1);
  }

  get hint() {
    const picker = this.#picker;
    return picker && [html("b", {}, picker.label), picker.hint];
  }

  /** The corners `at` and `to` frame a rectangle. */
  get marks() {
    const marks = pickersIn(this.#group).flatMap((picker) => picker.marks?.() ?? []);
    const corners = ["at", "to"].flatMap((name) => marks.find((mark) => mark.name === name)?.path ?? []);
    return [...marks, ...(corners.length === 2 ? [{ path: corners }] : [])].map((mark) => ({
      ...mark,
      kind: "picked",
    }));
  }

  /** A spot that does not suit the armed control goes to a blank one that it does. */
  pick(spot) {
    const pickers = pickersIn(this.#group);
    const picker = [this.#picker, ...pickers.filter(isBlank)].find((each) => each?.pick(spot));
    if (!picker) return;
    const needed = pickers.find((each) => each.required && isBlank(each));
    this.#armed = needed ?? pickers.slice(pickers.indexOf(picker)).find(isBlank) ?? picker;
    this.#changed();
  }

  #arm(target) {
    this.#armed = pickersIn(this.#group).find(({ node }) => node.contains(target)) ?? this.#armed;
    this.#changed();
  }

  #changed() {
    const who = this.#group.part("who")?.get();
    if (this.#field.edits && who !== this.#before.who) {
      this.reset({ who });
      this.#group.part("who").node.focus();
    }
    const armed = this.#picker;
    for (const picker of pickersIn(this.#group)) picker.node.classList.toggle("armed", picker === armed);
    this.dispatchEvent(new Event("change"));
  }

  #refuse(refusal) {
    reveal(this.#refusal, refusal && refusalWords(refusal));
    if (refusal) this.#refusal.scrollIntoView({ block: "nearest" });
  }
}
