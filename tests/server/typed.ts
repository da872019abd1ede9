// It must compile with the types from either generator. Each `@ts-expect-error` line must not.
import type { Answer, BoardState, Command, Refusal, Report, Request, Situation, ThreatenedAnswer, Update } from "./types";

export const good: Request[] = [
  { do: "undo" },
  { do: "undo", to: "turn", id: "a", expect: 3 },
  { do: "act", who: "ilsa", action: "walk" },
  { do: "move", who: "ilsa", path: [[1, 2], "fly", [1, 2, 3]] },
  { do: "move", who: "ilsa", to: [4, 5], safe: true },
  { do: "paint", at: [0, 0], to: [2, 2], tile: { difficult: 2, current: [1, 0] } },
  { do: "add", creature: { id: "orc", at: [1, 1], speeds: { walk: 6 }, stats: { strength: 3 } } },
  { do: "batch", commands: [{ do: "stop", who: "ilsa" }, { do: "note", data: { hit: true } }] },
  { do: "challenge", name: "ford", successes: 2, failures: 1 },
  { do: "attack", who: "ilsa", target: "orc" },
  { do: "batch", commands: [{ do: "attack", who: "ilsa", feint: true }, { do: "advance", who: "ilsa" }] },
  { do: "set", who: "ilsa", data: { hp: 9, pack: { rope: [1, null] } } },
  { ask: "state" },
  { ask: "rules" },
  { ask: "patch", since: 3 },
  { ask: "preview", command: { do: "end_turn", who: "ilsa" } },
];

export const wrong: Request[] = [
  // @ts-expect-error
  { do: "dance" },
  // @ts-expect-error
  { do: "stop" },
  // @ts-expect-error
  { do: "stop", who: "ilsa", speed: 9 },
  // @ts-expect-error
  { do: "switch", who: "ilsa", mode: "hop" },
  // @ts-expect-error
  { do: "move", who: "ilsa", to: [4] },
  // @ts-expect-error
  { do: "move", who: "ilsa", path: [[1, 2, 3, 4]] },
  // @ts-expect-error
  { do: "slide", target: "orc", direction: [0, 0, 0, 0], distance: 1 },
  // @ts-expect-error
  { do: "paint", at: ["0", "0"] },
  // @ts-expect-error
  { do: "change", who: "ilsa", speeds: { hop: 6 } },
  // @ts-expect-error
  { do: "batch", commands: [{ do: "undo" }] },
  // @ts-expect-error
  { ask: "route", who: "ilsa" },
  // @ts-expect-error
  { do: "attack", who: "ilsa", target: 3 },
];

// @ts-expect-error
export const stray: Command = { do: "stop", who: "ilsa", path: [] };

export const codes: Refusal["code"][] = ["too_far", "unauthorized"];

export function paths(push: Report): [number, number, number][][] {
  return push.events.flatMap((event) => (event.type === "moved" ? [event.path] : []));
}

export function read(answer: Answer, state: Situation, board: BoardState, threats: ThreatenedAnswer, push: Update) {
  const why: string = answer.ok ? "" : answer.message;
  const at: [number, number, number] = state.creatures["ilsa"].at;
  const [[x, y], tile] = board.painted[0];
  const floor: number = x + y + (tile.floor ?? 0);
  const foes: string[] = threats.squares[0][3];
  const op: "add" | "remove" | "replace" = push.patch[0].op;
  // @ts-expect-error
  const typo = state.verson;
  return [why, at, floor, foes, op, typo];
}
