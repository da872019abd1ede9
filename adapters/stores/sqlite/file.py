"""A SQLite store's file: its format, and connections to it."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import quote

from ....core import StoreError, Unsupported

FORMAT = 1
APPLICATION = int.from_bytes(b"Foot")
PATIENCE = 30.0
"""How many seconds to wait for another process's transaction."""

# A record's place is its encounter's number × 2³² + its version. So a game's records lie together
# and in order in the table's own tree, and an append touches no index unless it has a key.
# An empty record at minus its number marks a game as archived.
_SCHEMA = (
    "CREATE TABLE encounters (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)",
    "CREATE TABLE records (place INTEGER PRIMARY KEY, key TEXT, record BLOB NOT NULL)",
    "CREATE INDEX keys ON records (place >> 32, key) WHERE key IS NOT NULL",
    "CREATE TABLE snapshots (place INTEGER PRIMARY KEY, snapshot BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)
_IDENTITY = """
    SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
    FROM pragma_application_id, pragma_user_version"""
_CHECKPOINT = "PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)"
"""It keeps other writers out while it waits for readers, so it must not wait long."""
_SMALLEST_PAGE = 512
_WAL_PAGES = 250
"""A short WAL is reused sooner, and overwriting a file syncs faster than growing it."""
_creating = Lock()
"""Closing a file drops the process's POSIX locks on it, so no thread connects while another creates."""


class SqliteFile:
    def __init__(self, path: str | os.PathLike[str], *, readonly: bool) -> None:
        self.name, self._path, self._readonly = os.fspath(path), Path(path), readonly
        self._connections: list[sqlite3.Connection] = []
        self._files: dict[Path, os.stat_result] = {}
        """The files that a writer opened, as they were then."""
        self._folder_changed = 0

    def open(self, *, create: bool) -> sqlite3.Connection:
        """Check that the file is a store that we can read, or make it one. Returns the first connection."""
        path = self._path = self._path.resolve()
        if create and not self._readonly:
            with _creating, suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)  # Logs hold the secret seed.
        if not path.is_file():
            raise StoreError(f"There is no store at {self.name}.")
        if 0 < path.stat().st_size < _SMALLEST_PAGE:  # SQLite would take one byte for none.
            raise self._not_a_store()
        empty = self._is_empty(connection := self.connect("FULL"))
        if self._readonly:
            if empty:
                raise StoreError(f"{self.name} is empty.")
            return connection
        _use_wal(connection)
        if empty:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if self._is_empty(connection) else ():
                    connection.execute(statement)
        self._is_empty(connection)  # A read in WAL mode makes the `-wal` file.
        self._files = {file: file.stat() for file in (path, Path(f"{path}-wal"))}
        return connection

    def connect(self, synchronous: str) -> sqlite3.Connection:
        uri = f"file:{quote(os.fsencode(self._path))}?{self._mode()}"
        connection = sqlite3.connect(
            uri, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True
        )
        self._connections.append(connection)
        connection.execute(f"PRAGMA synchronous = {synchronous}")
        connection.execute("PRAGMA fullfsync = ON")  # For macOS, whose `fsync` stops at the drive's cache.
        connection.execute(f"PRAGMA wal_autocheckpoint = {_WAL_PAGES}")
        connection.execute(f"PRAGMA query_only = {self._readonly}")
        return connection

    def close(self) -> None:
        if self._files:  # SQLite empties the WAL by itself only if nobody else has the file open.
            with suppress(sqlite3.Error):
                self._connections[0].executescript(_CHECKPOINT)
        self._files = {}
        while self._connections:
            self._connections.pop().close()

    def require_in_place(self) -> None:
        """SQLite would go on writing to files that have been moved or deleted, and nobody would find them."""
        if not self._files:
            return
        with suppress(OSError):
            database, wal = self._files
            changed = database.parent.stat().st_mtime_ns
            # On Linux, a `stat` of the WAL makes its next sync half as slow again, so it waits for a reason.
            quiet = changed == self._folder_changed and os.access(wal, os.F_OK)
            files = [database] if quiet else [database, wal]
            if all(os.path.samestat(self._files[file], file.stat()) for file in files):
                self._folder_changed = changed
                return
        raise StoreError(f"{self.name} has been moved, replaced or deleted. Open it again.")

    def failure(self, verb: str, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._not_a_store()
        if code == sqlite3.SQLITE_CORRUPT:
            return StoreError(f"{self.name} is damaged: {error}.")
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        return StoreError(f"Cannot {verb} {self.name}: {cause}.")

    def _is_empty(self, connection: sqlite3.Connection) -> bool:
        application, format, tables = connection.execute(_IDENTITY).fetchone()
        if not (application or format or tables):
            return True
        if application != APPLICATION:
            raise self._not_a_store()
        if format != FORMAT:
            raise Unsupported(
                f"{self.name} is in store format {format}; this Footfall reads format {FORMAT}."
            )
        return False

    def _mode(self) -> str:
        """Even a reader makes side files, and only in mode `rw` does it clear them away."""
        if not self._readonly:
            return "mode=rw"
        if Path(f"{self._path}-wal").exists():
            return "mode=ro"
        writable = os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)
        return "mode=rw" if writable else "mode=ro&immutable=1"

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.name} is not a Footfall store.")


def _use_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for other processes here, as it does everywhere else."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)
