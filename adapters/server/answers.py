"""What goes out over the network: never a stale answer, a hash, or the cause of a store's failure."""

from collections.abc import Callable
from logging import ERROR
from typing import Any

from msgspec.structs import replace

from ...core import BadInput, Encounter, FootfallError, Refused, UnknownEncounter
from ...core.toolkit import Participant, Question, log, protocol
from ...events import Commit, limits

Answer = tuple[int, bytes]
"""An HTTP status, and JSON."""


class Rejected(FootfallError):
    """A request that did not reach the referee."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def too_large() -> Rejected:
    return Rejected(413, "limit", f"A request is at most {limits.REQUEST_BYTES:,} bytes.")


def _unavailable() -> Rejected:
    return Rejected(503, "unavailable", "The game's store cannot be used just now. Send the request again.")


def rejection(error: FootfallError, encounter: str | None) -> Answer:
    match error:
        case Rejected():
            rejected = error
        case Refused():
            rejected = Rejected(400, error.code, error.message)
        case BadInput():
            rejected = Rejected(400, "invalid", str(error))
        case UnknownEncounter():  # Its message names the other encounters.
            rejected = Rejected(404, "not_found", "There is no such encounter.")
        case _:  # Its message may name the host's files, so it goes to the host's log alone.
            log(ERROR, "store_failed", encounter=encounter, cause=str(error))
            rejected = _unavailable()
    return rejected.status, protocol.encode({"ok": False, "code": rejected.code, "message": str(rejected)})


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
        fields["commits"] = [_without_hash(commit) for commit in fields["commits"]]
    return 200, protocol.sendable(fields)


def fresh(seat: Participant[Any], game: Encounter, ask: Callable[[Participant[Any]], object]) -> bytes:
    """Ask something of the game as the store now has it. It blocks."""
    game.refresh()
    with game.forgery_as_damage():
        return protocol.sendable(ask(seat))


def _without_hash(commit: Any) -> Any:
    return replace(commit, hash=None) if isinstance(commit, Commit) else commit


def version_in(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise BadInput("`since` is a version: a whole number, from 0.")
    return int(text)
