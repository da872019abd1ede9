"""The records of a log: one header, then one commit for each accepted command."""

from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Raw, Struct, json

from .catalogue import AnyEvent
from .creatures import Creature
from .terrain import Map
from .values import Json, SeenBy

FORMAT = 2
"""The format of new records. Every earlier one is still read."""

C = TypeVar("C")
Time = Annotated[datetime, Meta(tz=True)]


class Setup(Struct, frozen=True, omit_defaults=True):
    """Everything that a game starts from, so that a log stands alone."""

    title: str
    rulebook: str
    revision: int
    rules: dict[str, Any]
    map: Map
    creatures: tuple[Creature, ...]
    events: tuple[AnyEvent, ...]
    extensions: dict[str, int] = {}
    """The name and revision of each, in order."""
    data: Json = {}
    seen_by: SeenBy = None


class Header(Struct, frozen=True, kw_only=True, omit_defaults=True):
    format: int
    setup: Raw
    """A `Setup`, left encoded so that games on one scenario can share what it decodes to."""
    id: str
    seed: str
    earlier_seeds: tuple[tuple[int, str], ...] = ()
    """In a game saved from another, the seeds of its past, each with the last version that used it."""
    timed: bool = False
    """As in a commit."""
    time: Time | None = None
    """When the game began."""
    hash: str

    def seed_at(self, version: int) -> str:
        return next((seed for last, seed in self.earlier_seeds if version <= last), self.seed)


class Commit(Struct, Generic[C], frozen=True, omit_defaults=True, gc=False):
    version: int
    command: C
    events: tuple[AnyEvent, ...]
    restores: int | None = None
    """The version whose state the events apply to, where that is not the one before: undo, redo, a note."""
    timed: bool = False
    """It was played on the clock, so any server with timeouts times what follows it."""
    time: Time | None = None
    """When it was made, if its store had a clock."""
    hash: str | None = None


class CommitEvents(Struct, frozen=True, gc=False):
    """The part of a commit that replay needs."""

    version: int
    events: list[AnyEvent]
    restores: int | None = None


class _Sender(Struct):
    id: str | None = None
    by: str | None = None


class _Sent(Struct):
    command: _Sender | None = None


_decode_sender = json.Decoder(_Sent).decode


def command_key(by: str | None, id: str) -> str:
    """Command ids are per seat, so stores index them under both."""
    return json.encode((by, id)).decode()


def key_of(record: bytes) -> str | None:
    """The `command_key` of a stored record, if its command has an id."""
    sender = _decode_sender(record).command
    return command_key(sender.by, sender.id) if sender and sender.id else None
