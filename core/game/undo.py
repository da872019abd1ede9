"""Undo and redo: which version they restore, who may ask for it, and what they leave as it is."""

from ...events import (
    Event,
    Extended,
    Fell,
    Kept,
    Moved,
    MovePaused,
    Prevented,
    ReactionAnswered,
    Redone,
    Revealed,
    Rolled,
    RulingRequested,
    Teleported,
    TrapTriggered,
    TurnStarted,
    Undone,
)
from ..commands import Redo, Undo
from ..errors import Refused
from ..log.history import History, Moment
from ..rules.draft import Draft
from ..state.model import State

_FINAL = {
    TurnStarted: "it ended the turn",
    ReactionAnswered: "it answered a reaction",
    Rolled: "it rolled dice",
    TrapTriggered: "it sprang a trap",
    Revealed: "it revealed something",
    Extended: "the game's own rules acted on it",
    Prevented: "something prevented it",
}
_MOVEMENT = Moved, Teleported, Fell, MovePaused, RulingRequested
"""Undoing these is a take-back: they search the board, or make others wait."""


def undo(history: History, now: Moment, command: Undo, draft: Draft) -> int:
    """Turn a draft of the present state into the one that is restored. Returns that one's version."""
    version, state = now
    to = _target(history, now, command)
    take_backs = None if command.by is None else _take_backs(history, state, to, command.by, draft)
    draft.emit(Undone(to, version, restore(history, now, to, take_backs, draft)))
    return to


def _target(history: History, now: Moment, command: Undo) -> int:
    (version, state), first = now, history.log.first
    if isinstance(command.to, int):
        if command.by is not None:
            raise Refused("forbidden", "Only the host may undo to a version.")
        if command.to == version:
            raise Refused("nothing_to_undo", f"The game is already at version {version}.")
        if 0 <= command.to < first:
            raise Refused("invalid", f"This fork has no past before version {first}.")
        if not 0 <= command.to < version:
            raise Refused("invalid", f"There is no version {command.to}: the game is at {version}.")
        return command.to
    if state.last_command <= first:
        raise Refused("nothing_to_undo", "No command stands to be undone.")
    before = state.last_command - 1
    if command.to is None:
        return before
    fresh = state.turn_began == state.last_command
    return max(first, history.at(before).turn_began if fresh else state.turn_began)


def _take_backs(history: History, state: State, to: int, seat: str, draft: Draft) -> dict[str, int]:
    """Check a seat's undo of everything after a version. Returns the take-backs that are used after it."""
    moved, standing = False, state
    while standing.last_command > to:
        draft.work(100)
        moved |= any(
            isinstance(event, _MOVEMENT) for event in _own_events(history, standing.last_command, seat)
        )
        standing = history.at(standing.last_command - 1, nearby=True)
    used, allowed = state.take_backs.get(seat, 0), draft.book.rules.take_backs
    # An undo that continues a run uses no second take-back.
    paid = state.redo_to > state.last_command and used > history.at(state.last_command).take_backs.get(
        seat, 0
    )
    if not moved or paid or state.exploring or state.edition.format == 1:  # Format 1 counted none.
        return state.take_backs
    if used >= allowed:
        message = f"Only the host may undo that move: {seat} has no take-back left this turn."
        raise Refused(
            "forbidden", message, rule=f"A seat may take back its movement {_times(allowed)} a turn."
        )
    return state.take_backs | {seat: used + 1}


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number} times"


def _own_events(history: History, version: int, seat: str) -> tuple[Event, ...]:
    commit = history.log.commit(version)
    if commit.command.by != seat:
        raise Refused("forbidden", f"The command to be undone is not {seat}'s.")
    for kind, reason in _FINAL.items():
        if any(type(event) is kind for event in commit.events):
            raise Refused("forbidden", f"Only the host may undo that command: {reason}.")
    return commit.events


def redo(history: History, now: Moment, command: Redo, draft: Draft) -> int:
    """As `undo`. A seat's redo gives no take-back back."""
    _, state = now
    to = state.redo_to
    if to <= state.last_command or to < history.log.first:
        raise Refused("nothing_to_redo", "No undo stands to be taken back.")
    if command.by is not None and command.by != history.log.commit(to + 1).command.by:
        raise Refused("forbidden", f"The last undo is not {command.by}'s.")
    draft.emit(Redone(to, restore(history, now, to, None if command.by is None else state.take_backs, draft)))
    return to


def restore(
    history: History, now: Moment, to: int, take_backs: dict[str, int] | None, draft: Draft
) -> Kept | None:
    """Put a past state in the draft. Returns what must stay as it is now."""
    version, state = now
    draft.state = past = history.restore(to, history.at(to, nearby=True), version + 1)
    kept = Kept(
        None if state.edition == past.edition else state.edition,
        None if not take_backs or take_backs == past.take_backs else take_backs.copy(),
    )
    return kept if kept != Kept() else None
