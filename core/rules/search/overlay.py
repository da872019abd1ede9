"""What creatures do to a search. Away from them, the bare board's steps stand as they are."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import Struct

from ....events import OpenMove, Sheet, Square, Zone, limits
from ...errors import Refused
from ...space.bitboard.box import Box
from ...space.bitboard.flood import Obstacles
from ...space.bitboard.masks import Masks
from ...space.geometry import around, packed, unpacked
from ...space.prices import SLIPPERY, Gait
from ...space.step import Edge, Steps
from ...state.zones import placed
from ..draft import Context
from ..jumps import Arc, arc
from ..modes import LEAPING_MODES
from ..steps import blocker_among, is_difficult, on_course, slide_end, step
from ..threats import able_to_react, provoked, provoked_by_jump, provoked_on_entering, threatening
from ..zones import zone_entered
from .guards import foe_guard, guarded_steps, zone_guard

_BLOCK = 8
_GUARDED = 4000
"""The most squares whose threats are worked out before a flood. It asks about others as it meets them."""


class Ways(Struct, frozen=True, gc=False):
    """What a search may do, beyond steps in the present mode."""

    switching: bool = False
    safe: bool = False
    """It takes only ways that provoke nobody, and enter no zone that would stop them."""
    jumping: bool = False


class Crowd(NamedTuple):
    """What creatures make of a box's squares."""

    closed: int
    difficult: int
    no_stopping: int


class Overlay:
    """The creatures that a mover knows of, within `radius` squares of `start`."""

    def __init__(
        self, game: Context, who: str, move: OpenMove, start: Square, radius: int, safe: bool
    ) -> None:
        state, self._game, self._move, self._start = game.state, game, move, start
        self.confined = bool(move.track)
        self._mover = mover = game.profile(who)
        (x, y, _), span = start, radius + (limits.CREATURE_SIZE if mover.among_large else 1)
        self._zones: list[tuple[Square, Square, Sheet | Zone | None]] = []
        """Boxes, by two corners, where a step may provoke that foe, enter that zone, or meet a price."""
        left, right, top, bottom, unnoticed = x - span, x + span, y - span, y + span, mover.unnoticed
        self._others = {
            other: at
            for other, at in state.at.items()
            if left <= at[0] <= right and top <= at[1] <= bottom and other not in unnoticed
        }
        for other in self._others if game.book.prices_creatures else ():
            self._add_zone(state.creatures[other], 1, None)
        self._stops = [zone for zone in mover.zones.values() if zone.stops] if safe else []
        for zone in self._stops:
            self._zones += [(*corners, zone) for corners in _edge_of(placed(state, zone), mover.size)]
        self._blocks: dict[tuple[int, ...], list[Sheet | None]] = {}
        self._foes = able_to_react(game, who, move, radius + 1) if safe else []
        for foe in self._foes:
            self._add_zone(foe, foe.reach + 2 * game.book.rules.provoke_entering, foe)

    def _add_zone(self, other: Sheet, margin: int, foe: Sheet | None) -> None:
        x, y, z = self._game.state.at[other.id]
        below, above = self._mover.size - 1 + margin, other.size - 1 + margin
        self._zones.append(((x - below, y - below, z - below), (x + above, y + above, z + above), foe))

    def _closes(self, others: list[str]) -> bool:
        return blocker_among(self._game, self._mover, self._move, others) is not None

    def _slows(self, others: list[str]) -> bool:
        may = self._game.book.rules.difficult_spaces or self._move.through
        return bool(may) and is_difficult(self._mover, self._move, others)

    # Square by square

    @cached_property
    def _occupied(self) -> dict[Square, list[str]]:
        """Those whom the mover would overlap in each square."""
        occupied, size, sheets = dict[Square, list[str]](), self._mover.size, self._game.state.creatures
        for other, at in self._others.items():
            if (side := sheets[other].size + size - 1) > 1:
                self._game.work(side**3 // 4)
            for square in around(at, sheets[other].size, size) if side > 1 else [at]:
                occupied.setdefault(square, []).append(other)
        return occupied

    @cached_property
    def closed(self) -> set[Square]:
        """Where it may not pass."""
        return {at for at, others in self._occupied.items() if self._closes(others)}

    @cached_property
    def no_stopping(self) -> set[Square]:
        return {at for at, others in self._occupied.items() if not self._mover.may_share(others)}

    def _zones_near(self, at: Square) -> list[Sheet | None]:
        """The zones that touch a square's block of the map, each as its foe."""
        for first, last, cause in () if self._blocks else self._zones:
            for block in product(
                *(range(a // _BLOCK, b // _BLOCK + 1) for a, b in zip(first, last, strict=True))
            ):
                self._blocks.setdefault(block, []).append(cause if isinstance(cause, Sheet) else None)
        return self._blocks.get((at[0] // _BLOCK, at[1] // _BLOCK, at[2] // _BLOCK), [])

    def affects(self, here: Square) -> bool:
        """Whether the steps out of a square may differ from the board's, other than by being `closed`."""
        return bool((self._zones and self._zones_near(here)) or here in self._beside_difficult)

    @cached_property
    def _beside_difficult(self) -> set[Square]:
        difficult = [at for at, others in self._occupied.items() if self._slows(others)]
        self._game.work(4 * len(difficult))
        return {square for at in difficult for square in around(at, 1, margin=1)}

    # As masks

    def crowd(self, box: Box) -> Crowd:
        closed = difficult = no_stopping = 0
        for squares, others in self._groups(box):
            if self._closes(others):
                closed |= squares
            elif self._slows(others):
                difficult |= squares
            if not self._mover.may_share(others):
                no_stopping |= squares
        return Crowd(closed & ~box.bit(self._start), difficult, no_stopping)

    def _groups(self, box: Box) -> list[tuple[int, list[str]]]:
        """The squares where the mover would overlap the same creatures, and those creatures."""
        groups: list[tuple[int, list[str]]] = []
        size, sheets, work, taken = self._mover.size, self._game.state.creatures, self._game.work, 0
        work(len(self._others) * box.bits // 20_000)
        for other, at in self._others.items():
            its_size = sheets[other].size
            alone = squares = box.bit(at) if size == its_size == 1 else box.cube(at, size - 1, its_size - 1)
            if squares & taken:
                work(len(groups) * (2000 + box.bits) // 40_000)
                shared = [(both, [*others, other]) for these, others in groups if (both := these & squares)]
                groups = [(rest, others) for these, others in groups if (rest := these ^ these & squares)]
                groups, alone = groups + shared, squares & ~taken
            if alone:
                groups.append((alone, [other]))
                taken |= alone
        return groups

    def obstacles(self, box: Box, mode: str, crowd: Crowd) -> Obstacles:
        """For a flood that begins at the move's present cost."""
        found = Obstacles(crowd.closed)
        if self._zones:
            self._guard(box, found)
        if difficult := crowd.difficult:
            by_ticks, uneven, dearer = self.masks(mode).surcharges(box, self._game.cached_work)
            found.delays = {ticks: these for ticks, dear in by_ticks.items() if (these := dear & difficult)}
            if uneven & difficult:
                found.reprice(box, uneven & difficult, dearer)
        if found.irregular:
            found.steps_from = partial(self._steps_in, box, mode)
        return found

    def _guard(self, box: Box, found: Obstacles) -> None:
        """Each zone becomes a guard, or else its squares are irregular."""
        game, mover, guards, allowance = self._game, self._mover, [], _GUARDED
        exposed = self._move.safe_until <= self._move.spent
        for first, last, cause in self._zones:
            side = last[0] - first[0] + 1
            squares = side * side * min(side, box.high - box.low + 1)
            if isinstance(cause, Sheet) and exposed and squares <= allowance:
                guards.append(foe_guard(game, mover, cause, box))
                allowance -= squares
            elif isinstance(cause, Zone) and not game.state.board.storeys and box.cuboid(first, last):
                guards.append(zone_guard(game, mover, cause, box))
            else:
                found.irregular |= box.cuboid(first, last)
        game.work(len(guards) * len(box.steps) * box.bits // 50_000)
        found.guarded, found.guarded_steps = guarded_steps(box, guards, found.irregular)

    def _steps_in(self, box: Box, mode: str, here: Square, ticks: int) -> Iterator[tuple[Square, int]]:
        self._game.work(box.bits // 5000)
        return self.steps_from(here, mode, self._move.spent + ticks)

    # Steps

    def _gait(self, mode: str) -> Gait:
        return self._mover.gaits[mode, self._game.state.status[self._mover.id].posture, self._move.action]

    def masks(self, mode: str) -> Masks:
        return self._mover.board(self._game.state).derived[Masks, self._gait(mode)]

    def _bare_step(self, mode: str, here: Square, there: Square) -> Edge:
        return self._mover.board(self._game.state).derived[Steps, self._gait(mode)][here, there]

    def price(self, mode: str, here: Square, there: Square, ticks: int) -> int | None:
        """Of one step of the board's, so many ticks further into the move; None if it is barred."""
        edge = self._bare_step(mode, here, there)
        return next((price for _, price in self._steps(here, [edge], mode, self._move.spent + ticks)), None)

    def changed(self, mode: str, way: list[Square]) -> set[Square]:
        """The squares of a way over the bare board that may be barred or dearer when it enters them."""
        met = self._occupied.keys() & way
        changed = {at for at in met if self._closes(self._occupied[at]) or self._slows(self._occupied[at])}
        for here, there in pairwise([self._start, *way]) if self._zones else ():
            if self._zones_near(here):
                _, bare, _ = self._bare_step(mode, here, there)
                if self.price(mode, here, there, self._move.safe_until) != bare:
                    changed.update(around(there, 1, margin=1))
        return changed

    def steps_from(self, here: Square, mode: str, spent: int) -> Iterator[tuple[Square, int]]:
        """Where each step out of a square ends, and its price."""
        at, exits = packed(here), self.masks(mode).exits(here, self._game.cached_work)
        return self._steps(
            here, [(unpacked(at + by), price, cause) for by, price, cause in exits], mode, spent
        )

    def _steps(self, here: Square, edges: list[Edge], mode: str, spent: int) -> Iterator[tuple[Square, int]]:
        game, mover, move = self._game, self._mover, self._move
        foes, gait = self._foes_at(here), self._gait(mode)
        game.work(len(edges) // 3)
        for bare in edges:
            others = self._occupied.get(bare[0], ())
            edge = step(game, mover, move, gait, here, bare, others) if others or move.track else bare
            if isinstance(edge, Refused):
                continue
            there, price, cause = edge
            if cause == SLIPPERY:
                game.work(2)
                there = slide_end(game, mover.id, gait, here, there)
            if not self._is_unsafe(foes, here, edge[0], there, spent + price):
                yield there, price

    def leaps_from(
        self, here: Square, mode: str, spent: int, paces: int, ends: Iterable[Square]
    ) -> Iterator[tuple[Square, int]]:
        """Those of some squares that a leap gets to, and its price."""
        foes = self._foes if self._game.book.rules.provoke_along_jumps else self._foes_at(here)
        foes = [] if mode == "teleport" else foes
        for there in ends:
            found = on_course(self._move, here, there) and arc(
                self._game, self._mover.id, mode, here, there, paces
            )
            if isinstance(found, Arc) and not self._is_unsafe(
                foes, here, there, there, spent + found.ticks, provoked_by_jump
            ):
                yield there, found.ticks

    def _foes_at(self, here: Square) -> list[Sheet]:
        """Those that a step from a square might provoke."""
        near = list(filter(None, self._zones_near(here)))
        return (
            near
            if self._game.book.rules.provoke_entering
            else threatening(self._game, near, self._mover.size, here)
        )

    def _is_unsafe(
        self,
        foes: list[Sheet],
        here: Square,
        there: Square,
        end: Square,
        spent: int,
        leaving: Callable[..., list[str]] = provoked,
    ) -> bool:
        """A step goes `there`, and any slide carries it on to its `end`."""
        game, size = self._game, self._mover.size
        if self._stops and zone_entered(game, self._mover, here, end):
            return True
        exposed = foes and spent > self._move.safe_until
        return bool(
            exposed
            and (leaving(game, foes, size, here, there) or provoked_on_entering(game, foes, size, here, end))
        )


def _edge_of(zone: Zone, size: int) -> list[tuple[Square, Square]]:
    """A box around all the squares from which a step could enter a zone."""
    xs, ys = zip(*zone.columns, strict=True) if zone.columns else ((), ())
    low, high = max(zone.low, -limits.CEILING) - size, min(zone.high, limits.CEILING) + 1
    return [((min(xs) - size, min(ys) - size, low), (max(xs) + 1, max(ys) + 1, high))] if xs else []


def can_flood(game: Context, who: str, move: OpenMove, ways: Ways) -> bool:
    """A flood takes plain steps: it cannot keep to a track, slide or leap."""
    slides = game.profile(who).board(game.state).slippery and game.book.rules.slides
    return not (move.track or ways.jumping or slides or game.state.status[who].mode in LEAPING_MODES)
