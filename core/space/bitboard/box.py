"""The steps within a part of the board, as bitboards, and how a whole front takes them at once."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from itertools import combinations, product
from operator import or_
from typing import NamedTuple

from ....events import Square
from .frame import Frame, repeated, shift

Edges = dict[Square, dict[int, int]]
"""For each direction and price, the squares that such a step leaves from."""
Step = tuple[int, int, int]
"""The same as a shift, a price, and the squares."""

_Fan = dict[int, tuple[int, int]]
"""Like steps, such as the four straight ones: for each shift, the squares that take it, and those barred."""
_Arrival = tuple[int, int, int]
"""A shift up or down, a price, and the squares entered at it."""
_Move = tuple[int, int, tuple[int, ...] | None, list[_Arrival]]
"""A fan as two shifts and their opposites, the squares that take each of the four, and where it arrives."""


class Surcharges(NamedTuple):
    by_ticks: dict[int, int]
    """The squares that cost so many ticks more, from every direction."""
    uneven: int
    """Those for which it depends on the direction."""
    steps: list[Step]
    """All steps, at the dearer prices."""


class Box:
    """The steps within a frame, between two altitudes. None leaves from within `margin` of the edge."""

    def __init__(self, frame: Frame, margin: int, low: int, high: int, edges: Edges, rests: int = 0) -> None:
        self.frame, self.low, self.high = frame, low, high
        self.edges, self._layer = edges, frame.area
        self._bounds = *frame, low, high  # A plain tuple is the quickest to unpack.
        self.bits = self._layer * (high - low + 1)
        self.everywhere = (1 << self.bits) - 1
        self.rim = self.everywhere ^ repeated(frame.inset(margin), self._layer, high - low + 1)
        """The margin. No budget that the box is made for pays for a step out of it."""
        self.steps = self._steps(edges)
        self.surcharges: Surcharges | None = None
        self.sources = reduce(or_, (bits for _, _, bits in self.steps), 0)
        self.footholds = rests & self.sources
        """Where a mover could take up this gait, and go on."""
        prices = [price for _, price, _ in self.steps] or [1]
        self.cheapest, self.dearest = min(prices), max(prices)

    def _steps(self, edges: Edges) -> list[Step]:
        return [(self.offset(way), *priced) for way, prices in edges.items() for priced in prices.items()]

    @cached_property
    def spread(self) -> Callable[[list[int], int, int], None]:
        """Given the fronts, a number of ticks and the squares reached in so many, it adds where they lead."""
        return _spreader([(*self._unrolled(fan), arrivals) for fan, arrivals in self._fans(self.edges)])

    @cached_property
    def _exact(self) -> int:
        """The squares that a front may hold, and step out of."""
        entered = reduce(or_, (shift(bits, by) for by, _, bits in self.steps), 0)
        return (self.sources | entered) & ~self.rim

    def compared_with(self, dearer: Edges) -> Surcharges:
        """The same steps at other prices, as what each square costs more to enter."""
        entered, steps = dict[int, int](), self._steps(dearer)
        for (by, price, bits), (its_by, its_price, its_bits) in product(self.steps, steps):
            if by == its_by and (both := bits & its_bits):
                entered[its_price - price] = entered.get(its_price - price, 0) | shift(both, by)
        uneven = reduce(or_, (a & b for a, b in combinations(entered.values(), 2)), 0)
        by_ticks = {ticks: squares & ~uneven for ticks, squares in entered.items() if ticks}
        return Surcharges(by_ticks, uneven, steps)

    def _fans(self, edges: Edges) -> list[tuple[_Fan, list[_Arrival]]]:
        """Steps up, along and down share one level spread, where their masks agree."""
        fans: list[tuple[_Fan, list[_Arrival]]] = []
        for dz, group in self._groups(edges):
            arrivals = self._arrivals(edges, group)
            fan = self._fan(edges, group, reduce(or_, arrivals.values()))
            shared = next((entry for entry in fans if _agree(entry[0], fan)), None)
            if shared is None:
                fans.append(shared := (fan, []))
            for by, (ones, zeros) in fan.items():
                shared[0][by] = shared[0][by][0] | ones, shared[0][by][1] | zeros
            shared[1].extend((dz * self._layer, price, entered) for price, entered in arrivals.items())
        return fans

    def _unrolled(self, fan: _Fan) -> tuple[int, int, tuple[int, ...] | None]:
        """A fan as shifts ±a and ±b: ±1 and ±width, if straight. With no square barred, it needs no masks."""
        width = self.frame.width
        a, b = next(
            pair for pair in ((0, 0), (1, width), (width - 1, width + 1)) if abs(next(iter(fan))) in pair
        )
        if all(by in fan and not fan[by][1] for by in (a, -a, b, -b)):
            return a, b, None
        return a, b, tuple(fan[by][0] if by in fan else 0 for by in (a, -a, b, -b))

    def offset(self, way: Square) -> int:
        return way[2] * self._layer + way[1] * self.frame.width + way[0]

    def _groups(self, edges: Edges) -> Iterator[tuple[int, list[Square]]]:
        """Like directions are spread together, wherever the square entered alone sets their price."""
        groups: dict[tuple[int, int], list[Square]] = {}
        for way in edges:
            groups.setdefault((way[2], abs(way[0]) + abs(way[1])), []).append(way)
        for (dz, _), group in groups.items():
            arrivals = self._arrivals(edges, group).values()
            if sum(arrivals) == reduce(or_, arrivals):
                yield dz, group
            else:
                yield from ((dz, [way]) for way in group)

    def _arrivals(self, edges: Edges, group: list[Square]) -> dict[int, int]:
        arrivals: dict[int, int] = {}
        for way in group:
            for price, bits in edges[way].items():
                arrivals[price] = arrivals.get(price, 0) | shift(bits, self.offset(way))
        return arrivals

    def _fan(self, edges: Edges, group: list[Square], entered: int) -> _Fan:
        """A square whose neighbour can never be entered may take the shift or not, as is convenient."""
        fan = {}
        for way in group:
            ones = reduce(or_, edges[way].values())
            zeros = shift(entered, -self.offset(way)) & self._exact & ~ones
            fan[self.offset((way[0], way[1], 0))] = ones, zeros
        return fan

    def index(self, square: Square) -> int | None:
        x, y, z = square
        left, top, width, height, low, high = self._bounds
        if 0 <= x - left < width and 0 <= y - top < height and low <= z <= high:
            return ((z - low) * height + y - top) * width + x - left
        return None

    def square(self, index: int) -> Square:
        z, column = divmod(index, self._layer)
        y, x = divmod(column, self.frame.width)
        return x + self.frame.x, y + self.frame.y, z + self.low

    def cuboid(self, first: Square, last: Square) -> int:
        """The squares from one corner to another."""
        left, top, width, height = self.frame
        xs, ys, zs = (
            range(max(0, start - origin), min(size, end - origin + 1))
            for start, end, origin, size in zip(
                first, last, (left, top, self.low), (width, height, self.high - self.low + 1), strict=True
            )
        )
        layer = repeated((1 << len(xs)) - 1, width, len(ys)) << ys.start * width + xs.start
        return repeated(layer, self._layer, len(zs)) << zs.start * self._layer

    def cube(self, at: Square, before: int, after: int) -> int:
        """The squares from so many before one to so many after it, along each axis."""
        (x, y, z), (left, top, width, height) = at, self.frame
        if not (before <= x - left < width - after and before <= y - top < height - after):
            return self.cuboid((x - before, y - before, z - before), (x + after, y + after, z + after))
        whole = _cube(before + 1 + after, width, self._layer)
        return (
            shift(whole, self.offset((x - before - left, y - before - top, z - before - self.low)))
            & self.everywhere
        )

    def bit(self, square: Square) -> int:
        """0 for a square outside the box."""
        return 0 if (index := self.index(square)) is None else 1 << index

    def mask(self, squares: Iterable[Square]) -> int:
        left, top, width, height, low, high = self._bounds
        octets = bytearray(self.bits // 8 + 1)
        for x, y, z in squares:
            if 0 <= x - left < width and 0 <= y - top < height and low <= z <= high:
                index = ((z - low) * height + y - top) * width + x - left
                octets[index >> 3] |= 1 << (index & 7)
        return int.from_bytes(octets, "little")


@lru_cache(maxsize=64)
def _cube(side: int, width: int, layer: int) -> int:
    return repeated(repeated((1 << side) - 1, width, side), layer, side)


def _spreader(moves: list[_Move]) -> Callable[[list[int], int, int], None]:
    def anywhere(fronts: list[int], ticks: int, front: int) -> None:
        for a, b, masks, arrivals in moves:
            spread = front
            if masks:
                up_a, down_a, up_b, down_b = masks
                spread = (front & up_a) << a | (front & down_a) >> a
                spread |= (front & up_b) << b | (front & down_b) >> b
            elif a:  # Two doublings make all four shifts.
                spread |= spread << b - a
                spread = (spread | spread << b + a) >> b
            for lift, price, entered in arrivals:
                lifted = spread if not lift else spread << lift if lift > 0 else spread >> -lift
                fronts[ticks + price] |= lifted & entered

    match moves:
        case [(1, row, walls, straight), (a, b, (up_a, down_a, up_b, down_b), diagonal)] if (
            (a, b) == (row - 1, row + 1) and _are_simple(straight) and _are_simple(diagonal)
        ):
            (_, price1, entered1), (_, price2, entered2), *_ = *straight, (0, 0, 0)
            (_, price3, entered3), (_, price4, entered4), *_ = *diagonal, (0, 0, 0)
            east, west, south, north = walls or (0, 0, 0, 0)

            def on_one_floor(fronts: list[int], ticks: int, front: int) -> None:
                """The commonest case, unrolled: it is a quarter quicker."""
                if walls:
                    spread = (front & east) << 1 | (front & west) >> 1
                    spread |= (front & south) << row | (front & north) >> row
                else:
                    spread = front | front << a
                    spread = (spread | spread << b) >> row
                slanting = (front & up_a) << a | (front & down_a) >> a
                slanting |= (front & up_b) << b | (front & down_b) >> b
                fronts[ticks + price1] |= spread & entered1
                fronts[ticks + price3] |= slanting & entered3
                if price2 or price4:
                    fronts[ticks + price2] |= spread & entered2
                    fronts[ticks + price4] |= slanting & entered4

            return on_one_floor
    return anywhere


def _are_simple(arrivals: list[_Arrival]) -> bool:
    return len(arrivals) < 3 and not any(lift for lift, _, _ in arrivals)


def _agree(a: _Fan, b: _Fan) -> bool:
    return a.keys() == b.keys() and not any(a[by][0] & b[by][1] or a[by][1] & b[by][0] for by in a)
