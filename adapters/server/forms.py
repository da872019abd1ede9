"""The bodies that the server adds to the protocol's own."""

from typing import Any

from msgspec import Struct

from ...events import Name, Value


class NewEncounter(Value):
    scenario: dict[str, Any]
    """The keys of a scenario file, less those that name files."""
    id: Name | None = None


class Invitations(Struct):
    """An encounter's tokens. They are null on a server that has no secret."""

    id: str
    host: str | None
    spectator: str | None
    seats: dict[str, str | None]


class Listed(Struct):
    id: str
    host: str | None


class Listing(Struct):
    encounters: list[Listed]


class Login(Value):
    """A stream's first message, from a client that cannot set a header."""

    token: str | None
