"""The step function, compiled into bitboards for a block of the board at a time."""

from collections.abc import Callable
from functools import partial
from itertools import compress

from ....events import Square, limits
from ..board import Board
from ..cache import Cache
from ..geometry import DIRECTIONS, offset, packed, shifted
from ..prices import Gait, among_creatures
from ..step import Barred, Steps, board_step, can_stay, has_room
from ..storeys import bed
from .flood import Box, Edges, Surcharges
from .survey import Frame, Survey, SurveyCache, Work, shift

_LARGEST = 1_200_000
"""The most squares in a box."""
_PATCH = 32
_COMPILE_AFTER = 8
"""So many squares of a patch are priced one by one. Past that, compiling all of it is cheaper."""

Exit = tuple[int, int, str]
"""A step's `packed` direction, its price, and what makes it difficult."""
Layer = dict[Square, dict[tuple[int, str], int]]
"""For each direction, the columns that a step leaves from, by its price and what makes it difficult."""


def _priced(gait: Gait, z: int, way: Square, board: Board, x: int, y: int) -> tuple[int, str] | None:
    edge = board_step(board, gait, (x, y, z), shifted((x, y, z), way))
    return None if isinstance(edge, Barred) else edge[1:]


class Compiler:
    """The steps within one frame, found one altitude at a time."""

    def __init__(self, board: Board, gait: Gait, frame: Frame, work: Work) -> None:
        self._gait, size = gait, gait.size
        self._survey = Survey(
            board, frame, board.unedited.derived[SurveyCache, (gait, board.tunnelled, board.ladders)], work
        )
        self._inside = frame.inset(size + 1)
        levels = [z for tile in self._survey.tiles() for z in (tile.floor, bed(tile), *tile.tunnels)] or [0]
        levels += board.levels
        self._alike = (
            range(max(levels) + 3, board.ceiling - size + 1),
            range(1 - limits.CEILING, min(levels) - size - 1),
        )
        """One layer of open air is like another, and so is one of deep ground."""
        self._layers: dict[int, Layer] = {}

    def at(self, z: int) -> Layer:
        z = self._like(z)
        if z not in self._layers:
            self._layers[z] = self._compile(z)
        return self._layers[z]

    def edges(self, low: int, high: int) -> Edges:
        """The steps between two altitudes, with their layers laid end to end."""
        edges, area = Edges(), self._survey.frame.width * self._survey.frame.height
        for altitude in range(low, high + 1):
            for way, prices in self.at(altitude).items():
                for (price, _), bits in prices.items() if low <= altitude + way[2] <= high else ():
                    masks = edges.setdefault(way, {})
                    masks[price] = masks.get(price, 0) | shift(bits, (altitude - low) * area)
        return edges

    def rests(self, z: int) -> int:
        """The columns where the gait's mode holds a body at an altitude."""
        return self._where(can_stay, self._like(z))

    def _like(self, z: int) -> int:
        return next((layers.start for layers in self._alike if z in layers), z)

    def _where(self, test: Callable[[Board, str, Square, int], bool], z: int) -> int:
        mode, size = self._gait.mode, self._gait.size - (self._gait.squeezes and test is has_room)
        answers = self._survey.ask(
            (test, z), lambda board, x, y: test(board, mode, (x, y, z), size), self._inside
        )
        return sum(columns for passed, columns in answers if passed)

    def _compile(self, z: int) -> Layer:
        gait, layer = self._gait, Layer()
        among = self._where(has_room, z)
        for way in DIRECTIONS if among else ():
            for answer, bits in self._survey.ask((z, way), partial(_priced, gait, z, way), among):
                if answer:
                    prices = layer.setdefault(way, {})
                    prices[answer] = prices.get(answer, 0) | bits
        return layer


class Masks:
    """All that has been compiled for one gait on one board. Get it from `board.derived`."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self._board, self._gait, self._margin = board, gait, gait.size + 1
        self._boxes: Cache[tuple[int, ...], Box | None] = Cache()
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
        block = 4 if radius <= 16 else 8 if radius <= 32 else 32
        key = at[0] // block * block, at[1] // block * block, at[2], block, radius, budget, *altitudes
        try:
            return self._boxes[key]
        except KeyError:
            box = self._compile_box(key, work)
            return self._boxes.keep(key, box, 3 * box.bits if box else 200)

    def _compile_box(self, key: tuple[int, ...], work: Work) -> Box | None:
        board, margin = self._board, self._margin
        x, y, z, block, radius, budget, *altitudes = key
        left, top = max(0, x - radius + 1) - margin, max(0, y - radius + 1) - margin
        right, bottom = min(board.width, x + block + radius - 1), min(board.height, y + block + radius - 1)
        frame = Frame(left, top, right + margin - left, bottom + margin - top)
        if (area := frame.width * frame.height) > _LARGEST:
            return None
        if board is not board.unedited and not any(frame.contains(*column) for column in board.edited):
            return board.unedited.derived[Masks, self._gait].box((x, y, z), radius, budget - 1, work, key[6:])
        compiler = Compiler(board, self._gait, frame, work)
        low, high = altitudes or (_furthest(compiler, z, dz, budget) for dz in (-1, 1))
        if area * (high - low + 1) > _LARGEST:
            return None
        edges = compiler.edges(low, high)
        if any(0 in prices for prices in edges.values()):
            return None  # A free step would have to spread within one front.
        rests = (compiler.rests(z) << (z - low) * area for z in range(low, high + 1) if altitudes)
        return Box(frame, margin, low, high, edges, sum(rests))

    def surcharges(self, box: Box, work: Work) -> Surcharges:
        """What each square of one of its boxes costs more to enter, if a creature makes it difficult."""
        if box.surcharges is None:
            compiler = Compiler(self._board, among_creatures(self._gait), box.frame, work)
            box.surcharges = box.compared_with(compiler.edges(box.low, box.high))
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
        layer = Compiler(self._board, self._gait, frame, work).at(z)
        steps = [(packed(way), *priced) for way, prices in layer.items() for priced in prices]
        digits = [f"{bits:0{side**2}b}"[::-1] for prices in layer.values() for bits in prices.values()]
        patterns = list(map("".join, zip(*digits, strict=True))) or [""] * side**2
        shared = {pattern: tuple(compress(steps, map(int, pattern))) for pattern in set(patterns)}
        return [shared[pattern] for pattern in patterns]


def _furthest(compiler: Compiler, z: int, dz: int, budget: int) -> int:
    """The last altitude, up or down, that the cheapest steps in that direction could pay for."""
    while True:
        prices = [price for way, found in compiler.at(z).items() if way[2] == dz for price, _ in found]
        if not prices or (budget := budget - min(prices)) < 0:
            return z
        z += dz
