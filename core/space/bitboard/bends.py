"""Long ways on one level, by A* from bend to bend. This is jump point search, worked out from a box's masks.

Most pairs of steps can be bettered: north and then east by one diagonal, say. Where two pairs tie, the one
with its diagonal first counts as better. Some cheapest way has no pair that can be bettered, and such a way
goes straight on until a wall's end or a change of price gives it cause to bend. So the search runs along
straight lines, and stops only at those squares.
"""

from collections.abc import Callable, Collection, Iterator
from functools import reduce
from heapq import heappop, heappush
from itertools import count, product, repeat
from operator import or_
from typing import NamedTuple

from ....events import Square
from ..cache import Cache
from .box import Box
from .frame import shift
from .survey import Work

_ANY = 8
"""In place of the direction that a square was entered in: any step may follow."""
_NEVER = 1 << 62
_FEW, _MOST = 500, 30_000
"""Of nodes. Between these, it gives up once it has taken about half as long as a flood would."""

_Node = tuple[int, int, int]
"""A square's bit, the direction that it was entered in, and the ticks to it."""
Repriced = Callable[[Square, Square, int], int | None]
"""The true price of a step from one square to another, after so many ticks; None if it is barred."""


class TooWinding(Exception):
    """The way has so many bends that a flood will find it sooner."""


class _Line(NamedTuple):
    """A straight run out of a square."""

    direction: int
    dx: int
    dy: int
    by: int
    price: int
    """Of a plain step."""
    extra: int
    """What its first step costs more."""
    length: int
    bends: bool
    """Whether it ends at a bend, and not at a dead end."""
    branches: bool
    """Whether other lines leave it even on open ground, as straight ones leave a diagonal."""


class Bends:
    """Directions are numbered, the preferred ones first: by axis, so that no branch of a line branches."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._ways = ways = sorted(box.edges, key=lambda way: (-abs(way[0] * way[1]), not way[0], way))
        self._by = [box.offset(way) for way in ways]
        self._prices = [min(box.edges[way]) for way in ways]
        self._plain = [box.edges[way][price] for way, price in zip(ways, self._prices, strict=True)]
        self._allowed = [reduce(or_, box.edges[way].values()) for way in ways]
        self._priced = [[(price, self._bytes(bits)) for price, bits in box.edges[w].items()] for w in ways]
        self._onward = {_ANY: dict(enumerate(map(self._bytes, self._allowed)))}
        """By one direction and the next, the squares between them where that pair cannot be bettered."""
        self._bends: dict[int, bytes] = {}
        self._straight_on: dict[int, bytes] = {}
        self._branching: set[int] = set()
        self._causes = 0
        leading: dict[int, int] = {}
        for direction in reversed(range(len(ways))):
            leading[direction] = self._find_bends(direction, leading)
        diagonal = min(
            (p for p, way in zip(self._prices, ways, strict=True) if way[0] and way[1]), default=_NEVER
        )
        self._least = box.cheapest, min(diagonal - box.cheapest, box.cheapest)
        """The least that a step costs, and that a diagonal costs more."""
        self._lines: Cache[int, list[_Line]] = Cache()

    @property
    def are_few(self) -> bool:
        """Among scattered rubble nearly every square is a bend, and a flood is quicker."""
        return self._causes < self._box.sources.bit_count()

    def leave(self, square: Square) -> bool:
        """Whether the box has any step out of a square. It has none out of a solid, though a mover may."""
        return bool(self._box.bit(square) & self._box.sources)

    def _bytes(self, bits: int) -> bytes:
        return bits.to_bytes(self._box.bits // 8 + 1, "little")

    def _rank(self, steps: tuple[int, ...]) -> tuple[int, int, tuple[int, ...]]:
        diagonals = sum(abs(self._ways[n][0] * self._ways[n][1]) for n in steps)
        return sum(self._prices[n] for n in steps), 2 * len(steps) + diagonals, steps

    def _better(self, first: int, second: int) -> Iterator[int]:
        """For each better way to the same square, the squares between the two steps where it is open."""
        by, plain, rank = self._by, self._plain, self._rank((first, second))
        if not (total := by[first] + by[second]):
            yield self._box.everywhere
        for one, its_by in enumerate(by):
            if its_by == total and self._rank((one,)) < rank:
                yield shift(plain[one], by[first])
            elif total - its_by in by and self._rank((one, two := by.index(total - its_by))) < rank:
                yield shift(plain[one] & shift(plain[two], -its_by), by[first])

    def _find_bends(self, direction: int, leading: dict[int, int]) -> int:
        """It returns the squares whose line in that direction is `leading` to a bend."""
        by, bends, onward = self._by[direction], 0, dict[int, int]()
        entered = shift(self._allowed[direction], by)
        for then, allowed in enumerate(self._allowed):
            better = list(self._better(direction, then))
            onward[then] = (bits := entered & allowed) ^ bits & reduce(or_, better, 0)
            if then == direction:
                bends |= onward[then] & ~self._plain[then]
            elif better:
                bends |= onward[then]
                self._causes += onward[then].bit_count()
            else:
                bends |= onward[then] & leading[then]
                self._branching.add(direction)
        straight_on = onward[direction] & ~bends
        self._onward[direction] = {then: self._bytes(bits) for then, bits in onward.items() if bits}
        self._bends[direction], self._straight_on[direction] = self._bytes(bends), self._bytes(straight_on)
        stride = by
        while straight_on:
            bends |= straight_on & shift(bends, -stride)
            straight_on, stride = straight_on & shift(straight_on, -stride), 2 * stride
        return self._allowed[direction] & shift(bends, -by)

    def _find_lines(self, at: int, entered: int, work: Work) -> list[_Line]:
        lines, byte, bit = [], at >> 3, 1 << (at & 7)
        for direction, squares in self._onward[entered].items():
            if squares[byte] & bit:
                by, straight_on, plain = (
                    self._by[direction],
                    self._straight_on[direction],
                    self._prices[direction],
                )
                end = at + by
                while straight_on[end >> 3] >> (end & 7) & 1:
                    end += by
                price = next(price for price, squares in self._priced[direction] if squares[byte] & bit)
                (dx, dy, _), bends = (
                    self._ways[direction],
                    bool(self._bends[direction][end >> 3] >> (end & 7) & 1),
                )
                length, branches = (end - at) // by, direction in self._branching
                lines.append(_Line(direction, dx, dy, by, plain, price - plain, length, bends, branches))
        work(2 + sum(line.length for line in lines) // 30)
        return self._lines.keep(at << 4 | entered, lines, 200 + 150 * len(lines))

    def way(
        self,
        start: Square,
        goal: Square,
        doubtful: Collection[Square],
        repriced: Repriced,
        work: Work,
        cached_work: Work,
    ) -> tuple[list[Square], int] | None:
        """A cheapest way and its ticks. Steps into `doubtful` squares may be dearer than the box says."""
        box, known, width = self._box, self._lines, self._box.frame.width
        first, last = box.index(start), box.index(goal)
        if first is None or last is None:
            return None
        dear = {at for at in map(box.index, doubtful) if at is not None}
        near = {at + dy * width + dx for at in dear for dx, dy in product((-1, 0, 1), repeat=2)}
        rows, columns = map(set, zip(*(divmod(at, width) for at in (last, *near)), strict=True))
        (goal_y, goal_x), (straight, slant) = divmod(last, width), self._least
        best, came_from = {first: 0}, {(first, _ANY, 0): (first, _ANY, 0)}
        queue = [(0, 0, first, _ANY)]
        while queue:
            least, back, at, entered = heappop(queue)
            if (spent := -back) > best[at]:
                continue
            node = at, entered, spent
            if at == last:
                break
            if len(came_from) > _FEW and len(came_from) > min(_MOST, least * box.bits // 40_000):
                work(len(came_from) // 2)
                raise TooWinding
            y, x = divmod(at, width)
            entered = _ANY if at in near else entered
            if (lines := known.get(at << 4 | entered)) is None:
                lines = self._find_lines(at, entered, cached_work)
            for direction, dx, dy, by, price, extra, length, bends, branches in lines:
                # A line also stops level with the goal, or with a square near a doubtful one.
                for column in columns if dx and (branches or y in rows) else ():
                    if 0 < (steps := (column - x) * dx) <= length:
                        length, bends = steps, True
                for row in rows if dy and (branches or x in columns) else ():
                    if 0 < (steps := (row - y) * dy) <= length:
                        length, bends = steps, True
                if not bends:
                    continue
                end, total = at + length * by, spent + extra + length * price
                if end in dear:
                    total = spent + (repriced(box.square(at), box.square(end), spent) or 2 * _NEVER)
                if total <= best.get(end, _NEVER) and (end, direction, total) not in came_from:
                    best[end], came_from[end, direction, total] = total, node
                    i, j = abs(x + length * dx - goal_x), abs(y + length * dy - goal_y)
                    rest = i * straight + j * slant if i > j else j * straight + i * slant
                    heappush(queue, (total + rest, -total, end, direction))
        work(len(came_from) // 2)
        return (self._squares(node, came_from), spent) if node[0] == last else None

    def _squares(self, node: _Node, came_from: dict[_Node, _Node]) -> list[Square]:
        squares: list[Square] = []
        while node[1] != _ANY:
            (at, direction, _), node = node, came_from[node]
            (x, y, z), (dx, dy, _) = self._box.square(at), self._ways[direction]
            squares += zip(count(x, -dx), count(y, -dy), repeat(z, (at - node[0]) // self._by[direction]))
        return squares[::-1]
