"""Costs that must not grow: with the log, with the map, or with the number of games."""

import random
import tempfile
import tracemalloc

import workload
from timing import duration, heading, race, row

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import Act, Encounter, MemoryStore, Redo, Undo

REPEATS = 100


def long_game(commits):
    """The shared work, ending in the middle of a move."""
    store = MemoryStore()
    game = Encounter.start(workload.scenario(), store, "game")
    workload.play(game, workload.steps(commits // 8)[0])
    game.submit(Act(game.state.turn, "walk"))
    return game, store


def undoing(game):
    for command in [Undo()] * REPEATS + [Redo()] * REPEATS:
        game.submit(command)


def seeking(game, dice):
    for _ in range(REPEATS):
        game.at(dice.randrange(game.version))


def long_logs(folder):
    games, stores, dice = [], [], random.Random(1)
    for commits in 1000, 1_000_000:
        game, memory = long_game(commits)
        games.append(game)
        stores.append(store := open_store(f"{folder}/{commits}.db"))
        copy_encounter(memory, store, "game")
        Encounter.load(store)  # The first load of a copy writes its snapshots.

    def compare(work, repeats, subjects, action):
        short, long = (took / repeats for took in race(*(lambda s=s: lambda: action(s) for s in subjects)))
        row(work, duration(short), duration(long), f"{long / short:.2f}×")

    heading("work", "1,000 commits", "1,000,000 commits", "ratio")
    compare("undo or redo, 100 deep, in memory", 2 * REPEATS, games, undoing)
    compare("fork", REPEATS, games, lambda game: [game.fork() for _ in range(REPEATS)])
    compare("seek, in memory", REPEATS, games, lambda game: seeking(game, dice))
    compare("load from SQLite", 10, stores, lambda store: [Encounter.load(store) for _ in range(10)])
    loaded = [Encounter.load(store) for store in stores]
    compare("seek in SQLite", REPEATS, loaded, lambda game: seeking(game, dice))
    compare("undo or redo, 100 deep, in SQLite", 2 * REPEATS, loaded, undoing)
    for store in stores:
        store.close()


def large_maps():
    work = workload.steps(400)[0]

    def playing(scenario):
        game = Encounter.start(scenario)
        return lambda: workload.play(game, work)

    small, large = race(*(lambda s=s: playing(s) for s in (workload.scenario(64), workload.scenario(2048))))
    heading("work", "64² map", "2048² map", "ratio")
    row("a turn of commands", duration(small / 400), duration(large / 400), f"{large / small:.2f}×")


def many_games(count=10_000):
    heading("10,000 live encounters on one map", "memory for each")
    for size, turns in (64, 2), (512, 2), (64, 8):
        scenario, work = workload.scenario(size), workload.steps(turns)[0]
        tracemalloc.start()
        games = [Encounter.start(scenario) for _ in range(count)]
        for game in games:
            workload.play(game, work)
        used = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        row(f"{size}², after {turns} turns, log included", f"{used / len(games) / 1000:.1f} KB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        long_logs(folder)
    large_maps()
    many_games()


if __name__ == "__main__":
    main()
