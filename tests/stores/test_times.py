"""When a commit was made, and who sent it."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from games import creature, scenario
from stores.logs import played

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import Act, Amend, Backdated, Batch, Encounter, MemoryStore, Note, Refused, Undo, audit
from footfall.core.toolkit import Log

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
TABLE = scenario(creature("ada", 0, 0, controller="ann"), creature("orc", 3, 3))


@pytest.fixture
def no_clock():
    """Here stores keep their clocks."""


def minutes(*each):
    return [NOON + timedelta(minutes=n) for n in each]


def with_clock(*times):
    store = MemoryStore()
    store.clock = iter(times).__next__
    return store


def test_a_stored_game_records_when_it_began_and_each_commit_was_made(durable):
    before = datetime.now(UTC)
    with open_store(durable) as store:
        played(store, 3)
    with open_store(durable, readonly=True) as store:
        commits = Encounter.load(store).commits()
        times = [before, Log(store, "game").header().time, *(c.time for c in commits), datetime.now(UTC)]
    assert len(times) == 6 and times == sorted(times)


def test_a_game_in_memory_has_no_times():
    first, second = played(MemoryStore(), 3), played(MemoryStore(), 3)
    assert first.hash == second.hash and {commit.time for commit in first.commits()} == {None}


def test_times_are_stored_in_utc():
    played(store := with_clock(NOON, NOON.astimezone(timezone(timedelta(hours=-5)))), 1)
    assert json.loads(store.read("game", 1, 1))["time"] == "2027-01-02T12:00:00Z"


@pytest.mark.parametrize(("old", "new"), [(b"T12:01", b"T12:00"), (b"maria", b"marco")])
def test_the_hash_covers_them(old, new):
    Encounter.start(TABLE, store := with_clock(*minutes(0, 1)), "game").submit(Note("Hi", sender="maria"))
    (forged := MemoryStore()).extend("game", 0, store.read("game", 0, 1).replace(old, new).splitlines(True))
    assert audit(store) and (audit(forged).verdict, audit(forged).version) == ("unsound", 1)


def test_a_command_sent_again_gets_its_first_time_and_sender(durable):
    with open_store(durable) as store:
        first = Encounter.start(TABLE, store, "game").submit(Act("ada", "walk", id="a", sender="maria"))
    with open_store(durable) as store:
        for sender in "maria", "marco", None:
            assert Encounter.load(store).submit(Act("ada", "walk", id="a", sender=sender)) == first


def test_audit_notes_time_running_backwards_and_passes_the_log():
    played(store := with_clock(*minutes(5, 4, 6, 6, 1, 2)), 5)
    found = audit(store)
    assert found and found.backdated == (Backdated(1, *minutes(4, 5)), Backdated(4, *minutes(1, 6)))


def test_a_copy_and_a_saved_game_keep_them(durable):
    game = Encounter.start(TABLE, source := with_clock(*minutes(0, 1, 2)), "game")
    game.submit(Act("ada", "walk", sender="maria"))
    game.submit(Undo(sender="marco"))
    with open_store(durable) as target:
        copy_encounter(source, target)
        for kept in Encounter.load(target), game.save_as(MemoryStore(), "other"):
            assert [(commit.time, commit.command.sender) for commit in kept.commits()] == [
                *zip(minutes(1, 2), ["maria", "marco"], strict=True)
            ]


def test_a_seat_learns_no_sender_and_no_time_of_a_secret():
    game = Encounter.start(TABLE, with_clock(*minutes(0, 1, 2)), "game")
    game.submit(Note("Open", sender="maria"))
    game.submit(Note("Closed", secret=True, sender="maria"))
    assert [report.time for report in game.seat("ann").commits()] == [*minutes(1), None]
    told = game.seat("ann").handle('{"ask": "commits"}')
    assert b"12:01" in told and b"12:02" not in told and b"maria" not in told


def test_a_host_who_acts_as_a_seat_is_named_and_answered_in_its_view():
    game = Encounter.start(TABLE)
    answer = game.handle('{"do": "act", "who": "ada", "action": "walk", "by": "ann", "sender": "maria"}')
    assert answer == Encounter.start(TABLE).seat("ann").handle(
        '{"do": "act", "who": "ada", "action": "walk"}'
    )
    assert [(commit.command.by, commit.command.sender) for commit in game.commits()] == [("ann", "maria")]


def test_no_seat_names_a_sender_and_no_command_within_another_does():
    game = Encounter.start(TABLE)
    game.submit(Note("Hi", binding=True))
    claim = Act("ada", "walk", sender="maria")
    for participant, command in (game.seat("ann"), claim), (game, Batch([claim])), (game, Amend(1, claim)):
        with pytest.raises(Refused, match="`sender`"):
            participant.submit(command)
