"""The writer of one game: it decides a command, stores the commit, and only then tells anyone."""

from collections.abc import Callable
from logging import DEBUG
from threading import RLock
from typing import Any, NoReturn

from msgspec import MsgspecError, json, msgpack, to_builtins
from msgspec.structs import force_setattr, replace

from ..events.chain import Chain
from ..events.records import Commit, command_key
from .audience import Audience, Listener
from .commands import AnyCommand, Command
from .diagnostics import LOGGER, about, log
from .errors import BadInput, Refused, Unsupported, VersionTaken
from .history import History
from .judging import judge
from .reading import read_as
from .scenario import Stage

_pack, _unpack = msgpack.Encoder().encode, msgpack.Decoder(AnyCommand).decode
_encode = json.Encoder().encode
_is_logged = LOGGER.isEnabledFor


def vetted(command: Command) -> AnyCommand:
    """A checked and immutable copy: structs check nothing when they are built."""
    try:
        checked: AnyCommand = _unpack(_pack(command))
    except (MsgspecError, TypeError, ValueError, OverflowError, RecursionError):
        try:
            checked = read_as(json.decode(_encode(to_builtins(command))), AnyCommand)  # type: ignore[arg-type]
        except (BadInput, MsgspecError, TypeError, ValueError, RecursionError) as mistake:
            raise Refused("invalid", str(mistake)) from None
    return checked


class Referee:
    """Any thread may call it; commands take turns under one lock."""

    __slots__ = ("_audience", "_book", "_chain", "_id", "_store", "history", "lock", "seed", "stage")

    def __init__(self, stage: Stage, seed: str, history: History, chain: Chain | None) -> None:
        self.stage, self.seed, self.history, self.lock = stage, seed, history, RLock()
        self._book = stage.book if stage.playable else None
        self._store, self._id = history.log.store, history.log.id
        self._chain = chain
        """None when the store may know more than we do."""
        self._audience = Audience(history)

    def submit(self, command: AnyCommand) -> Commit[AnyCommand]:
        """Decide and store a vetted command."""
        while True:  # It is tried again whenever another process has moved the game on.
            self.lock.acquire()  # `with` would cost a twentieth of a command.
            try:
                history, key = self.history, None
                chain = self._chain or self.chain()
                if command.id:
                    key = command_key(command.by, command.id)
                    if (first := self._store.find(self._id, key)) is not None:
                        return self._first_answer(command, first)
                now = history.now
                draft, restores = judge(history, now, self._book or self._no_book(), self.seed, command)
                version = now[0] + 1
                commit: Commit[AnyCommand] = Commit(version, command, tuple(draft.events), restores, "")  # type: ignore[arg-type]
                self._chain = None
                record, digest = chain.add(version, _encode(commit))
                self._store.append(self._id, version, record, key)
                history.keep(version, draft.state, chain.seal)
                self._chain = chain
                force_setattr(commit, "hash", digest)
                if _is_logged(DEBUG):
                    self._log("committed", command, events=len(commit.events))
                if self._audience.listeners:
                    self._audience.tell((commit, now[1], draft.state))
                return commit
            except (Refused, VersionTaken) as failure:
                if self.refresh():
                    continue
                if _is_logged(DEBUG):
                    self._log("refused", command, code=getattr(failure, "code", "conflict"))
                raise
            finally:
                self.lock.release()

    def _no_book(self) -> NoReturn:
        raise Unsupported(f"The rulebook '{self.stage.setup.rulebook}' is not installed.")

    def _first_answer(self, command: AnyCommand, version: int) -> Commit[AnyCommand]:
        if version > self.history.now[0]:
            self.refresh()
        commit = self.history.log.commit(version)
        if replace(commit.command, expect=None) != replace(command, expect=None):
            raise Refused("conflict", f"The id '{command.id}' was used for another command.")
        return commit

    def chain(self) -> Chain:
        """The running hash at the present version."""
        with self.lock:
            while self._chain is None:
                self.refresh()
            return self._chain

    def refresh(self) -> bool:
        """Take in what other writers have stored. Returns whether there was anything."""
        with self.lock:
            history = self.history
            version, head = history.now[0], self._store.head(self._id)
            if head > version or self._chain is None:
                self._chain = history.go_to(max(head, version))
                self._audience.tell()
            return head > version

    def listen(self, listener: Listener, since: int | None) -> Callable[[], None]:
        """Tell a listener of each commit after a version. Returns the call that stops it."""

        def stop() -> None:
            with self.lock:
                self._audience.listeners.pop(listener, None)

        with self.lock:
            self._audience.admit(listener, since)
        return stop

    def _log(self, what: str, command: Command, **more: Any) -> None:
        log().debug(what, **about(self._id, self.history.now[0], command), **more)
