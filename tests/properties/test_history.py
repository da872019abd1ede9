"""The log rebuilds the game: by replay, from snapshots, in forks, and under undo."""

import os
import subprocess
import sys
from pathlib import Path

from games import picture
from hypothesis import settings
from properties.playing import in_every_book, play_on, played, random_game

from footfall.core import Encounter, MemoryStore, Redo, Undo, audit
from footfall.events.chain import SEGMENT

LONG_GAMES = settings(max_examples=max(1, settings().max_examples // 8))


class SnapshotStore(MemoryStore):
    keeps_snapshots = True

    def __init__(self):
        super().__init__()
        self.snapshots = {}

    def save_snapshot(self, encounter, version, snapshot):
        self.snapshots[version] = snapshot

    def snapshot(self, encounter, version):
        return self.snapshots.get(version)


@in_every_book
def test_replay_equals_live_at_every_prefix_and_the_log_passes_audit(book, rng):
    store = MemoryStore()
    game = random_game(rng, book, store)
    live = [(picture(game), game.hash)]
    live += [(picture(game), game.hash) for _ in played(rng, game)]
    for version, seen in enumerate(live):
        replayed = Encounter.replay(store, version=version)
        assert (picture(replayed), replayed.hash) == seen
    verdict = audit(store, head=game.hash)
    assert verdict, verdict.problem


@LONG_GAMES
@in_every_book
def test_every_way_back_agrees_across_segments(book, rng):
    store = SnapshotStore()
    game = random_game(rng, book, store)
    live = [picture(game)]
    live += [picture(game) for _ in played(rng, game, 2 * SEGMENT + 10)]
    assert set(store.snapshots) == {SEGMENT, 2 * SEGMENT}
    versions = rng.sample(range(len(live)), 30) + [n * SEGMENT + by for n in (1, 2) for by in (-1, 0, 1)]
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
def test_a_game_reopened_after_every_command_plays_the_same(book, rng):
    game = random_game(rng, book, store := MemoryStore())
    twin = SnapshotStore()
    twin.append("game", 0, store.read("game", 0, 0), None)
    for commit in played(rng, game, SEGMENT + 20):
        assert Encounter.load(twin).submit(commit.command) == commit


@in_every_book
def test_undo_then_redo_is_the_identity(book, rng):
    game = random_game(rng, book)
    for _ in played(rng, game, 30):
        fork, seen = game.fork(), []
        while fork.can_undo() and len(seen) < 3:
            seen.append(picture(fork))
            fork.submit(Undo(rng.choice([None, None, "turn"])))
        for earlier in reversed(seen):
            fork.submit(Redo())
            assert picture(fork) == earlier


@in_every_book
def test_undo_restores_the_game_and_the_same_command_then_rolls_the_same(book, rng):
    game = random_game(rng, book)
    before = picture(game)
    for commit in played(rng, game, 90):
        if commit.restores is None:
            game.submit(Undo())
            assert picture(game) == before
            again = game.submit(commit.command).events
            assert [e for e in again if not hasattr(e, "window")] == [
                e for e in commit.events if not hasattr(e, "window")
            ]
        before = picture(game)


@in_every_book
def test_play_on_a_fork_leaves_the_game_alone(book, rng):
    game = play_on(rng, random_game(rng, book), 10)
    before = picture(game), game.hash
    fork = play_on(rng, game.fork("other dice"), 20)
    assert (picture(game), game.hash) == before
    before = picture(fork), fork.hash, picture(fork.at(5))
    play_on(rng, game, 10)
    assert (picture(fork), fork.hash, picture(fork.at(5))) == before


def test_results_do_not_depend_on_the_hash_seed():
    program = """
import random
from properties import playing
playing.note = str
for book in playing.BOOKS:
    for rng in map(random.Random, range(1)):
        game = playing.play_on(rng, playing.random_game(rng, book), 30)
        print(game.hash, game.legal(), [list(game.threatened(who).items()) for who in game.state.order])
"""
    path = {"PYTHONPATH": str(Path(__file__).parents[1])}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | path | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first
    assert first == second
