"""A game outlives the revision of the book that it began under."""

import pytest
from forging import records_of, sealed
from games import creature, kinds, play, start

from footfall.core import (
    Act,
    Encounter,
    EndTurn,
    MemoryStore,
    Move,
    Push,
    Redo,
    Refused,
    Unbound,
    Undo,
    Unsupported,
    audit,
)


class Swifter(Unbound):
    revision = Unbound.revision + 1

    def speeds(self, sheet, stats):
        return {"walk": 9}


@pytest.fixture
def store():
    play(
        start(creature("ada", 0, 0), store=(store := MemoryStore())),
        Push((1, 0), "ada", 1),
        Act("ada", "walk"),
    )
    return store


def carried_on(store, *commands):
    play(game := Encounter.load(store, rulebooks=[Swifter]), *commands)
    return game


def listed(verdict):
    return verdict.verdict, [commit.version for commit in verdict.unjudged]


def test_the_change_is_one_commit_before_the_first_command_that_is_accepted(store):
    game = carried_on(store)
    with pytest.raises(Refused):
        game.submit(Act("ada", "run"))
    assert store.head("game") == 2
    assert game.submit(EndTurn("ada", expect=2)).version == 4
    carried_on(store, Act("ada", "walk"))
    assert [kinds(commit.events)[0] for commit in Encounter.load(store).commits(2)] == [
        "upgraded",
        "move_closed",
        "action_taken",
    ]


def test_each_revision_judges_its_own_commits_and_lists_the_others_that_differ(store):
    carried_on(store, EndTurn("ada"), Act("ada", "walk"), Move("ada", [(1, 0)]))
    assert listed(audit(store, rulebooks=[Swifter])) == ("unjudged", [2])
    assert listed(audit(store)) == ("unjudged", [5])


def test_a_game_that_both_revisions_agree_on_is_sound(store):
    play(start(creature("ada", 0, 0), store=(store := MemoryStore())), EndTurn("ada"))
    carried_on(store, EndTurn("ada"))
    assert audit(store) and audit(store, rulebooks=[Swifter])


def test_undo_passes_over_the_change_and_does_not_take_it_back(store):
    game = carried_on(store, Undo(), Undo(), Redo(), Act("ada", "walk"))
    assert (game.version, game.state.left, game.state.creatures["ada"].damage > 0) == (7, 9, True)
    assert listed(audit(store, rulebooks=[Swifter])) == ("unjudged", [2])


def test_a_forgery_after_an_unjudged_commit_is_still_caught(store):
    carried_on(store, Move("ada", [(1, 0)]))
    (records := records_of(store))[4]["events"][0]["prices"] = [0]
    verdict = audit(sealed(records), rulebooks=[Swifter])
    assert (verdict.verdict, verdict.version) == ("unsound", 4)


def test_no_revision_excuses_a_forged_die(store):
    rolled = (records := records_of(store))[1]["events"][1]
    rolled["faces"] = [rolled["total"] % 10 + 1]
    verdict = audit(sealed(records), rulebooks=[Swifter])
    assert (verdict.verdict, verdict.version) == ("unsound", 1)


@pytest.mark.parametrize(("format", "verdict"), [(1, "unsound"), (99, "unjudged")])
def test_a_log_goes_to_no_older_format_and_a_newer_one_is_named(store, format, verdict):
    carried_on(store, EndTurn("ada"))
    records = records_of(store)
    for part in records[3]["command"], records[3]["events"][0]:
        part["edition"]["format"] = format
    assert audit(sealed(records)).verdict == verdict
    if format == 99:
        records[4]["events"] = [{"type": "not_yet_invented"}]
        with pytest.raises(Unsupported, match="format 99"):
            Encounter.load(sealed(records))
