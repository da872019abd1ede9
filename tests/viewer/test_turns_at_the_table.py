"""What happens between people at a live table: prompts, slips of the hand, and waiting."""

from asyncio import to_thread
from threading import Event

import pytest
from games import creature, foe, grid, play, scenario, where
from playwright.sync_api import expect

from footfall.adapters.server import HOST, Timeouts
from footfall.core import Act, Change, EndTurn, Explore, Move, Note, React

ADA = creature("ada", 1, 1, controller="ann")
FLEE = Act("ada", "walk"), Move("ada", [(0, 1)])


def test_the_hosts_own_reaction_asks_for_its_outcome(table):
    game = table.open(scenario(ADA, foe("orc", 2, 1)))
    play(game, *FLEE)
    host = table.ready(table.join(HOST))
    host.button("Counterattack").dblclick()
    host.field("Damage", ".prompt").fill("4")
    host.field("Halt", ".prompt").check()
    table.press(host, "Resolve")
    assert (game.version, where(game, "ada"), game.state.creatures["ada"].damage) == (3, (1, 1, 0), 4)


def test_what_is_typed_outlasts_every_redraw(table):
    game = table.open(scenario(ADA, foe("orc", 2, 1, controller="ben"), foe("imp", 2, 2, controller="ben")))
    play(game, *FLEE, React("orc", True, by="ben"), React("imp", True, by="ben"))
    host = table.ready(table.join(HOST))
    orc, imp = (f'.prompt[data-who="{who}"]' for who in ("orc", "imp"))
    host.button("Note").click()
    host.field("Text").fill("half a thought")
    host.field("Damage", orc).fill("5")
    host.field("Damage", imp).fill("3")
    table.commit(host, lambda: game.submit(Note("meanwhile")))
    expect(host.field("Damage", imp)).to_be_focused()
    table.press(host, "Resolve", orc)
    table.press(host, "Resolve", imp)
    assert game.state.creatures["ada"].damage == 8
    expect(host.field("Text")).to_have_value("half a thought")


def test_a_double_click_is_one_command(table):
    flier = creature("ada", 1, 1, 1, fly=12, mode="fly")
    game = table.open(scenario(creature("bo", 8, 8), foe("orc", 9, 8), flier, upkeep="none", reactions=2))
    host = table.join(HOST)

    def twice(point):
        """The second half comes once the first has been played, as it does from a slow hand."""
        mouse = host.page.mouse
        mouse.move(*point)
        table.commit(host, lambda: (mouse.down(), mouse.up()))
        version = game.version
        mouse.down(click_count=2), mouse.up(click_count=2)
        host.button("Note").click()
        table.send(host)
        assert game.version == version + 1 and isinstance(next(game.commits(version)).command, Note)

    def middle(label):
        box = table.ready(host).button(label, "#controls").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    twice(middle("Step"))
    twice(middle("Undo"))
    play(game, Act("bo", "walk"), Move("bo", [(8, 7), (7, 7)]))
    twice(middle("Let it pass"))
    table.press(host, "Let it pass")
    twice(middle("End turn"))
    play(game, EndTurn("orc"), Act("ada", "walk"))
    twice(table.ready(host).pixel(3, 1))
    assert where(game, "ada") == (3, 1, 1)


def test_the_creature_in_hand_stays_there_while_others_act(table):
    game = table.open(scenario(ADA, foe("drone", 8, 8), rules="metanoia"))
    host = table.ready(table.join(HOST))
    host.button("Drone", "#controls").click()
    table.press(host, "Move")
    host.hover(9, 8)
    play(game, Act("ada", "move", by="ann"))
    table.click(host, 9, 8)
    play(game, Move("ada", [(1, 2)], by="ann"))
    table.click(host, 10, 8)
    assert (where(game, "drone"), where(game, "ada")) == ((10, 8, 0), (1, 2, 0))


@pytest.mark.parametrize(
    ("command", "clicks", "lands"),
    [
        ("Teleport", [(4, 4), (8, 8)], (8, 8, 2)),
        ("Push", [(3, 4), (4, 4)], (5, 4, 2)),
        ("Pull", [(1, 4), (4, 4)], (3, 4, 2)),
    ],
)
def test_a_flier_is_moved_at_her_own_altitude(table, command, clicks, lands):
    game = table.open(scenario(creature("bo", 0, 0), creature("ada", 4, 4, 2, fly=12, mode="fly")))
    host = table.ready(table.join(HOST))
    host.open_form(command)
    for square in clicks:
        host.click(*square)
    expect(host("#sheet [placeholder='2 m']")).to_have_count(1)
    table.send(host)
    assert where(game, "ada") == lands


def test_a_player_in_the_past_is_brought_back_by_a_prompt(table):
    game = table.open(scenario(foe("orc", 2, 1), ADA))
    game.submit(Act("orc", "walk"))
    ann = table.ready(table.join("ann"))
    ann.keys("Space")
    expect(ann("#play")).to_have_attribute("aria-pressed", "false")
    ann('#story [data-version="0"]').click()
    expect(ann("#link")).to_have_text("In the past")
    game.submit(Move("orc", [(3, 1)]))
    expect(table.ready(ann)(".prompt")).to_contain_text("Orc provokes Ada")
    expect(ann("#link")).to_have_text("Live")
    expect(ann("#announcements")).to_contain_text("Orc provokes Ada.")


@pytest.mark.parametrize("table", [{"timeouts": Timeouts(reaction=2, turn=600)}], indirect=True)
def test_a_clock_counts_down_and_says_when_it_ran_out(table):
    game = table.open(scenario(ADA, foe("orc", 2, 1)))
    ann = table.ready(table.join("ann"))
    expect(ann("#clock")).to_contain_text("for the turn")
    expect(ann("#clock")).to_contain_text("9:5")
    play(game, *FLEE)
    expect(ann('#story [data-version="3"]')).to_contain_text("Time ran out.Orc declines")


def test_a_hung_server_is_not_called_live(table):
    (answering := Event()).set()

    async def hangable(scope, receive, send):
        async def held(message):
            await to_thread(answering.wait)
            await send(message)

        await table.server(scope, receive, held)

    table.app = hangable
    table.open(scenario(ADA))
    ann = table.ready(table.join("ann"))
    answering.clear()
    try:
        expect(ann("#link")).to_have_text("The server is not answering")
        expect(ann("#choices")).to_have_text("Waiting for the server to answer…")
    finally:
        answering.set()
    expect(ann("#link")).to_have_text("Live")
    table.press(ann, "End turn")


def test_a_seat_sees_its_newest_receipt(table):
    game = table.open(scenario(ADA))
    ann = table.join("ann")
    table.press(ann, "End turn")
    expect(ann("#share")).to_contain_text(game.receipt().receipt[:8])
    ann("#share").click()
    expect(ann("dialog input").first).to_have_value(game.receipt().receipt)


def test_a_turn_is_played_by_keyboard_alone(table):
    game = table.open(scenario(ADA, foe("orc", 9, 9), map=grid(*["." * 12] * 12)))
    ann = table.ready(table.join("ann"))

    def tab_to(control):
        for _ in range(30):
            if control.evaluate("control => control === document.activeElement"):
                return
            ann.keys("Tab")
        pytest.fail("Tab does not reach it")

    expect(ann("#announcements")).to_contain_text("Your turn: Ada.")
    tab_to(ann.button("Other…"))
    ann.keys("Enter")
    tab_to(seconds := ann("#controls").get_by_label("Seconds"))
    ann.keys("ArrowDown", "ArrowDown")
    expect(seconds).to_have_value("3")
    table.commit(ann, lambda: (tab_to(ann.button("Go")), ann.keys("Enter")))
    table.commit(ann, lambda: (tab_to(ann.button("Walk")), ann.keys("Enter")))
    expect(ann("#board")).to_be_focused()
    ann.keys("ArrowRight", "ArrowRight", "ArrowDown")
    expect(ann("#announcements")).to_contain_text("(3, 2) floor")
    expect(ann("#announcements")).to_contain_text("leaves")
    table.commit(ann, lambda: ann.keys("Enter"))
    assert (where(game, "ada"), game.state.seconds) == ((3, 2, 0), 1)


def test_jumping_is_offered_only_where_there_is_somewhere_to_land(table):
    weak = creature("ada", 1, 1, controller="ann", stats={"strength": 1})
    game = table.open(scenario(weak, rules="acidquest"))
    game.submit(Act("ada", "move"))
    ann = table.ready(table.join("ann"))
    expect(ann.button("Stop")).to_be_visible()
    expect(ann.button("Jump to…")).to_have_count(0)
    game.submit(Change("ada", stats={"strength": 18}))
    expect(ann.button("Jump to…")).to_have_count(1)


def test_the_creature_in_hand_outlasts_a_wait_for_someone_else(table):
    game = table.open(scenario(ADA, foe("orc", 2, 1), foe("imp", 9, 9), any_time=True))
    host = table.ready(table.join(HOST))
    host.click(9, 9)
    table.press(host, "Walk")
    play(game, *FLEE)
    table.press(host, "Let it pass")
    table.click(host, 9, 7)
    assert where(game, "imp") == (9, 7, 0)


def test_a_flier_that_explores_keeps_her_altitude(table):
    game = table.open(scenario(creature("ada", 1, 1, 2, fly=12, mode="fly", controller="ann")))
    game.submit(Explore())
    table.click(table.join("ann"), 9, 9)
    assert where(game, "ada") == (9, 9, 2)
