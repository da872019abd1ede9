import pytest
from games import creature, grid, kinds, play, refused, start, the, where

from footfall.core import Act, Change, Move, Stop, Tile


def flying(*path, map=None, **options):
    game = start(creature("ada", 0, 0, fly=20), map=map, **options)
    game.submit(Act("ada", "walk", "fly"))
    if path:
        game.submit(Move("ada", path))
    return game


def cost(game, *path):
    return the("moved", play(game, Move("ada", path))).cost


def test_flight_needs_a_body_above_the_armours_minimum():
    def armoured(body):
        return start(creature("ada", 0, 0, fly=9, stats={"body": body, "min_body": 3}))

    refused(armoured(3), Act("ada", "walk", "fly"), "mode_unavailable")
    assert the("move_opened", play(armoured(4), Act("ada", "walk", "fly"))).mode == "fly"


@pytest.mark.parametrize("change", [{"stats": {"min_body": 5}}, {"speeds": {"fly": 0}}])
def test_losing_flight_aloft_is_a_fall(change):
    game = flying((0, 0, 1), (0, 0, 2))
    assert the("fell", play(game, Change("ada", **change))).height == 2
    assert (where(game, "ada"), game.state.phase) == ((0, 0, 0), "ready")


def test_each_metre_gained_is_difficult():
    game = flying()
    assert [cost(game, square) for square in [(0, 0, 1), (1, 0, 2), (2, 1, 3)]] == [2, 3, 3]


def test_a_step_down_and_along_costs_its_level_part():
    game = flying((0, 0, 1), (0, 0, 2), (0, 0, 3), (0, 0, 4))
    assert [cost(game, square) for square in [(1, 0, 3), (2, 0, 2), (3, 1, 1), (4, 2, 0)]] == [1, 1, 1, 2]


@pytest.mark.parametrize(("descent", "price"), [("level", 1), ("free", 0)])
def test_straight_down_costs_one_or_nothing(descent, price):
    assert cost(flying((0, 0, 1), descent=descent), (0, 0, 0)) == price


def test_a_flier_ignores_the_floor_and_pays_for_turbulence():
    game = flying(map=grid(".,~t", legend={"t": Tile(turbulence=True)}))
    assert [cost(game, (x, 0)) for x in (1, 2, 3)] == [1, 1, 2]
    assert cost(game, (3, 0, 1)) == 2


def test_nobody_flies_under_water():
    game = flying((1, 0), map=grid(".W", legend={"W": Tile(water=4)}))
    refused(game, Move("ada", [(1, 0, -1)]), "no_footing")


def test_a_flier_at_floor_level_lands_when_its_move_closes():
    game = flying((1, 0))
    assert game.state.creatures["ada"].mode == "fly"
    assert kinds(play(game, Stop("ada"))) == ["move_closed", "landed"]
    assert game.state.creatures["ada"].mode == "walk"
