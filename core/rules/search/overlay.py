"""What creatures do to a search. Away from them, the bare board's steps stand as they are."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

from msgspec import Struct

from ....events import OpenMove, Sheet, Square, Zone, limits
from ...errors import Refused
from ...space.bitboard.flood import Box, Irregular
from ...space.bitboard.masks import Masks
from ...space.geometry import around, packed, unpacked
from ...space.prices import SLIPPERY, Gait
from ...space.step import Edge
from ...state.zones import placed
from ..draft import Context
from ..jumps import Arc, arc
from ..modes import LEAPING_MODES
from ..steps import blocker_among, is_difficult, on_course, slide_end, step
from ..threats import able_to_react, provoked, provoked_on_entering, threatening
from ..zones import zone_entered

_BLOCK = 8


class Ways(Struct, frozen=True, gc=False):
    """What a search may do, beyond steps in the present mode."""

    switching: bool = False
    safe: bool = False
    """It takes only ways that provoke nobody, and enter no zone that would stop them."""
    jumping: bool = False


class Overlay:
    """The creatures that a mover knows of, within `radius` squares of `start`."""

    def __init__(
        self, game: Context, who: str, move: OpenMove, start: Square, radius: int, safe: bool
    ) -> None:
        state, self._game, self._move = game.state, game, move
        self.confined = bool(move.track)
        self._mover = mover = game.profile(who)
        (x, y, _), span = start, radius + (limits.CREATURE_SIZE if mover.among_large else 1)
        self._occupied: dict[Square, list[str]] = {}
        self._zones: list[tuple[Square, Square, Sheet | None]] = []
        """Boxes, by two corners, out of which a step may meet a creature's price or provoke that foe."""
        left, right, top, bottom, unnoticed = x - span, x + span, y - span, y + span, mover.unnoticed
        for other, at in state.at.items():
            if left <= at[0] <= right and top <= at[1] <= bottom and other not in unnoticed:
                self._add(state.creatures[other], at)
        self.closed: set[Square] = set()
        """Where it may not pass."""
        self._difficult: list[Square] = []
        for at, others in self._occupied.items():
            if blocker_among(game, mover, move, others):
                self.closed.add(at)
            elif (game.book.rules.difficult_spaces or move.through) and is_difficult(mover, move, others):
                self._difficult.append(at)
        self._stops = [zone for zone in mover.zones.values() if zone.stops] if safe else []
        self.no_stopping = (
            self._occupied.keys()
            if not mover.shares_squares
            else {at for at, others in self._occupied.items() if not mover.may_share(others)}
        )
        for zone in self._stops:
            self._zones += _edge_of(placed(state, zone), mover.size)
        self._blocks: dict[tuple[int, ...], list[Sheet | None]] = {}
        for foe in able_to_react(game, who, move, radius + 1) if safe else ():
            self._add_zone(foe, foe.reach + 2 * game.book.rules.provoke_entering, foe)

    def _add(self, other: Sheet, at: Square) -> None:
        if (side := other.size + self._mover.size - 1) == 1:
            self._occupied.setdefault(at, []).append(other.id)
        else:
            self._game.work(side**3 // 4)
            for square in around(at, other.size, self._mover.size):
                self._occupied.setdefault(square, []).append(other.id)
        if self._game.book.prices_creatures:
            self._add_zone(other, 1, None)

    def _add_zone(self, other: Sheet, margin: int, foe: Sheet | None) -> None:
        x, y, z = self._game.state.at[other.id]
        below, above = self._mover.size - 1 + margin, other.size - 1 + margin
        self._zones.append(((x - below, y - below, z - below), (x + above, y + above, z + above), foe))

    def _zones_near(self, at: Square) -> list[Sheet | None]:
        """The zones that touch a square's block of the map, each as its foe."""
        for first, last, foe in () if self._blocks else self._zones:
            for block in product(
                *(range(a // _BLOCK, b // _BLOCK + 1) for a, b in zip(first, last, strict=True))
            ):
                self._blocks.setdefault(block, []).append(foe)
        return self._blocks.get((at[0] // _BLOCK, at[1] // _BLOCK, at[2] // _BLOCK), [])

    def affects(self, here: Square) -> bool:
        """Whether the steps out of a square may differ from the board's, other than by being `closed`."""
        return bool((self._zones and self._zones_near(here)) or here in self._beside_difficult)

    @cached_property
    def _beside_difficult(self) -> set[Square]:
        self._game.work(4 * len(self._difficult))
        return {square for at in self._difficult for square in around(at, 1, margin=1)}

    def irregular(self, box: Box, mode: str) -> Irregular | None:
        """The same squares, for a flood that begins at the move's present cost."""
        if not (self._zones or self._difficult):
            return None
        squares, spent, delays = 0, self._move.spent, {}
        if difficult := self._difficult and box.mask(self._difficult):
            by_ticks, uneven = self.masks(mode).surcharges(box, self._game.cached_work)
            delays = {ticks: these for ticks, dear in by_ticks.items() if (these := dear & difficult)}
            for x, y, z in self._difficult if uneven & difficult else ():
                squares |= (
                    box.cuboid((x - 1, y - 1, z - 1), (x + 1, y + 1, z + 1))
                    if uneven & box.bit((x, y, z))
                    else 0
                )
        for first, last, _ in self._zones:
            squares |= box.cuboid(first, last)

        def steps(here: Square, ticks: int) -> Iterator[tuple[Square, int]]:
            self._game.work(box.bits // 5000)
            return self.steps_from(here, mode, spent + ticks)

        return Irregular(squares, steps, delays) if squares or delays else None

    def _gait(self, mode: str) -> Gait:
        return self._mover.gaits[mode, self._game.state.status[self._mover.id].posture, self._move.action]

    def masks(self, mode: str) -> Masks:
        return self._mover.board(self._game.state).derived[Masks, self._gait(mode)]

    def steps_from(self, here: Square, mode: str, spent: int) -> Iterator[tuple[Square, int]]:
        """Where each step out of a square ends, and its price."""
        game, mover, move, at = self._game, self._mover, self._move, packed(here)
        foes, gait = self._foes_at(here), self._gait(mode)
        exits = self.masks(mode).exits(here, game.cached_work)
        game.work(len(exits) // 3)
        for by, price, cause in exits:
            edge: Edge | Refused = unpacked(at + by), price, cause
            if (others := self._occupied.get(unpacked(at + by), ())) or move.track:
                edge = step(game, mover, move, gait, here, (unpacked(at + by), price, cause), others)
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
        foes = [] if mode == "teleport" else self._foes_at(here)
        for there in ends:
            found = on_course(self._move, here, there) and arc(
                self._game, self._mover.id, mode, here, there, paces
            )
            if isinstance(found, Arc) and not self._is_unsafe(foes, here, there, there, spent + found.ticks):
                yield there, found.ticks

    def _foes_at(self, here: Square) -> list[Sheet]:
        """Those that a step from a square might provoke."""
        near = list(filter(None, self._zones_near(here)))
        return (
            near
            if self._game.book.rules.provoke_entering
            else threatening(self._game, near, self._mover.size, here)
        )

    def _is_unsafe(self, foes: list[Sheet], here: Square, there: Square, end: Square, spent: int) -> bool:
        """A step goes `there`, and any slide carries it on to its `end`."""
        game, size = self._game, self._mover.size
        if self._stops and zone_entered(game, self._mover, here, end):
            return True
        exposed = foes and spent > self._move.safe_until
        return bool(
            exposed
            and (provoked(game, foes, size, here, there) or provoked_on_entering(game, foes, size, here, end))
        )


def _edge_of(zone: Zone, size: int) -> list[tuple[Square, Square, None]]:
    """A box around all the squares from which a step could enter a zone."""
    xs, ys = zip(*zone.columns, strict=True) if zone.columns else ((), ())
    low, high = max(zone.low, -limits.CEILING) - size, min(zone.high, limits.CEILING) + 1
    return [((min(xs) - size, min(ys) - size, low), (max(xs) + 1, max(ys) + 1, high), None)] if xs else []


def can_flood(game: Context, who: str, move: OpenMove, ways: Ways) -> bool:
    """A flood takes plain steps: it cannot keep to a track, slide or leap."""
    slides = game.profile(who).board(game.state).slippery and game.book.rules.slides
    return not (move.track or ways.jumping or slides or game.state.status[who].mode in LEAPING_MODES)
