"""A place at the table: a viewpoint that can also give commands, and hear of commits."""

from collections.abc import Callable
from typing import Any

from . import protocol
from .commands import Command
from .diagnostics import log
from .errors import FootfallError, Refused
from .questions.forms import Question
from .viewpoint import Viewpoint


class Seat(Viewpoint):
    """It sees what its seat may see, and commands only that seat's creatures."""

    __slots__ = ()

    def submit(self, command: Command) -> Any:
        """Returns the seat's `Report` of the commit, or raises `Refused`."""
        commit, history = self._referee.submit(self._signed(command)), self._referee.history
        return self._shown(commit, history.at(commit.version - 1), history.at(commit.version))

    def respond(self, request: protocol.Request) -> dict[str, Any]:
        """The answer to a parsed command or question, as `protocol.encode` takes it."""
        try:
            if isinstance(request, Question):
                return {"ok": True, **protocol.answer(self, request)}
            commit = self.submit(request)
        except FootfallError as error:
            if not isinstance(error, Refused):
                log().error("store_failed", exc_info=True, encounter=self.id, version=self.version)
            if self._seat is not None and not isinstance(error, Refused):  # It may name the host's files.
                error = FootfallError("The game cannot be reached just now. Send the request again.")
            return protocol.failure(error)
        return {"ok": True, "version": commit.version, "events": commit.events}

    def handle(self, raw: bytes | str) -> bytes:
        """Answer a JSON command or question with JSON. Nothing that a client sends makes it raise."""
        try:
            return protocol.encode(self.respond(protocol.parse(raw)))
        except Refused as refusal:
            return protocol.encode(protocol.failure(refusal))

    def subscribe(self, send: Callable[[Any], object], *, since: int | None = None) -> Callable[[], None]:
        """Call `send` with each commit after `since`, once it is stored. Returns the call that stops it."""
        since = since if since is None or since > self.version else self._known(since)
        return self._referee.listen(lambda *step: send(self._shown(*step)), since)
