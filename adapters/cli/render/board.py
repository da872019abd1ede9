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
from ....events import Column, Tile
from .edges import Edges
from .terminal import is_unicode, text
from .tokens import Tokens, tile_at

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
    "wall": Glyph("█", "#", "bright_black", "wall", fills=True),
    "stairs": Glyph("≡", "=", "yellow", "stairs"),
    "current": Glyph("≈", "%", "bright_blue", "current", fills=True),
    "eddies": Glyph("≈", "%", "bright_blue", "current", fills=True),
    "water": Glyph("~", "~", "blue", "water", fills=True),
    "difficult": Glyph("░", ",", "green", "difficult", fills=True),
    "slippery": Glyph("_", "_", "cyan", "slippery"),
    "turbulence": Glyph("§", "&", "cyan", "rough air"),
    "wind": Glyph("§", "&", "cyan", "rough air"),
}


def _glyph(tile: Tile, width: int) -> Glyph:
    if feature := next((name for name in _TERRAIN if getattr(tile, name)), None):
        return _TERRAIN[feature]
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
    """For `show`. `marks` cover the terrain, and a crop keeps the creature `around`, or else the actor."""

    board: BoardState
    state: Situation | None
    marks: Mapping[Column, Glyph] = field(default_factory=dict)
    around: str | None = None

    def __post_init__(self) -> None:
        self._edges, self._tokens = Edges(self.board), Tokens(self.board, self.state)
        self._traps, self._painted = {trap.at for trap in self.board.traps}, dict(self.board.painted)
        self._key: dict[str, Text] = {}

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        board, margin = self.board, len(str(self.board.height - 1)) + 1
        xs, ys, width, lanes = self._frame(max(8, options.max_width - margin))
        yield Text(" " * margin + _ruler(xs, width, lanes), "dim", no_wrap=True)
        for y, line in self._lines(xs, ys, width, lanes):
            yield Text.assemble((("" if y is None else f"{y} ").rjust(margin), "dim"), line, no_wrap=True)
        if key := self._key | self._edges.key():
            yield Text()
            yield from _key_lines(key, margin, options.max_width)
        if (len(xs), len(ys)) != (board.width, board.height):
            part = f"Columns {xs[0]} to {xs[-1]} and rows {ys[0]} to {ys[-1]}"
            yield text(f"{' ' * margin}{part} of {board.width} × {board.height}", "dim")
        if self.state:
            yield Text()
            yield from self._tokens.roster(set(product(xs, ys)))

    def _frame(self, room: int) -> tuple[range, range, int, set[int]]:
        """The columns and rows to draw, a square's width, and the columns with an edge on their left."""
        board = self.board
        centre = board.width // 2, board.height // 2
        wanted = [*self._tokens.positions(self.around), *self.marks] or [centre]
        ys = _span(board.height, _ROWS_IN_PLAY if self.state else _ROWS_OF_A_MAP, [y for _, y in wanted])
        widths, across = (3, 2) if self.state else (3, 2, 1), [x for x, _ in wanted]
        edged = self._edges.lanes(_span(board.width, room, across), ys)
        frames = [(width, board.width) for width in widths]
        for width, columns in frames + [(widths[-1], fewer) for fewer in range(room, 0, -1)]:
            xs = _span(board.width, columns, across)
            lanes = {x for x in edged if xs.start <= x <= xs.stop}
            if len(xs) * width + len(lanes) <= room:
                break
        return xs, ys, width, lanes

    def _lines(self, xs: range, ys: range, width: int, lanes: set[int]) -> Iterator[tuple[int | None, Text]]:
        """A line or a column between squares is drawn only where a thin wall or a door needs it."""
        edges = self._edges
        for y in range(ys.start, ys.stop + 1):
            if edges.run_above(xs, y):
                yield (
                    None,
                    _weave(xs, lanes, partial(edges.above, y=y, width=width), partial(edges.joint, y=y)),
                )
            if y in ys:
                yield y, _weave(xs, lanes, partial(self._cell, y=y, width=width), partial(edges.left_of, y=y))

    def _cell(self, x: int, y: int, width: int) -> Text:
        if token := self._tokens.cell((x, y), width):
            return token
        ground = _TRAP if (x, y) in self._traps else _glyph(tile_at(self.board, self._painted, (x, y)), width)
        glyph = self.marks.get((x, y), ground)
        if glyph.meaning:
            self._key.setdefault(glyph.meaning, glyph.cell(1 if glyph.fills else cell_len(glyph.fancy)))
        return glyph.cell(width)


def _weave(xs: range, lanes: set[int], cell: Callable[[int], Text], lane: Callable[[int], Text]) -> Text:
    line = Text()
    for x in range(xs.start, xs.stop + 1):
        if x in lanes:
            line.append_text(lane(x))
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


def _ruler(xs: range, width: int, lanes: set[int]) -> str:
    """Every column's number where they fit, and otherwise every fifth."""
    every = 1 if len(str(xs[-1])) < width else 5
    ruler, offset = "", 0
    for x in xs:
        offset += x in lanes
        if not x % every:
            ruler = ruler.ljust(offset) + f"{x:^{width}}"
        offset += width
    return ruler
