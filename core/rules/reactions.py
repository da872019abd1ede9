"""Answers to a paused move, and carrying on once everyone has answered."""

from msgspec.structs import replace

from ...events.reactions import ReactionAnswered, ReactionsResumed, Ruled, Ruling, RulingRequested
from ..commands import React, Resolve
from ..draft import Draft
from ..errors import Refused
from .altitude import waive_if_grounded
from .checks import conclude
from .moving import take_up
from .passing import leave_no_one_stuck
from .settling import close_if_spent, close_move
from .turns import resume

ATTACK = "reaction"


def react(draft: Draft, command: React) -> None:
    window, who = draft.state.window, command.who
    draft.profile(who)
    if not window or who not in window.awaiting or command.window not in (None, window.id):
        raise Refused("not_awaited", f"No answer is awaited from {who} to that move.")
    if not command.take and (command.halt or command.damage):
        raise Refused("invalid", "A reaction that is not taken can neither halt nor hurt.")
    draft.emit(ReactionAnswered(who, command.take))
    if command.take and command.by is not None:
        draft.emit(RulingRequested(who, Ruling(who, ATTACK, window.mover)))
    else:
        _strike(draft, window.mover, command.damage, command.halt)


def resolve(draft: Draft, command: Resolve) -> None:
    who = command.who
    draft.profile(who)
    ruling = next((ruling for ruling in draft.state.rulings if ruling.who == who), None)
    if ruling is None:
        raise Refused("not_awaited", f"No ruling is awaited for {who}.")
    if ruling.about == ATTACK and ruling.target:
        draft.emit(Ruled(who, ATTACK, command.success))
        _strike(draft, ruling.target, command.damage, command.halt)
    elif command.success is None:
        raise Refused("invalid", f"Say with `success` how {who}'s '{ruling.about}' went.")
    else:
        conclude(draft, replace(ruling, path=()) if command.halt and ruling.path else ruling, command.success)
        _strike(draft, who, command.damage, command.halt)


def _strike(draft: Draft, mover: str, damage: int, halt: bool) -> None:
    draft.hurt(mover, damage, "reaction")
    if halt:
        close_move(draft, mover, "halted")
    carry_on(draft)


def carry_on(draft: Draft) -> None:
    """After any answer or intervention, let the game go on if nothing is left to wait for."""
    state = draft.state
    window, who = state.window, state.actor
    if state.rulings:
        return
    if window and window.awaiting:
        if state.phase == "ruling":
            draft.emit(ReactionsResumed(who))
        return
    if state.phase in ("reaction", "ruling"):
        resume(draft, who)
    if window and window.path:
        take_up(draft, who, window.path, answered=True)
    if state.phase == "moving":
        leave_no_one_stuck(draft, who)
        close_if_spent(draft, who)
    waive_if_grounded(draft)
