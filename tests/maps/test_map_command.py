import json

import pytest
from click.testing import CliRunner
from maps.charts import SAMPLES

from footfall.adapters.cli import main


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


def test_programs_get_json():
    answer = json.loads(run(SAMPLES / "crypt.tmj", "--json").stdout)
    assert (answer["ok"], answer["width"], answer["squares"]["wall"]) == (True, 6, 3)
    assert answer["readings"]["Walls"] == "wall"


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
