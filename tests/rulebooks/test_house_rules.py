"""The manual's house rules for D&D 5e, and mistakes in any."""

import re
from pathlib import Path

import pytest
from games import creature, foe, grid, play, refused, start, the, where
from travellers import covered, east, trip

from footfall.adapters.scenarios import read_rules
from footfall.core import (
    Act,
    Action,
    BadInput,
    Check,
    Drop,
    Encounter,
    EndTurn,
    MemoryStore,
    Move,
    Posture,
    Push,
    React,
    Rules,
    Stop,
    audit,
)
from footfall.core.rulebooks.catalogue import BUILT_IN

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "house-rules.md").read_text(encoding="utf-8")
FIFTH_EDITION = re.search(r"# 5e\.toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def fifth(tmp_path):
    (tmp_path / "5e.toml").write_text(FIFTH_EDITION, encoding="utf-8")
    rules = read_rules(tmp_path / "5e.toml")

    def moving(*others, **more):
        game = start(creature("a", 0, 0, walk=30), *others, rules=rules, **more)
        game.submit(Act("a", "move"))
        return game

    return moving


def test_the_example_is_under_sixty_lines():
    assert len(FIFTH_EDITION.splitlines()) < 60


def test_squares_are_five_feet_and_dash_adds_speed(fifth):
    game = fifth()
    game.submit(Move("a", [(1, 1), (2, 2)]))
    assert game.state.left == 20
    game.submit(Act("a", "dash"))
    assert game.state.left == 50
    refused(game, Act("a", "disengage"), "action_unavailable")


def test_crawling_costs_double(fifth):
    assert the("moved", play(fifth(), Posture("a", "prone"), Move("a", [(1, 0)]))).cost == 10


@pytest.mark.parametrize(("action", "x", "awaiting"), [("other", 2, ("orc",)), ("disengage", 6, ())])
def test_leaving_reach_provokes_unless_the_mover_disengaged(fifth, action, x, awaiting):
    game = fifth(foe("orc", 1, 1))
    play(game, Act("a", action), Move("a", east(1, 6)))
    assert (where(game, "a")[0], game.state.awaiting) == (x, awaiting)


def test_a_fall_deals_a_d6_for_each_ten_feet_and_a_push_deals_nothing(fifth):
    game = fifth(map=grid("5.#"))
    play(game, Drop("a", (1, 0), rolls=(3, 4)), Push((0, 0, 0), "a", 10))
    assert game.state.creatures["a"].damage == 7


def test_travel_is_at_a_normal_pace(fifth):
    game = fifth()
    game.submit(Stop("a"))
    assert [covered(trip(game, scale=scale)) for scale in ("minute", "hour")] == [(300, "ft"), (3, "mi")]


def test_a_log_opens_and_passes_audit_without_the_file(fifth, tmp_path):
    store = MemoryStore()
    play(fifth(store=store), Move("a", east(1, 6)), EndTurn("a"))
    (tmp_path / "5e.toml").unlink()
    assert where(Encounter.load(store), "a") == (6, 0, 0)
    assert audit(store)


def test_reactions_a_round_are_data():
    game = start(creature("a", 0, 0), foe("orc", 1, 1), reactions=2)
    play(game, Act("a", "walk"), Move("a", east(1, 4)), React("orc", True), React("orc", True))
    assert where(game, "a") == (4, 0, 0)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"diagonals": "one"}, "Did you mean 'diagonal'"),
        ({"provoke": "always"}, "leave_reach"),
        ({"fall_damage": "lots"}, "not a roll"),
        ({"actions": {"hop": {"costs": {"second": 1}}}}, "Did you mean 'seconds'"),
        ({"actions": {"hop": {"follows": ["skip"]}}}, "actions.hop.follows"),
        ({"actions": {"hop": {"unbroken": True}}}, "needs a `kind`"),
        ({"round_costs": {"seconds": 1}}, "round_costs"),
        ({"postures": {"standing": False}}, "'standing' is missing"),
    ],
)
def test_a_mistake_is_named(options, named):
    with pytest.raises(BadInput, match=named):
        start(creature("a", 0, 0), **options)


def test_the_manual_lists_every_key():
    keys = *Rules.__struct_fields__, *Action.__struct_fields__
    assert [key for key in keys if not re.search(f"`{key}[` ]", MANUAL)] == []


@pytest.mark.parametrize("book", BUILT_IN, ids=lambda book: book.name)
def test_a_books_page_lists_its_actions_stats_and_options(book):
    page = (DOCS / "rulebooks" / f"{book.name}.md").read_text(encoding="utf-8")
    options = set(book.rules.__struct_fields__) - set(Rules.__struct_fields__)
    words = {*book.rules.actions, *book.stats.__struct_fields__, *options} - {"abilities"}
    assert [word for word in words if f"`{word}`" not in page] == []


def test_an_action_cannot_lend_its_mode_to_a_buried_digger():
    game = start(creature("a", 0, 0, speeds={"walk": 6, "dig": 6}))
    play(game, Act("a", "walk", "dig"), Move("a", [(0, 0, -1)]), Stop("a"))
    refused(game, Act("a", "climb", success=True), "blocked")


@pytest.mark.parametrize(("line", "title"), [("", "gritty"), ('title = "Our Game"', "Our Game")])
def test_house_rules_speak_as_themselves(tmp_path, line, title):
    (path := tmp_path / "gritty.toml").write_text(f'extends = "unbound"\n{line}', encoding="utf-8")
    game = start(creature("ada", 0, 0), rules=read_rules(path))
    assert refused(game, Check("ada", "stealth", 10), "action_unavailable").message.startswith(
        f"{title} has no"
    )
