// Travel happens off the board, so it is told in a journal that is laid over it.

import { byId, fill, html } from "./dom.js";
import { length, number } from "./words.js";

const LEGS_SHOWN = 12;

const distances = (journey) => Object.entries(journey).map(([unit, distance]) => length(distance, unit)).join(" and ");

export function setUpJournal() {
  byId("show-journal").onclick = () => lay(byId("journal").hidden);
}

function lay(open) {
  byId("journal").hidden = !open;
  byId("show-journal").setAttribute("aria-pressed", open);
  byId("journal").scrollTop = byId("journal").scrollHeight;
}

export async function showJournal(shot, { film, goTo }) {
  const stands = (version) => version === shot.version || !film.isUndone(version);
  const legs = film.landmarks.filter(({ version, journey }) => journey && version <= shot.version && stands(version));
  const total = Object.create(null);
  for (const [unit, distance] of legs.flatMap(({ journey }) => Object.entries(journey))) total[unit] = (total[unit] ?? 0) + distance;
  const entries = [];
  for (const { version, journey } of legs.slice(-LEGS_SHOWN)) {
    const { lines } = await film.shot(version);
    entries.push(
      html(
        "li",
        { onclick: () => goTo(version), "aria-current": version === shot.version },
        html("b", {}, distances(journey)),
        html("div", {}, lines.map(([text]) => html("p", {}, text))),
      ),
    );
  }
  const earlier = legs.length - entries.length;
  fill(
    byId("journal"),
    html("h2", {}, "Travel journal", html("span", {}, distances(total) && `${distances(total)} so far`)),
    earlier > 0 && html("p", { class: "quiet" }, `${number(earlier)} earlier`),
    html("ol", {}, entries),
  );
  byId("show-journal").hidden = !legs.length;
  lay(legs.at(-1)?.version === shot.version);
}
