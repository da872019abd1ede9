// The live table: the game is read from the server, and followed as it is played.

import { pause, read, readPicture } from "./api.js";
import { byId, newestOnly } from "./dom.js";
import { Film } from "./history/film.js";
import { Player } from "./history/player.js";
import { Link } from "./link.js";
import { showFailure } from "./notices.js";
import { offerLinks, offerReceipt, showClock, showConnection } from "./play/header.js";
import { Table } from "./play/table.js";
import { showHeading } from "./status.js";
import { capital } from "./words.js";

const BETWEEN_OLD_REELS = 100;

async function reelAfter(film, since) {
  const { version, reel, landmarks, clock } = await read(`frames?since=${since}`);
  if (version >= film.last) showClock(clock);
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

async function sitDown() {
  const { role, seat } = await read("seat");
  const { setting, forms, version, reel, landmarks, clock } = await read("frames?since=0");
  const film = new Film(setting, {
    reel: (since) => reelAfter(film, since),
    map: ({ version }) => read(`frames?since=${version}&map=1`),
    picture: ({ version }, floor) => readPicture(`picture?since=${version}&floor=${floor}`),
  });
  film.learn(version, landmarks);
  film.keep(reel);
  showHeading(setting, seat ?? capital(role));
  showClock(clock);
  byId("controls").hidden = role === "spectator";
  const [link, player] = [new Link(), new Player(film, { live: true })];
  if (role !== "spectator") new Table(player, link, forms, seat ?? null);
  if (role === "host") offerLinks();
  else offerReceipt(link);
  showConnection(link, player);
  const catchUp = newestOnly(async (version) => {
    film.learn(version, []);
    await film.shot(film.last);
    await player.refresh();
  });
  link.addEventListener("commit", ({ detail }) => catchUp(detail).catch(showFailure));
  await player.refresh();
  link.connect(() => film.last);
  await readBack(film, player);
}

sitDown().catch(showFailure);
