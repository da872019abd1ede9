// A client that knows no rules: it keeps a copy of the game by applying patches, and mends its connection.
//
//     npm install ws fast-json-patch
//     node client.mjs LINK
//
// LINK is one that `footfall serve` prints. Each line of input is sent as a request.
// Each answer is printed, and so is the copy whenever it changes.

import { createInterface } from "node:readline";
import jsonpatch from "fast-json-patch";
import WebSocket from "ws";

const TURNED_AWAY = [4400, 4401, 4404];
const link = new URL(process.argv[2]);
const token = new URLSearchParams(link.hash.slice(1)).get("token");
const copy = {};
let socket;

function connect() {
  const since = copy.state ? `&since=${copy.state.version}` : "";
  const url = new URL(`stream?patches=1${since}`, link).href.replace(/^http/, "ws");
  socket = new WebSocket(url, { headers: { Authorization: `Bearer ${token}` } });
  socket.on("message", (text) => {
    const message = JSON.parse(text);
    if (message.ok === undefined) jsonpatch.applyPatch(copy, message.patch);
    console.log(JSON.stringify(message.ok === undefined ? copy : message));
  });
  socket.on("error", (error) => console.error(error.message));
  socket.on("close", (code) => (TURNED_AWAY.includes(code) ? process.exit(1) : setTimeout(connect, 500)));
}

connect();
for await (const line of createInterface({ input: process.stdin })) {
  if (socket.readyState === WebSocket.OPEN) socket.send(line);
  else console.error("Not connected. Send that again in a moment.");
}
process.exit();
