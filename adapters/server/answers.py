"""Answers and errors as they are sent: never stale, and with no hash or cause of a store's failure."""

from collections.abc import Awaitable, Callable, Generator
from logging import ERROR
from time import perf_counter
from typing import Any

from msgspec.structs import replace
from starlette.requests import HTTPConnection

from ...core import BadInput, Command, Encounter, FootfallError, Refused, Store, UnknownEncounter
from ...core.toolkit import Append, Participant, Question, log, protocol
from ...events import Commit
from ..aio import AsyncSeat
from ..aio.workers import Batcher
from ..scenarios import with_maps_read
from .metrics import Metrics

Answer = tuple[int, bytes]
"""An HTTP status, and JSON."""

SHARING_A_SYNC = 64
"""The most commits. More than that saves no CPU time."""


class Rejected(FootfallError):
    """A request that did not reach the referee."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    def answer(self) -> Answer:
        return self.status, protocol.encode({"ok": False, "code": self.code, "message": str(self)})


class Answers:
    """It counts each that it gives."""

    def __init__(self, store: Store, metrics: Metrics) -> None:
        self.metrics = metrics
        append_each = getattr(store, "append_each", None)
        self._appends: Batcher[Append, bool] | None = append_each and Batcher(append_each, SHARING_A_SYNC)

    def answer(
        self,
        seat: AsyncSeat[Any],
        game: Encounter,
        raw: bytes | str,
        check: Callable[[], object],
        sender: str | None,
    ) -> Awaitable[Answer]:
        """Answer a command or a question, if `check`, which may block, does not turn its sender away."""
        return seat.jobs.run_steps(self._answering(seat.sync, game, raw, check, sender), self._appends)

    def _answering(
        self,
        seat: Participant[Any],
        game: Encounter,
        raw: bytes | str,
        check: Callable[[], object],
        sender: str | None,
    ) -> Generator[Append, bool, Answer]:
        check()
        began, kind = perf_counter(), "unreadable"
        try:
            request = protocol.parse(raw, game.extensions, with_maps_read if seat is game else None)
            kind = str(request.__struct_config__.tag)
            if isinstance(request, Question):
                game.refresh()
            elif request.sender != sender:
                request = _sent_by(sender, request)
            fields = (yield from seat.replying(request)) if self._appends else seat.reply(request)
        except Refused as refusal:
            fields = protocol.failure(refusal)
        except FootfallError as error:
            return self.rejection(error, game.id)
        if "commits" in fields:
            fields["commits"] = [
                replace(c, hash=None) if isinstance(c, Commit) else c for c in fields["commits"]
            ]
        body = protocol.sendable(fields)
        self.metrics.answers(kind, "ok" if fields["ok"] else fields["code"]).observe(perf_counter() - began)
        return 200, body

    def rejection(self, error: FootfallError, encounter: str | None) -> Answer:
        rejected = _as_rejected(error, encounter)
        self.metrics.rejections.labels(rejected.code).inc()
        return rejected.answer()


def _sent_by(sender: str | None, command: Command) -> Command:
    if command.sender is not None:
        raise Refused("forbidden", "A client does not say `sender`: the server knows who is calling.")
    return replace(command, sender=sender)


def _as_rejected(error: FootfallError, encounter: str | None) -> Rejected:
    match error:
        case Rejected():
            return error
        case Refused():
            return Rejected(400, error.code, error.message)
        case BadInput():
            return Rejected(400, "invalid", str(error))
        case UnknownEncounter():  # Its message names the other encounters.
            return Rejected(404, "not_found", "There is no such encounter.")
    log(ERROR, "store_failed", encounter=encounter, cause=str(error))  # It may name the host's files.
    return Rejected(503, "unavailable", "The game's store cannot be used just now. Send the request again.")


def fresh_answer(seat: Participant[Any], game: Encounter, ask: Callable[[Participant[Any]], object]) -> bytes:
    """Ask something of the game as the store now has it. It blocks."""
    game.refresh()
    with game.forgery_as_damage():
        return protocol.sendable(ask(seat))


def since_in(connection: HTTPConnection) -> int:
    text = connection.query_params.get("since", "0")
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise BadInput("`since` is a version: a whole number, from 0.")
    return int(text)


def flag_in(connection: HTTPConnection, name: str) -> bool:
    text = connection.query_params.get(name, "0").lower()
    if text not in ("0", "1", "false", "true"):
        raise BadInput(f"`{name}` is 1 or 0.")
    return text in ("1", "true")
