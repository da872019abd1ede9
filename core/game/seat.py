"""A place at the table, from which to give commands, ask questions and hear of commits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from logging import ERROR
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import json

from ...events.records import Commit
from ..commands import Command
from ..errors import FootfallError, Refused
from ..log.reader import COMMITS
from ..log.store import Append
from ..questions.requests import Question
from ..state.model import State
from ..state.visibility import SPECTATOR
from . import protocol
from .detached import as_known_to
from .reports import Report
from .viewpoint import C, Viewpoint

if TYPE_CHECKING:
    from .encounter import Encounter

T = TypeVar("T")


class Participant(Viewpoint[C], ABC):
    """A viewpoint of the present that can also give commands: the host's `Encounter`, or a `Seat`."""

    __slots__ = ()

    @abstractmethod
    def submit(self, command: Command) -> C:
        """Returns the commit once it is stored, or raises `Refused`."""

    def reply(self, request: protocol.Request) -> dict[str, Any]:
        """The fields of the answer to a parsed request, in the view of its `by`; or one of our errors."""
        try:
            if isinstance(request, Question):
                return {"ok": True, **protocol.answer(self, request)}
            commit: Commit[Command] | Report = self.submit(request)
            if isinstance(commit, Commit) and request.by is not None:
                commit = Seat(self._referee, request.by)._report(commit)
        except Exception:
            with self.forgery_as_damage():
                raise
        return {"ok": True, "version": commit.version, "events": commit.events}

    def replying(self, request: protocol.Request) -> Generator[Append, bool, dict[str, Any]]:
        """As `reply`, for whoever stores many games' commits at once. It yields one, and hears if it took."""
        if isinstance(request, Question) or request.by is not None:
            return self.reply(request)
        try:
            decided = self._referee.submit(self._signed(request), False)
        except Exception:
            with self.forgery_as_damage():
                raise
        if isinstance(decided, Commit) or not (yield decided.append):
            return self.reply(request)  # It was sent before, or another command came first.
        commit = self._shown(self._referee.stored(decided), decided.before[1], decided.state)
        return {"ok": True, "version": commit.version, "events": commit.events}

    def respond(self, request: protocol.Request) -> dict[str, Any]:
        """As `reply`, with an error as an answer too."""
        try:
            return self.reply(request)
        except Refused as refusal:
            return protocol.failure(refusal)
        except FootfallError as error:
            self._referee.log(ERROR, "store_failed", exc_info=True, version=self.version)
            if self._seat is None and request.by is None:  # It may name the host's files, or a secret.
                return protocol.failure(error)
        return protocol.failure(FootfallError("The game cannot be reached just now. Send the request again."))

    def handle(self, raw: bytes | str) -> bytes:
        """Answer a JSON command or question with JSON. Nothing that a client sends makes it raise."""
        try:
            return protocol.sendable(self.respond(protocol.parse(raw, self.extensions)))
        except Refused as refusal:
            return protocol.encode(protocol.failure(refusal))

    def watch(self, hear: Callable[[C, Viewpoint[C]], object]) -> Callable[[], None]:
        """`timeline` for the commits to come. They are not copies, so `hear` must change nothing in them."""
        referee, seat = self._referee, self._seat

        def listener(commit: Commit[Command], before: State, after: State) -> None:
            view: Viewpoint[C] = Viewpoint(referee, seat, (commit.version, after), (commit, before))
            hear(self._shown(commit, before, after), view)

        return referee.listen(listener, None)

    def _subscribe(self, send: Callable[[C], object], since: int | None) -> Callable[[], None]:
        since = since if since is None or since > self.version else self._known(since)
        return self._referee.listen(lambda *change: send(unshared(self._shown(*change))), since)


class Seat(Participant[Report]):
    """It sees what its seat may see, and commands only that seat's creatures."""

    __slots__ = ()

    def submit(self, command: Command) -> Report:
        return self._report(self._referee.submit(self._signed(command)))

    def _report(self, commit: Commit[Command]) -> Report:
        history = self._referee.history
        return self._shown(commit, history.at(commit.version - 1), history.at(commit.version))

    def subscribe(self, send: Callable[[Report], object], *, since: int | None = None) -> Callable[[], None]:
        """Call `send` with each report after `since`, once it is stored. Returns the call that stops it."""
        return self._subscribe(send, since)

    def fork(self, seed: str | None = None) -> "Encounter":
        """A throwaway game of only what this seat now sees, in which the caller is the host."""
        from .encounter import Encounter  # It hands out seats, so it imports this module.

        return Encounter(as_known_to(self._seat or SPECTATOR, self._referee, seed))


def unshared(commit: T) -> T:
    """A copy of a commit or a report. Its structs are frozen, but the tables in them are not."""
    copy: T = _DECODERS[type(commit)](protocol.encode(commit))
    return copy


_DECODERS: dict[type, Callable[[bytes], Any]] = {Commit: COMMITS.decode, Report: json.Decoder(Report).decode}
