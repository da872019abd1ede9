// Names and numbers as people read them.

const UNSEEN = "?";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const spoken = (keyword) => String(keyword).replaceAll("_", " ");

export const name = (id) => (id === UNSEEN ? "Someone unseen" : capital(id));

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

export const length = (value, unit) => `${number(value)} ${spoken(unit)}`;

export function initials(id) {
  const [first, ...rest] = [...(id.replace(/[^\p{L}\p{N}]/gu, "") || id)];
  return (first + (id.match(/^.+?(\d{1,2})$/)?.[1] ?? rest[0] ?? "")).toUpperCase();
}

/** How a creature is placed, unless it simply stands on level ground. */
export function bearing({ mode, posture, at }, { square, unit }) {
  const parts = [mode !== "walk" && mode, posture !== "standing" && posture];
  if (at[2]) parts.push(`${at[2] > 0 ? "↑" : "↓"}${length(Math.abs(at[2]) * square, unit)}`);
  return parts.filter(Boolean).map(spoken).join(" ");
}
