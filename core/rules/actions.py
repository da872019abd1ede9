"""Actions: when one may be taken, what it costs, and the move that it opens or extends."""

from itertools import product, takewhile

from msgspec.structs import replace

from ...events import (
    ActionInterposed,
    ActionTaken,
    Column,
    Mode,
    MoveAdjusted,
    MoveOpened,
    MoveSetAside,
    OpenMove,
    Overlapped,
    Refreshed,
    Revealed,
    Ruling,
    Searched,
    Square,
    UpkeepPaid,
    Working,
)
from ..commands import Act
from ..errors import Refused, unavailable
from ..rulebooks.bodies import hostile
from ..rulebooks.options import Action, Rules
from ..space.geometry import gap, ray, towards
from ..space.step import is_too_deep
from ..sums import working_of
from .checks import ask_for_ruling
from .draft import Context, Draft, rule
from .falls import close_if_spent, close_in_place
from .flight import sink
from .modes import LEAPING_MODES, can_begin, grant_in, usual_mode, why_not_mode, with_new_grant
from .occupancy import require_together
from .opening import unable_to_move
from .passing import may_end_inside, require_outside, require_way_out
from .postures import take_posture
from .profile import Profile
from .threats import in_reach, provoke_in_place
from .turns import not_your_turn, unfinished


@rule
def act(draft: Draft, command: Act) -> None:
    state, rules, who, name = draft.state, draft.book.rules, command.who, command.action
    name = name if name in rules.actions else draft.book.named("action", name, rules.actions)
    action, interposed = rules.actions[name], who in state.moves
    refuge = None
    if interposed and not (action.interposes or name == rules.turn_move):
        refuge, interposed = _end_inside_ally(draft, who, action), False
    profile = draft.profile(who)
    if state.exploring:
        _act_while_exploring(draft, profile, name, action)
    costs = _check(draft, profile, command, name, action)
    moves = action.speeds or action.distance

    hold = state.phase == "upkeep" and (command.hold or _pays_upkeep_unasked(draft, command, action))
    if hold:
        draft.emit(UpkeepPaid(who, rules.upkeep_cost))
    elif command.hold:
        raise Refused("invalid", f"{who} owes no upkeep, so there is no altitude to hold.")
    elif state.phase == "upkeep":
        sink(draft, who)
        draft.savepoint = draft.save()

    if action.readied_by and profile.sheet.hidden:
        draft.emit(Revealed(who, state.at[who]))
    taken = ActionInterposed if interposed else ActionTaken
    draft.emit(taken(who, name, costs.copy(), command.label, command.target))
    if interposed and not moves:  # It may have spent the action that would lead out of an ally.
        require_way_out(draft, who)
    if action.pushes:
        _begin_shove(draft, command, name)
        return
    if action.posture:
        _take_posture(draft, profile, name, action.posture)
    if action.area:
        _search(draft, command, action.area)
    if interposed:
        if moves:
            _extend(draft, command, name, action)
    elif moves and action.interposes and state.set_aside and who == state.turn:
        draft.emit(MoveSetAside(who, _lengthened(state.set_aside, action), name))
    elif moves or hold:
        mode = _first_mode(draft, profile, command, name, action, hold)
        move, working = _new_move(draft, profile, command, name, action, mode, hold)
        if action.checked and action.only_mode not in profile.speeds:
            ask_for_ruling(draft, Ruling(who, name, opens=(mode, move)), command.success)
        else:
            draft.emit(MoveOpened(who, mode, move, working))
            if refuge:
                draft.emit(Overlapped(who, *refuge))
                require_way_out(draft, who, in_this_move=True)
            close_if_spent(draft, who)


def _end_inside_ally(draft: Draft, who: str, action: Action) -> tuple[Square, Mode]:
    """Refuse an action in mid-move, unless it is the one that leads out of an ally. Returns the way back."""
    refuge = draft.state.moves[who].refuge
    if not (refuge and may_end_inside(draft, who)):
        raise unfinished(draft, who)
    if action.checked or not (action.speeds or action.distance):
        require_outside(draft, who)
    close_in_place(draft, who, "stop")
    return refuge


def _take_posture(draft: Draft, profile: Profile, name: str, posture: str) -> None:
    """It provokes as a move does, so it opens one that has no distance."""
    state, book, who = draft.state, draft.book, profile.id
    take_posture(draft, who, posture)
    if (
        profile.foes
        and book.rules.provoke_in_place
        and book.actions[name].provokes
        and state.phase == "ready"
    ):
        saved, status = draft.save(), state.status[who]
        draft.emit(MoveOpened(who, status.mode, OpenMove(name, 0, book.metric.limit(0), status.carry, 0)))
        if not provoke_in_place(draft, who):
            draft.rewind(*saved)


def _act_while_exploring(draft: Draft, profile: Profile, name: str, action: Action) -> None:
    """Any action but one that only grants distance may be taken as often as wanted."""
    if (action.speeds or action.distance) and not (
        action.checked or action.area or action.only_mode == "jump"
    ):
        rule = "Outside a fight, creatures move with no action."
        raise unavailable(f"{profile.id} is exploring, and needs no '{name}': just move.", rule)
    draft.emit(Refreshed(profile.id, profile.turn_pools.copy()))


def _check(game: Context, profile: Profile, command: Act, name: str, action: Action) -> dict[str, int]:
    """Refuse an action that cannot be taken, and return what it costs."""
    who, costs = command.who, action.costs
    status = game.state.status[who]
    if action.readied_by or who != game.state.turn or name == game.book.rules.turn_move:
        _check_moment(game, who, name, action)
    if action.timed:
        least, most = action.timed
        if command.seconds is None or command.seconds < least or (action.speeds and command.seconds > most):
            raise Refused("invalid", f"'{name}' needs `seconds`, from {least} to {most}.")
        costs = costs | {"seconds": command.seconds}
    elif (
        command.seconds is not None and command.seconds != costs.get("seconds") and "seconds" in status.pools
    ):
        raise Refused("invalid", f"'{name}' does not take {command.seconds} seconds.")
    if command.success is not None and not (action.checked or action.pushes):
        raise Refused("invalid", f"'{name}' has no check to succeed at.")
    if command.area and not action.area:
        raise Refused("invalid", f"'{name}' searches no `area`.")
    if command.target is not None:
        game.profile(command.target)
    for earlier in status.taken:
        if earlier in action.not_after:
            message = f"{who} cannot take '{name}' after '{earlier}' in one turn."
            raise unavailable(message, "Some actions rule others out for the rest of the turn.")
    for pool, price in costs.items():
        if price > (left := status.pools[pool]):
            unit = pool.replace("_", " ").removesuffix("s" * (price == 1))
            message = f"'{name}' takes {price} {unit}, and {who} has {left} left."
            raise unavailable(message, _pool_rule(game.book.rules, pool), needed=price, left=left)
    if not profile.sheet.can_move and (action.speeds or action.distance):
        raise unable_to_move(game, who)
    objection = (action.kind or action.follows or action.trained) and _objection(game, who, name, action)
    if objection := objection or game.book.objection(name, status, profile.stats, profile.speeds):
        rule = f"A creature cannot take '{name}' when {objection}."
        raise unavailable(f"{who} cannot take '{name}': {objection}.", rule)
    return costs


def _check_moment(game: Context, who: str, name: str, action: Action) -> None:
    state, rules = game.state, game.book.rules
    if action.readied_by and (who == state.turn or action.readied_by not in state.status[who].taken):
        rule = f"'{name}' is taken on another's turn, after '{action.readied_by}' on one's own."
        raise unavailable(f"{who} has no move readied for now.", rule)
    if not (action.readied_by or who == state.turn or rules.any_time or state.exploring):
        raise not_your_turn(game, who)
    if name == rules.turn_move and state.phase != "upkeep":
        raise unavailable(f"{who} has had its '{name}' this turn.", "A turn starts with its move open.")


def _pool_rule(rules: Rules, pool: str) -> str:
    span, name = "round" if rules.any_time else "turn", pool.replace("_", " ")
    if pool not in rules.turn:
        return f"Some actions are paid for in {name}."
    return f"A creature has {rules.turn[pool]} {name} to spend in each {span}."


def _objection(game: Context, who: str, name: str, action: Action) -> str | None:
    actions, status = game.book.rules.actions, game.state.status[who]
    now, before = ([actions[taken].kind for taken in turn] for turn in (status.taken, status.before))
    if action.trained and not game.book.has_ability(game.profile(who).stats, name):
        return "that is not among its `abilities`"
    if action.follows and not game.state.exploring and not any(kind in action.follows for kind in before):
        valid = ", ".join(other for other in actions if actions[other].kind in action.follows)
        return f"its last turn had none of {valid}"
    if action.unbroken and action.kind in now and now[-1] != action.kind:
        return f"'{status.taken[-1]}' would come between two of that kind"
    return None


def _pays_upkeep_unasked(game: Context, command: Act, action: Action) -> bool:
    rules = game.book.rules
    grant = action.distance + action.speeds * (command.seconds or 1) * game.profile(command.who).modes["fly"]
    flies = command.mode in (None, "fly") and not action.mode
    return rules.upkeep == "automatic" and flies and grant >= rules.upkeep_cost


def _begin_shove(draft: Draft, command: Act, name: str) -> None:
    who, target = command.who, command.target
    if target is None or target == who or target in draft.profile(who).unseen:
        raise Refused("invalid", f"'{name}' needs a `target`.")
    if not in_reach(draft, who, target):
        message, rule = f"{target} is out of {who}'s reach.", f"The target of '{name}' must be in reach."
        raise Refused("not_adjacent", message, draft.state.at[target], rule=rule)
    ask_for_ruling(draft, Ruling(who, name, target), command.success)


# The move that an action opens


def _first_mode(game: Context, profile: Profile, command: Act, name: str, action: Action, hold: bool) -> Mode:
    """A move's first mode is free. It is the present one, unless that is of no use."""
    state, who = game.state, command.who
    present, wanted = state.status[who].mode, command.mode or action.mode or action.only_mode
    if not wanted and present in profile.modes and present not in LEAPING_MODES:
        return present
    at, fixed = state.at[who], "fly" if hold else action.mode or action.only_mode
    if fixed and wanted not in (None, fixed):
        rule = "Some actions move in one mode alone."
        raise Refused("mode_unavailable", f"This action opens in mode '{fixed}'.", rule=rule)
    if only := action.only_mode:
        if only == "fly" and (refusal := why_not_mode(game, who, only, at)):
            raise refusal
        gait, tiles = (
            profile.gaits[only, state.status[who].posture, name],
            state.board.under(*at[:2], profile.size, at[2]),
        )
        if not can_begin(state.board, only, at, profile) or is_too_deep(gait, tiles, at[2]):
            raise Refused("no_footing", f"{who} has no ground at {at} on which to take this action.", at)
        return only
    if action.mode:
        if action.mode in profile.speeds:
            message = f"{who} has a speed to {action.mode}, and needs no such action."
            raise unavailable(message, "An action lends a mode only to those without that speed.")
        if not profile.has_room(state.board, action.mode, at):
            raise Refused("blocked", f"{who} is in the ground at {at}, with no room to {action.mode}.", at)
        if action.mode == "climb" and not _can_climb(game, who):
            raise Refused("no_footing", f"{who} has no wall or ledge beside it to climb.", at)
        return action.mode
    if command.mode and (refusal := why_not_mode(game, who, command.mode, at)):
        raise refusal
    return command.mode or usual_mode(game, who)


def _can_climb(game: Context, who: str) -> bool:
    """Whether there is a hold here, or over the edge of a ledge."""
    board, at, size = game.state.board, game.state.at[who], game.profile(who).size
    beside = (square for square, _, _ in game.steps(who, "climb").exits(at))
    return any(board.handholds(at, size)) or any(not board.supports(square, size) for square in beside)


def _new_move(
    game: Context, profile: Profile, command: Act, name: str, action: Action, mode: Mode, hold: bool
) -> tuple[OpenMove, Working]:
    """The move, and the book's own working of its grant."""
    rules, metric, who = game.book.rules, game.book.metric, command.who
    status = game.state.status[who]
    goes_on = not action.readied_by  # A readied move is on another turn than the creature's last one.
    spent = status.carry * goes_on + (metric.ticks(rules.upkeep_cost) if hold else 0)
    multiple = action.speeds * (command.seconds or 1) if action.timed else action.speeds
    grant = grant_in(game, profile, action, multiple, action.distance, mode)
    grant, working = (grant, ()) if type(grant) is int else (int(grant), working_of(grant))
    limit = metric.limit(grant)
    if hold and grant < rules.upkeep_cost:
        message = f"Holding altitude takes {rules.upkeep_cost} {rules.unit}, and '{name}' grants {grant}."
        raise Refused("too_far", message, needed=rules.upkeep_cost, left=grant)
    move = OpenMove(name, grant, limit, spent, multiple, action.distance, 0, -1 if action.provokes else limit)
    if status.paces and goes_on and mode == status.mode:
        move = replace(move, paces=status.paces)
    if action.charges:
        move = replace(move, target=command.target, track=_track(game, who, command.target, mode))
    if action.area:
        (left, top), more = _corner(game, command, action.area), profile.size - 1  # Any of a body counts.
        move = replace(move, area=action.area + more, track=((left - more, top - more, 0),))
    return move, working


def _lengthened(move: OpenMove, action: Action) -> OpenMove:
    return replace(move, multiple=move.multiple + action.speeds, flat=move.flat + action.distance)


def _extend(draft: Draft, command: Act, name: str, action: Action) -> None:
    who = command.who
    old, mode = draft.state.moves[who], draft.state.status[who].mode
    if command.mode not in (None, mode):
        raise Refused("invalid", f"{who} is in the middle of a move: use `switch` to change its mode.")
    move = with_new_grant(draft, who, _lengthened(old, action), mode)
    gained = move.grant - old.grant
    if not action.provokes:
        metric = draft.book.metric
        move = replace(move, safe_until=metric.limit(int(metric.distance(move.spent)) + gained))
    draft.emit(MoveAdjusted(who, move, gained, name))


def _track(game: Context, who: str, target: str | None, mode: Mode) -> tuple[Square, ...]:
    """The line to a foe, as far as the square beside it."""
    state = game.state
    if (
        target is None
        or target in game.profile(who).unseen
        or not hostile(state.creatures[who], state.creatures[target])
    ):
        raise Refused("invalid", f"A charge needs a `target` that is hostile to {who}.")
    start, size = state.at[who], state.creatures[who].size
    end, its_size = state.at[target], state.creatures[target].size
    require_together(game, who, target)
    dx, dy, dz = towards(start, size, end, its_size)
    flat = mode == "walk"
    track = [start]
    if dx or dy or (dz and not flat):
        line = ray(start, (dx, dy, 0 if flat else dz))
        for square in takewhile(lambda _: max(gap(track[-1], size, end, its_size)[: 3 - flat]) > 1, line):
            track.append(state.board.square(square[:2], size, track[-1]) if flat else square)
    game.work(len(track))
    return tuple(track)


def _search(draft: Draft, command: Act, side: int) -> None:
    board, (left, top) = draft.state.board, _corner(draft, command, side)
    z = draft.state.at[command.who][2]
    squares = (board.beneath((x, y, z)) for y, x in product(range(top, top + side), range(left, left + side)))
    draft.emit(Searched(command.who, tuple(filter(board.fits, squares))))


def _corner(game: Context, command: Act, side: int) -> Column:
    """Unless it is given, an area starts at the searcher, or as near as the map's edge allows."""
    board, (x, y, _) = game.state.board, game.state.at[command.who]
    left, top = command.area or (max(0, min(x, board.width - side)), max(0, min(y, board.height - side)))
    size = game.state.creatures[command.who].size
    if not (-size < x - left < side and -size < y - top < side):
        message = f"An area {side} squares wide, from {(left, top)}, does not include {command.who}."
        raise Refused("invalid", message, (left, top))
    return left, top
