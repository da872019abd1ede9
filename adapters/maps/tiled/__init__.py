"""Maps from the Tiled editor.

`files` reads them, `meanings` says what their names stand for, and `placing` where their shapes lie.
Here they are drawn, bottom layer first.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count, pairwise
from math import ceil, dist, floor
from pathlib import Path
from typing import Any, NamedTuple

from ....core.toolkit import keyword, parse_dice, read_as
from ....events import Column, Door, Line, Point, Tile, Trap, limits
from ...files import naming
from ..canvas import Canvas, Changes, Span
from ..geometry import Edge, along, beneath, clipped, crossed, fence, middle, touched
from ..options import Overrides
from ..repair import breach_solid_walls, repair_walls
from .files import Layer, MapObject, TiledFile, TileInfo
from .meanings import Convention, Tag, is_in_state
from .placing import Placed, Shape, just_inside, place_object, place_tile, rectangle
from .vocabulary import FIXTURES, Meaning

_THIN = 0.5
_OWN_SQUARE = [(0, 0, 1)]
_Run = tuple[Column, Sequence[int]]


def read_tiled(path: Path, legend: Mapping[str, Tile], overrides: Overrides) -> Canvas:
    file, convention = TiledFile(path), Convention(overrides)
    left, top, right, bottom = _drawn_box(file) if file.infinite else (0, 0, *file.size)
    canvas = Canvas("Tiled", right - left, bottom - top, legend)
    canvas.origin = left, top
    drawing = _Drawing(file, canvas, convention)
    drawing.draw_gaps()
    for layer in file.layers:
        with naming(f"layer '{layer.tags[-1].name}'"):
            convention.notice(layer.tags)
            drawing.draw_tiles(layer)
            for item in layer.objects:
                with naming(f"object {item.id}"):
                    drawing.draw_object(layer, item)
    drawing.finish()
    convention.report(canvas)
    return canvas


def _runs(file: TiledFile, layer: Layer) -> Iterator[_Run]:
    """A layer's rows that are not empty, and where each starts in the file's own squares."""
    dx, dy = (floor(shift + 0.5) for shift in file.grid.shift(layer.offset))
    for block in layer.blocks:
        yield from (((block.x + dx, y + dy), row) for y, row in enumerate(block.rows(), block.y) if any(row))


def _placed(file: TiledFile, layer: Layer, item: MapObject, origin: Point) -> Placed:
    outline, shapes = place_object(item.shape, item.tile.picture if item.tile else None, file.grid)
    dx, dy = (shift - start for shift, start in zip(file.grid.shift(layer.offset), origin, strict=True))
    outline = outline.shifted(dx, dy)
    if len(set(outline.line)) == 1:
        outline = Shape(rectangle(*map(floor, outline.line[0])))
    return Placed(outline, [shape.shifted(dx, dy) for shape in shapes])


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
            corners += _placed(file, layer, item, (0, 0)).outline.line
    xs, ys = zip(*corners or rectangle(0, 0), strict=True)
    left, top = floor(min(xs)), floor(min(ys))
    return left, top, max(left + 1, ceil(max(xs))), max(top + 1, ceil(max(ys)))


def _terrain(meaning: Meaning) -> Changes:
    return {key: value for key, value in meaning.items() if key not in FIXTURES}


class _Mark(NamedTuple):
    """A meaning, and the squares and edges that have it."""

    meaning: Meaning
    spans: list[Span]
    edges: Sequence[Edge] = ()

    @property
    def is_plain(self) -> bool:
        """Whether it is terrain in one tile's own square, which a layer can paint a row at a time."""
        return self.spans == _OWN_SQUARE and not self.edges and self.meaning.keys().isdisjoint(FIXTURES)


def _apart_from(meaning: Meaning, marks: list[_Mark]) -> Meaning:
    """What is left for a whole picture, once its collision shapes have taken their part."""
    return {key: value for key, value in meaning.items() if not any(key in mark.meaning for mark in marks)}


class _Drawing:
    def __init__(self, file: TiledFile, canvas: Canvas, convention: Convention) -> None:
        self.file, self.canvas, self.convention = file, canvas, convention
        self._doorways: list[Span] = []
        """Squares that are open whatever wall is drawn over them."""
        self._edges: set[Edge] = set()
        self._ids: set[str] = set()
        self._numbers = cache(lambda name: count(1))

    def finish(self) -> None:
        canvas = self.canvas
        by_hand = bool(canvas.walls or canvas.doors)
        canvas.walls += fence(
            edge
            for edge in self._edges
            if all(canvas.contains(at) and not canvas.tile(at).wall for at in edge)
        )
        canvas.paint(self._doorways, {"wall": False})
        if by_hand:
            breach_solid_walls(canvas.doors, canvas)
            repair_walls(canvas)

    def _runs_on_map(self, layer: Layer) -> Iterator[_Run]:
        canvas, (left, top) = self.canvas, map(int, self.canvas.origin)
        for (x, y), row in _runs(self.file, layer):
            x, y = x - left, y - top
            if 0 <= y < canvas.height and (row := row[max(0, -x) : max(0, canvas.width - x)]):
                yield (max(0, x), y), row

    def draw_gaps(self) -> None:
        """The squares where no layer has a tile."""
        if changes := _terrain(self.convention.of_no_tile()):
            canvas, plain = self.canvas, {key: getattr(Tile(), key) for key in changes}
            canvas.paint(((y, 0, canvas.width) for y in range(canvas.height)), changes)
            for layer in self.file.layers:
                canvas.overlay(self._runs_on_map(layer), lambda number: plain if number else {})

    def draw_tiles(self, layer: Layer) -> None:
        canvas, runs = self.canvas, list(self._runs_on_map(layer))
        numbers = sorted(set().union(*(row for _, row in runs)) - {0})
        canvas.count_work(len(numbers) * 256)
        plain: dict[int, Meaning] = defaultdict(dict)
        others: dict[int, list[tuple[_Mark, tuple[Tag, ...]]]] = defaultdict(list)
        for number in numbers:
            tile = self.file.tilesets.info(number)
            for mark in self._tile_marks(layer, tile):
                if mark.is_plain:
                    plain[number] |= mark.meaning
                else:
                    others[number].append((mark, (*layer.tags, *tile.tags)))
        if plain:
            canvas.overlay(runs, plain.__getitem__)
        for (start, y), row in runs if others else ():
            for x, number in enumerate(row, start):
                for mark, tags in others.get(number, ()):
                    self._stamp(mark, tags, x, y)

    def _tile_marks(self, layer: Layer, tile: TileInfo) -> list[_Mark]:
        """What a tile does, if it is in square (0, 0)."""
        meaning, solid = self.convention.meaning((*layer.tags, *tile.tags), collides=tile.picture.collides)
        if not (meaning or solid):
            return []
        if not solid and tile.picture.fills_square(self.file.grid):
            return [_Mark(meaning, _OWN_SQUARE)]
        outline, shapes = place_tile(tile.picture, self.file.grid)
        dx, dy = (shift - floor(shift + 0.5) for shift in self.file.grid.shift(layer.offset))
        shaped = self._shaped(solid, [shape.shifted(dx, dy) for shape in shapes])
        meaning = _apart_from(meaning, shaped)
        spans = self._touched([just_inside(outline, middle(outline.line))]) or _OWN_SQUARE
        if meaning and spans != _OWN_SQUARE and not self.convention.counts_overhang():
            spans = _OWN_SQUARE
        return [_Mark(meaning, spans)] * bool(meaning) + shaped

    def _shaped(self, meaning: Meaning, shapes: list[Shape]) -> list[_Mark]:
        """The squares whose centres collision shapes reach, and the other steps that they cut."""
        spans = self._touched(shapes) if meaning else []
        edges = set().union(*(crossed(shape.line) for shape in shapes if meaning.get("wall")))
        solid = set(self.canvas.columns(spans))
        free = [edge for edge in edges if solid.isdisjoint(edge)]
        return [_Mark(meaning, spans, free)] if spans or free else []

    def _touched(self, shapes: Sequence[Shape]) -> list[Span]:
        sides = (min(dist(a, b), 4 * limits.MAP_SIDE) for shape in shapes for a, b in pairwise(shape.line))
        self.canvas.count_work(32 * sum(map(ceil, sides)))
        return [span for shape in shapes for span in touched(*shape)]

    def _stamp(self, mark: _Mark, tags: Sequence[Tag], x: int = 0, y: int = 0) -> None:
        self.canvas.count_work(128 * (len(mark.spans) + len(mark.edges)))
        for (a, b), (c, d) in mark.edges:
            self._edges.add(((x + a, y + b), (x + c, y + d)))
        if spans := self.canvas.clip((y + dy, x + start, x + end) for dy, start, end in mark.spans):
            self.canvas.paint(spans, _terrain(mark.meaning))
            if any(map(mark.meaning.get, FIXTURES)):
                self._fixture(mark.meaning, tags, "", spans, _around(spans))

    def draw_object(self, layer: Layer, item: MapObject) -> None:
        tags = (*layer.tags, *(item.tile.tags if item.tile else ()))
        collides = item.tile is not None and item.tile.picture.collides
        meaning, solid = self.convention.meaning(tags, item.tag, collides)
        if meaning or solid:
            outline, shapes = _placed(self.file, layer, item, self.canvas.origin)
            shaped = self._shaped(solid, shapes)
            if meaning := _apart_from(meaning, shaped):
                self._draw_shape(outline, meaning, (*tags, item.tag))
            for mark in shaped:
                self._stamp(mark, tags)

    def _draw_shape(self, shape: Shape, meaning: Meaning, tags: Sequence[Tag]) -> None:
        canvas, outline = self.canvas, shape.line
        size = canvas.width, canvas.height
        covered = canvas.clip(self._touched([shape])) * shape.filled
        if meaning.get("door") or meaning.get("window"):
            outline = _door_line(outline)
            spans = covered if len(outline) > 2 and covered else list(beneath(outline, *size))
        elif meaning.get("wall"):
            spans = covered
            if not _is_block(outline):  # A step could cross it between two centres that it misses.
                canvas.walls += clipped(outline, *size)
        elif shape.filled:
            x, y = map(floor, middle(outline))
            spans = covered or canvas.clip([(y, x, x + 1)])
        else:
            spans = list(beneath(outline, *size))
        canvas.paint(spans, _terrain(meaning))
        self._fixture(meaning, tags, tags[-1].name, spans, outline)

    def _fixture(
        self, meaning: Meaning, tags: Sequence[Tag], name: str, spans: list[Span], outline: Sequence[Point]
    ) -> None:
        canvas = self.canvas
        canvas.count_work(512)
        if meaning.get("door") or meaning.get("window"):
            window = bool(meaning.get("window"))
            state: dict[str, Any] = {key: is_in_state(tags, key) for key in ("open", "locked", "hidden")}
            self._doorways += spans
            for line in clipped(outline, canvas.width, canvas.height):
                id = self._door_id(name, "window" if window else "door")
                canvas.doors.append(Door(id, line, window=window, **state))
        if meaning.get("trap"):
            values = {keyword(key): value for tag in tags for key, value in tag.values.items()}
            told = {key: str(values[key]) for key in ("damage", "kind") if values.get(key)}
            if "damage" in told:
                parse_dice(told["damage"])
            flags = {key: is_in_state(tags, key) for key in ("halt", "repeat", "hidden")}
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


def _around(spans: Iterable[Span]) -> Line:
    ys, starts, ends = zip(*spans, strict=True)
    return rectangle(min(starts), min(ys), max(ends) - min(starts), max(ys) + 1 - min(ys))


def _is_block(outline: Sequence[Point]) -> bool:
    """Whether it is an upright rectangle, at least a square each way."""
    sides = [(abs(b[0] - a[0]), abs(b[1] - a[1])) for a, b in pairwise(outline)]
    return len(sides) == 4 and outline[0] == outline[-1] and all(min(s) == 0 and max(s) >= 1 for s in sides)


def _door_line(outline: Line) -> Line:
    """A door drawn as a thin rectangle is the line down its middle."""
    if len(outline) != 5 or outline[0] != outline[-1]:
        return outline
    a, b, c, d, _ = outline
    if dist(a, b) > dist(b, c):
        a, b, c, d = b, c, d, a
    return (along(a, b, 0.5), along(c, d, 0.5)) if dist(a, b) <= _THIN < dist(b, c) else outline
