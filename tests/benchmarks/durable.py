"""Commands synced one by one, against eventsourcing on SQLite: both in WAL mode with `synchronous = FULL`.

The figures depend on the disk under the temporary folder, which TMPDIR chooses.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy
from itertools import count

import workload
from eventsourcing_peer import Run
from timing import VERSUS, heading, race, versus

from footfall.adapters.stores import open_store
from footfall.core import Encounter

PEERS = {"tuned": "eventsourcing Aggregate, tuned", "ceiling": "eventsourcing by hand on msgspec"}


def peer_games(config, path, games):
    """Encounters that share one application, as ours share one store."""
    first = Run(config, path)
    with first.app.factory.datastore.transaction(commit=False) as cursor:
        for pragma, setting in ("journal_mode", "wal"), ("synchronous", 2):
            cursor.execute(f"PRAGMA {pragma}")
            assert cursor.fetchone()[0] == setting
    runs = [first, *(copy(first) for _ in range(games - 1))]
    for run in runs[1:]:
        run.state = type(first.state)()
        if not run.structs:
            run.app.save(run.state)
    return runs


def compare(what, games, turns, suffix="db", rounds=7, peer_threads=True):
    """Each encounter has its own thread; without `peer_threads`, the peer plays them in turn on one."""
    (work, final), scenario = workload.steps(turns), workload.scenario()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened, ThreadPoolExecutor(games) as threads:
        paths, ours, theirs = (f"{folder}/{n}" for n in count()), [], []

        def footfall():
            store = opened.enter_context(open_store(f"{next(paths)}.{suffix}"))
            ours.extend(started := [Encounter.start(scenario, store) for _ in range(games)])
            return lambda: list(threads.map(lambda game: workload.play(game, work), started))

        def peer(config):
            theirs.extend(runs := peer_games(config, f"{next(paths)}.db", games))
            opened.callback(runs[0].app.close)
            each = threads.map if peer_threads else map
            return lambda: list(each(lambda run: run.play(work), runs))

        mine, *others = race(footfall, *(lambda c=c: peer(c) for c in PEERS), rounds=rounds)
    assert all(workload.positions(game) == final for game in ours)
    assert all(run.state.pos == final for run in theirs)
    # A turn takes Footfall one more command, and so one more sync, than it takes the peer.
    for name, took in zip(PEERS.values(), others, strict=True):
        versus(what, name, mine / (games * (len(work) + turns)), took / (games * len(work)))


def main():
    heading(*VERSUS)
    compare("a synced command, SQLite", games=1, turns=150)
    compare("a synced command, JSON Lines", games=1, turns=150, suffix="jsonl", rounds=5)
    crowd = "a synced command, SQLite, 100 encounters at once"
    compare(crowd, games=100, turns=3, rounds=3)
    compare(f"{crowd} (the peer on one thread)", games=100, turns=3, rounds=3, peer_threads=False)


if __name__ == "__main__":
    main()
