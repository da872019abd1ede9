"""The cheapest way to a square, or the reason that there is none."""

from contextlib import suppress
from functools import partial, reduce
from operator import or_

from msgspec.structs import replace

from ....events import Number, OpenMove, Place, Plan, Square, limits
from ...errors import Refused
from ...space.bitboard.bends import TooWinding
from ...space.bitboard.flood import Flood
from ...space.geometry import offset
from ..draft import Context
from ..jumps import JUMP, arc, holding_mode
from ..modes import LEAPING_MODES
from ..occupancy import occupants
from .dijkstra import ANY_BUDGET, UNBOUNDED, Search, altitudes
from .overlay import Overlay, Ways, can_flood

_TICKS = 50_000
_BITS = 1_000_000_000
"""The most ticks, and bits × ticks, of one flood. They bound its time and its memory."""
_SHORT = 12
"""Within this radius, a flood is as quick as a search from bend to bend."""
_TRIES = 6

_Found = tuple[Plan, int] | None


class _Undecided(Exception):
    """This kind of search cannot say whether there is a way."""


def route(game: Context, who: str, to: Place, ways: Ways) -> tuple[Plan, Number, bool]:
    """The way, its cost, and whether the open move can pay for it."""
    state, profile, metric = game.state, game.profile(who), game.book.metric
    goal, mode = state.board.square(to, profile.size, state.at[who]), state.status[who].mode
    modes = [mode, *(profile.modes if ways.switching else ())]
    if not any(profile.has_room(state.board, mode, goal) for mode in modes):
        raise Refused("blocked", f"{goal} is solid, or too tight for {who}.", goal)
    if met := occupants(game, who, goal, known=True):
        raise Refused("occupied", f"{met[0]} is at {goal}.", goal)
    leaps = mode in LEAPING_MODES or (ways.jumping and JUMP in profile.modes)
    if not (
        any(profile.is_held(state.board, mode, goal) for mode in modes)
        or (leaps and holding_mode(game, who, goal))
    ):
        raise Refused("no_footing", f"Nothing would hold {who} at {goal}.", goal)
    move, here = state.moves.get(who), state.at[who]
    before = move.spent if move else 0
    if mode in LEAPING_MODES and ways == Ways() and goal != here:
        if isinstance(leap := arc(game, who, mode, here, goal), Refused):
            raise leap
        spent = before + leap.ticks
        return (goal,), metric.between(before, spent), bool(move and spent <= move.limit)
    # Switches change the budget, so the cheapest way of all may not be one that the move can pay for.
    switches = ways.switching or ways.jumping
    found = move and switches and cheapest_way(game, who, move, goal, ways)
    affordable = bool(found)
    if not found:
        ample = replace(move or _any_move(game), grant=ANY_BUDGET, limit=UNBOUNDED - 1, flat=ANY_BUDGET)
        found = cheapest_way(game, who, ample, goal, ways)
        affordable = bool(found and move and not switches and found[1] <= move.limit)
    if not found:
        raise Refused("no_route", f"{who} has no {'safe ' if ways.safe else ''}way to {goal}.", goal)
    return found[0], metric.between(before, found[1]), affordable


def _any_move(game: Context) -> OpenMove:
    actions = game.book.rules.actions
    return OpenMove(max(actions, key=lambda name: actions[name].switches), 0, 0)


def cheapest_way(game: Context, who: str, move: OpenMove, goal: Square, ways: Ways) -> _Found:
    """The cheapest way to a free square that the move can pay for, and the ticks then spent."""
    if not ways.switching and can_flood(game, who, move, ways):
        with suppress(_Undecided):
            return _way_on_masks(game, who, move, goal, ways.safe)
    on_foot = ways.jumping and cheapest_way(game, who, move, goal, replace(ways, jumping=False))
    search = Search(game, who, move, game.state.at[who], ways, goal, on_foot[1] if on_foot else UNBOUNDED)
    return next(((search.way(), spent) for _, spent in search), on_foot or None)


def _way_on_masks(game: Context, who: str, move: OpenMove, goal: Square, safe: bool) -> _Found:
    """It floods ever larger boxes, until one is so large that the whole map's bends are worth finding."""
    board, metric, start, gait = game.state.board, game.book.metric, game.state.at[who], game.steps(who).gait
    middle = (start[0] + goal[0]) // 2, (start[1] + goal[1]) // 2, start[2]
    levels = (board.lowest, altitudes(game, who, goal, safe)[1]) if gait.mode == "fly" else ()
    most, tried_bends = move.limit - move.spent, bool(levels)
    budget = metric.span(offset(start, goal)) * 5 // 4 * gait.factor + 4 * metric.straight
    while True:
        # No way within the budget strays further from the middle than half of it.
        radius = budget // (2 * metric.straight) + 2
        if not tried_bends and radius > _SHORT and board.width * board.height <= (8 * radius) ** 2:
            tried_bends = True
            with suppress(_Undecided, TooWinding):
                return _way_by_bends(game, who, move, goal, safe)
        if budget >= _TICKS:
            raise _Undecided
        overlay = Overlay(game, who, move, start, 2 * radius, safe)
        box = overlay.masks(gait.mode).box(middle, radius, budget, game.cached_work, levels)
        if not box or not (first := box.bit(start) & box.sources):
            raise _Undecided
        last, ticks = box.bit(goal), min(budget, most, _BITS // box.bits)
        flood = Flood(box, overlay.obstacles(box, gait.mode, overlay.crowd(box)))
        fronts = flood.fronts([first], ticks, last)
        game.work(len(fronts) * box.bits // 20_000)
        if fronts[-1] & last:
            return flood.way_back(fronts, last), move.spent + len(fronts) - 1
        if ticks == most or (len(fronts) + flood.dearest < ticks and not reduce(or_, fronts) & box.rim):
            return None  # It is too far, or the mover is shut in.
        if ticks < budget:
            raise _Undecided
        budget *= 2


def _way_by_bends(game: Context, who: str, move: OpenMove, goal: Square, safe: bool) -> _Found:
    """Creatures make no step cheaper. So the search leaves them out, but for those that were in its way."""
    start, mode = game.state.at[who], game.state.status[who].mode
    overlay, doubtful = Overlay(game, who, move, start, limits.MAP_SIDE, safe), set[Square]()
    if (bends := overlay.masks(mode).bends(start[2], game.cached_work)) and bends.leave(start):
        for _ in range(_TRIES):
            found = bends.way(
                start, goal, doubtful, partial(overlay.price, mode), game.work, game.cached_work
            )
            if not found or move.spent + found[1] > move.limit:
                return None
            if (changed := overlay.changed(mode, found[0])) <= doubtful:
                return tuple(found[0]), move.spent + found[1]
            doubtful |= changed
    raise _Undecided
