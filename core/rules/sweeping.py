"""Compiles the step function into masks, a block of the board at a time, for the fast search."""

from collections.abc import Callable
from functools import partial

from ...events import limits
from ...events.values import Square
from ..space.board import Board, bed
from ..space.geometry import DIRECTIONS, shifted
from ..space.survey import Frame, Lore, Survey, Work, shift
from ..space.wavefront import Box, Edges
from .stepping import Barred, Gait, Ground, ground_for, has_room, holds, step

_BITS_KEPT = 8_000_000
"""For one gait on one board. Each bit of a box stands for some twenty bits of masks."""
_LARGEST = 1_200_000

Sweep = dict[Square, dict[tuple[int, str], int]]
"""For each direction, the columns that a step leaves from, by its price and what makes it difficult."""


def _priced(gait: Gait, z: int, way: Square, board: Board, x: int, y: int) -> tuple[int, str] | None:
    edge = step(board, gait, (x, y, z), shifted((x, y, z), way))
    return None if isinstance(edge, Barred) else edge[1:]


class Sweeper:
    """The steps within one frame, found one altitude at a time."""

    def __init__(self, ground: Ground, frame: Frame, work: Work) -> None:
        board, self._gait, self.frame = ground.board, ground.gait, frame
        lore = ground_for(board.pristine, ground.gait).compiled.setdefault((Lore, board.tunnelled), Lore())
        self._survey = Survey(board, frame, lore, work)
        self._inside = frame.inset(ground.gait.size + 1)
        levels = [z for tile in self._survey.tiles() for z in (tile.floor, bed(tile), *tile.tunnels)] or [0]
        size = ground.gait.size
        self._alike = (
            range(max(levels) + 3, board.ceiling - size + 1),
            range(1 - limits.CEILING, min(levels) - size - 1),
        )
        """One layer of open air is like another, and so is one of deep ground."""
        self._sweeps: dict[int, Sweep] = {}

    def at(self, z: int) -> Sweep:
        z = self.like(z)
        if z not in self._sweeps:
            self._sweeps[z] = self._sweep(z)
        return self._sweeps[z]

    def rests(self, z: int) -> int:
        """The columns where the gait's mode holds a body at an altitude."""
        return self._where(holds, self.like(z))

    def like(self, z: int) -> int:
        return next((layers.start for layers in self._alike if z in layers), z)

    def _where(self, test: Callable[[Board, str, Square, int], bool], z: int) -> int:
        mode, size = self._gait.mode, self._gait.size
        answers = self._survey.ask(
            (test, z), lambda board, x, y: test(board, mode, (x, y, z), size), self._inside
        )
        return sum(columns for passed, columns in answers if passed)

    def _sweep(self, z: int) -> Sweep:
        gait, sweep = self._gait, Sweep()
        among = self._where(has_room, z)
        for way in DIRECTIONS if among else ():
            for answer, bits in self._survey.ask((z, way), partial(_priced, gait, z, way), among):
                if answer:
                    prices = sweep.setdefault(way, {})
                    prices[answer] = prices.get(answer, 0) | bits
        return sweep


def box_around(
    ground: Ground, at: Square, radius: int, budget: int, work: Work, altitudes: tuple[int, ...] = ()
) -> Box | None:
    """A box of the steps within some squares of a column, at the altitudes that a budget can reach.

    None where only the plain search will do. Both figures are rounded up, so that boxes are used again.
    Given its lowest and highest `altitudes`, it is laid out like those of other gaits, and has footholds.
    """
    radius, budget = -(-radius // 4) * 4, -(-budget // 8) * 8 + 1
    block = 4 if radius <= 16 else 8 if radius <= 32 else 32
    return _kept_box(
        ground,
        (at[0] // block * block, at[1] // block * block, at[2], block, radius, budget, *altitudes),
        work,
    )


def _kept_box(ground: Ground, key: tuple[int, ...], work: Work) -> Box | None:
    compiled = ground.compiled
    try:
        box: Box | None = compiled[key]
    except KeyError:
        box = _box(ground, key, work)
        kept = compiled.get(Box, 0) + (box.bits if box else 1)
        if kept > _BITS_KEPT:
            compiled.clear()
        compiled.update({key: box, Box: kept if kept <= _BITS_KEPT else 0})
    return box


def _box(ground: Ground, key: tuple[int, ...], work: Work) -> Box | None:
    board, gait = ground.board, ground.gait
    x, y, z, block, radius, budget, *altitudes = key
    margin = gait.size + 1
    left, top = max(0, x - radius + 1) - margin, max(0, y - radius + 1) - margin
    right, bottom = min(board.width, x + block + radius - 1), min(board.height, y + block + radius - 1)
    frame = Frame(left, top, right + margin - left, bottom + margin - top)
    if frame.width * frame.height > _LARGEST:
        return None
    if board is not board.pristine and not any(frame.holds(*column) for column in board.edited):
        return _kept_box(ground_for(board.pristine, gait), key, work)
    sweeper = Sweeper(ground, frame, work)
    low, high = altitudes or (_furthest(sweeper, z, dz, budget) for dz in (-1, 1))
    if frame.width * frame.height * (high - low + 1) > _LARGEST:
        return None
    edges, layer = Edges(), frame.width * frame.height
    for altitude in range(low, high + 1):
        for way, prices in sweeper.at(altitude).items():
            for (price, _), bits in prices.items() if low <= altitude + way[2] <= high else ():
                if not price:
                    return None  # A free step would have to spread within one front.
                masks = edges.setdefault(way, {})
                masks[price] = masks.get(price, 0) | shift(bits, (altitude - low) * layer)
    rests = (sweeper.rests(z) << (z - low) * layer for z in range(low, high + 1) if altitudes)
    return Box(frame, margin, low, high, edges, sum(rests))


def _furthest(sweeper: Sweeper, z: int, dz: int, budget: int) -> int:
    """The last altitude, up or down, that the cheapest steps in that direction could pay for."""
    while True:
        prices = [price for way, found in sweeper.at(z).items() if way[2] == dz for price, _ in found]
        if not prices or (budget := budget - min(prices)) < 0:
            return z
        z += dz
