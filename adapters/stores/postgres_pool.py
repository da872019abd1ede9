"""Connections to one PostgreSQL database: reused, replaced when dropped, and never naming the password."""

from collections.abc import Callable
from contextlib import suppress
from threading import BoundedSemaphore
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ...core.errors import StoreError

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
# Whatever the server's defaults, a commit is synced, and a statement sees every commit before it.
_SESSION = """
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""


class Pool:
    """Connects on demand: an outage is an error at once, and over as soon as the server is back."""

    def __init__(self, url: str) -> None:
        self._settings: dict[str, Any] = _DEFAULTS | _settings(url)
        self.name = f"the PostgreSQL database {self._settings.get('dbname', '')}".rstrip()
        self._idle: list[Connection] = []
        self._places = BoundedSemaphore(SIZE)
        self._closed = False

    def connect(self) -> Connection:
        """A connection of the caller's own."""
        if self._closed:
            raise StoreError(f"The store in {self.name} has been closed.")
        try:
            connection = psycopg.connect(autocommit=True, **self._settings)
            connection.execute(_SESSION)
        except (psycopg.Error, UnicodeError) as error:
            raise self.failure("reach", error) from None
        return connection

    def run(self, verb: str, work: Callable[[Connection], T]) -> T:
        """Do work that is safe to repeat: if its connection drops, it is tried once on a new one."""
        with self._places:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self.connect()
            try:
                try:
                    return work(connection)
                except psycopg.Error:
                    if not connection.broken:
                        raise
                connection.close()
                connection = self.connect()
                return work(connection)
            except (psycopg.Error, UnicodeError) as error:
                raise self.failure(verb, error) from None
            finally:
                self._put_back(connection)

    def failure(self, verb: str, error: Exception) -> StoreError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return StoreError(f"Cannot {verb} {self.name}: {cause}.")

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _put_back(self, connection: Connection) -> None:
        if connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE:
            self._idle.append(connection)
        else:
            connection.close()
        if self._closed:
            self.close()


def _settings(url: str) -> dict[str, Any]:
    """A password with a bare @ or / spills into the host, port or database, which errors would quote."""
    with suppress(psycopg.Error, UnicodeError):
        settings = conninfo_to_dict(url)
        host, port, database = (str(settings.get(part, "")) for part in ("host", "port", "dbname"))
        if "@" not in host + database and not port.strip("0123456789,"):
            return settings
    raise StoreError(
        "The PostgreSQL URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @, /, ? or % in the password percent-encoded."
    )
