"""Joins the Universal VTT portals that make up one door, since its parts have to open together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import dist, floor
from typing import NamedTuple

from ...events import Column, Line, Point
from .canvas import Canvas
from .geometry import Segment, along, middle, projection
from .slits import GAP

_RING = 4
_LOOSE = 0.3
"""How far apart the ends of a ring's sides may lie."""
_CELL = 4


class Portal(NamedTuple):
    line: Line
    closed: bool


def without_rings(portals: Sequence[Portal], thick: bool) -> Iterator[Portal]:
    """Arkenforge outlines a door with four portals. With `thick`, a ring of any width is one door."""
    n = 0
    while n < len(portals):
        sides = portals[n : n + _RING]
        ring = _ring([side.line for side in sides]) if len(sides) == _RING else None
        line = ring and (_flattened(ring) or (ring if thick else None))
        yield Portal(line, any(side.closed for side in sides)) if line else portals[n]
        n += _RING if line else 1


def _ring(sides: list[Line]) -> Line | None:
    """A thin door's corners are as near each other as its loose ends are, so every order is tried."""
    _, ring = min(_rings(sides[0], sides[1:], 0), default=(0, None))
    return ring


def _rings(start: Line, rest: list[Line], gaps: float) -> Iterator[tuple[float, Line]]:
    """Each way to close a line with the other sides, and the sum of its gaps."""
    if not rest and (gap := dist(start[-1], start[0])) <= _LOOSE:
        yield gaps + gap, (*start, start[0])
    for n, side in enumerate(rest):
        for way in side, side[::-1]:
            if (gap := dist(start[-1], way[0])) <= _LOOSE:
                yield from _rings(start + way, rest[:n] + rest[n + 1 :], gaps + gap)


def _flattened(ring: Line) -> Segment | None:
    """The line down the middle of a thin ring, from which the walls on both sides are within a slit."""
    a, b = max(pairwise(ring), key=lambda side: dist(*side))
    if a == b:
        return None
    offsets = [projection(point, a, b)[1] for point in ring]
    if max(offsets) - min(offsets) > 2 * GAP:
        return None
    shift = (max(offsets) + min(offsets)) / 2 / dist(a, b)
    dx, dy = (a[1] - b[1]) * shift, (b[0] - a[0]) * shift
    return _spanning((a[0] + dx, a[1] + dy), (b[0] + dx, b[1] + dy), ring)


def _spanning(a: Point, b: Point, points: Iterable[Point]) -> Segment:
    """As much of the line through `a` and `b` as the points lie along."""
    shares = [projection(point, a, b)[0] for point in points]
    return along(a, b, min(shares)), along(a, b, max(shares))


def without_frames(portals: Iterable[Portal], canvas: Canvas) -> list[Portal]:
    """Portals that lie along each other are a door and its frame. It is closed if any of them is."""
    kept: dict[int, Portal] = {}
    cells: dict[Column, list[int]] = defaultdict(list)
    for n, portal in enumerate(portals):
        x, y = (floor(side / _CELL) for side in middle(portal.line))
        near = [m for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)) for m in cells.get(cell, ())]
        canvas.count_work(256 * len(near))
        if parts := sorted(m for m in near if m in kept and _overlap(kept[m].line, portal.line)):
            whole = [*(kept[m] for m in parts), portal]
            line = _spanning(whole[0].line[0], whole[0].line[1], [end for part in whole for end in part.line])
            kept[parts[0]] = Portal(line, any(part.closed for part in whole))
            for m in parts[1:]:
                del kept[m]
        else:
            kept[n] = portal
            cells[x, y].append(n)
    return list(kept.values())


def _overlap(one: Line, other: Line) -> bool:
    """Whether most of the shorter lies along the longer. The leaves of a double door only meet."""
    if len(one) > 2 or len(other) > 2:
        return False
    short, (a, b) = sorted((one, other), key=lambda line: dist(*line))
    (start, aside), (end, aside_too) = sorted(projection(point, a, b) for point in short)
    return max(abs(aside), abs(aside_too)) <= GAP and min(end, 1) - max(start, 0) > (end - start) / 2
