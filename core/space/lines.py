"""Cutting one line out of another, and joining lines up."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist

from ...events import Line, Point

_ALONG = 0.05
"""Lines that run this close together, in squares, lie along each other."""


def point_on(a: Point, b: Point, share: float) -> Point:
    return round(a[0] + (b[0] - a[0]) * share, 3), round(a[1] + (b[1] - a[1]) * share, 3)


def measured(a: Point, b: Point, point: Point) -> tuple[float, float]:
    """How far a point is along a segment, as a share of it, and how far to its side, in squares."""
    dx, dy, x, y, length = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1], dist(a, b)
    return (x * dx + y * dy) / length**2, (x * dy - y * dx) / length


def _covered(a: Point, b: Point, by: Line) -> Iterator[tuple[float, float]]:
    """The stretches of a segment that a line lies along, as shares of it."""
    for ends in pairwise(measured(a, b, point) for point in by):
        (start, aside), (end, other) = sorted(ends)
        first, last = max(0, start), min(1, end)
        if (last - first) * dist(a, b) > 0.002 and abs(other - aside) < (end - start) * dist(a, b) / 4:
            slope = (other - aside) / (end - start)
            if all(abs(aside + slope * (share - start)) <= _ALONG for share in (first, last)):
                yield first, last


def split(line: Line, by: Line) -> tuple[list[Line], list[Line]]:
    """The parts of a line that another does not lie along, and those that it does."""
    parts: tuple[list[list[Point]], list[list[Point]]] = [], []
    for a, b in pairwise(line):
        marks = [0.0]
        for first, last in sorted(_covered(a, b, by)) if a != b else ():
            marks += max(first, marks[-1]), max(last, marks[-1])
        for n, (start, end) in enumerate(pairwise(point_on(a, b, share) for share in (*marks, 1))):
            if dist(start, end) <= 0.002:
                continue
            if (kind := parts[n % 2]) and kind[-1][-1] == start:
                kind[-1].append(end)
            else:
                kind.append([start, end])
    return list(map(tuple, parts[0])), list(map(tuple, parts[1]))


def _runs_on(before: Point, end: Point, start: Point, after: Point) -> bool:
    """Whether a segment goes straight on from the end of another."""
    if dist(end, start) > _ALONG or before == after:
        return False
    share, aside = measured(before, after, end)
    return 0 < share < 1 and abs(aside) <= _ALONG


def joined(line: Line, other: Line) -> Line | None:
    """Two lines that meet in a straight, as one: in the first's direction, with no point at the join."""
    for piece in other, other[::-1]:
        for a, b in (line, piece), (piece, line):
            if _runs_on(*a[-2:], *b[:2]):
                return _closed(a[:-1] + b[1:])
    return None


def _closed(line: Line) -> Line:
    """A ring starts at its top left corner, and not in the middle of a side."""
    if len(line) < 5 or not _runs_on(*line[-2:], *line[:2]):
        return line
    first = line.index(min(ring := line[1:-1]), 1) - 1
    return ring[first:] + ring[: first + 1]
