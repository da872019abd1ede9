// The live table: the game is read from the server, and followed as it is played.

import { byId, fill, newestOnly } from "./dom.js";
import { Film } from "./film.js";
import { Link, pause } from "./link.js";
import { showFailure } from "./notices.js";
import { Player } from "./player.js";
import { showHeading } from "./status.js";
import { Table } from "./table.js";
import { capital } from "./words.js";

const BETWEEN_OLD_REELS = 100;

const link = new Link();

async function reelAfter(film, since) {
  const { version, reel, landmarks } = await link.read(`frames?since=${since}`);
  film.learn(version, landmarks);
  return reel;
}

/** The present is shown first. The rest of the timeline fills in behind it. */
async function readBack(film, player) {
  const { reel } = film.setting;
  for (let since = film.last - (film.last % reel) - reel; since > 0; since -= reel) {
    await pause(BETWEEN_OLD_REELS);
    await reelAfter(film, since);
    player.showTimeline();
  }
}

async function layPicture(stage) {
  const response = await link.get("picture");
  if (response.ok) await stage.layPicture(URL.createObjectURL(await response.blob()));
}

async function sitDown() {
  const { role, seat } = await link.read("seat");
  const { setting, version, reel, landmarks } = await link.read("frames?since=0");
  const film = new Film(setting, (since) => reelAfter(film, since));
  film.learn(version, landmarks);
  film.keep(reel);
  showHeading(setting, seat ?? capital(role));
  byId("controls").hidden = role === "spectator";
  const player = new Player(film, { following: true });
  if (role !== "spectator") new Table(player, link, role === "host");
  const catchUp = newestOnly(async (version) => {
    film.learn(version, []);
    await film.shot(film.last);
    await player.refresh();
  });
  link.addEventListener("commit", ({ detail }) => catchUp(detail).catch(showFailure));
  link.addEventListener("change", () => (fill(byId("link"), capital(link.state)).className = link.state));
  await player.refresh();
  link.connect(() => film.last);
  await Promise.all([layPicture(player.stage), readBack(film, player)]);
}

addEventListener("hashchange", () => location.reload()); // Another link, and so another seat.
sitDown().catch(showFailure);
