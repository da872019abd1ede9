import pytest
from games import creature, grid, play, refused, start, the

from footfall.core import Act, Move, Tile


def price(tile, mode=None, **sheet):
    game = start(creature("ada", 0, 0, **sheet), map=grid("~x", legend={"x": tile}))
    return the("moved", play(game, Act("ada", "walk", mode), Move("ada", [(1, 0)]))).cost


@pytest.mark.parametrize(
    ("depth", "knees", "cost"), [(0.5, 0.5, 1), (0.6, 0.5, 2), (0.3, 0.2, 2), (1, 1.2, 1)]
)
def test_water_deeper_than_the_knees_is_difficult(depth, knees, cost):
    assert price(Tile(water=depth), knees=knees) == cost


@pytest.mark.parametrize("mode", ["walk", "swim"])
def test_a_swim_speed_makes_water_easy_in_whichever_mode(mode):
    assert price(Tile(water=2), mode, swim=4) == 1


@pytest.mark.parametrize("tile", [Tile(water=2, eddies=True), Tile(water=2, current=(1, 0))])
def test_eddies_and_currents_are_difficult_for_all(tile):
    assert price(tile, "swim", swim=4) == price(tile) == 2


def test_a_swimmer_keeps_to_the_water_and_dives_as_deep_as_it_is():
    game = start(creature("ada", 1, 0, swim=9), map=grid(".W", legend={"W": Tile(water=3)}))
    game.submit(Act("ada", "walk", "swim"))
    refused(game, Move("ada", [(0, 0)]), "no_footing")
    refused(game, Move("ada", [(1, 0, 1)]), "no_footing")
    assert dict(game.reachable("ada")) == {(1, 0, -1): 1, (1, 0, -2): 2}
