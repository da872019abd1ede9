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

Rows and altitudes lie end to end in the same integer, so every direction is a shift. Creatures are
`Obstacles`. Where one only makes its own square dearer, a front enters that square as usual, and counts as
having done so a few ticks later.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_

from msgspec import Struct

from ....events import Square
from .box import Box, Step
from .frame import shift


class Obstacles(Struct, gc=False):
    """How creatures change the steps of a box."""

    closed: int = 0
    """The squares that cannot be entered."""
    delays: dict[int, int] = {}
    """By ticks, the squares that cost so much more to enter than the box says."""
    guarded: int = 0
    guarded_steps: list[Step] = []
    """Out of the `guarded` squares, only these may be taken."""
    irregular: int = 0
    steps_from: Callable[[Square, int], Iterable[tuple[Square, int]]] = lambda *_: ()
    """The steps out of an `irregular` square, given the ticks to it."""

    def reprice(self, box: Box, squares: int, dearer: list[Step]) -> None:
        """Guard the neighbours of some squares, so that those are entered by `dearer` steps alone."""
        into = {by: shift(squares, -by) for by in {by for by, _, _ in box.steps}}
        beside = reduce(or_, into.values()) & ~(self.guarded | self.irregular)
        allowed, steps = dict.fromkeys(into, 0), dict[tuple[int, int], int]()
        for by, price, sources in self.guarded_steps + [(*step[:2], step[2] & beside) for step in box.steps]:
            allowed[by] |= (entering := sources & into[by])
            steps[by, price] = steps.get((by, price), 0) | sources ^ entering
        for by, price, sources in dearer:
            steps[by, price] = steps.get((by, price), 0) | sources & allowed[by]
        self.guarded |= beside
        self.guarded_steps = [(*step, sources) for step, sources in steps.items() if sources]


class Flood:
    def __init__(self, box: Box, obstacles: Obstacles) -> None:
        self._box, self._obstacles = box, obstacles
        dearest = max([box.dearest, *(price for _, price, _ in obstacles.guarded_steps)])
        self.dearest = dearest + max(obstacles.delays, default=0)
        """Of the steps that it has met."""
        self._came_from: dict[tuple[int, int], tuple[int, int]] = {}
        """From a square's bit and the ticks to it, to the same for the irregular square before."""

    def fronts(self, seeds: list[int], budget: int, goal: int = 0) -> list[int]:
        """For each number of ticks, the squares whose cheapest way costs that.

        `seeds` are the squares that it starts from, by their ticks. It ends at the budget, at the goal,
        or where there is nowhere left to go.
        """
        box, obstacles = self._box, self._obstacles
        fronts = seeds + [0] * (budget + self.dearest)
        unseen, last, spreads_until = box.everywhere ^ obstacles.closed, 0, budget - box.cheapest
        spread, delays, unusual = box.spread, obstacles.delays, obstacles.guarded | obstacles.irregular
        arrivals, slow = fronts, 0
        if delays:  # What the masks bring in is then kept apart, until it has been delayed.
            arrivals, slow = [0] * len(fronts), reduce(or_, delays.values())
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
                if unusual and (these := front & unusual):
                    front ^= these
                    if irregular := these & obstacles.irregular:
                        self._step_singly(irregular, fronts, ticks, budget)
                    for by, price, sources in obstacles.guarded_steps:
                        if leaving := these & sources:
                            arrivals[ticks + price] |= shift(leaving, by)
                if ticks <= spreads_until:
                    spread(arrivals, ticks, front)
            elif ticks - last > self.dearest and ticks >= len(seeds):
                break
        return fronts[: last + 1]

    def _step_singly(self, squares: int, fronts: list[int], ticks: int, budget: int) -> None:
        box = self._box
        while squares:
            squares ^= 1 << (index := squares.bit_length() - 1)
            for there, price in self._obstacles.steps_from(box.square(index), ticks):
                self.dearest = max(self.dearest, price)
                if ticks + price <= budget and (to := box.index(there)) is not None:
                    fronts[ticks + price] |= 1 << to
                    self._came_from.setdefault((to, ticks + price), (index, ticks))

    def way_back(self, fronts: list[int], goal: int) -> tuple[Square, ...]:
        """A cheapest way to a square of the last front."""
        box, obstacles, path = self._box, self._obstacles, []
        usual = box.everywhere ^ (obstacles.guarded | obstacles.irregular)
        guarded = {(by, price): sources for by, price, sources in obstacles.guarded_steps}
        steps = [
            (by, price, sources & usual | guarded.pop((by, price), 0)) for by, price, sources in box.steps
        ]
        steps += [(*step, sources) for step, sources in guarded.items()]
        ticks, at = len(fronts) - 1, goal.bit_length() - 1
        while ticks:
            path.append(box.square(at))
            if (at, ticks) in self._came_from:
                at, ticks = self._came_from[at, ticks]
                continue
            for delay, squares in obstacles.delays.items():
                ticks -= delay * (squares >> at & 1)
            for by, price, sources in steps:
                if (
                    price <= ticks
                    and at >= by
                    and fronts[ticks - price] & (bit := 1 << at - by)
                    and sources & bit
                ):
                    ticks, at = ticks - price, at - by
                    break
        return tuple(reversed(path))
