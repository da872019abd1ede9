"""Reading one encounter's records from a store, with their hashes checked."""

from collections import deque
from collections.abc import Iterator
from io import BytesIO
from operator import attrgetter
from typing import TypeVar

from msgspec import MsgspecError, Struct, json

from ...events.chain import SEAL, SEGMENT, Chain
from ...events.records import FORMAT, Commit, CommitEvents, Header
from ..commands import Command, Upgrade
from ..errors import DamagedLog, StoreError, UnknownEncounter, Unsupported, no_such
from ..rulebooks.catalogue import Recorded
from .store import Store


class _Format(Struct):
    format: int


class _Numbered(Struct, gc=False):
    version: int


R = TypeVar("R", CommitEvents, Commit[Recorded], _Numbered)

OUTCOMES = json.Decoder(CommitEvents)
COMMITS = json.Decoder(Commit[Recorded])
_NUMBERED = json.Decoder(_Numbered)
_VERSION = attrgetter("version")
UNREADABLE = MsgspecError, RecursionError, UnicodeDecodeError


def segment_of(version: int) -> int:
    """The last version before the segment that holds this one."""
    return max(0, version - 1) // SEGMENT * SEGMENT


def find_encounter(store: Store, id: str | None) -> str:
    """The id, if the store holds it; without one, the store's only encounter."""
    if id is not None and store.head(id) >= 0:
        return id
    ids = store.encounters() or store.archived()
    if id is not None:
        raise UnknownEncounter(no_such("encounter", id, ids))
    if len(ids) != 1:
        raise UnknownEncounter(
            f"Name one of the {len(ids)} encounters: {', '.join(ids[:30])}." if ids else "It holds no game."
        )
    return ids[0]


class Log:
    """Records are read a page at a time, so memory does not grow with the log, or with a segment."""

    __slots__ = ("first", "id", "store")

    def __init__(self, store: Store, id: str, first: int = 0) -> None:
        """`first` is the earliest version that it can tell of."""
        self.store, self.id, self.first = store, id, first

    def base_of(self, version: int) -> int:
        """The version whose seal a commit's hash starts from."""
        return max(self.first, segment_of(version))

    def header(self) -> Header:
        record = self.store.read(self.id, 0, 0)
        try:
            require_readable(json.decode(record, type=_Format).format)
            header = json.decode(record, type=Header)
        except UNREADABLE as error:
            raise DamagedLog(0, f"it is not a Footfall header ({error})") from None
        if not (chain := Chain(b"", record)).is_sound() or chain.hash != header.hash:
            raise _mismatch(0, record)
        return header

    def seal(self, version: int) -> bytes:
        return self.store.read(self.id, version, version)[-SEAL:]

    def hash(self, version: int) -> str:
        return Chain(self.seal(version)).hash

    def pages(
        self, decoder: "json.Decoder[R]", base: int, last: int, chain: Chain | None = None
    ) -> Iterator[list[R]]:
        """The records from the end of a segment up to `last`, within the next. `chain` follows them.

        Each page is checked by its last hash, which covers every byte of it.
        """
        chain, version = chain or Chain(self.seal(base)), base
        while version < last:
            records = self.store.page(self.id, version + 1, last)
            chain.take(records)
            try:
                page = decoder.decode_lines(records) if chain.is_sound() else []
            except UNREADABLE:
                page = []
            if not page or list(map(_VERSION, page)) != list(range(version + 1, version + 1 + len(page))):
                deque(self.checked_commits(base, last), maxlen=0)  # It names the record at fault.
                raise DamagedLog(version + 1, "it cannot be read")
            version += len(page)
            yield page

    def commits(self, since: int, until: int) -> Iterator[Commit[Command]]:
        """The commits after version `since`, up to `until`."""
        for base in range(segment_of(since + 1), until, SEGMENT) if since < until else ():
            for page in self.pages(COMMITS, max(base, self.first), min(base + SEGMENT, until)):
                yield from page[max(0, since + 1 - page[0].version) :]

    def commit(self, version: int) -> Commit[Command]:
        deque(self.pages(_NUMBERED, self.base_of(version), version), maxlen=0)
        return _commit(version, self.store.read(self.id, version, version))

    def checked_records(self, base: int, last: int) -> Iterator[tuple[bytes, str]]:
        """Each record after the end of a segment, and its hash, recomputed. From -1, the header too."""
        chain, version = Chain(self.seal(base) if base >= 0 else b""), base
        while version < last:
            if not (records := self.store.page(self.id, version + 1, last)):
                raise DamagedLog(version + 1, "it is missing")
            for record in BytesIO(records):
                version += 1
                chain.take(record)
                if not chain.is_sound():
                    raise _mismatch(version, record)
                yield record, chain.hash
                if not version % SEGMENT:
                    chain = Chain(chain.seal)

    def checked_commits(self, base: int, last: int) -> Iterator[Commit[Command]]:
        """Every commit before the first damage, each with its own hash recomputed."""
        for version, (record, hash) in enumerate(self.checked_records(base, last), base + 1):
            if (commit := _commit(version, record)).hash != hash:
                raise _mismatch(version, record)
            yield commit


class Tail(Log):
    """The log of a game that was made from a state alone. Of its `first` record it has only the seal."""

    __slots__ = ()

    def header(self) -> Header:
        raise StoreError("This copy of the game has no history, so it cannot be saved or audited.")


def require_readable(format: int) -> None:
    if not 1 <= format <= FORMAT:
        raise Unsupported(f"This log is in format {format}; this Footfall reads formats 1 to {FORMAT}.")


def _commit(version: int, record: bytes) -> Commit[Command]:
    try:
        commit = COMMITS.decode(record)
    except UNREADABLE as error:
        raise DamagedLog(version, f"it cannot be read ({error})") from None
    if commit.version != version:
        raise DamagedLog(version, f"it calls itself version {commit.version}")
    if isinstance(commit.command, Upgrade):
        require_readable(commit.command.edition.format)
    return commit


def _mismatch(version: int, record: bytes) -> DamagedLog:
    zeros = record.count(0)
    return DamagedLog(
        version, f"{zeros:,} of its bytes are zeros" if zeros > 1 else "it does not match its hash"
    )
