"""Plane geometry for drawn walls and shapes, in squares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil, dist, floor

from ...events import Line, Point
from .canvas import Span

Segment = tuple[Point, Point]


def along(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def projection(point: Point, a: Point, b: Point) -> tuple[float, float]:
    """How far along from `a` to `b` a point is, as a share, and how far to one side, in squares."""
    dx, dy, x, y, length = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1], dist(a, b)
    return (x * dx + y * dy) / length**2, (y * dx - x * dy) / length


def snapped(points: Iterable[Point]) -> Line:
    """In the thousandths that the board works in, without repeats."""
    return tuple(
        point for point, _ in groupby((round(x * 1000) / 1000, round(y * 1000) / 1000) for x, y in points)
    )


def clipped(line: Sequence[Point], width: int, height: int) -> list[Line]:
    """The parts of a line that are on the map, or within a square of it."""
    if all(-1 <= x <= width + 1 and -1 <= y <= height + 1 for x, y in line):
        parts = [list(line)]
    else:
        parts = []
        for a, b in pairwise(line):
            start, end = 0.0, 1.0
            for here, there, side in zip(a, b, (width, height), strict=True):
                if here != there:
                    enters, leaves = sorted((edge - here) / (there - here) for edge in (-1, side + 1))
                    start, end = max(start, enters), min(end, leaves)
                elif not -1 <= here <= side + 1:
                    end = 0
            if start < end:
                if not parts or parts[-1][-1] != a:
                    parts.append([along(a, b, start)])
                parts[-1].append(b if end == 1 else along(a, b, end))
    return [part for part in map(snapped, parts) if len(part) > 1]


def inside(outline: Sequence[Point], width: int, height: int) -> Iterator[Span]:
    """The squares whose centres a closed outline holds."""
    crossings: dict[int, list[int]] = defaultdict(list)
    for (x0, y0), (x1, y1) in pairwise(outline):
        for y in range(max(0, ceil(min(y0, y1) - 0.5)), min(height, ceil(max(y0, y1) - 0.5))):
            x = x0 + (x1 - x0) * (y + 0.5 - y0) / (y1 - y0)
            crossings[y].append(min(width, max(0, ceil(x - 0.5))))
    for y, xs in sorted(crossings.items()):
        xs.sort()
        yield from ((y, start, end) for start, end in zip(xs[::2], xs[1::2], strict=False) if start < end)


def beneath(line: Sequence[Point], width: int, height: int) -> Iterator[Span]:
    """The squares that a line runs through. Running along a square's edge does not count."""
    for part in clipped(line, width, height):
        for a, b in pairwise(part):
            pieces = ceil(dist(a, b) * 2)
            for x, y in (along(a, b, (n + 0.5) / pieces) for n in range(pieces)):
                if x % 1 and y % 1 and 0 < x < width and 0 < y < height:
                    yield floor(y), floor(x), floor(x) + 1
