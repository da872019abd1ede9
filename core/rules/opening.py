"""The move that an action opens or extends: its first mode, its grant, and where it must keep to."""

from itertools import product, takewhile

from msgspec.structs import replace

from ...events.creatures import Mode, OpenMove
from ...events.moves import Searched
from ...events.turns import MoveAdjusted
from ...events.values import Column, Square
from ..commands import Act
from ..draft import Draft
from ..errors import Refused
from ..profile import Profile, hostile
from ..rulebooks.data import Action
from ..space.geometry import centre, gap, offset, ray
from .budget import granted, lacks, regranted
from .stepping import has_room


def first_mode(draft: Draft, profile: Profile, command: Act, action: Action, hold: bool) -> Mode:
    """A move's first mode is free. It is the present one, unless that is of no use."""
    state, who = draft.state, command.who
    present, fixed = state.status[who].mode, "fly" if hold else action.mode
    if not (command.mode or action.mode) and present in profile.usable:
        return present
    at = state.at[who]
    if fixed and (command.mode or action.mode or fixed) != fixed:
        raise Refused("mode_unavailable", f"This action opens in mode '{fixed}'.")
    if action.mode:
        if action.mode in profile.speeds:
            raise Refused(
                "action_unavailable", f"{who} has a speed to {action.mode}, and needs no such action."
            )
        if not has_room(state.board, action.mode, at, profile.size):
            raise Refused("blocked", f"{who} is in the ground at {at}, with no room to {action.mode}.", at)
        if action.mode == "climb" and not _can_climb(draft, who):
            raise Refused("no_footing", f"{who} has no wall or ledge beside it to climb.", at)
        return action.mode
    modes: list[Mode] = [command.mode] if command.mode else [present, "walk", *profile.usable]
    for mode in modes:
        if not lacks(draft, who, mode, at):
            return mode
    raise lacks(draft, who, modes[0], at) or AssertionError()


def _can_climb(draft: Draft, who: str) -> bool:
    """Whether there is a hold here, or over the edge of a ledge."""
    board, at, size = draft.state.board, draft.state.at[who], draft.profile(who).size
    beside = (square for square, _, _ in draft.ground(who, "climb").exits(at))
    return any(board.holds(at, size)) or any(not board.supports(square, size) for square in beside)


def opening(
    draft: Draft, profile: Profile, command: Act, name: str, action: Action, mode: Mode, hold: bool
) -> OpenMove:
    rules, metric, who = draft.book.rules, draft.book.metric, command.who
    status = draft.state.status[who]
    spent = status.carry + (metric.ticks(rules.upkeep_cost) if hold else 0)
    multiple = action.speeds * (command.seconds or 1) if action.timed else action.speeds
    grant = granted(draft, profile, action, multiple, action.distance, mode)
    limit = metric.limit(grant)
    if hold and grant < rules.upkeep_cost:
        message = f"Holding altitude takes {rules.upkeep_cost} {rules.unit}, and '{name}' grants {grant}."
        raise Refused("too_far", message, needed=rules.upkeep_cost, left=grant)
    move = OpenMove(name, grant, limit, spent, multiple, action.distance, 0, -1 if action.provokes else limit)
    if status.paces and mode == status.mode:
        move = replace(move, paces=status.paces)
    if action.charges:
        return replace(move, target=command.target, track=_track(draft, who, command.target, mode))
    if action.area:
        (left, top), more = _corner(draft, command, action.area), profile.size - 1  # Any of a body counts.
        return replace(move, area=action.area + more, track=((left - more, top - more, 0),))
    return move


def extend(draft: Draft, command: Act, name: str, action: Action) -> None:
    who = command.who
    old, mode = draft.state.moves[who], draft.state.status[who].mode
    if command.mode not in (None, mode):
        raise Refused("invalid", f"{who} is in the middle of a move: use `switch` to change its mode.")
    move = replace(old, multiple=old.multiple + action.speeds, flat=old.flat + action.distance)
    move = regranted(draft, who, move, mode)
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
    start, size = state.at[who], state.creatures[who].size
    end, its_size = state.at[target], state.creatures[target].size
    dx, dy, dz = offset(centre(start, size), centre(end, its_size))
    flat = mode == "walk"
    track = [start]
    if dx or dy or (dz and not flat):
        line = ray(start, (dx, dy, 0 if flat else dz))
        for square in takewhile(lambda _: max(gap(track[-1], size, end, its_size)[: 3 - flat]) > 1, line):
            track.append(state.board.square(square[:2], size) if flat else square)
    draft.exert(len(track))
    return tuple(track)


def search(draft: Draft, command: Act, side: int) -> None:
    board, (left, top) = draft.state.board, _corner(draft, command, side)
    squares = (board.square((x, y)) for y, x in product(range(top, top + side), range(left, left + side)))
    draft.emit(Searched(command.who, tuple(filter(board.fits, squares))))


def _corner(draft: Draft, command: Act, side: int) -> Column:
    """Unless it is given, an area starts at the searcher, or as near as the map's edge allows."""
    board, (x, y, _) = draft.state.board, draft.state.at[command.who]
    left, top = command.area or (max(0, min(x, board.width - side)), max(0, min(y, board.height - side)))
    size = draft.state.creatures[command.who].size
    if not (-size < x - left < side and -size < y - top < side):
        message = f"An area {side} squares wide, from {(left, top)}, does not include {command.who}."
        raise Refused("invalid", message, (left, top))
    return left, top
