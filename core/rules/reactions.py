"""Reactions: the answers to a paused move, and going on once everyone has answered."""

from msgspec.structs import replace

from ...events import ReactionAnswered, ReactionsResumed, Ruled, Ruling, RulingRequested, StandingOrderSet
from ..commands import React, Resolve, StandingOrder
from ..errors import Refused, unavailable
from .checks import apply_ruling
from .draft import Context, Draft, rule
from .falls import close_move
from .flight import waive_upkeep_if_grounded
from .passing import close_if_over
from .paths import resume_path
from .turns import resume

ATTACK = "reaction"


@rule
def react(draft: Draft, command: React) -> None:
    window, who = draft.state.window, command.who
    draft.profile(who)
    if not window or who not in window.awaiting or command.window not in (None, window.id):
        raise Refused("not_awaited", f"No answer is awaited from {who} to that move.")
    if not command.take and (command.halt or command.damage):
        raise Refused("invalid", "A reaction that is not taken can neither halt nor hurt.")
    if command.take and not _has_reaction(draft, who):
        raise unavailable(f"{who} has no reaction left.", "Taking a reaction uses one up.")
    if command.by is None:
        draft.emit(ReactionAnswered(who, command.take))
    else:
        _answer(draft, who, window.mover, command.take)
    _apply_attack(draft, window.mover, command.damage, command.halt)


def _has_reaction(game: Context, who: str) -> bool:
    """The host may have taken it away since it was offered."""
    return game.state.status[who].pools["reactions"] > 0


def _answer(draft: Draft, who: str, mover: str, take: bool) -> None:
    """An answer that comes without its outcome."""
    draft.emit(ReactionAnswered(who, take))
    if take:
        draft.emit(RulingRequested(who, Ruling(who, ATTACK, mover)))


@rule
def standing_order(draft: Draft, command: StandingOrder) -> None:
    draft.emit(StandingOrderSet(draft.profile(command.who).id, command.react))


def answer_by_standing_orders(draft: Draft) -> bool:
    """Returns whether anyone has answered."""
    window, orders = draft.state.window, draft.state.standing_orders
    due = [(who, window.mover) for who in window.awaiting if who in orders] if window else []
    for who, mover in due:
        _answer(draft, who, mover, orders[who] == "take" and _has_reaction(draft, who))
    return bool(due)


@rule
def resolve(draft: Draft, command: Resolve) -> None:
    who = command.who
    draft.profile(who)
    ruling = next((ruling for ruling in draft.state.rulings if ruling.who == who), None)
    if ruling is None:
        raise Refused("not_awaited", f"No ruling is awaited for {who}.")
    if ruling.about == ATTACK and ruling.target:
        draft.emit(Ruled(who, ATTACK, command.success))
        _apply_attack(draft, ruling.target, command.damage, command.halt)
    elif command.success is None:
        raise Refused("invalid", f"Say with `success` how {who}'s '{ruling.about}' went.")
    else:
        apply_ruling(
            draft, replace(ruling, path=()) if command.halt and ruling.path else ruling, command.success
        )
        _apply_attack(draft, who, command.damage, command.halt)


def _apply_attack(draft: Draft, mover: str, damage: int, halt: bool) -> None:
    draft.hurt(mover, damage, "reaction")
    if halt:
        close_move(draft, mover, "halted")
    continue_play(draft)


def continue_play(draft: Draft) -> None:
    """After any answer or intervention, let the game go on if nothing is left to wait for."""
    state = draft.state
    window, who = state.window, state.actor
    if state.rulings:
        return
    if window and window.awaiting:
        if state.phase == "ruling":
            draft.emit(ReactionsResumed(who))
        return
    if state.waiting:
        resume(draft, who)
    if window and window.path:
        resume_path(draft, who, window.path, answered=not window.entered)
    close_if_over(draft, who)
    waive_upkeep_if_grounded(draft)
