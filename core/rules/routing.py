"""The cheapest way to a square, or the reason that there is none."""

from msgspec.structs import replace

from ...events.creatures import OpenMove
from ...events.values import Number, Place, Plan
from ..draft import Draft
from ..errors import Refused
from ..space.geometry import tidy
from .crowd import occupants
from .stepping import holds
from .wayfinding import UNBOUNDED, cheapest

_ANY_BUDGET = 10**9


def route(
    draft: Draft, who: str, to: Place, *, switching: bool = False, safe: bool = False
) -> tuple[Plan, Number, bool]:
    """The way, its cost, and whether the open move can pay for it."""
    state, profile, metric = draft.state, draft.profile(who), draft.book.metric
    goal = state.board.square(to, profile.size)
    if not state.board.fits(goal, profile.size):
        raise Refused("blocked", f"{goal} is solid, or too tight for {who}.", goal)
    if met := [other for other in occupants(draft, who, goal) if other not in profile.unseen]:
        raise Refused("occupied", f"{met[0]} is at {goal}.", goal)
    modes = [state.status[who].mode, *(profile.usable if switching else ())]
    if not any(holds(state.board, mode, goal, profile.size) for mode in modes):
        raise Refused("no_footing", f"Nothing would hold {who} at {goal}.", goal)
    move = state.moves.get(who)
    # Switches change the budget, so the cheapest way of all may not be one that the move can pay for.
    found = move and switching and cheapest(draft, who, move, goal, switching=True, safe=safe)
    affordable = bool(found)
    if not found:
        ample = replace(move or _any_move(draft), grant=_ANY_BUDGET, limit=UNBOUNDED - 1, flat=_ANY_BUDGET)
        found = cheapest(draft, who, ample, goal, switching=switching, safe=safe)
        affordable = bool(found and move and not switching and found[1] <= move.limit)
    if not found:
        raise Refused("no_route", f"{who} has no {'safe ' if safe else ''}way to {goal}.", goal)
    plan, spent = found
    return plan, tidy(metric.distance(spent) - metric.distance(move.spent if move else 0)), affordable


def _any_move(draft: Draft) -> OpenMove:
    actions = draft.book.rules.actions
    return OpenMove(max(actions, key=lambda name: actions[name].switches), 0, 0)
