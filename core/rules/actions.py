"""Actions: when they may be taken, and what they cost."""

from ...events.moves import UpkeepPaid
from ...events.reactions import Ruling
from ...events.turns import ActionInterposed, ActionTaken, MoveOpened
from ..commands import Act
from ..draft import Draft
from ..errors import Refused
from ..profile import Profile
from ..rulebooks.data import Action
from .altitude import sink
from .checks import attempt
from .opening import extend, first_mode, opening, search
from .settling import close_if_spent
from .turns import take_the_floor


def act(draft: Draft, command: Act) -> None:
    state, rules, who = draft.state, draft.book.rules, command.who
    name = (
        command.action
        if command.action in rules.actions
        else draft.book.named("action", command.action, rules.actions)
    )
    action = rules.actions[name]
    take_the_floor(draft, who)
    if state.phase == "moving" and not action.interposes:
        left = draft.left(state.moves[who])
        message = f"{who} must finish or stop its move first, with {left} {rules.unit} left."
        raise Refused("action_unfinished", message, left=left)
    profile = draft.profile(who)
    costs = _vet(draft, profile, command, name, action)
    moves = action.speeds or action.distance

    hold = state.phase == "upkeep" and (command.hold or _holds_unasked(draft, command, action))
    if hold:
        draft.emit(UpkeepPaid(who, rules.upkeep_cost))
    elif command.hold:
        raise Refused("invalid", f"{who} owes no upkeep, so there is no altitude to hold.")
    elif state.phase == "upkeep":
        sink(draft, who)
        draft.mark()

    taken = ActionInterposed if state.phase == "moving" else ActionTaken
    draft.emit(taken(who, name, costs.copy(), command.label, command.target))
    if action.area:
        search(draft, command, action.area)
    if state.phase == "moving":
        if moves:
            extend(draft, command, name, action)
    elif moves or hold:
        mode = first_mode(draft, profile, command, action, hold)
        move = opening(draft, profile, command, name, action, mode, hold)
        if action.checked:
            attempt(draft, Ruling(who, name, opens=(mode, move)), command.success)
        else:
            draft.emit(MoveOpened(who, mode, move))
            close_if_spent(draft, who)


def _vet(draft: Draft, profile: Profile, command: Act, name: str, action: Action) -> dict[str, int]:
    """Refuse an action that cannot be taken, and return what it costs."""
    who, costs = command.who, action.costs
    status = draft.state.status[who]
    if action.timed:
        least, most = action.timed
        if command.seconds is None or command.seconds < least or (action.speeds and command.seconds > most):
            raise Refused("invalid", f"'{name}' needs `seconds`, from {least} to {most}.")
        costs = costs | {"seconds": command.seconds}
    elif command.seconds not in (None, costs.get("seconds")) and "seconds" in status.pools:
        raise Refused("invalid", f"'{name}' does not take {command.seconds} seconds.")
    if command.success is not None and not action.checked:
        raise Refused("invalid", f"'{name}' has no check to succeed at.")
    if command.area and not action.area:
        raise Refused("invalid", f"'{name}' searches no `area`.")
    if command.target is not None:
        draft.profile(command.target)
    for earlier in status.taken:
        if earlier in action.not_after:
            raise Refused("action_unavailable", f"{who} cannot take '{name}' after '{earlier}' in one turn.")
    for pool, price in costs.items():
        if price > (left := status.pools[pool]):
            message = f"'{name}' takes {price} {pool.replace('_', ' ')}, and {who} has {left} left."
            raise Refused("action_unavailable", message, needed=price, left=left)
    if not profile.sheet.can_move and (action.speeds or action.distance):
        raise Refused("action_unavailable", f"{who} is unable to move.")
    objection = (action.kind or action.follows or action.trained) and _objection(draft, who, name, action)
    if objection := objection or draft.book.objection(name, status, profile.stats, profile.speeds):
        raise Refused("action_unavailable", f"{who} cannot take '{name}': {objection}.")
    return costs


def _objection(draft: Draft, who: str, name: str, action: Action) -> str | None:
    actions, status = draft.book.rules.actions, draft.state.status[who]
    now, before = ([actions[taken].kind for taken in turn] for turn in (status.taken, status.before))
    if action.trained and not draft.book.has_ability(draft.profile(who).stats, name):
        return "it is not among its `abilities`"
    if action.follows and not any(kind in action.follows for kind in before):
        valid = ", ".join(other for other in actions if actions[other].kind in action.follows)
        return f"its last turn had none of {valid}"
    if action.unbroken and action.kind in now and now[-1] != action.kind:
        return f"'{status.taken[-1]}' would come between two of that kind"
    return None


def _holds_unasked(draft: Draft, command: Act, action: Action) -> bool:
    rules = draft.book.rules
    grant = (
        action.distance + action.speeds * (command.seconds or 1) * draft.profile(command.who).usable["fly"]
    )
    flies = command.mode in (None, "fly") and not action.mode
    return rules.upkeep == "automatic" and flies and grant >= rules.upkeep_cost
