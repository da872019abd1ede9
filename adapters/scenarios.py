"""Scenarios and house rules, from TOML or JSON files."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from ..core.commands import AnyCommand
from ..core.errors import BadInput, no_such
from ..core.reading import keyword, read_as
from ..core.rulebooks.base import Rulebook
from ..core.rulebooks.shelf import DEFAULT, shelf
from ..core.scenario import Scenario
from ..events.values import Text, Value
from .files import beside, naming, read_table
from .maps.starts import Entrant, placed
from .maps.table import MapTable, Survey


class _ScenarioFile(Value):
    map: MapTable
    creatures: tuple[Entrant, ...] = ()
    rules: Text = DEFAULT
    options: dict[str, Any] = {}
    script: tuple[AnyCommand, ...] = ()
    title: Text = ""
    seed: Text | int | None = None


def read_scenario(path: str | PathLike[str]) -> Scenario:
    """A mistake raises `BadInput`, which names the file, the place and the cause."""
    path = Path(path)
    with naming(path):
        file = read_as(read_table(path), _ScenarioFile)
        with naming("rules"):
            book = read_rules(beside(path, file.rules) if _names_a_file(file.rules) else file.rules)
        survey = file.map.survey(path)
        for warning in survey.warnings:
            warn(f"{path}: {warning}", stacklevel=2)
        return Scenario(
            map=survey.map,
            creatures=placed(file.creatures, survey),
            rules=book,
            options=file.options,
            script=file.script,
            title=file.title,
            seed=None if file.seed is None else str(file.seed),
        )


def survey_scenario(path: str | PathLike[str]) -> Survey:
    """A scenario's map alone, which needs no creatures yet."""
    path = Path(path)
    with naming(path):
        return read_as(read_table(path), _ScenarioFile).map.survey(path)


def read_rules(name_or_path: str | PathLike[str]) -> Rulebook:
    """A rulebook by its name, or as a house-rules file changes it."""
    if isinstance(name_or_path, str) and not _names_a_file(name_or_path):
        return _book(name_or_path)
    path = Path(name_or_path)
    with naming(path):
        changes = read_as(read_table(path), dict[str, Any])
        key = next((key for key in changes if keyword(key) == "extends"), None)
        if key is None:
            raise BadInput(f'Say which book these rules change, such as: extends = "{DEFAULT}"')
        with naming("extends"):
            book = _book(read_as(changes.pop(key), str))
        return book.amended(changes, "")


@cache
def installed_rulebooks() -> tuple[type[Rulebook], ...]:
    """The books that other packages offer, in the entry point group `footfall.rulebooks`."""
    from importlib.metadata import entry_points  # Slow to import, and few games need it.

    books = []
    for entry in entry_points(group="footfall.rulebooks"):
        try:
            book = entry.load()
        except Exception as error:  # Another package's code may raise anything.
            raise BadInput(f"The installed rulebook '{entry.name}' cannot be loaded: {error}") from error
        if not (isinstance(book, type) and issubclass(book, Rulebook)):
            raise BadInput(f"The installed rulebook '{entry.name}' is not a subclass of Rulebook.")
        books.append(book)
    return tuple(books)


def _names_a_file(rules: str) -> bool:
    return any(mark in rules for mark in "./\\")


def _book(name: str) -> Rulebook:
    books = shelf() if keyword(name) in shelf() else shelf(installed_rulebooks())
    book = books.get(name) or books.get(keyword(name))
    if book is None:
        raise BadInput(no_such("rulebook", name, books))
    return book()
