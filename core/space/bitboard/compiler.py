"""The step function, compiled into a bitboard for each direction and price."""

from collections.abc import Callable
from functools import cached_property, partial

from ....events import Square, limits
from ..board import Board
from ..geometry import DIRECTIONS, shifted
from ..prices import Gait
from ..step import Barred, board_step, can_stay, can_stay_squeezed, has_room, may_end
from ..storeys import bed
from .box import Edges
from .frame import Frame, shift
from .survey import Survey, Work

Layer = dict[Square, dict[tuple[int, str], int]]
"""For each direction, the columns that a step leaves from, by its price and what makes it difficult."""
_Test = Callable[[Board, Gait, Square], bool]


def _has_room(board: Board, gait: Gait, at: Square) -> bool:
    return has_room(board, gait.mode, at, gait.size - gait.squeezes)


def _holds(board: Board, gait: Gait, at: Square) -> bool:
    if gait.mode == "dig" and not has_room(board, gait.mode, at, gait.size):
        return False  # Nobody squeezes to dig.
    return (can_stay_squeezed if gait.squeezes else can_stay)(board, gait.mode, at, gait.size)


def _priced(gait: Gait, z: int, way: Square, board: Board, x: int, y: int) -> tuple[int, str] | None:
    edge = board_step(board, gait, (x, y, z), shifted((x, y, z), way))
    return None if isinstance(edge, Barred) else edge[1:]


class Compiled:
    """What is known of one frame."""

    def __init__(self) -> None:
        self.alike: tuple[range, ...] = ()
        """One layer of open air is like another, and so is one of deep ground."""
        self.layers: dict[int, Layer] = {}
        self.columns: dict[tuple[_Test, int], int] = {}


class Compiler:
    """The steps within one frame, found one altitude at a time."""

    def __init__(self, board: Board, gait: Gait, frame: Frame, work: Work, known: Compiled) -> None:
        self._board, self._gait, self._frame, self._work, self._known = board, gait, frame, work, known
        if not known.alike:
            levels = [z for tile in self._survey.tiles() for z in (tile.floor, bed(tile), *tile.tunnels)] or [
                0
            ]
            levels += board.levels
            known.alike = (
                range(max(levels) + 3, board.ceiling - gait.size + 1),
                range(1 - limits.CEILING, min(levels) - gait.size - 1),
            )

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self._board, self._frame, self._gait, self._work)

    def at(self, z: int) -> Layer:
        if (z := self._like(z)) not in self._known.layers:
            self._known.layers[z] = self._compile(z)
        return self._known.layers[z]

    def edges(self, rows: Frame, low: int, high: int) -> Edges:
        """The steps out of some of the frame's rows, between two altitudes, with their layers end to end."""
        edges, above, inside = Edges(), self._above(rows), rows.inset(self._gait.size + 1)
        for z in range(low, high + 1):
            lift = (z - low) * rows.area
            for way, prices in self.at(z).items():
                for (price, _), bits in prices.items() if low <= z + way[2] <= high else ():
                    if bits := bits >> above & inside:
                        masks = edges.setdefault(way, {})
                        masks[price] = masks.get(price, 0) | bits << lift
        return edges

    def rests(self, rows: Frame, low: int, high: int) -> int:
        """Where the gait's mode holds a body, laid out in the same way."""
        above, inside = self._above(rows), rows.inset(self._gait.size + 1)
        layers = (self._where(_holds, z) >> above & inside for z in range(low, high + 1))
        return sum(layer << n * rows.area for n, layer in enumerate(layers))

    def furthest(self, z: int, dz: int, budget: int) -> int:
        """The last altitude, up or down, that the cheapest steps in that direction could pay for."""
        while True:
            prices = [price for way, found in self.at(z).items() if way[2] == dz for price, _ in found]
            if not prices or (budget := budget - min(prices)) < 0:
                return z
            z += dz

    def _above(self, rows: Frame) -> int:
        return (rows.y - self._frame.y) * rows.width

    def _like(self, z: int) -> int:
        air, ground = self._known.alike
        return air.start if z in air else ground.start if z in ground else z

    def _where(self, test: _Test, z: int) -> int:
        known, gait, z = self._known.columns, self._gait, self._like(z)
        if (test, z) not in known:
            answers = self._survey.ask(
                (test, z), lambda board, x, y: test(board, gait, (x, y, z)), self._frame.inset(gait.size)
            )
            known[test, z] = sum(columns for passed, columns in answers if passed)
        return known[test, z]

    def _compile(self, z: int) -> Layer:
        gait, frame, layer = self._gait, self._frame, Layer()
        starts = self._where(_has_room, z) & frame.inset(gait.size + 1)
        ends = {dz: self._where(may_end, z + dz) for dz in (-1, 0, 1)} if starts else {}
        for way in DIRECTIONS if starts else ():
            if among := starts & shift(ends[way[2]], -way[1] * frame.width - way[0]):
                for answer, bits in self._survey.ask((z, way), partial(_priced, gait, z, way), among):
                    if answer:
                        prices = layer.setdefault(way, {})
                        prices[answer] = prices.get(answer, 0) | bits
        return layer
