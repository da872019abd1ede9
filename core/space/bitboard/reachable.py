"""A flood's fronts, read as a mapping from squares to their costs."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import lru_cache, reduce
from itertools import chain, compress, repeat
from operator import itemgetter, or_

from ....events import Number, Square
from ..cache import Cache
from ..geometry import Metric
from .box import Box
from .frame import Frame, repeated

MAX_FRONTS = 255
"""A front's number must fit in a byte."""

_LAYERS: Cache[tuple[Frame, int], list[Square]] = Cache()


class Reachable(Mapping[Square, Number]):
    """The squares are listed only when they are asked for."""

    def __init__(self, box: Box, fronts: list[int], taken: int, metric: Metric, spent: int) -> None:
        self._box, self._fronts, self._free = box, fronts, ~(taken | fronts[0])
        self._costs = _costs(metric, spent, len(fronts))
        self._listed: dict[Square, Number] | None = None

    def __getitem__(self, square: Square) -> Number:
        try:
            if self._listed is not None:
                return self._listed[square]
            bit = self._box.bit(square) & self._free
        except (TypeError, ValueError):
            raise KeyError(square) from None
        for ticks, front in enumerate(self._fronts):
            if front & bit:
                return self._costs[ticks]
        raise KeyError(square)

    def __len__(self) -> int:
        return (reduce(or_, self._fronts) & self._free).bit_count()

    def __iter__(self) -> Iterator[Square]:
        return iter(self._dict())

    def items(self) -> ItemsView[Square, Number]:
        return _Items(self)

    def values(self) -> ValuesView[Number]:
        return self._dict().values()

    def __repr__(self) -> str:
        return repr(self._dict())

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (self._dict(),)

    def _dict(self) -> dict[Square, Number]:
        if self._listed is None:
            self._listed = dict(self._pairs())
        return self._listed

    def _pairs(self) -> Iterator[tuple[Square, Number]]:
        """With the ticks spelt out as a byte for each square, C does all the scanning."""
        box, (first, ticks) = self._box, _numbered(self._fronts, self._free)
        above, skipped = divmod(first, box.frame.area)
        highest = (first + len(ticks) - 1) // box.frame.area
        layers = [_layer(box.frame, box.low + z) for z in range(above, highest + 1)]
        squares = chain(layers[0][skipped : skipped + len(ticks)], *layers[1:])
        costs = itemgetter(*ticks.translate(None, b"\0"), 0, 0)(self._costs)  # Two or more make a tuple.
        return zip(compress(squares, ticks), costs, strict=False)


class _Items(ItemsView[Square, Number]):
    _mapping: Reachable

    def __iter__(self) -> Iterator[tuple[Square, Number]]:
        return self._mapping._pairs()


@lru_cache(maxsize=1024)
def _costs(metric: Metric, spent: int, fronts: int) -> list[Number]:
    return [metric.between(spent, spent + ticks) for ticks in range(fronts)]


def _layer(frame: Frame, z: int) -> list[Square]:
    """The squares of a frame at one altitude, in the order of their bits."""
    if (squares := _LAYERS.get((frame, z))) is None:
        xs, ys = range(frame.x, frame.x + frame.width), range(frame.y, frame.y + frame.height)
        rows = (zip(xs, repeat(y), repeat(z)) for y in ys)
        squares = _LAYERS.keep((frame, z), list(chain.from_iterable(rows)), 80 * frame.area)
    return squares


def _numbered(fronts: list[int], among: int) -> tuple[int, bytes]:
    """The first bit in any front; and from there on, a byte for each bit with the number of its front."""
    digits = []  # For each binary digit, the squares whose number has it.
    while odd := fronts[1::2]:
        digits.append(reduce(or_, odd) & among)
        fronts = list(map(or_, fronts[::2], [*odd, 0]))
    first = (fronts[0] & -fronts[0]).bit_length() - 1
    blocks = ((length := fronts[0].bit_length() - first) + 7) // 8
    rows = bytearray(8 * blocks)
    for place, digit in enumerate(digits):
        rows[place::8] = (digit >> first).to_bytes(blocks, "little")
    # Eight bytes are now the digits of eight squares. Transposed as 8 × 8 bits, they are their numbers.
    bits = int.from_bytes(rows, "little")
    for by, mask in _swaps(blocks.bit_length()):
        moved = (bits ^ bits >> by) & mask
        bits ^= moved | moved << by
    return first, bits.to_bytes(length, "little")


@lru_cache
def _swaps(power: int) -> list[tuple[int, int]]:
    """What transposes up to 2 ** `power` blocks: how far each swap goes, and the bits that make it."""
    swaps = (7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)
    return [(by, repeated(mask, 64, 1 << power)) for by, mask in swaps]
