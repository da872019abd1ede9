"""Thin walls and doors: lines at any angle, which a step may not cross.

Geometry is exact, in millionths of a square. Lines are snapped to thousandths and each square's
centre is nudged off that lattice, so a line through a centre leaves the square on one side of it
and a doorway that ends on a centre line stays usable.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise, product

from ...events import Column, Line, Map

_SQUARE = 1_000_000
_SLACK = 500
PATCH = 8
_Spot = tuple[int, int]
_Segment = tuple[_Spot, _Spot, str | None]


def _segments(line: Line, door: str | None) -> Iterator[_Segment]:
    spots = [(round(x * 1000) * 1000, round(y * 1000) * 1000) for x, y in line]
    return ((a, b, door) for a, b in pairwise(spots) if a != b)


def _centre(column: Column) -> _Spot:
    return column[0] * _SQUARE + _SQUARE // 2 + 3, column[1] * _SQUARE + _SQUARE // 2 + 7


def _crosses(a: _Spot, b: _Spot, segments: list[_Segment]) -> bool:
    (ax, ay), (bx, by) = a, b
    dx, dy = bx - ax, by - ay
    for (cx, cy), (ex, ey), _ in segments:
        first, second = dx * (cy - ay) - dy * (cx - ax), dx * (ey - ay) - dy * (ex - ax)
        if first * second <= 0 and first != second:
            wx, wy = ex - cx, ey - cy
            if (wx * (ay - cy) - wy * (ax - cx)) * (wx * (by - cy) - wy * (bx - cx)) <= 0:
                return True
    return False


def _columns_near(a: _Spot, b: _Spot) -> set[Column]:
    """Every column whose centre is within a square of the segment, along both axes."""
    pieces = max(abs(b[0] - a[0]), abs(b[1] - a[1])) // _SQUARE + 1 if a[0] != b[0] and a[1] != b[1] else 1
    marks = [
        (a[0] + (b[0] - a[0]) * n // pieces, a[1] + (b[1] - a[1]) * n // pieces) for n in range(pieces + 1)
    ]
    found: set[Column] = set()
    for piece in pairwise(marks):
        xs, ys = (
            range(
                (min(ends) - _SQUARE // 2 - _SLACK) // _SQUARE,
                (max(ends) + _SQUARE // 2 + _SLACK) // _SQUARE + 1,
            )
            for ends in zip(*piece, strict=True)
        )
        found.update(product(xs, ys))
    return found


def columns_near(line: Line) -> set[Column]:
    """Columns that include every one from which a step could cross the line."""
    return {column for a, b, _ in _segments(line, None) for column in _columns_near(a, b)}


class Walls:
    """Lines are sorted into patches at once, and into a patch's columns when it is first walked."""

    def __init__(self, map: Map) -> None:
        self._patches: dict[Column, list[_Segment]] = defaultdict(list)
        self._columns: dict[Column, dict[Column, list[_Segment]]] = {}
        lines: list[tuple[Line, str | None]] = [(wall, None) for wall in map.walls]
        for line, door in lines + [(door.line, door.id) for door in map.doors]:
            for a, b, _ in _segments(line, door):
                for patch in _columns_near(*((x // PATCH, y // PATCH) for x, y in (a, b))):
                    self._patches[patch].append((a, b, door))

    def near(self, patch: Column) -> dict[Column, list[_Segment]]:
        """The columns of a patch from which a step could cross something, and what."""
        if (columns := self._columns.get(patch)) is None:
            columns = {}
            for segment in self._patches.get(patch, ()):
                for x, y in _columns_near(*segment[:2]):
                    if (x // PATCH, y // PATCH) == patch:
                        columns.setdefault((x, y), []).append(segment)
            self._columns[patch] = columns
        return columns

    def beside(self, column: Column) -> Sequence[_Segment]:
        """What a step from a column could cross."""
        return self.near((column[0] // PATCH, column[1] // PATCH)).get(column, ())

    def between(self, here: Column, there: Column, open_doors: Container[str], graze: bool) -> bool:
        """Whether the line between two centres is cut. With `graze` it may brush past a wall's end."""
        dx, dy = there[0] - here[0], there[1] - here[1]
        a, b = _centre(here), _centre(there)
        if -1 <= dx <= 1 and -1 <= dy <= 1:
            near: Iterable[_Segment] = self.beside(here)
        else:
            patches = _columns_near(*((x // PATCH, y // PATCH) for x, y in (a, b)))
            near = {segment for patch in patches for segment in self._patches.get(patch, ())}
        shut = [segment for segment in near if segment[2] not in open_doors]
        if not shut or not (dx and dy):
            return _crosses(a, b, shut)
        # A slanting line can run through a wall's very end, so try it bent a hair to each side.
        x, y, hair = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, 200 // max(abs(dx), abs(dy)) + 20
        left, right = (x - dy * hair, y + dx * hair), (x + dy * hair, y - dx * hair)
        cut = _crosses(a, left, shut) or _crosses(left, b, shut)
        if cut != graze:
            return cut
        return _crosses(a, right, shut) or _crosses(right, b, shut)
