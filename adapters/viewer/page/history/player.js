// Keeps every part of the page on one version of the game.

import { Stage } from "../board/stage.js";
import { announce, byId, newestOnly } from "../dom.js";
import { showFault } from "../notices.js";
import { showRoster, showTurn } from "../status.js";
import { Journal } from "./journal.js";
import { showStory, withWords } from "./story.js";
import { Timeline } from "./timeline.js";

/** How many commits are listed on each side of the one shown. */
const WINDOW = 30;

/** The marks of the turn so far, back to its start or to an undo. */
function earlierMarks(shots, shown) {
  const before = shots.filter(({ version }) => version <= shown.version);
  const start = before.findLastIndex(
    ({ changes = {}, aside }) => aside || ["turn", "round", "map"].some((part) => part in changes),
  );
  return shown.scene.turn ? before.slice(start + 1, -1).flatMap(({ marks }) => marks) : [];
}

/** It tells when a version has been `shown`. */
export class Player extends EventTarget {
  /** The version that is shown, or is about to be. */
  version = 0;
  scene = null;
  /** What may be done with the commit that is shown: it gives buttons for the story. */
  actionsFor = () => null;
  journal = new Journal(this);
  #timeline;

  /** A `live` player follows the newest version. Unless it `spoils`, it tells no commit before it is reached. */
  constructor(film, { faults = [], live = false, spoils = true }) {
    super();
    Object.assign(this, { film, faults, live, spoils, following: live, stage: new Stage(film.setting) });
    this.#timeline = new Timeline(this);
    byId("roster").addEventListener("choose", ({ detail }) =>
      this.stage.follow(this.scene.creatures.get(detail).at),
    );
    for (const fault of faults) showFault(fault, this.goTo);
  }

  /** The newest version that may be told of. */
  get horizon() {
    return this.spoils ? this.film.last : this.version;
  }

  goTo = (version) => {
    this.version = Math.max(0, Math.min(version, this.film.last));
    this.following = this.version === this.film.last;
    return this.#show(this.version);
  };

  /** The film has grown. */
  refresh() {
    return this.goTo(this.following ? this.film.last : this.version);
  }

  showTimeline() {
    this.#timeline.show(this.scene);
  }

  #show = newestOnly(async (version) => {
    const near = await this.film.shots(
      version - WINDOW,
      Math.max(version, Math.min(version + WINDOW, this.horizon)),
    );
    const shots = await withWords(near, this.film);
    const shot = shots.find((shot) => shot.version === version);
    const map = await this.film.mapOf(shot.scene);
    await this.journal.show(version);
    this.#announce(shots, version);
    this.scene = shot.scene;
    showTurn(shot.scene);
    showRoster(shot.scene, this.film.setting);
    this.stage.show(map, shot, earlierMarks(shots, shot));
    showStory(shots, version, this);
    this.showTimeline();
    this.dispatchEvent(new Event("shown"));
  });

  /** In play, every commit that has just come; otherwise, the one that has been moved to. */
  #announce(shots, shown) {
    const was = this.scene?.version ?? shown;
    const first = this.live && this.following && was < shown ? was + 1 : shown;
    const news = shots.filter(({ version }) => was !== shown && first <= version && version <= shown);
    announce(news.flatMap(({ lines }) => lines.map(([text]) => text)).join(" "));
  }
}
