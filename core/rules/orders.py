"""The commands that continue an open move."""

from ...events.moves import Routed
from ...events.values import Place, Plan
from ..commands import Drop, Move, Stop, Switch
from ..draft import Draft
from ..errors import Refused
from .altitude import waive_if_grounded
from .moving import follow, rehearsed, too_far
from .routing import route
from .settling import close_move, fall
from .stepping import DROP
from .turns import open_move, require_free, take_the_floor


def move(draft: Draft, command: Move) -> None:
    who, plan, to = command.who, command.path, command.to
    if (to is None) != bool(plan):
        raise Refused("invalid", "A move needs either a `path` of at least one square, or `to`.")
    open_move(draft, who)
    if to is not None:
        plan = _way(draft, command, to)
        draft.emit(Routed(who, plan))
    elif command.safe or command.switching:
        raise Refused("invalid", "`safe` and `switching` choose a route, so they go with `to`.")
    elif plan[-1] == DROP:
        raise Refused("invalid", "A drop is followed by one square, which ends the path.")
    follow(draft, who, plan)


def _way(draft: Draft, command: Move, to: Place) -> Plan:
    who, state = command.who, draft.state
    plan, cost, affordable = route(draft, who, to, switching=command.switching, safe=command.safe)
    goal = state.board.square(to, state.creatures[who].size)
    if not plan:
        raise Refused("invalid", f"{who} is already at {goal}.", goal)
    if not affordable:
        raise too_far(draft, who, state.moves[who], goal, cost)
    if draft.routes:
        recorded = draft.routes.pop(0)
        if recorded[-1:] == (goal,) and rehearsed(draft, who, recorded) == rehearsed(draft, who, plan):
            return recorded
    return plan


def switch(draft: Draft, command: Switch) -> None:
    open_move(draft, command.who)
    follow(draft, command.who, (command.mode,))


def stop(draft: Draft, command: Stop) -> None:
    open_move(draft, command.who)
    require_free(draft, command.who)
    close_move(draft, command.who, "stop")


def drop(draft: Draft, command: Drop) -> None:
    """Let go, or step off a ledge."""
    state, who = draft.state, command.who
    take_the_floor(draft, who)
    at = state.at[who]
    if command.to is not None:
        open_move(draft, who)
        follow(draft, who, (DROP, (command.to[0], command.to[1], at[2])))
    elif state.board.supports(at, state.creatures[who].size):
        raise Refused("invalid", f"{who} is on the floor. To step off a ledge, give `to`.", at)
    else:
        fall(draft, who)
        waive_if_grounded(draft)
