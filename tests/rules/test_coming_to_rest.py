"""Where a creature ends up when it falls, is forced along or is stopped inside another."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import (
    Act,
    Change,
    Drop,
    Halt,
    Map,
    Move,
    Paint,
    Pull,
    Push,
    Put,
    React,
    Resolve,
    Slide,
    Teleport,
    Trap,
)
from footfall.events.moves import Displaced, Fell, Retreated

ADA, PAL = creature("ada", 0, 0), creature("pal", 1, 0)


def falls_to(at, *taken, map):
    others = [creature(f"c{n}", *column) for n, column in enumerate(taken)]
    game = start(creature("ada", *at, 2, fly=6), *others, map=map, upkeep="none")
    return the("fell", play(game, Drop("ada"))).to[:2]


def test_a_fall_onto_a_crowd_takes_the_nearest_free_square_with_ties_by_row_and_then_column():
    order = [(2, 1), (2, 0), (1, 1), (3, 1), (2, 2), (1, 0), (3, 0), (1, 2), (3, 2), (0, 1), (4, 1)]
    assert [falls_to((2, 1), *order[:n], map=Map(size=(5, 3))) for n in range(len(order))] == order


def test_a_fall_keeps_to_its_own_side_of_a_wall_while_there_is_room_there():
    map = grid(".#...")
    assert falls_to((2, 0), (2, 0), (3, 0), map=map) == (4, 0)
    assert falls_to((2, 0), (2, 0), (3, 0), (4, 0), map=map) == (0, 0)
    assert falls_to((1, 0), (1, 0), map=grid("...", walls=[((1, 0), (1, 1))])) == (2, 0)


def test_a_fall_with_no_free_square_anywhere_is_refused():
    game = start(creature("ada", 1, 0, 2, fly=6), PAL, map=grid("#."), upkeep="none")
    assert refused(game, Drop("ada"), "occupied").square == (1, 0, 2)


def test_a_fall_that_is_turned_aside_onto_higher_ground_has_no_height():
    game = start(creature("ada", 1, 0, 1, fly=6), PAL, map=grid("3."), upkeep="none")
    assert play(game, Drop("ada")) == [Fell("ada", (0, 0, 3), 0)]


@pytest.mark.parametrize(("speeds", "mode"), [({"walk": 9}, "fly"), ({"fly": 0}, "walk")])
def test_a_flier_moving_at_floor_level_lands_when_it_loses_its_flight(speeds, mode):
    game = start(creature("ada", 0, 0, fly=6))
    play(game, Act("ada", "walk", "fly"), Change("ada", speeds=speeds))
    assert game.state.creatures["ada"].mode == mode


@pytest.mark.parametrize("traps", [False, True])
def test_a_flier_teleported_onto_a_trap_lands_and_springs_it_only_if_teleports_do(traps):
    game = start(creature("ada", 0, 0, 2, fly=6), map=grid(".^"), upkeep="none", teleport_traps=traps)
    assert kinds(play(game, Teleport("ada", (1, 0)))) == ["teleported", "landed", *["trap_triggered"] * traps]


@pytest.mark.parametrize("height", [0, 1])
def test_traps_that_throw_a_creature_at_each_other_spring_once_each(height):
    traps = [
        Trap((1, 0), repeat=True, teleport=(3, 0, height)),
        Trap((3, 0), repeat=True, teleport=(1, 0, height)),
    ]
    game = moving(ADA, map=grid("....", traps=traps), teleport_traps=True)
    assert len(every("trap_triggered", play(game, Move("ada", [(1, 0)])))) == 2
    assert where(game, "ada") == (1, 0, 0)


def test_a_flier_that_is_slid_over_a_trap_does_not_spring_it():
    game = start(creature("ada", 0, 0, fly=6), map=grid(".^.."))
    assert play(game, Act("ada", "walk", "fly"), Slide("ada", (1, 0), 3))[2:] == [
        Displaced("ada", "slide", ((1, 0, 0), (2, 0, 0), (3, 0, 0)))
    ]


def test_a_push_past_no_trap_is_one_event():
    events = play(start(ADA, PAL, map=grid(".....^")), Push("ada", "pal", 2))
    assert events == [Displaced("pal", "push", ((2, 0, 0), (3, 0, 0)))]


@pytest.mark.parametrize(
    ("rows", "others", "command"),
    [
        ("22..#", [], Push("ada", "pal", 5)),
        ("22..2", [creature("cy", 4, 0)], Slide("pal", (1, 0), 5)),
        ("22..2", [creature("cy", 4, 0)], Push("ada", "pal", 5)),
    ],
    ids=["a wall", "a creature", "a creature that cannot move"],
)
def test_whoever_is_forced_off_a_ledge_falls_where_it_is_stopped(rows, others, command):
    assert the("fell", play(start(ADA, PAL, *others, map=grid(rows)), command)) == Fell("pal", (3, 0, 0), 2)


def test_a_creature_met_by_a_pull_goes_along_its_own_line_to_the_source():
    game = start(ADA, creature("pal", 4, 2), creature("cy", 3, 2))
    assert play(game, Pull("ada", "pal", 1)) == [
        Displaced("cy", "pull", ((2, 1, 0),)),
        Displaced("pal", "pull", ((3, 2, 0),)),
    ]


def test_a_pull_ends_beside_its_source():
    game = start(ADA, creature("pal", 4, 0))
    assert play(game, Pull((1, 0), "pal", 9)) == [Displaced("pal", "pull", ((3, 0, 0), (2, 0, 0)))]


def test_a_push_cuts_a_corner_only_where_steps_do():
    for corners, end in (False, (0, 0, 0)), (True, (1, 1, 0)):
        game = start(ADA, map=grid(".#", ".."), corners=corners)
        game.submit(Slide("ada", (1, 1), 1))
        assert where(game, "ada") == end


THROUGH = Move("ada", [(1, 0), (2, 0), (3, 0)])


def test_a_mover_halted_by_a_reaction_inside_an_ally_goes_back():
    game = moving(ADA, creature("pal", 2, 0), foe("orc", 3, 1))
    assert the("retreated", play(game, THROUGH, React("orc", True, halt=True))) == Retreated(
        "ada", (1, 0, 0), "walk"
    )


def test_a_mover_halted_by_a_trap_inside_an_ally_goes_back():
    game = moving(ADA, creature("pal", 2, 0), map=grid("....", traps=[Trap((2, 0), halt=True)]))
    assert the("retreated", play(game, THROUGH)) == Retreated("ada", (1, 0, 0), "walk")


def test_a_mover_stuck_in_an_ally_by_a_hidden_creature_goes_back():
    game = moving(
        creature("ada", 0, 0, walk=4), creature("pal", 2, 0), foe("orc", 3, 0, hidden=True), map=grid(".,...")
    )
    events = play(game, THROUGH)
    assert (the("retreated", events).to, the("move_closed", events).cause) == ((1, 0, 0), "stuck")


def test_a_flier_whose_last_free_square_is_walled_up_is_set_on_the_nearest_floor():
    game = start(creature("ada", 0, 0, fly=6), PAL, map=grid("..."))
    events = play(game, Act("ada", "walk", "fly"), Move("ada", [(1, 0)]), Paint((0, 0), "#"), Halt("ada"))
    assert the("retreated", events) == Retreated("ada", (2, 0, 0), "walk")


def test_a_path_that_is_closed_while_it_waits_keeps_the_answer_and_drops_the_rest():
    game = moving(ADA, foe("orc", 1, 0))
    play(game, Move("ada", [(0, 1), (0, 2)]), Paint((0, 2), "#"))
    assert kinds(play(game, React("orc", False))) == ["reaction_answered", "move_resumed"]
    assert (where(game, "ada"), game.state.left) == ((0, 0, 0), 6)


@pytest.mark.parametrize(("put", "phase"), [((0, 0, 2), "moving"), ((3, 0, 2), "ready")])
def test_a_climb_opens_only_if_there_is_still_a_hold_when_the_ruling_comes(put, phase):
    game = start(creature("ada", 0, 0, fly=6), map=grid(".#.."), upkeep="none")
    play(game, Act("ada", "climb"), Put("ada", put), Resolve("ada", True))
    assert game.state.phase == phase


def test_a_trap_that_halts_a_push_at_the_foot_of_a_wall_leaves_nobody_hurt():
    events = play(start(ADA, PAL, map=grid("...#", traps=[Trap((2, 0), halt=True)])), Push("ada", "pal", 5))
    assert kinds(events) == ["displaced", "trap_triggered"]


def test_a_slide_up_from_the_floor_keeps_its_upward_part():
    assert the("displaced", play(start(ADA), Slide("ada", (1, 0, 1), 1))).path == ((1, 0, 1),)


def test_a_halting_trap_that_is_landed_on_in_mid_path_ends_the_path():
    game = start(creature("ada", 0, 0, fly=6), map=grid("...", traps=[Trap((1, 0), halt=True)]))
    play(game, Act("ada", "walk", "fly"), Move("ada", [(1, 0), "walk", (2, 0)]))
    assert (where(game, "ada"), game.state.phase) == ((1, 0, 0), "ready")


def test_a_drop_onto_a_creature_at_the_height_of_the_ledge_has_no_way_out():
    game = moving(creature("ada", 0, 0, fly=6), creature("pal", 1, 0, 2, fly=6), map=grid("2.."))
    refused(game, Drop("ada", (1, 0)), "no_way_out")


def test_a_path_is_checked_whole_from_the_square_after_a_switch():
    game = moving(creature("ada", 0, 0, fly=6), map=grid(".^.#"))
    game.submit(Move("ada", ["fly", (1, 0), (2, 0)]))
    assert (where(game, "ada"), game.state.left) == ((2, 0, 0), 3)
    paused = moving(creature("ada", 0, 0, fly=6), foe("orc", 0, 1), map=grid("..#", "..."))
    refused(paused, Move("ada", [(1, 0), "fly", (2, 0)]), "blocked")
