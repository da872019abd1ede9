"""Scenarios and house rules, from TOML or JSON files."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from ..core import BadInput, Extension, Rulebook, Scenario
from ..core.toolkit import (
    DEFAULT,
    AnyCommand,
    Board,
    ExtensionClasses,
    as_stored,
    combined,
    keyword,
    no_such,
    read_as,
    rulebooks_by_name,
)
from ..events import CUT_OFF, Creature, Json, Name, Place, SeenBy, Square, Text, Value, limits
from .extensions import named_extensions
from .files import beside, naming, read_table
from .maps.pictures import UVTT_SUFFIXES, read_picture
from .maps.table import LoadedMap, MapTable

_HEROES = "player", "players", "hero", "heroes"
_FOES = "enemy", "enemies", "monster", "monsters"


class Entrant(Creature, kw_only=True):
    """A creature as a file gives it: `at` may name a starting place, or be left to the map."""

    at: Place | Name | None = None  # type: ignore[assignment]


class ScenarioTable(Value):
    """A scenario as people write it."""

    map: MapTable
    creatures: tuple[Entrant, ...] = ()
    rules: Text = DEFAULT
    options: dict[str, Any] = {}
    script: tuple[AnyCommand, ...] = ()
    title: Text = ""
    data: Json = {}
    seen_by: SeenBy = None
    seed: Text | int | None = None
    extensions: tuple[Name, ...] = ()

    def scenario(self, book: Rulebook, loaded: LoadedMap, extensions: ExtensionClasses) -> Scenario:
        creatures = _place_creatures(self.creatures, loaded)
        seed = None if self.seed is None else str(self.seed)
        resolved: dict[str, Any] = {"map": loaded.map, "creatures": creatures, "rules": book, "seed": seed}
        resolved["extensions"] = tuple(extensions)
        return Scenario(**asdict(self) | resolved)


def _table(
    data: Any, given: ExtensionClasses, default: ExtensionClasses, path: Path | None
) -> tuple[ScenarioTable, ExtensionClasses]:
    """Its extensions are found first, since its script may use their commands."""
    keys = {keyword(key): key for key in data} if isinstance(data, dict) else {}
    if "extensions" in keys:
        default = named_extensions(read_as(data[keys["extensions"]], tuple[Name, ...], "extensions"), given)
    if "script" in keys:
        with naming("script"):
            script, own = with_maps_read(data[keys["script"]], path), combined(default).commands
            data = data | {keys["script"]: as_stored(script, own) if own else script}
    return read_as(data, ScenarioTable), default


def with_maps_read(commands: Any, scenario: Path | None = None) -> Any:
    """The plain data of some commands, with the `map` of each `scene` read as a scenario's is."""
    squares = 0

    def read(data: Any, depth: int) -> Any:
        nonlocal squares
        if depth > limits.NESTING or not isinstance(data, list | dict):
            return data
        if isinstance(data, list):
            return [read(item, depth + 1) for item in data]
        keys = {keyword(key): key for key in data}
        if "map" not in keys or keyword(str(data.get(keys.get("do")))) != "scene":
            inner = (keys[key] for key in keys.keys() & {"command", "commands"})
            return data | {key: read(data[key], depth + 1) for key in inner}
        if squares > limits.MAP_SIDE**2:
            raise BadInput("These scenes have more squares in all than the largest map. Send fewer at once.")
        map = read_as(data[keys["map"]], MapTable, "map").load(scenario).map
        squares += prod(map.size or (len(map.rows), len(map.rows[0]))) * (1 + len(map.storeys))
        return data | {keys["map"]: to_builtins(map)}

    return read(commands, 0)


def read_scenario(path: str | PathLike[str], extensions: Sequence[type[Extension]] = ()) -> Scenario:
    """A mistake raises `BadInput`, which names the file, the place and the cause.

    The extensions that it names are among those given, or installed. If it names none, it has all given.
    """
    path = Path(path)
    with naming(path):
        table, chosen = _table(read_table(path), extensions, extensions, path)
        with naming("rules"):
            book = read_rules(beside(path, table.rules) if _names_a_file(table.rules) else table.rules)
        loaded = table.map.load(path)
        scenario = table.scenario(book, loaded, chosen)
        for warning in (*loaded.warnings, *_cut_off(scenario)):
            warn(f"{path}: {warning}", stacklevel=2)
        return scenario


def _cut_off(scenario: Scenario) -> Iterator[str]:
    if any(tile.terrain == CUT_OFF for tile in scenario.map.legend.values()):
        board = Board(scenario.map)
        for creature in scenario.creatures:
            if board.tile(*creature.at).terrain == CUT_OFF:
                yield (
                    f"{creature.id} starts at {list(creature.at)}, which walls cut off from the rest. "
                    'If that is meant, put cut_off = "floor" under [map].'
                )


def scenario_from(data: object, extensions: ExtensionClasses = ()) -> Scenario:
    """A scenario from plain data with a file's keys. It may come from anyone, so it may name no file."""
    table, chosen = _table(data, extensions, (), None)
    with naming("rules"):
        book = _book(table.rules)
    return table.scenario(book, table.map.load(None), chosen)


def read_scenario_map(path: str | PathLike[str]) -> LoadedMap:
    """A scenario's map alone, which needs no creatures yet."""
    path = Path(path)
    with naming(path):
        return _map_table(path).load(path)


def scenario_picture(path: str | PathLike[str]) -> tuple[str, bytes] | None:
    """The picture in a scenario's Universal VTT file, as `read_picture` gives it."""
    path = Path(path)
    with naming(path):
        file = beside(path, _map_table(path).file or "")
        return read_picture(file) if file.suffix.casefold() in UVTT_SUFFIXES else None


def _map_table(path: Path) -> MapTable:
    """The script is passed over, since it may need extensions."""
    data = read_as(read_table(path), dict[str, Any])
    return read_as({key: value for key, value in data.items() if keyword(key) != "script"}, ScenarioTable).map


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
        titled = any(keyword(key) == "title" for key in changes)
        return book.amended(changes if titled else changes | {"title": path.stem[: limits.NAME]}, "")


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
    books = rulebooks_by_name(() if keyword(name) in rulebooks_by_name() else installed_rulebooks())
    if book := books.get(name) or books.get(keyword(name)):
        return book()
    raise BadInput(no_such("rulebook", name, books))


def _place_creatures(entrants: Sequence[Entrant], loaded: LoadedMap) -> list[Creature]:
    """Put each creature that has no square of its own on one of the map's starting places."""
    if len(entrants) > limits.CREATURES:
        raise BadInput(f"creatures: A game has at most {limits.CREATURES} creatures.")
    board = cache(lambda: Board(loaded.map))
    places = {n: entrant.at for n, entrant in enumerate(entrants) if isinstance(entrant.at, tuple)}
    names = {n: _start_names(n, entrants, loaded) for n in range(len(entrants)) if n not in places}
    taken = {part for n, at in places.items() if names for part in _body(board(), at, entrants[n].size)}
    for n in sorted(names, key=lambda n: entrants[n].at is None):
        size = entrants[n].size
        for place in (place for name in names[n] for place in loaded.starts[name]):
            body = _body(board(), place, size)
            if taken.isdisjoint(body) and board().fits(min(body), size):
                places[n] = place
                taken |= body
                break
        else:
            raise BadInput(
                f"creatures[{n}] ({entrants[n].id}): No starting place has room for it. Give `at`."
            )
    return [Creature(**asdict(replace(entrant, at=places[n]))) for n, entrant in enumerate(entrants)]


def _start_names(n: int, entrants: Sequence[Entrant], loaded: LoadedMap) -> list[str]:
    """The place that it names; or those named for it, or for its side; or those named for nobody."""
    entrant, place = entrants[n], f"creatures[{n}] ({entrants[n].id})"
    if isinstance(entrant.at, str):
        if names := [name for name in loaded.starts if keyword(name) == keyword(entrant.at)]:
            return names
        raise BadInput(f"{place}: {no_such('starting place', entrant.at, loaded.starts)}")
    if not loaded.starts:
        raise BadInput(f"{place}: Give `at`, such as [0, 0]. This map has no starting places.")
    if names := [name for name in loaded.starts if _mentions(name, entrant.id)]:
        return names
    spare = [name for name in loaded.starts if not any(_mentions(name, other.id) for other in entrants)]
    sides = {other.side for other in entrants}
    if names := [name for name in spare if _mentions(name, entrant.side)]:
        return names
    spare = [name for name in spare if not any(_mentions(name, side) for side in sides)]
    ours, theirs = (_HEROES, _FOES) if entrant.side == "party" else (_FOES, _HEROES)
    spare = [name for name in spare if not any(_mentions(name, word) for word in theirs)]
    return sorted(spare, key=lambda name: not any(_mentions(name, word) for word in ours))


def _mentions(name: str, word: str) -> bool:
    return f"_{keyword(word)}_" in f"_{keyword(name)}_"


def _body(board: Board, at: Place, size: int) -> set[Square]:
    x, y, z = board.square(at, size)
    return set(product(range(x, x + size), range(y, y + size), range(z, z + size)))
