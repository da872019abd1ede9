"""A map's storeys, folded into one stack of tiles for each column.

The map's own rows are the ground. A tile of a storey takes over its column from that storey's altitude up,
so there is a thin floor wherever two altitudes of a column have different tiles.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...events import Tile, limits
from ..errors import BadInput


def bed(tile: Tile) -> int:
    """The lowest open altitude over a tile."""
    return tile.floor - max(0, int(tile.water) - 1)


def raised(tile: Tile, by: int) -> Tile:
    """A storey's rows and paint give heights from its own floor. A board's tiles have them as altitudes."""
    return replace(tile, floor=tile.floor + by, tunnels=tuple(z + by for z in tile.tunnels))


class Level(NamedTuple):
    start: int
    storey: int | None
    """Its storey's altitude; None on the ground."""
    tile: Tile


class Stack(Struct, frozen=True, cache_hash=True):
    tiles: tuple[Tile, ...]
    """The ground's, then each storey's."""
    levels: tuple[Level, ...]
    """What a body can meet, from the top down. The last has solid ground beneath it."""

    @classmethod
    def of(cls, tiles: Sequence[Tile], storeys: Sequence[int]) -> "Stack":
        given = [
            Level(min(storey or 0, bed(tile)), storey, tile)
            for storey, tile in zip((None, *storeys), tiles, strict=True)
            if not tile.air
        ]
        for _, _, tile in given[:]:  # A wall ends at the storey above. Under open air, its top is a floor.
            top = min((z for z in (0, *storeys) if z > tile.floor), default=None)
            if tile.wall and top is not None and not any(tile.floor < level.start <= top for level in given):
                given.append(Level(top, top if top in storeys else None, Tile(floor=top)))
        levels: list[Level] = []
        for level in sorted(given, key=lambda level: level.start):
            if not levels or level.tile.wall or level.tile.floor >= levels[-1].tile.floor:  # Or it is buried.
                levels.append(level)
        if not levels:
            raise BadInput("Open air needs a floor on some storey of the same column.")
        return cls(tuple(tiles), tuple(reversed(levels)))

    def at(self, z: int) -> Level:
        """The level that a body stands on or above."""
        for level in self.levels:
            if level.start <= z:
                break
        return level


def tiles_in(columns: Iterable[Tile | Stack]) -> list[Tile]:
    return [
        tile
        for column in columns
        for tile in ([column] if isinstance(column, Tile) else [level.tile for level in column.levels])
    ]


def fold(
    layers: Sequence[Sequence[str]], storeys: Sequence[int], legend: dict[str, Tile]
) -> tuple[tuple[str, ...], dict[str, Stack]]:
    """The rows of the ground and the storeys as one set of rows, with a character for each kind of stack."""
    stacks: dict[str, Stack] = {}

    @cache
    def key(*keys: str) -> str:
        if len(stacks) >= limits.PAINT:
            raise BadInput(f"A map has at most {limits.PAINT:,} kinds of column.")
        tiles = [raised(legend[key], by) for key, by in zip(keys, (0, *storeys), strict=True)]
        stacks[new := chr(len(stacks) + 1)] = Stack.of(tiles, storeys)
        return new

    @cache
    def row(*rows: str) -> str:
        return "".join(map(key, *rows))

    try:
        return tuple(map(row, *layers)), stacks
    except BadInput as mistake:
        raise BadInput(f"map.storeys: {mistake}") from None
