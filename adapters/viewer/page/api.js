// Requests to the server, with the token that is in the page's address.

import { pictureIn } from "./board/terrain.js";

export const token = new URLSearchParams(location.hash.slice(1)).get("token");

export const [FIRST_RETRY, LONGEST_RETRY] = [250, 5000];

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

const BAD_LINK = "This link does not open the table. Check that you have all of it, or ask for a new one.";

const headers = token ? { Authorization: `Bearer ${token}` } : {};

/** Tries until the server answers, or refuses. */
export async function get(route) {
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

async function bodyOf(response) {
  const body = await response.json();
  if (!response.ok) throw new Error(response.status === 401 ? BAD_LINK : body.message);
  return body;
}

export const read = async (route) => bodyOf(await get(route));

export const post = async (route, body = {}) =>
  bodyOf(await fetch(route, { method: "POST", headers, body: JSON.stringify(body) }));

export const readPicture = async (route) => pictureIn(await get(route));

addEventListener("hashchange", () => location.reload()); // Another link, and so another seat.
