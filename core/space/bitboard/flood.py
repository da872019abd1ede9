"""Dijkstra's search on bitboards. A front is all the squares that cost the same, and it moves in one shift.

Take a corridor of five squares, with the mover in the first and mud in the third. A step costs 1, or 2 into
the mud. Bits are written here from left to right, so a step east is a shift to the right.

    entered for 1    11011
    entered for 2    00100

    fronts[0]        10000    the seed
    fronts[1]        01000    fronts[0] shifted both ways, & "entered for 1"
    fronts[2]        00000    fronts[1] shifted is 10100, but the first square has been seen
    fronts[3]        00100    fronts[1] shifted, & "entered for 2"
    fronts[4]        00010

Rows and altitudes lie end to end in the same integer, so every direction is a shift. Where a creature may
change a step, the square is `Irregular`, and its steps are priced one at a time. Where it only makes its
own square dearer, a front enters that square as usual, and counts as having done so a few ticks later.
"""

from collections.abc import Callable, Collection, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property, reduce
from itertools import combinations, compress, product
from operator import or_
from typing import NamedTuple

from ....events import Number, Square
from ..geometry import Metric
from .survey import Frame, shift

Edges = dict[Square, dict[int, int]]
"""For each direction and price, the squares that such a step leaves from."""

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


class Irregular:
    """Squares whose steps the masks do not decide. `steps` gives them for a square, and the ticks to it."""

    def __init__(
        self,
        squares: int,
        steps: Callable[[Square, int], Iterable[tuple[Square, int]]],
        delays: dict[int, int],
    ) -> None:
        self.squares, self.steps, self.dearest = squares, steps, 0
        self.delays = delays
        """By ticks, the squares that cost so much more to enter than the masks say."""
        self.came_from: dict[tuple[int, int], tuple[int, int]] = {}
        """From a square's bit and the ticks to it, to the same for the square before."""


class Box:
    """The steps within a frame, between two altitudes. None leaves from within `margin` of the edge."""

    def __init__(self, frame: Frame, margin: int, low: int, high: int, edges: Edges, rests: int = 0) -> None:
        self.frame, self.low, self.high = frame, low, high
        self._layer = frame.width * frame.height
        self.bits = self._layer * (high - low + 1)
        self._all = (1 << self.bits) - 1
        self.rim = self._all ^ frame.inset(margin) * (self._all // ((1 << self._layer) - 1))
        self._edges = [
            (self._offset(way), *priced) for way, prices in edges.items() for priced in prices.items()
        ]
        self.surcharges: Surcharges | None = None
        self.sources = reduce(or_, (bits for _, _, bits in self._edges), 0)
        self.footholds = rests & self.sources
        """Where a mover could take up this gait, and go on."""
        # The rim is the margin. No budget that the box is made for pays for a step out of it.
        entered = reduce(or_, (shift(bits, by) for by, _, bits in self._edges), 0)
        self._exact = (self.sources | entered) & ~self.rim
        prices = [price for _, price, _ in self._edges] or [1]
        self._cheapest, self.dearest = min(prices), max(prices)
        self._spread = _spreader([(*self._unrolled(fan), arrivals) for fan, arrivals in self._fans(edges)])

    def compared_with(self, dearer: Edges) -> Surcharges:
        """The same steps at other prices, as what each square costs more to enter."""
        others = [(self._offset(way), *priced) for way, prices in dearer.items() for priced in prices.items()]
        entered: dict[int, int] = {}
        for (by, price, bits), (its_by, its_price, its_bits) in product(self._edges, others):
            if by == its_by and (both := bits & its_bits):
                entered[its_price - price] = entered.get(its_price - price, 0) | shift(both, by)
        uneven = reduce(or_, (a & b for a, b in combinations(entered.values(), 2)), 0)
        return Surcharges({ticks: squares & ~uneven for ticks, squares in entered.items() if ticks}, uneven)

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

    def _offset(self, way: Square) -> int:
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
                arrivals[price] = arrivals.get(price, 0) | shift(bits, self._offset(way))
        return arrivals

    def _fan(self, edges: Edges, group: list[Square], entered: int) -> _Fan:
        """A square whose neighbour can never be entered may take the shift or not, as is convenient."""
        fan = {}
        for way in group:
            ones = reduce(or_, edges[way].values())
            zeros = shift(entered, -self._offset(way)) & self._exact & ~ones
            fan[self._offset((way[0], way[1], 0))] = ones, zeros
        return fan

    def _index(self, square: Square) -> int | None:
        x, y, z = square
        left, top, width, height = self.frame
        if 0 <= x - left < width and 0 <= y - top < height and self.low <= z <= self.high:
            return ((z - self.low) * height + y - top) * width + x - left
        return None

    def _square(self, index: int) -> Square:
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
        layer = sum(((1 << len(xs)) - 1) << (y * width + xs.start) for y in ys)
        return sum(layer << z * self._layer for z in zs)

    def bit(self, square: Square) -> int:
        """0 for a square outside the box."""
        return 0 if (index := self._index(square)) is None else 1 << index

    def mask(self, squares: Iterable[Square]) -> int:
        octets = bytearray(self.bits // 8 + 1)
        for index in map(self._index, squares):
            if index is not None:
                octets[index >> 3] |= 1 << (index & 7)
        return int.from_bytes(octets, "little")

    def flood(
        self, seeds: list[int], budget: int, closed: int, irregular: Irregular | None, goal: int = 0
    ) -> list[int]:
        """For each number of ticks, the squares whose cheapest way costs that.

        `seeds` are the squares that it starts from, by their ticks. It ends at the budget, at the goal,
        or where there is nowhere left to go.
        """
        fronts = seeds + [0] * (budget + self.dearest)
        unseen, last, spreads_until = self._all ^ closed, 0, budget - self._cheapest
        spread, dearest, delays = self._spread, self.dearest, irregular and irregular.delays
        arrivals, slow = fronts, 0
        if delays:  # What the masks bring in is then kept apart, until it has been delayed.
            arrivals, slow, dearest = [0] * len(fronts), reduce(or_, delays.values()), dearest + max(delays)
            fronts += [0] * dearest
        for ticks in range(budget + 1):
            if delays and (arrived := arrivals[ticks] & unseen):
                if late := arrived & slow:
                    for delay, squares in delays.items():
                        fronts[ticks + delay] |= late & squares
                fronts[ticks] |= arrived ^ late
            fronts[ticks] = front = fronts[ticks] & unseen
            if front:
                last = ticks
                if goal and front & goal:
                    break
                unseen ^= front
                if irregular and (these := front & irregular.squares):
                    self._step_singly(irregular, these, fronts, ticks, budget)
                    front, dearest = front ^ these, max(dearest, irregular.dearest)
                if ticks <= spreads_until:
                    spread(arrivals, ticks, front)
            elif ticks - last > dearest and ticks >= len(seeds):
                break
        return fronts[: last + 1]

    def _step_singly(
        self, irregular: Irregular, squares: int, fronts: list[int], ticks: int, budget: int
    ) -> None:
        while squares:
            squares ^= 1 << (index := squares.bit_length() - 1)
            for there, price in irregular.steps(self._square(index), ticks):
                irregular.dearest = max(irregular.dearest, price)
                if ticks + price <= budget and (to := self._index(there)) is not None:
                    fronts[ticks + price] |= 1 << to
                    irregular.came_from.setdefault((to, ticks + price), (index, ticks))

    def way_back(self, fronts: list[int], goal: int, irregular: Irregular | None) -> tuple[Square, ...]:
        """A cheapest way to a square of the last front."""
        ticks, at, path = len(fronts) - 1, goal.bit_length() - 1, []
        while ticks:
            path.append(self._square(at))
            if irregular and (at, ticks) in irregular.came_from:
                at, ticks = irregular.came_from[at, ticks]
                continue
            for delay, squares in irregular.delays.items() if irregular else ():
                ticks -= delay * (squares >> at & 1)
            for by, price, sources in self._edges:
                source = at - by
                found = price <= ticks and source >= 0 and fronts[ticks - price] >> source & 1
                if found and sources >> source & 1 and not (irregular and irregular.squares >> source & 1):
                    ticks, at = ticks - price, source
                    break
        return tuple(reversed(path))


def _spreader(moves: list[_Move]) -> Callable[[list[int], int, int], None]:
    """What carries a front into the later ones that it leads to."""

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
                fronts[ticks + price] |= (shift(spread, lift) if lift else spread) & entered

    match moves:
        case [
            (1, row, None, [(0, price1, entered1), (0, price2, entered2)]),
            (a, b, (up_a, down_a, up_b, down_b), [(0, price3, entered3), (0, price4, entered4)]),
        ]:

            def on_one_floor(fronts: list[int], ticks: int, front: int) -> None:
                """The commonest case, unrolled: it is a quarter quicker."""
                spread = front | front << a
                spread = (spread | spread << b) >> row
                fronts[ticks + price1] |= spread & entered1
                fronts[ticks + price2] |= spread & entered2
                spread = (front & up_a) << a | (front & down_a) >> a
                spread |= (front & up_b) << b | (front & down_b) >> b
                fronts[ticks + price3] |= spread & entered3
                fronts[ticks + price4] |= spread & entered4

            if (a, b) == (row - 1, row + 1):
                return on_one_floor
    return anywhere


def _agree(a: _Fan, b: _Fan) -> bool:
    return a.keys() == b.keys() and not any(a[by][0] & b[by][1] or a[by][1] & b[by][0] for by in a)


class Reachable(Mapping[Square, Number]):
    """Squares and their costs, read from the fronts only when asked for."""

    def __init__(
        self, box: Box, fronts: list[int], taken: Collection[Square], metric: Metric, spent: int
    ) -> None:
        self._box, self._fronts, self._taken, self._metric, self._spent = box, fronts, taken, metric, spent

    def _cost(self, ticks: int) -> Number:
        return self._metric.between(self._spent, self._spent + ticks)

    def __getitem__(self, square: Square) -> Number:
        try:
            bit = 0 if square in self._taken else self._box.bit(square)
        except (TypeError, ValueError):
            raise KeyError(square) from None
        for ticks, front in enumerate(self._fronts):
            if ticks and front & bit:
                return self._cost(ticks)
        raise KeyError(square)

    def __len__(self) -> int:
        return (reduce(or_, self._fronts) & self._free()).bit_count()

    def __iter__(self) -> Iterator[Square]:
        return iter(self._expanded)

    def items(self) -> ItemsView[Square, Number]:
        return self._expanded.items()

    def values(self) -> ValuesView[Number]:
        return self._expanded.values()

    def __repr__(self) -> str:
        return repr(self._expanded)

    def _free(self) -> int:
        return ~(self._box.mask(self._taken) | self._fronts[0])

    @cached_property
    def _expanded(self) -> dict[Square, Number]:
        """Each front's number is spelt out as a byte for each square, so that C does the scanning."""
        box, free = self._box, self._free()
        numbered = list(enumerate(self._fronts, 1))
        spelt = 0
        for place in range(len(numbered).bit_length()):
            plane = reduce(or_, [front for number, front in numbered if number >> place & 1]) & free
            spelt |= int.from_bytes(format(plane, "b").encode().translate(_BITS)) << place
        numbers = spelt.to_bytes((spelt.bit_length() + 7) // 8, "little")
        x, y, width, height = box.frame
        squares = compress(
            product(range(box.low, box.high + 1), range(y, y + height), range(x, x + width)), numbers
        )
        costs = [0, *map(self._cost, range(len(numbered)))]
        return {
            (i, j, k): costs[n] for (k, j, i), n in zip(squares, numbers.replace(b"\0", b""), strict=True)
        }


MAX_FRONTS = 255
"""A front's number must fit in a byte."""
_BITS = bytes.maketrans(b"01", b"\0\1")
