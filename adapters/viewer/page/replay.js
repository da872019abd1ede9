// A replay: the game is read from the compressed parcels in this file.

import { byId } from "./dom.js";
import { Film } from "./film.js";
import { showFailure } from "./notices.js";
import { Player } from "./player.js";
import { showHeading } from "./status.js";

async function unpack(name) {
  const { body } = await fetch(byId(name).textContent);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

try {
  const { setting, version, landmarks, notices, seat } = await unpack("index");
  const film = new Film(setting, (since) => unpack(`reel-${since}`));
  film.learn(version, landmarks);
  showHeading(setting, seat === null ? "Replay" : `Replay as ${seat}`);
  const player = new Player(film, { notices });
  const goToLinked = () => player.goTo(parseInt(location.hash.slice(1), 10) || 0);
  addEventListener("hashchange", goToLinked);
  if (byId("picture")) await player.stage.layPicture(byId("picture").textContent).catch(showFailure);
  await goToLinked();
} catch (failure) {
  showFailure(failure);
}
