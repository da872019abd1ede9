"""Audit: every command is decided again, and what the log says must be what the rules give."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from msgspec import Struct, json, to_builtins

from ..events.chain import SEGMENT
from ..events.moves import Routed
from ..events.records import Commit
from ..events.turns import Rolled
from ..events.values import Event
from .commands import AnyCommand
from .encounter import Rulebooks, open_log
from .errors import BadInput, DamagedLog, Refused, Unsupported
from .history import History
from .judging import judge
from .log import COMMITS, Log, the_encounter
from .scenario import Stage, opening
from .store import Store


class SuppliedDice(Struct, frozen=True):
    version: int
    dice: str
    faces: tuple[int, ...]


class Audit(Struct, frozen=True):
    encounter: str
    verdict: Literal["sound", "unsound", "unjudged"]
    version: int
    """The last version if it is sound, or else the first bad one."""
    problem: str | None = None
    hash: str | None = None
    supplied: tuple[SuppliedDice, ...] = ()
    """The host's own dice, which nothing can vouch for."""

    def __bool__(self) -> bool:
        return self.verdict == "sound"


class _Unsound(Exception):
    pass


def audit(
    store: Store, id: str | None = None, *, head: str | None = None, rulebooks: Rulebooks = ()
) -> Audit:
    """Judge a stored game. `head` is a hash that it once had, which a shortened log will lack."""
    log = Log(store, the_encounter(store, id))
    version = 0
    supplied: list[SuppliedDice] = []
    try:
        stage, header = open_log(log, rulebooks)
        _judge_setup(stage)
        history, used = History(log, stage.start, trusting=False), set[tuple[str | None, str]]()
        newest, head = header.hash, head and head.strip().lower()
        met = head in (None, newest)
        for commit in _readable(log):
            version += 1
            _judge_commit(stage, header.seed, history, commit, used)
            supplied += [
                SuppliedDice(version, event.dice, event.faces[: event.supplied])
                for event in commit.events
                if type(event) is Rolled and event.supplied
            ]
            newest = commit.hash or ""
            met = met or newest == head
        if not met:
            version += 1
            raise _Unsound(f"No commit has the hash {head}: the log has been shortened or rewritten.")
    except Unsupported as error:
        return Audit(log.id, "unjudged", version, str(error))
    except DamagedLog as damage:
        return Audit(log.id, "unsound", damage.version, f"The record is damaged: {damage.cause}.")
    except _Unsound as problem:
        return Audit(log.id, "unsound", version, str(problem), None, tuple(supplied))
    return Audit(log.id, "sound", version, None, newest, tuple(supplied))


def _readable(log: Log) -> Iterator[Commit[AnyCommand]]:
    """Every commit before the first damage, so that an earlier forgery is the one named."""
    last = log.store.head(log.id)
    for base in range(0, last, SEGMENT):
        try:
            commits, _ = log.decoded(COMMITS, base, min(base + SEGMENT, last))
        except DamagedLog as damage:
            yield from log.commits(base, damage.version - 1)
            raise
        yield from commits


def _judge_setup(stage: Stage) -> None:
    setup, book = stage.setup, stage.book
    if not stage.playable or book.revision != setup.revision:
        raise Unsupported(f"Revision {setup.revision} of the rulebook '{setup.rulebook}' is not installed.")
    try:
        _compare(setup.events, opening(book, stage.bare, setup.creatures))
    except BadInput as mistake:
        raise _Unsound(f"The scenario cannot be played: {mistake}") from None


def _judge_commit(
    stage: Stage, seed: str, history: History, commit: Commit[AnyCommand], used: set[tuple[str | None, str]]
) -> None:
    command, version = commit.command, history.now[0] + 1
    if commit.version != version:
        raise _Unsound(f"It calls itself version {commit.version}.")
    if command.id:
        if (command.by, command.id) in used:
            raise _Unsound(f"The id '{command.id}' was already used.")
        used.add((command.by, command.id))
    routes = [event.path for event in commit.events if type(event) is Routed]
    try:
        draft, restores = judge(history, history.now, stage.book, seed, command, routes)
    except Refused as refusal:
        raise _Unsound(f"The rules refuse its command ({refusal.code}): {refusal}") from None
    _compare(commit.events, draft.events)
    if restores != commit.restores:
        raise _Unsound(f"It restores version {commit.restores}, where the rules give {restores}.")
    history.keep(version, draft.state, b"")


def _compare(recorded: Sequence[Event], decided: Sequence[Event]) -> None:
    if list(recorded) == list(decided):
        return
    for n, (told, due) in enumerate(zip_longest(recorded, decided), 1):
        if told == due:
            continue
        if told is None or type(told) is not type(due):
            raise _Unsound(f"Event {n} is {_show(told)}, where the rules give {_show(due)}.")
        fields = [name for name in told.__struct_fields__ if getattr(told, name) != getattr(due, name)]
        differences = (
            f"{f} {_show(getattr(told, f))}, where the rules give {_show(getattr(due, f))}" for f in fields
        )
        raise _Unsound(f"Event {n} ({to_builtins(told)['type']}) has {'; '.join(differences)}.")


def _show(value: object) -> str:
    return "nothing" if value is None else json.encode(value).decode()
