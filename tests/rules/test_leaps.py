"""Jumps and teleports that a move pays for: where they may end, what they clear, and what they provoke."""

import pytest
from games import creature, foe, grid, kinds, play, refusal, refused, start, the, where

from footfall.core import Act, Door, Jump, Map, Move, Posture, React, Resolve, Stop, Teleport
from footfall.events.journeys import Checked
from footfall.events.turns import MoveClosed, Rolled
from footfall.events.values import Term


def leaping(mode, *others, at=(0, 0), speed=5, size=1, **more):
    hero = creature("ada", *at, speeds={"walk": speed, mode: speed}, size=size)
    game = start(hero, *others, rules="metanoia", **more)
    game.submit(Act("ada", "move", mode))
    return game


def athlete(*others, at=(0, 0), height=0, **more):
    """Strength 18 jumps 5 m long and 2 m high from a standstill."""
    hero = creature("ada", *at, walk=20, stats={"strength": 18, "height": height})
    game = start(hero, *others, rules="acidquest", **more)
    game.submit(Act("ada", "move"))
    return game


@pytest.mark.parametrize(
    ("mode", "to", "code", "square"),
    [
        ("jump", (0, 0), "invalid", (0, 0, 0)),
        ("jump", (1, 0), "occupied", (1, 0, 0)),
        ("jump", (3, 0), "blocked", (3, 0, 0)),
        ("jump", (4, 0), "blocked", (3, 0, 0)),
        ("teleport", (4, 0), "out_of_sight", (4, 0, 0)),
    ],
)
def test_a_refused_leap_names_the_square_at_fault(mode, to, code, square):
    game = leaping(mode, creature("pal", 1, 0), map=grid("...#."))
    assert refused(game, Move("ada", [to]), code).square == square


def test_a_leap_too_far_gives_its_price_and_what_is_left():
    far = refused(leaping("jump"), Jump("ada", (7, 0)), "too_far")
    assert (far.square, far.needed, far.left) == ((7, 0, 0), 7, 5)


def test_a_leap_lands_on_the_floor_of_its_own_column():
    game = leaping("jump", map=grid("...", "..2", "..."))
    game.submit(Jump("ada", (2, 1)))
    assert (where(game, "ada"), game.state.left) == ((2, 1, 2), 3)


def test_a_teleport_sees_through_a_closed_window_that_stops_a_jump():
    map = grid("...", doors=[Door("pane", ((1, 0), (1, 1)), window=True)])
    refused(leaping("jump", map=map), Jump("ada", (2, 0)), "blocked")
    assert kinds(play(leaping("teleport", map=map), Teleport("ada", (2, 0)))) == ["teleported"]


def test_a_jump_pays_for_the_height_of_the_ground_that_it_clears():
    for rows in ".4..", "..4.":
        assert the("jumped", play(leaping("jump", map=grid(rows)), Jump("ada", (3, 0)))).cost == 4


@pytest.mark.parametrize(("ceiling", "clears"), [(1, False), (2, True)])
def test_a_large_jumper_needs_room_for_its_whole_body_above_a_creature(ceiling, clears):
    game = leaping("jump", creature("pal", 2, 0), size=2, map=Map(size=(6, 2), ceiling=ceiling))
    assert ((3, 0, 0) in game.reachable("ada")) == clears


def test_a_leaper_reaches_as_far_as_it_has_left_in_every_direction_but_not_onto_others():
    game = leaping("jump", creature("pal", 4, 4), at=(2, 3), speed=3, map=Map(size=(7, 7)))
    game.submit(Jump("ada", (3, 3)))
    ring = {(x, y, 0): max(abs(x - 3), abs(y - 3)) for x in range(1, 6) for y in range(1, 6)}
    del ring[3, 3, 0], ring[4, 4, 0]
    assert dict(game.reachable("ada")) == ring


@pytest.mark.parametrize(("x", "cost", "affordable"), [(5, 3, True), (6, 4, False)])
def test_a_leapers_route_is_one_leap_priced_from_what_it_has_spent(x, cost, affordable):
    game = leaping("jump")
    game.submit(Jump("ada", (2, 0)))
    route = game.route("ada", (x, 0))
    assert (route.path, route.cost, route.affordable) == (((x, 0, 0),), cost, affordable)


@pytest.mark.parametrize("goal", [(4, 6, 0), (6, 4, 0), (1, 3, 0), (3, 1, 0)])
def test_a_search_for_one_square_is_open_to_a_leaper_too_fast_to_list_them_all(goal):
    game = leaping("jump", at=(3, 3), speed=200, map=Map(size=(120, 120)))
    with refusal("limit"):
        game.reachable("ada")
    assert game.route("ada", goal, safe=True).path == (goal,)


def test_a_teleport_is_safe_where_a_jump_provokes():
    assert (0, 3, 0) in leaping("teleport", foe("orc", 1, 0)).reachable("ada", safe=True)
    assert (0, 3, 0) not in leaping("jump", foe("orc", 1, 0)).reachable("ada", safe=True)


def test_a_path_goes_on_past_a_jump_that_was_paused():
    game = leaping("jump", foe("orc", 1, 0))
    game.submit(Move("ada", [(0, 3), "walk", (0, 4)]))
    assert kinds(play(game, React("orc", False)))[2:] == ["jumped", "mode_switched", "moved"]
    assert (where(game, "ada"), game.state.left) == ((0, 4, 0), 1)


def test_a_teleport_that_is_given_a_range_is_the_hosts_and_spends_nothing():
    game = leaping("teleport")
    game.submit(Teleport("ada", (9, 0), 9))
    assert (where(game, "ada"), game.state.left) == ((9, 0, 0), 5)


def test_a_jump_by_muscle_provokes_and_is_taken_after_the_answer():
    game = athlete(foe("orc", 1, 0))
    assert kinds(play(game, Jump("ada", (0, 3)))) == ["move_paused", "reaction_offered"]
    game.submit(React("orc", False))
    assert (where(game, "ada"), game.state.left) == ((0, 3, 0), 17)


@pytest.mark.parametrize(("y", "phase"), [(2, "moving"), (3, "reaction")])
def test_disengaging_covers_a_jump_of_two_metres(y, phase):
    game = athlete(foe("orc", 1, 0))
    play(game, Act("ada", "disengage"), Jump("ada", (0, y)))
    assert game.state.phase == phase


def test_a_jump_by_muscle_that_spends_the_last_metre_closes_the_move():
    game = start(creature("ada", 0, 0, walk=3, stats={"strength": 18}), rules="acidquest")
    assert kinds(play(game, Act("ada", "move"), Jump("ada", (3, 0))))[-2:] == ["jumped", "move_closed"]


def test_a_jump_by_muscle_starts_from_the_floor():
    game = athlete(map=grid("#..", "..."), at=(1, 0))
    game.submit(Move("ada", ["climb", (1, 0, 1)]))
    assert refused(game, Jump("ada", (2, 0)), "no_footing").square == (1, 0, 1)


def test_a_jump_by_muscle_off_a_ledge_ends_in_a_fall():
    assert the("fell", play(athlete(map=grid("3...")), Jump("ada", (2, 0)))).height == 3


def test_the_reach_of_the_arms_counts_only_toward_the_ledge_that_a_jump_ends_on():
    assert kinds(play(athlete(height=2, map=grid(".3.")), Jump("ada", (1, 0)))) == ["jumped"]
    for to, most in ((2, 0), 0.5), ((0, 0, 3), 2):
        high = refused(athlete(height=2, map=grid(".3.")), Jump("ada", to), "too_far")
        assert (high.needed, high.left) == (3, most)


def test_a_jump_is_measured_in_metres_whatever_the_size_of_a_square():
    game = athlete(square=2, map=grid("......2."))
    assert refused(game, Jump("ada", (3, 0)), "too_far").left == 5
    game.submit(Move("ada", [(1, 0), (2, 0)]))
    assert refused(game, Jump("ada", (7, 0)), "too_far").left == 9
    game = athlete(square=2, map=grid(".2"))
    assert refused(game, Jump("ada", (1, 0)), "too_far").needed == 4


def test_a_jump_over_a_creature_rolls_acrobatics_and_failure_closes_the_move():
    events = play(athlete(creature("pal", 1, 0)), Jump("ada", (4, 0), rolls=[9]))
    assert events[:2] == [
        Rolled("ada", "1d20", (9,), 9, "acrobatics", 1),
        Checked("ada", "acrobatics", 10, 9, False, (Term(9, "rolled"),)),
    ]
    assert the("move_closed", events) == MoveClosed("ada", "acrobatics", 0, 20)


@pytest.mark.parametrize(("halt", "x", "phase"), [(False, 2, "moving"), (True, 0, "ready")])
def test_a_ruling_on_a_jump_may_also_hurt_and_halt(halt, x, phase):
    game = athlete()
    play(game, Jump("ada", (2, 0), obstacle=True), Resolve("ada", True, halt=halt, damage=3))
    assert (where(game, "ada"), game.state.phase, game.state.creatures["ada"].damage) == ((x, 0, 0), phase, 3)


def test_posture_multiplies_the_price_of_a_jump():
    assert the("jumped", play(athlete(), Posture("ada", "crouched"), Jump("ada", (3, 0)))).cost == 6


def test_a_switch_of_mode_ends_a_run_up():
    game = athlete(map=grid("." * 12, "#" * 12))
    game.submit(Move("ada", [(1, 0), (2, 0), (3, 0), "climb", "walk", (4, 0), (5, 0)]))
    far = refused(game, Jump("ada", (11, 0)), "too_far")
    assert (far.square, far.needed, far.left) == ((11, 0, 0), 6, 5)


@pytest.mark.parametrize(("success", "x"), [(True, 2), (False, 0)])
def test_the_host_may_give_the_outcome_of_a_jump_with_it(success, x):
    game = athlete()
    game.submit(Jump("ada", (2, 0), success=success))
    assert (where(game, "ada"), game.state.rulings) == ((x, 0, 0), ())


def test_a_jump_that_has_passed_its_check_still_provokes():
    game = athlete(foe("orc", 1, 0))
    game.submit(Jump("ada", (0, 3), success=True))
    assert (game.state.window.mover, game.state.awaiting) == ("ada", ("orc",))


def test_a_jump_by_a_speed_comes_down_from_a_ledge_without_a_fall():
    assert kinds(play(leaping("jump", map=grid("3...")), Jump("ada", (2, 0)))) == ["jumped"]


def test_a_jump_is_refused_at_the_square_above_a_creature_that_it_cannot_clear():
    game = leaping("jump", creature("pal", 1, 0), map=grid("...", ceiling=0))
    assert refused(game, Jump("ada", (2, 0)), "blocked").square == (1, 0, 1)


def test_a_leapers_route_before_any_move_has_its_whole_price():
    game = leaping("jump")
    game.submit(Stop("ada"))
    route = game.route("ada", (3, 0))
    assert (route.cost, route.affordable) == (3, False)


def test_a_teleport_speed_is_still_spent_after_another_has_cut_in():
    game = leaping("teleport", creature("pal", 9, 9))
    play(game, Act("pal", "other"), Teleport("ada", (3, 0)))
    assert game.state.creatures["ada"].left == 2
