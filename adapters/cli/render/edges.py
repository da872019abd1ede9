"""Thin walls and doors, drawn on the edges where they stop a straight step."""

from rich.text import Text

from ....core import BoardState
from ....core.toolkit import Walls
from ....events import Column, Door, Map
from .terminal import is_unicode

# Upright and level, for a terminal with Unicode and one without.
_SIGNS = {
    "thin wall": ("│─", "|-", "bold"),
    "closed door": ("║═", "++", "bold yellow"),
    "open door": ("┆┄", "::", "yellow"),
    "window": ("╎╌", '""', "cyan"),
}
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"
"""By which of the edges above, below, left and right of a corner are drawn, as bits 0 to 3."""


class Edges:
    def __init__(self, board: BoardState) -> None:
        doors: dict[str, list[Door]] = {"closed door": [], "window": [], "open door": []}
        for door in board.doors:
            kind = "open door" if door.open else "window" if door.window else "closed door"
            doors[kind].append(Door(door.id, door.line))
        maps = {"thin wall": Map(walls=board.walls)} | {kind: Map(doors=tuple(doors[kind])) for kind in doors}
        self._barriers = {kind: Walls(map) for kind, map in maps.items() if map.walls or map.doors}
        self._drawn: set[str] = set()

    def _between(self, here: Column, there: Column) -> str | None:
        return next((kind for kind, b in self._barriers.items() if b.between(here, there, (), False)), None)

    def _sign(self, kind: str | None, level: bool, width: int = 1) -> Text:
        if kind is None:
            return Text(" " * width)
        self._drawn.add(kind)
        fancy, plain, style = _SIGNS[kind]
        return Text((fancy if is_unicode() else plain)[level] * width, style)

    def lanes(self, xs: range, ys: range) -> set[int]:
        """The columns, and the one after them, that have an edge on their left in any of these rows."""
        columns = range(xs.start, xs.stop + 1)
        return {x for x in columns if any(self._between((x - 1, y), (x, y)) for y in ys)}

    def run_above(self, xs: range, y: int) -> bool:
        return any(self._between((x, y - 1), (x, y)) for x in xs)

    def left_of(self, x: int, y: int) -> Text:
        return self._sign(self._between((x - 1, y), (x, y)), level=False)

    def above(self, x: int, y: int, width: int) -> Text:
        return self._sign(self._between((x, y - 1), (x, y)), level=True, width=width)

    def joint(self, x: int, y: int) -> Text:
        a, b, c, d = (x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)
        arms = sum(bool(self._between(*pair)) << n for n, pair in enumerate(((a, b), (c, d), (a, c), (b, d))))
        return Text(_JOINTS[arms] if is_unicode() or not arms else "+", "bold")

    def key(self) -> dict[str, Text]:
        return {kind: self._sign(kind, level=False) for kind in _SIGNS if kind in self._drawn}
