"""The cheapest way to a square, or the reason that there is none."""

from msgspec.structs import replace

from ...events.creatures import OpenMove
from ...events.values import Number, Place, Plan
from ..draft import Draft
from ..errors import Refused
from .arcs import LEAPING, arc
from .crowd import known_occupants
from .searching import cheapest_way
from .stepping import has_room, holds
from .wayfinding import ANY_BUDGET, UNBOUNDED


def route(
    draft: Draft, who: str, to: Place, *, switching: bool = False, safe: bool = False
) -> tuple[Plan, Number, bool]:
    """The way, its cost, and whether the open move can pay for it."""
    state, profile = draft.state, draft.profile(who)
    goal = state.board.square(to, profile.size)
    modes = [state.status[who].mode, *(profile.usable if switching else ())]
    if not any(has_room(state.board, mode, goal, profile.size) for mode in modes):
        raise Refused("blocked", f"{goal} is solid, or too tight for {who}.", goal)
    if met := known_occupants(draft, who, goal):
        raise Refused("occupied", f"{met[0]} is at {goal}.", goal)
    if not any(holds(state.board, mode, goal, profile.size) for mode in modes):
        raise Refused("no_footing", f"Nothing would hold {who} at {goal}.", goal)
    move, here = state.moves.get(who), state.at[who]
    if modes[0] in LEAPING and not (switching or safe or goal == here):
        if isinstance(leap := arc(draft, who, modes[0], here, goal), Refused):
            raise leap
        before = move.spent if move else 0
        return (
            (goal,),
            draft.book.metric.between(before, before + leap.ticks),
            bool(move and before + leap.ticks <= move.limit),
        )
    # Switches change the budget, so the cheapest way of all may not be one that the move can pay for.
    found = move and switching and cheapest_way(draft, who, move, goal, switching=True, safe=safe)
    affordable = bool(found)
    if not found:
        ample = replace(move or _any_move(draft), grant=ANY_BUDGET, limit=UNBOUNDED - 1, flat=ANY_BUDGET)
        found = cheapest_way(draft, who, ample, goal, switching=switching, safe=safe)
        affordable = bool(found and move and not switching and found[1] <= move.limit)
    if not found:
        raise Refused("no_route", f"{who} has no {'safe ' if safe else ''}way to {goal}.", goal)
    plan, spent = found
    return plan, draft.book.metric.between(move.spent if move else 0, spent), affordable


def _any_move(draft: Draft) -> OpenMove:
    actions = draft.book.rules.actions
    return OpenMove(max(actions, key=lambda name: actions[name].switches), 0, 0)
