// The game's history, read a reel at a time from a file or a server.

const REELS_KEPT = 8;
const REWOUND_READ = 400;

export const withMaps = (scene) => ({ ...scene, creatures: new Map(Object.entries(scene.creatures)) });

function advanced(scene, { creatures = {}, ...changes }) {
  const next = { ...scene, ...changes, version: scene.version + 1, creatures: new Map(scene.creatures) };
  for (const [id, fields] of Object.entries(creatures))
    next.creatures.set(id, { ...next.creatures.get(id), ...fields });
  return next;
}

export class Film {
  #source;
  #maps = new Map();
  #reels = new Map();
  #known = new Map();
  /** The landmarks at which history is rewound, newest first. */
  #rewinds = [];
  landmarks = [];
  /** The landmarks at which play passes to another creature, or to another round. */
  turns = [];
  last = 0;

  /** The `source` fetches the `reel` after a version, and the `map` and `picture` of a scene. */
  constructor(setting, source) {
    this.setting = setting;
    this.#source = source;
  }

  /** Take in the newest version, and landmarks: where turns start, history is rewound, or a party travels. */
  learn(last, landmarks) {
    this.last = Math.max(this.last, last);
    for (const [version, round, turn, restores, legs, amends] of landmarks) {
      this.#known.set(version, { version, round, turn, restores, legs, amends });
    }
    this.landmarks = [...this.#known.values()].sort((a, b) => a.version - b.version);
    this.#rewinds = this.landmarks.filter(({ restores }) => restores !== null).reverse();
    this.turns = this.landmarks.filter(
      ({ round, turn }, n, all) => round !== all[n - 1]?.round || turn !== all[n - 1].turn,
    );
  }

  /** The stretches of versions, first and last, that stood taken back at a version. The newest comes first. */
  undoneAt(present) {
    const undone = [];
    let standing = present;
    for (const { version, restores, amends } of this.#rewinds) {
      if (version > standing) continue;
      undone.push([restores + 1, version - 1, amends]);
      standing = restores;
    }
    return undone;
  }

  /** Gives what had become of a commit by a version: "undone", "amended" or "decided again", if it did not stand. */
  fatesAt(present) {
    const undone = this.undoneAt(present);
    return (version) => {
      const [, last, amends] = undone.find(([first]) => first <= version) ?? [];
      if (version <= last)
        return amends === null ? "undone" : amends === version ? "amended" : "decided again";
    };
  }

  /** The commands that an undo took back or a redo put back, among those not long before it. */
  async rewoundBy({ version, rewind }) {
    const versions = rewind === "undo" ? [version - 1, version] : [version, version - 1];
    const [standing, gone] = versions.map((each) => this.fatesAt(each));
    const shots = [];
    for (let each = Math.max(1, version - REWOUND_READ); each < version; each++)
      if (gone(each) && !standing(each)) shots.push(await this.shot(each));
    return shots.filter(({ aside }) => !aside);
  }

  /** A scene's `map`, which can fetch the `picture` of each storey. */
  mapOf(scene) {
    const source = this.#source;
    if (!this.#maps.has(scene.map))
      this.#maps.set(
        scene.map,
        source.map(scene).then((map) => ({ ...map, picture: (floor) => source.picture(scene, floor) })),
      );
    return this.#maps.get(scene.map);
  }

  #startOf(version) {
    return version - (version % this.setting.reel);
  }

  /** Keep a reel, with the scene after each of its frames. */
  keep({ since, scene, frames }) {
    const shots = [{ version: since, scene: withMaps(scene), lines: [], marks: [] }];
    for (const frame of frames) {
      const before = shots.at(-1).scene;
      shots.push({
        marks: [],
        ...frame,
        version: before.version + 1,
        before,
        scene: advanced(before, frame.changes),
      });
    }
    const start = this.#startOf(since);
    const earlier = this.#reels.get(start)?.slice(0, since - start + 1) ?? [];
    if (since > start && earlier.length <= since - start) return;
    this.#reels.delete(start);
    this.#reels.set(start, since > start ? [...earlier, ...shots.slice(1)] : shots);
    if (this.#reels.size > REELS_KEPT) this.#reels.delete(this.#reels.keys().next().value);
  }

  /** A commit's frame, with the `scene` that it left and the one `before` it. */
  async shot(version) {
    const start = this.#startOf(Math.max(0, version - 1));
    while (!this.#reels.get(start)?.[version - start]) {
      const held = Math.max(0, (this.#reels.get(start)?.length ?? 0) - 1);
      const reel = await this.#source.reel(start + held);
      if (version && !reel.frames.length) throw new Error(`The game no longer has a version ${version}.`);
      this.keep(reel);
    }
    return this.#reels.get(start)[version - start];
  }

  async shots(first, last) {
    const shots = [];
    for (let version = Math.max(0, first); version <= Math.min(last, this.last); version++) {
      shots.push(await this.shot(version));
    }
    return shots;
  }
}
