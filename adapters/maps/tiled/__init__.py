"""Maps from the Tiled editor.

`files` parses them and `meanings` says what their names stand for. Here they are drawn, bottom layer first.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, pairwise
from math import ceil, cos, dist, floor, radians, sin, tau
from pathlib import Path
from typing import Any

from pytiled_parser import tiled_object as shapes

from ....core.toolkit import keyword, parse_dice, read_as
from ....events import Column, Door, Line, Point, Tile, Trap, limits
from ...files import naming
from ..canvas import Canvas, Changes, Span
from ..geometry import along, beneath, clipped, inside
from ..repair import repair_walls
from .files import Layer, MapObject, TiledFile, TileInfo
from .meanings import FIXTURES, Convention, Meaning, Overrides, Tag, truth_of

_ELLIPSE_SIDES = 32
_THIN = 0.5
_COLLIDES = Tag(collides=True)
_Run = tuple[Column, Sequence[int]]


def read_tiled(path: Path, legend: Mapping[str, Tile], overrides: Overrides) -> Canvas:
    file, convention = TiledFile(path), Convention(overrides)
    left, top, right, bottom = _drawn_box(file) if file.infinite else (0, 0, *file.size)
    canvas = Canvas("Tiled", right - left, bottom - top, legend)
    canvas.origin = left, top
    drawing = _Drawing(file, canvas, convention)
    for layer in file.layers:
        with naming(f"layer '{layer.tags[-1].name}'"):
            convention.meaning(layer.tags)  # Notes its names even if it is empty.
            drawing.draw_tiles(layer)
            for item in layer.objects:
                with naming(f"object {item.shape.id}"):
                    drawing.draw_object(layer, item)
    canvas.paint(drawing.doorways, {"wall": False})
    repair_walls(canvas)
    convention.check_overrides()
    canvas.readings = convention.readings()
    fixtures = canvas.walls or canvas.doors or canvas.traps or canvas.starts
    if not (fixtures or overrides) and set().union(*canvas.rows) == {canvas.key(Tile())}:
        canvas.warnings.append(convention.unmatched())
    return canvas


def _runs(file: TiledFile, layer: Layer) -> Iterator[_Run]:
    """A layer's rows that are not empty, and where each starts in the file's own squares."""
    dx, dy = (floor(shift + 0.5) for shift in _offset(file, layer))
    for block in layer.blocks:
        yield from (((block.x + dx, y + dy), row) for y, row in enumerate(block.rows(), block.y) if any(row))


def _offset(file: TiledFile, layer: Layer) -> Point:
    if file.isometric:  # There an offset raises the picture, and moves nothing on the ground.
        return 0, 0
    return layer.offset[0] / file.pixels[0], layer.offset[1] / file.pixels[1]


def _drawn_box(file: TiledFile) -> tuple[int, int, int, int]:
    """An infinite map is cropped to what is drawn on it."""
    corners: list[Point] = []
    for layer in file.layers:
        with naming(f"layer '{layer.tags[-1].name}'"):
            for (x, y), row in _runs(file, layer):
                first = next(n for n, number in enumerate(row) if number)
                last = next(n for n in range(len(row), 0, -1) if row[n - 1])
                corners += (x + first, y), (x + last, y + 1)
        for item in layer.objects:
            outline = _placed(file, layer, item)
            corners += outline if len(outline) > 1 else _square(*map(floor, outline[0]))
    xs, ys = zip(*corners or _square(0, 0), strict=True)
    left, top = floor(min(xs)), floor(min(ys))
    return left, top, max(left + 1, ceil(max(xs))), max(top + 1, ceil(max(ys)))


def _square(x: int, y: int) -> Line:
    return (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)


def _outline(shape: shapes.TiledObject, alignment: str = "topleft") -> list[Point]:
    """In pixels. A closed shape ends where it starts, and a point is one point."""
    width, height = shape.size
    points: list[Point]
    if isinstance(shape, shapes.Polygon | shapes.Polyline):
        points = [(x, y) for x, y in shape.points] or [(0, 0)]
        points += points[:1] if isinstance(shape, shapes.Polygon) else []
    elif isinstance(shape, shapes.Point) or not (width or height):
        points = [(0, 0)]
    elif isinstance(shape, shapes.Ellipse):
        angles = (tau * (n % _ELLIPSE_SIDES) / _ELLIPSE_SIDES for n in range(_ELLIPSE_SIDES + 1))
        points = [(width * (1 + cos(angle)) / 2, height * (1 + sin(angle)) / 2) for angle in angles]
    else:
        left = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        top = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        points = [((x - left) * width, (y - top) * height) for x, y in _square(0, 0)]
    c, s, (x0, y0) = cos(radians(shape.rotation)), sin(radians(shape.rotation)), shape.coordinates
    return [(x0 + x * c - y * s, y0 + x * s + y * c) for x, y in points]


def _placed(file: TiledFile, layer: Layer, item: MapObject) -> list[Point]:
    """An object's outline in the file's own squares."""
    (width, height), (dx, dy) = file.pixels, _offset(file, layer)
    if item.tile is None:
        points = _outline(item.shape)
    elif file.isometric:  # Its picture stands upright on the square's lowest corner.
        points = [(item.shape.coordinates[0] - width / 2, item.shape.coordinates[1] - height / 2)]
    else:
        alignment = item.tile.alignment.replace("unspecified", "") or "bottomleft"
        points = _outline(item.shape, alignment)
        if len(points) == 1:  # Old files give a tile object no size.
            points = [(points[0][0] + x * width, points[0][1] - y * height) for x, y in _square(0, 0)]
    return [(round(x / width + dx, 6), round(y / height + dy, 6)) for x, y in points]


def _tags(kind: TileInfo) -> tuple[Tag, ...]:
    """A tile collides if a shape from Tiled's collision editor covers its centre."""
    width, height = (max(1, side) for side in kind.size)
    outlines = ([(x / width, y / height) for x, y in _outline(shape)] for shape in kind.collisions)
    return (_COLLIDES, *kind.tags) if any(any(inside(line, 1, 1)) for line in outlines) else kind.tags


def _terrain(meaning: Meaning) -> Changes:
    return {key: value for key, value in meaning.items() if key not in FIXTURES}


class _Drawing:
    def __init__(self, file: TiledFile, canvas: Canvas, convention: Convention) -> None:
        self.file, self.canvas, self.convention = file, canvas, convention
        self.doorways: list[Span] = []
        """Squares that are open whatever wall is drawn over them."""
        self._ids: set[str] = set()
        self._numbers = cache(lambda name: count(1))

    def draw_tiles(self, layer: Layer) -> None:
        canvas, (left, top) = self.canvas, map(int, self.canvas.origin)
        runs: list[_Run] = []
        for (x, y), row in _runs(self.file, layer):
            x, y = x - left, y - top
            if 0 <= y < canvas.height and (row := row[max(0, -x) : max(0, canvas.width - x)]):
                runs.append(((max(0, x), y), row))
        numbers = sorted(set().union(*(row for _, row in runs)) - {0})
        canvas.count_work(len(numbers) * 256)
        tags = {number: (*layer.tags, *_tags(self.file.tilesets.kind(number))) for number in numbers}
        meanings = {number: self.convention.meaning(tags[number]) for number in numbers}
        meanings[0] = {}
        if any(map(_terrain, meanings.values())):
            canvas.overlay(runs, lambda number: _terrain(meanings[number]))
        fixtures = {number for number in numbers if any(map(meanings[number].get, FIXTURES))}
        for (start, y), row in runs:
            if fixtures and not fixtures.isdisjoint(row):
                for x, number in enumerate(row, start):
                    if number in fixtures:
                        self._fixture(meanings[number], tags[number], "", [(y, x, x + 1)], _square(x, y))

    def draw_object(self, layer: Layer, item: MapObject) -> None:
        tags = (*layer.tags, *(_tags(item.tile) if item.tile else ()))
        meaning = self.convention.meaning(tags, item.tag)
        if not meaning:
            return
        canvas, (left, top) = self.canvas, self.canvas.origin
        size = canvas.width, canvas.height
        outline: Sequence[Point] = [(x - left, y - top) for x, y in _placed(self.file, layer, item)]
        if len(set(outline)) == 1:
            outline = _square(*map(floor, outline[0]))
        canvas.count_work(32 * ceil(sum(min(dist(a, b), sum(size)) for a, b in pairwise(outline))))
        closed = outline[0] == outline[-1] and not isinstance(item.shape, shapes.Polyline)
        covered = list(inside(outline, *size)) if closed else []
        if meaning.get("door") or meaning.get("window"):
            outline = _door_line(outline)
            spans = covered if len(outline) > 2 and covered else list(beneath(outline, *size))
        elif meaning.get("wall"):
            spans = covered
            if not _is_block(outline):  # A step could cross it between two centres that it misses.
                canvas.walls += clipped(outline, *size)
        else:
            spans = covered or list(
                inside(_square(*_middle(outline)), *size) if closed else beneath(outline, *size)
            )
        canvas.paint(spans, _terrain(meaning))
        self._fixture(meaning, (*tags, item.tag), item.tag.name, spans, outline)

    def _fixture(
        self, meaning: Meaning, tags: Sequence[Tag], name: str, spans: list[Span], outline: Sequence[Point]
    ) -> None:
        canvas = self.canvas
        canvas.count_work(512)
        values: dict[str, Any] = {keyword(key): value for tag in tags for key, value in tag.values.items()}
        if meaning.get("door") or meaning.get("window"):
            window = bool(meaning.get("window"))
            self.doorways += spans
            for line in clipped(outline, canvas.width, canvas.height):
                id = self._door_id(name, "window" if window else "door")
                canvas.doors.append(Door(id, line, truth_of(values, "open"), window))
        if meaning.get("trap"):
            told = {key: str(values[key]) for key in ("damage", "kind") if values.get(key)}
            if "damage" in told:
                parse_dice(told["damage"])
            flags = {key: truth_of(values, key) for key in ("halt", "repeat", "hidden")}
            for column in canvas.columns(spans):
                canvas.add_trap(read_as({"at": column} | told | flags, Trap))
        if meaning.get("start") and spans:
            name = name.strip() or next((tag.name for tag in reversed(tags) if tag.name.strip()), "start")
            canvas.starts.setdefault(name, []).extend(canvas.columns(spans))

    def _door_id(self, name: str, kind: str) -> str:
        id = name = name.strip()[: limits.NAME - 10]
        while not id or id in self._ids:
            id = f"{name or kind}{next(self._numbers(name or kind)) + bool(name)}"
        self._ids.add(id)
        return id


def _middle(outline: Sequence[Point]) -> Column:
    xs, ys = zip(*outline, strict=True)
    return floor((min(xs) + max(xs)) / 2), floor((min(ys) + max(ys)) / 2)


def _is_block(outline: Sequence[Point]) -> bool:
    """Whether it is an upright rectangle, at least a square each way."""
    sides = [(abs(b[0] - a[0]), abs(b[1] - a[1])) for a, b in pairwise(outline)]
    return len(sides) == 4 and outline[0] == outline[-1] and all(min(s) == 0 and max(s) >= 1 for s in sides)


def _door_line(outline: Sequence[Point]) -> Sequence[Point]:
    """A door drawn as a thin rectangle is the line down its middle."""
    if len(outline) != 5 or outline[0] != outline[-1]:
        return outline
    a, b, c, d, _ = outline
    if dist(a, b) > dist(b, c):
        a, b, c, d = b, c, d, a
    return (along(a, b, 0.5), along(c, d, 0.5)) if dist(a, b) <= _THIN < dist(b, c) else outline
