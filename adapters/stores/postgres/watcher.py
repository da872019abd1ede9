"""Watching a PostgreSQL store for appends: by LISTEN and NOTIFY or, behind a pooler, by polling."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging import ERROR
from threading import Event, Thread, current_thread
from time import monotonic

import psycopg

from ....core import StoreError
from ....core.toolkit import log
from .pool import Connection, Pool

CHANNEL = "'footfall_' || 'footfall_records'::regclass::oid"
"""SQL for the name of this store's own channel. Each notification is a version, a space and an encounter."""
IN_PLAY = "NOT EXISTS (SELECT FROM footfall_records WHERE encounter = header.encounter AND version = -1)"
"""SQL about a `header`. An empty record at version -1 marks a game as archived."""
_HEADS = f"""
    SELECT encounter, (SELECT max(version) FROM footfall_records WHERE encounter = header.encounter)
    FROM footfall_records AS header WHERE version = 0 AND {IN_PLAY}"""
_PAUSE = 0.2

Callback = Callable[[str | None, int], object]


class Watcher:
    """Watching from the moment that it is made, on a thread of its own."""

    def __init__(self, pool: Pool, callback: Callback) -> None:
        self._pool, self._callback, self._stopped = pool, callback, Event()
        run = partial(self._poll, self._heads()) if pool.behind_pooler else partial(self._run, self._listen())
        self._thread = Thread(target=run, name="footfall-watch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if current_thread() is not self._thread:
            self._thread.join()

    def _heads(self) -> dict[str, int]:
        return self._pool.run("read", lambda connection: dict(connection.execute(_HEADS).fetchall()))

    def _poll(self, known: dict[str, int]) -> None:
        """Among very many games it looks less often, so as to take a tenth of a connection's time."""
        pause = _PAUSE
        while not self._stopped.wait(pause):
            with suppress(StoreError):
                began, heads = monotonic(), self._heads()
                pause = min(max(_PAUSE, 9 * (monotonic() - began)), 25 * _PAUSE)
                for encounter, version in (dict.fromkeys(known, -1) | heads).items() - known.items():
                    self._report(encounter, version)
                known = heads

    def _listen(self) -> Connection:
        connection = self._pool.connect()
        try:
            [(channel,)] = connection.execute(f"SELECT {CHANNEL}")
            connection.execute(f"LISTEN {channel}")
        except psycopg.Error as error:
            connection.close()
            raise self._pool.failure("listen to", error) from None
        return connection

    def _run(self, connection: Connection) -> None:
        self._relay(connection)
        while not self._stopped.wait(_PAUSE):
            with suppress(StoreError):
                connection = self._listen()
                self._report(None, -1)
                self._relay(connection)

    def _relay(self, connection: Connection) -> None:
        """Pass notifications on until the watch is stopped or the connection drops."""
        with suppress(psycopg.Error), connection:
            while not self._stopped.is_set():
                for notice in connection.notifies(timeout=_PAUSE):
                    version, _, encounter = notice.payload.partition(" ")
                    if version.isdecimal() or version == "-1":
                        self._report(encounter, int(version))

    def _report(self, encounter: str | None, version: int) -> None:
        try:
            if not self._stopped.is_set():
                self._callback(encounter, version)
        except Exception:
            log(ERROR, "watcher_failed", exc_info=True, encounter=encounter, version=version)
