"""The writer of one game: it decides a command, stores the commit, and only then tells anyone."""

from collections.abc import Callable
from datetime import UTC
from logging import DEBUG
from threading import RLock
from typing import Any, NamedTuple, NoReturn, overload

from msgspec import json
from msgspec.structs import force_setattr, replace

from ...events import Edition, limits
from ...events.chain import SEAL, Chain
from ...events.records import Commit, command_key
from ..commands import Command, Upgrade
from ..errors import Refused, UnknownEncounter, Unsupported, VersionTaken
from ..log.forks import ForkStore
from ..log.history import History, Moment
from ..log.store import Append
from ..logging import LOGGER, Logger
from ..state.model import State
from .scenario import Basis
from .submit import draft_commit
from .subscribers import Listener, Subscribers, about

_encode = json.Encoder().encode
_is_logged = LOGGER.isEnabledFor
_SMALL = limits.SEAT_COMMIT_BYTES - SEAL


def _check_size(command: Command, size: int) -> None:
    if size > (most := limits.COMMIT_BYTES if command.by is None else limits.SEAT_COMMIT_BYTES):
        raise Refused("limit", f"Its commit would be more than {most:,} bytes. Send it in smaller parts.")


class Unstored(NamedTuple):
    """A commit that has been decided, and that has changed nothing yet."""

    append: Append
    commit: Commit[Command]
    before: Moment
    state: State
    chain: Chain


class Referee:
    """Any thread may call it; commands take turns under one lock."""

    def __init__(self, basis: Basis, seed: str, history: History, chain: Chain | None) -> None:
        self.basis, self.seed, self.history, self.lock = basis, seed, history, RLock()
        self._playable = None if basis.missing else basis
        self.commands = basis.commands
        self.forked_from: tuple[tuple[int, str], ...] = ()
        """In a fork, the version and the seed of each game that it came from."""
        self._store, self._id = history.log.store, history.log.id
        self._clock, self._can_vanish = self._store.clock, self._store.can_remove
        self._fork = self._store if isinstance(self._store, ForkStore) else None
        if self._fork and chain:
            self._fork.chain = chain
        self.log, self.timed = Logger(encounter=self._id), False
        self._chain = chain
        """None when the store may know more than we do."""
        self._last_sure = history.now[0], chain.seal if chain else b""
        """A version and its seal, for while there is no chain."""
        self._checked_edition: Edition | None = None
        """The state's edition, once it has been found to be ours."""
        self._subscribers = Subscribers(history, self.log)

    @overload
    def submit(self, command: Command) -> Commit[Command]: ...
    @overload
    def submit(self, command: Command, store: bool) -> Commit[Command] | Unstored: ...
    def submit(self, command: Command, store: bool = True) -> Commit[Command] | Unstored:
        """Decide and store a validated command. Without `store`, a new commit is the caller's to store."""
        while True:  # It is tried again whenever the game has moved on meanwhile.
            with self.lock:
                try:
                    history, key = self.history, None
                    chain = self._chain or self.chain()
                    if command.id:
                        key = command_key(command.by, command.id)
                        if (first := self._store.find(self._id, key)) is not None:
                            return self._first_answer(command, first)
                    now = history.now
                    draft, restores = draft_commit(
                        history, now, self._playable or self._unplayable(), self.seed, command
                    )
                    state, version = draft.state, now[0] + 1
                    if state.edition is not self._checked_edition and self._upgrade(state.edition):
                        continue
                    if fork := self._fork:
                        fork.add(commit := Commit(version, command, tuple(draft.events), restores), key)
                        return self._keep(commit, now, state, chain)
                    timed = self.timed and restores != now[0]  # A note does not put a game on the clock.
                    time = self._clock().astimezone(UTC) if self._clock else None
                    commit = Commit(version, command, tuple(draft.events), restores, timed, time, "")
                    if len(unsealed := _encode(commit)) > _SMALL:
                        _check_size(command, len(unsealed) + SEAL)
                    seal = chain.seal
                    if not store:
                        record, digest = (chain := chain.copy()).add(version, unsealed)
                        append = self._id, version, record, key, seal
                        force_setattr(commit, "hash", digest)
                        return Unstored(append, commit, now, state, chain)
                    self._last_sure, self._chain = (now[0], seal), None
                    record, digest = chain.add(version, unsealed)
                    force_setattr(commit, "hash", digest)
                    if self._can_vanish:
                        self._store.append_after(self._id, version, record, key, seal)
                    else:
                        self._store.append(self._id, version, record, key)
                    return self._keep(commit, now, state, chain)
                except (Refused, VersionTaken) as failure:
                    if self.refresh():
                        continue
                    if _is_logged(DEBUG):
                        self._debug("refused", command, code=getattr(failure, "code", "conflict"))
                    raise

    def stored(self, decided: Unstored) -> Commit[Command]:
        """Take in a commit that the caller has stored. No lock was held, so a refresh may have come first."""
        with self.lock:
            if self.history.now is decided.before:
                return self._keep(*decided[1:])
            self.refresh()
            return decided.commit

    def _keep(self, commit: Commit[Command], before: Moment, state: State, chain: Chain) -> Commit[Command]:
        self.history.keep(commit.version, state, chain.seal)
        self._chain = chain
        if _is_logged(DEBUG):
            self._debug("committed", commit.command, events=len(commit.events))
        if self._subscribers.listeners:
            self._subscribers.tell((commit, before[1], state))
        return commit

    def _upgrade(self, edition: Edition) -> bool:
        """Log a change of edition, if a command would be decided under another than ours."""
        if edition == self.basis.edition:
            self._checked_edition = edition
            return False
        self.submit(Upgrade(self.basis.edition))
        return True

    def _unplayable(self) -> NoReturn:
        raise Unsupported(self.basis.missing)

    def _first_answer(self, command: Command, version: int) -> Commit[Command]:
        self.refresh()
        commit = self.history.log.commit(version)
        if replace(commit.command, expect=command.expect, sender=command.sender) != command:
            raise Refused("conflict", f"The id '{command.id}' was used for another command.")
        return commit

    def chain(self) -> Chain:
        """The running hash at the present version."""
        with self.lock:
            if self._fork:
                self._fork.record()
            while self._chain is None:
                self.refresh()
            return self._chain

    def is_current(self) -> bool:
        """Whether the store's log ends where ours does. It takes no lock, and so waits behind no sync."""
        if self._can_vanish:
            chain = self._chain
            return self._store.last_seal(self._id) == (chain.seal if chain else self._last_sure[1])
        return self._store.head(self._id) <= self.history.now[0]

    def refresh(self) -> bool:
        """Take in what other writers have stored. Returns whether there was anything."""
        with self.lock:
            if self._chain and self.is_current():
                return False
            history = self.history
            version, head = history.now[0], self._store.head(self._id)
            if self._chain:
                self._last_sure = version, self._chain.seal
            self._require_same_game()
            if head > version or self._chain is None:
                self._chain = None
                try:
                    chain = history.go_to(max(head, version))
                finally:
                    self._require_same_game()  # It may have gone while we read.
                self._chain = chain
                self._subscribers.tell()
            return head > version

    def _require_same_game(self) -> None:
        version, seal = self._last_sure
        if self._can_vanish and self.history.log.seal(version) != seal:
            raise UnknownEncounter(f"'{self._id}' has been deleted or replaced in its store.")

    def listen(self, listener: Listener, since: int | None) -> Callable[[], None]:
        """Tell a listener of each commit after a version. Returns the call that stops it."""

        def stop() -> None:
            with self.lock:
                self._subscribers.listeners.pop(listener, None)

        with self.lock:
            self._subscribers.add(listener, since)
        return stop

    def _debug(self, event: str, command: Command, **more: Any) -> None:
        self.log(DEBUG, event, **about(self.history.now[0], command), **more)
