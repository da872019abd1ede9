"""The cheapest way to a square, or the reason that there is none."""

from functools import reduce
from operator import or_

from msgspec.structs import replace

from ....events import Number, OpenMove, Place, Plan, Square
from ...errors import Refused
from ...space.geometry import offset
from ...space.step import can_stay, has_room
from ..draft import Context
from ..jumps import LEAPING_MODES, arc
from ..occupancy import occupants
from .dijkstra import ANY_BUDGET, UNBOUNDED, Search, altitudes
from .overlay import Overlay, depends_on_path

_TICKS = 50_000
_BITS = 1_000_000_000
"""The most ticks, and bits × ticks, of one flood. They bound its time and its memory."""


def route(
    game: Context, who: str, to: Place, *, switching: bool = False, safe: bool = False
) -> tuple[Plan, Number, bool]:
    """The way, its cost, and whether the open move can pay for it."""
    state, profile = game.state, game.profile(who)
    goal = state.board.square(to, profile.size)
    modes = [state.status[who].mode, *(profile.modes if switching else ())]
    if not any(has_room(state.board, mode, goal, profile.size) for mode in modes):
        raise Refused("blocked", f"{goal} is solid, or too tight for {who}.", goal)
    if met := occupants(game, who, goal, known=True):
        raise Refused("occupied", f"{met[0]} is at {goal}.", goal)
    if not any(can_stay(state.board, mode, goal, profile.size) for mode in modes):
        raise Refused("no_footing", f"Nothing would hold {who} at {goal}.", goal)
    move, here = state.moves.get(who), state.at[who]
    if modes[0] in LEAPING_MODES and not (switching or safe or goal == here):
        if isinstance(leap := arc(game, who, modes[0], here, goal), Refused):
            raise leap
        before = move.spent if move else 0
        return (
            (goal,),
            game.book.metric.between(before, before + leap.ticks),
            bool(move and before + leap.ticks <= move.limit),
        )
    # Switches change the budget, so the cheapest way of all may not be one that the move can pay for.
    found = move and switching and cheapest_way(game, who, move, goal, switching=True, safe=safe)
    affordable = bool(found)
    if not found:
        ample = replace(move or _any_move(game), grant=ANY_BUDGET, limit=UNBOUNDED - 1, flat=ANY_BUDGET)
        found = cheapest_way(game, who, ample, goal, switching=switching, safe=safe)
        affordable = bool(found and move and not switching and found[1] <= move.limit)
    if not found:
        raise Refused("no_route", f"{who} has no {'safe ' if safe else ''}way to {goal}.", goal)
    plan, spent = found
    return plan, game.book.metric.between(move.spent if move else 0, spent), affordable


def _any_move(game: Context) -> OpenMove:
    actions = game.book.rules.actions
    return OpenMove(max(actions, key=lambda name: actions[name].switches), 0, 0)


def cheapest_way(
    game: Context, who: str, move: OpenMove, goal: Square, *, switching: bool, safe: bool
) -> tuple[Plan, int] | None:
    """The cheapest way to a free square that the move can pay for, and the ticks then spent."""
    metric, start, gait = game.book.metric, game.state.at[who], game.steps(who).gait
    middle = (start[0] + goal[0]) // 2, (start[1] + goal[1]) // 2, start[2]
    levels = (game.state.board.lowest, altitudes(game, who, goal, safe)[1]) if gait.mode == "fly" else ()
    most = move.limit - move.spent
    budget = metric.span(offset(start, goal)) * 5 // 4 * gait.factor + 4 * metric.straight
    while budget < _TICKS and not (switching or depends_on_path(game, who, move)):
        # No way within the budget strays further from the middle than half of it.
        radius = budget // (2 * metric.straight) + 2
        overlay = Overlay(game, who, move, start, 2 * radius, safe)
        box = overlay.masks(gait.mode).box(middle, radius, budget, game.cold_work, levels)
        if not box or not (first := box.bit(start) & box.sources):
            break
        last, ticks, asked = (
            box.bit(goal),
            min(budget, most, _BITS // box.bits),
            overlay.asked(box, gait.mode),
        )
        fronts = box.flood([first], ticks, box.mask(overlay.closed - {start}), asked, last)
        game.work(len(fronts) * box.bits // 20_000)
        if fronts[-1] & last:
            return box.way_back(fronts, last, asked), move.spent + len(fronts) - 1
        dearest = max(box.dearest, asked.dearest if asked else 0)
        if ticks == most or (len(fronts) + dearest < ticks and not reduce(or_, fronts) & box.rim):
            return None  # It is too far, or the mover is shut in.
        if ticks < budget:
            break
        budget *= 2
    search = Search(game, who, move, start, switching=switching, safe=safe, goal=goal)
    return next(((search.way(), spent) for _, spent in search), None)
