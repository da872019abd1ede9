"""Each screen, for a screen reader and for a finger."""

import pytest
from browsing import AXE, PHONE, PHONE_ON_ITS_SIDE
from games import play
from playwright.sync_api import expect
from server.serving import Process
from showings import altered, demo

from footfall.adapters.demos import demo_path
from footfall.adapters.scenarios import read_scenario
from footfall.adapters.server import HOST
from footfall.core import Act, EndTurn, Move

DEMO = read_scenario(demo_path("unbound"))
PROVOKE = EndTurn("ilsa"), Act("bran", "run"), Move("bran", to=(8, 2))
TOO_SMALL = """() => [...document.querySelectorAll("button, select, input")]
    .filter((control) => control.checkVisibility())
    .filter((control) => {
        const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
        return height < 44 || (width < 44 && control.type !== "checkbox");
    })
    .map((control) => control.outerHTML)"""


def violations(tab):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install` in tests/viewer")
    tab.page.evaluate(f"() => {{ if (!window.axe) {{ {AXE.read_text(encoding='utf-8')} }} }}")
    found = tab.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return {rule["id"]: [node["html"][:120] for node in rule["nodes"]] for rule in found}


def screens_of(host):
    """Brings each up in turn."""
    host.button("Counterattack").click()
    yield "a prompt"
    host.button("More…").click()
    yield "all commands"
    host.button("Add", "#sheet").click()
    host.add("data", "stats")
    yield "a form"
    host.keys("Escape")
    host('#roster [data-who="orc"]').click()
    yield "a creature"
    for dialog in "Key", "Links":
        host.keys("Escape")
        host.button(dialog).click()
        expect(host("dialog")).to_be_visible()
        yield dialog


def test_axe_finds_nothing_at_the_table(table):
    play(table.open(DEMO), *PROVOKE)
    host = table.ready(table.join(HOST))
    assert {screen: found for screen in screens_of(host) if (found := violations(host))} == {}


def test_axe_finds_nothing_in_a_replay(watch):
    game, store = demo("acidquest")
    forged = altered(store, 2, b'"cost":', b'"cost":1', resealed=True)
    assert violations(watch(forged, 3)) == violations(watch(store, game.version)) == {}


def test_axe_finds_nothing_before_the_game(visit, tmp_path):
    (tmp_path / "yard.toml").write_text("map.size = [6, 6]")
    with Process(tmp_path / "yard.toml") as served:
        setup = visit(f"{served.url}/setup#token={served.owner}")
        expect(setup.button("Start the game")).to_be_visible()
        assert violations(setup) == violations(visit(served.url)) == {}


def test_every_control_is_a_fingers_width(table):
    play(table.open(DEMO), *PROVOKE)
    host = table.ready(table.join(HOST, **PHONE))
    for screen in screens_of(host):
        assert host.page.evaluate(TOO_SMALL) == [], screen
        assert host.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], (
            screen
        )


def test_a_phone_on_its_side_shows_the_board_and_the_commands(table):
    table.open(DEMO)
    ann = table.ready(table.join("ann", **PHONE_ON_ITS_SIDE))
    for part in ann.token("ilsa"), ann.button("Run"), ann.button("End turn"):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_focus_returns_to_the_button_that_opened_a_form(table):
    table.open(DEMO)
    host = table.ready(table.join(HOST))
    host.button("Note").press("Enter")
    host.keys("Escape")
    expect(host.button("Note")).to_be_focused()
    host.keys("Enter", *"Ahoy")
    table.send(host)
    expect(host.button("Note")).to_be_focused()
