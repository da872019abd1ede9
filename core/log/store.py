"""What a game needs of a store, and the store that keeps everything in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from threading import Lock
from types import TracebackType
from typing import Protocol, Self

from ...events import limits
from ...events.chain import SEAL
from ...events.records import key_of
from ..errors import StoreError, UnknownEncounter, VersionTaken

Append = tuple[str, int, bytes, str | None, bytes]
"""The arguments of `Store.append_after`."""


class Store(Protocol):
    """Logs of records, by encounter. Record 0 is the header; every record ends with a newline.

    Methods may be called from any thread, and raise `StoreError` when they fail.
    """

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        """Keep the record for good before returning, or raise `VersionTaken` unless it is the next."""

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        """Append many records from `version` on, as when a log is copied."""
        for offset, record in enumerate(records):
            self.append(encounter, version + offset, record, key_of(record))

    def read(self, encounter: str, first: int, last: int) -> bytes:
        """Those of the records `first` to `last`, inclusive, that exist, joined."""

    def page(self, encounter: str, first: int, last: int) -> bytes:
        """As `read`, but it may stop after the record that takes it past `limits.PAGE_BYTES`."""
        return self.read(encounter, first, last)

    def head(self, encounter: str) -> int:
        """The newest version, or -1 if there is no such encounter."""

    def find(self, encounter: str, key: str) -> int | None:
        """The version that was appended with this key."""

    def encounters(self) -> list[str]:
        """The id of every encounter that is not archived, sorted."""

    clock: Callable[[], datetime] | None = None
    """It gives each new record its time. Without one, the same commands always make the same bytes."""

    can_remove: bool = False
    """Whether it has the methods from here to `last_seal`. An id may then come to name another game."""

    def delete(self, encounter: str) -> None:
        """Erase a game for good, with its keys and snapshots, and free its id."""
        raise StoreError("This store cannot delete games.")

    def archive(self, encounter: str, archived: bool = True) -> None:
        """Take a game out of play and out of `encounters`. It keeps its id, and can still be read."""
        raise StoreError("This store cannot archive games.")

    def unarchive(self, encounter: str) -> None:
        self.archive(encounter, False)

    def archived(self) -> list[str]:
        """The id of every archived encounter, sorted."""
        return []

    def append_after(self, encounter: str, version: int, record: bytes, key: str | None, seal: bytes) -> None:
        """As `append`, and `VersionTaken` too unless the record before it ends with `seal`."""
        self.append(encounter, version, record, key)

    def last_seal(self, encounter: str) -> bytes:
        """The seal that ends the newest record, or nothing if there is none. It refuses an archived game."""
        head = self.head(encounter)
        return self.read(encounter, head, head)[-SEAL:] if head >= 0 else b""

    def origin(self, encounter: str) -> str:
        """What tells a game from any that had its id before. It is not for players' eyes.

        A game that 0.1.0 began has none, so that the links to it go on working.
        """
        header = self.read(encounter, 0, 0)
        is_saved = b'"earlier_seeds":' in header[header.rfind(b',"id":') :]
        return "" if header.startswith(b'{"format":1,') and not is_saved else header[-SEAL:].hex()

    keeps_snapshots: bool = False

    def save_snapshot(self, encounter: str, version: int, snapshot: bytes) -> None:
        """Cache a state, in place of any at that version. It need not survive a crash."""
        return

    def snapshot(self, encounter: str, version: int) -> bytes | None:
        """The state cached at exactly this version."""
        return None

    def close(self) -> None:
        """Let go of files and connections."""
        return

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def not_next(encounter: str, version: int) -> VersionTaken:
    return VersionTaken(f"Version {version} of '{encounter}' is not the next one.")


def not_held(encounter: str) -> UnknownEncounter:
    return UnknownEncounter(f"There is no encounter '{encounter}'.")


def not_in_play(encounter: str) -> UnknownEncounter:
    return UnknownEncounter(f"'{encounter}' is archived. Unarchive it to play on.")


def one_page(records: Iterable[bytes]) -> bytes:
    """The first records, joined, up to the one that fills a page."""
    page, size = [], 0
    for record in records:
        page.append(record)
        if (size := size + len(record)) >= limits.PAGE_BYTES:
            break
    return b"".join(page)


@lru_cache(maxsize=32)
def _shared(setup: bytes) -> bytes:
    return setup


class MemoryStore(Store):
    """Lasts as long as the process. Games on one scenario share the bulk of their headers."""

    can_remove = True

    def __init__(self) -> None:
        self._setups: dict[str, bytes] = {}
        self._logs: dict[str, list[bytes]] = {}
        self._keys: dict[tuple[str, str], int] = {}
        self._archived: set[str] = set()
        self._deletions: Counter[str] = Counter()
        self._lock = Lock()
        self._guards: dict[str, Lock] = {}
        """Each keeps a game from being deleted between a look at its seal and an append."""

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        with self._lock:
            log = self._logs.get(encounter)
            if log and len(log) == version:
                if encounter in self._archived:
                    raise not_in_play(encounter)
                log.append(record)
            elif log or version:
                raise not_next(encounter, version)
            else:
                cut = record.rfind(b',"id":')
                self._setups[encounter], self._logs[encounter] = _shared(record[:cut]), [record[cut:]]
                self._guards[encounter] = Lock()
            if key:
                self._keys[encounter, key] = version

    def append_after(self, encounter: str, version: int, record: bytes, key: str | None, seal: bytes) -> None:
        with self._guards.get(encounter) or Lock():
            if not ((log := self._logs.get(encounter)) and log[-1].endswith(seal)):
                raise not_next(encounter, version)
            self.append(encounter, version, record, key)

    def read(self, encounter: str, first: int, last: int) -> bytes:
        records = b"".join(self._logs.get(encounter, [])[first : last + 1])
        return self._setups[encounter] + records if records and not first else records

    def page(self, encounter: str, first: int, last: int) -> bytes:
        return (
            one_page(self._logs.get(encounter, [])[first : last + 1]) if first else self.read(encounter, 0, 0)
        )

    def head(self, encounter: str) -> int:
        return len(self._logs.get(encounter, ())) - 1

    def find(self, encounter: str, key: str) -> int | None:
        return self._keys.get((encounter, key))

    def encounters(self) -> list[str]:
        return sorted(self._logs.keys() - self._archived)

    def delete(self, encounter: str) -> None:
        with self._guards.get(encounter) or Lock(), self._lock:
            if encounter not in self._logs:
                raise not_held(encounter)
            del self._logs[encounter], self._setups[encounter], self._guards[encounter]
            self._archived.discard(encounter)
            self._keys = {key: version for key, version in self._keys.items() if key[0] != encounter}
            self._deletions[encounter] += 1

    def archive(self, encounter: str, archived: bool = True) -> None:
        with self._lock:
            if encounter not in self._logs:
                raise not_held(encounter)
            (self._archived.add if archived else self._archived.discard)(encounter)

    def archived(self) -> list[str]:
        return sorted(self._archived)

    def last_seal(self, encounter: str) -> bytes:
        if encounter in self._archived:
            raise not_in_play(encounter)
        return self._logs.get(encounter, [b""])[-1][-SEAL:]

    def origin(self, encounter: str) -> str:
        """With no clock, two games can have the same header."""
        return super().origin(encounter) + "+" * self._deletions[encounter]


class PrivateStore(MemoryStore):
    """The store of a game that was given none. Only that game's referee writes to it, so it takes no lock."""

    can_remove = False

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        if key or not version:
            super().append(encounter, version, record, key)
        else:
            self._logs[encounter].append(record)
