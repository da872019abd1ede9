"""Repairs drawn walls, so that each door is a way through and nothing else is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import ceil, dist, floor

from msgspec.structs import replace

from ...core import BadInput
from ...core.toolkit import Walls
from ...events import Column, Door, Line, Map, Point, limits
from .canvas import Canvas
from .geometry import Segment, along, crossed, divided, nudged, projection, snapped, widened
from .slits import GAP, WORK, Index, cells_near, close_gaps, lines_of

_WIDENING = 0.5
_WIDEST_DOOR = 8
_DEPTH = 0.505
"""How far to the side of a door its wall may have been drawn: just past the nearest centres."""
_Step = tuple[Column, Column]


def repair_walls(canvas: Canvas) -> None:
    _count_points(canvas)
    canvas.count_work(WORK * ceil(sum(dist(a, b) for line in lines_of(canvas) for a, b in pairwise(line))))
    index = Index(canvas)
    close_gaps(canvas, index)
    doors = canvas.doors
    index = _clear_doorways({n: door.line for n, door in enumerate(doors) if _is_ring(door.line)}, index)
    stuck = dict(enumerate(doors))
    for enlarged in _stretched, _deepened:
        stuck = {n: doors[n] for n in stuck if _is_stuck(doors[n], index)}
        index = _clear_doorways({n: line for n in stuck if (line := enlarged(doors[n], index))}, index)
    _warn_of([door for door in stuck.values() if _is_stuck(door, index)], canvas)
    _count_points(canvas)


def breach_solid_walls(doors: Iterable[Door], canvas: Canvas) -> None:
    """A door that leads only into a wall one square thick opens that square."""
    stuck = []
    for door in (door for door in doors if not door.window and door.bottom is None):
        canvas.count_work(WORK * ceil(sum(dist(a, b) for a, b in pairwise(door.line))))
        edges = [edge for edge in crossed(nudged(door.line)) if all(map(canvas.contains, edge))]
        if edges and not any(_is_open(a, canvas) and _is_open(b, canvas) for a, b in edges):
            gaps = [
                (y, x, x + 1)
                for edge in edges
                for (i, j), (x, y) in (edge, edge[::-1])
                if _is_open((i, j), canvas) and _is_open((2 * x - i, 2 * y - j), canvas)
            ]
            canvas.paint(gaps, {"wall": False})
            stuck += [] if gaps else [door]
    _warn_of(stuck, canvas)


def _is_open(column: Column, canvas: Canvas) -> bool:
    return canvas.contains(column) and not canvas.tile(column).wall


def _warn_of(stuck: list[Door], canvas: Canvas) -> None:
    if ids := ", ".join(door.id for door in stuck):
        canvas.warnings.append(f"Walls leave no step through these doors, even when open: {ids}.")


def onto_walls(doors: Iterable[Door], canvas: Canvas) -> Iterator[Door]:
    """A door typed on the grid, with a drawn wall just beside it, is the stretch of that wall."""
    index = Index(canvas)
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
    if sum(map(len, lines_of(canvas) + canvas.furniture)) > limits.WALL_POINTS:
        raise BadInput(f"The walls and doors have more than {limits.WALL_POINTS:,} points.")


def _steps(canvas: Canvas, a: Point, b: Point) -> Iterator[_Step]:
    """Those near a door, the likeliest to cross it first."""
    corner = (a[0] + b[0]) / 2 - 0.5, (a[1] + b[1]) / 2 - 0.5
    for x, y in sorted(cells_near(a, b, 1, 1), key=lambda column: dist(column, corner)):
        for there in (x + 1, y), (x, y + 1), (x + 1, y + 1), (x - 1, y + 1):
            if canvas.contains((x, y)) and canvas.contains(there):
                yield (x, y), there


def _is_stuck(door: Door, index: Index) -> bool:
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


def _clear_doorways(lines: dict[int, Line], index: Index) -> Index:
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
            canvas.count_work(WORK * sum(map(len, parts)))
            rests = (divided(part, line)[0] if _is_ring(line) else _without(part, *line) for part in parts)
            parts = list(chain.from_iterable(rests))
        canvas.walls += parts
    close_gaps(canvas, index := Index(canvas))
    return index


def _deepened(door: Door, index: Index) -> Line | None:
    """A door in a thick wall, which is drawn as its two faces, takes in both."""
    a, b = door.line
    faces = []
    for segment in index.walls.intersection(index.near(a, b, _DEPTH)):
        (s0, d0), (s1, d1) = sorted(projection(end, a, b) for end in segment)
        if s0 <= 0.5 < s1 and abs(d1 - d0) < dist(*segment) / 2:
            faces.append(d0 + (d1 - d0) * (0.5 - s0) / (s1 - s0))
    faces = [aside for aside in faces if abs(aside) < _DEPTH]
    return widened(a, b, min(0, *faces) - 0.02, max(0, *faces) + 0.02) if faces and not door.open else None


def _stretched(door: Door, index: Index) -> Line | None:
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
