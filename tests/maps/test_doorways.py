"""A door over an unbroken wall is a way through, however the two were drawn."""

import pytest
from maps.test_uvtt import uvtt
from maps.tmx import layer, objects, thing, tmx

from footfall.adapters.scenarios import scenario_from
from footfall.core import Creature, Encounter, Refused, Scenario, SetDoor

LINE = '<polyline points="0,0 0,50"/>'


def typed(map):
    return scenario_from({"map": map, "creatures": [{"id": "a", "at": [0, 0]}]}).map


def game_on(map):
    walker = Creature(id="a", at=(0, 2), speeds={"walk": 6}, controller="ann")
    return Encounter.start(Scenario(map=map, creatures=[walker]))


def assert_is_the_only_way(game):
    with pytest.raises(Refused, match="no way"):
        game.route("a", (4, 2))
    game.submit(SetDoor("d", open=True))
    assert game.route("a", (4, 2)).cost == 4


@pytest.mark.parametrize(
    ("wall", "door"),
    [
        (thing(LINE, x=25), {"x": 20, "width": 10}),
        (thing(LINE, x=20), {"x": 15, "width": 10}),
        (thing(x=17.5, width=5, height=50), {"x": 17.5, "width": 5}),
        (thing(x=22.5, width=5, height=50), {"x": 20, "width": 10}),
        (thing(x=21, width=8, height=50), {"x": 24, "width": 2}),
        (thing(x=20, width=5, height=50), {"x": 20, "width": 5}),
    ],
)
def test_a_tiled_door_leads_through_a_wall_of_any_thickness(chart, wall, door):
    door = thing(name="d", type="door", y=20, height=10, **door)
    read = chart("a.tmx", tmx(objects(wall, door, name="Walls"), size=(5, 5)))
    assert not read.warnings
    assert_is_the_only_way(game_on(read.map))


@pytest.mark.parametrize("wall", [[(2.3, 0), (2.3, 5)], [(1.7, 0), (1.8, 2.2), (2.2, 2.6), (2.1, 5)]])
def test_a_scenarios_secret_door_finds_a_wall_that_is_off_the_grid(chart, wall):
    door = {"id": "d", "line": [[2, 2], [2, 3]], "hidden": True}
    game = game_on(chart("a.uvtt", uvtt(wall, size=(5, 5)), doors=[door]).map)
    assert game.seat("ann").board.walls == (tuple(wall),)
    assert_is_the_only_way(game)


@pytest.mark.parametrize("x", [2, 2.5, 3])
def test_a_door_opens_a_wall_of_squares(x):
    map = {"rows": ["..#.."] * 5, "doors": [{"id": "d", "line": [[x, 2], [x, 3]]}]}
    assert_is_the_only_way(game_on(typed(map)))


@pytest.mark.parametrize(
    ("door", "rows"),
    [({}, ("...", ".#.")), ({"hidden": True}, ("...", ".#.")), ({"window": True}, (".#.", ".#."))],
)
def test_a_door_opens_a_square_and_a_window_does_not(chart, door, rows):
    file = tmx(layer("Walls", '<data encoding="csv">0,1,0,0,1,0</data>'))
    read = chart("a.tmx", file, doors=[{"id": "d", "line": [[1, 0], [1, 1]], **door}])
    assert (read.map.rows, len(read.warnings)) == (rows, 0)


def test_a_door_that_has_a_way_through_opens_no_square():
    map = {"rows": [".#.", "...", ".#."], "doors": [{"id": "d", "line": [[1, 0], [1, 3]]}]}
    assert typed(map).rows == (".#.", "...", ".#.")
