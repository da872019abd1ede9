"""A map in the making: importers draw on it, and then the scenario paints over it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, count
from string import ascii_letters
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...core import BadInput
from ...core.toolkit import keyword, read_as
from ...events import LEGEND, Column, Door, Line, Map, Place, Tile, Trap, Wall, limits

Changes = Mapping[str, Any]
"""Some of a tile's fields. The others stay as they are."""
Span = tuple[int, int, int]
"""A row, its first column, and the column after the last."""

_SQUARES_PAINTED = limits.FILE_BYTES // 4  # What the largest file holds, at four bytes a tile.
_SPAN_OVERHEAD = 64


def check_size(width: float, height: float) -> None:
    if not (0 < width <= limits.MAP_SIDE and 0 < height <= limits.MAP_SIDE):
        raise BadInput(
            f"This map is {width} × {height} squares. A map has 1 to {limits.MAP_SIDE} squares on a side."
        )


def check_work(squares: int) -> None:
    if squares > _SQUARES_PAINTED:
        raise BadInput(
            f"Its layers, paint and walls are more work than painting {_SQUARES_PAINTED:,} squares."
        )


def describe(changes: Changes) -> str:
    """Such as `stairs, floor 2`."""
    return ", ".join(
        key if value is True else f"no {key}" if value is False else f"{key} {value}"
        for key, value in changes.items()
    )


def given_fields(table: dict[str, Any], kind: type[Struct], place: str = "") -> dict[str, Any]:
    """Just the fields that a table gives, checked."""
    value = read_as(table, kind, place)
    return {key: getattr(value, key) for key in map(keyword, table)}


class Canvas:
    def __init__(self, kind: str, width: int, height: int, legend: Mapping[str, Tile]) -> None:
        check_size(width, height)
        self.kind, self.width, self.height = kind, width, height
        self.legend = LEGEND | dict(legend)
        self._own_keys = set(legend)
        self._keys = {tile: key for key, tile in reversed(self.legend.items())}
        self._spare_keys = chain(ascii_letters, map(chr, count(0x100)))
        self._work = 0
        self.rows = [self.key(Tile()) * width] * height
        self.walls: list[Line] = []
        self.furniture: list[Line] = []
        """Outlines that stand one square high, and hide nothing."""
        self.doors: list[Door] = []
        self.traps: dict[Place, Trap] = {}
        self.starts: dict[str, list[Column]] = {}
        self.origin: tuple[float, float] = 0, 0
        """Where the top left corner is, in the file's own squares."""
        self.readings: dict[str, str] = {}
        """What each of the file's own names was taken to mean."""
        self.overrides: dict[str, str] = {}
        """For each reading that is a guess, a line for the `[map]` table that changes it."""
        self.warnings: list[str] = []

    def guess(self, name: str, reading: str, override: str) -> None:
        self.readings[name], self.overrides[name] = reading, override

    def key(self, tile: Tile) -> str:
        """The character for a tile, which is added to the legend if it is new."""
        if tile not in self._keys:
            if len(self._keys) >= limits.PAINT:
                raise BadInput(f"A map has at most {limits.PAINT:,} kinds of square.")
            key = next(key for key in self._spare_keys if key not in self.legend)
            self._keys[tile], self.legend[key] = key, tile
        return self._keys[tile]

    def contains(self, column: Column) -> bool:
        return 0 <= column[0] < self.width and 0 <= column[1] < self.height

    def tile(self, column: Column) -> Tile:
        return self.legend[self.rows[column[1]][column[0]]]

    def clip(self, spans: Iterable[Span]) -> list[Span]:
        """The parts that are on the map."""
        clipped = ((y, max(0, start), min(self.width, end)) for y, start, end in spans)
        return [(y, start, end) for y, start, end in clipped if start < end and 0 <= y < self.height]

    def count_work(self, squares: int) -> None:
        """Count work, so that a small file cannot ask for an endless amount."""
        self._work += squares
        check_work(self._work)

    def paint(self, spans: Iterable[Span], changes: Changes) -> None:
        painted = cache(lambda key: self.key(replace(self.legend[key], **changes)))
        for y, start, end in spans:
            self.count_work(end - start + _SPAN_OVERHEAD)
            row = self.rows[y]
            part = row[start:end]
            part = part.translate({ord(key): painted(key) for key in set(part)})
            self.rows[y] = row[:start] + part + row[end:]

    def overlay(
        self, runs: Iterable[tuple[Column, Sequence[int]]], changes: Callable[[int], Changes]
    ) -> None:
        """Paint runs of squares, each square with the changes that its own number stands for."""
        painted = cache(lambda key, number: self.key(replace(self.legend[key], **changes(number))))
        for (x, y), numbers in runs:
            row, end = self.rows[y], x + len(numbers)
            self.rows[y] = row[:x] + "".join(map(painted, row[x:end], numbers)) + row[end:]

    def add_trap(self, trap: Trap) -> None:
        self.traps[trap.at] = trap
        if len(self.traps) > limits.TRAPS:
            raise BadInput(f"A map has at most {limits.TRAPS:,} traps.")

    def columns(self, spans: Iterable[Span]) -> list[Column]:
        spans = list(spans)
        self.count_work(sum(end - start for _, start, end in spans) * _SPAN_OVERHEAD)
        return [(x, y) for y, start, end in spans for x in range(start, end)]

    def map(self) -> Map:
        used = self._own_keys.union(*self.rows)
        legend = {key: tile for key, tile in self.legend.items() if key in used and LEGEND.get(key) != tile}
        low = (Wall(line, top=self._ground(line) + 1, see_through=True) for line in self.furniture)
        doors, traps = tuple(self.doors), tuple(self.traps.values())
        return Map(rows=tuple(self.rows), legend=legend, walls=(*self.walls, *low), doors=doors, traps=traps)

    def _ground(self, line: Line) -> int:
        x, y = (int(sum(axis) / len(axis)) for axis in zip(*line, strict=True))
        return max(0, self.tile((min(x, self.width - 1), min(y, self.height - 1))).floor)
