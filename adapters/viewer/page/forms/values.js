// Controls for single values. Each has its `node`, and can `get` and `set` a value: undefined if it is blank.

import { fill, html } from "../dom.js";
import { title } from "../words.js";

let lists = 0;

const named = ({ label, required }) => ({ "aria-label": label, required: required || null });

/** A list of `options`, each a value with its words. */
export function select(field, options) {
  const node = html(
    "select",
    named(field),
    html("option", { value: "" }, field.required ? "Choose…" : "—"),
    options.map(([, words], n) => html("option", { value: n }, words)),
  );
  return {
    node,
    get: () => options[node.selectedIndex - 1]?.[0],
    set(value) {
      node.selectedIndex = options.findIndex(([option]) => String(option) === String(value)) + 1;
    },
  };
}

export function choice(field) {
  const control = select(
    field,
    field.options.map((option) => [option, title(option)]),
  );
  control.set(field.default);
  return control;
}

/** One that has no default is a list, so that it can be left unsaid. */
export function flag(field) {
  if (field.up_front && !field.required && field.default === undefined)
    return select(field, [
      [true, "Yes"],
      [false, "No"],
    ]);
  const box = html("input", { type: "checkbox", "aria-label": field.label });
  box.checked = field.up_front ? field.default : !field.default; // Whoever adds one means the opposite of leaving it out.
  return {
    node: html("label", { class: "flag" }, box),
    get: () => (field.up_front && box.checked === field.default ? undefined : box.checked),
    set(value) {
      box.checked = value;
    },
  };
}

export function number(field, { setting, edits }) {
  const { least: min, most: max, whole, is_length, required, nullable } = field;
  const input = html("input", {
    type: "number",
    min,
    max,
    step: whole ? 1 : "any",
    placeholder: field.default,
    ...named(field),
  });
  let cleared;
  if (is_length && required) input.value = setting.square;
  return {
    node: is_length ? html("span", { class: "row" }, input, setting.unit) : input,
    get: () => (input.value === "" ? cleared : input.valueAsNumber),
    set(value) {
      input.value = value;
      if (edits && !nullable) cleared = 0;
    },
  };
}

export function text(field, { suggestions }) {
  const known = html("datalist", { id: `suggestions-${++lists}` });
  const onfocus = () =>
    fill(
      known,
      suggestions(field.name).map((value) => html("option", { value })),
    );
  const attributes = {
    maxlength: field.most,
    placeholder: field.default,
    list: known.id,
    autocomplete: "off",
    onfocus,
  };
  const input = html("input", { ...attributes, ...named(field) });
  return {
    node: html("span", { class: "row" }, input, known),
    get: () => input.value.trim() || undefined,
    set(value) {
      input.value = value;
    },
  };
}
