"""One game in one text file: a record a line, with one writer at a time."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from threading import Lock

from msgspec import json

from ...core.errors import StoreError, VersionTaken
from ...core.log import UNREADABLE
from ...core.store import Store
from ...events.chain import SEGMENT, Chain
from ...events.records import Header, key_of
from .lines import Lines

_LOGLIKE = re.compile(rb'^\{"format":\d+,|"hash": ?"[0-9a-f]{64}"')
_TORN_HEADER = re.compile(rb'\{"format":\d+,"setup":')
_sync = getattr(os, "fdatasync", os.fsync)


class JsonLinesStore(Store):
    """The file is made by the first append. A writer locks the file itself, whatever path leads to it."""

    def __init__(self, path: str | os.PathLike[str], *, readonly: bool = False, create: bool = True) -> None:
        self._name, self._path, self._readonly = os.fspath(path), Path(path).absolute(), readonly
        self._lock, self._closed = Lock(), False
        self._file: FileIO | None = None
        self._lines: Lines | None = None
        self._size = 0
        self._id: str | None = None
        """None while there is no sound header to tell it."""
        self._keys: dict[str, int] = {}
        self._keyed = 1
        """The first version that `_keys` does not cover. Keys are read only once one is looked for."""
        with self._using("open"):
            if self._file is None and (readonly or not create):
                raise StoreError(f"There is no log at {self._name}.")

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self.extend(encounter, version, [record])

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        if self._readonly:
            raise StoreError(f"{self._name} is open for reading only.")
        with self._using("write to"):
            if self._file is None and not version:
                self._open(os.O_CREAT)
            file, lines = self._file, self._lines
            if lines and not self._holds(encounter):
                raise StoreError(f"{self._name} already holds '{self._id}', and a .jsonl log holds one game.")
            if file is None or lines is None or version != len(lines):
                raise VersionTaken(f"Version {version} of '{encounter}' is not the next one.")
            self._write(file, lines.end, b"\n" * lines.ends_open + b"".join(records))
            for record in records:
                lines.add(len(record))
            if not version:
                self._id = encounter

    def read(self, encounter: str, first: int, last: int) -> bytes:
        with self._using("read"):
            return self._lines.read(first, last) if self._lines and self._holds(encounter) else b""

    def head(self, encounter: str) -> int:
        with self._using("read"):
            return len(self._lines) - 1 if self._lines and self._holds(encounter) else -1

    def find(self, encounter: str, key: str) -> int | None:
        with self._using("read"):
            if not (self._lines and self._holds(encounter)):
                return None
            for first in range(self._keyed, len(self._lines), SEGMENT):
                self._take_keys(first, self._lines.read(first, first + SEGMENT - 1))
            self._keyed = len(self._lines)
            return self._keys.get(key)

    def encounters(self) -> list[str]:
        with self._using("read"):
            return [self._id or self._path.stem] if self._lines else []

    def save_snapshot(self, encounter: str, version: int, snapshot: bytes) -> None:
        """The file holds the log and nothing else."""

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._file:
                self._file.close()

    def _holds(self, encounter: str) -> bool:
        """A log with a damaged header answers to any id, so that the damage is what gets reported."""
        return self._id in (encounter, None)

    def _take_keys(self, first: int, records: bytes) -> None:
        for version, record in enumerate(records.split(b"\n") if b'"id":' in records else (), first):
            try:
                if record and (key := key_of(record)):
                    self._keys.setdefault(key, version)
            except UNREADABLE:
                continue  # Whoever replays the log is told of the damage.

    @contextmanager
    def _using(self, verb: str) -> Iterator[None]:
        """One thread at a time, with whatever another process has written taken in."""
        with self._lock:
            if self._closed:
                raise StoreError(f"{self._name} has been closed.")
            try:
                if self._file is None:
                    with suppress(FileNotFoundError):
                        self._open()
                elif self._readonly and self._lines is not None:
                    self._scan(self._file, self._lines)
                yield
            except OSError as error:
                raise StoreError(f"Cannot {verb} {self._name}: {error.strerror}.") from error

    def _open(self, more_flags: int = 0) -> None:
        def for_owner(path: str, flags: int) -> int:
            return os.open(path, flags | more_flags, 0o600)  # A log holds the secret seed.

        file = FileIO(self._path, "r" if self._readonly else "r+", opener=for_owner)
        lines, self._size = Lines(file), 0
        try:
            if not self._readonly:
                from filelock import lock_descriptor  # Slow to import, and readers need none of it.

                if not lock_descriptor(file.fileno(), blocking=False):
                    raise StoreError(f"Another writer has {self._name} open, and a log takes one at a time.")
            self._scan(file, lines)
            if lines and not self._readonly:
                _sync(file.fileno())  # The last writer may have been killed just before its own sync.
        except BaseException:
            file.close()
            raise
        self._file, self._lines = file, lines

    def _scan(self, file: FileIO, lines: Lines) -> None:
        size = os.fstat(file.fileno()).st_size
        if size == self._size:
            return
        # Its start is looked at first, so that a large file of another kind is refused at once.
        start = b"" if lines else lines.start()
        foreign = start and not _LOGLIKE.search(start)
        if not foreign:
            lines.scan(size)
        if foreign or (start and not lines and not _TORN_HEADER.match(start)):
            raise StoreError(f"{self._name} is not a Footfall log: line 1 is not a game's header in UTF-8.")
        if self._id is None and Chain(b"", header := lines.read(0, 0)).is_sound():
            with suppress(*UNREADABLE):
                self._id = json.decode(header, type=Header).id
        self._size = size

    def _write(self, file: FileIO, end: int, data: bytes) -> None:
        """Put data after the last whole record, and on the disk; or else leave none of it."""
        status = os.fstat(file.fileno())
        if not os.path.samestat(status, self._path.stat()) or self._size not in (status.st_size, -1):
            raise StoreError(f"Another program has changed {self._name}. Open it again.")
        self._size = -1  # Unknown, until this write is either finished or taken back.
        try:
            if status.st_size != end:
                file.truncate(end)
                _sync(file.fileno())  # Or a crash could mix the old tail with the new line.
            file.seek(end)
            unwritten = memoryview(data)
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
            _sync(file.fileno())
            if not end:
                _sync_folder(self._path.resolve().parent)
        except BaseException:
            with suppress(OSError):
                self._size = file.truncate(end)
            raise
        self._size = end + len(data)


def _sync_folder(folder: Path) -> None:
    """Make a new file's name as safe as its contents. Windows has no such call."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
