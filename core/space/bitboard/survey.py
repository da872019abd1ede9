"""Answers one question about the board for every column of a rectangle at once, as bitboards.

The question is asked at one column, on a board that records what it looks at. Every column with
the same surroundings must get the same answer, and they are all found by a few `&`s. What is
learnt is kept as a decision tree, so the rules stay in the question and none is restated here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple, TypeVar

from ....events import Column, Square, Tile
from ..board import Board
from ..cache import Cache
from ..storeys import Stack, tiles_in
from ..walls import PATCH

T = TypeVar("T")
Work = Callable[[int], None]
"""It is told of work as it is done, and raises to stop it."""

_Probe = tuple[Any, ...]
"""An offset from the column asked about, the method that was called there, and its other arguments."""
_Node = tuple[_Probe | None, Any]
"""A probe and the node for each of its findings; or None and the answer."""

_OFF_MAP = "\0"


class Frame(NamedTuple):
    """A rectangle whose columns are numbered row by row."""

    x: int
    y: int
    width: int
    height: int

    def mask(self, columns: Iterable[Column]) -> int:
        """The bits of those columns that are in the frame."""
        left, top, width, height = self
        digits = bytearray(b"0" * (width * height))
        for x, y in columns:
            if 0 <= x - left < width and 0 <= y - top < height:
                digits[~((y - top) * width + x - left)] = ord("1")
        return int(digits, 2)

    def column(self, bits: int) -> Column:
        """One of some columns."""
        y, x = divmod(bits.bit_length() - 1, self.width)
        return self.x + x, self.y + y

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def inset(self, margin: int) -> int:
        row = (1 << self.width - margin) - (1 << margin)
        return sum(row << y * self.width for y in range(margin, self.height - margin))


def shift(bits: int, by: int) -> int:
    return bits << by if by >= 0 else bits >> -by


class SurveyCache:
    """What surveys have found out about one map and gait, for all its edited boards."""

    def __init__(self, *_: object) -> None:
        self.trees: Cache[Hashable, _Node] = Cache()
        self.cuts: Cache[tuple[int, ...], list[Column]] = Cache()
        """By patch and direction, the columns whose step a thin wall cuts."""
        self.frames: Cache[tuple[int, ...], int] = Cache()
        """The same by frame, as a bitboard."""


def _recorded(query: Callable[..., T]) -> Callable[..., T]:
    def ask(self: "_Recorder", x: int, y: int, *more: int) -> T:
        found = query(self.board, x, y, *more)
        self.looks += 1
        self.findings[x - self.origin[0], y - self.origin[1], query, *more] = found
        return found

    return ask


class _Recorder(Board):
    tile, on_map, met = _recorded(Board.tile), _recorded(Board.on_map), _recorded(Board.met)
    bears, solid, floored = _recorded(Board.bears), _recorded(Board.solid), _recorded(Board.floored)

    def __init__(self, board: Board) -> None:
        vars(self).update(vars(board))
        self.board, self.origin = board, (0, 0)
        self.findings: dict[_Probe, Hashable] = {}
        self._fitted: dict[tuple[Square, int], bool] = {}
        self.looks = 0
        """At tiles and at wall lines, of which nine count as one unit of work."""

    def fits(self, at: Square, size: int = 1) -> bool:
        """For a large body this is one finding, which has a survey of its own."""
        if size == 1:
            return Board.fits(self, at)
        if (fits := self._fitted.get((at, size))) is None:
            self.looks += 4 * size**2
            fits = self._fitted[at, size] = self.board.fits(at, size)
        self.findings[at[0] - self.origin[0], at[1] - self.origin[1], Board.fits, at[2], size] = fits
        return fits

    def walled(self, here: Column, there: Column, low: int, high: int, graze: bool = False) -> bool:
        cut, (x, y) = Board.walled(self, here, there, low, high, graze), self.origin
        if self.walls:
            self.looks += 2 + 3 * len(self.walls.beside(here))
            step = there[0] - here[0], there[1] - here[1], self.walls.like(low), self.walls.like(high), graze
            self.findings[here[0] - x, here[1] - y, Board.walled, *step] = cut
        return cut


class Survey:
    def __init__(self, board: Board, frame: Frame, cache: SurveyCache, work: Work) -> None:
        self.board, self.frame, self._cache, self._work = board, frame, cache, work
        work(40 + frame.width * frame.height // 100 + len(board.painted) // 16)
        self._recorder = _Recorder(board)
        self._kinds = self._tile_kinds()
        self._partitions: dict[_Probe, list[tuple[Hashable, int]]] = {}

    def tiles(self) -> list[Tile]:
        """Every tile that occurs in the frame."""
        known = self.board.kinds
        return tiles_in(known[k] if isinstance(k, str) else k for k in self._kinds if k != _OFF_MAP)

    def ask(
        self, name: Hashable, question: Callable[[Board, int, int], T], among: int
    ) -> Iterator[tuple[T, int]]:
        """Answers, each with some of the columns that give it. A question must not look past the frame."""
        stack: list[tuple[dict[Hashable, _Node], Hashable, int, int]] = [(self._cache.trees, name, among, 0)]
        partitions, area, visits = self._partitions, self.frame.width * self.frame.height, 0
        while stack:
            if not (visits := visits + 1) % 16:
                self._work(4 + area // 4000)
            branches, finding, columns, depth = stack.pop()
            probe, below = branches.get(finding) or branches.setdefault(
                finding, self._learn(question, columns, depth)
            )
            if probe is None:
                yield below, columns
                continue
            for finding, where in partitions.get(probe) or self._partition(probe):
                if part := columns & where:
                    stack.append((below, finding, part, depth + 1))

    def _learn(self, question: Callable[[Board, int, int], T], columns: int, depth: int) -> _Node:
        recorder = self._recorder
        recorder.origin, recorder.findings, recorder.looks = self.frame.column(columns), {}, 0
        node: _Node = None, question(recorder, *recorder.origin)
        for probe, finding in reversed(list(recorder.findings.items())[depth:]):
            node = probe, {finding: node}
        self._cache.trees.grow(30 * len(recorder.findings))
        self._work(2 + recorder.looks // 9)
        return node

    def _partition(self, probe: _Probe) -> list[tuple[Hashable, int]]:
        dx, dy, query, *more = probe
        if dx or dy:
            found = self._partitions.get((0, 0, *probe[2:])) or self._partition((0, 0, *probe[2:]))
        elif query is Board.walled:
            cut = self._cut_columns(*more)
            found = [(True, cut), (False, ~cut)]
        elif query is Board.fits:
            z, size = more
            answers = self.ask(
                probe, lambda on, x, y: Board.fits(on, (x, y, z), size), self.frame.inset(size)
            )
            room = sum(columns for fits, columns in answers if fits)
            found = [(True, room), (False, ~room)]
        else:
            alike = defaultdict[Hashable, int](int)
            for bits in filter(None, self._kinds.values()):
                alike[query(self.board, *self.frame.column(bits), *more)] |= bits
            self._work(len(self._kinds) // 9)
            found = list(alike.items())
        by = -dy * self.frame.width - dx
        partition = self._partitions[probe] = [(finding, shift(bits, by)) for finding, bits in found]
        return partition

    def _tile_kinds(self) -> dict[str | Tile | Stack, int]:
        board, frame = self.board, self.frame
        left, right = max(0, frame.x), frame.x + frame.width
        rows = (
            board.grid[y][left:right] if 0 <= y < board.height else ""
            for y in range(frame.y, frame.y + frame.height)
        )
        text = "".join((_OFF_MAP * (left - frame.x) + row).ljust(frame.width, _OFF_MAP) for row in rows)[::-1]
        zeros = dict.fromkeys(map(ord, set(text)), "0")
        kinds: dict[str | Tile | Stack, int] = {
            chr(key): int(text.translate(zeros | {key: "1"}), 2) for key in sorted(zeros)
        }
        painted: dict[Tile | Stack, list[Column]] = {}
        for column, tile in board.painted.items():
            if frame.contains(*column):
                painted.setdefault(tile, []).append(column)
        repainted: dict[str | Tile | Stack, int] = {
            tile: frame.mask(columns) for tile, columns in painted.items()
        }
        untouched = ~sum(repainted.values())
        return {kind: bits & untouched for kind, bits in kinds.items()} | repainted

    def _cut_columns(self, dx: int, dy: int, low: int, high: int, graze: int) -> int:
        """Where a thin wall or door cuts one step. Only edited columns are worked out afresh."""
        board, frame, cuts, frames = self.board, self.frame, self._cache.cuts, self._cache.frames
        assert board.walls
        step = dx, dy, low, high, graze

        def cut(on: Board, columns: Iterable[Column]) -> list[Column]:
            return [(x, y) for x, y in columns if on.walled((x, y), (x + dx, y + dy), low, high, bool(graze))]

        if (bits := frames.get(key := (*frame, *step))) is None:
            xs = range(frame.x // PATCH, (frame.x + frame.width) // PATCH + 1)
            found = []
            for patch in product(xs, range(frame.y // PATCH, (frame.y + frame.height) // PATCH + 1)):
                if (columns := cuts.get((*patch, *step))) is None:
                    self._work(len(near := board.walls.near(patch)))
                    columns = cuts.keep((*patch, *step), cut(board.unedited, near), 200 + 30 * len(near))
                found += columns
            bits = frames.keep(key, frame.mask(found), 200 + frame.width * frame.height // 8)
        edited = [column for column in board.edited if frame.contains(*column)]
        return bits & ~frame.mask(edited) | frame.mask(cut(board, edited))
