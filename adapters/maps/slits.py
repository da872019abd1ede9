"""Closes the small gaps that are left between drawn walls."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from math import ceil, dist, floor

from ...events import Column, Line, Point
from .canvas import Canvas
from .geometry import Segment, along, projection, snapped

GAP = 0.2
"""A gap this narrow, in squares, is taken for a mistake in the drawing."""
_CELL = 2
WORK = 32
"""Looking at a segment costs about as much as painting this many squares."""


def lines_of(canvas: Canvas) -> list[Line]:
    return [*canvas.walls, *(door.line for door in canvas.doors)]


class Index:
    """Finds the segments near a point."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.walls: set[Segment] = set()
        self._cells: dict[Column, list[Segment]] = defaultdict(list)
        for wall in canvas.walls:
            self.add(wall)
        for door in canvas.doors:
            self._place(pairwise(door.line))

    def add(self, wall: Line) -> None:
        self.walls.update(pairwise(wall))
        self._place(pairwise(wall))

    def _place(self, segments: Iterable[Segment]) -> None:
        for a, b in segments:
            pieces = ceil(dist(a, b) / _CELL)
            marks = [a, *(along(a, b, n / pieces) for n in range(1, pieces)), b]
            for cell in {cell for c, d in pairwise(marks) for cell in cells_near(c, d, 0, _CELL)}:
                self._cells[cell].append((a, b))

    def near(self, a: Point, b: Point, margin: float) -> list[Segment]:
        cells = list(cells_near(a, b, margin, _CELL))
        found = [segment for cell in cells for segment in self._cells.get(cell, ())]
        # In a tangle every segment will ask after every other, so the cost is counted early.
        self.canvas.count_work(WORK * (len(found) + len(cells)) + len(found) ** 2 // 8)
        return list(dict.fromkeys(found))


def cells_near(a: Point, b: Point, margin: float, side: int) -> Iterator[Column]:
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    return product(
        range(floor((left - margin) / side), floor((right + margin) / side) + 1),
        range(floor((top - margin) / side), floor((bottom + margin) / side) + 1),
    )


def close_gaps(canvas: Canvas, index: Index) -> None:
    """Join each loose end to whatever it nearly touches."""
    lines = lines_of(canvas)
    segments = {(a, b) if a < b else (b, a) for line in lines for a, b in pairwise(line)}
    meeting = Counter(point for segment in segments for point in segment)
    loose = [way for line in lines for way in (line, line[::-1]) if meeting[way[0]] == 1]
    for join in {frozenset(join): join for line in loose for join in _joins(line, index)}.values():
        canvas.walls.append(join)
        index.add(join)


def _joins(line: Line, index: Index) -> Iterator[Line]:
    """Short walls from a line's first point to each thing near it that it is not yet joined to."""
    end, nearby = line[0], []
    for a, b in index.near(end, end, GAP):
        share = projection(end, a, b)[0]
        nearest = a if share <= 0 else b if share >= 1 else along(a, b, share)
        if (gap := dist(end, nearest)) <= GAP:
            nearby.append((gap, nearest, a, b))
    joined = {end}
    for gap, nearest, a, b in sorted(nearby):
        if gap > 1e-9 and not any(point in joined and dist(end, point) <= GAP for point in (a, b)):
            # A join runs a little past a wall's side, so that rounding cannot leave it short.
            yield snapped((end, nearest if nearest in (a, b) else along(end, nearest, 1 + 0.002 / gap)))
        joined |= {a, b}
