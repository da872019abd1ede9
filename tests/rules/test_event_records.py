"""An event says whom it concerns, by how much and why: an audit has nothing else to go on."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, start, the

from footfall.core import (
    Act,
    Adjust,
    Change,
    Damage,
    EndTurn,
    Enter,
    Halt,
    Move,
    Note,
    Paint,
    Push,
    Put,
    React,
    Remove,
    Resolve,
    Stop,
    Teleport,
    Trap,
)
from footfall.events.changes import Noted
from footfall.events.moves import Collided, Displaced, Fell, Moved, UpkeepWaived
from footfall.events.reactions import Ruled, Ruling, RulingRequested
from footfall.events.turns import ActionTaken, Damaged, MoveClosed, PoolChanged, Rolled
from footfall.events.values import Term

ADA, PAL, ORC = creature("ada", 0, 0), creature("pal", 1, 0), foe("orc", 1, 0, controller="bob")


@pytest.mark.parametrize(
    ("command", "cause", "abandoned"),
    [
        (Stop("ada"), "stop", 4),
        (EndTurn("ada"), "end_turn", 4),
        (Halt("ada"), "halted", 4),
        (Remove("ada"), "removed", 4),
        (Change("ada", can_move=False), "unable", 4),
        (Change("ada", speeds={"walk": 0}), "unable", 4),
        (Change("ada", speeds={"walk": 1}), "spent", 4),
        (Put("ada", (5, 5, 2)), "placed", 4),
        (Teleport("ada", (5, 5, 2)), "fell", 4),
    ],
)
def test_a_closed_move_gives_its_cause_and_the_metres_covered_and_abandoned(command, cause, abandoned):
    game = moving(creature("ada", 0, 0, fly=3), creature("pal", 9, 9))
    game.submit(Move("ada", [(1, 0), (2, 0)]))
    assert the("move_closed", play(game, command)) == MoveClosed("ada", cause, 2, abandoned)


def test_a_mover_whose_way_out_is_walled_up_is_stuck():
    game = moving(creature("ada", 0, 0, walk=2), PAL, map=grid(",.."))
    game.submit(Move("ada", [(1, 0)]))
    assert the("move_closed", play(game, Paint((2, 0), "#"))) == MoveClosed("ada", "stuck", 1, 1)


@pytest.mark.parametrize(("count", "carry"), [("action", 0), ("turn", 1)])
def test_half_a_diagonal_is_carried_only_where_the_count_runs_through_the_turn(count, carry):
    events = play(moving(ADA, diagonal_count=count), Move("ada", [(1, 1)]), Stop("ada"))
    assert the("move_closed", events).carry == carry


def test_an_action_records_its_price_label_and_target():
    events = play(start(ADA, ORC), Act("ada", "other", seconds=2, label="taunt", target="orc"))
    assert events == [ActionTaken("ada", "other", {"seconds": 2}, "taunt", "orc")]


def test_a_step_names_what_made_it_difficult_and_a_plain_stretch_names_nothing():
    rough = play(moving(ADA, map=grid("..,.~")), Move("ada", [(1, 0), (2, 0), (3, 0), (4, 0)]))
    assert the("moved", rough).causes == ("", "terrain", "", "water")


def test_each_part_of_an_interrupted_path_has_its_own_prices_cost_and_causes():
    game = moving(creature("ada", 0, 0, walk=9), map=grid("....", "....", "..^.", "..,.", "..^.", "..,."))
    game.submit(Move("ada", [(1, 1)]))
    assert every("moved", play(game, Move("ada", [(2, 2), (2, 3), (2, 4), (2, 5)]))) == [
        Moved("ada", ((2, 2, 0),), (3,), 2),
        Moved("ada", ((2, 3, 0), (2, 4, 0)), (4, 2), 3, ("terrain", "")),
        Moved("ada", ((2, 5, 0),), (4,), 2, ("terrain",)),
    ]


def test_a_trap_records_its_roll_its_kind_of_damage_and_its_halt():
    game = moving(ADA, map=grid("...", traps=[Trap((1, 0), "1d6", "acid", halt=True)]))
    assert play(game, Move("ada", [(1, 0), (2, 0)], rolls=[4]))[2:] == [
        Rolled("ada", "1d6", (4,), 4, "trap", 1),
        Damaged("ada", 4, "acid", "trap"),
        MoveClosed("ada", "trap", 1, 5),
    ]


def test_a_fall_records_each_roll_and_their_sum():
    assert play(start(ADA, fall_damage="1d6"), Teleport("ada", (0, 0, 2), rolls=[3, 5]))[1:] == [
        Fell("ada", (0, 0, 0), 2),
        Rolled("ada", "1d6", (3,), 3, "fall", 1),
        Rolled("ada", "1d6", (5,), 5, "fall", 1),
        Damaged("ada", 8, "vital", "fall"),
    ]


def test_a_collision_records_the_force_the_obstacle_and_the_roll():
    assert play(start(ADA, PAL, map=grid("...#")), Push("ada", "pal", 4, rolls=[7])) == [
        Displaced("pal", "push", ((2, 0, 0),)),
        Collided("pal", (3, 0, 0), 3),
        Rolled("pal", "1d10", (7,), 7, "collision", 1),
        Damaged(
            "pal", 10, "vital", "collision", False, (Term(7, "rolled"), Term(3, "for the distance left"))
        ),
    ]


def test_a_creature_that_is_met_is_moved_by_the_same_force():
    events = play(start(ADA, PAL, creature("cy", 2, 0)), Push("ada", "pal", 3))
    assert events == [Displaced("cy", "push", ((3, 0, 0),)), Displaced("pal", "push", ((2, 0, 0),))]


def test_the_hosts_damage_adjustments_and_notes_are_recorded_as_given():
    note = Note("winded", "status", "ada", {"rounds": 2}, secret=True)
    assert play(start(ADA), Damage("ada", 3, "fire"), Adjust("ada", "seconds", -9), note) == [
        Damaged("ada", 3, "fire", "host"),
        PoolChanged("ada", "seconds", -6, "host"),
        Noted("status", "winded", "ada", {"rounds": 2}, secret=True),
    ]


def test_a_seats_reaction_asks_for_a_ruling_which_may_hurt_and_halt():
    game = moving(ADA, ORC)
    game.submit(Move("ada", [(0, 1)]))
    asked = the("ruling_requested", play(game, React("orc", True, by="bob")))
    assert asked == RulingRequested("orc", Ruling("orc", "reaction", "ada"))
    assert play(game, Resolve("orc", True, halt=True, damage=2))[:3] == [
        Ruled("orc", "reaction", True),
        Damaged("ada", 2, "vital", "reaction"),
        MoveClosed("ada", "halted", 0, 6),
    ]


def test_a_failed_entry_records_the_ruling_and_the_metres_lost():
    events = play(moving(ADA, ORC, map=grid(".,.")), Enter("ada", "orc", False))
    lost = the("move_adjusted", events)
    assert the("ruled", events) == Ruled("ada", "enter", False)
    assert (lost.who, lost.by, lost.cause) == ("ada", -2, "enter")


def test_a_change_of_speed_records_the_metres_gained():
    gained = the("move_adjusted", play(moving(ADA), Change("ada", speeds={"walk": 10})))
    assert (gained.who, gained.by, gained.cause) == ("ada", 4, "change")


def test_a_flier_over_another_creature_is_let_off_its_upkeep_by_name():
    events = play(start(creature("ada", 1, 0, 1, fly=6), PAL), EndTurn("ada"))
    assert (events[0], kinds(events[1:])) == (UpkeepWaived("ada"), ["turn_ended", "turn_started"])
