"""What a board's tiles and thin walls let a body do: where it stands, fits, passes, holds on and sees."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from ...events import Column, Place, Square, Tile, limits
from .geometry import line
from .storeys import bed
from .walls import Walls

OUTSIDE = Tile(wall=True)
_SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)


@lru_cache(maxsize=1024)
def _aloft(tile: Tile) -> Tile:
    """What is left of a tile for a body above its floor."""
    keys = "turbulence", "wind", "strong", "ladder", "unstable"
    return Tile(floor=-limits.DISTANCE, **{key: getattr(tile, key) for key in keys})


class Space(ABC):
    ceiling: int
    lowest: int
    storeys: tuple[int, ...]
    levels: list[int]
    """The altitudes at which a storey lies, or a thin wall begins or ends."""
    ladders: bool
    tunnelled: bool
    walls: Walls | None
    open_doors: set[str]

    @abstractmethod
    def tile(self, x: int, y: int, z: int = 0) -> Tile:
        """A column has a tile for each of its floors. This is the one at or under an altitude."""

    @abstractmethod
    def spot(self, x: int, y: int, z: int = 0) -> Place:
        """What names that tile, and its trap: the column and, off the ground, its storey's altitude."""

    # One column. A survey records these and `walled`, and is quicker the less their answers tell apart.
    # It needs them asked in the same order at every column, so never in the order of a set.

    def on_map(self, x: int, y: int) -> bool:
        return self.tile(x, y) is not OUTSIDE

    def met(self, x: int, y: int, z: int) -> Tile:
        """The tile as a body at an altitude meets it."""
        tile = self.tile(x, y, z)
        return tile if z <= tile.floor or z in tile.tunnels else _aloft(tile)

    def bears(self, x: int, y: int, z: int) -> bool:
        tile = self.tile(x, y, z)
        return z <= tile.floor or z in tile.tunnels

    def solid(self, x: int, y: int, z: int) -> bool:
        tile = self.tile(x, y, z)
        earth = tile.wall or (z < tile.floor and z < bed(tile))
        return (earth and z not in tile.tunnels) or z > self.ceiling

    def floored(self, x: int, y: int, low: int, high: int) -> bool:
        """Whether a thin floor lies between two altitudes of a column, other than on a solid."""
        return self.tile(x, y, low) is not self.tile(x, y, high) and not self.solid(x, y, low)

    # Floors

    def under(self, x: int, y: int, size: int, z: int = 0) -> list[Tile]:
        if size == 1:
            return [self.tile(x, y, z)]
        return [self.tile(x + dx, y + dy, z) for dx, dy in product(range(size), repeat=2)]

    def floor(self, x: int, y: int, size: int = 1, z: int = 0) -> int:
        """A large body stands on the highest floor under it."""
        return self.tile(x, y, z).floor if size == 1 else max(t.floor for t in self.under(x, y, size, z))

    def floors(self, x: int, y: int, size: int = 1) -> list[int]:
        if not self.storeys:
            return [self.floor(x, y, size)]
        return sorted({self.floor(x, y, size, z) for z in (self.lowest, 0, *self.storeys)})

    def beneath(self, at: Square, size: int = 1) -> Square:
        """Where a body would stand, straight down from a square."""
        x, y, z = at
        return x, y, self.floor(x, y, size, z)

    def square(self, place: Place, size: int = 1, start: Square | None = None) -> Square:
        """A place with no altitude is on the floor: of the ground, or of the storey that `start` is on."""
        x, y = place[:2]
        if len(place) > 2:
            return x, y, place[2]
        if not (start and self.storeys):
            return x, y, self.floor(x, y, size)
        i, j, z = start
        level, up = (self.beneath((x, y, k), size) for k in (max((*self.spot(*start)[2:], z)), z + 1))
        if max(abs(x - i), abs(y - j)) == 1 and up[2] == z + 1 and start == self.beneath(start, size):
            stairs = any(tile.stairs for tile in self.under(i, j, size, z) + self.under(x, y, size, z + 1))
            if stairs and not (level[2] >= z - 1 and self.fits(level, size)):
                return up  # The top step leads on to the storey above.
        return level

    # Bodies

    def supports(self, at: Square, size: int = 1) -> bool:
        """Whether a body there is on the floor, in water or in a tunnel."""
        x, y, z = at
        if size == 1:
            return self.bears(x, y, z)
        return any(self.bears(x + dx, y + dy, z) for dx, dy in product(range(size), repeat=2))

    def touched(self, at: Square, size: int) -> list[Tile]:
        """The tiles that a body meets."""
        x, y, z = at
        if size == 1:
            return [self.met(x, y, z)]
        return [self.met(x + dx, y + dy, z) for dx, dy in product(range(size), repeat=2)]

    def depth(self, at: Square, size: int) -> int:
        """How far a body is below the floor or the water's surface: 0 on it, and negative above it."""
        return max(tile.floor for tile in self.touched(at, size)) - at[2]

    def encloses(self, at: Square, size: int = 1) -> bool:
        """Whether a body lies within the map, in the open or not."""
        x, y, z = at
        level = self.on_map(x, y) and self.on_map(x + size - 1, y + size - 1)
        return level and -limits.CEILING <= z <= self.ceiling - size + 1

    def fits(self, at: Square, size: int = 1) -> bool:
        """Whether a body is clear of solids, and has no thin wall or floor running through it."""
        x, y, z = at
        if size == 1:
            return not self.solid(x, y, z)
        columns, top = list(product(range(x, x + size), range(y, y + size))), z + size - 1
        layers = range(z, z + size) if self.tunnelled else (z,)
        if top > self.ceiling or any(self.solid(i, j, k) for i, j in columns for k in layers):
            return False
        if self.storeys and any(self.floored(i, j, z, top) for i, j in columns):
            return False
        return not self.walls or not any(
            self.walled((i, j), beside, z, top)
            for i, j in columns
            for beside in ((i + 1, j), (i, j + 1))
            if beside in columns
        )

    def has_headroom(self, at: Square, up_to: int, size: int) -> bool:
        """Whether a body could rise to an altitude without meeting a storey's floor or a thin wall."""
        x, y, z = at
        return not self.levels or all(
            not self._capped((x, y, k), size) and (size == 1 or self.fits((x, y, k + 1), size))
            for k in range(z, up_to)
        )

    def walled(self, here: Column, there: Column, low: int, high: int, graze: bool = False) -> bool:
        """Whether a thin wall or a closed door stands between two neighbours, within some altitudes."""
        return self.walls is not None and self.walls.between(here, there, self.open_doors, graze, low, high)

    def passable(self, here: Square, there: Square, size: int, corners: bool) -> bool:
        """Whether a body that fits in two neighbouring squares can get from one to the other."""
        (x0, y0, z0), (x1, y1, z1) = here, there
        low = min(z0, z1)
        if z0 != z1 and self.levels:
            lower, upper = (here, there) if z0 < z1 else (there, here)
            ways = sum(
                not self._walled_off(here, there, z, size, corners) for z in self._ways_up(lower, upper, size)
            )
            if ways < (1 if corners else 2):
                return False
        elif self.walls and self._walled_off(here, there, low, size, corners):
            return False
        if corners:
            return True
        if self.tunnelled or self.levels:
            if (
                self.storeys
                and z0 != z1
                and any(self._capped((x, y, low), size) for x, y in ((x0, y1), (x1, y0)))
            ):
                return False
            xs, ys, zs = map(dict.fromkeys, zip(here, there, strict=True))
            return all(self.fits(corner, size) for corner in product(xs, ys, zs))
        # Otherwise what is open is open above, so the box's lowest layer decides.
        if x0 != x1 and y0 != y1 and not (self.fits((x0, y1, low), size) and self.fits((x1, y0, low), size)):
            return False
        return z0 == z1 or (self.fits((x0, y0, low), size) and self.fits((x1, y1, low), size))

    def _walled_off(self, here: Square, there: Square, z: int, size: int, graze: bool) -> bool:
        return here[:2] != there[:2] and any(
            self.walled((here[0] + dx, here[1] + dy), (there[0] + dx, there[1] + dy), z, z + size - 1, graze)
            for dx, dy in product(range(size), repeat=2)
        )

    def _capped(self, at: Square, size: int) -> bool:
        """Whether there is a thin floor just over a body."""
        x, y, z = at
        return any(self.floored(x + dx, y + dy, z, z + size) for dx, dy in product(range(size), repeat=2))

    def _ways_up(self, lower: Square, upper: Square, size: int) -> Iterator[int]:
        """A step up may rise first or last. These are the altitudes of the ways that no floor stops."""
        capped = [self._capped((x, y, lower[2]), size) for x, y, _ in (lower, upper)]
        for cap, (x, y, _), z in zip(capped, (lower, upper), (upper[2], lower[2]), strict=True):
            if not cap and (not any(capped) or self.fits((x, y, z), size)):
                yield z

    def handholds(self, at: Square, size: int = 1) -> Iterator[Tile]:
        """Ladders, and the walls and ledges straight beside a body or beside the square below it."""
        x, y, z = at
        top = max(0, *self.storeys) if self.storeys else self.ceiling
        if self.ladders and z <= top:
            yield from (tile for tile in self.touched(at, size) if tile.ladder)
        for i, j, (dx, dy) in product(range(x, x + size), range(y, y + size), _SIDES):
            a, b = i + dx, j + dy
            if (x <= a < x + size and y <= b < y + size) or not self.on_map(a, b):
                continue
            below = z if self.solid(i, j, z - 1) or (self.storeys and self.floored(i, j, z - 1, z)) else z - 1
            if self.solid(a, b, below) or self.walled((i, j), (a, b), below, z):
                yield self.met(a, b, below)
            elif self.storeys and (
                self.solid(a, b, z) or (self.floored(a, b, below, z + 1) and not self.floored(i, j, z, z + 1))
            ):
                yield self.met(a, b, z + 1)

    def clear_line(self, start: Square, end: Square, sight: bool = False) -> bool:
        """Whether the true line is free of solids, floors and thin walls. Some walls let `sight` through."""
        if start == end:
            return True
        if self.solid(*start):
            return False
        x, y, z = start
        for i, j, k in line(start, end):
            level = k if self.storeys else end[2]
            pinched = i != x and j != y and self.solid(i, y, level) and self.solid(x, j, level)
            if pinched or self.solid(i, j, k) or (k != z and self._sealed((x, y, z), (i, j, k), sight)):
                return False
            x, y, z = i, j, k
        return not (self.walls and self.walls.across(start, end, self.open_doors, sight))

    def _sealed(self, here: Square, there: Square, sight: bool) -> bool:
        """Whether a floor stops a line between two neighbours, alone or where it meets a wall."""
        lower, upper = (here, there) if here[2] < there[2] else (there, here)
        if not (self.storeys and any(self._capped((x, y, lower[2]), 1) for x, y, _ in (here, there))):
            return False
        return not any(
            not (self.walls and self.walls.across((*lower[:2], z), (*upper[:2], z), self.open_doors, sight))
            for z in self._ways_up(lower, upper, 1)
        )
