"""All that has been compiled for a gait: boxes to flood, and each square's exits."""

from itertools import compress

from ....events import Square, limits
from ..board import Board
from ..cache import Cache
from ..geometry import offset, packed
from ..prices import Gait, among_creatures
from ..step import Steps
from .bends import Bends
from .box import Box, Surcharges
from .compiler import Compiled, Compiler
from .frame import Frame
from .survey import Work

_LARGEST = 1_200_000
"""The most squares in a box."""
_ACROSS, _DOWN = 16, 32
"""The block of squares whose surroundings are compiled together."""
_PATCH = 32
_COMPILE_AFTER = 8
"""So many squares of a patch are priced one by one. Past that, compiling all of it is cheaper."""

Exit = tuple[int, int, str]
"""A step's `packed` direction, its price, and what makes it difficult."""


class Masks:
    """All that has been compiled for one gait on one board. Get it from `board.derived`."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self._board, self._gait, self._margin = board, gait, gait.size + 1
        self._compiled: Cache[Frame, Compiled] = Cache()
        self._boxes: Cache[tuple[object, ...], Box | None] = Cache()
        self._bends: Cache[int, Bends | None] = Cache()
        self._patches: Cache[Square, list[tuple[Exit, ...]]] = Cache()
        self._squares: Cache[Square, dict[Square, tuple[Exit, ...]]] = Cache()
        self._air = range(board.highest + 3, board.ceiling - gait.size + 1)

    def box(
        self, at: Square, radius: int, budget: int, work: Work, altitudes: tuple[int, ...] = ()
    ) -> Box | None:
        """The steps within some squares of a column, at the altitudes that a budget can reach.

        None if they cannot be flooded. Both figures are rounded up, so that boxes are used again. Given its
        lowest and highest `altitudes`, it is laid out like those of other gaits, and has footholds.
        """
        radius, budget = -(-radius // 4) * 4, -(-budget // 8) * 8 + 1
        rows = 4 if radius <= 16 else 8 if radius <= 32 else 32
        key = at[0] // _ACROSS, at[1] // rows, at[2], radius, budget, *altitudes
        try:
            return self._boxes[key]
        except KeyError:
            frame, outer = (self._frame(at, radius, down) for down in (rows, _DOWN))
            return self._boxes.keep(key, self._box(frame, outer, at[2], budget, altitudes, work), 200)

    def _frame(self, at: Square, radius: int, down: int) -> Frame:
        """What lies within a radius of a square's block."""
        (x, width), (y, height) = (
            _stretch(at[0] // _ACROSS * _ACROSS, _ACROSS, radius, self._board.width),
            _stretch(at[1] // down * down, down, radius, self._board.height),
        )
        return Frame(x - self._margin, y - self._margin, width + 2 * self._margin, height + 2 * self._margin)

    def _box(
        self, frame: Frame, outer: Frame, z: int, budget: int, altitudes: tuple[int, ...], work: Work
    ) -> Box | None:
        """It is some of the rows of an `outer` frame, which is compiled once for all its boxes."""
        board = self._board
        if frame.area > _LARGEST:
            return None
        if board is not board.unedited and not any(frame.contains(*column) for column in board.edited):
            masks: Masks = board.unedited.derived[Masks, self._gait]
            return masks._box(frame, outer, z, budget, altitudes, work)
        compiler = self._compiler(outer, work)
        low, high = altitudes or (compiler.furthest(z, dz, budget) for dz in (-1, 1))
        if (bits := frame.area * (high - low + 1)) > _LARGEST:
            return None
        if (box := self._boxes.get(key := (frame, low, high, bool(altitudes)))) is None:
            edges = compiler.edges(frame, low, high)
            if any(0 in prices for prices in edges.values()):
                return None  # A free step would have to spread within one front.
            rests = compiler.rests(frame, low, high) if altitudes else 0
            box = self._boxes.keep(key, Box(frame, self._margin, low, high, edges, rests), 5000 + 12 * bits)
        return box

    def _compiler(self, frame: Frame, work: Work) -> Compiler:
        known = self._compiled.get(frame) or self._compiled.keep(frame, Compiled(), 10_000 + 12 * frame.area)
        return Compiler(self._board, self._gait, frame, work, known)

    def bends(self, z: int, work: Work) -> Bends | None:
        """The whole map's, at an altitude that no step leaves, if they are few enough to be of use."""
        try:
            return self._bends[z]
        except KeyError:
            frame = self._frame((0, 0, z), limits.MAP_SIDE, 1)
        if frame.area > _LARGEST:
            return None
        level = not any(dz for _, _, dz in self._compiler(frame, work).at(z))
        if level and (box := self._box(frame, frame, z, 0, (), work)):
            work(100 + box.bits // 100)
            if (bends := Bends(box)).are_few:
                return self._bends.keep(z, bends, 20_000 + 12 * box.bits)
        return self._bends.keep(z, None, 200)

    def surcharges(self, box: Box, work: Work) -> Surcharges:
        """What each square of one of its boxes costs more to enter, if a creature makes it difficult."""
        if box.surcharges is None:
            compiler = Compiler(self._board, among_creatures(self._gait), box.frame, work, Compiled())
            box.surcharges = box.compared_with(compiler.edges(box.frame, box.low, box.high))
        return box.surcharges

    def exits(self, here: Square, work: Work) -> tuple[Exit, ...]:
        """The steps out of one square, for a search that goes square by square."""
        (x, y, z), margin = here, self._margin
        patch = x // _PATCH, y // _PATCH, self._air.start if z in self._air else z
        if compiled := self._patches.get(patch):
            return compiled[(y % _PATCH + margin) * (_PATCH + 2 * margin) + x % _PATCH + margin]
        squares = self._squares.get(patch) or self._squares.keep(patch, {}, 10_000)
        if here not in squares:
            work(20 + 10 * self._gait.size**2)
            edges = self._board.derived[Steps, self._gait].exits(here)
            squares[here] = tuple((packed(offset(here, to)), price, cause) for to, price, cause in edges)
            if len(squares) >= _COMPILE_AFTER:
                self._patches.keep(patch, self._compile_patch(patch, work), 60_000)
        return squares[here]

    def _compile_patch(self, patch: Square, work: Work) -> list[tuple[Exit, ...]]:
        """Each square's exits, row by row. Squares that have the same ones share them."""
        (x, y, z), margin, side = patch, self._margin, _PATCH + 2 * self._margin
        work(300)
        frame = Frame(x * _PATCH - margin, y * _PATCH - margin, side, side)
        layer = Compiler(self._board, self._gait, frame, work, Compiled()).at(z)
        steps = [(packed(way), *priced) for way, prices in layer.items() for priced in prices]
        digits = [f"{bits:0{side**2}b}"[::-1] for prices in layer.values() for bits in prices.values()]
        patterns = list(map("".join, zip(*digits, strict=True))) or [""] * side**2
        shared = {pattern: tuple(compress(steps, map(int, pattern))) for pattern in set(patterns)}
        return [shared[pattern] for pattern in patterns]


def _stretch(start: int, block: int, radius: int, side: int) -> tuple[int, int]:
    """The start and length of a block and its surroundings; or the whole side, if they cover most of it."""
    first, end = max(0, start - radius + 1), min(side, start + block + radius - 1)
    return (0, side) if 3 * (end - first) >= 2 * side else (first, end - first)
