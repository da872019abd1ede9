import re
from datetime import UTC, datetime

import pytest
from browsing import PHONE
from games import creature, foe, moving, play, start
from playwright.sync_api import expect
from server.serving import eventually
from showings import DEMOS, MARKUP, RED_PNG, altered, ambush, demo

from footfall.adapters.viewer.reels import REEL
from footfall.core import (
    Act,
    Add,
    Amend,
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
    Remove,
    Reveal,
    Scenario,
    Travel,
    Undo,
)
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


@pytest.mark.parametrize("book", DEMOS)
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
    expect(tab("#story .untrusted").first).to_contain_text("not trusted")
    assert tab("#story .untrusted").count() == tab("#story .ahead").count()
    tab = watch(altered(store, 9, b'"events"', b'"events', resealed=False), 8)
    expect(tab("#story > .fault")).to_contain_text("Commit 9 has been changed")


def test_travel_is_a_journal(watch):
    game, store = demo("acidquest")
    tab = watch(store, game.version)
    distance = sum(e.distance for c in game.commits() for e in c.events if isinstance(e, Travelled))
    expect(tab("#journal .total")).to_have_text(f"Hale and Mira: {distance:g} km so far")
    expect(tab("#journal li").last).to_contain_text("ship")
    tab.button("Back to the board").click()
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
    eventually(lambda: tab.colour(3, 3)[1:] == [0, 0])
    assert tab.colour(3, 3)[0] > 200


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


def test_a_log_edited_by_hand_says_what_differs_and_how_much_follows(watch):
    game, store = demo()
    tab = watch(altered(store, 2, b'"cost":3', b'"cost":2', resealed=False))
    tab.button("Show").click()
    tab.shows(2)
    expect(tab(f"{SHOWN}.faulty")).to_contain_text("cost 2, where the rules give 3")
    expect(tab("#notices")).to_contain_text(f"{game.version - 2} later commits cannot be trusted")
    expect(tab('#story [data-version="3"]')).to_contain_text("not trusted")


def test_the_journal_is_as_of_the_commit_shown_and_by_traveller(watch):
    pair = creature("ada", 0, 0), creature("bo", 3, 3)
    game = start(*pair, rules="acidquest", store=(store := MemoryStore()))
    (far,), (near,) = (
        [e.distance for e in play(game, Travel([who], "hour", hours)) if isinstance(e, Travelled)]
        for who, hours in (("ada", 3), ("bo", 1))
    )
    play(game, Undo(), Undo(), Travel(["bo"], "hour", 1), Undo(), Note("later"))
    tab = watch(store, 2)
    expect(tab("#journal .total")).to_have_text([f"Ada: {far:g} km so far", f"Bo: {near:g} km so far"])
    expect(tab("#story .undone .version")).to_have_text(["5"])
    tab.go_to(game.version)
    expect(tab("#show-journal")).to_be_hidden()


def test_the_address_follows_the_commit_shown(watch):
    tab = watch(demo()[1], 8)
    tab.button("Step forward").click()
    expect(tab.page).to_have_url(re.compile("#9$"))
    tab.page.reload()
    tab.shows(9)


def test_rounds_can_be_stepped_by_finger(watch):
    game, store = demo()
    tab = watch(store, 0, PHONE)
    tab.button("Next round").tap()
    tab.shows(next(c.version for c, after in game.timeline() if after.state.round == 2))
    tab.button("Previous round").tap()
    tab.shows(0)


def test_a_side_has_one_colour_for_every_seat_and_from_every_commit(watch):
    sides = creature("wisp", 0, 0, side="ghosts", hidden=True), creature("ada", 1, 1, controller="ann")
    game = start(*sides, foe("orc", 3, 3), store=(store := MemoryStore()))
    play(game, Add(creature("elf", 5, 5, side="elves")), Reveal("wisp"), Remove("orc"), Add(foe("imp", 7, 7)))
    seen = []
    for seat, opened_at in (None, 0), ("ann", 0), ("ann", 4):
        (tab := watch(store, opened_at, seat=seat)).go_to(4)
        seen.append([tab.token(who).locator(".body").get_attribute("fill") for who in game.state.order])
    assert seen[0] == seen[1] == seen[2]
    assert len(set(seen[0])) == 4


def test_a_seats_replay_tells_nothing_before_it_is_reached(watch):
    game = ambush(store := MemoryStore())
    game.submit(Reveal("lurker"))
    tab = watch(store, game.version, seat="ann")
    expect(tab("#story")).to_contain_text("Lurker")
    tab.go_to(game.version - 1)
    assert "lurker" not in tab("body").inner_text().lower().replace(
        tab("#announcements").inner_text().lower(), ""
    )
    expect(tab("#story .ahead")).to_have_count(0)


def test_an_undo_says_what_it_took_back(watch):
    game = moving(creature("ada", 0, 0), store=(store := MemoryStore()))
    play(game, Move("ada", [(1, 0)]), Undo(), Redo(), Undo("turn"))
    lines = watch(store, game.version)("#story .aside p:not(.rule)")
    expect(lines).to_contain_text(
        ["Taken back: “Ada walks 1 square", "Put back: “Ada walks 1 square", "1 command after"]
    )


def test_an_undone_end_of_turn_is_not_told_as_a_stop(watch):
    game = moving(creature("ada", 0, 0), store=(store := MemoryStore()))
    play(game, EndTurn("ada"), Undo())
    expect(watch(store, game.version)(SHOWN)).to_contain_text("Ada ends the turn.”")


def test_no_two_tokens_are_alike_and_none_hides_another(watch):
    goblins = [
        foe(id, n, 0) for n, id in enumerate(["goblin", "gorgon", "goblin-b", "goblin_boss", "goblin 12"])
    ]
    bat = foe("bat", 0, 0, 2, fly=6, mode="fly")
    start(*goblins, bat, store=(store := MemoryStore()))
    tab = watch(store)
    letters = tab(".token .initials").all_text_contents()
    assert len(set(letters)) == 6 and {"GO", "GB", "G12"} < set(letters)
    above, below = (tab.token(who).locator(".initials").bounding_box() for who in ("bat", "goblin"))
    assert above["x"] > below["x"] + below["width"]


def test_the_roster_follows_the_turn(watch):
    game = start(*(foe(f"goblin{n}", n, 0) for n in range(12)), store=(store := MemoryStore()))
    play(game, *(EndTurn(f"goblin{n}") for n in range(11)))
    tab = watch(store)
    expect(tab('#roster [data-who="goblin11"]')).not_to_be_in_viewport()
    tab.go_to(11)
    expect(tab('#roster [data-who="goblin11"]')).to_be_in_viewport(ratio=0.9)


def test_the_board_names_its_squares_and_has_a_key(watch):
    tab = watch(demo()[1])
    tab.hover(3, 2)
    expect(tab("#spot")).to_have_text("(3, 2) difficult")
    tab.hover(7, 3)
    expect(tab("#spot")).to_contain_text("(7, 3) Orc")
    tab.button("Key").click()
    expect(tab("dialog .key").first.locator("li")).to_have_text(
        ["Wall", "Floor", "Water 1.5 deep", "Difficult", "Floor at +2"]
    )


def test_an_undone_amendment_is_told_as_that(watch):
    game = moving(creature("ada", 0, 0), store=(store := MemoryStore()))
    play(game, Move("ada", [(1, 0)]), EndTurn("ada"), Amend(2, Move("ada", [(0, 1)])), Undo())
    tab = watch(store, game.version)
    amendment = tab('#story [data-version="4"].undone p').first.inner_text()
    expect(tab(SHOWN)).to_contain_text(f"Taken back: “{amendment}")
    expect(tab("#story .undone")).to_have_count(1)


def test_a_commit_has_its_time_in_the_readers_zone_and_its_sender(watch):
    store = MemoryStore()
    store.clock = lambda: datetime(2027, 1, 2, 23, 30, tzinfo=UTC)
    start(creature("ada", 0, 0, controller="ann"), store=store).submit(
        EndTurn("ada", by="ann", sender="maria")
    )
    device = {"timezone_id": "Asia/Tokyo", "locale": "en-GB"}
    host, ann = (watch(store, 1, device, seat=seat) for seat in (None, "ann"))
    expect(host(f"{SHOWN} .tag")).to_have_text("maria as ann")
    expect(ann(f"{SHOWN} time")).to_have_text("3 Jan 2027, 08:30:00")
    expect(ann(f"{SHOWN} .tag")).to_have_count(0)
