"""Repairs drawn walls: it closes small gaps between them, and clears doorways that no step fits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from math import ceil, dist, floor

from msgspec.structs import replace

from ...core import BadInput
from ...core.toolkit import Walls
from ...events import Column, Door, Line, Map, Point, limits
from .canvas import Canvas
from .geometry import Segment, along, projection, snapped

GAP = 0.2
"""A gap this narrow, in squares, is taken for a mistake in the drawing."""
_WIDENING = 0.5
_WIDEST_DOOR = 8
_CELL = 2
_WORK = 32
"""Looking at a segment costs about as much as painting this many squares."""
_Step = tuple[Column, Column]


def repair_walls(canvas: Canvas) -> None:
    _count_points(canvas)
    canvas.count_work(_WORK * ceil(sum(dist(a, b) for line in _lines(canvas) for a, b in pairwise(line))))
    index = _Index(canvas)
    _close_gaps(canvas, index)
    if stuck := [n for n, door in enumerate(canvas.doors) if _is_stuck(door, index)]:
        _clear_doorways(stuck, index)
        index = _Index(canvas)
        _close_gaps(canvas, index)
    if ids := [canvas.doors[n].id for n in stuck if _is_stuck(canvas.doors[n], index)]:
        canvas.warnings.append(f"Walls leave no step through these doors, even when open: {', '.join(ids)}.")
    _count_points(canvas)


def _count_points(canvas: Canvas) -> None:
    if sum(map(len, _lines(canvas) + canvas.furniture)) > limits.WALL_POINTS:
        raise BadInput(f"The walls and doors have more than {limits.WALL_POINTS:,} points.")


def _lines(canvas: Canvas) -> list[Line]:
    return [*canvas.walls, *(door.line for door in canvas.doors)]


class _Index:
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
            for cell in {cell for c, d in pairwise(marks) for cell in _cells(c, d, 0, _CELL)}:
                self._cells[cell].append((a, b))

    def near(self, a: Point, b: Point, margin: float) -> list[Segment]:
        cells = list(_cells(a, b, margin, _CELL))
        found = [segment for cell in cells for segment in self._cells.get(cell, ())]
        # In a tangle every segment will ask after every other, so the cost is counted early.
        self.canvas.count_work(_WORK * (len(found) + len(cells)) + len(found) ** 2 // 8)
        return list(dict.fromkeys(found))


def _cells(a: Point, b: Point, margin: float, side: int) -> Iterator[Column]:
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    return product(
        range(floor((left - margin) / side), floor((right + margin) / side) + 1),
        range(floor((top - margin) / side), floor((bottom + margin) / side) + 1),
    )


def _close_gaps(canvas: Canvas, index: _Index) -> None:
    """Join each loose end to whatever it nearly touches."""
    lines = _lines(canvas)
    segments = {(a, b) if a < b else (b, a) for line in lines for a, b in pairwise(line)}
    meeting = Counter(point for segment in segments for point in segment)
    loose = [way for line in lines for way in (line, line[::-1]) if meeting[way[0]] == 1]
    for join in {frozenset(join): join for line in loose for join in _joins(line, index)}.values():
        canvas.walls.append(join)
        index.add(join)


def _joins(line: Line, index: _Index) -> Iterator[Line]:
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


def _steps(canvas: Canvas, a: Point, b: Point) -> Iterator[_Step]:
    """Those near a door, the likeliest to cross it first."""
    corner = (a[0] + b[0]) / 2 - 0.5, (a[1] + b[1]) / 2 - 0.5
    for x, y in sorted(_cells(a, b, 1, 1), key=lambda column: dist(column, corner)):
        for there in (x + 1, y), (x, y + 1), (x + 1, y + 1), (x - 1, y + 1):
            if canvas.contains((x, y)) and canvas.contains(there):
                yield (x, y), there


def _is_stuck(door: Door, index: _Index) -> bool:
    """Whether opening a door between two parts of the map would let no step through."""
    canvas, a, b = index.canvas, door.line[0], door.line[-1]
    if door.window or len(door.line) > 2 or dist(a, b) > _WIDEST_DOOR:
        return False
    (x, y), reach = along(a, b, 0.5), 0.5005 / dist(a, b)  # Just past the nearest centres.
    dx, dy = (a[1] - b[1]) * reach, (b[0] - a[0]) * reach
    if not all(canvas.contains((floor(x + dx * side), floor(y + dy * side))) for side in (-1, 1)):
        return False
    walls = Walls(Map(walls=tuple(filter(index.walls.__contains__, index.near(a, b, 1.5)))))
    closed = Walls(Map(walls=(door.line,)))
    return not any(
        closed.between(*step, (), graze=False) and not walls.between(*step, (), graze=False)
        for step in _steps(canvas, a, b)
    )


def _clear_doorways(stuck: list[int], index: _Index) -> None:
    """Stretch doors as far as the nearest step, and take away the wall that lies along them."""
    canvas = index.canvas
    doorways: dict[Segment, list[Line]] = defaultdict(list)
    for n in stuck:
        if line := _stretched(canvas, canvas.doors[n]):
            canvas.doors[n] = replace(canvas.doors[n], line=line)
            for segment in index.near(line[0], line[1], GAP):
                doorways[segment].append(line)
    walls, canvas.walls = canvas.walls, []
    for wall in walls:
        parts = [wall]
        for line in dict.fromkeys(line for segment in pairwise(wall) for line in doorways.get(segment, ())):
            canvas.count_work(_WORK * sum(map(len, parts)))
            parts = [rest for part in parts for rest in _without(part, *line)]
        canvas.walls += parts


def _stretched(canvas: Canvas, door: Door) -> Line | None:
    a, b = door.line
    shares = []
    for here, there in _steps(canvas, a, b):
        (s0, d0), (s1, d1) = (projection((x + 0.5, y + 0.5), a, b) for x, y in (here, there))
        if d0 * d1 <= 0 and d0 != d1:
            shares.append(s0 + (s1 - s0) * d0 / (d0 - d1))
    share = min(shares, key=lambda share: abs(share - 0.5), default=0.5)
    length = dist(a, b)
    if (abs(share - 0.5) - 0.5) * length > _WIDENING or (door.open and 0 < share < 1):
        return None  # An open door along a whole wall may be just the picture of its leaf.
    margin = 0.05 / length
    return snapped((along(a, b, min(0, share - margin)), along(a, b, max(1, share + margin))))


def _without(wall: Line, start: Point, end: Point) -> list[Line]:
    parts = [[wall[0]]]
    for a, b in pairwise(wall):
        (s0, d0), (s1, d1) = projection(a, start, end), projection(b, start, end)
        if abs(d1 - d0) < dist(a, b) / 2:  # Within 30° of the door's direction.
            first, last = (min(1, max(0, t)) for t in sorted((-s0 / (s1 - s0), (1 - s0) / (s1 - s0))))
            if first < last and all(abs(d0 + (d1 - d0) * t) < GAP * 0.9 for t in (first, last)):
                parts[-1].append(along(a, b, first))
                parts.append([along(a, b, last)])
        parts[-1].append(b)
    return [part for part in map(snapped, parts) if len(part) > 1]
