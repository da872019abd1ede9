// The sheet beside the board, which holds one thing at a time: a form, a creature, or the list of commands.

import { spendClick } from "../clicks.js";
import { button, byId, html, reveal, successor } from "../dom.js";

/** Where typing begins: at what is missing, or else at a name that is only suggested. */
function startOf(form) {
  const inputs = [...form.querySelectorAll("input, select")];
  const blanks = inputs.filter(({ value, placeholder, required }) => !value && (required || !placeholder));
  return (
    blanks.find(({ required }) => required) ??
    inputs.find(({ type, required }) => type === "text" && required) ??
    blanks.find(({ type }) => type === "text") ??
    blanks[0] ??
    form.querySelector(".primary")
  );
}

/** It tells of each `change`: when it opens or closes, or its form is changed. */
export class Sheet extends EventTarget {
  /** The form that it holds, if any. */
  form = null;
  #stage;
  #opener = null;

  constructor(stage) {
    super();
    this.#stage = stage;
    addEventListener("keydown", ({ key }) => key === "Escape" && !byId("dialog").open && this.close());
  }

  get isOpen() {
    return !byId("sheet").hidden;
  }

  open(title, children, form = null) {
    if (!this.isOpen) this.#opener = document.activeElement;
    spendClick();
    const close = button("×", () => this.close(), { class: "drop", "aria-label": "Close" });
    const heading = html("div", { class: "heading" }, html("h2", {}, title), close);
    this.#hold(form, [heading, children, form?.node]);
    form?.addEventListener("change", () => this.dispatchEvent(new Event("change")));
    const first = form && !matchMedia("(pointer: coarse)").matches ? startOf(form.node) : close;
    first.focus({ preventScroll: true });
    first.select?.();
    byId("controls").scrollTop = 0;
  }

  close() {
    if (!this.isOpen) return;
    this.#hold(null, []);
    const opener = this.#opener.isConnected ? this.#opener : successor(document, this.#opener);
    (opener ?? byId("controls")).focus({ preventScroll: true });
  }

  #hold(form, children) {
    document.body.classList.toggle("sheeted", children.length > 0);
    this.form = form;
    this.#stage.preview(null);
    reveal(byId("sheet"), children);
    this.dispatchEvent(new Event("change"));
  }
}
