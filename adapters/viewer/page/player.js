// Keeps every part of the page on one version of the game.

import { newestOnly } from "./dom.js";
import { Journal } from "./journal.js";
import { showNotice } from "./notices.js";
import { Stage } from "./stage.js";
import { showStatus } from "./status.js";
import { showStory } from "./story.js";
import { Timeline } from "./timeline.js";

/** How many commits are listed on each side of the one shown. */
const WINDOW = 30;

/** The marks of the turn so far, back to its start or to an undo. */
function earlierMarks(shots, shown) {
  const before = shots.filter(({ version }) => version <= shown.version);
  const start = before.findLastIndex(
    ({ changes = {}, aside }) => aside || "turn" in changes || "round" in changes,
  );
  return before.slice(start + 1, -1).flatMap(({ marks }) => marks);
}

export class Player extends EventTarget {
  /** The version that is shown, or is about to be. */
  version = 0;
  scene = null;
  #timeline;
  #journal = new Journal(this);

  /** A player that is `following` keeps to the newest version, until it is sent elsewhere. */
  constructor(film, { notices = [], following = false }) {
    super();
    Object.assign(this, { film, notices, following, stage: new Stage(film.setting) });
    this.#timeline = new Timeline(this);
    for (const notice of notices) showNotice(notice, this.goTo);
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
    const shots = await this.film.shots(version - WINDOW, version + WINDOW);
    const shot = shots.find((shot) => shot.version === version);
    await this.#journal.show(version);
    this.scene = shot.scene;
    showStatus(shot.scene, this.film.setting);
    this.stage.show(shot, earlierMarks(shots, shot));
    showStory(shots, version, this);
    this.showTimeline();
    this.dispatchEvent(new Event("shown"));
  });
}
