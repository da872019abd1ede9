// A control for each kind of field that the server describes. Those here are made of others, their `parts`.

import { button, fill, html } from "../dom.js";
import { name, spoken, title } from "../words.js";
import { map } from "./maps.js";
import * as pickers from "./pickers.js";
import * as values from "./values.js";

const ANYTHING = [
  { kind: "number" },
  { kind: "text" },
  { kind: "flag" },
  { kind: "list", fields: [{ kind: "any" }] },
  { kind: "table", fields: [{ kind: "any" }] },
];

/** For a field that may be of several kinds: what each is called, and the values that it holds. */
const KINDS = {
  flag: ["Yes or no", (value) => typeof value === "boolean"],
  number: ["Number", (value) => typeof value === "number"],
  text: ["Text", (value) => typeof value === "string"],
  choice: ["Choice", (value) => typeof value !== "object"],
  creature: ["Creature", (value) => typeof value === "string"],
  square: ["Square", Array.isArray],
  list: ["List", Array.isArray],
  group: ["Details", (value) => typeof value === "object"],
};
const kindOf = ({ kind }) => KINDS[kind] ?? ["Table", (value) => typeof value === "object"];

const given = (value) => value !== undefined && value !== null;
const dropper = (label, drop) => button("×", drop, { class: "drop", "aria-label": `Remove ${label}` });
const focus = ({ node }) => (node.querySelector("input, select") ?? node).focus();

/** Its required fields are shown at once. Each of the others is a button until it is wanted. */
function group(field, form) {
  const members = (field.fields ?? []).map((each) => ({
    label: each.name === "id" ? "Name" : title(each.name),
    ...each,
  }));
  const isWrapper = members.length === 1 && members[0].kind === "group";
  const parts = new Map();
  const rows = new Map(
    members.map((member) => [member, html("div", { class: isWrapper ? null : "entry", hidden: true })]),
  );
  const more = html("div", { class: "row more" });

  function show(member, part, droppable) {
    if (part) parts.set(member, part);
    else parts.delete(member);
    const drop = droppable && dropper(member.label, () => show(member, null));
    fill(rows.get(member), part && [!isWrapper && html("span", {}, member.label), part.node, drop]).hidden =
      !part;
    const adder = (each) =>
      button(`+ ${spoken(each.name)}`, () => focus(show(each, control(each, form), true)));
    fill(more, members.filter((each) => !parts.has(each)).map(adder)).hidden = parts.size === members.length;
    return part;
  }

  const isFixed = (member) => member.required || member.up_front;
  for (const member of members) show(member, isFixed(member) ? control(member, form) : null);
  return {
    node: html("div", { class: "group", role: "group", "aria-label": field.label }, [...rows.values()], more),
    parts: () => members.map((member) => parts.get(member)).filter(Boolean),
    part: (name) => parts.get(members.find((member) => member.name === name)),
    get() {
      const entries = [...parts]
        .map(([member, part]) => [member.name, part.get()])
        .filter(([, value]) => given(value));
      return entries.length || field.required ? Object.fromEntries(entries) : undefined;
    },
    set(whole) {
      for (const member of members.filter((each) => given(whole[each.name]))) {
        const part = parts.get(member) ?? show(member, control(member, form), !form.edits);
        part.set(whole[member.name]);
      }
    },
  };
}

/** Where each creature is to stand. Those that players control are asked for at once. */
function places(field, form) {
  const { order, creatures } = form.stage.scene;
  const fields = order.map((id) => ({
    ...field.fields[0],
    name: id,
    label: name(id),
    up_front: Boolean(creatures.get(id).controller),
  }));
  return group({ ...field, fields }, form);
}

/** Any number of items, each of which `make` gives a node and a part. */
function items({ label, least, required }, make) {
  const [made, node] = [new Set(), html("div", { class: "group" })];
  let count = 0;
  function add() {
    const item = make(`${label} ${++count}`);
    const drop = dropper(`${label} ${count}`, () => made.delete(item) && row.remove());
    const row = html("div", { class: "item" }, item.node, drop);
    made.add(item);
    adder.before(row);
    return item;
  }
  const adder = button("+ add", () => focus(add()), { "aria-label": `Add to ${label}` });
  function clear(length) {
    made.clear();
    count = 0;
    fill(node, adder);
    return Array.from({ length }, add);
  }
  clear(least ?? 1);
  const unlessEmpty = (value, size) => (size || required ? value : undefined);
  return { node, clear, unlessEmpty, all: () => [...made] };
}

function list(field, form) {
  const { node, clear, unlessEmpty, all } = items(field, (label) =>
    control({ ...field.fields[0], name: field.name, label }, form),
  );
  return {
    node,
    parts: all,
    get() {
      const found = all()
        .map((part) => part.get())
        .filter(given);
      return unlessEmpty(found, found.length);
    },
    set(whole) {
      for (const [n, part] of clear(whole.length).entries()) part.set(whole[n]);
    },
  };
}

function table(field, form) {
  const { node, clear, unlessEmpty, all } = items(field, (label) => {
    const key = values.text({ label: `${label}: name`, default: "name" }, form);
    const value = control({ ...field.fields[0], label }, form);
    function oninput() {
      key.node.querySelector("input").required = given(value.get());
    }
    return { key, value, node: html("div", { class: "pair", oninput }, key.node, value.node) };
  });
  return {
    node,
    parts: () => all().map(({ value }) => value),
    get() {
      const entries = all()
        .map(({ key, value }) => [key.get(), value.get()])
        .filter((entry) => entry.every(given));
      return unlessEmpty(Object.fromEntries(entries), entries.length);
    },
    set(whole) {
      const entries = Object.entries(whole).filter(([, value]) => given(value));
      for (const [n, { key, value }] of clear(Math.max(1, entries.length))
        .slice(0, entries.length)
        .entries()) {
        key.set(entries[n][0]);
        value.set(entries[n][1]);
      }
    },
  };
}

/** One of several fields, chosen from a list of their `names`. */
function oneOf(field, form, names, label) {
  const slot = html("div", { class: "slot" });
  const list = html(
    "select",
    { "aria-label": label, onchange: () => use(list.selectedIndex) },
    names.map((words) => html("option", {}, words)),
  );
  const make = (n) =>
    control({ ...field.fields[n], name: field.name, label: field.label, required: field.required }, form);
  let part;
  function use(n, made = make(n)) {
    [list.selectedIndex, part] = [n, made];
    fill(slot, part.node);
    return part;
  }
  use(0);
  return {
    node: html("div", { class: "either" }, list, slot),
    list,
    make,
    use,
    parts: () => [part],
    get: () => part.get(),
  };
}

function either(field, form) {
  const chosen = oneOf(
    field,
    form,
    field.fields.map((each) => kindOf(each)[0]),
    `${field.label}: kind`,
  );
  const set = (value) =>
    chosen
      .use(
        Math.max(
          0,
          field.fields.findIndex((each) => kindOf(each)[1](value)),
        ),
      )
      .set(value);
  if (!field.fields.every(({ kind }) => ["creature", "square"].includes(kind))) return { ...chosen, set };
  const pick = (spot) =>
    field.fields.some((_, n) => {
      const part = chosen.make(n);
      return part.pick(spot) && chosen.use(n, part);
    });
  return {
    ...chosen,
    set,
    pick,
    hint: "click a creature or a square",
    marks: () => chosen.parts()[0].marks(),
  };
}

const any = (field, form) => either({ ...field, fields: ANYTHING }, form);

function command(field, form) {
  const kinds = Object.keys(form.commands);
  const chosen = oneOf(
    { ...field, required: true, fields: Object.values(form.commands) },
    form,
    kinds.map(title),
    field.label,
  );
  return {
    ...chosen,
    get: () => ({ do: kinds[chosen.list.selectedIndex], ...chosen.get() }),
    set: (value) => chosen.use(kinds.indexOf(value.do)).set(value),
  };
}

const CONTROLS = { ...values, ...pickers, map, group, places, list, table, either, any, command };

export const control = (field, form) => ({
  label: field.label,
  required: field.required,
  ...CONTROLS[field.kind](field, form),
});
