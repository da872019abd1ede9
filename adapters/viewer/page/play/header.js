// What the header adds at a live table: the connection, the clock, a seat's receipt and the host's links.

import { read } from "../api.js";
import { announce, byId, copyable, fill, html, newestOnly, reveal, showDialog } from "../dom.js";
import { showFailure } from "../notices.js";
import { number } from "../words.js";

const STATES = {
  connecting: "Connecting",
  live: "Live",
  past: "In the past",
  stalled: "The server is not answering",
  reconnecting: "Reconnecting",
  closed: "Closed",
};
const HURRY = 10;
const LOOPBACK = /^(localhost|127\.|\[::1\])/;

export function showConnection(link, player) {
  function show() {
    const state = link.state === "live" && !player.following ? "past" : link.state;
    if (byId("link").className !== state) fill(byId("link"), STATES[state]).className = state;
  }
  link.addEventListener("change", show);
  player.addEventListener("shown", show);
}

let ticker;

/** The `seconds` that are left for a turn, a reaction or a ruling. */
export function showClock(clock) {
  const deadline = performance.now() + 1000 * clock?.seconds;
  function tick() {
    const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    reveal(byId("clock"), clock && `${time} for the ${clock.wait}`);
    if (left <= HURRY && !byId("clock").className)
      announce(`${left} seconds are left for the ${clock.wait}.`);
    byId("clock").className = left <= HURRY ? "hurry" : "";
  }
  clearInterval(ticker);
  ticker = clock && setInterval(tick, 250);
  tick();
}

export function offerReceipt(link) {
  const renew = newestOnly(async () => {
    const { ok, version, receipt } = await link.send({ ask: "receipt" });
    if (!ok) return;
    reveal(byId("share"), "Receipt", html("code", {}, ` ${receipt.slice(0, 8)}`));
    byId("share").onclick = () =>
      showDialog(
        `Receipt for commit ${number(version)}`,
        html("p", {}, "Keep it. If the log is ever rewritten up to this commit, an audit with it will fail."),
        copyable("Receipt", receipt),
        copyable("Audit", `footfall audit LOG --receipt ${receipt}`),
      );
  });
  link.addEventListener("change", () => renew());
  link.addEventListener("commit", () => renew());
}

async function showLinks() {
  const { seats, spectator, host } = await read("tokens");
  const links = [...Object.entries(seats), ["Spectators", spectator], ["Host", host]];
  const address = (token) => new URL(token ? `#token=${token}` : "#", location).href;
  showDialog(
    "Links to this table",
    html("p", {}, "Send each player their own. A creature's controller is the name of its seat."),
    links.map(([who, token]) => copyable(who, address(token))),
    LOOPBACK.test(location.hostname) &&
      html(
        "p",
        { class: "quiet" },
        "These open only on this computer. For others on your network, serve with --host 0.0.0.0.",
      ),
  );
}

export function offerLinks() {
  reveal(byId("share"), "Links");
  byId("share").onclick = () => showLinks().catch(showFailure);
  if (sessionStorage.getItem("just started")) byId("share").click();
  sessionStorage.removeItem("just started");
}
