"""The board: a map with the host's edits, and what it lets a body do. It never changes once made."""

import re
from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, pairwise, product
from math import dist
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...events import LEGEND, Column, Map, Place, Square, Tile, Value, limits
from ..errors import BadInput, no_such
from .cache import Cache, K, V
from .geometry import offset, ray
from .walls import Walls, columns_near

OUTSIDE = Tile(wall=True)
_SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)


class Edits(Value):
    """How a board differs from its map."""

    doors: tuple[str, ...] = ()
    """Those that are open where the map has them closed, or the other way round."""
    tiles: tuple[tuple[Column, Tile], ...] = ()


def bed(tile: Tile) -> int:
    """The lowest open altitude of a column."""
    return tile.floor - max(0, int(tile.water) - 1)


def _check_limits(map: Map, legend: dict[str, Tile]) -> None:
    lines = (*map.walls, *(door.line for door in map.doors))
    if sum(len(line) for line in lines) > limits.WALL_POINTS:
        raise BadInput(f"map.walls: There are more than {limits.WALL_POINTS:,} points.")
    if sum(dist(a, b) for line in lines for a, b in pairwise(line)) > limits.WALL_LENGTH:
        raise BadInput(f"map.walls: They run for more than {limits.WALL_LENGTH:,} squares.")
    marked = sum(row.count(key) for key, tile in legend.items() if tile.trap for row in map.rows)
    if marked + len(map.traps) > limits.TRAPS:
        raise BadInput(f"map: There are more than {limits.TRAPS:,} traps.")


class Derived(Cache[Any, Any]):
    """`board.derived[make, key]` is `make(board, key)`, made once and shared by every game on that board."""

    def __init__(self, board: "Board") -> None:
        self._board = board

    def __missing__(self, key: tuple[Callable[["Board", K], V], K]) -> V:
        made: V = self.keep(key, key[0](self._board, key[1]), 50_000)
        return made

    if TYPE_CHECKING:

        def __getitem__(self, key: tuple[Callable[["Board", K], V], K]) -> V: ...


class Board:
    def __init__(self, map: Map) -> None:
        self.map, self.ceiling, self.legend = map, map.ceiling, LEGEND | map.legend
        self.rows = _rows(map, self.legend)
        _check_limits(map, self.legend)
        self.marked_traps = self._lift_traps()
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.doors = {door.id: door for door in map.doors}
        if len(self.doors) < len(map.doors):
            raise BadInput("map.doors: Two doors have the same id.")
        self.walls = Walls(map) if map.walls or map.doors else None
        usual = (tile for key, tile in LEGEND.items() if any(key in row for row in map.rows))
        self._mapped = (*map.legend.values(), *usual)
        self.unedited = self
        self._variants: Cache[Edits, Board] = Cache()
        self._apply(Edits())

    def _lift_traps(self) -> list[Column]:
        """Take the marks of traps out of the rows, where they would give a hidden trap away."""
        marks = {key: replace(tile, trap=False) for key, tile in self.legend.items() if tile.trap}
        if not marks:
            return []
        plain = {tile: key for key, tile in reversed(self.legend.items())}
        mark = re.compile(f"[{re.escape(''.join(marks))}]")
        columns = [(found.start(), y) for y, row in enumerate(self.rows) for found in mark.finditer(row)]
        table = {ord(key): plain.get(tile, key) for key, tile in marks.items()}
        self.rows = tuple(row.translate(table) for row in self.rows) if columns else self.rows
        self.legend |= marks
        return columns

    def _apply(self, edits: Edits) -> None:
        self.edits, self.painted = edits, dict(edits.tiles)
        toggled = set(edits.doors)
        self.open_doors = {id for id, door in self.doors.items() if door.open != (id in toggled)}
        self._clear_doors = self.open_doors | {id for id, door in self.doors.items() if door.window}
        self.edited: set[Column] = set(self.painted).union(
            *(columns_near(self.doors[id].line) for id in toggled)
        )
        """Away from these columns, the board is the same as `unedited`."""
        tiles = [*self._mapped, *{id(tile): tile for tile in self.painted.values()}.values()]
        self.slippery = any(tile.slippery or tile.strong for tile in tiles)
        self.wet = any(tile.water for tile in tiles)
        self.lowest = min((0, *(z for tile in tiles for z in (bed(tile), *tile.tunnels))))
        self.highest = max((0, *(z for tile in tiles for z in (tile.floor, *tile.tunnels))))
        self.tunnelled = any(tile.tunnels for tile in tiles)
        """Without tunnels, whatever is open is open all the way up."""
        self.derived = Derived(self)

    def with_edits(self, edits: Edits) -> "Board":
        """Recent variants are kept, so closing a door again finds its steps already priced."""
        if edits == self.unedited.edits:
            return self.unedited
        if (board := self._variants.get(edits)) is None:
            board = copy(self)
            board._apply(edits)
            self._variants.keep(edits, board, 1_000_000 + 200 * len(edits.tiles))
        return board

    def with_door(self, door: str, open: bool) -> "Board":
        toggled = set(self.edits.doors) - {door} | ({door} if open != self.doors[door].open else set())
        return self.with_edits(replace(self.edits, doors=tuple(sorted(toggled))))

    def with_tiles(self, columns: tuple[Column, ...], tile: Tile) -> "Board":
        return self._repainted(dict.fromkeys(columns, tile))

    def with_tunnels(self, squares: tuple[Square, ...]) -> "Board":
        dug: dict[Column, Tile] = {}
        for x, y, z in squares:
            tile = dug.get((x, y), self.tile(x, y))
            dug[x, y] = replace(tile, tunnels=(*tile.tunnels, z))
        return self._repainted(dug)

    def _repainted(self, tiles: dict[Column, Tile]) -> "Board":
        return self.with_edits(replace(self.edits, tiles=tuple((self.painted | tiles).items())))

    def tile(self, x: int, y: int) -> Tile:
        if not (0 <= x < self.width and 0 <= y < self.height):
            return OUTSIDE
        return (self.painted and self.painted.get((x, y))) or self.legend[self.rows[y][x]]

    def under(self, x: int, y: int, size: int) -> list[Tile]:
        if size == 1:
            return [self.tile(x, y)]
        return [self.tile(x + dx, y + dy) for dx, dy in product(range(size), repeat=2)]

    def floor(self, x: int, y: int, size: int = 1) -> int:
        """A large body stands on the highest floor under it."""
        return self.tile(x, y).floor if size == 1 else max(tile.floor for tile in self.under(x, y, size))

    def square(self, place: Place, size: int = 1) -> Square:
        x, y = place[:2]
        return x, y, place[2] if len(place) > 2 else self.floor(x, y, size)

    def supports(self, at: Square, size: int = 1) -> bool:
        """Whether a body there is on the floor, in water or in a tunnel."""
        x, y, z = at
        if z <= self.floor(x, y, size):
            return True
        return self.tunnelled and any(z in tile.tunnels for tile in self.under(x, y, size))

    def solid(self, x: int, y: int, z: int) -> bool:
        tile = self.tile(x, y)
        earth = tile.wall or (z < tile.floor and z < bed(tile))
        return (earth and z not in tile.tunnels) or z > self.ceiling

    def encloses(self, at: Square, size: int = 1) -> bool:
        """Whether a body lies within the map, in the open or not."""
        x, y, z = at
        level = self.tile(x, y) is not OUTSIDE and self.tile(x + size - 1, y + size - 1) is not OUTSIDE
        return level and -limits.CEILING <= z <= self.ceiling - size + 1

    def fits(self, at: Square, size: int = 1) -> bool:
        """Whether a body is clear of solids, and has no thin wall running through it."""
        x, y, z = at
        if size == 1:
            return not self.solid(x, y, z)
        columns = list(product(range(x, x + size), range(y, y + size)))
        layers = range(z, z + size) if self.tunnelled else (z,)
        if z + size - 1 > self.ceiling or any(self.solid(i, j, k) for i, j in columns for k in layers):
            return False
        return not self.walls or not any(
            self.walled((i, j), beside)
            for i, j in columns
            for beside in ((i + 1, j), (i, j + 1))
            if beside in columns
        )

    def walled(self, here: Column, there: Column, graze: bool = False) -> bool:
        """Whether a thin wall or a closed door stands between two columns."""
        return self.walls is not None and self.walls.between(here, there, self.open_doors, graze)

    def passable(self, here: Square, there: Square, size: int, corners: bool) -> bool:
        """Whether a body that fits in two neighbouring squares can get from one to the other."""
        (x0, y0, z0), (x1, y1, z1) = here, there
        if self.walls and any(
            self.walled((x0 + dx, y0 + dy), (x1 + dx, y1 + dy), corners)
            for dx, dy in product(range(size), repeat=2)
        ):
            return False
        if corners:
            return True
        if self.tunnelled:
            return all(self.fits(corner, size) for corner in product((x0, x1), (y0, y1), (z0, z1)))
        low = min(z0, z1)  # What is open is open above, so the box's lowest layer decides.
        if x0 != x1 and y0 != y1 and not (self.fits((x0, y1, low), size) and self.fits((x1, y0, low), size)):
            return False
        return z0 == z1 or (self.fits((x0, y0, low), size) and self.fits((x1, y1, low), size))

    def handholds(self, at: Square, size: int = 1) -> Iterator[Tile]:
        """The walls and ledges straight beside a body, or beside the square below it."""
        x, y, z = at
        for i, j, (dx, dy) in product(range(x, x + size), range(y, y + size), _SIDES):
            tile = self.tile(i + dx, j + dy)
            if tile is OUTSIDE or (x <= i + dx < x + size and y <= j + dy < y + size):
                continue
            below = z if self.solid(i, j, z - 1) else z - 1
            if self.solid(i + dx, j + dy, below) or self.walled((i, j), (i + dx, j + dy)):
                yield tile

    def clear_line(self, start: Square, end: Square, sight: bool = False) -> bool:
        """Whether the true line is free of solids and thin walls. Windows let `sight` through."""
        if start == end:
            return True
        if self.solid(*start):
            return False
        direction = offset(start, end)
        x, y, _ = start
        for i, j, k in islice(ray(start, direction), max(map(abs, direction))):
            pinched = i != x and j != y and self.solid(i, y, end[2]) and self.solid(x, j, end[2])
            if pinched or self.solid(i, j, k):
                return False
            x, y = i, j
        doors = self._clear_doors if sight else self.open_doors
        return not (self.walls and self.walls.between(start[:2], end[:2], doors, graze=True))


def _rows(map: Map, legend: dict[str, Tile]) -> tuple[str, ...]:
    if bool(map.rows) == bool(map.size):
        raise BadInput("map: Give either rows or size.")
    if map.size:
        return ("." * map.size[0],) * map.size[1]
    width = len(map.rows[0])
    if not 0 < width <= limits.MAP_SIDE or len(map.rows) > limits.MAP_SIDE:
        raise BadInput(f"map.rows: A map has 1 to {limits.MAP_SIDE} squares on a side.")
    if odd := [key for key in legend if len(key) != 1]:
        raise BadInput(f"map.legend: '{odd[0]}' is not a single character.")
    known = set(legend)
    for y, row in enumerate(map.rows):
        if len(row) != width:
            raise BadInput(f"map.rows[{y}]: This row has {len(row)} squares, and the first has {width}.")
        if not known.issuperset(row):
            x = next(x for x, key in enumerate(row) if key not in known)
            raise BadInput(f"map.rows[{y}], column {x}: {no_such('map character', row[x], legend)}")
    return map.rows
