// The socket that the game is played over. It mends itself, and notices a server that has stopped answering.

import { FIRST_RETRY, LONGEST_RETRY, token } from "./api.js";

const [HEARTBEAT, PATIENCE] = [3000, 4000];
const TURNED_AWAY = [4400, 4401, 4404];
const OFFLINE = {
  ok: false,
  code: "offline",
  message: "The connection is lost. The table will catch up when it returns.",
};

/** It tells of each `commit`, and each `change` of its `state`. */
export class Link extends EventTarget {
  /** Or "live", "stalled", "reconnecting" or "closed". */
  state = "connecting";
  #socket = null;
  #awaited = [];

  constructor() {
    super();
    setInterval(() => this.#awaited.length || this.send({ ask: "receipt" }), HEARTBEAT);
  }

  /** `newest` gives the version in hand. */
  connect(newest, wait = FIRST_RETRY) {
    const url = new URL(`stream?since=${newest()}${token ? "&login=1" : ""}`, location);
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    socket.onopen = () => {
      if (token) socket.send(JSON.stringify({ token }));
      [this.#socket, wait] = [socket, FIRST_RETRY];
      this.#become("live");
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("ok" in message) this.#awaited.shift()?.(message);
      else this.dispatchEvent(new CustomEvent("commit", { detail: message.version }));
      this.#become("live");
    };
    socket.onclose = ({ code }) => {
      this.#socket = null;
      for (const answer of this.#awaited.splice(0)) answer(OFFLINE);
      this.#become(TURNED_AWAY.includes(code) ? "closed" : "reconnecting");
      if (this.state !== "closed")
        setTimeout(() => this.connect(newest, Math.min(2 * wait, LONGEST_RETRY)), wait);
    };
  }

  /** The answer to a command or a question. */
  async send(request) {
    if (!this.#socket) return OFFLINE;
    this.#socket.send(JSON.stringify(request));
    const overdue = setTimeout(() => this.#become("stalled"), PATIENCE);
    const answer = await new Promise((answer) => this.#awaited.push(answer));
    clearTimeout(overdue);
    return answer;
  }

  #become(state) {
    if (state === this.state) return;
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}
