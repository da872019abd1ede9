"""Connections to one PostgreSQL database: reused, replaced when dropped, and never naming the password.

With psycopg_pool instead, a command takes 1.1 times the CPU for one game and 1.3 times for fifty at once.
It also loses connections to Ctrl+C: some hundred interrupts at random moments left it with none.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from itertools import cycle
from threading import Lock
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import ReadOnlySqlTransaction
from psycopg.pq import Conninfo

from ....core import StoreError

T = TypeVar("T")
Connection = psycopg.Connection[tuple[Any, ...]]

SIZE = 8
_DEFAULTS = {
    "fallback_application_name": "footfall",
    "client_encoding": "UTF8",
    # A server that has silently gone is noticed within about half a minute.
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
LOCK_SECONDS = 10
# Whatever the server's defaults, a commit is synced, and no statement waits for a lock for ever.
_SETTINGS = f"""
    SELECT set_config(name, value, {{local}})
    FROM (VALUES ('synchronous_commit', 'off', 'on'), ('lock_timeout', '0', '{LOCK_SECONDS}s'))
    AS settings (name, unsafe, value) WHERE current_setting(name) = unsafe"""
_SESSION = "SET default_transaction_isolation = 'read committed';" + _SETTINGS.format(local="false")
_TRANSACTION = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;" + _SETTINGS.format(local="true")


class _Slot:
    """Room for one connection. Ctrl+C cannot leave a plain lock held, as it can a semaphore."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.connection: Connection | None = None

    def discard(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            connection.close()


class Pool:
    """Connects on demand: an outage is an error at once, and over as soon as the server is back."""

    def __init__(self, url: str) -> None:
        self._settings: dict[str, Any] = _DEFAULTS | _settings(url)
        self.name = f"the PostgreSQL database {self._settings.get('dbname', '')}".rstrip()
        self.behind_pooler = False
        """Each transaction may get another session, so nothing may be prepared, set or listened to."""
        self._slots = [_Slot() for _ in range(SIZE)]
        self._next_slot = cycle(self._slots)
        self._closed = False

    def connect(self) -> Connection:
        """A connection of the caller's own."""
        if self._closed:
            raise StoreError(f"The store in {self.name} has been closed.")
        try:
            connection = psycopg.connect(autocommit=True, **self._settings)
            # A pooler greets its clients with a process id of its own making.
            [(pid,)] = connection.execute("SELECT pg_backend_pid()")
            self.behind_pooler = pid != connection.info.backend_pid
            if self.behind_pooler:
                connection.prepare_threshold = None
            else:
                connection.execute(_SESSION)
        except (psycopg.Error, UnicodeError) as error:
            raise self.failure("reach", error) from None
        return connection

    def run(self, verb: str, work: Callable[[Connection], T]) -> T:
        """Do work that is safe to repeat. If its connection drops or is read-only, it gets one more try."""
        slot = next((slot for slot in self._slots if not slot.lock.locked()), None) or next(self._next_slot)
        with slot.lock:
            try:
                try:
                    return self._try(slot, work)
                except psycopg.Error:
                    if slot.connection:
                        raise
                return self._try(slot, work)
            except (psycopg.Error, UnicodeError) as error:
                raise self.failure(verb, error) from None

    def _try(self, slot: _Slot, work: Callable[[Connection], T]) -> T:
        if slot.connection and not _is_idle(slot.connection):  # It was interrupted.
            slot.discard()
        connection = slot.connection = slot.connection or self.connect()
        try:
            if connection.prepare_threshold is not None:
                return work(connection)
            with connection.transaction():
                connection.execute(_TRANSACTION)
                return work(connection)
        except BaseException as error:
            if isinstance(error, ReadOnlySqlTransaction) or not _is_idle(connection):
                slot.discard()
            raise

    def failure(self, verb: str, error: Exception) -> StoreError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return StoreError(f"Cannot {verb} {self.name}: {cause}.")

    def close(self) -> None:
        self._closed = True
        for slot in self._slots:
            with slot.lock:
                slot.discard()


def _is_idle(connection: Connection) -> bool:
    return connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE


def _settings(url: str) -> dict[str, Any]:
    """A password with a bare @ or / spills into the host, port or database, which errors would quote."""
    with suppress(psycopg.Error, UnicodeError):
        settings = conninfo_to_dict(url)
        host, port, database = (str(settings.get(part, "")) for part in ("host", "port", "dbname"))
        if "@" not in host + database and not port.strip("0123456789,"):
            return settings
    query = url.rpartition("@")[2].partition("?")[2]
    known = [option.keyword.decode() for option in Conninfo.get_defaults()]
    for name in re.findall(r"(?:^|&)(\w+)=", query):
        if name not in known and not re.search(f"password=.*{name}=", query):
            hint = "".join(f" Did you mean '{word}'?" for word in get_close_matches(name.lower(), known, 1))
            raise StoreError(f"The PostgreSQL URL has the option '{name}', which libpq does not know.{hint}")
    raise StoreError(
        "The PostgreSQL URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @, /, ? or % in the password percent-encoded."
    )
