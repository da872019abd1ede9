"""Connections to one PostgreSQL database: reused, replaced when dropped, and never naming the password."""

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


class _Place:
    """Room for one connection. Ctrl+C cannot leave a plain lock held, as it can a semaphore."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.connection: Connection | None = None


class Pool:
    """Connects on demand: an outage is an error at once, and over as soon as the server is back."""

    def __init__(self, url: str) -> None:
        self._settings: dict[str, Any] = _DEFAULTS | _settings(url)
        self.name = f"the PostgreSQL database {self._settings.get('dbname', '')}".rstrip()
        self.behind_pooler = False
        """Each transaction may get another session, so nothing may be prepared, set or listened to."""
        self._places = [_Place() for _ in range(SIZE)]
        self._turns = cycle(self._places)
        self._closed = False

    def connect(self) -> Connection:
        """A connection of the caller's own."""
        if self._closed:
            raise StoreError(f"The store in {self.name} has been closed.")
        try:
            connection = psycopg.connect(autocommit=True, **self._settings)
            # A pooler greets its clients with a process id of its own making.
            self.behind_pooler = [(connection.info.backend_pid,)] != list(
                connection.execute("SELECT pg_backend_pid()")
            )
            if self.behind_pooler:
                connection.prepare_threshold = None
            else:
                connection.execute(_SESSION)
        except (psycopg.Error, UnicodeError) as error:
            raise self.failure("reach", error) from None
        return connection

    def run(self, verb: str, work: Callable[[Connection], T]) -> T:
        """Do work that is safe to repeat: if its connection drops or is read-only, on a new one."""
        place = next((place for place in self._places if not place.lock.locked()), None) or next(self._turns)
        with place.lock:
            try:
                try:
                    return self._run(place, work)
                except psycopg.Error as error:
                    if not (isinstance(error, ReadOnlySqlTransaction) or place.connection is None):
                        raise
                _discard(place)
                return self._run(place, work)
            except (psycopg.Error, UnicodeError) as error:
                if isinstance(error, ReadOnlySqlTransaction):
                    _discard(place)
                raise self.failure(verb, error) from None
            finally:
                if self._closed:
                    _discard(place)

    def _run(self, place: _Place, work: Callable[[Connection], T]) -> T:
        if place.connection and not _is_idle(place.connection):  # It was interrupted.
            _discard(place)
        connection = place.connection = place.connection or self.connect()
        try:
            if connection.prepare_threshold is not None:
                return work(connection)
            with connection.transaction():
                connection.execute(_TRANSACTION)
                return work(connection)
        finally:
            if not _is_idle(connection):
                _discard(place)

    def failure(self, verb: str, error: Exception) -> StoreError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return StoreError(f"Cannot {verb} {self.name}: {cause}.")

    def close(self) -> None:
        self._closed = True
        for place in self._places:
            with place.lock:
                _discard(place)


def _is_idle(connection: Connection) -> bool:
    return connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE


def _discard(place: _Place) -> None:
    connection, place.connection = place.connection, None
    if connection:
        connection.close()


def _settings(url: str) -> dict[str, Any]:
    """A password with a bare @ or / spills into the host, port or database, which errors would quote."""
    with suppress(psycopg.Error, UnicodeError):
        settings = conninfo_to_dict(url)
        host, port, database = (str(settings.get(part, "")) for part in ("host", "port", "dbname"))
        if "@" not in host + database and not port.strip("0123456789,"):
            return settings
    query, known = (
        url.rpartition("@")[2].partition("?")[2],
        [o.keyword.decode() for o in Conninfo.get_defaults()],
    )
    for option in re.findall(r"(?:^|&)(\w+)=", query):
        if option not in known and not re.search(f"password=.*{option}=", query):
            guess = "".join(
                f" Did you mean '{word}'?" for word in get_close_matches(option.lower(), known, 1)
            )
            raise StoreError(
                f"The PostgreSQL URL has the option '{option}', which libpq does not know.{guess}"
            )
    raise StoreError(
        "The PostgreSQL URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @, /, ? or % in the password percent-encoded."
    )
