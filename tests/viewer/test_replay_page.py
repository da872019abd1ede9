import re

import pytest
from browsing import PHONE
from games import creature, foe, moving, play, start
from playwright.sync_api import expect
from showings import MARKUP, RED_PNG, altered, demo

from footfall.adapters.viewer.reels import REEL
from footfall.core import (
    Act,
    Creature,
    Damage,
    Encounter,
    EndTurn,
    Map,
    MemoryStore,
    Move,
    Note,
    Paint,
    Redo,
    Scenario,
    Undo,
)
from footfall.core.rulebooks.catalogue import rulebooks_by_name
from footfall.events.journeys import Travelled

SHOWN = "#story [aria-current]"
FLOOR = [0xEF, 0xE6, 0xD2]

PLACES_AT_EACH_STEP = """async (last) => {
    const seen = [];
    for (let version = 1; version <= last; version++) {
        document.getElementById("step-on").click();
        while (document.body.dataset.version != version) await new Promise(requestAnimationFrame);
        const tokens = [...document.querySelectorAll(".token")].map(({ dataset }) => dataset);
        seen.push(Object.fromEntries(tokens.map(({ who, at }) => [who, JSON.parse(`[${at}]`)])));
    }
    return seen;
}"""


def first_with(game, kind):
    return next(c.version for c in game.commits() if any(e.__struct_config__.tag == kind for e in c.events))


@pytest.mark.parametrize("book", rulebooks_by_name())
def test_stepping_through_a_demo_shows_each_creature_where_the_engine_has_it(watch, book):
    game, store = demo(book)
    tab = watch(store)
    assert tab.page.evaluate(PLACES_AT_EACH_STEP, game.version) == [
        {who: list(creature.at) for who, creature in after.state.creatures.items()}
        for _, after in game.timeline()
    ]
    assert all(url.startswith(("file:", "data:")) for url in tab.requests)


def test_the_board_shows_prices_modes_threats_pushes_and_teleports(watch):
    game, store = demo()
    tab = watch(store, 2)
    expect(tab(".price")).to_have_text(["1", "1", "1"])
    assert tab.colour(9, 3) == FLOOR != tab.colour(8, 3)
    tab.go_to(4)
    expect(tab(".price.dear")).to_have_text("2↑ 2↑ 2↑")
    expect(tab.token("ilsa")).to_contain_text("fly ↑3 m")
    expect(tab(SHOWN)).to_contain_text("gaining altitude is difficult")
    expect(tab(f"{SHOWN} .rule")).to_contain_text("difficult step")
    tab.go_to(first_with(game, "reaction_offered"))
    expect(tab("#phases [aria-current]")).to_have_text("reaction")
    tab.go_to(first_with(game, "displaced"))
    expect(tab("#trails .push, #labels .burst")).to_have_count(2)
    tab.go_to(first_with(game, "teleported"))
    expect(tab("#trails .teleported")).to_have_count(1)


def test_keys_move_by_commit_turn_and_round_and_play(watch):
    game, store = demo()
    tab = watch(store, 0, {"reduced_motion": "no-preference"})
    turns = [c.version for c in game.commits() if isinstance(c.command, EndTurn)]
    for key, version in [
        ("ArrowRight", 1),
        ("ArrowDown", turns[0]),
        ("PageDown", turns[3]),
        ("ArrowUp", turns[2]),
        ("Home", 0),
        ("End", game.version),
        ("ArrowLeft", game.version - 1),
        ("ArrowLeft", game.version - 2),
        ("Space", game.version),
    ]:
        tab.page.keyboard.press(key)
        tab.shows(version)


def test_what_is_undone_is_struck_out_until_it_is_redone(watch):
    game = moving(creature("ada", 0, 0), store=(store := MemoryStore()))
    play(game, Move("ada", [(1, 0)]), Move("ada", [(2, 0)]), Note("hm"), Undo(), Undo(), Redo())
    tab = watch(store, game.version)
    expect(tab("#story .undone .version")).to_have_text(["3"])
    expect(tab.token("ada")).to_have_attribute("data-at", "1,0,0")


def test_a_failed_audit_is_marked_at_its_commit(watch):
    _, store = demo()
    tab = watch(altered(store, 2, b'"cost":3', b'"cost":2', resealed=True))
    tab.button("Show").click()
    expect(tab(f"{SHOWN}.faulty")).to_contain_text("cost 2, where the rules give 3")
    tab = watch(altered(store, 9, b"orc", b"elf", resealed=False), 8)
    expect(tab("#story > .fault")).to_contain_text("cannot be read from commit 9")


def test_travel_is_a_journal(watch):
    game, store = demo("acidquest")
    tab = watch(store, game.version)
    distance = sum(e.distance for c in game.commits() for e in c.events if isinstance(e, Travelled))
    expect(tab("#journal h2")).to_contain_text(f"{distance:g} km so far")
    expect(tab("#journal li").last).to_contain_text("ship")
    tab.button("Journal").click()
    expect(tab("#journal")).to_be_hidden()


def test_names_stay_text(watch):
    creatures = [
        Creature(id=id, at=(n, 0), speeds={"walk": 6}, side=id) for n, id in enumerate([MARKUP, "__proto__"])
    ]
    scenario = Scenario(map=Map(size=(4, 4)), creatures=creatures, title=f"</title>{MARKUP}$style")
    game = Encounter.start(scenario, store := MemoryStore())
    play(game, Note(MARKUP), Damage("__proto__", 2), Act(MARKUP, "walk"), Move(MARKUP, [(0, 1)]))
    tab = watch(store, game.version)
    for part in ("h1", "#roster", "#story", "#tokens", "#turn"):
        expect(tab(part)).to_contain_text(MARKUP)
    expect(tab("#roster")).to_contain_text("2 damage")
    expect(tab("img")).to_have_count(0)


def test_the_board_is_drawn_over_a_picture(watch):
    start(creature("ada", 0, 0), store=(store := MemoryStore()))
    tab = watch(store, picture=("image/png", RED_PNG))
    red, green, blue = tab.colour(3, 3)
    assert (red > 200, green, blue) == (True, 0, 0)


def test_a_long_game_is_listed_a_window_at_a_time(watch):
    game = start(creature("ada", 0, 0), foe("orc", 9, 9), store=(store := MemoryStore()))
    play(game, *[EndTurn("ada"), EndTurn("orc")] * REEL)
    tab = watch(store, 2 * REEL)
    for version in (REEL, REEL + 1, 3):
        tab.go_to(version)
        expect(tab("#turn")).to_contain_text(f"Round {game.at(version).state.round}")
        assert tab("#story article").count() < 70


def test_a_large_map_opens_on_the_actor_and_pans_and_zooms(watch):
    game = start(creature("ada", 400, 300), map=Map(size=(512, 512)), store=(store := MemoryStore()))
    game.submit(Paint((402, 300), "~"))
    tab = watch(store, 1)
    expect(tab.token("ada")).to_be_in_viewport()
    (x, y), water = tab.pixel(400, 300), tab.colour(402, 300)
    assert water[2] > water[0]
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x - 100, y + 50, steps=2)
    tab.page.mouse.up()
    assert tab.pixel(400, 300) == pytest.approx([x - 100, y + 50], abs=1)
    tab.button("Fit").click()
    assert all(0 < n < 900 for n in tab.pixel(0, 0) + tab.pixel(511, 511))


def test_two_fingers_zoom(watch):
    _, store = demo()
    tab = watch(store, 0, PHONE)
    touch, (x, y) = tab.page.context.new_cdp_session(tab.page), tab.pixel(3, 3)
    side = tab.pixel(4, 3)[0] - x
    for kind, spread in ("touchStart", 50), ("touchMove", 100):
        fingers = [{"x": x, "y": y, "id": 0}, {"x": x + spread, "y": y, "id": 1}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert tab.pixel(4, 3) == pytest.approx([x + 2 * side, y], abs=1)


def test_a_phone_has_nothing_off_to_the_side(watch):
    _, store = demo()
    tab = watch(store, 8, PHONE, seat="ben")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    expect(tab(SHOWN)).to_be_in_viewport()
    expect(tab("#seat")).to_have_text(re.compile("as ben"))
