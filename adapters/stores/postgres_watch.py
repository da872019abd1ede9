"""Hearing of appends to a PostgreSQL store, by LISTEN and NOTIFY."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread, current_thread

import psycopg

from ...core.diagnostics import log
from ...core.errors import StoreError
from .postgres_pool import Connection, Pool

CHANNEL = "footfall"
"""Each notification on it is a version, a space and an encounter's id."""
_PAUSE = 0.2

Callback = Callable[[str | None, int], object]


class Watcher:
    """Listening from the moment that it is made, on a thread and a connection of its own."""

    def __init__(self, pool: Pool, callback: Callback) -> None:
        self._pool, self._callback, self._stopped = pool, callback, Event()
        self._thread = Thread(target=self._run, args=[self._listen()], name="footfall-watch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if current_thread() is not self._thread:
            self._thread.join()

    def _listen(self) -> Connection:
        connection = self._pool.connect()
        try:
            connection.execute(f"LISTEN {CHANNEL}")
        except psycopg.Error as error:
            connection.close()
            raise self._pool.failure("listen to", error) from None
        return connection

    def _run(self, connection: Connection) -> None:
        self._relay(connection)
        while not self._stopped.wait(_PAUSE):
            with suppress(StoreError):
                connection = self._listen()
                self._tell(None, -1)
                self._relay(connection)

    def _relay(self, connection: Connection) -> None:
        """Pass notifications on until the watch is stopped or the connection drops."""
        with suppress(psycopg.Error), connection:
            while not self._stopped.is_set():
                for notice in connection.notifies(timeout=_PAUSE):
                    version, _, encounter = notice.payload.partition(" ")
                    if version.isdecimal():
                        self._tell(encounter, int(version))

    def _tell(self, encounter: str | None, version: int) -> None:
        try:
            if not self._stopped.is_set():
                self._callback(encounter, version)
        except Exception:
            log().error("watcher_failed", exc_info=True, encounter=encounter, version=version)
