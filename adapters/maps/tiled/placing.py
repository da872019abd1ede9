"""Puts objects, tiles and collision shapes where Tiled draws them, and then turns pixels into squares."""

from collections.abc import Callable
from math import cos, radians, sin, tau
from typing import NamedTuple

from ....events import Line, Point
from . import schema

ID_BITS = (1 << 28) - 1
"""The bits of a tile's number above these flip it."""
_MIRRORED, _UPSIDE_DOWN, _TRANSPOSED = 1 << 31, 1 << 30, 1 << 29
_ARC_SIDES = 8
_JUST_INSIDE = 0.999
_Move = Callable[[Point], Point]


class Grid(NamedTuple):
    isometric: bool
    width: float
    height: float

    def screen(self, x: float, y: float) -> Point:
        """Where an object's coordinates are drawn. Isometric ones run along the grid's own axes."""
        return ((x - y) * self.width / self.height / 2, (x + y) / 2) if self.isometric else (x, y)

    def squares(self, point: Point) -> Point:
        x, y = point[0] / self.width, point[1] / self.height
        return (y + x, y - x) if self.isometric else (x, y)

    def shift(self, offset: Point) -> Point:
        """A layer's offset, in squares. On an isometric map it raises the picture, and moves nothing."""
        return (0, 0) if self.isometric else self.squares(offset)


class Shape(NamedTuple):
    line: Line
    """A closed one ends where it starts, and a point is one point."""
    filled: bool = True

    def moved(self, move: _Move) -> "Shape":
        return Shape(tuple(map(move, self.line)), self.filled)

    def shifted(self, dx: float, dy: float) -> "Shape":
        """Rounded, so that what was drawn through a centre goes exactly through it."""
        return self.moved(lambda point: (round(point[0] + dx, 6), round(point[1] + dy, 6)))


class Placed(NamedTuple):
    """In squares."""

    outline: Shape
    collisions: list[Shape]


def rectangle(x: float, y: float, width: float = 1, height: float = 1) -> Line:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def _rounded(width: float, height: float, rx: float, ry: float) -> Line:
    corners = (width - rx, height - ry), (rx, height - ry), (rx, ry), (width - rx, ry)
    points = [
        (x + rx * cos(angle), y + ry * sin(angle))
        for quarter, (x, y) in enumerate(corners)
        for angle in (tau / 4 * (quarter + n / _ARC_SIDES) for n in range(_ARC_SIDES + 1))
    ]
    return *points, points[0]


def _turned(item: schema.Object, grid: Grid) -> _Move:
    """From an object's own corner to the screen. It is turned as it is seen, on an isometric map too."""
    c, s, (x, y) = cos(radians(item.rotation)), sin(radians(item.rotation)), grid.screen(item.x, item.y)
    return lambda point: (x + point[0] * c - point[1] * s, y + point[0] * s + point[1] * c)


def _drawn(item: schema.Object, grid: Grid) -> Shape:
    width, height = item.width, item.height
    if points := item.polygon or item.polyline:
        line = tuple((point.x, point.y) for point in points + points[:1] * bool(item.polygon))
    elif item.point or not (width or height):
        line = ((0, 0),)
    elif item.ellipse:
        line = _rounded(width, height, width / 2, height / 2)
    elif item.capsule:
        line = _rounded(width, height, min(width, height) / 2, min(width, height) / 2)
    else:
        line = rectangle(0, 0, width, height)
    shape = Shape(tuple(grid.screen(*point) for point in line), bool(item.polygon) or not item.polyline)
    return shape.moved(_turned(item, grid))


class Picture(NamedTuple):
    """A tile as it is used: `number` holds its flips."""

    tileset: schema.Tileset
    tile: schema.Tile
    number: int

    @property
    def collides(self) -> bool:
        return bool(self.tile.objectgroup.objects)

    def size(self, grid: Grid) -> Point:
        tile, tileset = self.tile, self.tileset
        return (
            tile.width or tile.imagewidth or tileset.tilewidth or grid.width,
            tile.height or tile.imageheight or tileset.tileheight or grid.height,
        )

    def fills_square(self, grid: Grid) -> bool:
        return self.size(grid) == grid[1:] and self.tileset.tileoffset == schema.Pixel()

    def collisions(self, grid: Grid) -> list[Shape]:
        """In the tile's own pixels. A tileset's isometric grid lies at the foot of its tiles."""
        own = self.tileset.grid
        isometric = own.orientation == "isometric" and own.height > 0
        shapes = (
            _drawn(item, Grid(isometric, own.width, own.height)) for item in self.tile.objectgroup.objects
        )
        corner = (own.width / 2, self.size(grid)[1] - own.height) if isometric else (0, 0)
        return [shape.shifted(*corner) for shape in shapes if len(shape.line) > 1]

    def into_box(self, grid: Grid, left: float, top: float, width: float, height: float) -> _Move:
        """From the tile's own pixels to a box that it is drawn in."""
        (own_width, own_height), offset, number = self.size(grid), self.tileset.tileoffset, self.number
        across, down = width / own_width, height / own_height
        if self.tileset.fillmode == "preserve-aspect-fit":
            across = down = min(across, down)
        swap = (height - width) / 2 if number & _TRANSPOSED else 0  # Its bottom left corner stays put.
        x0, y0 = left + width / 2 + offset.x * across + swap, top + height / 2 + offset.y * down + swap

        def move(point: Point) -> Point:
            x, y = (point[0] - own_width / 2) * across, (point[1] - own_height / 2) * down
            x, y = (y, x) if number & _TRANSPOSED else (x, y)
            return x0 + (-x if number & _MIRRORED else x), y0 + (-y if number & _UPSIDE_DOWN else y)

        return move

    def placed(self, grid: Grid, move: _Move, foot: Point) -> Placed:
        """`foot` is the middle of its box's lower side."""
        width, height = self.size(grid)
        outline, shapes = Shape(rectangle(0, 0, width, height)).moved(move), self.collisions(grid)
        if grid.isometric:  # The picture stands upright, on one square.
            outline = Shape(((foot[0], foot[1] - grid.height / 2),))
            shapes = [just_inside(shape, (width / 2, height - grid.height / 2)) for shape in shapes]
        return Placed(
            outline.moved(grid.squares), [shape.moved(move).moved(grid.squares) for shape in shapes]
        )


def just_inside(shape: Shape, middle: Point) -> Shape:
    """So that it lets go of the neighbours' centres that it only touches."""
    x, y = middle
    return shape.moved(lambda point: (x + (point[0] - x) * _JUST_INSIDE, y + (point[1] - y) * _JUST_INSIDE))


def place_tile(picture: Picture, grid: Grid) -> Placed:
    """A tile in a layer's square (0, 0). A large one reaches up and to the right."""
    width, height = grid[1:] if picture.tileset.tilerendersize == "grid" else picture.size(grid)
    left = -grid.width / 2 if grid.isometric else 0
    return picture.placed(
        grid, picture.into_box(grid, left, grid.height - height, width, height), (0, grid.height)
    )


def place_object(item: schema.Object, picture: Picture | None, grid: Grid) -> Placed:
    if picture is None:
        return Placed(_drawn(item, grid).moved(grid.squares), [])
    width, height = (item.width, item.height) if item.width and item.height else picture.size(grid)
    usual = "bottom" if grid.isometric else "bottomleft"
    alignment = picture.tileset.objectalignment.replace("unspecified", "") or usual
    left = -width * (0 if "left" in alignment else 1 if "right" in alignment else 0.5)
    top = -height * (0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)
    boxed, turned = picture.into_box(grid, left, top, width, height), _turned(item, grid)
    return picture.placed(grid, lambda point: turned(boxed(point)), turned((left + width / 2, top + height)))
