"""The log rebuilds a long game, by replay, from snapshots and in forks; and in any process."""

import os
import pickle
import subprocess
import sys

from games import picture
from hypothesis import given, strategies as st
from properties.playing import examples, in_every_book, played, random_game
from properties.scenarios import BOOKS, scenarios

from footfall.core import Encounter, MemoryStore, audit
from footfall.events.chain import SEGMENT

LONG_GAMES = examples(1 / 8)


class SnapshotStore(MemoryStore):
    keeps_snapshots = True

    def __init__(self):
        super().__init__()
        self.snapshots = {}

    def save_snapshot(self, encounter, version, snapshot):
        self.snapshots[version] = snapshot

    def snapshot(self, encounter, version):
        return self.snapshots.get(version)


@LONG_GAMES
@in_every_book
def test_every_way_back_agrees_across_segments(book, data):
    store = SnapshotStore()
    game = random_game(data, book, store)
    live = [picture(game)]
    live += [picture(game) for _ in played(data, game, 2 * SEGMENT + 10)]
    assert set(store.snapshots) == {SEGMENT, 2 * SEGMENT}
    versions = data.draw(st.lists(st.sampled_from(range(len(live))), min_size=30, max_size=30))
    versions += [n * SEGMENT + by for n in (1, 2) for by in (-1, 0, 1)]
    for copy in (
        game,
        game.fork(),
        Encounter.load(store),
        Encounter.replay(store),
        Encounter.load(store).fork(),
    ):
        assert (picture(copy), copy.hash) == (live[-1], game.hash)
        assert [picture(copy.at(version)) for version in versions] == [live[version] for version in versions]
    assert [picture(after) for _, after in Encounter.load(store).timeline()] == live[1:]
    verdict = audit(store)
    assert verdict, verdict.problem


@LONG_GAMES
@in_every_book
def test_a_game_reopened_after_every_command_plays_the_same(book, data):
    game = random_game(data, book, store := MemoryStore())
    twin = SnapshotStore()
    twin.append("game", 0, store.read("game", 0, 0), None)
    for commit in played(data, game, SEGMENT + 20):
        assert Encounter.load(twin).submit(commit.command) == commit


@LONG_GAMES
@given(st.data())
def test_results_do_not_depend_on_the_hash_seed(data):
    program = """
import pickle, sys
from footfall.core import Encounter, Scenario
for parts, commands in pickle.load(sys.stdin.buffer):
    game = Encounter.start(Scenario(**parts), id="game", seed="dice")
    for command in commands:
        game.submit(command)
    print(game.hash, game.legal(), [list(game.threatened(who).items()) for who in game.state.order])
"""
    games = []
    for book in BOOKS:
        scenario = data.draw(scenarios(book))
        parts = {name: getattr(scenario, name) for name in ("map", "creatures", "rules", "options")}
        commits = played(data, Encounter.start(scenario, id="game", seed="dice"), 30)
        games.append((parts, [commit.command for commit in commits]))
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], input=pickle.dumps(games), env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first
    assert first == second
