// The connection to the server: HTTP for what is drawn, and a socket, which mends itself, for play.

const [FIRST_RETRY, LONGEST_RETRY] = [250, 5000];
const TURNED_AWAY = [4400, 4401, 4404];
const OFFLINE = {
  ok: false,
  code: "offline",
  message: "The connection is lost. The table will catch up when it returns.",
};

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Its `state` is "connecting", "live", "reconnecting" or "closed". It tells of each `change`, and each `commit`. */
export class Link extends EventTarget {
  state = "connecting";
  #token = new URLSearchParams(location.hash.slice(1)).get("token");
  #socket = null;
  #awaited = [];

  /** Tries until the server answers, or refuses. */
  async get(route) {
    const headers = this.#token ? { Authorization: `Bearer ${this.#token}` } : {};
    for (let wait = FIRST_RETRY; ; wait = Math.min(2 * wait, LONGEST_RETRY)) {
      try {
        const response = await fetch(route, { headers });
        if (response.status < 500) return new Response(await response.blob(), response);
      } catch {
        // The server is away.
      }
      await pause(wait);
    }
  }

  async read(route) {
    const response = await this.get(route);
    const body = await response.json();
    if (!response.ok) throw new Error(body.message);
    return body;
  }

  /** `newest` gives the version in hand. */
  connect(newest, wait = FIRST_RETRY) {
    const url = new URL(`stream?since=${newest()}${this.#token ? "&login=1" : ""}`, location);
    const socket = new WebSocket(url.href.replace(/^http/, "ws"));
    socket.onopen = () => {
      if (this.#token) socket.send(JSON.stringify({ token: this.#token }));
      [this.#socket, wait] = [socket, FIRST_RETRY];
      this.#become("live");
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("ok" in message) this.#awaited.shift()?.(message);
      else this.dispatchEvent(new CustomEvent("commit", { detail: message.version }));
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
    return new Promise((answer) => this.#awaited.push(answer));
  }

  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}
