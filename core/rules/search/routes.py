"""The cheapest way to a square, or the reason that there is none."""

from functools import reduce
from operator import or_

from msgspec.structs import replace

from ....events import Number, OpenMove, Place, Plan, Square
from ...errors import Refused
from ...space.geometry import offset
from ...space.step import can_stay, has_room
from ..draft import Context
from ..jumps import JUMP, arc, holding_mode
from ..modes import LEAPING_MODES
from ..occupancy import occupants
from .dijkstra import ANY_BUDGET, UNBOUNDED, Search, altitudes
from .overlay import Overlay, Ways, can_flood

_TICKS = 50_000
_BITS = 1_000_000_000
"""The most ticks, and bits × ticks, of one flood. They bound its time and its memory."""


def route(game: Context, who: str, to: Place, ways: Ways) -> tuple[Plan, Number, bool]:
    """The way, its cost, and whether the open move can pay for it."""
    state, profile, metric = game.state, game.profile(who), game.book.metric
    goal, mode = state.board.square(to, profile.size, state.at[who]), state.status[who].mode
    modes = [mode, *(profile.modes if ways.switching else ())]
    if not any(has_room(state.board, mode, goal, profile.least_size) for mode in modes):
        raise Refused("blocked", f"{goal} is solid, or too tight for {who}.", goal)
    if met := occupants(game, who, goal, known=True):
        raise Refused("occupied", f"{met[0]} is at {goal}.", goal)
    leaps = mode in LEAPING_MODES or (ways.jumping and JUMP in profile.modes)
    if not (
        any(can_stay(state.board, mode, goal, profile.size) for mode in modes)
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


def cheapest_way(
    game: Context, who: str, move: OpenMove, goal: Square, ways: Ways
) -> tuple[Plan, int] | None:
    """The cheapest way to a free square that the move can pay for, and the ticks then spent."""
    metric, start, gait = game.book.metric, game.state.at[who], game.steps(who).gait
    middle = (start[0] + goal[0]) // 2, (start[1] + goal[1]) // 2, start[2]
    levels = (game.state.board.lowest, altitudes(game, who, goal, ways.safe)[1]) if gait.mode == "fly" else ()
    most = move.limit - move.spent
    budget = metric.span(offset(start, goal)) * 5 // 4 * gait.factor + 4 * metric.straight
    while budget < _TICKS and not ways.switching and can_flood(game, who, move, ways):
        # No way within the budget strays further from the middle than half of it.
        radius = budget // (2 * metric.straight) + 2
        overlay = Overlay(game, who, move, start, 2 * radius, ways.safe)
        box = overlay.masks(gait.mode).box(middle, radius, budget, game.cached_work, levels)
        if not box or not (first := box.bit(start) & box.sources):
            break
        last, ticks = box.bit(goal), min(budget, most, _BITS // box.bits)
        irregular = overlay.irregular(box, gait.mode)
        fronts = box.flood([first], ticks, box.mask(overlay.closed - {start}), irregular, last)
        game.work(len(fronts) * box.bits // 20_000)
        if fronts[-1] & last:
            return box.way_back(fronts, last, irregular), move.spent + len(fronts) - 1
        dearest = max(box.dearest, irregular.dearest if irregular else 0) + max(
            irregular.delays if irregular else (), default=0
        )
        if ticks == most or (len(fronts) + dearest < ticks and not reduce(or_, fronts) & box.rim):
            return None  # It is too far, or the mover is shut in.
        if ticks < budget:
            break
        budget *= 2
    on_foot = ways.jumping and cheapest_way(game, who, move, goal, replace(ways, jumping=False))
    search = Search(game, who, move, start, ways, goal)
    found = next(((search.way(), spent) for _, spent in search), None)
    return on_foot if on_foot and found and on_foot[1] <= found[1] else found
