"""Every command has a control, and nobody types JSON."""

from dataclasses import replace
from typing import get_args

from games import creature, foe, grid, play, scenario, where
from playwright.sync_api import expect

from footfall.adapters.server import HOST
from footfall.core import (
    Act,
    Change,
    Command,
    Damage,
    Door,
    EndTurn,
    Extension,
    Host,
    Map,
    Move,
    Remove,
    SetData,
    rule,
)
from footfall.core.rulebooks.catalogue import AnyCommand
from footfall.events import Storey

ADA, ORC = creature("ada", 1, 1, controller="ann"), foe("orc", 5, 5)
PLAYED_ELSEWHERE = "move jump switch stop drop enter posture end_turn react resolve undo redo amend custom"


def last(game):
    return next(game.commits(game.version - 1))


def test_the_host_has_a_form_for_every_command(table):
    table.open(scenario(ADA, ORC, rules="metanoia"))
    host = table.ready(table.join(HOST))
    opened = host.page.evaluate(
        """() => {
            const buttons = (within) => [...document.querySelectorAll(`${within} button`)];
            const more = () => buttons("#choices").at(-1).click();
            const kinds = (more(), buttons("#sheet .field").map((button) => button.textContent));
            for (const kind of kinds.filter((kind) => kind !== "Explore")) {
                more();
                buttons("#sheet").find((button) => button.textContent === kind).click();
                for (let adder; (adder = buttons("#sheet .more")[0]); ) adder.click();
            }
            return kinds;
        }"""
    )
    every = {kind.__struct_config__.tag for kind in get_args(AnyCommand)} - set(PLAYED_ELSEWHERE.split())
    assert {label.lower().replace(" ", "_") for label in opened} == every


def test_a_seat_has_only_its_own_commands_and_can_travel(table):
    game = table.open(scenario(ADA, ORC, rules="acidquest"))
    ann = table.ready(table.join("ann"))
    ann.button("More…").click()
    expect(ann.button("Standing order")).to_be_visible()
    expect(ann.button("Damage")).to_have_count(0)
    ann.keys("Escape")
    ann.button("Travel…").click()
    expect(ann.button("+ factor")).to_have_count(0)
    ann.field("Periods").fill("2")
    table.send(ann)
    assert (last(game).command.party, last(game).command.periods) == (("ada",), 2)
    ann.open_form("Standing order")
    ann.field("React").select_option(label="Decline")
    table.send(ann)
    assert game.state.creatures["ada"].standing_order == "decline"


def test_data_is_edited_as_rows(table):
    game = table.open(scenario(ADA, ORC))
    game.submit(SetData({"hp": 9, "mood": "calm", "bag": {"gold": 3, "rope": True}}, "orc"))
    host = table.ready(table.join(HOST))
    host.click(5, 5)
    expect(host("#sheet")).to_contain_text("hp 9 · mood calm · bag (gold 3 · rope yes)")
    host.button("Set").click()
    host.field("Data 1").fill("4")
    host.button("Remove Data 2").click()
    host.button("Remove Data 3 2").click()
    host.button("Add to Data").click()
    host.field("Data 4: name").fill("loot")
    host.field("Data 4: kind").select_option("List")
    host.field("Data 4 1: kind").select_option("Text")
    host.field("Data 4 1").fill("axe")
    table.send(host)
    assert last(game).command.data == {"hp": 4, "mood": None, "bag": {"rope": None}, "loot": ["axe"]}
    assert game.state.creatures["orc"].data == {"hp": 4, "bag": {"gold": 3}, "loot": ["axe"]}


def test_a_creature_is_added_changed_hidden_and_removed(table):
    game = table.open(scenario(ADA))
    host = table.ready(table.join(HOST))
    host.button("Add").click()
    host.click(4, 4)
    for field, value in {"Name": "bat", "Side": "beasts", "Walk": "2"}.items():
        host.field(field).fill(value)
    table.send(host)
    host.click(4, 4)
    host.button("Change").click()
    host.field("Walk").fill("")
    host.add("fly")
    host.field("Fly").fill("9")
    table.send(host)
    assert last(game).command == Change("bat", speeds={"walk": 0, "fly": 9}, expect=1)
    host.click(4, 4)
    host.button("Hide").click()
    table.send(host)
    assert game.state.creatures["bat"].hidden
    host('#roster [data-who="bat"]').click()
    table.press(host, "Remove")
    assert game.state.order == ("ada",)


def test_a_distance_starts_at_one_square_and_mistakes_are_told_in_the_form(table):
    game = table.open(scenario(ADA, ORC, rules="eternus"))
    host = table.ready(table.join(HOST))
    host.button("Push").click()
    host.click(1, 1), host.click(5, 5)
    expect(host.field("Distance")).to_have_value("5")
    host.field("Distance").fill("2.5")
    host("#sheet .primary").click()
    expect(host("#sheet :invalid").last).to_have_attribute("aria-label", "Distance")
    host.button("Cancel").click()
    host.open_form("End effect")
    host.field("Name").fill("haste")
    host.keys("Enter")
    expect(host("#sheet .refusal")).to_contain_text("haste")
    assert game.version == 0


def test_a_search_asks_for_its_area(table):
    game = table.open(scenario(creature("ada", 4, 4, controller="ann"), rules="eternus"))
    play(game, Act("ada", "walk"), EndTurn("ada"))
    ann = table.ready(table.join("ann"))
    ann.button("Search").click()
    ann.click(3, 3)
    table.send(ann)
    assert last(game).command.area == (3, 3)


def test_effects_and_links_are_drawn_and_ended(table):
    game = table.open(scenario(ADA, foe("orc", 2, 1)))
    host, ann = table.ready(table.join(HOST)), table.join("ann")
    host.button("Effect").click()
    host.field("Name").fill("web")
    host.add("area", "tile", "difficult")
    host.field("At: column").focus()
    host.click(4, 4), host.click(6, 5)
    table.send(host)
    assert len(game.state.effects["web"].zone.columns) == 6
    expect(ann('[data-effect="web"]')).to_have_text("web")
    host.click(2, 1)
    host.button("Effect", "#sheet").click()
    host.field("Name").fill("haste")
    host.add("speed")
    host.field("Times").fill("2")
    table.send(host)
    expect(ann('#roster [data-who="orc"] .effect')).to_have_text("haste")
    host.click(2, 1)
    table.press(host, "End haste")
    host.open_form("Attach")
    host.click(2, 1), host.click(1, 1)
    host.field("As").select_option(label="Dragged")
    table.send(host)
    expect(ann("#effects .link")).to_have_count(1)


def test_the_past_is_mended_from_the_story(table):
    game = table.open(scenario(ADA, ORC))
    play(
        game, Act("ada", "walk"), Move("ada", to=(2, 1)), EndTurn("ada"), Damage("orc", 3), Act("orc", "walk")
    )
    host = table.ready(table.join(HOST))

    def mend(version, button):
        host(f'#story [data-version="{version}"] p').first.click()
        host.shows(version)
        host.button(button).click()

    mend(2, "Amend…")
    expect(host.field("To: column")).to_have_value("2")
    host.click(3, 3)
    host("#sheet .primary").click()
    host.offers(6)
    assert (where(game, "ada"), game.state.turn) == ((3, 3, 0), "orc")
    expect(host('#story [data-version="2"].undone .tag')).to_have_text("amended")
    expect(host('#story [data-version="3"] .tag')).to_have_text("decided again")
    mend(4, "Strike")
    host.offers(7)
    assert (where(game, "ada"), game.state.creatures["orc"].damage) == ((3, 3, 0), 0)
    mend(1, "Undo to here")
    host.offers(8)
    table.click(host, 2, 2)
    table.press(host, "Undo turn")
    assert (where(game, "ada"), game.state.phase) == ((1, 1, 0), "ready")


def test_doors_are_opened_by_seats_and_locked_and_hidden_by_the_host(table):
    doors = Door("gate", ((2, 1), (2, 2))), Door("hatch", ((5, 5), (6, 5)), hidden=True)
    game = table.open(scenario(ADA, map=grid(*["." * 8] * 8, doors=doors)))
    ann, host = table.join("ann"), table.join(HOST)
    table.press(ann, "Open gate")
    table.click(ann, 1.5, 1)
    table.ready(host).open_form("Door")
    host.click(1.5, 1)
    host.add("locked")
    table.send(host)
    assert [(door.open, door.locked) for door in game.board.doors] == [(False, True), (False, False)]
    table.ready(ann).click(1.5, 1)
    expect(ann("#refusal")).to_contain_text("locked")
    host.hover(5, 5), ann.hover(5, 5)
    expect(host("#spot")).to_contain_text('secret door "hatch"')
    expect(ann("#spot")).to_have_text("(5, 5) floor")
    host.open_form("Add wall")
    host.click(3.4, 3.4), host.click(3.4, 5.4)
    table.send(host)
    assert ((4, 4), (4, 6)) in [getattr(wall, "line", wall) for wall in game.board.walls]


def test_one_storey_is_in_view_and_it_follows_the_turn(table):
    loft = Storey(3, ("...___",) * 4)
    game = table.open(scenario(ADA, foe("orc", 1, 2, 3), map=Map(rows=("......",) * 4, storeys=(loft,))))
    host = table.ready(table.join(HOST))
    expect(host("#storey")).to_have_value("Ground")
    expect(host(".token.away")).to_have_attribute("data-who", "orc")
    table.press(host, "End turn")
    expect(host("#storey")).to_have_value("Storey at 3 m")
    table.press(host, "Walk")
    table.click(host, 2, 3)
    assert where(game, "orc") == (2, 3, 3)
    host.button("Teleport").click()
    host('#roster [data-who="orc"]').click()
    host("#storey").select_option("Ground")
    host.click(0, 0)
    table.send(host)
    assert where(game, "orc") == (0, 0, 0)


class Shoot(Command, tag="shoot"):
    """Loose arrows at someone."""

    open_to_seats = True
    who: str
    target: str
    arrows: int = 1


class Archery(Extension):
    name = "archery"

    @rule
    def shoot(self, host: Host, command: Shoot):
        host.submit(Damage(command.target, command.arrows))


def test_an_extensions_command_gets_a_button_and_a_form(table):
    game = table.open(replace(scenario(ADA, ORC), extensions=[Archery]))
    ann = table.join("ann")
    table.press(ann, "Shoot Orc")
    ann.open_form("Shoot")
    expect(ann("#sheet")).to_contain_text("Loose arrows at someone.")
    ann.click(5, 5)
    ann.field("Arrows").fill("3")
    table.send(ann)
    assert game.state.creatures["orc"].damage == 4


def test_a_newcomer_can_walk_and_travel_needs_no_typing(table):
    game = table.open(scenario(ADA, rules="srd5"))
    host = table.ready(table.join(HOST))
    host.button("Add").click()
    host.click(4, 4)
    host.field("Name").fill("rat")
    table.send(host)
    assert game.state.creatures["rat"].speeds == {"walk": 30}
    host.open_form("Travel")
    table.send(host)
    expect(host("#journal li")).to_have_count(1)


def test_the_journal_makes_way_for_a_form_that_needs_the_board(table):
    game = table.open(scenario(ADA))
    host = table.ready(table.join(HOST))
    host.open_form("Rest")
    table.send(host)
    expect(host("#journal")).to_be_visible()
    host.button("Teleport").click()
    host.click(1, 1), host.click(3, 3)
    table.send(host)
    assert where(game, "ada") == (3, 3, 0)


def test_what_is_under_the_pointer_is_told_as_it_now_stands(table):
    game = table.open(scenario(ADA, ORC))
    game.submit(Act("ada", "run"))
    host = table.ready(table.join(HOST))
    host.hover(3, 3)
    expect(host("#hint")).to_contain_text("leaves")
    host.hover(5, 5)
    expect(host("#spot")).to_have_text("(5, 5) Orc · floor")
    expect(host("#hint")).to_contain_text("Pick a square")  # A click there opens its sheet.
    game.submit(Remove("orc"))
    expect(host("#spot")).to_have_text("(5, 5) floor")


def test_a_note_is_typed_at_once_and_a_radius_has_its_unit(table):
    game = table.open(scenario(ADA, rules="srd5"))
    host = table.ready(table.join(HOST))
    host.button("Note").click()
    table.commit(host, lambda: host.keys(*"Ahoy", "Enter"))
    assert (last(game).command.text, last(game).command.who) == ("Ahoy", None)
    host.button("Effect").click()
    host.add("area", "radius")
    expect(host.field("Radius").locator("..")).to_have_text("ft")
