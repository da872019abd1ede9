"""The board, drawn in characters. A map too large for the terminal is cropped around the action."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ....core import BoardState, Situation
from ....core.toolkit import DoorState, FloorPlan, Storeys, Walls, floor_plan
from ....events import CUT_OFF, Column, Line, Map, Place, Tile
from .terminal import is_unicode, text
from .tokens import Tokens

_ROWS_IN_PLAY, _ROWS_OF_A_MAP = 30, 80


class Glyph(NamedTuple):
    fancy: str
    plain: str
    style: str
    meaning: str = ""
    fills: bool = False

    def cell(self, width: int) -> Text:
        sign = self.fancy if is_unicode() else self.plain
        return Text(sign * width if self.fills else set_cell_size(f"{sign:^{width}}", width), self.style)


_FLOOR = Glyph("·", ".", "bright_black")
_TRAP = Glyph("^", "^", "bold red", "trap")
_TERRAIN = {
    "air": Glyph(" ", " ", ""),
    "wall": Glyph("█", "#", "bright_black", "wall", fills=True),
    "stairs": Glyph("≡", "=", "yellow", "stairs"),
    "ladder": Glyph("╪", "H", "yellow", "ladder"),
    "current": Glyph("≈", "%", "bright_blue", "current", fills=True),
    "eddies": Glyph("≈", "%", "bright_blue", "current", fills=True),
    "water": Glyph("~", "~", "blue", "water", fills=True),
    "difficult": Glyph("░", ",", "green", "difficult", fills=True),
    "slippery": Glyph("_", "_", "cyan", "slippery"),
    "turbulence": Glyph("§", "&", "cyan", "rough air"),
    "wind": Glyph("§", "&", "cyan", "rough air"),
}
# Upright and level, for a terminal with Unicode and one without.
_SIGNS = {
    "thin wall": ("│─", "|-", "bold"),
    "see-through wall": ("╏╍", "!!", "bold cyan"),
    "secret door": ("SS", "SS", "bold magenta"),
    "locked door": ("╫╪", "XX", "bold red"),
    "closed door": ("║═", "++", "bold yellow"),
    "open door": ("┆┄", "::", "yellow"),
    "window": ("╎╌", '""', "cyan"),
    "low wall": ("┊┈", "''", ""),
}
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"
"""By which of the edges above, below, left and right of a corner are drawn, as bits 0 to 3."""


def _glyph(tile: Tile, width: int) -> Glyph:
    if feature := next((name for name in _TERRAIN if getattr(tile, name)), None):
        return _TERRAIN[feature]
    if tile.terrain == CUT_OFF:
        return Glyph("×", "x", "bright_black", CUT_OFF)
    if not tile.floor:
        return _FLOOR
    fitting = (f"{tile.floor:+}", str(tile.floor), "-+"[tile.floor > 0])
    height = next(label for label in fitting if len(label) <= width)
    return Glyph(height, height, "yellow", "floor height")


def _span(size: int, room: int, wanted: list[int]) -> range:
    """As much as fits, around everything wanted, or else around the first of it."""
    low, high = min(wanted), max(wanted)
    middle = (low + high + 1) // 2 if high - low < room else wanted[0]
    start = max(0, min(middle - room // 2, size - room))
    return range(start, min(size, start + room))


@dataclass
class Drawing:
    """For `show`. `marks` cover the terrain, and a crop keeps the creature `around`, or else the actor.

    It shows that creature's storey, and each that has a mark. A map with no game on it shows them all.
    """

    board: BoardState
    state: Situation | None
    marks: Mapping[Place, Glyph] = field(default_factory=dict)
    around: str | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        storeys, tokens = Storeys(self.board), Tokens(self.board, self.state)
        squares = tokens.squares(self.around)
        wanted = [*map(storeys.around, squares[:1])] if self.state else [s.floor for s in self.board.storeys]
        marks: dict[int | None, dict[Column, Glyph]] = {storey: {} for storey in wanted}
        if not (self.state and wanted):
            marks[None] = {}
        for (x, y, *z), glyph in self.marks.items():
            storey = storeys.around((x, y, z[0])) if z and self.board.storeys else None
            marks.setdefault(storey, {})[x, y] = glyph
        shown: set[Column] = set()
        for n, storey in enumerate(sorted(marks, key=lambda storey: (storey or 0, storey is not None))):
            near = [square[:2] for square in squares if storeys.shows(storey, square)]
            floor = _Floor(self.board, floor_plan(self.board, storey), tokens.on(storey), marks[storey], near)
            yield from [Text()] * (n > 0)
            yield from floor.draw(options.max_width, in_play=bool(self.state))
            shown |= floor.shown
        if self.state:
            yield Text()
            yield from tokens.roster(shown)


@dataclass
class _Floor:
    board: BoardState
    plan: FloorPlan
    tokens: Mapping[Column, Callable[[int], Text]]
    marks: Mapping[Column, Glyph]
    near: list[Column]

    def __post_init__(self) -> None:
        self._edges, self._traps = _Edges(self.plan), {trap.at[:2] for trap in self.plan.traps}
        self._key: dict[str, Text] = {}
        self.shown: set[Column] = set()

    def draw(self, room: int, *, in_play: bool) -> Iterator[Text]:
        board, margin = self.board, len(str(self.board.height - 1)) + 1
        xs, ys, width, gaps = self._frame(max(8, room - margin), in_play)
        self.shown = set(product(xs, ys))
        if self.plan.name:
            airy = any(self.plan.tile(*column).air for column in self.shown)
            yield text(f"On {self.plan.name}{', where open air is blank' * airy}", "bold")
        yield Text(" " * margin + _ruler(xs, width, gaps), "dim", no_wrap=True)
        for y, line in self._lines(xs, ys, width, gaps):
            yield Text.assemble((("" if y is None else f"{y} ").rjust(margin), "dim"), line, no_wrap=True)
        if key := self._key | self._edges.key():
            yield Text()
            yield from _key_lines(key, margin, room)
        if (len(xs), len(ys)) != (board.width, board.height):
            part = f"Columns {xs[0]} to {xs[-1]} and rows {ys[0]} to {ys[-1]}"
            yield text(f"{' ' * margin}{part} of {board.width} × {board.height}", "dim")

    def _frame(self, room: int, in_play: bool) -> tuple[range, range, int, set[int]]:
        """The columns and rows to draw, a square's width, and the columns with an edge on their left."""
        board = self.board
        centre = board.width // 2, board.height // 2
        wanted = [*self.near, *self.marks] or [centre]
        ys = _span(board.height, _ROWS_IN_PLAY if in_play else _ROWS_OF_A_MAP, [y for _, y in wanted])
        widths, across = (3, 2) if in_play else (3, 2, 1), [x for x, _ in wanted]
        edged = self._edges.gaps(_span(board.width, room, across), ys)
        frames = [(width, board.width) for width in widths]
        for width, columns in frames + [(widths[-1], fewer) for fewer in range(room, 0, -1)]:
            xs = _span(board.width, columns, across)
            gaps = {x for x in edged if xs.start <= x <= xs.stop}
            if len(xs) * width + len(gaps) <= room:
                break
        return xs, ys, width, gaps

    def _lines(self, xs: range, ys: range, width: int, gaps: set[int]) -> Iterator[tuple[int | None, Text]]:
        """A line or a column between squares is drawn only where a thin wall or a door needs it."""
        edges = self._edges
        for y in range(ys.start, ys.stop + 1):
            if edges.run_above(xs, y):
                above = partial(edges.above, y=y, width=width)
                yield None, _row(xs, gaps, above, partial(edges.joint, y=y))
            if y in ys:
                cell = partial(self._cell, y=y, width=width)
                yield y, _row(xs, gaps, cell, partial(edges.left_of, y=y))

    def _cell(self, x: int, y: int, width: int) -> Text:
        if token := self.tokens.get((x, y)):
            return token(width)
        ground = _TRAP if (x, y) in self._traps else _glyph(self.plan.tile(x, y), width)
        glyph = self.marks.get((x, y), ground)
        if glyph.meaning:
            self._key.setdefault(glyph.meaning, glyph.cell(1 if glyph.fills else cell_len(glyph.fancy)))
        return glyph.cell(width)


def _row(xs: range, gaps: set[int], cell: Callable[[int], Text], gap: Callable[[int], Text]) -> Text:
    line = Text()
    for x in range(xs.start, xs.stop + 1):
        if x in gaps:
            line.append_text(gap(x))
        if x in xs:
            line.append_text(cell(x))
    return line


def _key_lines(key: dict[str, Text], margin: int, width: int) -> Iterator[Text]:
    line = Text(" " * margin)
    for meaning, sign in key.items():
        entry = Text.assemble(sign, text(f" {meaning}", "dim"))
        if line.cell_len + entry.cell_len > width:
            line.rstrip()
            yield line
            line = Text(" " * margin)
        line.append_text(entry).append("  ")
    line.rstrip()
    yield line


def _ruler(xs: range, width: int, gaps: set[int]) -> str:
    """Every column's number where they fit, and otherwise every fifth."""
    every = 1 if len(str(xs[-1])) < width else 5
    ruler, offset = "", 0
    for x in xs:
        offset += x in gaps
        if not x % every:
            ruler = ruler.ljust(offset) + f"{x:^{width}}"
        offset += width
    return ruler


def _kind(door: DoorState) -> str:
    if door.hidden or door.open:
        return "secret door" if door.hidden else "open door"
    return "locked door" if door.locked else "window" if door.window else "closed door"


class _Edges:
    """Thin walls and doors, drawn on the edges where they stop a straight step."""

    def __init__(self, plan: FloorPlan) -> None:
        lines: dict[str, list[Line]] = {kind: [] for kind in _SIGNS}
        for wall in plan.walls:
            lines["see-through wall" if wall.see_through else "thin wall"].append(wall.line)
        for door in plan.doors:
            lines[_kind(door)].append(door.line)
        lines["low wall"] = [wall.line for wall in plan.low_walls]
        self._barriers = {kind: Walls(Map(walls=tuple(found))) for kind, found in lines.items() if found}
        self._drawn: set[str] = set()

    def _between(self, here: Column, there: Column) -> str | None:
        return next((kind for kind, b in self._barriers.items() if b.between(here, there, (), False)), None)

    def _sign(self, kind: str | None, level: bool, width: int = 1) -> Text:
        if kind is None:
            return Text(" " * width)
        self._drawn.add(kind)
        fancy, plain, style = _SIGNS[kind]
        return Text((fancy if is_unicode() else plain)[level] * width, style)

    def gaps(self, xs: range, ys: range) -> set[int]:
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
