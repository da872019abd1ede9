"""The squares of an area. Distance is counted as movement is, from the square at which it starts."""

from collections.abc import Iterable
from itertools import product, takewhile

from ...events import Column, Square, Zone, limits
from ..commands import Area
from ..errors import Refused
from ..space.geometry import offset, ray
from .draft import Context

_NEEDS = {"rectangle": (), "circle": ("radius",), "cone": ("length",), "line": ("length",)}
_MAY_HAVE = {"rectangle": ("to",), "circle": (), "cone": ("to", "direction"), "line": ("to", "direction")}
_ORIGIN = 0, 0, 0


def zone_of(game: Context, area: Area) -> Zone:
    """A fixed one reaches up and down to the next floors. An aura reaches no further than along."""
    board, shape = game.state.board, _checked_shape(area)
    start = game.state.at[game.profile(area.around).id] if area.around else board.square(area.at or ())
    extent = (area.radius or area.length or 0) // game.book.rules.square
    if shape == "rectangle":
        far = offset(start, board.square(area.to or start))
        offsets = _bounded(game, *(range(min(0, n), max(0, n) + 1) for n in far[:2]))
    else:
        offsets = _round_shape(game, shape, area, start, extent)
    if area.around:
        return Zone(tuple(offsets), -extent, extent, area.around)
    columns = ((start[0] + dx, start[1] + dy) for dx, dy in offsets)
    if not (covered := tuple((x, y) for x, y in columns if 0 <= x < board.width and 0 <= y < board.height)):
        raise Refused("invalid", f"The area covers none of the map, which is {board.width} × {board.height}.")
    return Zone(covered, -limits.CEILING, limits.CEILING, altitude=start[2] * bool(board.storeys))


def _checked_shape(area: Area) -> str:
    shape = area.shape or ("rectangle" if area.radius is None else "circle")
    if (area.at is None) == (area.around is None) or (area.around and shape == "rectangle"):
        raise Refused(
            "invalid", "An area starts `at` a square or, unless it is a rectangle, `around` a creature."
        )
    for key in "to", "radius", "length", "direction":
        if getattr(area, key) is None and key in _NEEDS[shape]:
            raise Refused("invalid", f"A {shape} needs a `{key}`.")
        if getattr(area, key) is not None and key not in _NEEDS[shape] + _MAY_HAVE[shape]:
            raise Refused("invalid", f"A {shape} has no `{key}`. Is its `shape` right?")
    return shape


def _bounded(game: Context, xs: range, ys: range) -> Iterable[Column]:
    if (squares := len(xs) * len(ys)) > limits.AREA:
        raise Refused("limit", f"An area lies within a rectangle of at most {limits.AREA:,} squares.")
    game.work(squares // 2)
    return product(xs, ys)


def _round_shape(game: Context, shape: str, area: Area, start: Square, extent: int) -> Iterable[Column]:
    """A cone is a quarter circle. Neither it nor a line covers the square that it starts from."""
    metric, across = game.book.metric, range(-extent, extent + 1)
    most = metric.limit(area.radius or area.length or 0)

    def in_range(dx: int, dy: int) -> bool:
        return metric.span((dx, dy, 0)) <= most

    if shape == "circle":
        return (way for way in _bounded(game, across, across) if in_range(*way))
    x, y = area.direction or offset(start, game.state.board.square(area.to or start))[:2]
    if (area.direction and area.to) or not (x or y):
        raise Refused("invalid", f"A {shape} points either in a `direction`, or `to` another square.")
    if shape == "line":
        return takewhile(lambda way: in_range(*way), (square[:2] for square in ray(_ORIGIN, (x, y, 0))))
    ahead = ((dx, dy) for dx, dy in _bounded(game, across, across) if dx * x + dy * y >= abs(dx * y - dy * x))
    return (way for way in ahead if any(way) and in_range(*way))
