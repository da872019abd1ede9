"""Reading one encounter's records from a store, with their hashes checked."""

from collections.abc import Iterator
from operator import attrgetter
from typing import TypeVar

from msgspec import MsgspecError, Struct, json

from ..events.chain import SEAL, SEGMENT, Chain
from ..events.records import FORMAT, Commit, Header, Outcome
from .commands import AnyCommand
from .errors import DamagedLog, UnknownEncounter, Unsupported, no_such
from .store import Store

R = TypeVar("R", Outcome, Commit[AnyCommand])

OUTCOMES = json.Decoder(Outcome)
COMMITS = json.Decoder(Commit[AnyCommand])
_VERSION = attrgetter("version")
UNREADABLE = MsgspecError, RecursionError, UnicodeDecodeError


class _Format(Struct):
    format: int


def segment_of(version: int) -> int:
    """The last version before the segment that holds this one."""
    return max(0, version - 1) // SEGMENT * SEGMENT


def the_encounter(store: Store, id: str | None) -> str:
    """The id, if the store holds it; without one, the store's only encounter."""
    if id is not None and store.head(id) >= 0:
        return id
    ids = store.encounters()
    if id is not None:
        raise UnknownEncounter(no_such("encounter", id, ids))
    if len(ids) != 1:
        raise UnknownEncounter(
            f"Name one of the {len(ids)} encounters: {', '.join(ids[:30])}." if ids else "It holds no game."
        )
    return ids[0]


class Log:
    __slots__ = ("id", "store")

    def __init__(self, store: Store, id: str) -> None:
        self.store, self.id = store, id

    def header(self) -> Header:
        record = self.store.read(self.id, 0, 0)
        try:
            if (format := json.decode(record, type=_Format).format) != FORMAT:
                raise Unsupported(f"This log is in format {format}; this Footfall reads format {FORMAT}.")
            header = json.decode(record, type=Header)
        except UNREADABLE as error:
            raise DamagedLog(0, f"it is not a Footfall header ({error})") from None
        if not Chain(b"", record).is_sound():
            raise DamagedLog(0, "it does not match its hash")
        return header

    def seal(self, version: int) -> bytes:
        return self.store.read(self.id, version, version)[-SEAL:]

    def records(self, base: int, last: int, seal: bytes | None = None) -> tuple[bytes, Chain]:
        """The records from the end of a segment up to `last`, within the next; and the chain after them."""
        seal = seal or self.seal(base)
        records = self.store.read(self.id, base + 1, last)
        chain = Chain(seal, records)
        if last > base and not (records and chain.is_sound()):
            raise _first_damage(base, seal, records)
        return records, chain

    def decoded(
        self, decoder: "json.Decoder[R]", base: int, last: int, seal: bytes | None = None
    ) -> tuple[list[R], Chain]:
        records, chain = self.records(base, last, seal)
        try:
            decoded = decoder.decode_lines(records)
        except UNREADABLE:
            decoded = []
        if list(map(_VERSION, decoded)) != list(range(base + 1, last + 1)):
            decoded = list(one_by_one(decoder, base, records))
            raise DamagedLog(base + len(decoded) + 1, "it is missing")
        return decoded, chain

    def commits(self, since: int, until: int) -> Iterator[Commit[AnyCommand]]:
        """The commits after version `since`, up to `until`."""
        for base in range(segment_of(since + 1), until, SEGMENT) if since < until else ():
            yield from self.decoded(COMMITS, base, min(base + SEGMENT, until))[0][max(0, since - base) :]

    def commit(self, version: int) -> Commit[AnyCommand]:
        base = segment_of(version)
        records, _ = self.records(base, version)
        return next(one_by_one(COMMITS, version - 1, records[records.rfind(b"\n", 0, -1) + 1 :]))


def one_by_one(decoder: "json.Decoder[R]", base: int, records: bytes) -> Iterator[R]:
    for version, line in enumerate(records.split(b"\n")[:-1], base + 1):
        try:
            record = decoder.decode(line)
        except UNREADABLE as error:
            raise DamagedLog(version, f"it cannot be read ({error})") from None
        if record.version != version:
            raise DamagedLog(version, f"it calls itself version {record.version}")
        yield record


def _first_damage(base: int, seal: bytes, records: bytes) -> DamagedLog:
    """A segment has failed its one check, so try each record's own."""
    version, end = base + 1, 0
    while (end := records.find(b"\n", end) + 1) and Chain(seal, records[:end]).is_sound():
        version += 1
    return DamagedLog(version, "it does not match its hash" if records else "it is missing")
