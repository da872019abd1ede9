"""The manual's examples that are only part of a file, or one request."""

import json
import re
from pathlib import Path

import pytest
from games import creature, kinds, start

from footfall.adapters.scenarios import read_scenario
from footfall.core.game import protocol

TESTS = Path(__file__).parents[1]
ILSA = 'creatures = [{ id = "ilsa", at = [1, 1] }]\n'


def example(page, language):
    text = (TESTS.parent / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(?!# \w+\.toml)(.*?)```", text, re.DOTALL)[1]


@pytest.mark.parametrize(
    ("book", "table", "name"), [("eternus", "actions", "dart"), ("norova", "racial", "teleport")]
)
def test_a_books_options_are_taken(tmp_path, book, table, name):
    path, options = tmp_path / "game.toml", example(f"rulebooks/{book}.md", "toml")
    path.write_text(f'rules = "{book}"\nmap.size = [4, 4]\n{ILSA}{options}', encoding="utf-8")
    assert name in getattr(read_scenario(path).book.rules, table)


def test_an_imported_map_is_painted_over(tmp_path):
    tavern = json.loads((TESTS / "maps/samples/hall.dd2vtt").read_bytes())
    tavern["resolution"]["map_size"] = {"x": 8, "y": 8}
    (tmp_path / "tavern.dd2vtt").write_text(json.dumps(tavern), encoding="utf-8")
    (tmp_path / "game.toml").write_text(ILSA + example("maps.md", "toml"), encoding="utf-8")
    assert read_scenario(tmp_path / "game.toml").map.rows[4][3:7] == ",,,,"


def test_the_journey_is_made():
    game = start(creature("ilsa", 0, 0), creature("bran", 1, 0))
    assert "travelled" in kinds(game.submit(protocol.parse(example("rulebooks/common.md", "json"))).events)
