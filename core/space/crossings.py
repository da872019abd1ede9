"""Where a straight piece of wall crosses a line between the centres of two columns.

Geometry is exact, in millionths of a square. Walls are snapped to thousandths and each square's
centre is nudged off that lattice, so a wall through a centre leaves the square on one side of it
and a doorway that ends on a centre line stays usable.
"""

from collections.abc import Sequence
from itertools import pairwise, product
from math import floor

from ...events import Column, Point

SQUARE = 1_000_000
_SLACK = 500
"""More than a step is ever bent to one side."""
_CENTRE_X, _CENTRE_Y = SQUARE // 2 + 3, SQUARE // 2 + 7

Spot = tuple[int, int]
Segment = tuple[Spot, Spot, int]
"""Its ends, and the number of its wall or door."""
Cuts = dict[Column, list[tuple[int, int]]]
"""For each column, the walls and doors that cut a step from it: their numbers, and on which sides."""

LEFT, RIGHT, BOTH = 1, 2, 3
"""A slanting line can run through a wall's very end, so it is tried bent a hair to each side."""
WAYS = (1, 0), (0, 1), (1, 1), (1, -1)
"""The other four steps are these, taken backwards."""


def spot(point: Point) -> Spot:
    return round(point[0] * 1000) * 1000, round(point[1] * 1000) * 1000


def centre(column: Column) -> Spot:
    return column[0] * SQUARE + _CENTRE_X, column[1] * SQUARE + _CENTRE_Y


def crosses(a: Spot, b: Spot, segments: Sequence[Segment]) -> bool:
    (ax, ay), (bx, by) = a, b
    dx, dy = bx - ax, by - ay
    for (cx, cy), (ex, ey), _ in segments:
        first, second = dx * (cy - ay) - dy * (cx - ax), dx * (ey - ay) - dy * (ex - ax)
        if first * second <= 0 and first != second:
            wx, wy = ex - cx, ey - cy
            if (wx * (ay - cy) - wy * (ax - cx)) * (wx * (by - cy) - wy * (bx - cx)) <= 0:
                return True
    return False


def sides_cut(here: Column, there: Column, segments: Sequence[Segment]) -> int:
    """`LEFT`, `RIGHT`, `BOTH` or 0."""
    dx, dy = there[0] - here[0], there[1] - here[1]
    a, b = centre(here), centre(there)
    if not (dx and dy):
        return BOTH * crosses(a, b, segments)
    x, y, hair = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, 200 // max(abs(dx), abs(dy)) + 20
    left, right = (x - dy * hair, y + dx * hair), (x + dy * hair, y - dx * hair)
    on_the_left = crosses(a, left, segments) or crosses(left, b, segments)
    return LEFT * on_the_left + RIGHT * (crosses(a, right, segments) or crosses(right, b, segments))


def steps_cut(segments: Sequence[Segment], way: Column, xs: range, ys: range) -> Cuts:
    """What cuts the steps out of a rectangle's columns, in one of the `WAYS`.

    Such steps lie end to end in lanes. A segment that runs clean across a lane cuts one of its steps.
    Only where it ends in a lane, or passes a centre, need `sides_cut` decide.
    """
    (dx, dy), cuts = way, Cuts()
    lanes = [y - dy * x if dx else x for x in (xs[0], xs[-1]) for y in (ys[0], ys[-1])]
    first_lane, last_lane, within = min(lanes), max(lanes), xs if dx else ys
    for segment in segments:
        (ax, ay), (bx, by), number = segment
        ax, ay, bx, by = ax - _CENTRE_X, ay - _CENTRE_Y, bx - _CENTRE_X, by - _CENTRE_Y
        near, start, far, end = (ay - dy * ax, ax, by - dy * bx, bx) if dx else (ax, ay, bx, by)
        if near > far:  # These two are measured across the lanes, and the other two along them.
            near, start, far, end = far, end, near, start
        if (first := -((_SLACK - near) // SQUARE)) > (last := (far + _SLACK) // SQUARE):
            continue
        slope = (end - start) / (far - near or 1)
        doubt = _SLACK * (1 + abs(slope))
        for lane in range(max(first, first_lane), min(last, last_lane) + 1):
            along = start + (lane * SQUARE - near) * slope
            low, high = floor((along - doubt) / SQUARE), floor((along + doubt) / SQUARE)
            clean = low == high and near + _SLACK < lane * SQUARE < far - _SLACK
            if low < high:
                low = max(low, (min(start, end) - _SLACK) // SQUARE, within[0])
                high = min(high, (max(start, end) + _SLACK) // SQUARE, within[-1])
            for n in range(low, high + 1):
                x, y = column = (n, lane + dy * n) if dx else (lane, n)
                if (
                    x in xs
                    and y in ys
                    and (sides := BOTH if clean else sides_cut(column, (x + dx, y + dy), [segment]))
                ):
                    cuts.setdefault(column, []).append((number, sides))
    return cuts


def columns_near(a: Spot, b: Spot) -> set[Column]:
    """Every column whose centre is within a square of a segment, along both axes."""
    pieces = max(abs(b[0] - a[0]), abs(b[1] - a[1])) // SQUARE + 1 if a[0] != b[0] and a[1] != b[1] else 1
    marks = [
        (a[0] + (b[0] - a[0]) * n // pieces, a[1] + (b[1] - a[1]) * n // pieces) for n in range(pieces + 1)
    ]
    found: set[Column] = set()
    for piece in pairwise(marks):
        xs, ys = (
            range(
                (min(ends) - SQUARE // 2 - _SLACK) // SQUARE,
                (max(ends) + SQUARE // 2 + _SLACK) // SQUARE + 1,
            )
            for ends in zip(*piece, strict=True)
        )
        found.update(product(xs, ys))
    return found
