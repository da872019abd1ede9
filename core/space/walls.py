"""Thin walls and doors: lines at any angle, which a step may not cross.

Geometry is exact, in millionths of a square. Lines are snapped to thousandths and each square's
centre is nudged off that lattice, so a line through a centre leaves the square on one side of it
and a doorway that ends on a centre line stays usable.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import dist
from typing import TYPE_CHECKING

from ...events import Column, Door, Line, Map, Point, Square, Wall, limits
from .lines import measured, point_on

if TYPE_CHECKING:
    from .fittings import Fittings

_SQUARE = 1_000_000
_SLACK = 500
_NEAR = _SQUARE // 10
PATCH = 8
_Spot = tuple[int, int]
_Segment = tuple[_Spot, _Spot, int]
"""Its ends, and the number of its wall or door."""
_ENDLESS = 2 * limits.DISTANCE


def span(barrier: Wall | Door) -> tuple[int, int]:
    """The first altitude that it fills, and the first above that it does not."""
    bottom, top = barrier.bottom, barrier.top
    return -_ENDLESS if bottom is None else bottom, _ENDLESS if top is None else top


def _spot(point: Point) -> _Spot:
    return round(point[0] * 1000) * 1000, round(point[1] * 1000) * 1000


def _segments(line: Line) -> Iterator[tuple[_Spot, _Spot]]:
    return ((a, b) for a, b in pairwise(map(_spot, line)) if a != b)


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
    return {column for a, b in _segments(line) for column in _columns_near(a, b)}


def _patches_near(a: _Spot, b: _Spot) -> set[Column]:
    return _columns_near((a[0] // PATCH, a[1] // PATCH), (b[0] // PATCH, b[1] // PATCH))


class Walls:
    """Lines are sorted into patches at once, and into a patch's columns when it is first walked."""

    def __init__(self, plan: "Map | Fittings") -> None:
        self._patches: dict[Column, list[_Segment]] = defaultdict(list)
        self._columns: dict[Column, dict[Column, list[_Segment]]] = {}
        walls = [wall if isinstance(wall, Wall) else Wall(wall) for wall in plan.walls]
        barriers: list[Wall | Door] = [*walls, *plan.doors]
        self._spans = list(map(span, barriers))
        self._ids = [None] * len(walls) + [door.id for door in plan.doors]
        clear = [wall.see_through for wall in walls] + [door.window for door in plan.doors]
        self._clear = {n for n, is_clear in enumerate(clear) if is_clear}
        self.levels = sorted({z for ends in self._spans for z in ends if abs(z) < _ENDLESS})
        """The altitudes at which something begins or ends."""
        for n, barrier in enumerate(barriers):
            for a, b in _segments(barrier.line):
                for patch in _patches_near(a, b):
                    self._patches[patch].append((a, b, n))

    def like(self, z: int) -> int:
        """One altitude that stands for all those with the same walls."""
        n = bisect_right(self.levels, z)
        return self.levels[n - 1] if n else -_ENDLESS

    def around(self, line: Line) -> dict[int, list[Line]]:
        """The walls and doors that may touch a line, by number, each with its segments that may."""
        xs, ys = zip(*map(_spot, line), strict=True)
        left, top, right, bottom = min(xs) - _NEAR, min(ys) - _NEAR, max(xs) + _NEAR, max(ys) + _NEAR
        found = defaultdict[int, list[Line]](list)
        for (x, y), (i, j), n in {segment for a, b in _segments(line) for segment in self._along(a, b)}:
            if min(x, i) < right and max(x, i) > left and min(y, j) < bottom and max(y, j) > top:
                found[n].append(((x / _SQUARE, y / _SQUARE), (i / _SQUARE, j / _SQUARE)))
        return dict(sorted(found.items()))

    def _along(self, a: _Spot, b: _Spot) -> set[_Segment]:
        return {segment for patch in _patches_near(a, b) for segment in self._patches.get(patch, ())}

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

    def _shut(
        self, near: Iterable[_Segment], open_doors: Container[str], low: int, high: int
    ) -> list[_Segment]:
        ids, spans = self._ids, self._spans
        if not self.levels:
            return [segment for segment in near if ids[segment[2]] not in open_doors]
        return [
            s for s in near if ids[n := s[2]] not in open_doors and spans[n][0] <= high and low < spans[n][1]
        ]

    def between(
        self,
        here: Column,
        there: Column,
        open_doors: Container[str],
        graze: bool,
        low: int = 0,
        high: int = 0,
    ) -> bool:
        """Whether a step is cut anywhere from `low` up to `high`. With `graze` it may brush a wall's end."""
        near = self.beside(here)
        return bool(near) and _cuts(self._shut(near, open_doors, low, high), here, there, graze)

    def across(self, start: Square, end: Square, open_doors: Container[str], sight: bool) -> bool:
        """Whether the true line between the centres of two squares is cut."""
        here, there = start[:2], end[:2]
        near = self.beside(here) if dist(here, there) < 2 else self._along(_centre(here), _centre(there))
        if not near:
            return False
        low, high = (start[2], end[2]) if start[2] < end[2] else (end[2], start[2])
        shut = self._shut(near, open_doors, low, high)
        if sight and self._clear:
            shut = [s for s in shut if s[2] not in self._clear]
        if low < high and self.levels:
            shut = [
                s for s in shut if self._spans[s[2]][0] <= _altitude(start, end, s) < self._spans[s[2]][1]
            ]
        return _cuts(shut, here, there, graze=True)

    def doors_beside(self, square: Square, open_doors: Container[str]) -> Iterator[str]:
        """The doors within a square of a centre, with no other wall or door before them."""
        x, y, z = square
        centre, near = _centre((x, y)), self._shut(self.beside((x, y)), (), z, z)
        for a, b, n in near:
            if (door := self._ids[n]) is not None:
                margin = min(0.5, _SQUARE / 10 / dist(a, b))  # Its very end touches the wall beside it.
                nearest = point_on(a, b, min(1 - margin, max(margin, measured(a, b, centre)[0])))
                others = [s for s in self._shut(near, open_doors, z, z) if s[2] != n]
                i, j = point_on(centre, nearest, 0.85)
                if dist(centre, nearest) <= 1.05 * _SQUARE and not _crosses(
                    centre, (round(i), round(j)), others
                ):
                    yield door


def _altitude(start: Square, end: Square, segment: _Segment) -> float:
    """How high the line between two centres is, where it meets a segment's own."""
    before, after = (
        measured(segment[0], segment[1], ((x + 0.5) * _SQUARE, (y + 0.5) * _SQUARE))[1]
        for x, y, _ in (start, end)
    )
    share = min(1, max(0, before / (before - after))) if before != after else 0
    return round(start[2] + 0.5 + (end[2] - start[2]) * share, 6)


def _cuts(shut: list[_Segment], here: Column, there: Column, graze: bool) -> bool:
    dx, dy = there[0] - here[0], there[1] - here[1]
    a, b = _centre(here), _centre(there)
    if not shut or not (dx and dy):
        return _crosses(a, b, shut)
    # A slanting line can run through a wall's very end, so try it bent a hair to each side.
    x, y, hair = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, 200 // max(abs(dx), abs(dy)) + 20
    left, right = (x - dy * hair, y + dx * hair), (x + dy * hair, y - dx * hair)
    cut = _crosses(a, left, shut) or _crosses(left, b, shut)
    if cut != graze:
        return cut
    return _crosses(a, right, shut) or _crosses(right, b, shut)
