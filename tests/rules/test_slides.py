"""Where a slippery step carries the mover, in the Metanoia Engine."""

import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where

from footfall.core import Act, Move, SetTrap, Tile, Trap
from footfall.events.moves import Slid

LEGEND = {
    "_": Tile(floor=-1),
    "S": Tile(wind=(0, 1), strong=True),
    "*": Tile(slippery=True),
    "W": Tile(wind=(1, 0), strong=True),
}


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


def test_a_slide_is_free_and_a_trap_that_halts_it_ends_the_path():
    game = sliding(".*...")
    events = play(game, SetTrap(Trap((2, 0), halt=True)), Move("ada", [(1, 0), (3, 0)]))
    assert (the("slid", events), where(game, "ada")) == (Slid("ada", ((2, 0, 0),), (0,), 0), (2, 0, 0))


def test_a_slide_stops_at_a_drop_and_short_of_a_creature_with_the_path_going_on():
    assert kinds(play(sliding(".*_"), Move("ada", [(1, 0)]))) == ["moved"]
    game = sliding(".*..", others=[creature("pal", 2, 0)])
    game.submit(Move("ada", [(1, 0), (2, 0), (3, 0)]))
    assert (where(game, "ada"), game.state.left) == ((3, 0, 0), 2)


@pytest.mark.parametrize(("y", "end", "cost"), [(1, (0, 3, 0), 1), (3, (0, 2, 0), 2)])
def test_a_wind_along_a_column_carries_or_hinders_as_one_along_a_row(y, end, cost):
    game = sliding(".", ".", "S", ".", mode="fly", at=(0, y))
    assert the("moved", play(game, Move("ada", [(0, 2)]))).cost == cost
    assert where(game, "ada") == end


def test_the_cheapest_route_goes_out_of_its_way_for_ice():
    assert sliding("..........", ".********.", "..*.*.*.*.").route("ada", (9, 0)).cost == 5


def test_a_passed_balance_check_is_recorded_and_costs_nothing():
    events = play(sliding(".*..", "...."), Move("ada", [(1, 0), (2, 1)], success=True))
    steadied = the("move_adjusted", events)
    assert (the("ruling_requested", events).who, steadied.by, steadied.cause) == ("ada", 0, "balance")
