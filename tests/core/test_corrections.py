import pytest
from games import creature, every, foe, kinds, moving, picture, play, refusal, refused, start, the, where

from footfall.adapters.narration import narrate
from footfall.adapters.stores import open_store
from footfall.core import (
    Act,
    Amend,
    Batch,
    Damage,
    Encounter,
    EndTurn,
    Map,
    MemoryStore,
    Move,
    Note,
    Put,
    React,
    Redo,
    SetTrap,
    Trap,
    Undo,
    VersionTaken,
    audit,
)
from footfall.events import limits
from footfall.events.chain import SEGMENT

ADA, BRAN = creature("ada", 0, 0, controller="ann"), creature("bran", 3, 0, controller="bo")
PIT = Map(size=(16, 16), traps=(Trap((4, 0), "4d1000", repeat=True),))


def two_turns(*others, **more):
    """Ada's move is version 2, and Bran's is 5."""
    game = start(ADA, BRAN, *others, **more)
    for seat, who, to in ("ann", "ada", (1, 0)), ("bo", "bran", (2, 0)):
        play(game.seat(seat), Act(who, "walk"), Move(who, [to], id="step"), EndTurn(who))
    return game


def test_the_host_undoes_to_any_version_even_one_that_was_undone():
    game = two_turns(store=(store := MemoryStore()))
    for version in 3, 5, 0:
        assert game.submit(Undo(version)).restores == version
        assert picture(game) == picture(game.at(version))
    game.submit(Redo())
    assert picture(game) == picture(game.at(5))
    refused(game, Undo(game.version), "nothing_to_undo")
    refused(game, Undo(99), "invalid")
    refused(game.seat("bo"), Undo(4), "forbidden")
    assert audit(store)


def test_a_seat_hears_of_an_undo_across_branches_if_it_saw_either():
    game = start(ADA, foe("lurker", 9, 9, hidden=True))
    play(game, Damage("ada", 1), Undo(), Damage("lurker", 1), Undo(1))
    assert kinds(list(game.seat("ann").commits())[-1].events) == ["undone"]


def test_an_amendment_keeps_the_later_turns_and_is_one_undo():
    game = two_turns(store=(store := MemoryStore()))
    before = picture(game)
    assert game.submit(Amend(2, Move("ada", [(0, 1)]))).version == 7
    assert (where(game, "ada"), where(game, "bran"), game.state.round) == ((0, 1, 0), (2, 0, 0), 2)
    after = picture(game)
    lines = [line.text for line in narrate(game, game.transitions(), game.rules)]
    assert "amends version 2" in lines[0] and "(0, 1)" in lines[1]
    refused(game.seat("ann"), Undo(), "forbidden")
    game.submit(Undo())
    assert picture(game) == before
    game.submit(Redo())
    assert picture(game) == picture(Encounter.replay(store)) == after
    assert [kinds(report.events)[0] for report in game.seat("bo").commits(6)] == [
        "amended",
        "undone",
        "redone",
    ]
    assert audit(store)


@pytest.mark.parametrize(
    ("amendment", "code", "words"),
    [
        (Amend(2, Move("ada", [(1, 0), (2, 0)])), "conflict", "Version 6 (end_turn) would no longer hold"),
        (Amend(1), "conflict", "Version 2 (move) would no longer hold"),
        (Amend(2, Move("ada", to=(9, 9))), "too_far", "ada needs"),
        (Amend(2, Move("ada", [(0, 1)], by="bo")), "forbidden", "bo does not control ada"),
        (Amend(2, Move("ada", [(0, 1)], id="again")), "invalid", "belong to the amendment"),
        (Amend(2, Undo()), "invalid", "undo"),
        (Amend(2, by="ann"), "forbidden", "Only the host"),
        (Amend(2, expect=3), "conflict", "expected version 3"),
        (Amend(0), "invalid", "No command stands at version 0"),
        (Amend(7), "invalid", "No command stands at version 7"),
    ],
)
def test_an_amendment_that_cannot_hold_says_why(amendment, code, words):
    game = two_turns()
    assert words in refused(game, amendment, code).message
    with refusal(code):
        game.preview(amendment)


def test_notes_and_undone_commands_are_neither_amended_nor_decided_again():
    game = start(ADA)
    play(game, Damage("ada", 1), Note("a joke"), Damage("ada", 20), Undo(), Damage("ada", 300))
    for version in 2, 3, 4:
        refused(game, Amend(version), "invalid")
    assert not every("noted", game.submit(Amend(1)).events)
    assert game.state.creatures["ada"].damage == 300


def test_ids_keep_their_first_answers_and_what_was_expected_is_stale():
    game = two_turns()
    game.submit(Amend(2, Move("ada", [(0, 1)])))
    assert game.seat("ann").submit(Move("ada", [(1, 0)], id="step")).version == 2
    refused(game, Act("ada", "walk", expect=6), "conflict")
    assert game.submit(Act("ada", "walk", expect=7))


@pytest.mark.parametrize("rolls", [(), (7, 7)])
def test_later_commands_keep_their_dice_though_an_earlier_roll_is_struck(rolls):
    game = start(ADA, BRAN, map=PIT, store=(store := MemoryStore()))
    play(game, SetTrap(Trap((1, 0), "1d6")), Act("ada", "walk"), Move("ada", [(1, 0)]), EndTurn("ada"))
    rolled = the("rolled", play(game, Act("bran", "walk"), Move("bran", [(4, 0)], rolls=rolls)))
    assert the("rolled", game.submit(Amend(1)).events) == rolled
    assert the("rolled", game.submit(Amend(3, Move("ada", [(0, 1)]))).events) == rolled
    assert audit(store)


def test_the_host_may_amend_a_roll():
    game = moving(BRAN, map=PIT)
    game.submit(Move("bran", [(4, 0)]))
    game.submit(Amend(2, Move("bran", [(4, 0)], rolls=(1, 1, 1, 1))))
    assert game.state.creatures["bran"].damage == 4


def test_windows_keep_their_ids_so_answers_given_or_on_their_way_still_land():
    game = start(ADA, foe("orc", 1, 0, controller="bo"), foe("troll", 1, 1, controller="cy"))
    play(game, Damage("ada", 1), Act("ada", "walk"), Move("ada", [(0, 1), (0, 2), (0, 3)]))
    window = game.state.window.id
    game.seat("bo").submit(React("orc", False, window))
    game.submit(Amend(1))
    assert game.state.window.id == window
    assert game.seat("cy").submit(React("troll", False, window))


def test_amendments_build_on_one_another():
    game = start(ADA, store=(store := MemoryStore()))
    play(game, Damage("ada", 1), Damage("ada", 20), Amend(1, Damage("ada", 2)), Damage("ada", 300))
    for amendment, total in [
        (Amend(2, Damage("ada", 30)), 332),
        (Amend(4), 32),
        (Amend(1, Damage("ada", 3)), 33),
        (Undo(), 32),
        (Amend(4, Damage("ada", 400)), 432),
        (Amend(2), 402),
    ]:
        game.submit(amendment)
        assert game.state.creatures["ada"].damage == total
    assert "Undo it, or amend 1 again" in refused(game, Amend(3), "invalid").message
    assert "already been struck" in refused(game, Amend(2), "invalid").message
    assert audit(store)


def test_a_seat_is_told_only_what_it_may_see_of_an_amendment():
    game = start(ADA, foe("lurker", 9, 9, hidden=True))
    play(game, Put("lurker", (8, 8)), Damage("ada", 1), Put("lurker", (7, 7)), Amend(1), Undo())
    ann = game.seat("ann")
    assert [(report.events, report.restores) for report in ann.commits(3)] == [((), None)] * 2
    assert ann.at(4).transitions() == []
    game.submit(Amend(2, Batch((Damage("ada", 2), Damage("lurker", 5)))))
    (report,) = ann.commits(5)
    assert (kinds(report.events), report.restores) == (["amended", "damaged"], 1)
    assert [each.after.creatures["ada"].damage for each in ann.transitions()] == [0, 2]
    assert "lurker" not in repr(ann.transitions())


def test_an_amendment_reaches_across_snapshots_as_far_as_its_limit(tmp_path):
    with open_store(tmp_path / "games.db") as store:
        game = start(ADA, store=store)
        play(game, *[Damage("ada", 1)] * (limits.AMENDED + 1))
        refused(game, Amend(1), "limit")
        Encounter.load(store).submit(Amend(2, Damage("ada", 1001)))
        play(game, *[Note("on")] * SEGMENT)
        assert Encounter.load(store).state.creatures["ada"].damage == limits.AMENDED + 1001
        assert audit(store)


def fall_in(game):
    return the("rolled", play(game, Put("bran", (3, 0)), Move("bran", [(4, 0)]))).faces


def test_a_fork_of_a_fork_is_saved_as_a_game_that_audits_and_has_dice_of_its_own():
    game = moving(BRAN, map=PIT, store=(store := MemoryStore()))
    rolls = [fall_in(game), fall_in(fork := game.fork()), fall_in(fork := fork.fork())]
    saved = fork.save_as(store, "other")
    assert (saved.id, picture(saved)) == ("other", picture(fork))
    assert [event.faces for commit in saved.commits() for event in every("rolled", commit.events)] == rolls
    assert fall_in(saved) != fall_in(fork)
    fall_in(Encounter.replay(store, "other", version=3).save_as(store, "earlier"))
    assert all(audit(store, id) for id in ("game", "other", "earlier"))
    with pytest.raises(VersionTaken, match="already holds 'game'"):
        fork.save_as(store, "game")


def test_a_long_game_is_saved_with_its_ids():
    game = start(ADA)
    play(game, *(Damage("ada", 1, id=str(n)) for n in range(SEGMENT + 5)))
    saved = game.save_as(store := MemoryStore(), "other")
    assert saved.submit(Damage("ada", 1, id="3")).version == 4
    assert audit(store, head=saved.hash)
