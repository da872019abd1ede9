"""Where a slippery step carries the mover, in the Metanoia Engine."""

import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where

from footfall.core import Act, Move, Tile

LEGEND = {"*": Tile(slippery=True), "W": Tile(wind=(1, 0), strong=True)}


def sliding(*rows, others=(), mode="walk", at=(0, 0)):
    game = start(
        creature("ada", *at, walk=5, fly=5), *others, map=grid(*rows, legend=LEGEND), rules="metanoia"
    )
    game.submit(Act("ada", "move", mode))
    return game


@pytest.mark.parametrize("path", [[(1, 0), (3, 0)], [(1, 0), (2, 0), (3, 0)]])
def test_a_path_may_name_the_free_square_or_leave_it_out(path):
    game = sliding(".*...")
    game.submit(Move("ada", path))
    assert (where(game, "ada"), game.state.left) == ((3, 0, 0), 3)


def test_a_route_names_the_free_square_and_pays_nothing_for_it():
    route = sliding(".*...").route("ada", (3, 0))
    assert (route.path, route.cost) == (((1, 0, 0), (2, 0, 0), (3, 0, 0)), 2)


def test_a_path_is_checked_whole_past_a_slide():
    refused(sliding(".*..#"), Move("ada", [(1, 0), (3, 0), (4, 0)]), "blocked")


@pytest.mark.parametrize("x", [1, 2])
def test_nobody_slides_into_an_ally_or_out_of_one(x):
    game = sliding(".*...", others=[creature("pal", x, 0)])
    assert "slid" not in kinds(play(game, Move("ada", [(1, 0)])))
    assert where(game, "ada") == (1, 0, 0)


def test_a_slide_stops_short_of_a_hidden_creature_and_reveals_it():
    game = sliding(".*...", others=[foe("orc", 2, 0, hidden=True)])
    assert the("revealed", play(game, Move("ada", [(1, 0), (3, 0)]))).who == "orc"
    assert where(game, "ada") == (1, 0, 0)


@pytest.mark.parametrize(("mode", "row", "sprung"), [("walk", ".*^.", True), ("fly", ".W^.", False)])
def test_a_slide_springs_a_trap_on_foot_and_not_in_flight(mode, row, sprung):
    events = play(sliding(row, mode=mode), Move("ada", [(1, 0)]))
    assert kinds(events) == ["moved", "slid", *["trap_triggered"] * sprung]


def test_a_strong_wind_does_not_carry_a_flier_that_crosses_it():
    game = sliding(".", "W", ".", mode="fly")
    assert kinds(play(game, Move("ada", [(0, 1)]))) == ["moved"]


def test_ice_does_not_carry_a_flier_over_it():
    assert kinds(play(sliding(".*..", mode="fly"), Move("ada", [(1, 0)]))) == ["moved"]


def test_a_failed_balance_check_closes_the_move_where_the_slide_ended():
    game = sliding(".*..", "....")
    events = play(game, Move("ada", [(1, 0), (2, 1)], success=False))
    assert (the("move_closed", events).cause, where(game, "ada")) == ("balance", (2, 0, 0))
