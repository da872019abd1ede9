// Controls that a click on the board can fill. Each has a `hint`, and can `pick` a spot and give its `marks`.

import { button, html, redraw } from "../dom.js";
import { length, name } from "../words.js";
import { select } from "./values.js";

const COMPASS = ["East", "South-east", "South", "South-west", "West", "North-west", "North", "North-east"];

/** A list whose choice can also be `found` at a spot. */
function pickable(control, hint, found) {
  function pick(spot) {
    const value = found(spot);
    if (value !== undefined) control.set(value);
    return value !== undefined;
  }
  return { ...control, hint, pick };
}

export function creature(field, { stage }) {
  const list = select(
    field,
    stage.scene.order.map((id) => [id, name(id)]),
  );
  const control = pickable(list, "click a creature", (spot) => stage.creaturesAt(spot)[0]?.id);
  const marks = () => {
    const { at, size } = stage.scene.creatures.get(list.get()) ?? {};
    return at ? [{ path: [at], size, label: field.label }] : [];
  };
  return { ...control, marks };
}

export function door(field, { stage }) {
  const list = select(
    field,
    stage.scene.doors.map(({ id }) => [id, id]),
  );
  return pickable(list, "click a door", (spot) => stage.doorAt(spot)?.id);
}

export function direction(field, form) {
  const step = (n) => [Math.cos, Math.sin].map((axis) => Math.round(axis((n * Math.PI) / 4)) + 0);
  const upright =
    field.most === 3
      ? [
          [[0, 0, 1], "Up"],
          [[0, 0, -1], "Down"],
        ]
      : [];
  const list = select(field, [...COMPASS.map((words, n) => [step(n), words]), ...upright]);
  return pickable(list, "click the way", ({ column: [x, y] }) => {
    const from = form.subject()?.at;
    return from && step(Math.round((4 * Math.atan2(y - from[1], x - from[0])) / Math.PI));
  });
}

/** A blank altitude is the floor's; for a creature that is off the floor, it is the creature's own. */
export function square(field, form) {
  const { label, required, whole } = field;
  const axis = (words, needed) =>
    html("input", {
      type: "number",
      step: whole ? 1 : "any",
      required: needed || null,
      placeholder: words,
      "aria-label": `${label}: ${words}`,
    });
  const inputs = [
    axis("column", required),
    axis("row", required),
    field.most === 3 && axis("altitude"),
  ].filter(Boolean);
  const [x, y, z] = inputs;
  const level = () => {
    const [subject, { building }] = [form.subject(), form.stage];
    return subject && building.isAloft(subject.at)
      ? subject.at[2]
      : building.placeAt([x.valueAsNumber, y.valueAsNumber])[2];
  };
  function oninput() {
    for (const input of [x, y]) input.required = required || inputs.some(({ value }) => value);
  }
  function get() {
    if (x.value === "" || y.value === "") return undefined;
    const altitude = z && (z.value === "" ? level() : z.valueAsNumber);
    return [x.valueAsNumber, y.valueAsNumber, ...(altitude === undefined ? [] : [altitude])];
  }
  function set(place) {
    for (const [n, value] of place.entries()) inputs[n].value = value;
    return true;
  }
  return {
    node: html("span", { class: "row square", oninput }, inputs),
    get,
    set,
    hint: whole ? "click a square" : "click a corner",
    pick({ column, point }) {
      if (z?.value && x.value && !form.stage.building.isAloft(get())) z.value = "";
      return set(whole ? column : point.map(Math.round));
    },
    marks() {
      const { square, unit } = form.setting;
      if (z) z.placeholder = level() === undefined ? "floor" : length(level() * square, unit);
      const corner = whole ? get() : get()?.map((n) => n - 0.15);
      return get()
        ? [{ path: [corner], label, name: field.name, size: whole ? form.spans[field.name] : 0.3 }]
        : [];
    },
  };
}

export function creatures({ label }, { stage }) {
  const boxes = new Map(stage.scene.order.map((id) => [id, html("input", { type: "checkbox" })]));
  const labels = [...boxes].map(([id, box]) => html("label", {}, box, name(id)));
  const ticked = () => [...boxes.keys()].filter((id) => boxes.get(id).checked);
  return {
    node: html("div", { class: "row", role: "group", "aria-label": label }, labels),
    get: () => (ticked().length ? ticked() : undefined),
    set(ids) {
      for (const [id, box] of boxes) box.checked = ids.includes(id);
    },
  };
}

export function order({ label }, { stage }) {
  const node = html("ol", { class: "order", "aria-label": label });
  let ids;
  function set(value) {
    ids = value;
    const shift = (id, n, by, arrow, words) =>
      button(arrow, () => ids[n + by] && set(ids.with(n, ids[n + by]).with(n + by, id)), {
        "aria-label": `${name(id)} ${words}`,
      });
    redraw(
      node,
      ids.map((id, n) =>
        html(
          "li",
          {},
          html("span", {}, name(id)),
          shift(id, n, -1, "↑", "earlier"),
          shift(id, n, 1, "↓", "later"),
        ),
      ),
    );
  }
  set(stage.scene.order);
  return { node, get: () => ids, set };
}
