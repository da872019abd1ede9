"""What holds for every book: its demo, its listing, and that no other code names it."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from games import picture

from footfall import core
from footfall.adapters.cli import main
from footfall.adapters.demos import demo_path
from footfall.adapters.scenarios import read_scenario
from footfall.core import Encounter, MemoryStore, Undo, audit
from footfall.core.rulebooks.catalogue import rulebooks_by_name

BOOKS = rulebooks_by_name()


def footfall(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize("book", BOOKS)
def test_a_demo_plays_replays_passes_audit_and_undoes(book):
    scenario, store = read_scenario(demo_path(book)), MemoryStore()
    game = Encounter.start(scenario, store)
    pictures = [picture(game)]
    for command in scenario.script:
        game.submit(command)
        pictures.append(picture(game))
    assert [picture(Encounter.replay(store, version=n)) for n in range(len(pictures))] == pictures
    for earlier in reversed(pictures[:-1]):
        game.submit(Undo())
        assert picture(game) == earlier
    assert audit(store)


def test_nothing_else_in_the_core_or_the_events_names_a_book():
    folder = Path(core.__file__).parent
    files = [*folder.rglob("*.py"), *(folder.parent / "events").glob("*.py")]
    names = re.compile(
        r"\b(unbound|acidquest|nor'?ova|eternus|metanoia|srd5|pf2|pathfinder)\b", re.IGNORECASE
    )
    naming = {file.parent.name for file in files if names.search(file.read_text(encoding="utf-8"))}
    assert naming == {"rulebooks"}


def test_the_command_line_lists_the_books():
    assert all(book.title in footfall("rules").output for book in BOOKS.values())
    assert [book["name"] for book in json.loads(footfall("rules", "--json").output)["rulebooks"]] == [*BOOKS]


@pytest.mark.parametrize("name", BOOKS)
def test_the_command_line_shows_a_books_actions_options_and_rulings(name):
    book, shown = BOOKS[name], footfall("rules", name).output
    assert all(word in shown for word in (*book.rules.actions, "diagonal", *book.rulings))
    facts = json.loads(footfall("rules", name, "--json").output)
    assert (list(facts["actions"]), facts["options"]["unit"]) == ([*book.rules.actions], book.rules.unit)


def test_a_wrong_book_is_refused_with_the_valid_ones():
    result = footfall("rules", "eternal")
    assert result.exit_code != 0
    assert "Did you mean 'eternus'" in result.output
