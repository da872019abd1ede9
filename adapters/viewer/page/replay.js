// A replay: the game is read from the compressed parcels in this file.

import { pictureIn } from "./board/terrain.js";
import { byId } from "./dom.js";
import { Film } from "./history/film.js";
import { Player } from "./history/player.js";
import { showFailure } from "./notices.js";
import { showHeading } from "./status.js";

/** Browsers refuse to change the address more than a few times a second. */
const SETTLED = 150;

const parcel = (name) => fetch(byId(name).textContent);

async function unpack(name) {
  const { body } = await parcel(name);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function followAddress(player) {
  let timer;
  player.addEventListener("shown", () => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#${player.version}`), SETTLED);
  });
  const goToLinked = () => player.goTo(parseInt(location.hash.slice(1), 10) || 0);
  addEventListener("hashchange", goToLinked);
  return goToLinked();
}

try {
  const { setting, version, landmarks, faults, seat, pictures } = await unpack("index");
  const film = new Film(setting, {
    reel: (since) => unpack(`reel-${since}`),
    map: ({ map }) => unpack(`map-${map}`),
    async picture({ map }, floor) {
      const name = pictures[`${map} ${floor}`];
      return name && pictureIn(await parcel(name));
    },
  });
  film.learn(version, landmarks);
  showHeading(setting, seat === null ? "Replay" : `Replay as ${seat}`);
  await followAddress(new Player(film, { faults, spoils: seat === null }));
} catch (failure) {
  showFailure(failure);
}
