"""A commit as a seat sees it."""

from msgspec import Struct
from msgspec.structs import replace

from ...events import Amended, AnyEvent, Redecided
from ...events.records import Commit, Time
from ..commands import Command
from ..log.history import History
from ..state.key import position_key
from ..state.model import State
from ..state.visibility import Sight, shown, sights, view


class Report(Struct, frozen=True, omit_defaults=True):
    """One that is all secret has no events, and says neither its `time` nor what it `restores`."""

    version: int
    events: tuple[AnyEvent, ...]
    restores: int | None = None
    time: Time | None = None


def report(history: History, commit: Commit[Command], before: State, after: State, seat: str) -> Report:
    if commit.restores is None or commit.restores == commit.version - 1:
        events = _shown_events(commit, before, after, seat)
    elif commit.events and isinstance(amended := commit.events[0], Amended):
        base = history.at(commit.restores)
        told = (
            _differ(view(before, seat), view(after, seat))
            or _saw_command(history, amended.version, seat)
            or _sees_replacement(commit, base, after, seat)
        )
        events = _shown_events(commit, base, after, seat) if told else ()
    elif commit.command.by == seat or _saw_any_between(history, before, after, seat):
        sight = Sight(seat, before, before.creatures.seen_by(seat))
        events = tuple(filter(None, (shown(event, sight) for event in commit.events[:1])))
    else:
        events = ()
    return (
        Report(commit.version, events, commit.restores, commit.time) if events else Report(commit.version, ())
    )


def _differ(one: State, other: State) -> bool:
    """Data is compared and not keyed, since what two states share is then passed over."""
    return one.data != other.data or position_key(replace(one, data={})) != position_key(
        replace(other, data={})
    )


def _shown_events(commit: Commit[Command], before: State, after: State, seat: str) -> tuple[AnyEvent, ...]:
    return tuple(filter(None, map(shown, commit.events, sights(commit.events, before, after, seat))))


def _saw_any_between(history: History, before: State, after: State, seat: str) -> bool:
    """Whoever saw any of the commands that an undo takes back, or a redo puts back, sees that too."""
    if view(before, seat).at != view(after, seat).at:  # The usual case, which needs no reading.
        return True
    older, newer = sorted((before.last_command, after.last_command))
    while newer > max(older, history.log.first):
        if _saw_command(history, newer, seat):
            return True
        older, newer = sorted((older, history.at(newer - 1, nearby=True).last_command))
    return False


def _saw_command(history: History, version: int, seat: str) -> bool:
    commit, before = history.log.commit(version), history.at(version - 1, nearby=True)
    return bool(report(history, commit, before, history.after(commit, before), seat).events)


def _sees_replacement(commit: Commit[Command], base: State, after: State, seat: str) -> bool:
    """Whether a seat sees anything of the command that an amendment puts in."""
    mark, within = Redecided(commit.events[0].version), False  # type: ignore[attr-defined]
    for event, sight in zip(commit.events, sights(commit.events, base, after, seat), strict=False):
        if isinstance(event, Redecided):
            within = event == mark
        elif within and shown(event, sight):
            return True
    return False
