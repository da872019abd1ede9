"""Stores that outlast the process: a JSON Lines file for one game, and SQLite or PostgreSQL for many.

`open_store` picks one by its location, and `copy_encounter` copies a game between any two.
"""

import os
from pathlib import Path

from ...core import MemoryStore, Store, StoreError
from ..extras import missing
from .copying import copy_encounter as copy_encounter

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
