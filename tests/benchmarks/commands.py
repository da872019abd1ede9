"""Commands in memory and replay from SQLite, against eventsourcing and boardgame.io."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import workload
from eventsourcing_peer import Run
from timing import VERSUS, heading, race, row, versus

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import Encounter, MemoryStore

PEERS = {"tuned": "eventsourcing Aggregate, tuned", "ceiling": "eventsourcing by hand on msgspec"}
HERE = Path(__file__).parent


def boardgame_io(turns, final):
    """Seconds for the turns, timed within Node after its warm-up; None without Node."""
    npm, modules = shutil.which("npm"), HERE.parents[1] / "build" / "peers"
    if not npm:
        return None
    if not (modules / "node_modules" / "boardgame.io").exists():
        subprocess.run([npm, "install", "--silent", "--prefix", modules, "boardgame.io@0.50.2"], check=True)
    command = ["node", HERE / "boardgame_peer.cjs", modules, str(turns)]
    took, *squares = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert [divmod(int(square), workload.SIZE)[::-1] for square in squares] == final
    return float(took)


def in_memory(turns=1000):
    (work, final), scenario = workload.steps(turns), workload.scenario()

    def footfall(forked):
        game = Encounter.start(scenario).fork() if forked else Encounter.start(scenario)

        def play():
            workload.play(game, work)
            assert workload.positions(game) == final

        return play

    def peer(config):
        run = Run(config)

        def play():
            run.play(work)
            assert run.state.pos == final

        return play

    contenders = (
        *(partial(footfall, forked) for forked in (False, True)),
        *(partial(peer, config) for config in PEERS),
    )
    ours, in_a_fork, *theirs = race(*contenders)
    for name, took in zip(PEERS.values(), theirs, strict=True):
        versus("a turn of commands, in memory", name, ours / turns, took / turns)
    versus("the same turn in a fork", PEERS["ceiling"], in_a_fork / turns, theirs[-1] / turns)
    # It copies its log on every move, so it gets a short game, which suits it best.
    if took := boardgame_io(200, workload.steps(200)[1]):
        versus("a turn of commands, in memory", "boardgame.io", ours / turns, took / 200)
    else:
        row("a turn of commands, in memory", "boardgame.io", "", "Node is not installed", "")


def replay(folder, turns=2000):
    (work, final), memory = workload.steps(turns), MemoryStore()
    workload.play(Encounter.start(workload.scenario(), memory, "game"), work)
    runs = [Run(config, f"{folder}/{config}.db") for config in PEERS]
    for run in runs:
        run.play(work, batch=True)
    with open_store(f"{folder}/footfall.db") as store:
        copy_encounter(memory, store, "game")
        ours, *theirs = race(lambda: lambda: Encounter.replay(store), *(lambda r=r: r.replay for r in runs))
        assert workload.positions(Encounter.replay(store)) == final
    for name, run, took in zip(PEERS.values(), runs, theirs, strict=True):
        assert run.state.pos == final
        run.app.close()
        versus("a turn replayed from SQLite", name, ours / turns, took / turns)


def main():
    heading(*VERSUS)
    in_memory()
    with tempfile.TemporaryDirectory() as folder:
        replay(folder)


if __name__ == "__main__":
    main()
