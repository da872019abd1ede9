"""The board, drawn in characters. A map too large for the terminal is cropped around the action."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ...core.situation import BoardState, Situation
from ...events.terrain import Tile
from ...events.values import Column
from .common import is_unicode, text
from .edges import Edges
from .tokens import Tokens, tile_at

_MOST_LINES = 64


class Glyph(NamedTuple):
    fancy: str
    plain: str
    style: str
    meaning: str = ""
    fills: bool = False

    def cell(self, width: int) -> Text:
        sign = self.fancy if is_unicode() else self.plain
        return Text(sign * width if self.fills else set_cell_size(sign.center(width), width), self.style)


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
    height = str(tile.floor) if len(str(tile.floor)) <= width else "-+"[tile.floor > 0]
    return Glyph(height, height, "yellow", "floor height")


def _span(size: int, room: int, wanted: list[int]) -> range:
    """As much as fits, around everything wanted, or else around the first of it."""
    low, high = min(wanted), max(wanted)
    middle = (low + high + 1) // 2 if high - low < room else wanted[0]
    start = max(0, min(middle - room // 2, size - room))
    return range(start, min(size, start + room))


@dataclass
class Drawing:
    board: BoardState
    state: Situation | None
    marks: Mapping[Column, Glyph]

    def __post_init__(self) -> None:
        self._edges, self._tokens = Edges(self.board), Tokens(self.board, self.state)
        self._traps = {trap.at for trap in self.board.traps}
        self._painted = dict(self.board.painted)
        self._key: dict[str, Text] = {}

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        board, gap = self.board, int(bool(self._edges))
        margin = len(str(board.height - 1)) + 1
        room = max(8, options.max_width - margin - gap)
        widths = (3, 2) if self.state else (3, 2, 1)
        width = next((width for width in widths if board.width * (width + gap) <= room), widths[-1])
        wanted = [*self._tokens.action, *self.marks] or [(board.width // 2, board.height // 2)]
        xs = _span(board.width, room // (width + gap), [x for x, _ in wanted])
        lines = _MOST_LINES // 2 if self.state else _MOST_LINES
        ys = _span(board.height, lines * 2 // (2 + gap), [y for _, y in wanted])

        yield Text(" " * (margin + gap) + _ruler(xs, width, gap), "dim", no_wrap=True)
        for y, line in self._lines(xs, ys, width):
            yield Text.assemble((("" if y is None else f"{y} ").rjust(margin), "dim"), line, no_wrap=True)
        if key := self._key | self._edges.key():
            yield Text(" " * margin) + Text("  ").join(
                sign + Text(f" {meaning}", "dim") for meaning, sign in key.items()
            )
        if (len(xs), len(ys)) != (board.width, board.height):
            part = f"Columns {xs[0]} to {xs[-1]} and rows {ys[0]} to {ys[-1]}"
            yield text(f"{' ' * margin}{part} of {board.width} × {board.height}", "dim")
        if self.state:
            yield Text()
            yield from self._tokens.roster(set(product(xs, ys)))

    def _lines(self, xs: range, ys: range, width: int) -> Iterator[tuple[int | None, Text]]:
        edges = self._edges
        for y in ys:
            cells = [self._cell((x, y), width) for x in xs]
            if edges:
                yield None, edges.above(xs, y, width)
                sides = [edges.left_of((x, y)) for x in range(xs.start, xs.stop + 1)]
                cells = [*chain.from_iterable(zip(sides, cells, strict=False)), sides[-1]]
            yield y, Text().join(cells)
        if edges:
            yield None, edges.above(xs, ys.stop, width)

    def _cell(self, column: Column, width: int) -> Text:
        if token := self._tokens.cell(column, width):
            return token
        ground = _TRAP if column in self._traps else _glyph(tile_at(self.board, self._painted, column), width)
        glyph = self.marks.get(column, ground)
        if glyph.meaning:
            self._key.setdefault(glyph.meaning, glyph.cell(1 if glyph.fills else cell_len(glyph.fancy)))
        return glyph.cell(width)


def _ruler(xs: range, width: int, gap: int) -> str:
    """Every column's number where they fit, and otherwise every fifth."""
    pitch, ruler = width + gap, ""
    every = 1 if len(str(xs[-1])) < pitch else 5
    for n, x in enumerate(xs):
        if not x % every:
            ruler = ruler.ljust(n * pitch) + str(x).center(width)
    return ruler


def draw(board: BoardState, state: Situation | None, marks: Mapping[Column, Glyph] | None = None) -> Drawing:
    """The board, its creatures and a key, for `show`. `marks` are drawn over the terrain."""
    return Drawing(board, state, marks or {})
