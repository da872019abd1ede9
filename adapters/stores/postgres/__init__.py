"""Many games in one PostgreSQL database, shared by any number of machines.

The schema and the queries are here. `pool` keeps the connections, and `watcher` reports others' appends.
"""

from collections.abc import Callable, Sequence
from secrets import randbits
from typing import Any
from weakref import WeakSet

from ....core import StoreError, Unsupported
from ....core.toolkit import not_held, not_in_play, not_next
from ....events import limits
from ....events.chain import SEAL
from ....events.records import key_of
from ..durable import DurableStore
from .pool import Connection, Pool
from .watcher import CHANNEL, IN_PLAY, Callback, Watcher

FORMAT = 1
_LAST = 2**31 - 1
_MOST_IN_A_PAGE = 2048
_CREATION_LOCK = int.from_bytes(b"Footfall")

_SCHEMA = f"""
    CREATE TABLE footfall_format AS SELECT {FORMAT} AS format;
    CREATE TABLE footfall_records (
        encounter text COLLATE "C", version integer, attempt bigint, key text COLLATE "C",
        record bytea NOT NULL, PRIMARY KEY (encounter, version));
    CREATE INDEX footfall_keys ON footfall_records (key, encounter) WHERE key IS NOT NULL;
    CREATE INDEX footfall_headers ON footfall_records (encounter) WHERE version = 0;
    CREATE TABLE footfall_snapshots (
        encounter text COLLATE "C", version integer, snapshot bytea NOT NULL,
        PRIMARY KEY (encounter, version))"""
_EXISTS = """
    SELECT 1 FROM pg_tables
    WHERE tablename = 'footfall_format' AND schemaname = ANY (current_schemas(false))"""
_SEAL = f"substring(record FROM length(record) - {SEAL - 1})"
_ARCHIVED = "EXISTS (SELECT FROM footfall_records WHERE encounter = %(id)s AND version = -1)"
# A new row locks the one that it follows, so that a deletion waits for it, and leaves nothing behind.
_APPEND = f"""
    WITH added AS (
        INSERT INTO footfall_records
        SELECT %(id)s, %(version)s::integer, %(attempt)s::bigint, %(key)s, %(record)b
        WHERE %(version)s = 0 OR NOT {_ARCHIVED} AND EXISTS (
            SELECT FROM footfall_records WHERE encounter = %(id)s AND version = %(version)s - 1
            AND coalesce({_SEAL} = %(seal)b, true) FOR KEY SHARE)
        ON CONFLICT DO NOTHING RETURNING encounter)
    SELECT pg_notify({CHANNEL}, %(last)s || ' ' || encounter) FROM added"""
_OURS = """
    SELECT 1 FROM footfall_records
    WHERE encounter = %(id)s AND version = %(version)s AND attempt = %(attempt)s"""
_COPY = "COPY footfall_records (encounter, version, key, record) FROM STDIN (FORMAT BINARY)"
_READ = """
    SELECT string_agg(record, '' ORDER BY version) FROM footfall_records
    WHERE encounter = %s AND version BETWEEN %s AND %s"""
_PAGE = f"""
    SELECT string_agg(record, '' ORDER BY version) FROM (
        SELECT version, record, sum(length(record)) OVER (ORDER BY version) - length(record) AS start
        FROM footfall_records WHERE encounter = %s AND version BETWEEN %s AND %s) AS records
    WHERE start < {limits.PAGE_BYTES}"""
_HEAD = "SELECT version FROM footfall_records WHERE encounter = %s ORDER BY version DESC LIMIT 1"
_FIND = "SELECT version FROM footfall_records WHERE encounter = %s AND key = %s"
_LAST_SEAL = f"""
    SELECT CASE WHEN NOT {_ARCHIVED} THEN {_SEAL} END FROM footfall_records
    WHERE encounter = %(id)s ORDER BY version DESC LIMIT 1"""
_LIST = f"""
    SELECT array_agg(encounter ORDER BY encounter) FROM footfall_records AS header
    WHERE version = 0 AND ({IN_PLAY}) = %s"""
_LOCK = "SELECT FROM footfall_records WHERE encounter = %(id)s AND version = 0 FOR UPDATE"
_ARCHIVE = "INSERT INTO footfall_records VALUES (%(id)s, -1, NULL, NULL, '') ON CONFLICT DO NOTHING"
_UNARCHIVE = "DELETE FROM footfall_records WHERE encounter = %(id)s AND version = -1"
_DELETE = (
    "DELETE FROM footfall_records WHERE encounter = %(id)s",
    "DELETE FROM footfall_snapshots WHERE encounter = %(id)s",
)
_TELL = f"SELECT pg_notify({CHANNEL}, '-1 ' || %(id)s)"
_SAVE = """
    INSERT INTO footfall_snapshots SELECT %s, %s, %b FROM set_config('synchronous_commit', 'off', true)
    ON CONFLICT (encounter, version) DO UPDATE SET snapshot = excluded.snapshot RETURNING 1"""
_SNAPSHOT = "SELECT snapshot FROM footfall_snapshots WHERE encounter = %s AND version = %s"


class PostgresStore(DurableStore):
    keeps_snapshots = True

    def __init__(self, url: str, *, readonly: bool = False, create: bool = True) -> None:
        self._pool, self._readonly = Pool(url), readonly
        self._watchers = WeakSet[Watcher]()  # Its own thread keeps each alive until it is stopped.
        try:
            self._pool.run("open", lambda connection: self._prepare(connection, create and not readonly))
        except BaseException:
            self._pool.close()
            raise

    def append(self, encounter: str, version: int, record: bytes, key: str | None) -> None:
        self._add(encounter, version, key, record, None, ())

    def append_after(self, encounter: str, version: int, record: bytes, key: str | None, seal: bytes) -> None:
        self._add(encounter, version, key, record, seal, ())

    def extend(self, encounter: str, version: int, records: Sequence[bytes]) -> None:
        if records:
            self._add(encounter, version, key_of(records[0]), records[0], None, records[1:])

    def read(self, encounter: str, first: int, last: int) -> bytes:
        return self._value(_READ, encounter, first, min(last, _LAST)) or b""

    def page(self, encounter: str, first: int, last: int) -> bytes:
        return self._value(_PAGE, encounter, first, min(last, first + _MOST_IN_A_PAGE, _LAST)) or b""

    def head(self, encounter: str) -> int:
        # No id is unprintable, and PostgreSQL would refuse a NUL even in a question.
        version: int | None = self._value(_HEAD, encounter) if encounter.isprintable() else None
        return -1 if version is None else version

    def find(self, encounter: str, key: str) -> int | None:
        version: int | None = self._value(_FIND, encounter, key)
        return version

    def encounters(self) -> list[str]:
        return self._value(_LIST, True) or []

    def archived(self) -> list[str]:
        return self._value(_LIST, False) or []

    def last_seal(self, encounter: str) -> bytes:
        if not encounter.isprintable():
            return b""
        row = self._pool.run("read", lambda db: db.execute(_LAST_SEAL, {"id": encounter}).fetchone())
        if row == (None,):
            raise not_in_play(encounter)
        return row[0] if row else b""

    def archive(self, encounter: str, archived: bool = True) -> None:
        self._change(encounter, _ARCHIVE if archived else _UNARCHIVE)

    def delete(self, encounter: str) -> None:
        self._change(encounter, *_DELETE)

    def save_snapshot(self, encounter: str, version: int, snapshot: bytes) -> None:
        if not self._readonly:
            self._value(_SAVE, encounter, version, snapshot, verb="write to")

    def snapshot(self, encounter: str, version: int) -> bytes | None:
        snapshot: bytes | None = self._value(_SNAPSHOT, encounter, version)
        return snapshot

    def watch(self, callback: Callback) -> Callable[[], None]:
        """Call back with the encounter and version of each append, by any process. Returns what stops it.

        The version is -1 for a game that may have been deleted or archived.
        After a lost connection the call is `(None, -1)`: any game may have moved on unheard.
        """
        self._watchers.add(watcher := Watcher(self._pool, callback))
        return watcher.stop

    def close(self) -> None:
        for watcher in list(self._watchers):
            watcher.stop()
        self._pool.close()

    def _prepare(self, connection: Connection, create: bool) -> None:
        if not connection.execute(_EXISTS).rowcount:
            if not create:
                raise StoreError(f"There is no store in {self._pool.name}.")
            with connection.transaction():
                connection.execute("SELECT pg_advisory_xact_lock(%s)", [_CREATION_LOCK])
                if not connection.execute(_EXISTS).rowcount:
                    connection.execute(_SCHEMA)
        [(format,)] = connection.execute("SELECT max(format) FROM footfall_format")
        if format != FORMAT:
            raise Unsupported(
                f"The store in {self._pool.name} is in format {format}; this Footfall reads format {FORMAT}."
            )

    def _value(self, query: str, *arguments: object, verb: str = "read") -> Any:
        row = self._pool.run(verb, lambda db: db.execute(query, arguments, binary=True).fetchone())
        return row[0] if row else None

    def _require_writable(self) -> None:
        if self._readonly:
            raise StoreError(f"The store in {self._pool.name} is open for reading only.")

    def _change(self, id: str, *statements: str) -> None:
        """In one transaction, each is run until it changes nothing: a commit may have been under way."""
        self._require_writable()

        def change(connection: Connection) -> bool:
            with connection.transaction():
                if held := bool(connection.execute(_LOCK, {"id": id}).rowcount):
                    for statement in statements:
                        while connection.execute(statement, {"id": id}).rowcount:
                            pass
                    connection.execute(_TELL, {"id": id})
                return held

        if not (id.isprintable() and self._pool.run("write to", change)):
            raise not_held(id)

    def _add(
        self, id: str, version: int, key: str | None, record: bytes, seal: bytes | None, more: Sequence[bytes]
    ) -> None:
        self._require_writable()
        # A connection can drop after the commit and before its answer. The second try then finds
        # the version taken, and knows by `attempt` whether that was the first try or a rival.
        row = {"id": id, "version": version, "key": key, "record": record, "seal": seal}
        row |= {"attempt": randbits(63), "last": str(version + len(more))}

        def add(connection: Connection) -> int:
            added = _insert_many(connection, row, more) if more else connection.execute(_APPEND, row).rowcount
            return added or connection.execute(_OURS, row).rowcount

        if not self._pool.run("write to", add):
            if version:
                self.last_seal(id)  # It says so if the game is archived.
            raise not_next(id, version)


def _insert_many(connection: Connection, first: dict[str, Any], more: Sequence[bytes]) -> bool:
    with connection.transaction():
        if not connection.execute(_APPEND, first).rowcount:
            return False
        with connection.cursor().copy(_COPY) as copy:
            copy.set_types(["text", "integer", "text", "bytea"])
            for version, record in enumerate(more, first["version"] + 1):
                copy.write_row((first["id"], version, key_of(record), record))
    return True
