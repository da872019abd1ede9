"""Audit: every command is decided again, and what the log says must be what the rules give."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import zip_longest
from typing import Literal

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from ...events import Edition, Event, Rolled, Routed, chain
from ...events.records import Commit
from ..commands import Command, Upgrade
from ..errors import BadInput, DamagedLog, FootfallError, Refused, StoreError, Unsupported
from ..log.reader import UNREADABLE, Log, Tail, find_encounter, segment_of
from ..log.store import Store
from ..rulebooks.catalogue import Rulebooks
from ..rules.draft import Draft
from ..state.model import State
from .extension import ExtensionClasses
from .scenario import Basis, open_log, opening
from .submit import draft_commit


class SuppliedDice(Struct, frozen=True):
    version: int
    dice: str
    faces: tuple[int, ...]


class Unjudged(Struct, frozen=True):
    """A commit of another edition, which ours would have decided differently."""

    version: int
    edition: Edition
    problem: str


class Backdated(Struct, frozen=True):
    """A commit whose time is before the last one recorded. Clocks do get set back, so it is only a note."""

    version: int
    time: datetime
    previous: datetime


class Audit(Struct, frozen=True):
    encounter: str
    verdict: Literal["sound", "unsound", "unjudged"]
    version: int
    """The last version if it is sound, or else the first that is bad or unjudged."""
    problem: str | None = None
    hash: str | None = None
    supplied: tuple[SuppliedDice, ...] = ()
    """The host's own dice, which nothing can vouch for."""
    unjudged: tuple[Unjudged, ...] = ()
    backdated: tuple[Backdated, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "sound"


class _Unsound(Exception):
    pass


class _Seeded(Struct):
    seed: str


def audit(
    store: Store,
    id: str | None = None,
    *,
    head: str | None = None,
    receipt: str | None = None,
    rulebooks: Rulebooks = (),
    extensions: ExtensionClasses = (),
) -> Audit:
    """Judge a stored game. One that has been rewritten lacks a `head` hash or a `receipt` that it had."""
    log = Log(store, find_encounter(store, id))
    auditor = _Auditor(log)
    try:
        try:
            auditor.judge_all(rulebooks, extensions)
            found = auditor.verdict()
        except Unsupported as error:
            found = auditor.found("unjudged", auditor.version, str(error))
        if head is not None:
            auditor.require("hash", head, str)
        if receipt is not None:
            seed = json.decode(store.read(log.id, 0, 0), type=_Seeded).seed
            auditor.require("receipt", receipt, lambda hash: chain.receipt(seed, hash))
    except DamagedLog as damage:
        return auditor.found("unsound", damage.version, f"The record is damaged: {damage.cause}.")
    except (_Unsound, *UNREADABLE) as problem:
        return auditor.found("unsound", auditor.version, str(problem))
    return found


@contextmanager
def forgery_as_damage(log: Log, basis: Basis) -> Iterator[None]:
    """Replay consults no rule, so a forged log can trip any code that reads it. Then the log is to blame."""
    try:
        yield
    except (FootfallError, OSError, MemoryError):
        raise
    except Exception as error:
        books = [] if basis.missing else [type(basis.book)]
        extensions = basis.extensions.classes if basis.extensions else ()
        if isinstance(log, Tail) or (
            found := audit(log.store, log.id, rulebooks=books, extensions=extensions)
        ):
            raise
        raise DamagedLog(found.version, f"the game makes no sense from there on. {found.problem}") from error


class _Auditor:
    def __init__(self, log: Log) -> None:
        self.version = 0
        """The one being judged."""
        self._log, self._last, self._hash = log, log.store.head(log.id), ""
        self._supplied: list[SuppliedDice] = []
        self._unjudged: list[Unjudged] = []
        self._backdated: list[Backdated] = []
        self._time: datetime | None = None
        self._ids: set[tuple[str | None, str]] = set()

    def found(
        self, verdict: Literal["sound", "unsound", "unjudged"], version: int, problem: str | None
    ) -> Audit:
        hash = None if verdict == "unsound" else self._hash or None
        notes = tuple(self._supplied), tuple(self._unjudged), tuple(self._backdated)
        return Audit(self._log.id, verdict, version, problem, hash, *notes)

    def verdict(self) -> Audit:
        if not self._unjudged:
            return self.found("sound", self._last, None)
        problem = f"Commits made under other rules, which these decide differently: {len(self._unjudged):,}."
        return self.found("unjudged", self._unjudged[0].version, problem)

    def require(self, kind: str, kept: str, of_hash: Callable[[str], str]) -> None:
        """It needs no rules, so a forger gains nothing by naming a book or a format that we lack."""
        kept, self.version = kept.strip().lower(), self._last + 1
        if not any(of_hash(hash) == kept for _, hash in self._log.checked_records(-1, self._last)):
            raise _Unsound(f"No commit has the {kind} {kept}: the log has been shortened or rewritten.")

    def judge_all(self, rulebooks: Rulebooks, extensions: ExtensionClasses) -> None:
        self._basis, header = basis, _ = open_log(self._log, rulebooks, extensions)
        self._history = basis.history(self._log, use_snapshots=False)
        if not basis.missing:
            self._judge_setup()
        hash, self._time = header.hash, header.time
        for commit in self._log.checked_commits(0, self._last):
            self.version, hash = commit.version, commit.hash or ""
            self._seed = header.seed_at(commit.version)
            self._judge(commit)
            self._note_time(commit)
        if basis.missing:
            self.version = 0
            raise Unsupported(basis.missing)
        self._hash = hash

    def _note_time(self, commit: Commit[Command]) -> None:
        if commit.time and self._time and commit.time < self._time:
            self._backdated.append(Backdated(commit.version, commit.time, self._time))
        self._time = commit.time or self._time

    def _judge_setup(self) -> None:
        basis = self._basis
        try:
            problem = _difference(basis.setup.events, opening(basis.book, basis.setup))
        except BadInput as mistake:
            problem = f"The scenario cannot be played: {mistake}"
        if problem:
            self._differs(problem, basis.start.edition)

    def _judge(self, commit: Commit[Command]) -> None:
        command, history, version = commit.command, self._history, commit.version
        if command.id:
            if (command.by, command.id) in self._ids:
                raise _Unsound(f"The id '{command.id}' was already used.")
            self._ids.add((command.by, command.id))
        before = history.now[1]
        decided = "" if self._basis.missing else self._decided(commit)
        if isinstance(decided, str):
            if decided:
                self._differs(decided, self._basis.edition if type(command) is Upgrade else before.edition)
            decided = history.after(commit, before)
            self._judge_dice(commit, before)
        history.keep(version, decided, b"")
        for event in commit.events:
            if type(event) is Rolled and event.supplied:
                self._supplied.append(SuppliedDice(version, event.dice, event.faces[: event.supplied]))
        if not version % chain.SEGMENT:
            self._judge_snapshot(version)
        if commit.restores is not None and commit.restores < segment_of(version):
            self._judge_snapshot(commit.restores)

    def _decided(self, commit: Commit[Command]) -> State | str:
        """The state after a commit, or else how the rules differ from it."""
        history, routes = self._history, [event.path for event in commit.events if type(event) is Routed]
        try:
            draft, restores = draft_commit(
                history, history.now, self._basis, self._seed, commit.command, routes
            )
        except Refused as refusal:
            return f"The rules refuse its command ({refusal.code}): {refusal}"
        except (StoreError, DamagedLog, Unsupported):
            raise
        except Exception as error:
            if not self._unjudged:  # Only recorded events can lead to a state that trips the rules.
                raise
            return f"The rules cannot decide its command ({error!r})."
        if restores != commit.restores:
            return f"It restores version {commit.restores}, where the rules give {restores}."
        decided = draft.events
        if history.now[1].edition != self._basis.edition:  # Another edition may explain itself otherwise.
            decided = [*map(_explained_as, decided, [*commit.events, *decided])]
        return _difference(commit.events, decided) or draft.state

    def _differs(self, problem: str, edition: Edition) -> None:
        """A difference from the rules is a forgery, unless the commit was made under others."""
        if edition == self._basis.edition:
            raise _Unsound(problem)
        self._unjudged.append(Unjudged(self.version, edition, problem))

    def _judge_dice(self, commit: Commit[Command], before: State) -> None:
        """Whatever the rules were, the dice follow from the seed."""
        draft = Draft(before.copy(), self._basis.book, seed=self._seed)
        for event in commit.events if commit.restores is None else ():
            if type(event) is Rolled:
                try:
                    due = draft.seeded(event.who, event.dice, event.cause)
                except (BadInput, KeyError):
                    due = ()
                if event.faces[event.supplied :] != due[event.supplied :]:
                    raise _Unsound(f"It rolls {_show(event.faces)}, where the seed gives {_show(due)}.")
            draft.emit(event)

    def _judge_snapshot(self, version: int) -> None:
        if stored := self._history.stored_snapshot(version):
            replayed = self._history.at(version)
            alike = replace(stored, board=replayed.board, far_undos=replayed.far_undos)
            if alike != replayed or (stored.board.map, stored.board.edits) != (
                replayed.board.map,
                replayed.board.edits,
            ):
                self.version = version
                raise _Unsound("The store's snapshot of this version is not the state that the log leads to.")


def _difference(recorded: Sequence[Event], decided: Sequence[Event]) -> str | None:
    for n, (told, due) in enumerate(zip_longest(recorded, decided), 1):
        if told == due:
            continue
        if told is None or type(told) is not type(due):
            return f"Event {n} is {_show(told)}, where the rules give {_show(due)}."
        fields = [name for name in told.__struct_fields__ if getattr(told, name) != getattr(due, name)]
        differences = (
            f"{f} {_show(getattr(told, f))}, where the rules give {_show(getattr(due, f))}" for f in fields
        )
        return f"Event {n} ({to_builtins(told)['type']}) has {'; '.join(differences)}."
    return None


def _explained_as(event: Event, other: Event) -> Event:
    explanations = (
        {"working", "reason"}.intersection(event.__struct_fields__) if type(event) is type(other) else ()
    )
    return replace(event, **{name: getattr(other, name) for name in explanations})


def _show(value: object) -> str:
    return "nothing" if value is None else json.encode(value).decode()
