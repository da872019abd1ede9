"""Undo and redo: which version they restore, and who may ask for it."""

from ..events.changes import Redone, Revealed, Undone
from ..events.moves import TrapTriggered
from ..events.reactions import ReactionAnswered
from ..events.turns import Rolled, TurnStarted
from .commands import Redo, Undo
from .errors import Refused
from .history import History, Moment

_FINAL = {
    TurnStarted: "it ended the turn",
    ReactionAnswered: "it answered a reaction",
    Rolled: "it rolled dice",
    TrapTriggered: "it sprang a trap",
    Revealed: "it revealed something",
}


def undo(history: History, now: Moment, command: Undo) -> Undone:
    version, state = now
    if not state.origin:
        raise Refused("nothing_to_undo", "No command stands to be undone.")
    to = state.origin - 1
    if command.to == "turn":
        fresh = state.turn_origin == state.origin
        to = history.at(to).turn_origin if fresh else state.turn_origin
    while command.by is not None and state.origin > to:
        _vet_for_seat(history, state.origin, command.by)
        state = history.at(state.origin - 1)
    return Undone(to, version)


def _vet_for_seat(history: History, version: int, seat: str) -> None:
    commit = history.log.commit(version)
    if commit.command.by != seat:
        raise Refused("forbidden", f"The command to be undone is not {seat}'s.")
    for kind, reason in _FINAL.items():
        if any(type(event) is kind for event in commit.events):
            raise Refused("forbidden", f"Only the host may undo that command: {reason}.")


def redo(history: History, now: Moment, command: Redo) -> Redone:
    _, state = now
    if state.redo_to <= state.origin:
        raise Refused("nothing_to_redo", "No undo stands to be taken back.")
    if command.by is not None and command.by != history.log.commit(state.redo_to + 1).command.by:
        raise Refused("forbidden", f"The last undo is not {command.by}'s.")
    return Redone(state.redo_to)
