"""From a command to a draft of its commit: the one path for play, previews and audit alike."""

from functools import partial

from ...events import Event, Extended, Plan, Prevented, Revealed, Rolled, Square, TrapTriggered, Upgraded
from ..commands import Command, Note, Redo, Undo, Upgrade
from ..errors import Refused
from ..log.history import History, Moment
from ..rulebooks.catalogue import Amend, Batch
from ..rules.decide import decide
from ..rules.draft import Context, Draft
from ..state.model import State
from ..state.visibility import view
from .amend import amend
from .extending import FAILED, Extending
from .scenario import Basis
from .undo import redo, undo

_HISTORICAL = frozenset({Undo, Redo, Amend, Note, Upgrade})


def draft_commit(
    history: History,
    now: Moment,
    basis: Basis,
    seed: str | None,
    command: Command,
    routes: list[Plan] | None = None,
    parent: Context | None = None,
    declined: list[tuple[str, Square]] | None = None,
) -> tuple[Draft, int | None]:
    """The draft of the next version, and the earlier version that it restores, if any."""
    version, state = now
    # Mere notes and upgrades since the expected version do not make a command stale.
    if (
        command.expect is not None
        and not max(state.last_command, state.restored) <= command.expect <= version
    ):
        message = f"The command expected version {command.expect}, and the game is at {version}."
        raise Refused("conflict", message)
    draft = Draft(
        state.copy(), basis.book, parent, routes is not None, 0, seed, command.rolls, [], routes, declined
    )
    if type(command) in _HISTORICAL:
        if basis.extensions and not getattr(command, "binding", False):
            seen = state if command.by is None else view(state, command.by)
            Extending(basis, version, command.by).veto(Draft(seen.copy(), basis.book, parent), command)
        match command:
            case Undo():
                return draft, undo(history, now, command, draft)
            case Redo():
                return draft, redo(history, now, command, draft)
            case Amend():
                return draft, amend(history, now, command, draft, partial(_play, basis))
            case Note(binding=False):
                if command.by is not None:  # A wrong id must be answered from what the seat sees.
                    decide(Draft(view(state, command.by).copy(), basis.book, parent), command)
                decide(draft, command)
                return draft, version
            case Upgrade(edition=edition):
                if command.by is not None or edition.format < state.edition.format:
                    raise Refused(
                        "forbidden", "Only the referee upgrades a log, and never to an older format."
                    )
                draft.emit(Upgraded(edition))
                return draft, version
    draft.state.last_command = version + 1
    if command.by is None and basis.extensions is None:  # The usual case, spared a call.
        decide(draft, command)
    else:
        _play(basis, draft, command, state)
    return draft, None


def _play(basis: Basis, draft: Draft, command: Command, before: State) -> None:
    if basis.extensions:
        draft.extensions = Extending(basis, draft.state.last_command, command.by)
    if command.by is None:
        decide(draft, command)
    else:  # With no seed it is a question, which is asked of the seat's view already.
        _decide_for_seat(draft, command, before if draft.seed is None else view(before, command.by), before)


def _decide_for_seat(draft: Draft, command: Command, seen: State, truth: State) -> None:
    """A refusal is free, so it must tell a seat nothing of what is hidden, or of the dice to come."""
    extensions = draft.extensions
    if seen is not truth or isinstance(command, Batch) or (extensions and draft.seed is not None):
        # First on what it can see, with other dice.
        decide(
            Draft(seen.copy(), draft.book, draft.parent, extensions=extensions and extensions.anew()), command
        )
    try:
        decide(draft, command)
    except Refused as refusal:
        if refusal.code == FAILED:
            raise
        if draft.savepoint:  # Once it has uncovered something, it stands as far as it got.
            draft.rewind(*draft.savepoint)
            if any(map(_uncovers, draft.events)):
                if extensions:
                    extensions.answer(draft)
                return
        if seen is truth:
            raise
        raise Refused("unseen", "Something out of sight prevents that for now.") from None


def _uncovers(event: Event) -> bool:
    return isinstance(event, Revealed | Rolled | Extended | Prevented) or (
        isinstance(event, TrapTriggered) and event.trap.hidden
    )
