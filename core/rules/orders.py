"""The commands that continue an open move."""

from ...events.moves import PostureChanged, Routed
from ...events.reactions import Ruling
from ...events.values import Place, Plan
from ..commands import Drop, Jump, Move, Posture, Stop, Switch, Teleport
from ..draft import Draft
from ..errors import Refused
from . import displacement
from .altitude import waive_if_grounded
from .arcs import LEAPING
from .budget import too_far
from .checks import attempt, conclude
from .leaping import VAULT, priced_leap
from .moving import follow, rehearsed, take_up
from .passing import require_way_out
from .reactions import carry_on
from .routing import route
from .settling import close_if_spent, close_move, fall
from .skills import roll_check
from .stepping import DROP
from .turns import open_move, require_free, take_the_floor

ACROBATICS = "acrobatics"


def move(draft: Draft, command: Move) -> None:
    state, who, plan = draft.state, command.who, command.path
    if not plan or command.to or command.safe or command.switching:
        plan = _routed(draft, command)
    elif state.phase != "moving" or who != state.actor:
        open_move(draft, who)
    follow(draft, who, plan)
    while state.rulings and command.success is not None:
        conclude(draft, state.rulings[0], command.success)


def _routed(draft: Draft, command: Move) -> Plan:
    if bool(command.to) == bool(command.path):
        raise Refused("invalid", "A move needs either a `path` of at least one square, or `to`.")
    if not command.to:
        raise Refused("invalid", "`safe` and `switching` choose a route, so they go with `to`.")
    open_move(draft, command.who)
    plan = _way(draft, command, command.to)
    draft.emit(Routed(command.who, plan))
    return plan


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
        if recorded[-1:] == (goal,) and _as_good(draft, command, recorded, plan):
            return recorded
    return plan


def _as_good(draft: Draft, command: Move, recorded: Plan, chosen: Plan) -> bool:
    """Whether a recorded route is one that the referee might have chosen."""
    if DROP in recorded or (str in map(type, recorded) and not command.switching):
        return False
    if command.safe:
        follow(trial := draft.branch(), command.who, recorded)
        if trial.state.window:
            return False
    return rehearsed(draft, command.who, recorded) == rehearsed(draft, command.who, chosen)


def jump(draft: Draft, command: Jump) -> None:
    """Jump by a Jump speed if the creature has one, and otherwise by muscle."""
    who, to, dc = command.who, command.to, draft.book.rules.obstacle_dc
    open_move(draft, who)
    mode = draft.state.status[who].mode
    if mode in LEAPING or "jump" in draft.profile(who).usable:
        follow(draft, who, (to,) if mode == "jump" else ("jump", to))
        return
    _, arc = priced_leap(draft, who, to)
    if dc is not None and (command.obstacle or arc.obstructed or command.success is not None):
        success = command.success
        if success is None and command.rolls:
            success = roll_check(draft, who, ACROBATICS, dc)
        attempt(draft, Ruling(who, ACROBATICS, path=(VAULT, to), dc=dc), success)
        return
    take_up(draft, who, (VAULT, to), answered=False)
    if draft.state.phase == "moving":
        close_if_spent(draft, who)


def teleport(draft: Draft, command: Teleport) -> None:
    """Without a `range`, a creature that has a Teleport speed goes by that, and pays from its move."""
    who, to = command.who, command.to
    if command.range is None and "teleport" in draft.profile(who).usable:
        open_move(draft, who)
        follow(draft, who, (to,) if draft.state.status[who].mode == "teleport" else ("teleport", to))
    elif command.by is not None:
        raise Refused("forbidden", f"{who} has no speed to teleport, so only the host may teleport it.")
    else:
        displacement.teleport(draft, command)
        carry_on(draft)


def posture(draft: Draft, command: Posture) -> None:
    who, book = command.who, draft.book
    name = book.named("posture", command.posture, book.rules.postures)
    take_the_floor(draft, who)
    draft.emit(PostureChanged(who, name))
    require_way_out(draft, who)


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
    at, size = state.at[who], state.creatures[who].size
    if command.to is not None:
        open_move(draft, who)
        follow(draft, who, (DROP, (command.to[0], command.to[1], at[2])))
    elif state.board.supports(at, size) or not state.board.fits(at, size):
        raise Refused("invalid", f"{who} is on the floor. To step off a ledge, give `to`.", at)
    else:
        fall(draft, who)
        waive_if_grounded(draft)
