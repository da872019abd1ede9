"""A map, checked and made ready for a board: its rows, its traps, and the heights of its walls."""

import re
from itertools import pairwise, product
from math import dist, floor
from typing import TypeVar

from msgspec.structs import replace

from ...events import LEGEND, OPEN_AIR, Door, Line, Map, Place, Storey, Tile, Wall, limits
from ..errors import BadInput, no_such
from .fittings import Fittings, as_wall
from .lines import point_on
from .walls import span

Barrier = TypeVar("Barrier", Wall, Door)


def check_lines(lines: list[Line]) -> None:
    if sum(len(line) for line in lines) > limits.WALL_POINTS:
        raise BadInput(f"map.walls: There are more than {limits.WALL_POINTS:,} points.")
    if sum(dist(a, b) for line in lines for a, b in pairwise(line)) > limits.WALL_LENGTH:
        raise BadInput(f"map.walls: They run for more than {limits.WALL_LENGTH:,} squares.")


class Layout:
    def __init__(self, map: Map) -> None:
        self.storeys = tuple(storey.floor for storey in map.storeys)
        self.legend = LEGEND | map.legend | (OPEN_AIR if map.storeys else {})
        self.layers = _layers(map, self.legend)
        """The rows of the ground, then of each storey."""
        self.marked_traps = self._lift_traps(len(map.traps) + sum(len(s.traps) for s in map.storeys))
        self.fittings = self._fittings(map)

    def _lift_traps(self, others: int) -> list[Place]:
        """Take the marks of traps out of the rows, where they would give a hidden trap away."""
        marks = {key: replace(tile, trap=False) for key, tile in self.legend.items() if tile.trap}
        marked = sum(row.count(key) for key in marks for rows in self.layers for row in rows)
        if marked + others > limits.TRAPS:
            raise BadInput(f"map: There are more than {limits.TRAPS:,} traps.")
        plain = {tile: key for key, tile in reversed(self.legend.items())}
        self.legend |= marks
        if not marked:
            return []
        mark = re.compile(f"[{re.escape(''.join(marks))}]")
        places: list[Place] = [
            (found.start(), y, *self.storeys[n - 1 : n])
            for n, rows in enumerate(self.layers)
            for y, row in enumerate(rows)
            for found in mark.finditer(row)
        ]
        table = {ord(key): plain.get(tile, key) for key, tile in marks.items()}
        self.layers = [tuple(row.translate(table) for row in rows) for rows in self.layers]
        return places

    def _fittings(self, map: Map) -> Fittings:
        layers: list[tuple[Map | Storey, int | None]] = [(map, None), *((s, s.floor) for s in map.storeys)]
        check_lines([as_wall(one).line for layer, _ in layers for one in (*layer.walls, *layer.doors)])
        walls = Fittings(tuple(self.sized(as_wall(wall), z) for layer, z in layers for wall in layer.walls))
        doors = tuple(walls.matched(self.sized(door, z)) for layer, z in layers for door in layer.doors)
        if len({door.id for door in doors}) < len(doors):
            raise BadInput("map.doors: Two doors have the same id.")
        return replace(walls, doors=doors)

    def sized(self, barrier: Barrier, storey: int | None = None) -> Barrier:
        """A wall or door of a storey, or of the ground, with the bottom and top that it leaves unsaid."""
        if self.storeys:
            ground = 0 if min(self.storeys) < 0 else None
            bottom = next((z for z in (barrier.bottom, storey) if z is not None), ground)
            foot = self._ground_under(barrier.line) if barrier.bottom is storey is None else bottom or 0
            above = min((z for z in (0, *self.storeys) if z > foot), default=None)
            barrier = replace(barrier, bottom=bottom, top=above if barrier.top is None else barrier.top)
        if not range(*span(barrier)):
            raise BadInput(
                f"The wall or door from {list(barrier.line[0])} has its top at {barrier.top} and its "
                f"bottom at {barrier.bottom}. Both are altitudes, and the top must be the higher."
            )
        return barrier

    def _ground_under(self, line: Line) -> int:
        """On high ground, a wall's own foot may be level with a storey, or above one."""
        rows, (x, y) = self.layers[0], point_on(line[0], line[1], 0.5)
        sides = product((floor(x - 0.1), floor(x + 0.1)), (floor(y - 0.1), floor(y + 0.1)))
        tiles = (self.legend[rows[j][i]] for i, j in sides if 0 <= j < len(rows) and 0 <= i < len(rows[0]))
        return max(0, min((tile.floor for tile in tiles), default=0))


def _layers(map: Map, legend: dict[str, Tile]) -> list[tuple[str, ...]]:
    if bool(map.rows) == bool(map.size):
        raise BadInput("map: Give either rows or size.")
    width, height = map.size or (len(map.rows[0]), len(map.rows))
    if not 0 < width <= limits.MAP_SIDE or height > limits.MAP_SIDE:
        raise BadInput(f"map.rows: A map has 1 to {limits.MAP_SIDE} squares on a side.")
    if odd := [key for key in legend if len(key) != 1]:
        raise BadInput(f"map.legend: '{odd[0]}' is not a single character.")
    if any(legend[key] != tile for key, tile in map.legend.items()):
        raise BadInput("map.legend: On a map with storeys, '_' is open air. Choose another character.")
    if not map.storeys and any(tile.air for tile in legend.values()):
        raise BadInput("map.legend: Only a map with storeys has open air.")
    check_rows(map.rows, legend, "map")
    for n, storey in enumerate(map.storeys):
        place = f"map.storeys[{n}]"
        check_rows(storey.rows, legend, place)
        if (size := (len(storey.rows and storey.rows[0]), len(storey.rows))) != (width, height):
            raise BadInput(
                f"{place}: It is {size[0]} × {size[1]} squares, and the map is {width} × {height}."
            )
        if storey.floor > map.ceiling:
            raise BadInput(f"{place}.floor: This is above the ceiling, which is at {map.ceiling}.")
        if any(other.floor == storey.floor for other in map.storeys[:n]):
            raise BadInput(f"{place}.floor: Another storey is at {storey.floor}.")
    return [map.rows or ("." * width,) * height, *(storey.rows for storey in map.storeys)]


def check_rows(rows: tuple[str, ...], legend: dict[str, Tile], place: str) -> None:
    known = set(legend)
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise BadInput(
                f"{place}.rows[{y}]: This row has {len(row)} squares, and the first has {len(rows[0])}."
            )
        if not known.issuperset(row):
            x = next(x for x, key in enumerate(row) if key not in known)
            raise BadInput(f"{place}.rows[{y}], column {x}: {no_such('map character', row[x], legend)}")
