"""A game that has yet to start: a map, and what the host has so far put on it."""

from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import to_builtins, toml
from msgspec.structs import replace

from ...core import BadInput, Creature, Encounter, Rulebook, Scenario
from ...core.toolkit import ExtensionClasses, bare_board, keyword, no_such, read_as, rulebooks_by_name
from ...events import Text, Value
from ..extensions import named_extensions
from ..files import beside, naming, read_table
from ..maps.formats import is_map_file
from ..maps.pictures import UVTT_SUFFIXES
from ..maps.table import LoadedMap, read_map
from ..scenarios import ScenarioTable, installed_rulebooks, read_rules
from .forms import creature_form
from .pictures import ByStorey, outline, pictures_in
from .reels import setting
from .scenes import SceneTracker, bare_scene

_SUFFIXES = (*UVTT_SUFFIXES, ".tmx", ".tmj", ".map", ".toml", ".json")


def sources_in(folder: Path) -> list[str]:
    """The names of the files that may hold a map."""
    return sorted(path.name for path in folder.iterdir() if path.suffix.casefold() in _SUFFIXES)


class Source:
    """A map file or a scenario, as a scenario's keys."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_map = path, is_map_file(path)
        with naming(path):
            written = {"map": {"file": path.name}} if self.is_map else read_table(path)
            self.written = {keyword(key): value for key, value in written.items()}
            self.table = read_as(self.written | {"script": ()}, ScenarioTable)

    @cached_property
    def loaded(self) -> LoadedMap:
        if self.is_map:
            return read_map(self.path)
        with naming(self.path):
            return self.table.map.load(self.path)

    @cached_property
    def pictures(self) -> ByStorey:
        return pictures_in(self.table.map, self.path)


class Choices(Value):
    """What the host decides, with the keys of a scenario file."""

    title: Text
    rules: Text
    creatures: tuple[Creature, ...] = ()


class Setup:
    def __init__(self, source: Source, pictures: ByStorey, extensions: ExtensionClasses) -> None:
        """The game has the `extensions` that its source names or, if that names none, all of these."""
        self._source, self._loaded, self.pictures = source, source.loaded, pictures
        names = source.table.extensions
        self._extensions = named_extensions(names, extensions) if names else list(extensions)
        self._saved: Path | None = None
        self._books = {name: book() for name, book in rulebooks_by_name(installed_rulebooks()).items()}
        if (own := source.table.rules) not in self._books:
            self._books[own] = read_rules(beside(source.path, own) if "." in own else own)
        self._choices = Choices(source.table.title or source.path.stem, own)

    def choose(self, choices: Choices) -> None:
        """Choices that could not be played are refused. Under another book, speeds cover as many squares."""
        was, now = (self._book(each).rules.square for each in (self._choices, choices))
        if choices.creatures == self._choices.creatures:
            choices = replace(choices, creatures=tuple(_rescaled(c, now / was) for c in choices.creatures))
        if choices.creatures:
            self._scenario(choices)
        self._choices = choices

    def scenario(self) -> Scenario:
        return self._scenario(self._choices)

    def is_map_of(self, game: Encounter) -> bool:
        return outline(game.map_at(0)) == outline(self._loaded.map)

    def shown(self) -> dict[str, Any]:
        """All that the page draws and asks."""
        choices, book = self._choices, self._book(self._choices).amended(self._source.table.options)
        map, scene = bare_scene(bare_board(self._loaded.map, book))
        if choices.creatures:
            scene = SceneTracker(Encounter.start(self.scenario())).opening | {"turn": None, "threats": {}}
        sides = list(dict.fromkeys(creature.side for creature in choices.creatures if not creature.hidden))
        return {
            "choices": choices,
            "books": {name: book.title for name, book in self._books.items()},
            "form": creature_form(type(book)),
            "setting": setting(choices.title, book.name, book.rules, sides) | {"rulebook": book.title},
            "warnings": self._loaded.warnings,
            "map": map,
            "scene": scene,
        }

    def save(self) -> Path:
        """Write it as a scenario beside its map, over no file but one that it has itself written."""
        source = self._source.path
        paths = (source.with_name(f"{source.stem}{f'-{n}' * (n > 1)}.toml") for n in count(1))
        path = self._saved or next(path for path in paths if not path.exists())
        try:
            path.write_bytes(toml.encode(_without_nulls(self._written(self._choices))))
        except OSError as error:
            raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
        self._saved = path
        return path

    def _written(self, choices: Choices) -> dict[str, Any]:
        chosen: dict[str, Any] = to_builtins(choices)
        return self._source.written | chosen

    def _book(self, choices: Choices) -> Rulebook:
        if choices.rules not in self._books:
            raise BadInput(no_such("rulebook", choices.rules, self._books))
        return self._books[choices.rules]

    def _scenario(self, choices: Choices) -> Scenario:
        return read_as(self._written(choices), ScenarioTable).scenario(
            self._book(choices), self._loaded, self._extensions
        )


def _rescaled(creature: Creature, factor: float) -> Creature:
    return replace(creature, speeds={mode: round(speed * factor) for mode, speed in creature.speeds.items()})


def _without_nulls(value: Any) -> Any:
    """TOML has none, and a scenario in JSON may."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [*map(_without_nulls, value)] if isinstance(value, list | tuple) else value
