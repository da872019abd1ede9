"""Checks: Footfall rolls no attack or skill, so the game waits for the host's outcome."""

from msgspec.structs import replace

from ...events.journeys import Afflicted
from ...events.reactions import PassageOpened, Ruled, Ruling, RulingRequested
from ...events.turns import MoveAdjusted, MoveOpened
from ..commands import Enter
from ..draft import Draft
from ..errors import Refused
from ..profile import hostile
from .budget import too_far
from .crowd import occupants
from .moving import take_up
from .passing import leave_no_one_stuck
from .settling import close_if_spent, close_move
from .stepping import Edge, has_room, holds
from .threats import excuse, pause
from .turns import open_move, resume


def attempt(draft: Draft, ruling: Ruling, success: bool | None) -> None:
    """Ask for a ruling, and give it at once if the host already has."""
    draft.emit(RulingRequested(ruling.who, ruling))
    if success is not None:
        conclude(draft, ruling, success)


def conclude(draft: Draft, ruling: Ruling, success: bool) -> None:
    state, who = draft.state, ruling.who
    draft.emit(Ruled(who, ruling.about, success))
    if not state.rulings:
        resume(draft, state.actor)
    if ruling.risk and not success:
        draft.emit(Afflicted(who, ruling.risk))
    elif ruling.path is not None:
        _go_on(draft, ruling, success)
    elif ruling.opens:
        mode, move = ruling.opens
        sheet, at = state.creatures[who], state.at[who]
        # The host may have moved the creature while it waited.
        able = has_room(state.board, mode, at, sheet.size) and holds(state.board, mode, at, sheet.size)
        if success and sheet.can_move and able:
            draft.emit(MoveOpened(who, mode, move))
    elif ruling.target and success:
        draft.emit(PassageOpened(who, ruling.target))
    elif ruling.target:
        _rebuff(draft, who, ruling.target)
    if state.phase == "moving":
        leave_no_one_stuck(draft, who)
        close_if_spent(draft, who)


def _go_on(draft: Draft, ruling: Ruling, success: bool) -> None:
    who, move = ruling.who, draft.state.moves[ruling.who]
    if not success:
        close_move(draft, who, ruling.about)
        return
    if move.heading:
        draft.emit(MoveAdjusted(who, replace(move, heading=None), 0, ruling.about))
    if ruling.path:
        take_up(draft, who, ruling.path, answered=False)


def enter(draft: Draft, command: Enter) -> None:
    """Try for a way into an enemy's square: a free action within a move."""
    state, who, target = draft.state, command.who, command.target
    foe = draft.profile(target).sheet
    move = open_move(draft, who)
    if not draft.book.rules.enter:
        raise Refused("action_unavailable", f"{draft.book.title} has no way into an enemy's square.")
    if not hostile(state.creatures[who], foe) or target in state.status[who].passes:
        raise Refused("invalid", f"{target}'s square is not closed to {who}.")
    if (step := _step_into(draft, who, target)) is None:
        raise Refused("not_adjacent", f"{who} is not one step from {target}.", state.at[target])
    if move.spent + step[1] > move.limit:
        raise too_far(draft, who, move, step[0], draft.book.metric.between(move.spent, move.spent + step[1]))
    attempt(draft, Ruling(who, "enter", target), command.success)


def _step_into(draft: Draft, who: str, target: str) -> Edge | None:
    steps = draft.ground(who).exits(draft.state.at[who])
    return min((s for s in steps if target in occupants(draft, who, s[0])), key=lambda s: s[1], default=None)


def _rebuff(draft: Draft, who: str, target: str) -> None:
    """A failed entry loses the step's price, and provokes that foe."""
    state = draft.state
    if step := _step_into(draft, who, target):
        move, foe = state.moves[who], state.creatures[target]
        price = draft.book.metric.straight if foe.hidden else step[1]  # The true one would place the foe.
        after = replace(move, spent=min(move.spent + price, move.limit))
        draft.emit(MoveAdjusted(who, after, round(draft.left(after) - draft.left(move), 6), "enter"))
        if foe in draft.profile(who).foes and not excuse(draft, who, move, foe):
            pause(draft, who, (), [target])
