"""One game in one text file: a record a line, with one writer at a time."""

import errno
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from threading import Lock
from typing import TypeVar
from weakref import WeakSet

from msgspec import json

from ...core import StoreError
from ...core.toolkit import UNREADABLE, not_held, not_in_play, not_next
from ...events.chain import SEAL, Chain
from ...events.records import Header, key_of
from .durable import DurableStore
from .lines import Lines

if sys.platform != "win32":
    import fcntl

_NO_SUCH_SYNC = errno.EINVAL, errno.ENOTSUP, errno.ENOTTY, errno.EACCES
"""How a file system says that it lacks a kind of sync, as against one that failed."""
T = TypeVar("T")
_LOGLIKE = re.compile(rb'^\{"format":\d+,|"hash": ?"[0-9a-f]{64}"')
_TORN_HEADER = re.compile(rb'\{"format":\d+,"setup":')
_locked = WeakSet[FileIO]()


def _close_locked_files() -> None:
    """A forked child would otherwise hold its parent's locks for as long as it lives."""
    for file in list(_locked):
        file.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_locked_files)


def _for_owner(path: str | Path, flags: int) -> int:
    return os.open(path, flags, 0o600)  # A log holds the secret seed.


class JsonLinesStore(DurableStore):
    """The file is made by the first append. A writer locks the file itself, whatever path leads to it."""

    def __init__(self, path: str | os.PathLike[str], *, readonly: bool = False, create: bool = True) -> None:
        self._name, self._path, self._readonly = os.fspath(path), Path(path).absolute(), readonly
        self._mark = Path(f"{self._path.resolve()}.archived")
        """An empty file, which is there while the game is archived."""
        self._lock, self._closed = Lock(), False
        self._start_afresh()
        if self._using("open", lambda: self._file) is None and (readonly or not create):
            raise StoreError(f"There is no log at {self._name}.")

    def _start_afresh(self) -> None:
        self._file: FileIO | None = None
        self._lines: Lines | None = None
        self._size = 0
        self._unfinished: int | None = None
        """Where a write began that has been neither finished nor rolled back."""
        self._id: str | None = None
        """None while there is no sound header to tell it."""
        self._keys: dict[str, int] = {}
        self._keyed = 1
        """The first version that `_keys` does not cover. Keys are read only once one is looked for."""

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self.extend(encounter, version, [record])

    def append_after(self, encounter: str, version: int, record: bytes, key: str | None, seal: bytes) -> None:
        self._writing(lambda: self._extend(encounter, version, [record], seal))

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        self._writing(lambda: self._extend(encounter, version, records))

    def read(self, encounter: str, first: int, last: int) -> bytes:
        return self._reading(encounter, lambda lines: lines.read(first, last), b"")

    def page(self, encounter: str, first: int, last: int) -> bytes:
        return self._reading(encounter, lambda lines: lines.page(first, last), b"")

    def head(self, encounter: str) -> int:
        return self._reading(encounter, len, 0) - 1

    def find(self, encounter: str, key: str) -> int | None:
        return self._reading(encounter, lambda lines: self._all_keys(lines).get(key), None)

    def encounters(self) -> list[str]:
        return self._using("read", lambda: [] if self._is_archived() else self._ids())

    def archived(self) -> list[str]:
        return self._using("read", lambda: self._ids() if self._is_archived() else [])

    def last_seal(self, encounter: str) -> bytes:
        return self._reading(encounter, lambda lines: self._last_seal(encounter, lines), b"")

    def archive(self, encounter: str, archived: bool = True) -> None:
        def mark() -> None:
            self._require_held(encounter)
            if archived:
                self._mark.touch(0o600)
            else:
                self._mark.unlink(missing_ok=True)
            sync_folder(self._mark.parent)

        self._writing(mark)

    def delete(self, encounter: str) -> None:
        def delete() -> None:
            self._require_held(encounter)
            self._let_go()  # Windows deletes no open file.
            self._start_afresh()
            for path in self._path.resolve(), self._path, Path(f"{self._path}.torn"), self._mark:
                path.unlink(missing_ok=True)
            sync_folder(self._mark.parent)

        self._writing(delete)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._let_go()

    def _let_go(self) -> None:
        if (file := self._file) and not file.closed:
            if not self._readonly:
                from filelock import unlock_descriptor

                with suppress(OSError):  # Closing frees the lock only if no child shares the file.
                    unlock_descriptor(file.fileno())
            file.close()

    def _ids(self) -> list[str]:
        return [self._id or self._path.stem] if self._lines else []

    def _is_archived(self) -> bool:
        return os.access(self._mark, os.F_OK)

    def _is_in_place(self, file: FileIO) -> bool:
        with suppress(FileNotFoundError):
            return os.path.samestat(os.fstat(file.fileno()), self._path.stat())
        return False

    def _require_held(self, encounter: str) -> None:
        if not (self._file and encounter in self._ids()):
            raise not_held(encounter)
        if not self._is_in_place(self._file):
            raise self._changed()

    def _changed(self) -> StoreError:
        return StoreError(f"Another program has changed {self._name}. Open it again.")

    def _last_seal(self, encounter: str, lines: Lines) -> bytes:
        if self._is_archived():
            raise not_in_play(encounter)
        return lines.tail(SEAL)

    def _answers_to(self, encounter: str) -> bool:
        """A log with a damaged header answers to any id, so that the damage is what gets reported."""
        return self._id in (encounter, None)

    def _all_keys(self, lines: Lines) -> dict[str, int]:
        while self._keyed < len(lines):
            page = lines.page(self._keyed, len(lines))
            for version, record in enumerate(page.split(b"\n") if b'"id":' in page else (), self._keyed):
                with suppress(*UNREADABLE):  # Whoever replays the log is told of the damage.
                    if record and (key := key_of(record)):
                        self._keys.setdefault(key, version)
            self._keyed += max(1, page.count(b"\n"))
        return self._keys

    def _reading(self, encounter: str, read: Callable[[Lines], T], otherwise: T) -> T:
        return self._using(
            "read", lambda: read(self._lines) if self._lines and self._answers_to(encounter) else otherwise
        )

    def _writing(self, work: Callable[[], None]) -> None:
        if self._readonly:
            raise StoreError(f"{self._name} is open for reading only.")
        self._using("write to", work)

    def _using(self, verb: str, work: Callable[[], T]) -> T:
        """One thread at a time, with whatever another process has written taken in.

        It is no context manager, because Ctrl+C on the way into one would leave the lock held.
        """
        with self._lock:
            if self._closed or (self._file and self._file.closed):
                raise StoreError(f"{self._name} has been closed.")
            try:
                if self._readonly and self._file and not self._is_in_place(self._file):
                    self._let_go()
                    self._start_afresh()
                if self._file is None or self._lines is None:
                    with suppress(FileNotFoundError):
                        self._open()
                elif self._readonly:
                    self._scan(self._file, self._lines)
                elif self._unfinished is not None:
                    self._roll_back(self._file, self._lines, self._unfinished)
                return work()
            except OSError as error:
                raise StoreError(f"Cannot {verb} {self._name}: {error.strerror}.") from error

    def _open(self, more_flags: int = 0) -> None:
        mode = "r" if self._readonly else "r+"
        file = FileIO(self._path, mode, opener=lambda path, flags: _for_owner(path, flags | more_flags))
        lines, self._size = Lines(file), 0
        try:
            if not self._readonly:
                from filelock import lock_descriptor  # Slow to import, and readers need none of it.

                if not lock_descriptor(file.fileno(), blocking=False):
                    raise StoreError(f"Another writer has {self._name} open, and a log takes one at a time.")
                _locked.add(file)
            self._scan(file, lines)
            if lines and not self._readonly:
                sync(file.fileno())  # The last writer may have been killed just before its own sync.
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

    def _extend(self, encounter: str, version: int, records: Sequence[bytes], seal: bytes = b"") -> None:
        """Put records after the last whole one, and on the disk; or else leave none of them."""
        if self._file is None and not version:
            self._open(os.O_CREAT)
        file, lines = self._file, self._lines
        if lines and not self._answers_to(encounter):
            raise StoreError(f"{self._name} already holds '{self._id}', and a .jsonl log holds one game.")
        if file is None or lines is None or version != len(lines):
            raise not_next(encounter, version)
        status, end = os.fstat(file.fileno()), lines.end
        if not os.path.samestat(status, self._path.stat()) or self._size != status.st_size:
            raise self._changed()
        if not version:
            self._mark.unlink(missing_ok=True)  # It is left over if the log was deleted by hand.
        elif not self._last_seal(encounter, lines).endswith(seal):
            raise not_next(encounter, version)
        if self._size != end:
            self._save_torn(lines.torn(self._size))
        self._unfinished = end
        try:
            if self._size != end:
                file.truncate(end)
                sync(file.fileno())  # Or a crash could mix the old tail with the new line.
            file.seek(end)
            unwritten = memoryview(b"\n" * lines.ends_open + b"".join(records))
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
            sync(file.fileno())
            if not end:
                sync_folder(self._path.resolve().parent)
            for record in records:
                lines.add(len(record))
            self._size, self._id, self._unfinished = lines.end, encounter, None
        except BaseException:
            with suppress(OSError):
                self._roll_back(file, lines, end)
            raise

    def _roll_back(self, file: FileIO, lines: Lines, end: int) -> None:
        lines.scan(file.truncate(end))
        self._size, self._unfinished = end, None

    def _save_torn(self, torn: bytes) -> None:
        if torn.strip():
            with open(f"{self._path}.torn", "ab", opener=_for_owner) as aside:
                aside.write(torn + b"\n")
                aside.flush()
                sync(aside.fileno())
            sync_folder(self._path.parent)


def sync(descriptor: int) -> None:
    """Make what has been written to a file outlast a power cut."""
    if sys.platform != "win32" and hasattr(fcntl, "F_FULLFSYNC"):
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # On macOS, `fsync` leaves the drive's own cache full.
            return
        except OSError as error:
            if error.errno not in _NO_SUCH_SYNC:
                raise
    getattr(os, "fdatasync", os.fsync)(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name as safe as its contents. Windows and some network drives have no such call."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _NO_SUCH_SYNC:
            raise
