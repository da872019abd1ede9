"""Thin walls and doors: lines at any angle, which a step may not cross.

Geometry is exact, in millionths of a square. Lines are snapped to thousandths and each square's
centre is nudged off that lattice, so a line through a centre leaves the square on one side of it
and a doorway that ends on a centre line stays usable.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise, product

from ...events.terrain import Line, Map
from ...events.values import Column

_SQUARE = 1_000_000
_BUCKET = 4
_Spot = tuple[int, int]
_Segment = tuple[_Spot, _Spot, str | None]


def _segments(line: Line, door: str | None) -> Iterator[_Segment]:
    spots = [(round(x * 1000) * 1000, round(y * 1000) * 1000) for x, y in line]
    return ((a, b, door) for a, b in pairwise(spots) if a != b)


def _centre(column: Column) -> _Spot:
    return column[0] * _SQUARE + _SQUARE // 2 + 3, column[1] * _SQUARE + _SQUARE // 2 + 7


def _side(a: _Spot, b: _Spot, c: _Spot) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _meet(a: _Spot, b: _Spot, c: _Spot, d: _Spot) -> bool:
    first, second = _side(a, b, c), _side(a, b, d)
    return first * second <= 0 and first != second and _side(c, d, a) * _side(c, d, b) <= 0


def _buckets(a: _Spot, b: _Spot) -> set[Column]:
    """Every bucket within a square of the segment."""
    span = _BUCKET * _SQUARE
    pieces = max(abs(b[0] - a[0]), abs(b[1] - a[1])) // span + 1
    marks = [
        (a[0] + (b[0] - a[0]) * n // pieces, a[1] + (b[1] - a[1]) * n // pieces) for n in range(pieces + 1)
    ]
    found: set[Column] = set()
    for (x0, y0), (x1, y1) in pairwise(marks):
        xs = range((min(x0, x1) - _SQUARE) // span, (max(x0, x1) + _SQUARE) // span + 1)
        ys = range((min(y0, y1) - _SQUARE) // span, (max(y0, y1) + _SQUARE) // span + 1)
        found.update(product(xs, ys))
    return found


def columns_near(line: Line) -> set[Column]:
    """Columns that include every one from which a step could cross the line."""
    buckets = {bucket for a, b, _ in _segments(line, None) for bucket in _buckets(a, b)}
    return {
        (x * _BUCKET + dx, y * _BUCKET + dy)
        for x, y in buckets
        for dx, dy in product(range(_BUCKET), repeat=2)
    }


class Barriers:
    def __init__(self, map: Map) -> None:
        self._near: dict[Column, list[_Segment]] = defaultdict(list)
        lines: list[tuple[Line, str | None]] = [(wall, None) for wall in map.walls]
        for line, door in lines + [(door.line, door.id) for door in map.doors]:
            for segment in _segments(line, door):
                for bucket in _buckets(*segment[:2]):
                    self._near[bucket].append(segment)

    def near(self, x: int, y: int) -> bool:
        """False only where no step from this column could cross anything."""
        return (x // _BUCKET, y // _BUCKET) in self._near

    def between(self, here: Column, there: Column, open_doors: Container[str], graze: bool) -> bool:
        """Whether the line between two centres is cut. With `graze` it may brush past a wall's end."""
        a, b = _centre(here), _centre(there)
        dx, dy = there[0] - here[0], there[1] - here[1]
        buckets = _buckets(a, b) if max(abs(dx), abs(dy)) > 1 else [(here[0] // _BUCKET, here[1] // _BUCKET)]
        shut = [
            (c, d)
            for bucket in buckets
            for c, d, door in self._near.get(bucket, ())
            if door is None or door not in open_doors
        ]
        if not shut or not (dx and dy):
            return any(_meet(a, b, c, d) for c, d in shut)
        # A slanting line can run through a wall's very end, so try it bent a hair to each side.
        x, y, hair = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, 200 // max(abs(dx), abs(dy)) + 20
        bends = (x - dy * hair, y + dx * hair), (x + dy * hair, y - dx * hair)
        cut = (any(_meet(a, bend, c, d) or _meet(bend, b, c, d) for c, d in shut) for bend in bends)
        return all(cut) if graze else any(cut)
