import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from games import creature, scenario
from showings import RED_PNG, ambush, parcels

from footfall.adapters.cli import main
from footfall.adapters.stores import open_store
from footfall.core import Encounter


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_store("game.jsonl") as store:
        ambush(store)
    return Path("game.jsonl")


def view(*arguments):
    return CliRunner().invoke(main, ["view", *arguments], catch_exceptions=False)


def index_of(name):
    return parcels(Path(name).read_text(encoding="utf-8"))["index"]


def test_the_page_is_named_after_the_game_and_the_seat():
    assert view("game.jsonl").output == "Wrote game.html. Open it in a browser.\n"
    answer = json.loads(view("game.jsonl", "--as", "ann", "--json").output)
    assert answer == {"ok": True, "file": "game-ann.html", "verdict": "sound"}
    assert [index_of(name)["seat"] for name in ("game.html", "game-ann.html")] == [None, "ann"]


def test_an_id_picks_the_game_and_does_not_choose_the_folder():
    with open_store("games.db") as store:
        ambush(store)
        Encounter.start(scenario(creature("ada", 0, 0)), store, "../up")
    assert "Name one of the 2" in view("games.db").output
    view("games.db", "--id", "../up")
    assert index_of("___up.html")["version"] == 0


def test_only_an_earlier_replay_is_written_over(log):
    before = log.read_bytes()
    assert [view("game.jsonl", "-o", "out.html").exit_code for _ in range(2)] == [0, 0]
    assert "left as it is" in view("game.jsonl", "-o", "game.jsonl").output
    assert log.read_bytes() == before
    assert "cannot be written" in view("game.jsonl", "-o", "nowhere/out.html").output


def test_a_damaged_log_is_shown_as_far_as_it_goes(log):
    log.write_bytes(log.read_bytes().replace(b"whisper", b"whimper"))
    result = view("game.jsonl")
    assert (result.exit_code, index_of("game.html")["version"]) == (0, 3)
    assert "fails at commit 4" in result.output


def test_a_picture_goes_into_the_file():
    Path("map.png").write_bytes(RED_PNG)
    view("game.jsonl", "--picture", "map.png")
    assert "data:image/png;base64," in Path("game.html").read_text(encoding="utf-8")
    assert "should be PNG" in view("game.jsonl", "--picture", "game.jsonl").output
