"""What a server relies on: subscribers, threads, forks, logging, and stores that fail."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from games import creature, picture, play, refused, scenario, start, the, where

from footfall.core import (
    Act,
    Add,
    Change,
    Damage,
    Encounter,
    EndTurn,
    MemoryStore,
    Move,
    Note,
    Push,
    Refused,
    StoreError,
    Undo,
    UnknownEncounter,
    VersionTaken,
    audit,
)

ADA = creature("ada", 0, 0, controller="ann")
HIT = Damage("ada", 1)


def versions(commits):
    return [commit.version for commit in commits]


class FlakyStore(MemoryStore):
    """Fails "before" or "after" it has kept a record."""

    fails = None

    def append(self, *record):
        if self.fails != "before":
            super().append(*record)
        if self.fails:
            raise StoreError("/srv/games.db: the disk is full")


# Subscribers


def test_a_subscriber_hears_a_commit_only_once_it_is_stored():
    game, heard = start(ADA, store=(store := MemoryStore())), []
    stop = game.subscribe(lambda commit: heard.append((commit, store.head("game"), game.version)))
    commit = game.submit(HIT)
    refused(game, Move("ada", [(1, 0)]), "no_movement")
    stop()
    game.submit(HIT)
    assert heard == [(commit, 1, 1)]


def test_a_subscriber_catches_up_with_no_gap_or_repeat():
    game, heard = start(ADA), []
    play(game, *[HIT] * 140)
    game.subscribe(heard.append, "ann", since=3)
    play(game, HIT, Undo())
    assert versions(heard) == list(range(4, 143))


def test_a_subscribers_error_harms_neither_the_game_nor_the_others(caplog):
    game, heard = start(ADA), []
    game.subscribe(lambda commit: 1 / 0)
    game.subscribe(heard.append)
    play(game, HIT, HIT)
    assert versions(heard) == [1, 2]
    assert [(record.version, record.exc_info[0]) for record in caplog.records] == [
        (1, ZeroDivisionError),
        (2, ZeroDivisionError),
    ]


def test_a_subscriber_may_submit_and_everyone_still_hears_in_order():
    game, heard = start(ADA), []
    game.subscribe(lambda commit: commit.version < 3 and game.submit(HIT))
    game.subscribe(heard.append)
    assert game.submit(HIT).version == 1
    assert versions(heard) == [1, 2, 3]


def test_a_subscriber_that_is_stopped_by_another_hears_no_more():
    game, heard = start(ADA), []
    game.subscribe(lambda commit: stop())
    stop = game.subscribe(heard.append)
    game.submit(HIT)
    assert heard == []


# Threads and other writers


def test_threads_take_turns_and_nothing_is_lost():
    game, heard = start(ADA, store=(store := MemoryStore())), []
    game.subscribe(heard.append)

    def hit_and_look(_):
        version, state = game.submit(HIT).version, game.state
        assert state.creatures["ada"].damage == state.version
        assert game.at(version).state.creatures["ada"].damage == version
        return version

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(hit_and_look, range(400))) == versions(heard) == list(range(1, 401))
    assert audit(store)


def test_of_racing_commands_that_expect_one_version_exactly_one_wins():
    start(ADA, store=(store := MemoryStore()))

    def race(game):
        with suppress(Refused):
            return game.submit(Damage("ada", 1, expect=0))

    with ThreadPoolExecutor(8) as pool:
        assert versions(filter(None, pool.map(race, [Encounter.load(store) for _ in range(8)]))) == [1]


def test_a_game_that_is_behind_its_store_catches_up_before_it_answers():
    first = start(ADA, store=(store := MemoryStore()))
    second, heard = Encounter.load(store), []
    second.subscribe(heard.append)
    first.submit(Act("ada", "walk"))
    second.submit(Move("ada", [(1, 0)]))
    assert versions(heard) == [1, 2]
    assert (first.refresh(), first.refresh(), first.hash) == (True, False, second.hash)


def test_a_stored_game_is_opened_and_never_overwritten():
    store, setup = MemoryStore(), scenario(ADA)
    Encounter.open(store, "ford", setup).submit(HIT)
    assert Encounter.open(store, "ford", setup).version == 1
    with pytest.raises(VersionTaken):
        Encounter.start(setup, store, "ford")
    with pytest.raises(UnknownEncounter, match="Did you mean 'ford'"):
        Encounter.load(store, "frod")


# Stores that fail


def test_if_the_store_fails_the_game_is_as_it_was_and_carries_on_once_it_is_mended():
    game, heard = start(ADA, store=(store := FlakyStore())), []
    game.subscribe(heard.append)
    before, store.fails = (picture(game), game.hash), "before"
    with pytest.raises(StoreError):
        game.submit(HIT)
    assert ((picture(game), game.hash), heard) == (before, [])
    store.fails = None
    assert game.submit(HIT).version == 1
    assert audit(store)


def test_a_commit_whose_acknowledgement_was_lost_is_found_by_its_retry():
    game, heard = start(ADA, store=(store := FlakyStore())), []
    game.subscribe(heard.append)
    hit, store.fails = Damage("ada", 1, id="hit"), "after"
    with pytest.raises(StoreError):
        game.submit(hit)
    store.fails = None
    assert [game.submit(hit)] == heard
    assert game.state.creatures["ada"].damage == 1


def test_a_seat_is_not_told_of_the_hosts_files():
    game = start(ADA, store=(store := FlakyStore()))
    store.fails = "before"
    answer = game.seat("ann").handle('{"do": "end_turn", "who": "ada"}')
    assert b'"unavailable"' in answer
    assert b"games.db" not in answer


# Forks


def test_a_fork_writes_nothing_tells_nobody_and_can_undo_into_its_past():
    game, heard = start(ADA, store=(store := MemoryStore())), []
    play(game, Act("ada", "walk"), Move("ada", [(1, 0)]))
    game.subscribe(heard.append)
    fork = game.fork().fork()
    play(fork, Undo(), Move("ada", [(0, 1)]))
    assert (where(fork, "ada"), where(game, "ada"), store.head("game"), heard) == (
        (0, 1, 0),
        (1, 0, 0),
        2,
        [],
    )


def test_a_fork_does_not_foretell_the_games_dice():
    game = start(ADA)
    rolls = [
        [the("rolled", play(copy, Push((1, 0), "ada", 1))).total for _ in range(20)]
        for copy in (game.fork(), game)
    ]
    assert rolls[0] != rolls[1]


# What callers get


def scribble_on(value):
    """Empty every table and list that can be reached from a value."""
    fields = [getattr(value, name) for name in getattr(value, "__struct_fields__", ())]
    items = value.values() if hasattr(value, "values") else value if isinstance(value, list | tuple) else ()
    for inner in [*fields, *items]:
        scribble_on(inner)
    if isinstance(value, dict | list):
        with suppress(TypeError):  # The host's data is read-only.
            value.clear()


@pytest.mark.parametrize(
    "handed_out",
    [
        lambda game, commits: game.state,
        lambda game, commits: game.board,
        lambda game, commits: game.seat("ann").rules,
        lambda game, commits: [game.rates("ada"), game.reachable("ada"), game.threatened("ada")],
        lambda game, commits: commits,
    ],
    ids=["state", "board", "rules", "answers", "commits"],
)
def test_nobody_can_change_the_game_through_what_it_hands_out(handed_out, request):
    # Games on one scenario share their rules, so a fault here must not spread to other tests.
    game = start(ADA, creature(request.node.name[-30:], 9, 9), store=(store := MemoryStore()))
    commands = [
        Add(creature("pal", 5, 5, stats={"body": 2})),
        Change("ada", speeds={"fly": 9}, stats={"body": 1}),
        Note(data={"roll": 3}),
        Act("ada", "walk"),
    ]
    commits = [game.submit(command) for command in commands]
    before = picture(game), dict(game.reachable("ada")), game.legal()
    scribble_on(handed_out(game, commits))
    assert (picture(game), dict(game.reachable("ada")), game.legal()) == before
    play(game, EndTurn("ada"), Act(game.state.order[1], "walk"))
    assert game.state.seconds == 4
    assert audit(store)


def test_a_command_is_copied_when_it_is_submitted():
    game, speeds = start(ADA), {"fly": 9}
    commit = game.submit(Change("ada", speeds=speeds))
    speeds["fly"] = 99
    assert commit.command.speeds["fly"] == game.state.creatures["ada"].speeds["fly"] == 9


# Logging


def test_footfall_is_silent_unless_the_host_turns_logging_on():
    program = """
from footfall.core import Damage
from games import creature, start
game = start(creature("ada", 0, 0))
game.subscribe(lambda commit: 1 / 0)
game.submit(Damage("ada", 1))
game.handle("nonsense")
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_log_lines_carry_the_encounter_version_and_command(caplog):
    game = start(ADA)
    with caplog.at_level(logging.DEBUG, "footfall"):
        game.seat("ann").submit(Act("ada", "walk"))
        refused(game, Act("ada", "run"), "action_unfinished")
    lines = [(line.event, line.encounter, line.version, line.command, line.seat) for line in caplog.records]
    assert lines == [("committed", "game", 1, "act", "ann"), ("refused", "game", 1, "act", None)]
    assert "code=action_unfinished" in caplog.messages[1]


def test_opening_a_game_with_another_scenario_warns_of_what_differs():
    first, store = scenario(creature("ada", 0, 0)), MemoryStore()
    Encounter.open(store, "game", first)
    with pytest.warns(UserWarning, match="differs from that in rules, creatures"):
        game = Encounter.open(store, "game", scenario(creature("bo", 0, 0), corners=True))
    assert game.state.order == ("ada",)
