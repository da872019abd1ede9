"""Plane geometry for drawn walls and shapes, in squares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil, copysign, dist, floor

from ...events import Column, Line, Point, limits
from .canvas import Span

Segment = tuple[Point, Point]
Edge = tuple[Column, Column]
"""The side that two squares share: the left or upper square, and then the other."""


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


def nudged(line: Line) -> Line:
    """As the board nudges centres, so that a wall through one leaves it on the same side."""
    return tuple((x - 0.00003, y - 0.00007) for x, y in line)


def clipped(line: Sequence[Point], width: int, height: int) -> list[Line]:
    """The parts of a line that are on the map or along its edge."""
    if all(0 <= x <= width and 0 <= y <= height for x, y in line):
        parts = [list(line)]
    else:
        parts = []
        for a, b in pairwise(line):
            start, end = 0.0, 1.0
            for here, there, side in zip(a, b, (width, height), strict=True):
                if here != there:
                    enters, leaves = sorted((edge - here) / (there - here) for edge in (0, side))
                    start, end = max(start, enters), min(end, leaves)
                elif not 0 <= here <= side:
                    end = 0
            if start < end:
                if not parts or parts[-1][-1] != a:
                    parts.append([along(a, b, start)])
                parts[-1].append(b if end == 1 else along(a, b, end))
    return [part for part in map(snapped, parts) if len(part) > 1]


def divided(line: Line, ring: Line) -> tuple[list[Line], list[Line]]:
    """The parts of a line outside a convex ring or along it, and those inside it."""
    turn = copysign(1, sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(ring)))
    parts: tuple[list[Line], list[Line]] = [], []
    for a, b in pairwise(line):
        enters, leaves = 0.0, 1.0
        for side in pairwise(ring):
            here, there = (projection(end, *side)[1] * turn for end in (a, b))
            if max(here, there) <= 0:
                leaves = 0
            elif here < 0:
                enters = max(enters, here / (here - there))
            elif there < 0:
                leaves = min(leaves, here / (here - there))
        for n, shares in enumerate(pairwise((0, enters, leaves, 1) if enters < leaves else (0, 1))):
            if len(piece := snapped(along(a, b, share) for share in shares)) > 1:
                kind = parts[n % 2]
                kind.append(kind.pop() + piece[1:] if kind and kind[-1][-1] == piece[0] else piece)
    return parts


def widened(a: Point, b: Point, near: float, far: float) -> Line:
    """The rectangle that a segment sweeps between two distances to its side."""
    dx, dy = (a[1] - b[1]) / dist(a, b), (b[0] - a[0]) / dist(a, b)
    corners = (a, near), (b, near), (b, far), (a, far), (a, near)
    return snapped((x + dx * aside, y + dy * aside) for (x, y), aside in corners)


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def _cuts(line: Iterable[Point], filled: bool) -> Iterator[tuple[int, float, float]]:
    """Where a shape meets the line through each row's centres. Here centres are at whole numbers."""
    crossings: dict[int, list[float]] = defaultdict(list)
    for (y0, x0), (y1, x1) in map(sorted, pairwise((y - 0.5, x - 0.5) for x, y in line)):
        for y in range(max(-limits.MAP_SIDE, ceil(y0)), min(limits.MAP_SIDE, floor(y1)) + 1):
            if y0 == y1:
                yield y, x0, x1
                continue
            x = round(x0 + (x1 - x0) * (y - y0) / (y1 - y0), 6)
            yield y, x, x
            if filled and y < y1:
                crossings[y].append(x)
    for y, xs in crossings.items():
        xs.sort()
        yield from ((y, left, right) for left, right in zip(xs[::2], xs[1::2], strict=True))


def touched(line: Sequence[Point], filled: bool = True) -> list[Span]:
    """The squares whose centres a shape holds. One on its outline counts, so mirror images agree."""
    spans: list[Span] = []
    for y, start, end in sorted((y, ceil(left), floor(right) + 1) for y, left, right in _cuts(line, filled)):
        if spans and spans[-1][0] == y and start <= spans[-1][2]:
            spans[-1] = y, spans[-1][1], max(end, spans[-1][2])
        elif start < end:
            spans.append((y, start, end))
    return spans


def crossed(line: Sequence[Point]) -> set[Edge]:
    """The edges at which a line cuts the straight step between two centres."""
    across = {(floor(x), y) for y, x, _ in _cuts(line, False) if x % 1}
    down = {(x, floor(y)) for x, y, _ in _cuts(((y, x) for x, y in line), False) if y % 1}
    return {((x, y), (x + 1, y)) for x, y in across} | {((x, y), (x, y + 1)) for x, y in down}


def fence(edges: Iterable[Edge]) -> list[Line]:
    """The fewest straight lines along some edges."""
    lines: dict[tuple[Column, bool], Column] = {}
    for here, (x, y) in sorted(edges):
        upright = here[1] == y
        lines[(x + (not upright), y + upright), upright] = lines.pop(((x, y), upright), (x, y))
    return [(start, end) for (end, _), start in lines.items()]


def beneath(line: Sequence[Point], width: int, height: int) -> Iterator[Span]:
    """The squares that a line runs through. Running along a square's edge does not count."""
    for part in clipped(line, width, height):
        for a, b in pairwise(part):
            pieces = ceil(dist(a, b) * 2)
            for x, y in (along(a, b, (n + 0.5) / pieces) for n in range(pieces)):
                if x % 1 and y % 1 and 0 < x < width and 0 < y < height:
                    yield floor(y), floor(x), floor(x) + 1
