"""The search that goes square by square, and so can follow any rule of a move."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from ....events import OpenMove, Plan, Square, limits
from ...errors import Refused
from ...space.bitboard.masks import Masks
from ...space.geometry import number, offset, square_of
from ...space.step import can_stay, has_room
from ..draft import Context
from ..jumps import LEAPING_MODES
from ..modes import after_switch
from .overlay import Overlay

UNBOUNDED = 1 << 60
ANY_BUDGET = 10**9

_Key = tuple[str, int, int]
"""What a layer's budget depends on: its mode, the tolls paid, and its limit."""


class _Layer(NamedTuple):
    """The search in one mode. Squares go by their `number`, which is quicker to add and to hash."""

    move: OpenMove
    masks: Masks
    best: dict[int, int]
    """The fewest ticks to each square so far; -1 where it is closed."""
    came_from: dict[int, int | _Key | None]
    """The square before; or the layer before, after a switch."""


class Search:
    """It yields each free square where a move could end and the ticks then spent, cheapest first.

    With a `goal` it heads for that square, and yields no other.
    """

    def __init__(
        self,
        game: Context,
        who: str,
        move: OpenMove,
        start: Square,
        *,
        switching: bool = False,
        safe: bool = False,
        goal: Square | None = None,
    ) -> None:
        self._game, self._mover, self._start = game, game.profile(who), start
        self._switching, self._goal = switching, goal
        radius = limits.MAP_SIDE if switching else 2 * (move.limit - move.spent) // game.book.metric.straight
        self._overlay = Overlay(game, who, move, start, radius, safe)
        self._estimate = _estimator(game, goal) if goal else lambda _: 0
        self._altitudes = altitudes(game, who, goal, safe) if goal else (-limits.CEILING, limits.CEILING)
        # Only there do earlier tolls change a later grant, which matters only to a move with a budget.
        self._by_tolls = game.book.rules.switch == "example" and move.flat < ANY_BUDGET
        self._layers: dict[_Key, _Layer] = {}
        self._switches: dict[tuple[_Key, int, str], OpenMove | Refused] = {}
        self._queue: list[tuple[int, int, int, int, _Key]] = []
        self._order = count()
        self._enter(game.state.status[who].mode, move, number(start), None)

    def __iter__(self) -> Iterator[tuple[Square, int]]:
        game, overlay, queue, estimate, order = (
            self._game,
            self._overlay,
            self._queue,
            self._estimate,
            self._order,
        )
        goal, move = self._goal, next(iter(self._layers.values())).move
        low, high = self._altitudes[0] << 24, self._altitudes[1] + 1 << 24
        everywhere = move.track or (game.state.board.slippery and game.book.rules.slides)
        while queue:
            _, back, _, at, key = heappop(queue)
            (_, masks, best, came_from), (mode, _, limit), spent = self._layers[key], key, -back
            if spent > best[at]:
                continue
            here = square_of(at)
            if (goal is None or goal == here) and here not in overlay.taken:
                self._last = at, key
                yield here, spent
            if mode in LEAPING_MODES and here != self._start:  # A way has one leap at most, at its start.
                edges = []
            elif everywhere or mode in LEAPING_MODES or overlay.affects(here):
                edges = [
                    (number(to) - at, price, "")
                    for to, price in overlay.steps_from(here, mode, spent, limit, goal)
                ]
            else:
                edges = masks.exits(here, game.cold_work)  # type: ignore[assignment]
            game.work(1 + len(edges) // 12)
            for by, price, _ in edges:
                total, end = spent + price, at + by
                if total < best.get(end, UNBOUNDED) and total <= limit and low <= end < high:
                    best[end], came_from[end] = total, at
                    heappush(queue, (total + estimate(end), -total, next(order), end, key))
            if self._switching:
                self._switch(key, here, spent)

    def _enter(self, mode: str, move: OpenMove, at: int, came_from: _Key | None) -> None:
        key = mode, move.tolls * self._by_tolls, move.limit
        if (layer := self._layers.get(key)) is None:
            closed = dict.fromkeys(map(number, self._overlay.closed), -1)
            layer = self._layers[key] = _Layer(move, self._overlay.masks(mode), closed, {})
        if not 0 <= layer.best.get(at, UNBOUNDED) <= move.spent:
            layer.best[at], layer.came_from[at] = move.spent, came_from
            heappush(self._queue, (move.spent + self._estimate(at), -move.spent, next(self._order), at, key))

    def _switch(self, key: _Key, here: Square, spent: int) -> None:
        game, mover, board = self._game, self._mover, self._game.state.board
        for mode in mover.modes:
            if (
                mode != key[0]
                and can_stay(board, mode, here, mover.size)
                and has_room(board, mode, here, mover.size)
            ):
                game.work(1 + mover.size**2 // 2)
                if (after := self._switches.get((key, spent, mode))) is None:
                    move = replace(self._layers[key].move, spent=spent)
                    after = self._switches[key, spent, mode] = after_switch(game, mover.id, move, mode)
                if isinstance(after, OpenMove):
                    self._enter(mode, after, number(here), key)

    def way(self) -> Plan:
        """The path to the square that was yielded last."""
        (at, key), plan = self._last, list[Square | str]()
        while (before := self._layers[key].came_from[at]) is not None:
            if isinstance(before, tuple):
                plan.append(key[0])
                key = before
                continue
            plan.append(square_of(at))
            if key[0] not in LEAPING_MODES and 2 in map(abs, offset(square_of(before), square_of(at))):
                plan.append(square_of((before + at) // 2))  # The square that it slid from.
            at = before
        return tuple(reversed(plan))


def altitudes(game: Context, who: str, goal: Square, safe: bool) -> tuple[int, int]:
    """The lowest and highest altitudes that a cheapest way may need.

    Beyond everything that could be in the way, each layer is like the next, so going further gains nothing.
    """
    state, size = game.state, game.profile(who).size
    levels = [goal[2], state.board.lowest - size, state.board.highest + 1]
    for other, (_, _, z) in state.at.items():
        margin = state.creatures[other].reach * safe
        levels += (z - size - margin, z + state.creatures[other].size + margin)
    return min(levels), min(max(levels), state.board.ceiling)


def _estimator(game: Context, goal: Square) -> Callable[[int], int]:
    """The fewest ticks that the rest of a way could take."""
    straight, slant = game.book.metric.straight, game.book.metric.diagonal - game.book.metric.straight
    goal_x, goal_y, goal_z = goal
    stride = 2 if game.book.rules.slides and game.state.board.slippery else 1

    def estimate(at: int) -> int:
        x, y, z = square_of(at)
        dx, dy, climb = abs(x - goal_x), abs(y - goal_y), (goal_z - z) * straight  # A descent may be free.
        level = dx * straight + dy * slant if dx > dy else dy * straight + dx * slant
        return (level if level > climb else climb) // stride

    return estimate
