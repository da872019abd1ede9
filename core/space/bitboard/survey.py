"""Answers one question about the board for every column of a rectangle at once, as bitboards.

The question is asked at one column, on a board that records what it looks at. Every column with
the same surroundings must get the same answer, and they are all found by a few `&`s. What is
learnt is kept as a decision tree, so the rules stay in the question and none is restated here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import Any, TypeVar

from ....events import Column, Square, Tile
from ..board import Board
from ..cache import Cache
from ..crossings import WAYS
from ..storeys import Stack, tiles_in
from ..walls import PATCH
from .frame import Frame, shift

T = TypeVar("T")

Work = Callable[[int], None]
"""It is told of work as it is done, and raises to stop it."""

_Probe = tuple[Any, ...]
"""An offset from the column asked about, the method that was called there, and its other arguments."""
_Node = tuple[_Probe | None, Any]
"""A probe and the node for each of its findings; or None and the answer."""

_OFF_MAP = "\0"


_TREES: Cache[Hashable, dict[Hashable, _Node]] = Cache()
"""What has been learnt, by subject and by all that a question may read of a board without being recorded."""


class _Cuts(Cache[tuple[int, ...], int]):
    """By frame and step, the columns where a board's thin walls and doors stop it."""

    def __init__(self, *_: object) -> None:
        super().__init__()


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
            self.looks += 2 + len(self.walls.cutting(here, there))
            step = there[0] - here[0], there[1] - here[1], self.walls.like(low), self.walls.like(high), graze
            self.findings[here[0] - x, here[1] - y, Board.walled, *step] = cut
        return cut


class Survey:
    def __init__(self, board: Board, frame: Frame, subject: Hashable, work: Work) -> None:
        """Within one `subject`, questions that have the same name must be the same."""
        self.board, self.frame, self._work = board, frame, work
        heights = board.ceiling, board.storeys, board.walls and tuple(board.walls.levels)
        key = subject, heights, board.tunnelled, board.ladders
        self._trees = _TREES.get(key) or _TREES.keep(key, {}, 1000)
        work(40 + frame.area // 100 + len(board.painted) // 16)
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
        stack: list[tuple[dict[Hashable, _Node], Hashable, int, int]] = [(self._trees, name, among, 0)]
        partitions, area, visits = self._partitions, self.frame.area, 0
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
        _TREES.grow(30 * len(recorder.findings))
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
        """Where a thin wall or door stops one step. Only edited columns are worked out afresh."""
        board, frame, bare = self.board, self.frame, self.board.unedited
        if (dx, dy) not in WAYS:
            return shift(self._cut_columns(-dx, -dy, low, high, graze), -dy * frame.width - dx)
        known, key = bare.derived[_Cuts, None], (*frame, dx, dy, low, high, graze)
        if (bits := known.get(key)) is None:
            bits = known.keep(
                key, frame.mask(self._stopped((dx, dy), low, high, graze)), 200 + frame.area // 8
            )
        if not board.edits.doors:
            return bits
        edited = [column for column in board.edited if frame.contains(*column)]
        stopped = [
            (x, y) for x, y in edited if board.walled((x, y), (x + dx, y + dy), low, high, bool(graze))
        ]
        return bits & ~frame.mask(edited) | frame.mask(stopped)

    def _stopped(self, way: Column, low: int, high: int, graze: int) -> Iterator[Column]:
        (left, top, width, height), walls, doors = (
            self.frame,
            self.board.walls,
            self.board.unedited.open_doors,
        )
        assert walls
        xs, ys = (range(n // PATCH, (n + side) // PATCH + 1) for n, side in ((left, width), (top, height)))
        for patch in product(xs, ys):
            cuts = walls.cuts(patch, way, self._work)
            self._work(len(cuts) // 8)
            yield from (at for at, cut in cuts.items() if walls.stop(cut, doors, bool(graze), low, high))
