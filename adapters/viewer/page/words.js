// Names and numbers as people read them.

const UNSEEN = "?";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const spoken = (keyword) => String(keyword).replaceAll("_", " ");

export const name = (id) => (id === UNSEEN ? "Someone unseen" : capital(id));

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

/** In the reader's own zone and manner. */
export const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }).format;

export const length = (value, unit) => `${number(value)} ${spoken(unit)}`;

export const title = (keyword) => capital(spoken(keyword));

export const listed = (words) => new Intl.ListFormat("en").format(words);

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const distinct = (values) => [...new Set(values)];

/** Any of the host's own data. */
export function told(value) {
  if (Array.isArray(value)) return value.map(told).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null || typeof value !== "object") return String(value ?? "none");
  return Object.entries(value)
    .map(
      ([key, inner]) => `${spoken(key)} ${inner?.constructor === Object ? `(${told(inner)})` : told(inner)}`,
    )
    .join(" · ");
}

/** The letters that could stand for an id, best first: "goblin 2" is G2, and "orc-chief" OC. */
function* abbreviations(id) {
  const words = (id.toUpperCase().match(/\p{N}+|\p{L}+/gu) ?? [id]).map((word) => [...word]);
  const [first, ...rest] = words.flat();
  const last = words.length > 1 ? words.at(-1) : [];
  if (last.length) yield first + (/\d/.test(last[0]) ? last.slice(-2).join("") : last[0]);
  yield* rest.length ? rest.map((letter) => first + letter) : [first];
  for (let n = 2; ; n++) yield first + n;
}

const initialsOf = new WeakMap();

/** What stands on a creature's token. No two in a scene are alike. */
export function initials(id, { order }) {
  if (!initialsOf.has(order)) {
    const owners = new Map();
    for (const each of order.toSorted()) {
      for (const letters of abbreviations(each)) {
        if (owners.has(letters)) continue;
        owners.set(letters, each);
        break;
      }
    }
    initialsOf.set(order, new Map([...owners].map(([letters, each]) => [each, letters])));
  }
  return initialsOf.get(order).get(id) ?? UNSEEN;
}

/** How a creature is placed, unless it simply stands on level ground. */
export function bearing({ mode, posture, at, link }, { square, unit }) {
  const parts = [link?.as, mode !== "walk" && mode, posture !== "standing" && posture];
  if (at[2]) parts.push(`${at[2] > 0 ? "↑" : "↓"}${length(Math.abs(at[2]) * square, unit)}`);
  return parts.filter(Boolean).map(spoken).join(" ");
}

/** The names of the effects that lie on a creature. */
export const effectsOn = (id, { effects }) => Object.keys(effects).filter((name) => effects[name].who === id);
