"""A scenario's `[[map.paint]]`: terrain, heights and traps over a rectangle of any map."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from ...core import BadInput
from ...core.toolkit import keyword, no_such, read_as
from ...events import Column, Height, Name, Tile, Trap
from .canvas import Canvas, Span


class _Stroke(Tile, kw_only=True):
    at: Column
    to: Column | None = None
    tile: Tile | Name | None = None
    floor_to: Height | None = None
    trap: bool | dict[str, Any] = False  # type: ignore[assignment]


def given(table: dict[str, Any], kind: type[Struct], place: str = "") -> dict[str, Any]:
    """Just the fields that a table gives, checked."""
    value = read_as(table, kind, place)
    return {key: getattr(value, key) for key in map(keyword, table)}


def paint(canvas: Canvas, table: dict[str, Any], place: str) -> None:
    changes = given(table, _Stroke, place)
    at, to, tile, floor_to = (changes.pop(key, None) for key in ("at", "to", "tile", "floor_to"))
    to = to or at
    for column in at, to:
        if not canvas.holds(column):
            raise BadInput(
                f"{place}: {list(column)} is off the map, which is {canvas.width} × {canvas.height}."
            )
    if isinstance(tile, str):
        if tile not in canvas.legend:
            raise BadInput(f"{place}.tile: {no_such('map character', tile, canvas.legend)}")
        tile = canvas.legend[tile]
    changes = (asdict(tile) if tile else {}) | changes
    if not changes and floor_to is None:
        raise BadInput(f"{place}: Say what to paint, such as: difficult = true")

    if (trap := changes.pop("trap", None)) is not None:
        _set_traps(canvas, _rectangle(at, to), trap, f"{place}.trap")
    if floor_to is None:
        canvas.paint(_rectangle(at, to), changes)
        return
    # The slope runs along the rectangle's longer side.
    axis = abs(to[1] - at[1]) > abs(to[0] - at[0])
    length, first = abs(to[axis] - at[axis]), changes.get("floor", 0)
    for n in range(length + 1):
        here = at[axis] + (n if to[axis] > at[axis] else -n)
        band = _rectangle((at[0], here), (to[0], here)) if axis else _rectangle((here, at[1]), (here, to[1]))
        floor = first + (2 * n * (floor_to - first) + length) // (2 * length) if length else floor_to
        canvas.paint(band, changes | {"floor": floor})


def _rectangle(a: Column, b: Column) -> list[Span]:
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    return [(y, left, right + 1) for y in range(top, bottom + 1)]


def _set_traps(canvas: Canvas, spans: list[Span], trap: bool | dict[str, Any], place: str) -> None:
    if trap is False:
        canvas.spend(len(canvas.traps))
        (top, left, right), (bottom, _, _) = spans[0], spans[-1]
        for x, y in list(canvas.traps):
            if left <= x < right and top <= y <= bottom:
                del canvas.traps[x, y]
        return
    model = read_as(({} if trap is True else trap) | {"at": (0, 0)}, Trap, place)
    for column in canvas.columns(spans):
        canvas.add_trap(replace(model, at=column))
