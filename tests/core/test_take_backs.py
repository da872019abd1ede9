import pytest
from games import creature, foe, moving, play, refused, where

from footfall.core import Act, Encounter, EndTurn, Enter, MemoryStore, Move, Redo, Stop, Undo, audit

ADA = creature("ada", 0, 0, controller="ann")
EAST, FURTHER, SOUTH = Move("ada", [(1, 0)]), Move("ada", [(2, 0)]), Move("ada", [(0, 1)])


def test_a_run_of_undos_is_the_one_take_back_of_a_turn_and_outlasts_a_restart():
    game = moving(ADA, store=(store := MemoryStore()))
    play(game.seat("ann"), EAST, FURTHER, Undo(), Undo(), SOUTH)
    ann = Encounter.load(store).seat("ann")
    assert "no take-back left" in refused(ann, Undo(), "forbidden").message
    assert not ann.can_undo() and Undo() not in ann.legal()
    play(ann, EndTurn("ada"), Act("ada", "walk"), EAST, Undo())
    assert where(ann, "ada") == (0, 1, 0) and audit(store)


def test_the_host_has_no_limit_and_gives_none_back():
    game = moving(ADA)
    play(game.seat("ann"), EAST, Undo())
    play(game, *[SOUTH, Undo()] * 3)
    play(game.seat("ann"), SOUTH)
    refused(game.seat("ann"), Undo(), "forbidden")


def test_what_moved_nobody_is_undone_for_free():
    ann = moving(ADA).seat("ann")
    play(ann, *[Stop("ada"), Undo()] * 3, EAST, Undo(), Stop("ada"), Undo())
    assert ann.state.left == 6


def test_making_others_wait_counts_and_a_redo_gives_nothing_back():
    ann = moving(ADA, foe("orc", 1, 0)).seat("ann")
    play(ann, Enter("ada", "orc"), Undo(), Redo())
    refused(ann, Undo(), "forbidden")


@pytest.mark.parametrize("allowed", [0, 3])
def test_the_option_sets_the_number(allowed):
    ann = moving(ADA, take_backs=allowed).seat("ann")
    play(ann, *[EAST, Undo()] * allowed, EAST)
    refused(ann, Undo(), "forbidden")
