"""A seat cannot find what is hidden, or the dice to come, by sending a command that is refused."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refused, scenario, start, where

from footfall.core import (
    Act,
    Batch,
    Encounter,
    MemoryStore,
    Move,
    Refused,
    SetTrap,
    Trap,
    Travel,
    Undo,
    audit,
)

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


def test_whether_a_batch_is_refused_does_not_depend_on_the_dice():
    stats = {"speed": 30, "world_dice": "1d20", "endurance": 20}
    game = scenario(creature("ada", 0, 0, speeds={}, stats=stats, controller="ann"), rules="norova")
    hour = Travel(("ada",), "hour", activity="run")
    legs = set()
    for seed in map(str, range(40)):
        try:
            commit = Encounter.start(game, seed=seed).submit(Batch((hour, hour), by="ann"))
            legs.add(kinds(commit.events).count("travelled"))
        except Refused:
            legs.add(0)
    assert legs in ({0}, {1, 2})
