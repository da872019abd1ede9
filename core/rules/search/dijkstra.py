"""The search that goes square by square, and so can follow any rule of a move."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from ....events import OpenMove, Plan, Square, limits
from ...rulebooks.bodies import JumpRange
from ...space.bitboard.masks import Exit, Masks
from ...space.board import Board
from ...space.geometry import offset, packed, unpacked
from ...space.step import can_stay
from ...state.zones import placed
from ..draft import Context
from ..jumps import JUMP, jump_range, landings
from ..modes import LEAPING_MODES, after_switch, can_begin
from .overlay import Overlay, Ways

UNBOUNDED = 1 << 60
ANY_BUDGET = 10**9
_LONGEST_RUN_UP = 12
_OVERSHOOT = 12
"""The most squares by which a route's leap is longer than the way to its goal."""
_FALLEN = -1

_Key = tuple[str, int, int, int]
"""What the next steps depend on, besides the square: the mode, the tolls paid, the limit, and the run-up.

In a mode that leaps, the last is 1 after a leap, since no second one follows without a switch. After a
fall, which closes the move, it is `_FALLEN`.
"""
_Link = tuple[_Key, int, tuple[str | Square, ...]]
"""A square in another layer, and the part of a path that leads on from it."""


class _Layer(NamedTuple):
    """The search under one key. Squares are `packed`, which is quicker to add and to hash."""

    move: OpenMove
    masks: Masks
    best: dict[int, int]
    """The fewest ticks to each square so far; -1 where it is closed."""
    came_from: dict[int, int | _Link | None]


class Search:
    """It yields each free square where a move could end and the ticks then spent, cheapest first.

    With a `goal` it heads for that square, and yields no other. It looks only for ways `under` some ticks.
    """

    def __init__(
        self,
        game: Context,
        who: str,
        move: OpenMove,
        start: Square,
        ways: Ways,
        goal: Square | None = None,
        under: int = UNBOUNDED,
    ) -> None:
        self._game, self._mover = game, game.profile(who)
        self._start, self._ways, self._goal, self._under = start, ways, goal, under
        mode, modes = game.state.status[who].mode, self._mover.modes
        self._modes = [*modes] if ways.switching else [JUMP, mode, "walk"] * (ways.jumping and JUMP in modes)
        """Those that it may switch to."""
        self._ranges = _ranges(game, who) if ways.jumping and JUMP not in modes else []
        """How far it jumps by muscle, after each run-up that makes a difference."""
        radius = (
            limits.MAP_SIDE if self._modes else 2 * (move.limit - move.spent) // game.book.metric.straight
        )
        self._overlay = Overlay(game, who, move, start, radius, ways.safe)
        self._estimate = _estimator(game, self._mover.board(game.state), goal) if goal else lambda _: 0
        self._altitudes = altitudes(game, who, goal, ways.safe) if goal else (-limits.CEILING, limits.CEILING)
        # Only there do earlier tolls change a later grant, which matters only to a move with a budget.
        self._by_tolls = game.book.rules.switch == "example" and move.flat < ANY_BUDGET
        self._layers: dict[_Key, _Layer] = {}
        self._switches: dict[tuple[_Key, int, str], OpenMove | None] = {}
        self._jumped: set[tuple[object, ...]] = set()
        self._queue: list[tuple[int, int, int, int, _Key]] = []
        self._order = count()
        run_up = min(move.paces * (mode == "walk"), max(0, len(self._ranges) - 1))
        self._first = self._key(mode, move, run_up)
        self._enter(self._first, packed(start), move.spent, None)
        self._on_foot: dict[int, int] = {}
        """The ticks to some squares by steps alone. A jump that is no cheaper leads to nothing new."""
        if self._ranges and mode == "walk" and (goal is None or under < UNBOUNDED):
            deque(steps := Search(game, who, move, start, Ways(safe=ways.safe), goal, under), maxlen=0)
            self._on_foot = steps._layers[steps._first].best

    def __iter__(self) -> Iterator[tuple[Square, int]]:
        game, overlay, queue, estimate = self._game, self._overlay, self._queue, self._estimate
        goal, order = self._goal, self._order
        low, high = self._altitudes[0] << 24, self._altitudes[1] + 1 << 24
        everywhere = overlay.confined or (self._mover.board(game.state).slippery and game.book.rules.slides)
        while queue:
            least, back, _, at, key = heappop(queue)
            if least >= self._under:
                return
            (_, masks, best, came_from), (mode, _, limit, run_up), spent = self._layers[key], key, -back
            if spent > best[at]:
                continue
            here = unpacked(at)
            if (goal is None or goal == here) and here not in overlay.no_stopping:
                self._last = at, key
                yield here, spent
            if run_up == _FALLEN:
                continue
            edges: Sequence[Exit] = ()
            if mode not in LEAPING_MODES:
                edges = masks.exits(here, game.cached_work)
                if everywhere or overlay.affects(here):
                    edges = [
                        (packed(to) - at, price, "") for to, price in overlay.steps_from(here, mode, spent)
                    ]
            game.work(1 + len(edges) // 12)
            if self._ranges[1:] and mode == "walk":
                self._run_up(key, at, spent, edges)
                edges = ()
            for by, price, _ in edges:
                total, end = spent + price, at + by
                if total < best.get(end, UNBOUNDED) and total <= limit and low <= end < high:
                    best[end], came_from[end] = total, at
                    heappush(queue, (total + estimate(end), -total, next(order), end, key))
            if self._ranges or mode in LEAPING_MODES:
                self._leap(key, here, spent)
            if self._modes:
                self._switch(key, here, spent)

    def _key(self, mode: str, move: OpenMove, run_up: int) -> _Key:
        """The key of a layer, which is made if need be."""
        if (key := (mode, move.tolls * self._by_tolls, move.limit, run_up)) not in self._layers:
            closed = dict.fromkeys(map(packed, self._overlay.closed - {self._start}), -1)
            self._layers[key] = _Layer(move, self._overlay.masks(mode), closed, {})
        return key

    def _enter(self, key: _Key, at: int, spent: int, link: _Link | None) -> None:
        layer = self._layers[key]
        if spent < layer.best.get(at, UNBOUNDED) and (spent <= key[2] or link is None):
            layer.best[at], layer.came_from[at] = spent, link
            heappush(self._queue, (spent + self._estimate(at), -spent, next(self._order), at, key))

    def _run_up(self, key: _Key, at: int, spent: int, edges: Sequence[Exit]) -> None:
        """Take steps that lengthen a run-up, or that end it in water."""
        board, move = self._game.state.board, self._layers[key].move
        dry, wet = (self._key("walk", move, paces) for paces in (min(key[3] + 1, len(self._ranges) - 1), 0))
        self._game.work(len(edges) // 4)
        for by, price, _ in edges:
            there = unpacked(at + by)
            swims = board.wet and board.tile(*there).water > self._mover.sheet.knees
            self._enter(wet if swims else dry, at + by, spent + price, (key, at, _stepped(at, at + by)))

    def _leap(self, key: _Key, here: Square, spent: int) -> None:
        game, (mode, _, limit, run_up), move = self._game, key, self._layers[key].move
        metric, by_speed = game.book.metric, mode in LEAPING_MODES
        longest = self._longest_by_speed(key, here) if by_speed else self._longest_by_muscle(key, here)
        if (radius := min(longest, limit - spent) // metric.straight) < 1:
            return
        landed, fallen = self._key(mode, move, int(by_speed)), self._key(mode, move, _FALLEN)
        board, size, ends = game.state.board, self._mover.size, dict[Square, tuple[Square, _Key]]()
        on_foot = self._on_foot if key[:2] == self._first[:2] and limit <= self._first[2] else {}
        rise = (
            radius if by_speed else (self._ranges[run_up].high + self._ranges[run_up].reach) // metric.square
        )
        for end in landings(game, self._mover.id, mode, here, radius):
            by_steps = on_foot.get(packed(end), UNBOUNDED)
            if by_steps <= spent + metric.straight or end[2] - here[2] > rise:
                continue
            there, layer = end, landed
            if not by_speed and end[2] < here[2]:  # A jump by muscle goes level, and then holds on or falls.
                there = end[0], end[1], here[2]
                if not (board.fits(end, size) and board.has_headroom(end, here[2], size)):
                    continue
                holds = can_stay(board, mode, there, size)
                end, layer = (there, landed) if holds else (end, fallen)
            least = spent + metric.span(offset(here, there))
            best = self._layers[layer].best.get(at := packed(end), UNBOUNDED)
            if least <= limit and least < min(best, by_steps) and least + self._estimate(at) < self._under:
                ends[there] = end, layer
        for there, price in self._overlay.leaps_from(here, mode, spent, run_up, ends):
            end, layer = ends[there]
            self._enter(
                layer, packed(end), spent + price, (key, packed(here), (end,) if by_speed else (JUMP, end))
            )

    def _longest_by_muscle(self, key: _Key, here: Square) -> int:
        """In ticks; 0 if the same jumps have already been tried from there, for less."""
        best, metric = self._ranges[key[3]], self._game.book.metric
        if (tried := (here, key[:3], best)) in self._jumped:
            return 0
        self._jumped.add(tried)
        return metric.limit(max(int(best.long), metric.square))

    def _longest_by_speed(self, key: _Key, here: Square) -> int:
        """In ticks; 0 unless the search may leap from there."""
        (mode, _, limit, has_leapt), metric = key, self._game.book.metric
        anywhere = self._ways.jumping and mode == JUMP
        if has_leapt or not (anywhere or here == self._start):
            return 0
        if self._goal is None:
            return limit
        whole_way = metric.span(offset(here, self._goal))
        if self._layers[key].move.flat >= ANY_BUDGET:  # The best speed stands in for a budget.
            limit = max(whole_way * (not anywhere), metric.limit(max(self._mover.modes.values(), default=0)))
        return min(limit, whole_way + _OVERSHOOT * metric.straight)

    def _switch(self, key: _Key, here: Square, spent: int) -> None:
        game, mover = self._game, self._mover
        for mode in self._modes:
            if mode != key[0] and mode in mover.modes and can_begin(game.state.board, mode, here, mover):
                game.work(1 + mover.size**2 // 2)
                if (key, spent, mode) not in self._switches:
                    move = replace(self._layers[key].move, spent=spent)
                    self._switches[key, spent, mode] = after_switch(game, mover.id, move, mode)
                if after := self._switches[key, spent, mode]:
                    self._enter(
                        self._key(mode, after, 0), packed(here), after.spent, (key, packed(here), (mode,))
                    )

    def way(self) -> Plan:
        """The path to the square that was yielded last."""
        (at, key), plan = self._last, list[Square | str]()
        while (before := self._layers[key].came_from[at]) is not None:
            if isinstance(before, tuple):
                key, at, part = before
                plan += reversed(part)
                continue
            plan += reversed(_stepped(before, at))
            at = before
        return tuple(reversed(plan))


def _stepped(start: int, end: int) -> tuple[Square, ...]:
    """The squares of a step: two, if it ends in a slide."""
    slides = 2 in map(abs, offset(unpacked(start), unpacked(end)))
    return (unpacked((start + end) // 2), unpacked(end)) if slides else (unpacked(end),)


def _ranges(game: Context, who: str) -> list[JumpRange]:
    ranges = [found for paces in range(_LONGEST_RUN_UP + 1) if (found := jump_range(game, who, paces))]
    return ranges[: ranges.index(ranges[-1]) + 1] if ranges else []


def altitudes(game: Context, who: str, goal: Square, safe: bool) -> tuple[int, int]:
    """The lowest and highest altitudes that a cheapest way may need.

    Beyond everything that could be in the way, each layer is like the next, so going further gains nothing.
    """
    state, size = game.state, game.profile(who).size
    levels = [goal[2], state.board.lowest - size, state.board.highest + 1]
    for other, (_, _, z) in state.at.items():
        margin = state.creatures[other].reach * safe
        levels += (z - size - margin, z + state.creatures[other].size + margin)
    for zone in game.profile(who).zones.values() if safe else ():
        if zone.stops and zone.around:  # A fixed one has no way over it.
            aura = placed(state, zone)
            levels += (aura.low - size, aura.high + 1)
    return min(levels), min(max(levels), state.board.ceiling)


def _estimator(game: Context, board: Board, goal: Square) -> Callable[[int], int]:
    """The fewest ticks that the rest of a way could take."""
    straight, slant = game.book.metric.straight, game.book.metric.diagonal - game.book.metric.straight
    goal_x, goal_y, goal_z = goal
    stride = 2 if game.book.rules.slides and board.slippery else 1

    def estimate(at: int) -> int:
        x, y, z = unpacked(at)
        dx, dy, climb = abs(x - goal_x), abs(y - goal_y), (goal_z - z) * straight  # A descent may be free.
        level = dx * straight + dy * slant if dx > dy else dy * straight + dx * slant
        return (level if level > climb else climb) // stride

    return estimate
