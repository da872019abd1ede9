"""What an action grants, and the line or area that it keeps a move to."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Act, Change, EndTurn, Enter, Jump, Map, Move, React, Switch, Tile
from footfall.events.moves import Searched

ADA = creature("ada", 0, 0)


def charging(*creatures, mode=None, **more):
    game = start(*creatures, upkeep="none", **more)
    game.submit(Act("ada", "charge", mode, target="orc", seconds=2))
    return game


def test_a_charge_grants_the_speed_for_each_second_and_a_walk_only_once():
    assert charging(ADA, foe("orc", 15, 0)).state.left == 12
    game = start(ADA)
    game.submit(Act("ada", "run", seconds=3))
    assert game.state.left == 12


def test_a_charge_on_foot_keeps_to_the_floor_as_far_as_the_column_beside_a_flying_foe():
    ramp = {"/": Tile(floor=1, stairs=True)}
    game = charging(ADA, foe("orc", 4, 0, 5, fly=6), map=grid("./111", legend=ramp))
    assert dict(game.reachable("ada")) == {(1, 0, 1): 1, (2, 0, 1): 2, (3, 0, 1): 3}


def test_a_charge_in_flight_follows_the_line_through_the_air():
    game = charging(creature("ada", 0, 0, 3, fly=6), foe("orc", 0, 3))
    assert set(game.reachable("ada")) == {(0, 1, 2), (0, 2, 1)}
    assert refused(game, Move("ada", [(0, 1, 3)]), "off_line").square == (0, 1, 3)


def test_a_foe_straight_overhead_is_charged_in_flight_and_not_on_foot():
    pair = creature("ada", 0, 0, fly=6), foe("orc", 0, 0, 3, fly=6)
    assert dict(charging(*pair, mode="fly").reachable("ada")) == {(0, 0, 1): 2, (0, 0, 2): 4}
    assert dict(charging(*pair, mode="walk").reachable("ada")) == {}


def test_a_leap_keeps_to_the_line_of_a_charge():
    game = charging(creature("ada", 0, 0, speeds={"jump": 6}), foe("orc", 5, 0), mode="jump")
    assert refused(game, Jump("ada", (0, 2)), "off_line").square == (0, 2, 0)
    assert kinds(play(game, Jump("ada", (1, 0)))) == ["jumped"]


@pytest.mark.parametrize(
    ("fly", "action", "first"),
    [
        (2, Act("ada", "walk"), "upkeep_paid"),
        (1, Act("ada", "walk"), "sank"),
        (1, Act("ada", "run"), "upkeep_paid"),
        (1, Act("ada", "charge", target="orc", seconds=2), "upkeep_paid"),
        (6, Act("ada", "walk", "fly"), "upkeep_paid"),
        (6, Act("ada", "walk", "walk"), "sank"),
    ],
)
def test_automatic_upkeep_is_paid_by_any_flight_that_grants_enough(fly, action, first):
    game = start(creature("ada", 0, 0, 1, fly=fly), foe("orc", 9, 0), upkeep="automatic")
    assert kinds(play(game, action))[0] == first


@pytest.mark.parametrize("step", [(2, 1, 2), (1, 2, 2)])
@pytest.mark.parametrize("descent", ["level", "free"])
def test_a_step_down_and_along_either_axis_costs_its_level_part(step, descent):
    game = moving(creature("ada", 1, 1, 3, fly=6), upkeep="none", descent=descent)
    assert the("moved", play(game, Move("ada", [step]))).prices == (2,)


def test_a_flier_is_told_what_made_each_step_difficult():
    map = grid(".tw", legend={"t": Tile(turbulence=True), "w": Tile(wind=(-1, 0))})
    game = moving(creature("ada", 0, 0, 1, fly=9), map=map, upkeep="none", currents="against")
    moved = the("moved", play(game, Move("ada", [(1, 0, 1), (2, 0, 1), (2, 0, 2)])))
    assert moved.causes == ("turbulence", "wind", "ascent")


def test_a_dash_adds_the_speed_of_the_present_mode_and_cannot_change_it():
    game = start(creature("ada", 0, 0, fly=15), rules="acidquest")
    game.submit(Act("ada", "move", "fly"))
    refused(game, Act("ada", "dash", "walk"), "invalid")
    gained = the("move_adjusted", play(game, Act("ada", "dash", "fly")))
    assert (gained.by, gained.cause, game.state.left) == (15, "dash", 30)


def test_the_last_metre_may_go_on_a_try_at_an_enemys_square():
    game = moving(creature("ada", 0, 0, walk=1), foe("orc", 1, 1))
    play(game, Enter("ada", "orc", False))
    assert (game.state.window.mover, game.state.awaiting, game.state.left) == ("ada", ("orc",), 0)
    game.submit(React("orc", False))
    assert (where(game, "ada"), game.state.phase) == ((0, 0, 0), "ready")


def test_a_failed_entry_loses_the_cheapest_step_into_a_large_foe():
    game = moving(ADA, foe("orc", 1, 0, size=2), map=grid(".,.", "..."))
    assert the("move_adjusted", play(game, Enter("ada", "orc", False))).by == -1


def test_a_failed_entry_provokes_no_foe_that_is_excused():
    unable = moving(ADA, foe("orc", 1, 0, can_react=False))
    for game in unable, charging(ADA, foe("orc", 1, 0)), moving(ADA, foe("orc", 1, 0), provoke="never"):
        game.submit(Enter("ada", "orc", False))
        assert (game.state.phase, game.state.awaiting) == ("moving", ())


def searcher(*at):
    game = start(creature("ada", *at), map=Map(size=(8, 6)), rules="eternus")
    play(game, Act("ada", "walk"), EndTurn("ada"))
    return game


def test_a_search_area_in_the_far_corner_is_moved_back_onto_the_map():
    searched = the("searched", play(searcher(7, 5), Act("ada", "search")))
    assert searched == Searched("ada", ((6, 4, 0), (7, 4, 0), (6, 5, 0), (7, 5, 0)))


@pytest.mark.parametrize("corner", [(2, 2), (4, 0), (5, 2), (4, 3)])
def test_a_search_area_must_include_the_searcher(corner):
    assert refused(searcher(4, 2), Act("ada", "search", area=corner), "invalid").square == corner


def test_a_searcher_reaches_just_the_squares_of_its_area():
    assert set(searcher(4, 2).reachable("ada", "search", area=(3, 1))) == {(3, 1, 0), (4, 1, 0), (3, 2, 0)}


def test_a_failed_entry_that_takes_the_last_metre_closes_the_move():
    game = moving(creature("ada", 0, 0, walk=1), foe("orc", 1, 0, can_react=False))
    assert the("move_closed", play(game, Enter("ada", "orc", False))).cause == "spent"


def test_a_new_speed_is_that_of_the_present_mode_and_may_leave_just_a_switch():
    game = start(creature("ada", 0, 0, fly=6))
    play(game, Act("ada", "walk", "fly"), Move("ada", [(1, 0), (2, 0)]), Change("ada", speeds={"fly": 9}))
    assert game.state.left == 7
    play(game, Change("ada", speeds={"fly": 2}), Switch("ada", "walk"))
    assert game.state.left == 3


def test_without_diagonals_a_flier_does_not_rise_and_advance_in_one_step():
    game = moving(creature("ada", 0, 0, 1, fly=6), upkeep="none", diagonal="none")
    refused(game, Move("ada", [(1, 0, 2)]), "not_adjacent")


def test_a_flier_may_be_made_to_pay_in_full_for_a_descent():
    game = moving(creature("ada", 1, 1, 3, fly=6), upkeep="none", descent="full")
    assert the("moved", play(game, Move("ada", [(2, 1, 2)]))).prices == (3,)


def test_currents_and_a_lack_of_skill_are_named_as_causes():
    game = start(ADA, map=grid(".e.", ".##", legend={"e": Tile(water=2, eddies=True)}), rules="acidquest")
    events = play(game, Act("ada", "move"), Move("ada", [(1, 0), (2, 0)]))
    assert the("moved", events).causes == ("current", "")
    assert the("moved", play(game, Move("ada", ["climb", (2, 0, 1)]))).causes == ("unskilled",)


def test_a_trained_action_needs_that_very_ability():
    actions = {"sprint": {"speeds": 3, "trained": True}}
    game = start(creature("ada", 0, 0, stats={"abilities": ["tumble"]}), actions=actions)
    refused(game, Act("ada", "sprint"), "action_unavailable")
    play(game, Change("ada", stats={"abilities": ["sprint"]}), Act("ada", "sprint"))
    assert game.state.left == 18


def test_a_climber_that_hangs_on_a_wall_owes_no_upkeep():
    assert start(creature("ada", 0, 0, 2, climb=3), map=grid(".#")).state.phase == "ready"


def test_an_action_that_grants_less_than_a_square_closes_at_once():
    events = play(start(creature("ada", 0, 0, walk=4), square=5), Act("ada", "walk"))
    assert kinds(events) == ["action_taken", "move_opened", "move_closed"]
