"""Cutting one line out of another, and joining lines up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import dist, gcd

from ...events import Line, Point

_ALONG = 0.05
"""Lines that run this close together, in squares, lie along each other."""
_STRAIGHT = 10
"""A bend of so many thousandths of a square is only rounding."""
_Spot = tuple[int, int]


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


def joined(lines: Iterable[Line]) -> list[Line]:
    """The same drawing in one form, however its lines were split, directed and ordered."""
    ends = defaultdict[_Spot, list[_Spot]](list)
    for a, b in _straights(lines):
        ends[a].append(b)
        ends[b].append(a)
    bends = {spot for spot, others in ends.items() if len(others) == 2}
    found = []
    for start in sorted(ends, key=lambda spot: (spot in bends, spot)):
        while ends[start]:
            line = [at := start]
            while ends[at] and (at in bends or len(line) == 1):
                ends[at].remove(to := min(ends[at]))
                ends[to].remove(at)
                if len(line) > 1 and line[-2] != to:
                    share, aside = measured(line[-2], to, at)
                    if 0 < share < 1 and abs(aside) <= _STRAIGHT:
                        line.pop()
                line.append(at := to)
            found.append(tuple((x / 1000, y / 1000) for x, y in line))
    return sorted(found)


def _straights(lines: Iterable[Line]) -> Iterator[tuple[_Spot, _Spot]]:
    """The longest straight stretches, in thousandths of a square."""
    rays = defaultdict[tuple[int, int, int], list[tuple[_Spot, _Spot]]](list)
    for line in lines:
        for a, b in map(sorted, pairwise((round(x * 1000), round(y * 1000)) for x, y in line)):
            if divisor := gcd(b[0] - a[0], b[1] - a[1]):
                dx, dy = (b[0] - a[0]) // divisor, (b[1] - a[1]) // divisor
                rays[dx, dy, a[0] * dy - a[1] * dx].append((a, b))
    for (start, end), *rest in map(sorted, rays.values()):
        for a, b in rest:
            if a > end:
                yield start, end
                start = a
            end = max(end, b)
        yield start, end
