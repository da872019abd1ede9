"""The one path from a command to its outcome, for play, previews and audit alike."""

from ..events.changes import Noted, Revealed
from ..events.moves import TrapTriggered
from ..events.turns import Rolled
from ..events.values import Event, Plan
from .commands import Batch, Command, Note, Redo, Undo
from .decide import decide
from .draft import Draft
from .errors import Refused
from .history import History, Moment
from .rulebooks.base import Rulebook
from .state import State
from .undoing import redo, undo
from .views import view

_HISTORICAL = frozenset({Undo, Redo, Note})


def judge(
    history: History,
    now: Moment,
    book: Rulebook,
    seed: str,
    command: Command,
    routes: list[Plan] | None = None,
) -> tuple[Draft, int | None]:
    """The draft of the next version, and the earlier version that it restores, if any."""
    version, state = now
    if command.expect is not None and command.expect != version:
        _vet_expectation(history, command.expect, version)
    if type(command) in _HISTORICAL:
        if isinstance(command, Undo | Redo):
            event = undo(history, now, command) if isinstance(command, Undo) else redo(history, now, command)
            draft = Draft(history.at(event.to).copy(), book)
            draft.emit(event)
            return draft, event.to
        if isinstance(command, Note) and not command.binding:
            decide(draft := Draft(state.copy(), book), command)
            return draft, version
    draft = Draft(state.copy(), book, seed, command.rolls, [], routes)
    draft.state.origin = version + 1
    if command.by is None:
        decide(draft, command)
    else:
        _decide_for_seat(draft, command, view(state, command.by), state)
    return draft, None


def _decide_for_seat(draft: Draft, command: Command, seen: State, truth: State) -> None:
    """A refusal is free, so it must tell a seat nothing of what is hidden, or of the dice to come."""
    if seen is not truth or isinstance(command, Batch):  # First on what it can see, with other dice.
        decide(Draft(seen.copy(), draft.book), command)
    try:
        decide(draft, command)
    except Refused:
        if draft.checkpoint:  # Once it has uncovered something, it stands as far as it got.
            draft.rewind(*draft.checkpoint)
            if any(map(_uncovers, draft.events)):
                return
        if seen is truth:
            raise
        raise Refused("unseen", "Something out of sight prevents that for now.") from None


def _uncovers(event: Event) -> bool:
    return isinstance(event, Revealed | Rolled) or (isinstance(event, TrapTriggered) and event.trap.hidden)


def _vet_expectation(history: History, expect: int, version: int) -> None:
    """Mere notes since the expected version do not make a command stale."""
    since = history.log.commits(expect, version)
    if expect > version or not all(c.restores is not None and isinstance(c.events[0], Noted) for c in since):
        raise Refused("conflict", f"The command expected version {expect}, and the game is at {version}.")
