// The control for another map: an open floor, or one of the files that the server offers.

import { get, read, readPicture } from "../api.js";
import { fill, html } from "../dom.js";
import { withMaps } from "../history/film.js";

const FLOOR = "#efe6d2";
const NOBODY = {
  order: [],
  creatures: {},
  awaiting: [],
  threats: {},
  effects: {},
  painted: [],
  doors: [],
  traps: [],
};

function openFloor(width, height) {
  const rows = Array(height).fill(".".repeat(width));
  const drawn = {
    key: `${width}×${height}`,
    width,
    height,
    rows,
    legend: { ".": {} },
    colours: { ".": FLOOR },
    walls: [],
    storeys: [],
  };
  return { map: { size: [width, height] }, drawn };
}

async function fromFile(name) {
  const route = `maps/${encodeURIComponent(name)}`;
  const { drawn, ...file } = await read(`${route}/drawn`);
  return { ...file, drawn: { ...drawn, picture: (floor) => readPicture(`${route}/pictures/${floor}`) } };
}

/** The chosen map is shown in the game's place, so that squares can be picked on it. */
export function map({ label }, form) {
  const side = (words, value) =>
    html("input", { type: "number", min: 1, max: 512, value, required: true, "aria-label": words });
  const sides = [side("Width", 20), side("Height", 14)];
  const size = html("span", { class: "row" }, sides[0], "×", sides[1]);
  const floor = html("option", { value: "" }, "An open floor");
  const files = html("select", { "aria-label": label }, floor);
  let chosen;
  async function onchange() {
    size.hidden = Boolean(files.value);
    if (!files.value && !sides.every((input) => input.checkValidity())) return;
    try {
      const name = files.value;
      const found = name ? await fromFile(name) : openFloor(...sides.map((input) => input.valueAsNumber));
      if (name !== files.value || !files.isConnected) return;
      chosen = found.map;
      form.stage.preview(found.drawn, withMaps({ ...NOBODY, ...found.scene }));
      form.changed();
    } catch (refusal) {
      chosen = undefined;
      form.refuse(refusal);
    }
  }
  get("maps").then(async (response) => {
    const names = response.ok ? await response.json() : [];
    fill(
      files,
      floor,
      names.map((name) => html("option", {}, name)),
    );
    onchange();
  });
  return {
    node: html("span", { class: "row", onchange }, files, size),
    get: () => chosen,
    set(value) {
      chosen = value;
    },
  };
}
