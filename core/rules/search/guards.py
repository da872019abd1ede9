"""What a safe way must avoid, as masks: the squares that foes threaten, and zones that stop a move."""

from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ....events import Sheet, Square, Zone, limits
from ...rulebooks.base import Rulebook
from ...space.bitboard.box import Box, Step
from ...space.bitboard.frame import repeated, shift
from ...space.cache import Cache
from ...state.zones import covers, placed
from ..draft import Context
from ..profile import Profile
from ..threats import provoked, provoked_on_entering, threatens


class Unsafe(NamedTuple):
    """Which steps are unsafe, by whether each of their ends is in some squares."""

    within: bool
    leaving: bool
    entering: bool


Guard = tuple[int, Unsafe]
"""Some squares of a box, and the steps that they make unsafe."""

_PROVOKING: WeakKeyDictionary[Rulebook, Unsafe] = WeakKeyDictionary()


class _Threats(Cache[tuple[object, ...], int]):
    """By a foe's square and a box's, where a mover is threatened. One serves all who have the same build."""

    def __init__(self, *_: object) -> None:
        super().__init__()


def foe_guard(game: Context, mover: Profile, foe: Sheet, box: Box) -> Guard:
    book, at, size = game.book, game.state.at[foe.id], mover.size
    known = game.state.board.derived[
        _Threats, (foe.size, foe.reach, size, book.rules.measured_reach and book.metric)
    ]
    if (squares := known.get(key := (at, box.frame, box.low, box.high))) is None:
        xs, ys, zs = (range(n - size + 1 - foe.reach, n + foe.size + foe.reach) for n in at)
        near = list(product(xs, ys, range(max(zs.start, box.low), min(zs.stop, box.high + 1))))
        game.cached_work(len(near) * (2 + foe.reach // 4))
        threatened = (square for square in near if threatens(game, foe, at, square, size, game.cached_work))
        squares = known.keep(key, box.mask(threatened), 200 + box.bits // 8)
    if not squares:
        return 0, Unsafe(False, False, False)
    if (unsafe := _PROVOKING.get(book)) is None:
        unsafe = _PROVOKING[book] = _provoking(game, foe, size, box.square(squares.bit_length() - 1))
    return squares, unsafe


def _provoking(game: Context, foe: Sheet, size: int, threatened: Square) -> Unsafe:
    """The real rule is asked about one step of each kind."""
    clear = threatened[0], threatened[1], 2 * limits.DISTANCE
    steps = (threatened, threatened), (threatened, clear), (clear, threatened)
    return Unsafe(
        *(bool(provoked(game, [foe], size, *s) or provoked_on_entering(game, [foe], size, *s)) for s in steps)
    )


def zone_guard(game: Context, mover: Profile, zone: Zone, box: Box) -> Guard:
    """On a map with no storeys, a zone covers the same columns at each of its altitudes."""
    state, size, frame = game.state, mover.size, box.frame
    columns = placed(state, zone).columns
    game.work(len(columns) // 8)
    zs = [z for z in range(box.low, box.high + 1) if covers(state, zone, (*columns[0], z), size)]
    own = frame.mask(columns)
    layer = reduce(or_, (own >> dy * frame.width + dx for dx, dy in product(range(size), repeat=2)))
    squares = repeated(layer, frame.area, len(zs)) << (zs[0] - box.low) * frame.area if zs else 0
    return squares, Unsafe(within=False, leaving=False, entering=True)


def guarded_steps(box: Box, guards: list[Guard], irregular: int) -> tuple[int, list[Step]]:
    """The squares that have an unsafe step, and the safe steps out of them. `irregular` ones are left out."""
    stuck, barred = 0, dict.fromkeys((by for by, _, _ in box.steps), 0)
    for squares, (within, leaving, entering) in guards:
        if within and leaving:
            stuck |= squares
        for by in barred if entering or within != leaving else ():
            staying = squares & (ending := shift(squares, -by))
            barred[by] |= (
                (within and staying) | (leaving and squares ^ staying) | (entering and ending ^ staying)
            )
    guarded = reduce(or_, barred.values(), stuck) & ~irregular
    if not (free := guarded & ~stuck):
        return guarded, []
    return guarded, [
        (by, price, safe) for by, price, bits in box.steps if (safe := bits & free & ~barred[by])
    ]
