import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from games import creature, play, scenario
from showings import RED_PNG, ambush, parcels

from footfall.adapters.cli import main
from footfall.adapters.stores import open_store
from footfall.adapters.viewer import replays
from footfall.adapters.viewer.reels import REEL
from footfall.core import Encounter, EndTurn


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
    assert view("game.jsonl").output.startswith(
        "Wrote game.html. Open it in a browser.\nIt holds every secret"
    )
    assert "secret" not in view("game.jsonl", "--as", "ann").output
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
    log.write_bytes(log.read_bytes().replace(b'"whisper"', b'"whisper'))
    result = view("game.jsonl")
    assert (result.exit_code, index_of("game.html")["version"]) == (0, 3)
    assert "fails at commit 4" in result.output


def test_an_edited_log_is_shown_whole_to_the_host_alone(log):
    log.write_bytes(log.read_bytes().replace(b'"secret":true', b'"secret":false'))
    view("game.jsonl"), view("game.jsonl", "--as", "ann")
    (fault,) = (index := index_of("game.html"))["faults"]
    assert (index["version"], fault["kind"], fault["version"], fault["later"]) == (7, "edited", 4, 3)
    assert "not what was first written" in fault["problem"]
    assert index_of("game-ann.html")["version"] == 3


def test_a_picture_goes_into_the_file():
    Path("map.png").write_bytes(RED_PNG)
    view("game.jsonl", "--picture", "map.png")
    assert "data:image/png;base64," in Path("game.html").read_text(encoding="utf-8")
    assert "should be PNG" in view("game.jsonl", "--picture", "game.jsonl").output


@pytest.mark.parametrize("seat", [[], ["--as", "ann"]])
def test_a_long_game_shared_among_processes_gives_the_same_page(monkeypatch, seat):
    with open_store("game.jsonl") as store:
        play(Encounter.load(store), *[EndTurn("ada"), EndTurn("lurker")] * REEL)
    view("game.jsonl", "-o", "alone.html", *seat)
    monkeypatch.setattr(replays, "WORTH_SHARING", REEL)
    monkeypatch.setattr(replays, "cores", lambda: 2)
    view("game.jsonl", "-o", "shared.html", *seat)
    assert parcels(Path("shared.html").read_text("utf-8")) == parcels(Path("alone.html").read_text("utf-8"))
