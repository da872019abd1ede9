"""The server's own messages, and JSON Schema and OpenAPI for all that it reads and writes."""

from importlib.metadata import version
from typing import Annotated, Any, Literal, get_args

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct, json
from msgspec.structs import fields

from ...core import (
    BoardState,
    Custom,
    Permission,
    Preview,
    Receipt,
    Relation,
    Report,
    Route,
    Rules,
    Situation,
    Spared,
)
from ...core.toolkit import (
    PHASES,
    RULES,
    AnyCommand,
    AnyQuestion,
    ExtensionClasses,
    Operation,
    Recorded,
    combined,
    refusals,
)
from ...events import AnyEvent, Name, Number, Value, limits
from ...events.records import Time
from ..aio.feeds import Update
from ..scenarios import ScenarioTable
from .tokens import Access
from .typescript import for_generators

Hosts = Annotated[tuple[Name, ...], Meta(max_length=limits.CREATURES)]
"""The names of those who will share the host's rights."""


class NewEncounter(Value):
    scenario: dict[str, Any]
    """The keys of a scenario file, less those that name files."""
    id: Name | None = None
    hosts: Hosts = ()


class Invitations(Struct):
    """An encounter's tokens. They are null on a server that has no secret."""

    id: str
    host: str | None
    spectator: str | None
    seats: dict[str, str | None]
    hosts: dict[str, str | None] | UnsetType = UNSET


class Listed(Struct):
    id: str
    host: str | None


class Listing(Struct):
    encounters: list[Listed]
    archived: list[str] | UnsetType = UNSET


class Revocation(Value):
    """Whose token to revoke."""

    seat: Name | None = None
    role: Literal["host", "seat", "spectator"] = "seat"
    name: Name | None = None
    """Of a named host."""


class Reissued(Struct):
    """A host is not given another host's token."""

    token: str | None


class Done(Struct):
    ok: Literal[True]


class Login(Value):
    """A stream's first message, from a client that cannot set a header."""

    token: str | None


SERVER_CODES = "unauthorized", "not_found", "unavailable"


class Refusal(Struct):
    ok: Literal[False]
    code: str
    message: str
    rule: str | UnsetType = UNSET
    square: tuple[int, ...] | UnsetType = UNSET
    needed: Number | UnsetType = UNSET
    left: Number | UnsetType = UNSET


class PastCommit(Struct):
    """Only the host is told the command."""

    version: int
    events: tuple[AnyEvent, ...]
    command: Recorded | UnsetType = UNSET
    restores: int | UnsetType = UNSET
    timed: bool | UnsetType = UNSET
    time: Time | UnsetType = UNSET


def _fields(struct: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in fields(struct)}


ANSWERS: dict[str, dict[str, Any]] = {
    "command": {"version": int, "events": tuple[AnyEvent, ...]},
    "state": {"state": Situation},
    "board": {"board": BoardState},
    "rules": {"rules": Rules},
    "patch": {"version": int, "patch": list[Operation]},
    "reachable": {"squares": list[tuple[int, int, int, Number]]},
    "route": _fields(Route),
    "preview": _fields(Preview),
    "relation": _fields(Relation),
    "rates": {"rates": dict[str, Number | str]},
    "legal": {"commands": list[AnyCommand]},
    "can_undo": _fields(Permission),
    "threatened": {"squares": list[tuple[int, int, int, list[str]]]},
    "spared": {"spared": list[Spared]},
    "receipt": _fields(Receipt),
    "commits": {"commits": list[PastCommit]},
}
"""What stands beside `"ok": true`, for a command and for each question."""


def answer_name(asked: str) -> str:
    return f"{asked.title().replace('_', '')}Answer"


def _unions_with(member: dict[str, str], schema: object) -> list[dict[str, Any]]:
    parts = schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ()
    if isinstance(schema, dict) and "discriminator" in schema and member in schema.get("anyOf", ()):
        return [schema]
    return [union for part in parts for union in _unions_with(member, part)]


def _definitions(home: str, extensions: ExtensionClasses) -> dict[str, Any]:
    answers = [
        defstruct(answer_name(name), [("ok", Literal[True]), *of.items()]) for name, of in ANSWERS.items()
    ]
    new = defstruct(
        "NewEncounter", [("scenario", ScenarioTable), ("id", Name | None, None), ("hosts", Hosts, ())]
    )
    others = [Report, Update, Access, Invitations, Listing, Login, Revocation, Reissued, Done, new]
    own = list(dict.fromkeys(kind for each in extensions for kind in combined([each]).commands.values()))
    kinds = [*get_args(AnyCommand), *own]
    (command, question, *named), definitions = json.schema_components(
        [AnyCommand, AnyQuestion, *kinds, Refusal, *answers, *others], ref_template=home + "{name}"
    )
    references = dict(zip(kinds, named, strict=False))
    for kind, reference in references.items():
        phases = [phase for phase in PHASES if phase not in refusals(kind)]
        definitions[reference["$ref"].removeprefix(home)]["x-phases"] = phases
    # Where the stored form of an extension's command may stand, so may the command itself.
    for union in _unions_with(references[Custom], [command, definitions]):
        union["anyOf"] += [references[kind] for kind in own]
        union["discriminator"]["mapping"] |= {k.__struct_config__.tag: references[k]["$ref"] for k in own}
    definitions["Refusal"]["properties"]["code"] = {"$ref": f"{home}RefusalCode"}
    for extended in ("Rules", "Action"):  # Each rulebook adds keys of its own.
        definitions[extended]["additionalProperties"] = True
    definitions = {
        "Request": {"anyOf": [{"$ref": f"{home}Command"}, {"$ref": f"{home}Question"}]},
        "Command": command,
        "Question": question,
        "Answer": {"anyOf": named[len(kinds) : -len(others)]},
        "RefusalCode": {"enum": sorted({*RULES, *SERVER_CODES})},
        **definitions,
    }
    return for_generators(definitions, home)


def json_schema(extensions: ExtensionClasses = ()) -> dict[str, Any]:
    """Any message of the protocol: a `Request`, an `Answer`, or a stream's `Report` or `Update`."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Footfall",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("Request", "Answer", "Report", "Update")],
        "$defs": _definitions("#/$defs/", extensions),
    }


_HOME = "#/components/schemas/"
_ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
_SINCE = {"name": "since", "in": "query", "schema": {"type": "integer", "minimum": 0}}
_MAP = {"name": "map", "in": "query", "description": "If given, only the map", "schema": {"type": "string"}}
_FLOOR = {"name": "floor", "in": "query", "schema": {"type": "integer", "default": 0}}
_PATCHES = {"name": "patches", "in": "query", "schema": {"type": "boolean"}}


def _content(name: str) -> dict[str, Any]:
    """Of a schema's name, or of a media type that has none."""
    return {name: {}} if "/" in name else {"application/json": {"schema": {"$ref": _HOME + name}}}


def _operation(name: str, summary: str, gives: str, takes: str = "", status: int = 200) -> dict[str, Any]:
    responses = {
        str(status): {"description": summary, "content": _content(gives)},
        "default": {"description": "The request did not reach the referee.", "content": _content("Refusal")},
    }
    body = {"requestBody": {"required": True, "content": _content(takes)}} if takes else {}
    return {"operationId": name, "summary": summary, "responses": responses, **body}


def openapi(extensions: ExtensionClasses = ()) -> dict[str, Any]:
    stream = "A WebSocket that answers each Request, and pushes a Report or, with `patches`, an Update"
    picture = _operation("picture", "The picture of the map at a version", "image/*")
    frames = _operation("frames", "What the live table draws", "application/json")
    of_one = {
        "": {
            "post": _operation("play", "Give a command or ask a question", "Answer", "Request"),
            "delete": _operation("delete", "Erase an encounter for good", "Done"),
        },
        "/stream": {
            "get": {**_operation("stream", stream, "Report", status=101), "parameters": [_SINCE, _PATCHES]}
        },
        "/frames": {"get": {**frames, "parameters": [_SINCE, _MAP]}},
        "/seat": {"get": _operation("seat", "Who the caller is", "Access")},
        "/table": {"get": {**_operation("table", "The live table", "text/html"), "security": []}},
        "/picture": {"get": {**picture, "parameters": [_SINCE, _FLOOR]}},
        "/tokens": {"get": _operation("tokens", "The encounter's tokens, for its host", "Invitations")},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Footfall", "version": version("footfall")},
        "servers": [{"url": "."}],
        "security": [{"token": []}],
        "paths": {
            "/encounters": {
                "get": _operation("list", "List the encounters", "Listing"),
                "post": _operation("create", "Start an encounter", "Invitations", "NewEncounter", 201),
            },
            **{f"/encounters/{{id}}{path}": {"parameters": [_ID], **item} for path, item in of_one.items()},
            "/revocations/{id}": {
                "parameters": [_ID],
                "post": _operation(
                    "revoke", "Revoke a token, and get its replacement", "Reissued", "Revocation"
                ),
            },
            **{
                f"/{name}/{{id}}": {"parameters": [_ID], "post": _operation(name, summary, "Done")}
                for name, summary in [("archive", "Take it out of play"), ("unarchive", "Bring it back")]
            },
            "/health": {"get": {**_operation("health", "Whether the store answers", "Done"), "security": []}},
            "/metrics": {"get": _operation("metrics", "Metrics, for Prometheus", "text/plain")},
        },
        "components": {
            "schemas": _definitions(_HOME, extensions),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
