"""Actions: what they cost, and the moves that they open."""

from itertools import takewhile

from msgspec.structs import replace

from ...events.creatures import Mode, OpenMove
from ...events.moves import UpkeepPaid
from ...events.reactions import Ruling
from ...events.turns import ActionInterposed, ActionTaken, MoveAdjusted, MoveOpened
from ...events.values import Square
from ..commands import Act
from ..draft import Draft
from ..errors import Refused, no_such
from ..profile import hostile
from ..reading import keyword
from ..rulebooks.data import Action
from ..space.geometry import centre, gap, offset, ray
from .altitude import sink
from .budget import granted, lacks, regranted
from .checks import attempt
from .settling import close_if_spent
from .turns import take_the_floor


def act(draft: Draft, command: Act) -> None:
    state, rules, who = draft.state, draft.book.rules, command.who
    name = command.action if command.action in rules.actions else keyword(command.action)
    if (action := rules.actions.get(name)) is None:
        raise Refused("invalid", no_such("action", command.action, rules.actions))
    take_the_floor(draft, who)
    if state.phase == "moving" and not action.interposes:
        left = draft.left(state.moves[who])
        message = f"{who} must finish or stop its move first, with {left} {rules.unit} left."
        raise Refused("action_unfinished", message, left=left)
    costs = _vet(draft, command, name, action)
    moves = bool(action.speeds or action.distance)

    hold = state.phase == "upkeep" and (command.hold or _holds_unasked(draft, command, action))
    if hold:
        draft.emit(UpkeepPaid(who, rules.upkeep_cost))
    elif command.hold:
        raise Refused("invalid", f"{who} owes no upkeep, so there is no altitude to hold.")
    elif state.phase == "upkeep":
        sink(draft, who)

    taken = ActionInterposed if state.phase == "moving" else ActionTaken
    draft.emit(taken(who, name, costs.copy(), command.label, command.target))
    if state.phase == "moving":
        if moves:
            _extend(draft, command, name, action)
    elif moves or hold:
        mode = _first_mode(draft, command, action, hold)
        move = _opening(draft, command, name, action, mode, hold)
        if action.checked:
            attempt(draft, Ruling(who, name, opens=(mode, move)), command.success)
        else:
            draft.emit(MoveOpened(who, mode, move))
            close_if_spent(draft, who)


def _vet(draft: Draft, command: Act, name: str, action: Action) -> dict[str, int]:
    """Refuse an action that cannot be taken, and return what it costs."""
    who, costs = command.who, action.costs
    profile, status = draft.profile(who), draft.state.status[who]
    if action.timed:
        least, most = action.timed
        if command.seconds is None or command.seconds < least or (action.speeds and command.seconds > most):
            raise Refused("invalid", f"'{name}' needs `seconds`, from {least} to {most}.")
        costs = costs | {"seconds": command.seconds}
    elif command.seconds not in (None, costs.get("seconds")):
        raise Refused("invalid", f"'{name}' does not take {command.seconds} seconds.")
    if command.success is not None and not action.checked:
        raise Refused("invalid", f"'{name}' has no check to succeed at.")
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
    if objection := draft.book.objection(name, status, profile.stats, profile.speeds):
        raise Refused("action_unavailable", f"{who} cannot take '{name}': {objection}.")
    return costs


def _holds_unasked(draft: Draft, command: Act, action: Action) -> bool:
    rules = draft.book.rules
    grant = (
        action.distance + action.speeds * (command.seconds or 1) * draft.profile(command.who).usable["fly"]
    )
    flies = command.mode in (None, "fly") and not action.mode
    return rules.upkeep == "automatic" and flies and grant >= rules.upkeep_cost


def _first_mode(draft: Draft, command: Act, action: Action, hold: bool) -> Mode:
    """A move's first mode is free. It is the present one, unless that is of no use."""
    state, who = draft.state, command.who
    profile, at, present = draft.profile(who), state.at[who], state.status[who].mode
    fixed = "fly" if hold else action.mode
    if fixed and (command.mode or action.mode or fixed) != fixed:
        raise Refused("mode_unavailable", f"This action opens in mode '{fixed}'.")
    if action.mode:
        if action.mode in profile.speeds:
            raise Refused(
                "action_unavailable", f"{who} has a speed to {action.mode}, and needs no such action."
            )
        if action.mode == "climb" and not any(state.board.holds(at, profile.size)):
            raise Refused("no_footing", f"{who} has no wall or ledge beside it to climb.", at)
        return action.mode
    if command.mode is None and present in profile.usable:
        return present
    modes: list[Mode] = [command.mode] if command.mode else [present, "walk", *profile.usable]
    for mode in modes:
        if not lacks(draft, who, mode, at):
            return mode
    raise lacks(draft, who, modes[0], at) or AssertionError()


def _opening(draft: Draft, command: Act, name: str, action: Action, mode: Mode, hold: bool) -> OpenMove:
    rules, metric, who = draft.book.rules, draft.book.metric, command.who
    spent = draft.state.status[who].carry + (metric.ticks(rules.upkeep_cost) if hold else 0)
    multiple = action.speeds * (command.seconds or 1) if action.timed else action.speeds
    grant = granted(draft, who, OpenMove(name, 0, 0, 0, multiple, action.distance), mode)
    limit = metric.limit(grant)
    if hold and grant < rules.upkeep_cost:
        message = f"Holding altitude takes {rules.upkeep_cost} {rules.unit}, and '{name}' grants {grant}."
        raise Refused("too_far", message, needed=rules.upkeep_cost, left=grant)
    move = OpenMove(name, grant, limit, spent, multiple, action.distance, 0, -1 if action.provokes else limit)
    if action.charges:
        return replace(move, target=command.target, track=_track(draft, who, command.target, mode))
    return move


def _extend(draft: Draft, command: Act, name: str, action: Action) -> None:
    who = command.who
    old, mode = draft.state.moves[who], draft.state.status[who].mode
    if command.mode not in (None, mode):
        raise Refused("invalid", f"{who} is in the middle of a move: use `switch` to change its mode.")
    move = regranted(
        draft, who, replace(old, multiple=old.multiple + action.speeds, flat=old.flat + action.distance), mode
    )
    gained = move.grant - old.grant
    if not action.provokes:
        metric = draft.book.metric
        move = replace(move, safe_until=metric.limit(int(metric.distance(move.spent)) + gained))
    draft.emit(MoveAdjusted(who, move, gained, name))


def _track(draft: Draft, who: str, target: str | None, mode: Mode) -> tuple[Square, ...]:
    """The line to a foe, as far as the square beside it."""
    state = draft.state
    if (
        target is None
        or target in draft.profile(who).unseen
        or not hostile(state.creatures[who], state.creatures[target])
    ):
        raise Refused("invalid", f"A charge needs a `target` that is hostile to {who}.")
    start, size, end, its_size = (
        state.at[who],
        state.creatures[who].size,
        state.at[target],
        state.creatures[target].size,
    )
    dx, dy, dz = offset(centre(start, size), centre(end, its_size))
    flat = mode == "walk"
    track = [start]
    if dx or dy or (dz and not flat):
        line = ray(start, (dx, dy, 0 if flat else dz))
        for square in takewhile(lambda _: max(gap(track[-1], size, end, its_size)[: 3 - flat]) > 1, line):
            track.append(state.board.square(square[:2], size) if flat else square)
    return tuple(track)
