"""Commands in the form that is stored: checked, immutable, and with an extension's own as `Custom`."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import MsgspecError, ValidationError, json, msgpack, to_builtins

from ..commands import Command
from ..errors import BadInput, Refused, no_such
from ..parsing import keyword, read_as
from ..rulebooks.catalogue import AnyCommand, Custom
from .extension import BUILT_IN_COMMANDS

OwnCommands = Mapping[str, type[Command]]
"""Those of a game's extensions, by `do`."""

_pack, _unpack = msgpack.Encoder().encode, msgpack.Decoder(AnyCommand).decode
_UNREADABLE = MsgspecError, TypeError, ValueError, OverflowError, RecursionError


def validated(command: Command, own: OwnCommands) -> Command:
    """A checked copy: structs check nothing when they are built."""
    try:
        checked: Command = _unpack(_pack(command))
    except _UNREADABLE:
        try:
            checked = read_request(json.decode(json.encode(to_builtins(command))), AnyCommand, own)
        except (BadInput, *_UNREADABLE) as mistake:
            raise Refused("invalid", str(mistake)) from None
    return checked


def read_request(data: object, kind: Any, own: OwnCommands) -> Any:
    """A command or a question, from plain data."""
    return _read(as_stored(data, own) if own else data, kind)


def _read(data: object, kind: Any) -> Any:
    try:
        return _decoder(kind).decode(json.encode(data))
    except ValidationError:
        return read_as(data, kind)  # It is slower, but forgives more and explains better.


@cache
def _decoder(kind: Any) -> json.Decoder[Any]:
    """`convert` would work a union's shape out afresh each time."""
    return json.Decoder(kind)


def as_stored(data: Any, own: OwnCommands) -> Any:
    """The plain data of some commands or of a question, with each of an extension's as a `custom`."""
    if isinstance(data, list):
        return [as_stored(item, own) for item in data]
    if not isinstance(data, dict):
        return data
    keys = {keyword(str(key)): key for key in data}
    do = data.get(keys.get("do"))
    if not isinstance(do, str) or keyword(do) in BUILT_IN_COMMANDS:
        return data | {
            keys[key]: as_stored(data[keys[key]], own) for key in keys.keys() & {"command", "commands"}
        }
    if (kind := own.get(do) or own.get(keyword(do))) is None:
        raise BadInput(no_such("'do' called", do, [*own, *BUILT_IN_COMMANDS]))
    fields = json.decode(json.encode(_read(data, kind)))
    common = {name: fields.pop(name) for name in Command.__struct_fields__ if name in fields}
    return {"do": "custom", "name": fields.pop("do"), "fields": fields, **common}


def as_declared(command: Custom, own: OwnCommands) -> Command:
    """An extension's command as its own struct, read from just what the log will hold."""
    if (kind := own.get(command.name)) is None:
        raise Refused("invalid", no_such("command", command.name, own))
    common = {name: getattr(command, name) for name in Command.__struct_fields__}
    try:
        return json.decode(json.encode(command.fields | common), type=kind)
    except _UNREADABLE as mistake:
        raise Refused("invalid", f"{command.name}: {mistake}") from None
