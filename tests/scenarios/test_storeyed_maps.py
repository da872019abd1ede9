"""Storeys as a scenario gives them, and as they are drawn."""

import json
from xml.etree import ElementTree

import pytest
from games import play, where
from rich.console import Console

from footfall.adapters.cli.render.board import Drawing
from footfall.adapters.demos import demo_path
from footfall.adapters.scenarios import read_scenario, scenario_from
from footfall.core import BadInput, Encounter, MemoryStore, Tile, audit
from footfall.core.space.board import Board

ADA = {"id": "ada", "at": [0, 0], "speeds": {"walk": 6}}


def with_storey(**storey):
    return scenario_from({"map": {"size": [3, 1], "storeys": [{"floor": 3, **storey}]}, "creatures": [ADA]})


def test_a_storey_has_its_own_legend_and_paint_whose_heights_count_from_its_floor():
    paint = [{"at": [0, 0], "floor": 1}, {"at": [2, 0], "tile": "_"}]
    board = Board(with_storey(rows=".m.", legend={"m": {"water": 1}}, paint=paint).map)
    assert [board.tile(x, 0, 5) for x in range(3)] == [Tile(floor=4), Tile(floor=3, water=1), Tile()]


@pytest.mark.parametrize(
    ("storey", "message"),
    [
        ({}, r"storeys\[0\]: Give either rows or file"),
        ({"rows": ".?."}, r"map.storeys\[0\].rows\[0\], column 1"),
        ({"rows": "...", "paint": [{"at": [9, 0], "wall": True}]}, r"storeys\[0\].paint\[0\]"),
        ({"rows": "...", "legend": {"_": {"wall": False}}, "objects": "low"}, r"storeys\[0\].objects"),
    ],
)
def test_a_mistake_names_its_storey(storey, message):
    with pytest.raises(BadInput, match=message):
        with_storey(**storey)


def test_each_storey_may_be_a_file(tmp_path):
    def points(*pairs):
        return [{"x": x, "y": y} for x, y in pairs]

    floor = {
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 6, "y": 2}, "pixels_per_grid": 70},
        "line_of_sight": [points((2, 0), (2, 1))],
        "objects_line_of_sight": [points((4, 0), (4, 2))],
        "portals": [{"bounds": points((2, 1), (2, 2)), "closed": True}],
    }
    (tmp_path / "floor.uvtt").write_text(json.dumps(floor))
    storey = {"floor": 3, "file": "floor.uvtt", "starts": {"ada": [[1, 1]]}}
    map = {"file": "floor.uvtt", "storeys": [storey]}
    (path := tmp_path / "inn.json").write_text(json.dumps({"map": map, "creatures": [{"id": "ada"}]}))
    game = Encounter.start(read_scenario(path))
    assert [(d.id, d.bottom, d.top) for d in game.board.doors] == [("door1", None, 3), ("door1@3", 3, None)]
    assert {(wall.bottom, wall.top) for wall in game.board.walls} == {(None, 3), (None, 1), (3, None), (3, 4)}
    assert where(game, "ada") == (1, 1, 3)


def drawn(game):
    with (console := Console(width=80, color_system=None)).capture() as capture:
        console.print(Drawing(game.board, game.state))
    return capture.get()


def test_the_tower_is_drawn_on_the_storey_of_whoever_acts():
    scenario, store = read_scenario(demo_path("tower")), MemoryStore()
    game = Encounter.start(scenario, store, "tower")
    assert drawn(game).startswith("On the ground\n")
    assert "sentry" not in game.svg()
    assert "secret door" in drawn(game)
    assert "secret door" not in drawn(game.seat("ann"))
    play(game, *scenario.script)
    assert drawn(game).startswith("On the storey at 3 m")
    assert "Se↓" in drawn(game)
    assert "On the storey at 3 m" in ElementTree.fromstring(game.svg()).itertext()
    assert audit(store, "tower").verdict == "sound"
