"""A refusal has the code of its rule, and points at the square and the figures that broke it."""

import pytest
from games import creature, foe, grid, moving, play, refusal, refused, start

from footfall.core import (
    Act,
    Change,
    Drop,
    EndTurn,
    Enter,
    Move,
    Put,
    React,
    Resolve,
    Stop,
    Switch,
    Teleport,
)

ADA, PAL = creature("ada", 0, 0), creature("pal", 1, 0)
BIRD = creature("ada", 0, 0, 3, fly=12, swim=6, climb=6)


def facts(refusal):
    return refusal.square, refusal.needed, refusal.left


@pytest.mark.parametrize(
    "command",
    [
        Act("ada", "walk", seconds=3),
        Act("ada", "walk", success=True),
        Act("ada", "walk", area=(0, 0)),
        Act("ada", "walk", target="nobody"),
        Act("ada", "other", seconds=1, hold=True),
    ],
    ids=["seconds", "success", "area", "target", "hold"],
)
def test_an_action_takes_no_field_that_does_not_fit_it(command):
    refused(start(ADA), command, "invalid")


def test_an_action_may_state_the_seconds_that_it_takes_anyway():
    game = start(ADA)
    game.submit(Act("ada", "walk", seconds=2))
    assert (game.state.seconds, game.state.left) == (4, 6)


def test_an_action_that_cannot_be_paid_for_gives_its_price_and_what_is_left():
    game = start(ADA)
    game.submit(Act("ada", "other", seconds=4))
    assert facts(refused(game, Act("ada", "run"), "action_unavailable")) == (None, 3, 2)


def test_an_action_within_a_move_gives_the_metres_left():
    assert refused(moving(ADA), Act("ada", "step"), "action_unfinished").left == 6


def test_a_move_before_any_action_has_no_metres():
    assert refused(start(ADA), Move("ada", [(1, 0)]), "no_movement").left == 0


def test_only_the_mover_continues_an_open_move():
    game = moving(ADA, PAL)
    refused(game, Move("pal", [(2, 0)]), "not_your_turn")
    refused(game, Stop("pal"), "not_your_turn")


@pytest.mark.parametrize(
    "command",
    [
        Move("ada", [(1, 0)], safe=True),
        Move("ada", [(1, 0)], switching=True),
        Move("ada", [(1, 0), "drop"]),
        Move("ada", ["drop", (1, 0), (2, 0)]),
        Move("ada", ["drop", "walk"]),
        Move("ada", ["soar", (1, 0)]),
        Switch("ada", "walk"),
    ],
    ids=["safe", "switching", "drop to nowhere", "past a drop", "drop to a mode", "no mode", "same mode"],
)
def test_a_malformed_path_is_invalid(command):
    refused(moving(ADA), command, "invalid")


@pytest.mark.parametrize(
    ("to", "code", "square"),
    [
        ((0, 0), "invalid", (0, 0, 0)),
        ((1, 0), "occupied", (1, 0, 0)),
        ((3, 0), "blocked", (3, 0, 0)),
        ((4, 0), "no_route", (4, 0, 0)),
        ((2, 0, 2), "no_footing", (2, 0, 2)),
    ],
)
def test_a_goal_without_a_way_is_named(to, code, square):
    assert refused(moving(ADA, PAL, map=grid("...#.")), Move("ada", to=to), code).square == square


def test_a_goal_too_far_gives_the_price_of_the_whole_way():
    assert facts(refused(moving(ADA), Move("ada", to=(9, 0)), "too_far")) == ((9, 0, 0), 9, 6)


@pytest.mark.parametrize("order", [Teleport, Put])
@pytest.mark.parametrize(("x", "code"), [(1, "occupied"), (2, "blocked")])
def test_a_square_that_is_not_free_is_named(order, x, code):
    assert refused(start(ADA, PAL, map=grid("..#")), order("ada", (x, 0)), code).square == (x, 0, 0)


def test_a_teleport_out_of_range_gives_the_distance_and_the_range():
    assert facts(refused(start(ADA), Teleport("ada", (6, 4), 7), "too_far")) == ((6, 4, 0), 8, 7)


def test_a_step_two_squares_up_is_blocked_by_the_cliff_and_one_down_has_no_footing():
    refused(moving(ADA, map=grid(".2")), Move("ada", [(1, 0)]), "blocked")
    refused(moving(ADA, map=grid("2.")), Move("ada", [(1, 0)]), "no_footing")
    refused(moving(creature("ada", 1, 1), map=grid("...", ".2.")), Move("ada", [(1, 0)]), "no_footing")
    refused(moving(ADA, map=grid("..2")), Move("ada", [(2, 0)]), "not_adjacent")
    refused(moving(BIRD, upkeep="none"), Move("ada", [(0, 0, 5)]), "not_adjacent")


def test_a_switch_that_leaves_nothing_gives_what_it_needs_and_the_new_grant():
    game = moving(creature("ada", 0, 0, fly=3))
    game.submit(Move("ada", [(1, 0), (2, 0), (3, 0), (4, 0)]))
    assert facts(refused(game, Switch("ada", "fly"), "speed_spent")) == ((4, 0, 0), 5, 3)


def test_a_mode_that_would_not_hold_a_creature_is_refused_where_it_is():
    game = start(BIRD, upkeep="none")
    assert refused(game, Act("ada", "walk", "climb"), "no_footing").square == (0, 0, 3)
    game.submit(Act("ada", "walk"))
    assert refused(game, Switch("ada", "swim"), "no_footing").square == (0, 0, 3)


def test_holding_altitude_opens_in_flight_and_needs_a_grant_of_the_upkeep():
    game = start(BIRD)
    refused(game, Act("ada", "walk", "walk", hold=True), "mode_unavailable")
    assert facts(refused(game, Act("ada", "step", hold=True), "too_far")) == (None, 2, 1)


def test_the_climb_action_opens_in_its_own_mode_beside_a_wall():
    refused(start(ADA, map=grid(".#")), Act("ada", "climb", "walk"), "mode_unavailable")
    assert refused(start(ADA), Act("ada", "climb"), "no_footing").square == (0, 0, 0)


def test_there_is_no_letting_go_on_the_floor():
    assert refused(start(PAL), Drop("pal"), "invalid").square == (1, 0, 0)


def test_a_refusal_to_pass_names_the_square_of_the_creature_in_the_way():
    into = Move("ada", [(1, 0)])
    assert refused(moving(ADA, foe("orc", 1, 0)), into, "enemy_in_the_way").square == (1, 0, 0)
    costly = moving(creature("ada", 0, 0, walk=2), PAL, map=grid(",.,"))
    assert facts(refused(costly, into, "no_way_out")) == ((1, 0, 0), None, 1)
    game = moving(ADA, PAL)
    game.submit(into)
    assert refused(game, EndTurn("ada"), "inside_creature").square == (1, 0, 0)


def test_a_switch_inside_a_creature_must_leave_a_way_out():
    game = moving(creature("ada", 0, 0, walk=3, swim=3), PAL)
    game.submit(Move("ada", [(1, 0)]))
    assert refused(game, Switch("ada", "swim"), "no_way_out").square == (1, 0, 0)


def test_entering_an_enemys_square_needs_the_rule_a_neighbour_and_the_price_of_the_step():
    orc = foe("orc", 3, 0)
    refused(moving(ADA, orc, enter=False), Enter("ada", "orc"), "action_unavailable")
    game = moving(creature("ada", 0, 0, walk=3), orc, map=grid("...,."))
    assert refused(game, Enter("ada", "orc"), "not_adjacent").square == (3, 0, 0)
    game.submit(Move("ada", [(1, 0), (2, 0)]))
    assert facts(refused(game, Enter("ada", "orc"), "too_far")) == ((3, 0, 0), 2, 1)


@pytest.mark.parametrize("effect", [{"halt": True}, {"damage": 1}])
def test_a_reaction_that_is_declined_neither_halts_nor_hurts(effect):
    game = moving(ADA, foe("orc", 1, 0))
    game.submit(Move("ada", [(0, 1)]))
    refused(game, React("orc", False, **effect), "invalid")


def test_a_ruling_is_given_only_when_it_is_awaited():
    refused(start(ADA), Resolve("ada", True), "not_awaited")


def test_a_route_is_refused_where_the_only_way_provokes():
    game = moving(ADA, foe("orc", 2, 1), map=grid(".....", "##.##"))
    with refusal("no_route"):
        game.route("ada", (4, 0), safe=True)
    refused(game, Move("ada", to=(4, 0), safe=True, switching=True), "no_route")
    play(game, Change("orc", can_react=False), Move("ada", to=(4, 0), safe=True))
    assert game.state.left == 2
