"""The writer of one game: it decides a command, stores the commit, and only then tells anyone."""

from collections.abc import Callable
from logging import DEBUG
from threading import RLock
from typing import Any, NoReturn

from msgspec import MsgspecError, json, msgpack, to_builtins
from msgspec.structs import force_setattr, replace

from ..events.chain import Chain
from ..events.records import Commit, command_key
from .commands import AnyCommand, Command
from .diagnostics import LOGGER, log
from .errors import BadInput, Refused, Unsupported, VersionTaken
from .history import History
from .judging import judge
from .reading import read_as
from .scenario import Stage
from .state import State

Listener = Callable[[Commit[AnyCommand], State, State], object]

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

    __slots__ = (
        "_book",
        "_chain",
        "_id",
        "_listeners",
        "_store",
        "_telling",
        "_told",
        "history",
        "lock",
        "seed",
        "stage",
    )

    def __init__(self, stage: Stage, seed: str, history: History, chain: Chain | None) -> None:
        self.stage, self.seed, self.history, self.lock = stage, seed, history, RLock()
        self._book = stage.book if stage.playable else None
        self._store, self._id = history.log.store, history.log.id
        self._chain = chain
        """None when the store may know more than we do."""
        self._listeners: tuple[tuple[Listener, int], ...] = ()
        self._telling, self._told = False, 0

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
                    self._log("committed", version, command, events=len(commit.events))
                if self._listeners:
                    self._tell((commit, now[1], draft.state))
                return commit
            except (Refused, VersionTaken) as failure:
                if not self.refresh():
                    self._log(
                        "refused", self.history.now[0], command, code=getattr(failure, "code", "conflict")
                    )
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
            version, head = history.now[0], history.log.store.head(history.log.id)
            if head > version or self._chain is None:
                self._chain = history.go_to(max(head, version))
                self._tell(None)
            return head > version

    def listen(self, listener: Listener, since: int | None) -> Callable[[], None]:
        """Tell a listener of each commit after a version, in order. Returns the call that stops it."""
        with self.lock:
            version = self.history.now[0]
            for step in (
                self.history.timeline(since, version) if since is not None and since < version else ()
            ):
                self._call(listener, step)
            if not self._listeners:
                self._told = version
            entry = listener, max(version, since or 0)  # A client may have heard more from another process.
            self._listeners += (entry,)
            self._told = min(self._told, version)
            self._tell(None)

        def stop() -> None:
            with self.lock:
                self._listeners = tuple(other for other in self._listeners if other is not entry)

        return stop

    def _tell(self, step: tuple[Commit[AnyCommand], State, State] | None) -> None:
        """A listener may itself submit a command; its commit is told once this one has been."""
        if self._telling:
            return
        self._telling = True
        try:
            while self._listeners and self._told < (version := self.history.now[0]):
                fresh = step and step[0].version == self._told + 1
                for told in [step] if step and fresh else self.history.timeline(self._told, version):
                    self._told += 1
                    for listener, since in (held := self._listeners):
                        stopped = self._listeners is not held and (listener, since) not in self._listeners
                        if since < self._told and not stopped:
                            self._call(listener, told)
        finally:
            self._telling = False

    def _call(self, listener: Listener, step: tuple[Commit[AnyCommand], State, State]) -> None:
        try:
            listener(*step)
        except Exception:
            commit = step[0]
            fields = self._fields(commit.version, commit.command)
            log().error("subscriber_failed", exc_info=True, **fields)

    def _log(self, what: str, version: int, command: Command, **more: Any) -> None:
        if _is_logged(DEBUG):
            log().debug(what, **self._fields(version, command), **more)

    def _fields(self, version: int, command: Command) -> dict[str, Any]:
        tag = command.__struct_config__.tag
        return {"encounter": self.history.log.id, "version": version, "command": tag, "seat": command.by}
