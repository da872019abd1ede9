"""Audit: every command is decided again, and what the log says must be what the rules give."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Literal

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from ..events import chain
from ..events.changes import Edition
from ..events.moves import Routed
from ..events.records import Commit, Header
from ..events.turns import Rolled
from ..events.values import Event
from .commands import Recorded, Upgrade
from .dice import faces, parse_dice
from .errors import BadInput, DamagedLog, FootfallError, Refused, StoreError, Unsupported
from .evolve import evolve
from .history import IMPOSSIBLE, History
from .judging import judge
from .log import UNREADABLE, Log, segment_of, the_encounter
from .scenario import Rulebooks, Stage, opening, stage_for
from .state import State
from .store import Store


class SuppliedDice(Struct, frozen=True):
    version: int
    dice: str
    faces: tuple[int, ...]


class Unjudged(Struct, frozen=True):
    """A commit of another edition, which ours would have decided differently."""

    version: int
    edition: Edition
    problem: str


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

    def __bool__(self) -> bool:
        return self.verdict == "sound"


class _Unsound(Exception):
    pass


class _Seeded(Struct):
    seed: str


def open_log(log: Log, rulebooks: Rulebooks) -> tuple[Stage, Header]:
    header = log.header()
    try:
        return stage_for(bytes(header.setup), header.format, rulebooks), header
    except (*UNREADABLE, *IMPOSSIBLE, BadInput) as error:
        raise DamagedLog(0, f"its scenario cannot be set up ({error})") from None


def audit(
    store: Store,
    id: str | None = None,
    *,
    head: str | None = None,
    receipt: str | None = None,
    rulebooks: Rulebooks = (),
) -> Audit:
    """Judge a stored game. One that has been rewritten lacks a `head` hash or a `receipt` that it had."""
    log = Log(store, the_encounter(store, id))
    auditor = _Auditor(log)
    try:
        try:
            auditor.judge_all(rulebooks)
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
def forgery_as_damage(store: Store, id: str, rulebooks: Rulebooks = ()) -> Iterator[None]:
    """Replay consults no rule, so a forged log can trip any code that reads it. Then the log is to blame."""
    try:
        yield
    except (FootfallError, OSError, MemoryError):
        raise
    except Exception as error:
        if found := audit(store, id, rulebooks=rulebooks):
            raise
        raise DamagedLog(found.version, f"the game makes no sense from there on. {found.problem}") from error


class _Auditor:
    def __init__(self, log: Log) -> None:
        self.version = 0
        """The one being judged."""
        self._log, self._last, self._hash = log, log.store.head(log.id), ""
        self._supplied: list[SuppliedDice] = []
        self._unjudged: list[Unjudged] = []
        self._ids: set[tuple[str | None, str]] = set()

    def found(
        self, verdict: Literal["sound", "unsound", "unjudged"], version: int, problem: str | None
    ) -> Audit:
        hash = None if verdict == "unsound" else self._hash or None
        return Audit(
            self._log.id, verdict, version, problem, hash, tuple(self._supplied), tuple(self._unjudged)
        )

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

    def judge_all(self, rulebooks: Rulebooks) -> None:
        self._stage, header = stage, _ = open_log(self._log, rulebooks)
        self._seed, self._history = header.seed, History(self._log, stage, trusting=False)
        if stage.playable:
            self._judge_setup()
        hash = header.hash
        for commit in self._log.checked_commits(0, self._last):
            self.version, hash = commit.version, commit.hash or ""
            self._judge(commit)
        if not stage.playable:
            self.version = 0
            raise Unsupported(f"The rulebook '{stage.setup.rulebook}' is not installed.")
        self._hash = hash

    def _judge_setup(self) -> None:
        stage = self._stage
        try:
            problem = _difference(stage.setup.events, opening(stage.book, stage.bare, stage.setup.creatures))
        except BadInput as mistake:
            problem = f"The scenario cannot be played: {mistake}"
        if problem:
            self._excuse(problem, stage.start.edition)

    def _judge(self, commit: Commit[Recorded]) -> None:
        command, history, version = commit.command, self._history, commit.version
        if command.id:
            if (command.by, command.id) in self._ids:
                raise _Unsound(f"The id '{command.id}' was already used.")
            self._ids.add((command.by, command.id))
        before = history.now[1]
        decided = self._decided(commit) if self._stage.playable else ""
        if isinstance(decided, str):
            if decided:
                self._excuse(decided, self._stage.edition if type(command) is Upgrade else before.edition)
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

    def _decided(self, commit: Commit[Recorded]) -> State | str:
        """The state after a commit, or else how the rules differ from it."""
        history, routes = self._history, [event.path for event in commit.events if type(event) is Routed]
        try:
            draft, restores = judge(
                history, history.now, self._stage.book, self._seed, commit.command, routes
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
        return _difference(commit.events, draft.events) or draft.state

    def _excuse(self, problem: str, edition: Edition) -> None:
        """A difference from the rules is a forgery, unless the commit was made under others."""
        if edition == self._stage.edition:
            raise _Unsound(problem)
        self._unjudged.append(Unjudged(self.version, edition, problem))

    def _judge_dice(self, commit: Commit[Recorded], before: State) -> None:
        """Whatever the rules were, the dice follow from the seed."""
        state = before.copy()
        for event in commit.events if commit.restores is None else ():
            if type(event) is Rolled:
                try:
                    number, sides, _ = parse_dice(event.dice)
                    due = faces(self._seed, state, event.who, event.cause, sides, range(number))
                except (BadInput, KeyError):
                    due = ()
                if event.faces[event.supplied :] != due[event.supplied :]:
                    raise _Unsound(f"It rolls {_show(event.faces)}, where the seed gives {_show(due)}.")
            evolve(state, event)

    def _judge_snapshot(self, version: int) -> None:
        if stored := self._history.stored_snapshot(version):
            replayed = self._history.at(version)
            alike = replace(stored, board=replayed.board, jumps=replayed.jumps)
            if alike != replayed or stored.board.edits != replayed.board.edits:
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


def _show(value: object) -> str:
    return "nothing" if value is None else json.encode(value).decode()
