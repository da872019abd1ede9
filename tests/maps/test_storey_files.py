"""Maps of several storeys, as a scenario puts them together."""

import json

import pytest
from maps.test_uvtt import CAVE, uvtt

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
