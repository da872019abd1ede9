"""Commands and questions as JSON: one object in, one object out."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec import MsgspecError, Struct, json
from msgspec.structs import asdict

from ...events import limits
from ..errors import BadInput, FootfallError, Refused
from ..parsing import keyword
from ..questions import requests
from ..rulebooks.catalogue import AnyCommand
from .extension import ExtensionClasses, combined
from .validation import OwnCommands, read_request
from .viewpoint import Viewpoint

T = TypeVar("T")
Request = AnyCommand | requests.AnyQuestion
Prepare = Callable[[Any], Any]
"""Rewrites the plain data of a request that is not in the form that is stored."""

_COMMANDS, _QUESTIONS = json.Decoder(AnyCommand), json.Decoder(requests.AnyQuestion)
_UNREADABLE = MsgspecError, RecursionError, UnicodeError


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    raise NotImplementedError(f"{type(value).__name__} has no JSON form")


encode = json.Encoder(enc_hook=_plain).encode
"""Any command, event, commit or answer as JSON."""


def parse(raw: bytes | str, extensions: ExtensionClasses = (), prepare: Prepare | None = None) -> Request:
    """Read a command or a question for a game with these extensions, or raise `Refused`."""
    if len(raw) > limits.REQUEST_BYTES:
        raise Refused("limit", f"A request is at most {limits.REQUEST_BYTES:,} bytes.")
    raw = raw.encode(errors="replace") if isinstance(raw, str) else raw
    try:
        request: Request = (_QUESTIONS if b'"ask"' in raw else _COMMANDS).decode(raw)
    except _UNREADABLE:
        request = _parse_loosely(raw, combined(extensions).commands, prepare)
    return request


def _parse_loosely(raw: bytes, own: OwnCommands, prepare: Prepare | None) -> Any:
    try:
        data = json.decode(raw.removeprefix(BOM_UTF8))
        keys = set(map(keyword, data)) if isinstance(data, dict) else set()
        if not keys & {"do", "ask"}:
            raise BadInput("A request is a JSON object with `do` or `ask`.")
        data = prepare(data) if prepare else data
        return read_request(data, AnyCommand if "do" in keys else requests.AnyQuestion, own)
    except RecursionError:
        raise Refused("limit", f"A request is nested at most {limits.NESTING} deep.") from None
    except (BadInput, *_UNREADABLE) as mistake:
        raise Refused("invalid", str(mistake)) from None


def answer(viewpoint: Viewpoint[Any], question: requests.AnyQuestion) -> dict[str, Any]:
    """The fields of the answer to a question."""
    viewpoint = viewpoint.addressed(question)
    match question:
        case requests.AskState():
            return {"state": viewpoint.state}
        case requests.AskBoard():
            return {"board": viewpoint.board}
        case requests.AskRules():
            return {"rules": viewpoint.rules}
        case requests.AskPatch(since=since):
            viewpoint = viewpoint.at(viewpoint.version)  # The game may move on meanwhile.
            return {"version": viewpoint.version, "patch": viewpoint.patch(since)}
        case requests.AskReachable():
            return {
                "squares": [
                    (*square, cost) for square, cost in viewpoint.reachable(**question.arguments()).items()
                ]
            }
        case requests.AskThreatened(who=who):
            return {"squares": [(*square, foes) for square, foes in viewpoint.threatened(who).items()]}
        case requests.AskRates(who=who):
            return {"rates": viewpoint.rates(who)}
        case requests.AskLegal(who=who):
            return {"commands": viewpoint.legal(who)}
        case requests.AskSpared():
            return {"spared": viewpoint.spared()}
        case requests.AskCommits(since=since, until=until):
            last = since + limits.COMMITS_AT_ONCE
            return {
                "commits": list(
                    a_page_of(viewpoint.commits(since, last if until is None else min(last, until)))
                )
            }
        case requests.AskReceipt():
            return asdict(viewpoint.receipt())
    found: Struct = getattr(viewpoint, str(question.__struct_config__.tag))(**question.arguments())
    return asdict(found)


def a_page_of(items: Iterable[T]) -> Iterator[T]:
    """The first items, up to the one whose JSON fills a page."""
    size = 0
    for item in items:
        yield item
        if (size := size + len(encode(item))) >= limits.PAGE_BYTES:
            return


def sendable(answer: object) -> bytes:
    """An answer as JSON, or a refusal if it is too large."""
    if len(encoded := encode(answer)) > limits.ANSWER_BYTES:
        return encode(failure(Refused("limit", f"The answer is more than {limits.ANSWER_BYTES:,} bytes.")))
    return encoded


def failure(error: FootfallError) -> dict[str, Any]:
    """The answer to a request that was refused, or that the store could not serve."""
    if isinstance(error, Refused):
        return {"ok": False, **error.fields()}
    return {"ok": False, "code": "unavailable", "message": str(error)}
