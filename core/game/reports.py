"""A commit as a seat sees it."""

from msgspec import Struct

from ...events import AnyEvent
from ...events.records import Commit
from ..commands import Command
from ..log.history import History
from ..state.model import State
from ..state.visibility import Sight, shown, sights, view


class Report(Struct, frozen=True, omit_defaults=True):
    """One that is all secret has no events, and does not say what it `restores`."""

    version: int
    events: tuple[AnyEvent, ...]
    restores: int | None = None


def report(history: History, commit: Commit[Command], before: State, after: State, seat: str) -> Report:
    if commit.restores is None or commit.restores == commit.version - 1:
        events = _shown_events(commit, before, after, seat)
    elif commit.command.by == seat or _saw_any_between(history, before, after, seat):
        sight = Sight(seat, before, before.creatures.seen_by(seat))
        events = tuple(filter(None, (shown(event, sight) for event in commit.events[:1])))
    else:
        events = ()
    return Report(commit.version, events, commit.restores if events else None)


def _shown_events(commit: Commit[Command], before: State, after: State, seat: str) -> tuple[AnyEvent, ...]:
    return tuple(filter(None, [shown(*each) for each in sights(commit.events, before, after, seat)]))


def _saw_any_between(history: History, before: State, after: State, seat: str) -> bool:
    """Whoever saw any of the commands that an undo takes back, or a redo puts back, sees that too."""
    if view(before, seat).at != view(after, seat).at:  # The usual case, which needs no reading.
        return True
    older, newer = sorted((before, after), key=lambda state: state.last_command)
    while newer.last_command > older.last_command:
        commit = history.log.commit(newer.last_command)
        earlier = history.at(newer.last_command - 1, nearby=True)
        if _shown_events(commit, earlier, history.after(commit, earlier), seat):
            return True
        newer = earlier
    return False
