"""Thin walls and doors, drawn on the edges where they stop a straight step."""

from rich.text import Text

from ...core.situation import BoardState
from ...core.space.barriers import Barriers
from ...events.terrain import Door, Map
from ...events.values import Column
from .common import is_unicode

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
        self._any = bool(board.walls or board.doors)
        doors: dict[str, list[Door]] = {"closed door": [], "window": [], "open door": []}
        for door in board.doors:
            kind = "open door" if door.open else "window" if door.window else "closed door"
            doors[kind].append(Door(door.id, door.line))
        self._barriers = {"thin wall": Barriers(Map(walls=board.walls))} | {
            kind: Barriers(Map(doors=tuple(group))) for kind, group in doors.items() if group
        }
        self._drawn: set[str] = set()

    def __bool__(self) -> bool:
        return self._any

    def _between(self, here: Column, there: Column) -> str | None:
        return next((kind for kind, b in self._barriers.items() if b.between(here, there, (), False)), None)

    def _sign(self, kind: str | None, level: bool, width: int = 1) -> Text:
        if kind is None:
            return Text(" " * width)
        self._drawn.add(kind)
        fancy, plain, style = _SIGNS[kind]
        return Text((fancy if is_unicode() else plain)[level] * width, style)

    def left_of(self, column: Column) -> Text:
        x, y = column
        return self._sign(self._between((x - 1, y), column), level=False)

    def above(self, xs: range, y: int, width: int) -> Text:
        line = Text()
        for x in xs:
            line += self._joint(x, y)
            line += self._sign(self._between((x, y - 1), (x, y)), level=True, width=width)
        return line + self._joint(xs.stop, y)

    def _joint(self, x: int, y: int) -> Text:
        a, b, c, d = (x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)
        arms = sum(bool(self._between(*pair)) << n for n, pair in enumerate(((a, b), (c, d), (a, c), (b, d))))
        return Text(_JOINTS[arms] if is_unicode() or not arms else "+", "bold")

    def key(self) -> dict[str, Text]:
        return {kind: self._sign(kind, level=False) for kind in _SIGNS if kind in self._drawn}
