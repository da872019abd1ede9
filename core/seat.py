"""A place at the table: a viewpoint that can also give commands, and hear of commits."""

from collections.abc import Callable
from logging import ERROR
from typing import Any, TypeVar

from msgspec import json
from msgspec.structs import replace

from ..events.records import Commit
from . import protocol
from .commands import Command
from .diagnostics import log
from .errors import FootfallError, Refused
from .log import COMMITS
from .questions.forms import Question
from .reports import Report
from .viewpoint import Viewpoint

T = TypeVar("T")


class Seat(Viewpoint):
    """It sees what its seat may see, and commands only that seat's creatures."""

    __slots__ = ()

    def submit(self, command: Command) -> Any:
        """Returns the seat's `Report` of the commit, or raises `Refused`."""
        commit, history = self._referee.submit(self._signed(command)), self._referee.history
        return self._shown(commit, history.at(commit.version - 1), history.at(commit.version))

    def reply(self, request: protocol.Request) -> dict[str, Any]:
        """The fields of the answer to a parsed request, in the view of its `by`; or one of our errors."""
        if self._seat is None and request.by is not None:
            return Seat(self._referee, request.by).reply(replace(request, by=None))
        try:
            if isinstance(request, Question):
                return {"ok": True, **protocol.answer(self, request)}
            commit = self.submit(request)
        except Exception:
            with self.forgery_as_damage():
                raise
        return {"ok": True, "version": commit.version, "events": commit.events}

    def respond(self, request: protocol.Request) -> dict[str, Any]:
        """As `reply`, with an error as an answer too."""
        try:
            return self.reply(request)
        except Refused as refusal:
            return protocol.failure(refusal)
        except FootfallError:
            log(ERROR, "store_failed", exc_info=True, encounter=self.id, version=self.version)
            if self._seat is not None or request.by is not None:  # It may name the host's files, or a secret.
                error = FootfallError("The game cannot be reached just now. Send the request again.")
            return protocol.failure(error)

    def handle(self, raw: bytes | str) -> bytes:
        """Answer a JSON command or question with JSON. Nothing that a client sends makes it raise."""
        try:
            return protocol.sendable(self.respond(protocol.parse(raw)))
        except Refused as refusal:
            return protocol.encode(protocol.failure(refusal))

    def subscribe(self, send: Callable[[Any], object], *, since: int | None = None) -> Callable[[], None]:
        """Call `send` with each commit after `since`, once it is stored. Returns the call that stops it."""
        since = since if since is None or since > self.version else self._known(since)
        return self._referee.listen(lambda *step: send(unshared(self._shown(*step))), since)


def unshared(commit: T) -> T:
    """A copy of a commit or a report. Its structs are frozen, but the tables in them are not."""
    copy: T = _DECODERS[type(commit)](protocol.encode(commit))
    return copy


_DECODERS: dict[type, Callable[[bytes], Any]] = {Commit: COMMITS.decode, Report: json.Decoder(Report).decode}
