"""The log of a fork. Most forks are thrown away unread, so a commit is recorded only when it is asked for."""

from threading import Lock
from typing import Any

from msgspec import json
from msgspec.structs import replace

from ...events.chain import SEGMENT, Chain
from ...events.records import Commit
from .store import Store, one_page


class ForkStore(Store):
    """Another store's log up to a version, continued in memory by one game."""

    def __init__(self, parent: Store, version: int) -> None:
        self._parent, self._base, self._head = parent, version + 1, version
        self._records: list[bytes] = []
        self._unrecorded: list[Commit[Any]] = []
        self._keys: dict[str, int] = {}
        self._lock = Lock()
        self.chain = Chain()
        """The running hash after the last record. The game gives it, before it adds a commit."""

    def add(self, commit: Commit[Any], key: str | None) -> None:
        self._unrecorded.append(commit)
        self._head = commit.version
        if key:
            self._keys[key] = commit.version

    def record(self) -> None:
        """Encode and hash the commits that have been added."""
        with self._lock:
            for commit in (commits := self._unrecorded[:]):
                self._records.append(self.chain.add(commit.version, json.encode(replace(commit, hash="")))[0])
            del self._unrecorded[: len(commits)]

    def fork(self) -> "ForkStore":
        """A fork of a fork takes over what is still unrecorded, unless that is much to copy."""
        if len(self._unrecorded) > SEGMENT:
            self.record()
        with self._lock:
            twin = ForkStore(self, self._head - len(self._unrecorded))
            twin.chain, twin._keys = self.chain.copy(), self._keys.copy()
            twin._unrecorded, twin._head = self._unrecorded.copy(), self._head
        return twin

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self._records.append(record)
        self._head = version

    def _own(self, first: int, last: int) -> list[bytes]:
        if last >= self._base + len(self._records):
            self.record()
        return self._records[max(0, first - self._base) : max(0, last - self._base + 1)]

    def read(self, encounter: str, first: int, last: int) -> bytes:
        base = self._base
        inherited = self._parent.read(encounter, first, min(last, base - 1)) if first < base else b""
        return inherited + b"".join(self._own(first, last))

    def page(self, encounter: str, first: int, last: int) -> bytes:
        if first < (base := self._base):
            return self._parent.page(encounter, first, min(last, base - 1))
        return one_page(self._own(first, last))

    def head(self, encounter: str) -> int:
        return self._head

    def find(self, encounter: str, key: str) -> int | None:
        version = self._parent.find(encounter, key)
        return version if version is not None and version < self._base else self._keys.get(key)

    def encounters(self) -> list[str]:
        return self._parent.encounters()
