// The shared work on boardgame.io's headless client, with no server, storage or undo.
// Usage: node boardgame_peer.cjs MODULES_FOLDER TURNS. Prints the median seconds, then the final squares.
process.env.NODE_ENV = 'production';
const load = require('node:module').createRequire(require('node:path').join(process.argv[2], 'index.js'));
const { Client } = load('boardgame.io/client');
const { INVALID_MOVE } = load('boardgame.io/core');

const SIZE = 64, BUDGET = 18;
const start = () => Array.from({ length: 8 }, (_, i) => [26 + 3 * (i % 4), 28 + 6 * (i >> 2)]);
const DIRS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

function workload(turns) {
  const pos = start(), commands = [];
  let seed = 1;
  for (let turn = 0; turn < turns; turn++) {
    const who = turn % 8;
    for (let left = 6; left; ) {
      seed = (seed * 48271) % 2147483647;
      const x = pos[who][0] + DIRS[seed % 8][0], y = pos[who][1] + DIRS[seed % 8][1];
      if (x < 24 || x >= 40 || y < 24 || y >= 40 || pos.some((p) => p[0] === x && p[1] === y)) continue;
      pos[who] = [x, y];
      commands.push([who, x, y]);
      left--;
    }
    commands.push(null);
  }
  return commands;
}

// The step returns a new G and keeps occupancy in a flat array: both spare Immer's proxies.
const game = {
  disableUndo: true,
  setup: () => ({ at: start().map(([x, y]) => y * SIZE + x), left: BUDGET, parity: 0 }),
  turn: { onBegin: ({ G }) => ({ ...G, left: BUDGET, parity: 0 }) },
  moves: {
    step({ G, ctx }, who, x, y) {
      const at = G.at.slice(), dx = x - (at[who] % SIZE), dy = y - Math.floor(at[who] / SIZE);
      if (who !== +ctx.currentPlayer || Math.abs(dx) > 1 || Math.abs(dy) > 1) return INVALID_MOVE;
      if (x < 0 || y < 0 || x >= SIZE || y >= SIZE || at.includes(y * SIZE + x)) return INVALID_MOVE;
      const half = (dx && dy ? 3 : 2) * ((x * 7 + y * 13) % 20 < 3 ? 2 : 1) + G.parity;
      if (half >> 1 > G.left) return INVALID_MOVE;
      at[who] = y * SIZE + x;
      return { at, left: G.left - (half >> 1), parity: half & 1 };
    },
  },
};

const commands = workload(+process.argv[3]);
function round() {
  const client = Client({ game, numPlayers: 8, debug: false });
  client.start();
  const began = performance.now();
  for (const c of commands) c ? client.moves.step(...c) : client.events.endTurn();
  const took = (performance.now() - began) / 1000;
  client.stop();
  return { took, at: client.getState().G.at };
}

const warm = Array.from({ length: 19 }, round).slice(10).sort((a, b) => a.took - b.took)[4];
console.log(warm.took, ...warm.at);
