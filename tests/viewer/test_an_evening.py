"""`footfall serve` on a bare map, from set-up to a second scene and a restart."""

import base64
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from server.serving import Process, eventually, fetch
from showings import RED_PNG, parcels

from footfall.adapters.cli import main
from footfall.adapters.scenarios import read_scenario
from footfall.adapters.stores import open_store
from footfall.core import Encounter, audit


def points(*corners):
    return [{"x": x, "y": y} for x, y in corners]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    tavern = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 10, "y": 6}, "pixels_per_grid": 1},
        "line_of_sight": [points((5, 0), (5, 2)), points((5, 3), (5, 6))],
        "portals": [{"bounds": points((5, 2), (5, 3)), "closed": True}],
        "image": base64.b64encode(RED_PNG).decode(),
    }
    (tmp_path / "tavern.dd2vtt").write_text(json.dumps(tavern))
    (tmp_path / "cellar.toml").write_text('[map]\nrows = ["#....", ".....", "...~~"]')
    monkeypatch.chdir(tmp_path)
    return tmp_path


def link_in(printed):
    return re.search(r"host +(\S+)", printed)[1]


def turns_red(tab, x, y):
    eventually(lambda: (colour := tab.colour(x, y))[0] > 200 and colour[1] < 30)


def test_a_whole_evening_from_a_bare_map(visit, folder):
    with Process("tavern.dd2vtt", "--log=night.jsonl") as served:
        host = visit(link_in(served.printed))
        expect(host.button("Start the game")).to_be_disabled()
        turns_red(host, 3, 5)

        def put(x, y, **fields):
            count = host(".token").count()
            host.click(x, y)
            for field, value in fields.items():
                host.field(field).fill(value)
            host("#sheet .primary").click()
            expect(host(".token")).to_have_count(count + 1)

        # The host picks a rulebook, and puts out a hero and three goblins, of which one hides and one leaves.
        host.field("Rulebook", "#controls").select_option("acidquest")
        expect(host("#book")).to_contain_text("AcidQuest")
        put(1, 2, Name="hale", Controller="ann")
        put(7, 2, Name="goblin", Side="goblins")
        put(8, 4), put(9, 0)
        host.click(8, 4)
        host.field("Hidden").check()
        host.button("Change").click()
        expect(host(".token.hidden")).to_have_attribute("data-who", "goblin 2")
        host.click(9, 0)
        host.button("Remove").click()
        host.button("Save as a scenario").click()
        expect(host("#controls")).to_contain_text("Saved as tavern.toml")
        saved = read_scenario("tavern.toml")
        assert (saved.book.name, [c.id for c in saved.creatures]) == (
            "acidquest",
            ["hale", "goblin", "goblin 2"],
        )

        # The game starts, and Ann gets her link.
        host.button("Start the game").click()
        ann = visit(host("dialog input[aria-label=ann]").input_value())
        host.button("Close").click()
        expect(ann(".token")).to_have_count(2)
        version = 0

        def do(tab, action):
            nonlocal version
            tab.offers(version)
            action()
            tab.offers(version := version + 1)

        def press(tab, label):
            do(tab, tab.button(label, "#controls").click)

        # She explores as far as the door, and opens it. That starts a fight.
        press(host, "Explore")
        do(ann, lambda: ann.click(4, 2))
        do(ann, lambda: ann.click(4.5, 2))
        host.offers(version)
        host.button("Fight").click()
        host.button("Goblin earlier").click()
        do(host, host("#sheet .primary").click)
        expect(ann("#turn")).to_contain_text("Goblin")
        press(host, "Move")
        do(host, lambda: host.click(5, 2))
        host.button("Damage").click()
        host.click(4, 2)
        host.field("Amount").fill("3")
        do(host, lambda: host.keys("Enter"))
        expect(ann('#roster [data-who="hale"]')).to_contain_text("3 damage")

        # Hale flees to the cellar, and rests there.
        press(host, "Explore")
        host.open_form("Scene")
        host.field("Map").select_option("cellar.toml")
        expect(host(".token")).to_have_count(0)
        expect(host.page.get_by_label("The board, 5 by 3")).to_be_visible()
        host.click(1, 1)
        do(host, host("#sheet .primary").click)
        ann.offers(version)
        expect(ann(".token")).to_have_attribute("data-at", "1,1,0")
        ann.hover(4, 2)
        expect(ann("#spot")).to_contain_text("water")
        host.open_form("Rest")
        do(host, host("#sheet .primary").click)
        for tab in host, ann:
            tab.page.close()
    assert "seat ann" in served.printed

    # The next evening needs only the log, and the tavern still has its picture.
    (folder / "tavern.dd2vtt").unlink()
    with Process("--log=night.jsonl") as served:
        host = visit(link_in(served.printed))
        host.offers(version)
        host.go_to(0)
        turns_red(host, 3, 5)
        host.page.close()
    with open_store("night.jsonl") as store:
        assert audit(store) and Encounter.load(store).state.order == ("hale",)
    CliRunner().invoke(main, ["view", "night.jsonl"], catch_exceptions=False)
    assert len(parcels(Path("tavern.html").read_text(encoding="utf-8"))["index"]["pictures"]) == 1


def test_another_rulebook_keeps_each_speed_in_squares(visit, folder):
    with Process("tavern.dd2vtt") as served:
        host = visit(link_in(served.printed))
        expect(host.button("Start the game")).to_be_disabled()
        host.click(1, 2)
        host.field("Name").fill("hale")
        host.keys("Enter")
        for book, title, speed in ("srd5", "Fifth", "30"), ("unbound", "Unbound", "6"):
            host.field("Rulebook", "#controls").select_option(book)
            expect(host("#book")).to_contain_text(title)
            host.click(1, 2)
            expect(host.field("Walk")).to_have_value(speed)
            host.keys("Escape")
        host.page.close()


def test_the_set_up_loses_no_typing_and_no_click(visit, folder):
    with Process("tavern.dd2vtt") as served:
        host = visit(link_in(served.printed))
        expect(host.button("Start the game")).to_be_disabled()
        for x, name in enumerate(["orc", "rat"]):
            host.click(x, 2)
            host.keys(*name, "Enter")
            expect(host.token(name)).to_be_visible()
        host.field("Title", "#controls").fill("Last orders")
        host.button("Save as a scenario").hover()
        host.page.mouse.down()
        expect(host("#title")).to_have_text("Last orders")
        host.page.mouse.up()
        expect(host("#controls")).to_contain_text("Saved as tavern.toml")
        host.page.close()
    assert "Last orders" in (folder / "tavern.toml").read_text()


def test_the_set_up_is_the_hosts_alone_and_saves_over_nothing(folder):
    (folder / "tavern.toml").write_text("# Mine")
    hero = {"title": "", "rules": "unbound", "creatures": [{"id": "ada", "at": [1, 1]}]}
    with Process("tavern.dd2vtt") as served:
        url, token = served.url, served.owner
        assert b"Ask your game master" in fetch(f"{url}/")[1]
        assert [fetch(f"{url}/setup/{route}", {}, "wrong")[0] for route in ("choices", "save", "start")] == [
            401
        ] * 3
        assert "at least one" in fetch(f"{url}/setup/start", {}, token)[1]["message"]
        assert fetch(f"{url}/setup/choices", hero, token)[0] == 200
        assert (
            "no rulebook" in fetch(f"{url}/setup/choices", hero | {"rules": "../x.toml"}, token)[1]["message"]
        )
        assert [fetch(f"{url}/setup/save", {}, token)[1] for _ in range(2)] == [{"file": "tavern-2.toml"}] * 2
        link = fetch(f"{url}/setup/start", {}, token)[1]["link"]
        maps, host = f"{url}/encounters/tavern/maps", link.partition("=")[2]
        spectator = fetch(f"{url}/encounters/tavern/tokens", None, host)[1]["spectator"]
        assert (fetch(maps, None, spectator)[0], "cellar.toml" in fetch(maps, None, host)[1]) == (401, True)
        assert fetch(f"{maps}/night.jsonl/drawn", None, host)[0] == 400
    assert (folder / "tavern.toml").read_text() == "# Mine"


def test_a_picture_alone_does_not_start_the_demo(folder):
    result = CliRunner().invoke(main, ["serve", "--picture", "tavern.dd2vtt"])
    assert result.exit_code == 2 and "needs a game" in result.output


def test_a_map_carries_on_only_the_game_that_began_on_it(folder):
    (folder / "yard.toml").write_text('map.size = [10, 6]\ncreatures = [{ id = "ada", at = [0, 0] }]')
    with Process("yard.toml", "--log=night.jsonl"):
        pass
    result = CliRunner().invoke(main, ["serve", "tavern.dd2vtt", "--log=night.jsonl", "--port=0"])
    assert result.exit_code == 1 and "began on another map" in result.output
