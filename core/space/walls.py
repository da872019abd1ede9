"""Thin walls and doors: lines at any angle, which a step may not cross."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import dist
from typing import TYPE_CHECKING

from ...events import Column, Door, Line, Map, Square, Wall, limits
from . import crossings
from .crossings import BOTH, SQUARE, Cuts, Segment, Spot, centre, crosses, sides_cut, spot, steps_cut
from .lines import measured, point_on

if TYPE_CHECKING:
    from .fittings import Fittings

_NEAR = SQUARE // 10
PATCH = 16
_ENDLESS = 2 * limits.DISTANCE


def span(barrier: Wall | Door) -> tuple[int, int]:
    """The first altitude that it fills, and the first above that it does not."""
    bottom, top = barrier.bottom, barrier.top
    return -_ENDLESS if bottom is None else bottom, _ENDLESS if top is None else top


def _segments(line: Line) -> Iterator[tuple[Spot, Spot]]:
    return ((a, b) for a, b in pairwise(map(spot, line)) if a != b)


def columns_near(line: Line) -> set[Column]:
    """Columns that include every one from which a step could cross the line."""
    return {column for a, b in _segments(line) for column in crossings.columns_near(a, b)}


def _patches_near(a: Spot, b: Spot) -> Iterable[Column]:
    """Patches that include every one from which a step could cross a segment."""
    side = PATCH * SQUARE
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    if min(right - left, bottom - top) > side:
        return crossings.columns_near((a[0] // PATCH, a[1] // PATCH), (b[0] // PATCH, b[1] // PATCH))
    return product(
        range((left - 2 * SQUARE) // side, (right + SQUARE) // side + 1),
        range((top - 2 * SQUARE) // side, (bottom + SQUARE) // side + 1),
    )


class Walls:
    """Lines are sorted into patches at once. The steps that they cut are found when one is first walked."""

    def __init__(self, plan: "Map | Fittings") -> None:
        self._patches: dict[Column, list[Segment]] = defaultdict(list)
        self._cuts: dict[tuple[int, ...], Cuts] = {}
        self._beside: dict[Column, list[Segment]] = {}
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
        found = defaultdict[int, list[Line]](list)
        for (x, y), (i, j), n in {segment for a, b in _segments(line) for segment in self._along(a, b)}:
            found[n].append(((x / SQUARE, y / SQUARE), (i / SQUARE, j / SQUARE)))
        return dict(sorted(found.items()))

    def _along(self, a: Spot, b: Spot) -> set[Segment]:
        """Segments that include all those within `_NEAR` of a straight line."""
        (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
        left, top, right, bottom = left - _NEAR, top - _NEAR, right + _NEAR, bottom + _NEAR
        return {
            ((x, y), (i, j), n)
            for patch in _patches_near(a, b)
            for (x, y), (i, j), n in self._patches.get(patch, ())
            if (x < right or i < right) and (x > left or i > left)
            if (y < bottom or j < bottom) and (y > top or j > top)
        }

    def cuts(self, patch: Column, way: Column, work: Callable[[int], object] = int) -> Cuts:
        """What cuts each step of a patch, in one of the four `WAYS`. `work` is told what is new."""
        if (cuts := self._cuts.get(patch + way)) is None:
            segments = self._patches.get(patch, ())
            xs, ys = (range(n * PATCH, (n + 1) * PATCH) for n in patch)
            cuts = self._cuts[patch + way] = steps_cut(segments, way, xs, ys)
            work(len(segments) + sum(map(len, cuts.values())) // 3)
        return cuts

    def cutting(self, here: Column, there: Column) -> Sequence[tuple[int, int]]:
        """What cuts the step between two neighbours."""
        (x, y), (i, j) = (here, there) if here < there else (there, here)
        return self.cuts((x // PATCH, y // PATCH), (i - x, j - y)).get((x, y), ()) if here != there else ()

    def beside(self, column: Column) -> Sequence[Segment]:
        """What lies within a square of a column's centre."""
        if (near := self._beside.get(column)) is None:
            x, y = centre(column)
            around = self._along((x - SQUARE, y - SQUARE), (x + SQUARE, y + SQUARE))
            near = self._beside[column] = [s for s in around if column in crossings.columns_near(*s[:2])]
        return near

    def _shut(self, n: int, open_doors: Container[str], low: int, high: int) -> bool:
        """Whether a wall or door is in the way anywhere from `low` up to `high`."""
        bottom, top = self._spans[n]
        return bottom <= high and low < top and self._ids[n] not in open_doors

    def stop(
        self, cuts: Iterable[tuple[int, int]], open_doors: Container[str], graze: bool, low: int, high: int
    ) -> bool:
        """Whether the walls and doors that cut a step stop it. With `graze` it may brush a wall's end."""
        sides = 0
        for n, its_sides in cuts:
            if self._shut(n, open_doors, low, high):
                sides |= its_sides
        return sides == BOTH if graze else sides != 0

    def between(
        self,
        here: Column,
        there: Column,
        open_doors: Container[str],
        graze: bool,
        low: int = 0,
        high: int = 0,
    ) -> bool:
        """Whether a step is stopped anywhere from `low` up to `high`."""
        cuts = self.cutting(here, there)
        return bool(cuts) and self.stop(cuts, open_doors, graze, low, high)

    def across(self, start: Square, end: Square, open_doors: Container[str], sight: bool) -> bool:
        """Whether the true line between the centres of two squares is cut."""
        here, there = start[:2], end[:2]
        low, high = (start[2], end[2]) if start[2] < end[2] else (end[2], start[2])
        slopes, clear = low < high and self.levels, self._clear if sight else ()
        if dist(here, there) < 2 and not (slopes or clear):
            return self.between(here, there, open_doors, True, low, high)
        near = self._along(centre(here), centre(there))
        shut = [s for s in near if s[2] not in clear and self._shut(s[2], open_doors, low, high)]
        if slopes:
            shut = [
                s for s in shut if self._spans[s[2]][0] <= _altitude(start, end, s) < self._spans[s[2]][1]
            ]
        return bool(shut) and sides_cut(here, there, shut) == BOTH

    def doors_beside(self, square: Square, open_doors: Container[str]) -> Iterator[str]:
        """The doors within a square of a centre, with no other wall or door before them."""
        x, y, z = square
        middle, near = centre((x, y)), [s for s in self.beside((x, y)) if self._shut(s[2], (), z, z)]
        for a, b, n in near:
            if (door := self._ids[n]) is not None:
                margin = min(0.5, SQUARE / 10 / dist(a, b))  # Its very end touches the wall beside it.
                nearest = point_on(a, b, min(1 - margin, max(margin, measured(a, b, middle)[0])))
                others = [s for s in near if s[2] != n and self._ids[s[2]] not in open_doors]
                i, j = point_on(middle, nearest, 0.85)
                if dist(middle, nearest) <= 1.05 * SQUARE and not crosses(
                    middle, (round(i), round(j)), others
                ):
                    yield door


def _altitude(start: Square, end: Square, segment: Segment) -> float:
    """How high the line between two centres is, where it meets a segment's own."""
    before, after = (
        measured(segment[0], segment[1], ((x + 0.5) * SQUARE, (y + 0.5) * SQUARE))[1]
        for x, y, _ in (start, end)
    )
    share = min(1, max(0, before / (before - after))) if before != after else 0
    return round(start[2] + 0.5 + (end[2] - start[2]) * share, 6)
