"""The manual's house rules for SRD 5.2, and mistakes in any."""

import re
from pathlib import Path

import pytest
from games import creature, foe, grid, play, refused, start, where
from travellers import east

from footfall.adapters.scenarios import read_rules
from footfall.core import (
    Act,
    Action,
    BadInput,
    Check,
    Encounter,
    EndTurn,
    MemoryStore,
    Move,
    React,
    Rules,
    Stats,
    Stop,
    audit,
)
from footfall.core.rulebooks.catalogue import BUILT_IN

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "house-rules.md").read_text(encoding="utf-8")
SRD_5_2 = re.search(r"# srd52\.toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def revised(tmp_path):
    (tmp_path / "srd52.toml").write_text(SRD_5_2, encoding="utf-8")
    return read_rules(tmp_path / "srd52.toml")


@pytest.mark.parametrize(
    ("other", "old", "new"),
    [
        (creature("b", 1, 0), 15, 10),
        (foe("b", 1, 0, stats={"size_class": "tiny"}), None, 10),
        (foe("b", 1, 0, stats={"incapacitated": True}), None, 15),
        (foe("b", 1, 0, can_move=False, can_react=False), None, 15),
        (foe("b", 1, 0), None, None),
    ],
)
def test_srd_5_2_changes_who_is_passed_and_at_what_price(revised, other, old, new):
    halfling = creature("a", 0, 0, walk=25, stats={"size_class": "small"})
    games = (start(halfling, other, rules=rules, map=grid("...")) for rules in ("srd5", revised))
    assert [game.reachable("a").get((2, 0, 0)) for game in games] == [old, new]


def test_a_log_opens_and_passes_audit_without_the_file(revised, tmp_path):
    store = MemoryStore()
    game = start(creature("a", 0, 0, walk=30), creature("b", 1, 0), rules=revised, store=store)
    play(game, Move("a", east(1, 6)), EndTurn("a"))
    (tmp_path / "srd52.toml").unlink()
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
        ({"turn_move": "wlak"}, "Did you mean 'walk'"),
        ({"posture_costs": {"prone": 0.5}}, "posture_costs"),
        ({"fall_posture": "flat"}, "fall_posture"),
        ({"passable": ["friend"]}, "incapacitated"),
        ({"actions": {"hop": {"readied_by": "wait"}}}, "actions.hop.readied_by"),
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
    words = {*book.rules.actions, *book.stats.__struct_fields__, *options} - set(Stats.__struct_fields__)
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
