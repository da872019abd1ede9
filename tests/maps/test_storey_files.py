"""Maps of several storeys, as a scenario puts them together."""

import json

import pytest
from maps.test_uvtt import CAVE, uvtt
from maps.tmx import layer, tmx

from footfall.adapters.scenarios import read_scenario, scenario_from


def test_starting_places_over_each_other_are_both_used():
    upstairs = {"floor": 3, "rows": ".", "starts": {"loft": [[0, 0]]}}
    map = {"rows": ".", "starts": {"hall": [[0, 0]]}, "storeys": [upstairs]}
    scenario = scenario_from({"map": map, "creatures": [{"id": "a"}, {"id": "b"}]})
    assert [creature.at for creature in scenario.creatures] == [(0, 0), (0, 0, 3)]


def test_a_creature_is_warned_of_the_rock_on_its_own_storey(tmp_path):
    (tmp_path / "a.uvtt").write_text(json.dumps(uvtt(CAVE)))
    map = {"size": [8, 8], "storeys": [{"floor": 3, "file": "a.uvtt"}]}
    creatures = [{"id": "a", "at": [0, 0]}, {"id": "b", "at": [0, 0, 3]}]
    (tmp_path / "a.json").write_text(json.dumps({"map": map, "creatures": creatures}))
    with pytest.warns(UserWarning, match="b starts at") as warnings:
        read_scenario(tmp_path / "a.json")
    assert len(warnings) == 1


def test_each_storeys_guesses_come_with_the_lines_that_change_them(chart):
    read = chart("a.uvtt", uvtt(CAVE), cut_off="wall", storeys=[{"floor": 3, "file": "a.uvtt"}])
    rock = "squares that walls shut out"
    assert read.readings == {rock: "wall", f"{rock}, at 3": "cut off", "outside, at 3": "floor"}
    assert read.overrides[f"{rock}, at 3"] == 'cut_off = "floor"'
    assert read.overrides["outside, at 3"] == 'cut_off = "air"'


def test_where_a_tiled_storey_has_no_tile_may_be_open_air(chart):
    file = tmx(layer("Planks"), layer("Walls", '<data encoding="csv">0,1,0,0,0,0</data>'))
    storeys = [
        {"floor": 3, "file": "a.tmx"},
        {"floor": 6, "file": "a.tmx", "tiled": {"no tile": {"air": True}}},
    ]
    read = chart("a.tmx", file, storeys=storeys, tiled={"no tile": "water"})
    assert [one.rows[0] for one in (read.map, *read.map.storeys)] == [".#~", ".#.", ".#_"]
    assert [name for name in read.overrides if "outside" in name] == ["outside, at 3"]
