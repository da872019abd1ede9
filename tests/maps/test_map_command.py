import json

import pytest
from click.testing import CliRunner
from maps.charts import SAMPLES

from footfall.adapters.cli import main
from footfall.adapters.maps import read_map
from footfall.adapters.scenarios import read_scenario_map
from footfall.core import BadInput


def run(*arguments):
    return CliRunner().invoke(main, ["map", *map(str, arguments)])


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("crypt.tmx", ["Tiled map, 6 × 4 squares", "door1", "damage 2d6, hidden", "party start", "Walls"]),
        ("hall.dd2vtt", ["from (10, 20) in the file", "closed window"]),
        ("yard.map", ["Moving AI map, 5 × 3 squares", "water 1.5"]),
        ("keep.toml", ["floor 2, stairs", "yard"]),
        ("keep.json", ["floor 2, stairs", "yard"]),
    ],
)
def test_it_shows_what_was_understood(name, shown):
    output = run(SAMPLES / name).output
    assert [words for words in shown if words not in output] == []


def test_each_storey_is_drawn_with_its_own_doors(tmp_path):
    door = '{ id = "hatch", line = [[1, 0], [1, 1]], locked = true }'
    (tmp_path / "a.toml").write_text(
        f'map.rows = "~~"\nmap.storeys = [{{ floor = 2, rows = ",,", doors = [{door}] }}]'
    )
    _, ground, above = run(tmp_path / "a.toml").output.split("\nOn ")
    assert [word in ground for word in ("water", "difficult", "locked door")] == [True, False, False]
    assert [word for word in ("difficult", "locked door", "closed locked") if word not in above] == []


def test_programs_get_json():
    answer = json.loads(run(SAMPLES / "crypt.tmj", "--json").stdout)
    assert (answer["ok"], answer["width"], answer["squares"]["wall"]) == (True, 6, 3)
    assert answer["readings"]["Walls"] == "wall"


@pytest.mark.parametrize("name", ["crypt.tmx", "marsh.tmj", "hall.dd2vtt", "yard.map"])
def test_each_guess_is_shown_with_a_line_that_changes_the_map(tmp_path, name):
    guessed, shown = read_map(SAMPLES / name), run(SAMPLES / name).output
    assert guessed.overrides
    for line in guessed.overrides.values():
        assert line in shown
        (tmp_path / "a.toml").write_text(f"[map]\nfile = '{SAMPLES / name}'\n{line}")
        changed = read_scenario_map(tmp_path / "a.toml")
        assert (changed.map, changed.starts) != (guessed.map, guessed.starts), line


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.json", {"width": 4200, "height": 2800, "grid": 140, "walls": []}, "Foundry VTT scene"),
        ("a.ldtk", {"levels": []}, "LDtk project.*Tiled export"),
        ("a.json", {"jsonVersion": "1.5.3", "levels": []}, "LDtk project"),
        ("a.json", {"title": "Crypt", "rects": [], "doors": []}, "Watabou's One Page Dungeon"),
        ("a.dungeondraft_map", {"world": {}}, "Dungeondraft project.*Universal VTT"),
        ("a.json", {"tilecount": 4, "tilewidth": 16}, "Tiled tileset"),
    ],
)
def test_another_programs_file_is_named_for_what_it_is(tmp_path, name, content, told):
    (tmp_path / name).write_text(json.dumps(content))
    with pytest.raises(BadInput, match=told):
        read_map(tmp_path / name)


def test_it_says_when_nothing_matched_and_names_stay_text(tmp_path):
    layers = [{"name": "\x1b[2J[bold]", "type": "objectgroup"}]
    sides = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 2)
    (tmp_path / "a.json").write_text(json.dumps({"orientation": "orthogonal", "layers": layers, **sides}))
    result = run(tmp_path / "a.json")
    assert result.exit_code == 0
    assert "Nothing in this map matched" in result.stderr
    assert r"\x1b[2J[bold]" in result.stderr


def test_a_missing_file_is_an_error_without_a_traceback(tmp_path):
    result = run(tmp_path / "gone.tmx")
    assert result.exit_code
    assert result.stderr.startswith(f"Error: {tmp_path / 'gone.tmx'}")
