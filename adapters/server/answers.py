"""Answers and errors as they are sent: never stale, and with no hash or cause of a store's failure."""

from collections.abc import Callable
from logging import ERROR
from typing import Any

from msgspec.structs import replace
from starlette.requests import HTTPConnection

from ...core import BadInput, Encounter, FootfallError, Refused, UnknownEncounter
from ...core.toolkit import Participant, Question, log, protocol
from ...events import Commit

Answer = tuple[int, bytes]
"""An HTTP status, and JSON."""


class Rejected(FootfallError):
    """A request that did not reach the referee."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def rejection(error: FootfallError, encounter: str | None) -> Answer:
    match error:
        case Rejected():
            status, code, message = error.status, error.code, str(error)
        case Refused():
            status, code, message = 400, error.code, error.message
        case BadInput():
            status, code, message = 400, "invalid", str(error)
        case UnknownEncounter():  # Its message names the other encounters.
            status, code, message = 404, "not_found", "There is no such encounter."
        case _:  # Its message may name the host's files, so it goes to the host's log alone.
            log(ERROR, "store_failed", encounter=encounter, cause=str(error))
            status, code = 503, "unavailable"
            message = "The game's store cannot be used just now. Send the request again."
    return status, protocol.encode({"ok": False, "code": code, "message": message})


def answer(seat: Participant[Any], game: Encounter, raw: bytes | str) -> Answer:
    """Answer a command or a question. It blocks."""
    try:
        request = protocol.parse(raw)
        if isinstance(request, Question):
            game.refresh()
        fields = seat.reply(request)
    except Refused as refusal:
        fields = protocol.failure(refusal)
    except FootfallError as error:
        return rejection(error, game.id)
    if "commits" in fields:
        fields["commits"] = [replace(c, hash=None) if isinstance(c, Commit) else c for c in fields["commits"]]
    return 200, protocol.sendable(fields)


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
