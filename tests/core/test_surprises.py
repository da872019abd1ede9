"""A seat cannot find what is hidden by sending a command that would be refused because of it."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, where

from footfall.core import Act, Batch, MemoryStore, Move, SetTrap, Trap, Undo, audit

ADA = creature("ada", 0, 0, controller="ann")
PROBE = Batch((Move("ada", [(1, 0), (2, 0), (3, 0)]), Move("ada", [(4, 0)])), by="ann")


@pytest.mark.parametrize(
    ("lurkers", "traps", "met", "at"),
    [([foe("imp", 2, 0, hidden=True)], [], "revealed", 1), ([], [(2, 0)], "trap_triggered", 2)],
)
def test_a_batch_stands_as_far_as_what_it_runs_into(lurkers, traps, met, at):
    store = MemoryStore()
    game = moving(ADA, *lurkers, store=store)
    play(game, *(SetTrap(Trap(column, hidden=True)) for column in traps))
    assert kinds(play(game, PROBE)) == ["moved", met]
    assert where(game, "ada") == (at, 0, 0)
    refused(game, Undo(by="ann"), "forbidden")
    assert audit(store)


def test_a_batch_that_fails_in_plain_sight_is_still_refused_whole():
    game = moving(ADA, foe("imp", 2, 0, hidden=True), map=grid("....#"))
    refused(game, PROBE, "blocked")


def test_a_flier_that_meant_to_land_finds_who_is_under_it():
    game = start(creature("ada", 0, 0, 1, fly=12, controller="ann"), foe("imp", 0, 0, hidden=True))
    assert kinds(play(game, Act("ada", "walk", mode="walk", by="ann"))) == ["revealed", "upkeep_waived"]
    assert (game.state.phase, where(game, "ada")) == ("ready", (0, 0, 1))
