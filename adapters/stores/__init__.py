"""Stores that outlast the process: a JSON Lines file for one game, and SQLite or PostgreSQL for many.

`open_store` picks one by its location, and `copy_encounter` copies a game between any two.
"""

import os
from collections import deque
from pathlib import Path

from ...core import MemoryStore, Store, StoreError, VersionTaken
from ...core.toolkit import Log, find_encounter
from ...events.chain import SEGMENT
from ..extras import missing

LOG_SUFFIXES = ".jsonl", ".ndjson"
SQLITE_SUFFIXES = ".db", ".sqlite", ".sqlite3"
_POSTGRES_SCHEMES = "postgresql://", "postgres://"


def open_store(
    location: str | os.PathLike[str] | None = None, *, readonly: bool = False, create: bool = True
) -> Store:
    """The store at a path or URL or, without one, a new store in memory.

    A `readonly` store keeps no writer out and changes nothing. With it, or without `create`,
    a store that does not exist is an error.
    """
    if location is None:
        return MemoryStore()
    location = os.fspath(location)
    suffix = None if "://" in location else Path(location).suffix.lower()
    # Each back end is imported on demand, which keeps start-up quick and psycopg optional.
    if suffix in LOG_SUFFIXES:
        from .jsonl import JsonLinesStore

        return JsonLinesStore(location, readonly=readonly, create=create)
    if suffix in SQLITE_SUFFIXES:
        from .sqlite import SqliteStore

        return SqliteStore(location, readonly=readonly, create=create)
    if location.startswith(_POSTGRES_SCHEMES):
        try:
            from .postgres import PostgresStore
        except ImportError as error:
            raise StoreError(missing("postgres", "PostgreSQL")) from error
        return PostgresStore(location, readonly=readonly, create=create)
    raise StoreError(
        f"'{shown(location)}' names no kind of store. Use a .jsonl file for one game, "
        "a .db or .sqlite file for many, or a postgresql:// URL."
    )


def shown(location: str | os.PathLike[str]) -> str:
    """A location without any part that could hold a password, for messages and reports."""
    location = os.fspath(location)
    scheme, is_url, rest = location.partition(":/")
    if "password=" in location.partition("?")[0]:
        return location.partition("password=")[0] + "…"
    if not is_url or len(scheme) == 1:  # One letter is a Windows drive.
        return location
    address, _, query = rest.lstrip("/").partition("?")
    return f"{scheme}://{'…' if '@' in query else address.rpartition('@')[2]}"


def copy_encounter(source: Store, target: Store, id: str | None = None) -> int:
    """Copy a game, with its hashes checked before and after. Returns its last version.

    Nothing is written if the game is damaged or the target already holds its id.
    """
    id = find_encounter(source, id)
    if target.head(id) >= 0:
        raise VersionTaken(f"The target already holds '{id}'.")
    log, last = Log(source, id), source.head(id)
    log.header()
    deque(log.checked_commits(0, last), maxlen=0)
    records = [record for record, _ in log.checked_records(-1, last)]
    target.extend(id, 0, records)
    for first in range(0, last + 1, SEGMENT):
        written = records[first : first + SEGMENT]
        if target.read(id, first, first + len(written) - 1) != b"".join(written):
            raise StoreError(f"The copy of '{id}' does not read back as it was written.")
    return last
