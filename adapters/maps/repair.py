"""Repairs drawn walls: it closes small gaps between them, and clears doorways that no step fits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, product
from math import ceil, dist, floor

from msgspec.structs import replace

from ...core import BadInput
from ...core.toolkit import Walls
from ...events import Column, Door, Line, Map, Point, limits
from .canvas import Canvas
from .geometry import Segment, along, divided, projection, snapped, widened

GAP = 0.2
"""A gap this narrow, in squares, is taken for a mistake in the drawing."""
_WIDENING = 0.5
_WIDEST_DOOR = 8
_DEPTH = 0.505
"""How far to the side of a door its wall may have been drawn: just past the nearest centres."""
_CELL = 2
_WORK = 32
"""Looking at a segment costs about as much as painting this many squares."""
_Step = tuple[Column, Column]


def repair_walls(canvas: Canvas) -> None:
    _count_points(canvas)
    canvas.count_work(_WORK * ceil(sum(dist(a, b) for line in _lines(canvas) for a, b in pairwise(line))))
    index = _Index(canvas)
    _close_gaps(canvas, index)
    doors = canvas.doors
    index = _clear_doorways({n: door.line for n, door in enumerate(doors) if _is_ring(door.line)}, index)
    stuck = dict(enumerate(doors))
    for enlarged in _stretched, _deepened:
        stuck = {n: doors[n] for n in stuck if _is_stuck(doors[n], index)}
        index = _clear_doorways({n: line for n in stuck if (line := enlarged(doors[n], index))}, index)
    if ids := [door.id for door in stuck.values() if _is_stuck(door, index)]:
        canvas.warnings.append(f"Walls leave no step through these doors, even when open: {', '.join(ids)}.")
    _count_points(canvas)


def onto_walls(doors: Iterable[Door], canvas: Canvas) -> Iterator[Door]:
    """A door typed on the grid, with a drawn wall just beside it, is the stretch of that wall."""
    index = _Index(canvas)
    for door in doors:
        if door.line[0] != door.line[-1] and _is_stuck(door, index):
            a, b = door.line
            near = set(index.near(a, b, _DEPTH))
            canvas.count_work(sum(map(len, canvas.walls)))
            walls = (wall for wall in canvas.walls if not near.isdisjoint(pairwise(wall)))
            parts = (part for wall in walls for part in divided(wall, widened(a, b, -_DEPTH, _DEPTH))[1])
            beside = [
                part
                for part in parts
                if abs(projection(part[-1], a, b)[0] - projection(part[0], a, b)[0]) > 0.5
            ]
            door = replace(door, line=beside[0]) if len(beside) == 1 else door
        yield door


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


def _is_ring(line: Line) -> bool:
    return line[0] == line[-1]


def _clear_doorways(lines: dict[int, Line], index: _Index) -> _Index:
    """Give some doors new lines, and take away the wall that lies along or within them."""
    if not lines:
        return index
    canvas = index.canvas
    doorways: dict[Segment, list[Line]] = defaultdict(list)
    for n, line in lines.items():
        canvas.doors[n] = replace(canvas.doors[n], line=line)
        xs, ys = zip(*line, strict=True)
        for segment in index.near((min(xs), min(ys)), (max(xs), max(ys)), GAP):
            doorways[segment].append(line)
    walls, canvas.walls = canvas.walls, []
    for wall in walls:
        parts = [wall]
        for line in dict.fromkeys(line for segment in pairwise(wall) for line in doorways.get(segment, ())):
            canvas.count_work(_WORK * sum(map(len, parts)))
            rests = (divided(part, line)[0] if _is_ring(line) else _without(part, *line) for part in parts)
            parts = list(chain.from_iterable(rests))
        canvas.walls += parts
    _close_gaps(canvas, index := _Index(canvas))
    return index


def _deepened(door: Door, index: _Index) -> Line | None:
    """A door in a thick wall, which is drawn as its two faces, takes in both."""
    a, b = door.line
    faces = []
    for segment in index.walls.intersection(index.near(a, b, _DEPTH)):
        (s0, d0), (s1, d1) = sorted(projection(end, a, b) for end in segment)
        if s0 <= 0.5 < s1 and abs(d1 - d0) < dist(*segment) / 2:
            faces.append(d0 + (d1 - d0) * (0.5 - s0) / (s1 - s0))
    faces = [aside for aside in faces if abs(aside) < _DEPTH]
    return widened(a, b, min(0, *faces) - 0.02, max(0, *faces) + 0.02) if faces and not door.open else None


def _stretched(door: Door, index: _Index) -> Line | None:
    """As far as the nearest step."""
    a, b = door.line
    shares = []
    for here, there in _steps(index.canvas, a, b):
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
