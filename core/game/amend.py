"""Amending: one command is replaced or struck, and those that stand after it are decided again.

    version   1     2      3          4      5
    commit    act   move   end_turn   move   amend 2

Commit 5 restores version 1. Its events are `Amended`, then those of the new 2, and of 3 and 4 as they now
go, each after a `Redecided`. Commands keep their versions as their names. So a later amendment of 3 also
starts from version 1, and finds the new 2, and everyone's dice, in commit 5.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ...events import Amended, Event, Prevented, Redecided, Rolled, limits
from ..commands import Command
from ..errors import Refused
from ..log.history import History, Moment
from ..rulebooks.catalogue import Amend, Custom
from ..rules.draft import Draft
from ..state.model import State
from .undo import restore

Play = Callable[[Draft, Command, State], None]
"""Decides a command on a draft of a state."""


class _Standing(NamedTuple):
    """A command that stands, or None if it has been struck; and what came of it."""

    command: Command | None
    events: Iterable[Event]


def amend(history: History, now: Moment, command: Amend, draft: Draft, play: Play) -> int:
    """Turn a draft of the present state into the amended one. Returns the version that it builds on."""
    if command.by is not None:
        raise Refused("forbidden", "Only the host may send 'amend'.")
    if (new := command.command) and (new.id, new.expect, new.sender) != (None, None, None):
        raise Refused("invalid", "`id`, `expect` and `sender` belong to the amendment, not to its command.")
    standing, amended = _standing(history, now[1], command.version), command.version
    if not (new or standing[amended].command):
        raise Refused("invalid", f"Version {amended} has already been struck.")
    new = _replacement(command)
    standing[amended] = _Standing(new, () if new and new.rolls else standing[amended].events)
    base = min(standing) - 1
    draft.emit(Amended(amended, now[0], restore(history, now, base, None, draft)))
    for version, (again, before) in sorted(standing.items()):
        draft.emit(Redecided(version))
        try:
            for event in _decided_again(draft, version, again, before, play) if again else ():
                draft.emit(event)
        except Refused as refusal:
            if version == amended or refusal.code == "limit":
                raise
            raise _conflict(version, again, refusal) from None
    return base


def _replacement(amendment: Amend) -> Command | None:
    new = amendment.command
    return new and replace(new, rolls=new.rolls + amendment.rolls)


def _decided_again(
    draft: Draft, version: int, command: Command, before: Iterable[Event], play: Play
) -> list[Event]:
    """It is decided under its own version, which is the id of any window that it opens."""
    part = Draft(draft.state.copy(), draft.book, draft.parent or draft, seed=draft.seed, rolls=command.rolls)
    part.state.last_command, part.routes = version, draft.routes
    part.earlier_rolls = [event for event in before if type(event) is Rolled]
    play(part, command, draft.state)
    if not any(type(event) is Prevented for event in before):
        for event in part.events:
            if type(event) is Prevented:
                raise Refused("vetoed", event.reason)
    return part.events


def _conflict(version: int, command: Command | None, refusal: Refused) -> Refused:
    assert command
    do = command.name if type(command) is Custom else command.__struct_config__.tag
    message = f"Version {version} ({do}) would no longer hold: {refusal.message}"
    return Refused(
        "conflict", message, refusal.square, rule="The commands after an amended one must still hold."
    )


def _standing(history: History, state: State, amended: int) -> dict[int, _Standing]:
    """The commands to decide again, by version: back to the amended one, and to any amended since."""
    standing: dict[int, _Standing] = {}
    commands: dict[int, Command | None] = {}
    outcomes: dict[int, list[Event]] = {}
    oldest, passed = amended, 0
    while (version := state.last_command) >= max(oldest, history.log.first + 1):
        if (passed := passed + 1) > limits.AMENDED:
            raise Refused("limit", f"An amendment goes back over at most {limits.AMENDED} commands.")
        commit = history.log.commit(version)
        if not isinstance(commit.command, Amend):
            standing[version] = _Standing(
                commands.get(version, commit.command), outcomes.get(version, commit.events)
            )
        elif version == amended:
            earlier = commit.command.version
            raise Refused("invalid", f"Version {amended} is an amendment. Undo it, or amend {earlier} again.")
        else:  # The newest amendment of a command is met first, and has the last word.
            oldest = min(oldest, commit.command.version)
            commands.setdefault(commit.command.version, _replacement(commit.command))
            outcomes = _by_command(commit.events) | outcomes
        state = history.at(version - 1, nearby=True)
    if amended not in standing:
        raise Refused("invalid", f"No command stands at version {amended}, so there is none to amend.")
    return standing


def _by_command(events: Iterable[Event]) -> dict[int, list[Event]]:
    parts: dict[int, list[Event]] = {}
    part: list[Event] = []
    for event in events:
        if type(event) is Redecided:
            part = parts[event.version] = []
        else:
            part.append(event)
    return parts
