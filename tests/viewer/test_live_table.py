from browsing import PHONE
from games import creature, foe, play, scenario, where
from playwright.sync_api import expect
from showings import MARKUP

from footfall.adapters.demos import demo_path
from footfall.adapters.scenarios import read_scenario
from footfall.adapters.server import HOST, SPECTATOR
from footfall.adapters.viewer.reels import REEL
from footfall.core import Act, EndTurn, Move, Undo

DEMO = read_scenario(demo_path("unbound"))


def test_two_seats_and_the_host_play_the_demo(table):
    game = table.open(DEMO)
    ann, ben, host = table.join("ann"), table.join("ben"), table.join(HOST)
    expect(table.ready(ben)("#controls")).to_contain_text("Waiting for Ilsa")

    # The reach is shaded before an action is taken; Ilsa walks, takes wing and rises.
    table.ready(ann).button("Walk", ".field:has-text('Action')").hover()
    columns = {square[:2] for square in game.reachable("ilsa", "walk")}
    expect(ann("#board")).to_have_attribute("data-reach", str(len(columns)))
    table.press(ann, "Walk", ".field:has-text('Action')")
    table.click(ann, 4, 4)
    table.press(ann, "Fly")
    for _ in range(3):
        ann.button("Higher").click()
    table.click(ann, 4, 4)
    expect(ben.token("ilsa")).to_contain_text("fly ↑3 m")
    table.press(ann, "End turn")

    # Bran sees the price of passing the orc, and pays it.
    table.press(ben, "Run")
    ben.hover(8, 2)
    preview = game.preview(Move("bran", to=(8, 2)))
    expect(ben("#aim-labels .price")).to_have_text([str(step.cost) for step in preview.steps])
    expect(ben("#hint")).to_contain_text(f"{preview.cost} mleaves {preview.left} mprovokes Orc")
    table.click(ben, 8, 2)
    expect(ben("#controls")).to_contain_text("Waiting for Orc")
    table.ready(host).button("Counterattack").click()
    table.press(host, "Resolve")
    assert where(game, "bran") == (8, 2, 0)
    table.click(ben, 9, 1)
    table.press(ben, "Undo")
    expect(host("#story .undone")).to_have_count(1)
    table.press(ben, "End turn")
    table.press(host, "End turn")
    table.press(host, "End turn")

    # Ilsa pays her upkeep, and the host throws the orc about.
    expect(table.ready(ann)(".prompt")).to_contain_text("Ilsa is aloft")
    table.press(ann, "Walk", ".prompt")
    assert where(game, "ilsa") == (4, 4, 3)
    for command, first, second, lands in [
        ("Slide", (7, 3), (8, 3), (8, 3, 0)),
        ("Teleport", (8, 3), (9, 3), (9, 3, 0)),
        ("Pull", (7, 3), (9, 3), (8, 3, 0)),
        ("Push", (8, 2), (8, 3), (8, 4, 0)),
    ]:
        table.ready(host).open_form(command)
        host.click(*first)
        host.click(*second)
        table.send(host)
        assert where(game, "orc") == lands
    table.click(host, 11, 1.5)
    assert game.board.doors[0].open
    expect(table.ready(ann).button("Push")).to_have_count(0)


def test_a_seat_answers_a_reaction_and_the_host_rules_on_it(table):
    game = table.open(scenario(foe("orc", 1, 0), creature(MARKUP, 0, 0, controller="ann")))
    play(game, Act("orc", "walk"), Move("orc", [(2, 0), (3, 0)]))
    ann, host = table.join("ann"), table.join(HOST)
    expect(ann(".prompt")).to_contain_text(f"Orc provokes {MARKUP}")
    table.press(ann, "Counterattack")
    expect(ann("#controls")).to_contain_text("Waiting for the host")
    table.ready(host)(".prompt").get_by_label("Damage").fill("4")
    host(".prompt").get_by_label("Halt").check()
    table.press(host, "Resolve")
    assert (where(game, "orc"), game.state.creatures["orc"].damage) == ((1, 0, 0), 4)


def test_a_refusal_shows_its_reason_and_an_action_asks_for_its_details(table):
    game = table.open(DEMO)
    ann = table.ready(table.join("ann"))
    ann.button("Undo").click()
    expect(ann("#refusal")).to_contain_text(game.seat("ann").can_undo().message)
    ann.button("Other…").click()
    ann("#controls").get_by_label("Seconds").select_option("3")
    table.press(ann, "Go")
    assert game.state.seconds == 3
    table.press(ann, "Step")
    ann.click(9, 6)
    expect(ann("#refusal")).to_contain_text("no more distance than it has been granted")


def test_the_table_reconnects_and_catches_up(table):
    game = table.open(DEMO)
    ann = table.ready(table.join("ann"))
    table.running.close()
    expect(ann("#link")).to_have_text("Reconnecting")
    play(game, *DEMO.script[:2])
    table.start()
    expect(ann.token("ilsa")).to_have_attribute("data-at", "4,4,0")
    table.press(ann, "End turn")


def test_a_long_game_opens_at_the_present_and_its_past_can_be_visited(table):
    game = table.open(scenario(creature("ada", 0, 0, controller="ann")))
    play(game, *[EndTurn("ada")] * (2 * REEL - 1))
    ann = table.join("ann")
    table.press(ann, "End turn")
    table.press(ann, "End turn")
    ann.go_to(REEL + 7)
    game.submit(Undo())
    expect(ann("#last")).to_have_text(f"of {game.version}")
    expect(ann("#turn")).to_contain_text(f"Round {REEL + 8}")
    ann.button("Back to the present").click()
    table.ready(ann)


def test_on_a_phone_one_tap_prices_a_move_and_another_makes_it(table):
    game = table.open(DEMO)
    game.submit(Act("ilsa", "walk"))
    ann = table.ready(table.join("ann", **PHONE))
    ann.page.touchscreen.tap(*ann.pixel(3, 4))
    expect(ann("#hint")).to_contain_text("Tap again")
    table.commit(ann, lambda: ann.page.touchscreen.tap(*ann.pixel(3, 4)))
    assert where(game, "ilsa") == (3, 4, 0)
    expect(ann.button("Jump to…")).to_have_count(0)


def test_another_book_offers_its_jumps_postures_and_travel(table):
    demo = read_scenario(demo_path("acidquest"))
    game = table.open(demo)
    play(game, *demo.script[:2])
    host = table.join(HOST)
    table.press(host, "Dash")
    host.button("Jump to…").click()
    table.click(host, 10, 2)
    table.press(host, "Crouched")
    expect(host.token("hale")).to_contain_text("crouched")
    table.press(host, "End turn")
    host.button("Travel…").click()
    table.send(host)
    expect(host("#journal li")).to_have_count(1)


def test_where_anyone_may_move_the_creature_is_chosen(table):
    pair = creature("ada", 0, 0, controller="ann"), creature("bo", 0, 5, controller="ann")
    game = table.open(scenario(*pair, any_time=True))
    ann = table.join("ann")
    table.ready(ann).button("Bo", "#controls").click()
    table.press(ann, "Run")
    table.click(ann, 3, 5)
    assert (game.state.turn, where(game, "bo")) == ("ada", (3, 5, 0))


def test_a_spectator_only_watches_and_a_bad_link_says_so(table):
    game = table.open(scenario(creature("ada", 0, 0), foe("lurker", 5, 5, hidden=True)))
    spectator = table.join(SPECTATOR)
    game.submit(EndTurn("ada"))
    expect(spectator("#turn")).to_contain_text("Someone unseen")
    expect(spectator(".token")).to_have_count(1)
    expect(spectator("#controls")).to_be_hidden()
    stranger = table.visit(f"http://127.0.0.1:{table.port}/encounters/game/table#token=wrong")
    expect(stranger("#notices")).to_contain_text("This link does not open the table.")
    expect(stranger("#play")).to_be_hidden()
