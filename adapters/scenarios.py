"""Scenarios and house rules, from TOML or JSON files."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from ..core import BadInput, Rulebook, Scenario
from ..core.toolkit import DEFAULT, AnyCommand, keyword, no_such, read_as, rulebooks_by_name
from ..events import Text, Value
from .files import beside, naming, read_table
from .maps.pictures import UVTT_SUFFIXES, read_picture
from .maps.starts import Entrant, placed
from .maps.table import Chart, MapTable


class ScenarioTable(Value):
    """A scenario as people write it."""

    map: MapTable
    creatures: tuple[Entrant, ...] = ()
    rules: Text = DEFAULT
    options: dict[str, Any] = {}
    script: tuple[AnyCommand, ...] = ()
    title: Text = ""
    seed: Text | int | None = None

    def scenario(self, book: Rulebook, chart: Chart) -> Scenario:
        return Scenario(
            map=chart.map,
            creatures=placed(self.creatures, chart),
            rules=book,
            options=self.options,
            script=self.script,
            title=self.title,
            seed=None if self.seed is None else str(self.seed),
        )


def read_scenario(path: str | PathLike[str]) -> Scenario:
    """A mistake raises `BadInput`, which names the file, the place and the cause."""
    path = Path(path)
    with naming(path):
        table = read_as(read_table(path), ScenarioTable)
        with naming("rules"):
            book = read_rules(beside(path, table.rules) if _names_a_file(table.rules) else table.rules)
        chart = table.map.chart(path)
        for warning in chart.warnings:
            warn(f"{path}: {warning}", stacklevel=2)
        return table.scenario(book, chart)


def scenario_from(data: object) -> Scenario:
    """A scenario from plain data with a file's keys. It may come from anyone, so it may name no file."""
    table = read_as(data, ScenarioTable)
    with naming("rules"):
        book = _book(table.rules)
    return table.scenario(book, table.map.chart(None))


def chart_scenario(path: str | PathLike[str]) -> Chart:
    """A scenario's map alone, which needs no creatures yet."""
    path = Path(path)
    with naming(path):
        return read_as(read_table(path), ScenarioTable).map.chart(path)


def scenario_picture(path: str | PathLike[str]) -> tuple[str, bytes] | None:
    """The picture in a scenario's Universal VTT file, as `read_picture` gives it."""
    path = Path(path)
    with naming(path):
        file = beside(path, read_as(read_table(path), ScenarioTable).map.file or "")
        return read_picture(file) if file.suffix.casefold() in UVTT_SUFFIXES else None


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
    books = (
        rulebooks_by_name()
        if keyword(name) in rulebooks_by_name()
        else rulebooks_by_name(installed_rulebooks())
    )
    book = books.get(name) or books.get(keyword(name))
    if book is None:
        raise BadInput(no_such("rulebook", name, books))
    return book()
