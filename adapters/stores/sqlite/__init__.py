"""Many games in one SQLite file, shared by any threads and processes on one machine.

The queries are here, the schema is in `file`, and `group_commit` lets threads share a sync.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from operator import itemgetter
from threading import Lock
from typing import Any, TypeVar

from ....core import StoreError
from ....core.toolkit import Append, not_held, not_in_play, not_next, one_page
from ....events import limits
from ....events.chain import SEAL
from ....events.records import key_of
from ..durable import DurableStore
from .file import SqliteFile
from .group_commit import GroupCommit

_LAST = 2**32 - 1
_START = "(SELECT number << 32 AS start FROM encounters WHERE id = :id)"
_SEAL = f"substr(CAST(record AS BLOB), -{SEAL})"
_ADD_ENCOUNTER = "INSERT OR IGNORE INTO encounters (id) VALUES (:id)"
_IN_PLAY = "NOT EXISTS (SELECT 1 FROM records WHERE place = -number)"
_APPEND = f"""
    INSERT OR IGNORE INTO records SELECT (number << 32) + :version, :key, :record FROM encounters
    WHERE id = :id AND {_IN_PLAY} AND (:version = 0 OR EXISTS (
        SELECT 1 FROM records WHERE place = (number << 32) + :version - 1
        AND (:seal IS NULL OR {_SEAL} = :seal)))"""
_APPEND_EACH = f"""
    INSERT OR IGNORE INTO records SELECT (number << 32) + column2, column4, column3
    FROM (VALUES {{}}) JOIN encounters ON id = column1
    WHERE {_IN_PLAY}
    AND EXISTS (SELECT 1 FROM records WHERE place = (number << 32) + column2 - 1 AND {_SEAL} = column5)"""
_READ = f"""
    SELECT CAST(record AS BLOB) FROM records
    WHERE place BETWEEN {_START} + :first AND {_START} + :last ORDER BY place"""
_JOINED = f"""
    SELECT CASE count(*) WHEN :last - :first + 1 THEN CAST(group_concat(record, '') AS BLOB) END FROM records
    WHERE place BETWEEN {_START} + :first AND {_START} + :last AND length(record) < :most"""
"""A whole page in one row, if every record is small. They come in the order of `place`, which is the key."""
_HEAD = f"""
    SELECT place & {_LAST} FROM records
    WHERE place BETWEEN {_START} AND {_START} + {_LAST} ORDER BY place DESC LIMIT 1"""
_FIND = f"SELECT place & {_LAST} FROM records WHERE place >> 32 = {_START} >> 32 AND key = :key LIMIT 1"
_LAST_SEAL = f"""
    SELECT CASE WHEN {_IN_PLAY} THEN (
        SELECT {_SEAL} FROM records
        WHERE place BETWEEN number << 32 AND (number << 32) + {_LAST} ORDER BY place DESC LIMIT 1)
    END FROM encounters WHERE id = :id"""
_LIST = f"SELECT id FROM encounters WHERE {_IN_PLAY} = :in_play ORDER BY id"
_NUMBER = "SELECT number FROM encounters WHERE id = ?"
_ARCHIVE = "INSERT OR IGNORE INTO records VALUES (-:number, NULL, x'')"
_UNARCHIVE = "DELETE FROM records WHERE place = -:number"
_DELETE = (
    _UNARCHIVE,
    f"DELETE FROM records WHERE place BETWEEN :number << 32 AND (:number << 32) + {_LAST}",
    f"DELETE FROM snapshots WHERE place BETWEEN :number << 32 AND (:number << 32) + {_LAST}",
    "DELETE FROM encounters WHERE number = :number",
)
_SAVE = f"INSERT OR REPLACE INTO snapshots SELECT start + :version, :snapshot FROM {_START}"
_SNAPSHOT = f"SELECT CAST(snapshot AS BLOB) FROM snapshots WHERE place = {_START} + :version"
_FAILURES = sqlite3.Error, UnicodeError

T = TypeVar("T")
Row = dict[str, Any]
"""An encounter's `id`, a `version`, a `record`, its `key`, and any `seal` that it must follow."""


def _row(id: str, version: int, record: bytes, key: str | None, seal: bytes | None = None) -> Row:
    return {"id": id, "version": version, "record": record, "key": key, "seal": seal}


class SqliteStore(DurableStore):
    keeps_snapshots = True

    def __init__(self, path: str | os.PathLike[str], *, readonly: bool = False, create: bool = True) -> None:
        self._readonly, self._reading, self._writing = readonly, Lock(), Lock()
        self._appends, self._file = GroupCommit(self._commit), SqliteFile(path, readonly=readonly)
        with ExitStack() as on_failure:
            on_failure.callback(self._file.close)
            try:
                self._reader = self._writer = self._cacher = self._file.open(create=create)
                if not readonly:  # Reads never wait for a sync, and snapshots never cost one.
                    self._reader, self._cacher = self._file.connect("FULL"), self._file.connect("NORMAL")
            except (*_FAILURES, OSError) as error:
                raise self._file.failure("open", error) from error
            on_failure.pop_all()

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self._add([_row(encounter, version, record, key)])

    def append_after(self, encounter: str, version: int, record: bytes, key: str | None, seal: bytes) -> None:
        self._add([_row(encounter, version, record, key, seal)])

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        if numbered := list(enumerate(records, version)):
            self._add([_row(encounter, n, record, key_of(record)) for n, record in numbered])

    def append_each(self, appends: Sequence[Append]) -> list[bool]:
        """Add a commit to each of up to 199 games, with one sync. Says of each whether it was the next."""
        self._require_writable()
        self._file.require_in_place()
        # One statement, since each gives up the interpreter and must then wait to have it back.
        statement = _APPEND_EACH.format(",".join(["(?, ?, ?, ?, ?)"] * len(appends)))
        try:
            with self._writing, self._writer:
                if len(appends) > 1:
                    self._writer.execute("BEGIN IMMEDIATE")
                if self._writer.execute(statement, [*chain(*appends)]).rowcount == len(appends):
                    return [True] * len(appends)
                self._writer.rollback()
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error
        return self._commit([[_row(*each)] for each in appends])

    def read(self, encounter: str, first: int, last: int) -> bytes:
        return self._select(b"".join, _READ, id=encounter, first=max(first, 0), last=min(last, _LAST))

    def page(self, encounter: str, first: int, last: int) -> bytes:
        span: dict[str, Any] = {"id": encounter, "first": max(first, 0), "last": min(last, _LAST)}
        most = limits.PAGE_BYTES // max(1, last - first + 1)
        return self._select(list, _JOINED, **span, most=most)[0] or self._select(one_page, _READ, **span)

    def head(self, encounter: str) -> int:
        return max(self._select(list, _HEAD, id=encounter), default=-1)

    def find(self, encounter: str, key: str) -> int | None:
        return min(self._select(list, _FIND, id=encounter, key=key), default=None)

    def encounters(self) -> list[str]:
        return self._select(list, _LIST, in_play=True)

    def archived(self) -> list[str]:
        return self._select(list, _LIST, in_play=False)

    def last_seal(self, encounter: str) -> bytes:
        if None in (seals := self._select(list, _LAST_SEAL, id=encounter)):
            raise not_in_play(encounter)
        return b"".join(seals)

    def archive(self, encounter: str, archived: bool = True) -> None:
        self._change(encounter, _ARCHIVE if archived else _UNARCHIVE)

    def delete(self, encounter: str) -> None:
        self._change(encounter, *_DELETE)

    def save_snapshot(self, encounter: str, version: int, snapshot: bytes) -> None:
        if self._readonly:
            return
        row = {"id": encounter, "version": version, "snapshot": zlib.compress(snapshot, 1)}
        try:
            with self._writing:
                self._cacher.execute(_SAVE, row)
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error

    def snapshot(self, encounter: str, version: int) -> bytes | None:
        try:
            packed = self._select(b"".join, _SNAPSHOT, id=encounter, version=version)
            return zlib.decompressobj().decompress(packed, limits.FILE_BYTES) or None
        except (zlib.error, StoreError):
            return None  # Damaged, and only a cache.

    def close(self) -> None:
        with self._writing, self._reading:
            self._file.close()

    def _select(self, gather: Callable[[Iterable[Any]], T], query: str, **arguments: object) -> T:
        """Gather the values of a query's one column."""
        try:
            with self._reading, closing(self._reader.execute(query, arguments)) as rows:
                return gather(map(itemgetter(0), rows))
        except _FAILURES as error:
            raise self._file.failure("read", error) from error

    def _require_writable(self) -> None:
        if self._readonly:
            raise StoreError(f"{self._file.name} is open for reading only.")

    def _add(self, run: list[Row]) -> None:
        self._require_writable()
        if not self._appends.submit(run):
            if run[0]["version"]:
                self.last_seal(run[0]["id"])  # It says so if the game is archived.
            raise not_next(run[0]["id"], run[0]["version"])

    def _change(self, encounter: str, *statements: str) -> None:
        """Run statements on an encounter's number, in one transaction."""
        self._require_writable()
        self._file.require_in_place()
        try:
            with self._writing, self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                if not (found := self._writer.execute(_NUMBER, [encounter]).fetchone()):
                    raise not_held(encounter)
                for statement in statements:
                    self._writer.execute(statement, {"number": found[0]})
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error

    def _commit(self, runs: Sequence[list[Row]]) -> list[bool]:
        # A lone commit is one statement, which is a transaction by itself.
        alone = runs[0][0]["version"] and len(runs) == len(runs[0]) == 1
        self._file.require_in_place()
        try:
            with self._writing, self._writer:
                if not alone:
                    self._writer.execute("BEGIN IMMEDIATE")
                return [self._insert(run) for run in runs]
        except _FAILURES as error:
            raise self._file.failure("write to", error) from error

    def _insert(self, run: list[Row]) -> bool:
        """Add consecutive records of one game, if the first of them is its next."""
        if not run[0]["version"]:
            self._writer.execute(_ADD_ENCOUNTER, run[0])
        if not self._writer.execute(_APPEND, run[0]).rowcount:
            return False
        if len(run) > 1:
            self._writer.executemany(_APPEND, run[1:])
        return True
