"""A secret door in a wall of solid squares. Seats see the gap that it closes as more of that wall."""

from collections.abc import Iterator
from math import ceil, floor

from msgspec.structs import replace

from ...events import Door, Map, Place
from .layout import Layout

Filling = tuple[Place, str]
"""A column, with its storey if it is on one; and the character to show there."""


def fillings(layout: Layout, door: Door) -> Iterator[Filling]:
    """The squares on either side of a straight door that lie between two solid ones."""
    (left, right), (top, bottom) = ((min(ns), max(ns)) for ns in zip(*door.line, strict=True))
    storey = [z for z in layout.storeys if z == door.bottom]
    rows, runs = layout.layers[layout.storeys.index(storey[0]) + 1 if storey else 0], []
    if left == right:
        ys = range(round(top) - 1, round(bottom) + 1)
        runs = [[(x, y) for y in ys] for x in range(ceil(left) - 1, floor(left) + 1)]
    elif top == bottom:
        xs = range(round(left) - 1, round(right) + 1)
        runs = [[(x, y) for x in xs] for y in range(ceil(top) - 1, floor(top) + 1)]
    for run in runs:
        keys = {(x, y): rows[y][x] for x, y in run if 0 <= y < len(rows) and 0 <= x < len(rows[0])}
        ends = [keys[column] for column in (run[0], run[-1]) if column in keys]
        if ends and all(layout.legend[key].wall for key in ends):
            yield from (((*at, *storey), ends[0]) for at, key in keys.items() if not layout.legend[key].wall)


def filled(map: Map, fillings: tuple[Filling, ...]) -> Map:
    layers: dict[tuple[int, ...], list[str]] = {(storey.floor,): list(storey.rows) for storey in map.storeys}
    layers[()] = list(map.rows)
    for (x, y, *storey), key in fillings:
        rows = layers[tuple(storey)]
        rows[y] = rows[y][:x] + key + rows[y][x + 1 :]
    storeys = tuple(replace(storey, rows=tuple(layers[storey.floor,])) for storey in map.storeys)
    return replace(map, rows=tuple(layers[()]), storeys=storeys)
