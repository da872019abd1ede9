"""Many games in one SQLite file, shared by any threads and processes on one machine."""

import os
import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from threading import Lock
from typing import Any

from ...core.errors import StoreError, VersionTaken
from ...core.store import Store
from ...events.records import key_of
from .grouping import GroupCommit
from .sqlite_file import SqliteFile

_LAST = 2**32 - 1
_START = "(SELECT number << 32 FROM encounters WHERE id = ?1)"
_ENROL = "INSERT OR IGNORE INTO encounters (id) VALUES (?1)"
_APPEND = """
    INSERT OR IGNORE INTO records SELECT (number << 32) + ?2, ?3, ?4 FROM encounters
    WHERE id = ?1 AND (?2 = 0 OR EXISTS (SELECT 1 FROM records WHERE place = (number << 32) + ?2 - 1))"""
_READ = f"""
    SELECT CAST(group_concat(record, '') AS BLOB) FROM records
    WHERE place BETWEEN {_START} + ?2 AND {_START} + ?3"""
_HEAD = f"""
    SELECT place & {_LAST} FROM records
    WHERE place BETWEEN {_START} AND {_START} + {_LAST} ORDER BY place DESC LIMIT 1"""
_FIND = f"SELECT place & {_LAST} FROM records WHERE place >> 32 = {_START} >> 32 AND key = ?2 LIMIT 1"
_SAVE = "INSERT OR REPLACE INTO snapshots SELECT (number << 32) + ?2, ?3 FROM encounters WHERE id = ?1"
_SNAPSHOT = f"SELECT CAST(snapshot AS BLOB) FROM snapshots WHERE place = {_START} + ?2"
_FAILURES = sqlite3.Error, UnicodeError

Row = tuple[str, int, str | None, bytes]
"""An encounter, a version, a key and a record."""


class SqliteStore(Store):
    keeps_snapshots = True

    def __init__(self, path: str | os.PathLike[str], *, readonly: bool = False, create: bool = True) -> None:
        self._readonly, self._reading, self._writing = readonly, Lock(), Lock()
        self._appends = GroupCommit(self._commit)
        try:
            self._file = SqliteFile(path, readonly=readonly, create=create)
        except OSError as error:
            raise StoreError(f"Cannot open {os.fspath(path)}: {error.strerror}.") from error
        with ExitStack() as opened:

            def connect(synchronous: str) -> sqlite3.Connection:
                connection = self._file.connect(synchronous)
                opened.callback(connection.close)
                return connection

            # Reads never wait for a sync, and snapshots never cost one: each has its own connection.
            try:
                self._reader = self._writer = self._cacher = connect("FULL")
                self._file.prepare(self._writer)
                if not readonly:
                    self._reader, self._cacher = connect("FULL"), connect("NORMAL")
            except _FAILURES as error:
                raise self._file.failure("open", error) from error
            self._opened = opened.pop_all()

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self._add([(encounter, version, key, record)])

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        if records:
            self._add([(encounter, n, key_of(record), record) for n, record in enumerate(records, version)])

    def read(self, encounter: str, first: int, last: int) -> bytes:
        return self._value(_READ, encounter, max(first, 0), min(last, _LAST)) or b""

    def head(self, encounter: str) -> int:
        version: int | None = self._value(_HEAD, encounter)
        return -1 if version is None else version

    def find(self, encounter: str, key: str) -> int | None:
        version: int | None = self._value(_FIND, encounter, key)
        return version

    def encounters(self) -> list[str]:
        return [id for (id,) in self._rows("SELECT id FROM encounters ORDER BY id", ())]

    def save_snapshot(self, encounter: str, version: int, snapshot: bytes) -> None:
        if self._readonly:
            return
        packed = zlib.compress(snapshot, 1)
        try:
            with self._writing:
                self._cacher.execute(_SAVE, (encounter, version, packed))
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error

    def snapshot(self, encounter: str, version: int) -> bytes | None:
        try:
            return zlib.decompress(self._value(_SNAPSHOT, encounter, version) or b"")
        except (zlib.error, StoreError):
            return None  # Missing or damaged, and only a cache.

    def close(self) -> None:
        with self._writing, self._reading:
            self._opened.close()

    def _value(self, query: str, *arguments: object) -> Any:
        rows = self._rows(query, arguments)
        return rows[0][0] if rows else None

    def _rows(self, query: str, arguments: tuple[object, ...]) -> list[Any]:
        try:
            with self._reading:
                return self._reader.execute(query, arguments).fetchall()
        except _FAILURES as error:
            raise self._file.failure("read", error) from error

    def _add(self, run: list[Row]) -> None:
        if self._readonly:
            raise StoreError(f"{self._file.name} is open for reading only.")
        if not self._appends.submit(run):
            encounter, version, _, _ = run[0]
            raise VersionTaken(f"Version {version} of '{encounter}' is not the next one.")

    def _commit(self, runs: Sequence[list[Row]]) -> list[bool]:
        # A lone commit is one statement, which is a transaction by itself.
        _, version, _, _ = runs[0][0]
        alone = version and len(runs) == len(runs[0]) == 1
        try:
            with self._writing, self._writer:
                if not alone:
                    self._writer.execute("BEGIN IMMEDIATE")
                return [self._insert(run) for run in runs]
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error

    def _insert(self, run: list[Row]) -> bool:
        """Add consecutive records of one game, if the first of them is its next."""
        encounter, version, _, _ = run[0]
        if not version:
            self._writer.execute(_ENROL, (encounter,))
        if not self._writer.execute(_APPEND, run[0]).rowcount:
            return False
        if len(run) > 1:
            self._writer.executemany(_APPEND, run[1:])
        return True
