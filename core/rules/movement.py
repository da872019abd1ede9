"""The commands with which a creature moves itself."""

from msgspec.structs import replace

from ...events import MoveAdjusted, Place, Plan, Routed, Ruling
from ..commands import Act, Drop, Jump, Move, Posture, Stop, Switch, Teleport
from ..errors import Refused
from ..space.step import DROP
from .actions import act
from .checks import apply_ruling, ask_for_ruling, roll_check
from .draft import Context, Draft, rule
from .falls import close_move, fall
from .flight import waive_upkeep_if_grounded
from .forced import forced_teleport
from .jumps import CHECKED_JUMP, JUMP, price_leap
from .modes import LEAPING_MODES, too_far, used_up
from .passing import may_end_inside, require_outside, require_way_out
from .paths import ACROBATICS, follow, total_price
from .postures import take_posture
from .reactions import continue_play
from .search.overlay import Ways
from .search.routes import route
from .threats import provoke_if_unmoved
from .turns import become_actor, require_move


@rule
def move(draft: Draft, command: Move) -> None:
    plan = command.path
    if not plan or command.to or command.safe or command.switching or command.jumping:
        plan = _routed(draft, command)
    elif CHECKED_JUMP in plan:
        raise Refused("invalid", f"In a path, a jump is the word '{JUMP}' before its square.")
    follow(draft, command.who, plan)
    while command.success is not None and draft.state.rulings:
        apply_ruling(draft, draft.state.rulings[0], command.success)


def _routed(draft: Draft, command: Move) -> Plan:
    if bool(command.to) == bool(command.path):
        raise Refused("invalid", "A move needs either a `path` of at least one square, or `to`.")
    if not command.to:
        raise Refused("invalid", "`safe`, `switching` and `jumping` choose a route, so they go with `to`.")
    plan = _way(draft, command, command.to)
    draft.emit(Routed(command.who, plan))
    return plan


def _way(draft: Draft, command: Move, to: Place) -> Plan:
    who, state = command.who, draft.state
    known: Context = draft
    if command.by is not None and state.board.has_secrets:  # A secret door may stand open.
        board = state.board.in_sight(state.at[other] for other in state.creatures.seen_by(command.by))
        known = Context(replace(state, board=board), draft.book, draft.parent or draft)
    plan, cost, affordable = route(known, who, to, Ways(command.switching, command.safe, command.jumping))
    goal = state.board.square(to, state.creatures[who].size, state.at[who])
    if not plan:
        raise Refused("invalid", f"{who} is already at {goal}.", goal)
    if not affordable:
        raise too_far(draft, who, state.moves[who], goal, cost)
    if draft.routes:
        recorded = draft.routes.pop(0)
        if recorded[-1:] == (goal,) and _as_good(draft, command, recorded, plan):
            return recorded
    return plan


def _as_good(game: Context, command: Move, recorded: Plan, chosen: Plan) -> bool:
    """Whether a recorded route is one that the referee might have chosen."""
    if (
        DROP in recorded
        or CHECKED_JUMP in recorded
        or (str in map(type, recorded) and not (command.switching or command.jumping))
    ):
        return False
    if command.safe:
        follow(trial := game.branch(), command.who, recorded)
        if trial.state.window:
            return False
    return total_price(game, command.who, recorded) == total_price(game, command.who, chosen)


@rule
def jump(draft: Draft, command: Jump) -> None:
    """Jump by a Jump speed if the creature has one, and otherwise by muscle."""
    who, to, dc = command.who, command.to, draft.book.rules.obstacle_dc
    mode = draft.state.status[who].mode
    if mode in LEAPING_MODES or "jump" in draft.profile(who).modes:
        follow(draft, who, (to,) if mode == "jump" else ("jump", to))
        return
    _, arc = price_leap(draft, who, to)
    if dc is not None and (command.obstacle or arc.obstructed or command.success is not None):
        success = command.success
        if success is None and command.rolls:
            success = roll_check(draft, who, ACROBATICS, dc)
        ask_for_ruling(draft, Ruling(who, ACROBATICS, path=(CHECKED_JUMP, to), dc=dc), success)
        return
    follow(draft, who, (CHECKED_JUMP, to))


@rule
def teleport(draft: Draft, command: Teleport) -> None:
    who, to = command.who, command.to
    if command.range is None and "teleport" in draft.profile(who).modes:
        become_actor(draft, who)
        require_move(draft, who)
        follow(draft, who, (to,) if draft.state.status[who].mode == "teleport" else ("teleport", to))
    elif command.by is not None:
        raise Refused("forbidden", f"{who} has no speed to teleport, so only the host may teleport it.")
    else:
        forced_teleport(draft, command)
        continue_play(draft)


@rule
def posture(draft: Draft, command: Posture) -> None:
    who, book = command.who, draft.book
    name = book.named("posture", command.posture, book.rules.postures)
    action = next((action for action, data in book.rules.actions.items() if data.posture == name), None)
    if action and not draft.state.exploring:
        act(draft, Act(who, action))
    else:
        take_posture(draft, who, name)


@rule
def switch(draft: Draft, command: Switch) -> None:
    follow(draft, command.who, (command.mode,))


@rule
def stop(draft: Draft, command: Stop) -> None:
    who, move = command.who, draft.state.moves[command.who]
    if move.refuge and may_end_inside(draft, who):  # It stays open, with nothing left, until the next action.
        require_way_out(draft, who, after := used_up(draft, move))
        draft.emit(MoveAdjusted(who, after, -draft.left(move), "stop"))
    else:
        require_outside(draft, who)
        if not (draft.book.rules.provoke_in_place and provoke_if_unmoved(draft, who, move)):
            close_move(draft, who, "stop")


@rule
def drop(draft: Draft, command: Drop) -> None:
    """Let go, or step off a ledge."""
    state, who = draft.state, command.who
    at, profile = state.at[who], draft.profile(who)
    if command.to is not None:
        require_move(draft, who)
        follow(draft, who, (DROP, (command.to[0], command.to[1], at[2])))
    elif profile.is_held(state.board, "walk", at) or not state.board.fits(at, profile.least_size):
        raise Refused("invalid", f"{who} is on the floor. To step off a ledge, give `to`.", at)
    else:
        fall(draft, who)
        waive_upkeep_if_grounded(draft)
