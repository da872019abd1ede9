"""A replay of 100,000 commits: writing, opening and seeking it. And panning a 512 × 512 map."""

import random
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import duration, heading, row, seconds
from workload import cave

from footfall.adapters.viewer import replay_page
from footfall.core import (
    Act,
    Creature,
    Encounter,
    EndTurn,
    Map,
    MemoryStore,
    Move,
    Refused,
    Scenario,
    Undo,
    audit,
)

sys.path.append(str(Path(__file__).parents[1] / "viewer"))
from browsing import CHROMIUM, Tab, chromium

COMMITS = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000

SEEK = """async (version) => {
    const [start, seek] = [performance.now(), document.getElementById("seek")];
    const changes = { attributes: true };
    const shown = new Promise((done) => new MutationObserver(done).observe(document.body, changes));
    seek.value = version;
    seek.dispatchEvent(new Event("input"));
    await shown;
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""

ZOOM_OUT_AND_IN = """async () => {
    const [board, frames] = [document.getElementById("board"), []];
    for (let n = 0, last = performance.now(); n < 120; n++) {
        const wheel = { deltaY: n < 60 ? 30 : -30, clientX: 300 + 3 * n, clientY: 400 };
        board.dispatchEvent(new WheelEvent("wheel", wheel));
        await new Promise(requestAnimationFrame);
        frames.push(-(last - (last = performance.now())) / 1000);
    }
    return frames;
}"""


def skirmish(side, commits):
    """Two sides of four wander at random, provoke each other, and now and then undo."""
    dice, store = random.Random(1), MemoryStore()
    rows = cave(side, 1, walls=0.05)
    floor = [(x, y) for x in range(8, 24) for y in range(8, 24) if rows[y][x] == "."]
    creatures = [
        Creature(id=f"c{n}", at=at, side="ab"[n % 2], controller="ann" if n % 2 else None, speeds={"walk": 9})
        for n, at in enumerate(dice.sample(floor, 8))
    ]
    game = Encounter.start(Scenario(map=Map(rows=rows), creatures=creatures), store)
    while game.version < commits:
        state = game.state
        who, (x, y, _) = state.turn, state.creatures[state.turn].at
        dx, dy = dice.randint(-1, 1), dice.randint(-1, 1)
        if state.phase == "moving" and dice.random() < 0.85:
            command = Undo() if dice.random() < 0.01 else Move(who, [(x + dx, y + dy), (x + 2 * dx, y + dy)])
        elif state.phase == "ready":
            command = EndTurn(who) if state.creatures[who].taken else Act(who, "walk")
        else:
            command = game.default_command()
        try:
            game.submit(command)
        except Refused:
            continue
    return store


def opened(browser, path, page):
    path.write_text(page, encoding="utf-8")
    start = perf_counter()
    tab = Tab(browser, path.as_uri())
    tab.page.wait_for_selector("body[data-version]")
    return tab, perf_counter() - start


def main():
    store, pages = skirmish(64, COMMITS), []
    heading(f"a replay of {COMMITS:,} commits", "measured")
    row("writing it, with its audit", duration(seconds(lambda: pages.append(replay_page(store)))))
    row("of which the audit", duration(seconds(lambda: audit(store))))
    log = store.read(store.encounters()[0], 0, COMMITS)
    row("size", f"{len(pages[0]) / 1e6:.1f} MB, from a log of {len(log) / 1e6:.1f} MB")
    if not CHROMIUM:
        return
    with TemporaryDirectory() as folder, chromium() as browser:
        tab, took = opened(browser, Path(folder, "long.html"), pages[0])
        row("opening it in Chromium", duration(took))
        seeks = [tab.page.evaluate(SEEK, version) for version in random.Random(2).sample(range(COMMITS), 21)]
        row("seeking to a random commit, median", duration(median(seeks)))
        tab, took = opened(browser, Path(folder, "wide.html"), replay_page(skirmish(512, 100)))
        row("opening a 512 × 512 map", duration(took))
        frames = sorted(tab.page.evaluate(ZOOM_OUT_AND_IN))
        row("a frame while zooming it, without a GPU, median", duration(median(frames)))
        row("the same, 95th percentile", duration(frames[len(frames) * 95 // 100]))


if __name__ == "__main__":
    main()
