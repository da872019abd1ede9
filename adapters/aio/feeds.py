"""A seat's commits on their way to its followers. Each is rendered once, however many follow."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from threading import Lock
from typing import Any, Generic, TypeVar

from msgspec import Struct

from ...core import Report, Viewpoint
from ...core.toolkit import Operation, Participant, a_page_of, encode
from ...events import AnyEvent
from .workers import JobQueue, resolve

T = TypeVar("T")
Render = Callable[[Any, Viewpoint[Any]], T]
"""Given a commit as a seat sees it, and the game as it left it."""

BACKLOG = 32
"""The commits kept for a seat's followers. One that falls further behind reads the log, as many at a time."""


class Update(Struct, frozen=True):
    """A push with the JSON patch that brings `{"state": …, "board": …}` to its version."""

    version: int
    events: tuple[AnyEvent, ...]
    patch: list[Operation]


def as_it_is(commit: Any, game: Viewpoint[Any]) -> Any:
    return commit


def as_push(commit: Any, game: Viewpoint[Any]) -> str:
    return encode(Report(commit.version, commit.events)).decode()


def as_update(commit: Any, game: Viewpoint[Any]) -> str:
    return encode(Update(commit.version, commit.events, game.patch(commit.version - 1))).decode()


def first_update(seat: Viewpoint[Any]) -> tuple[int, str]:
    """The present version, and the update that builds its copy from nothing."""
    game = seat.at(seat.version)
    return game.version, encode(Update(game.version, (), game.patch())).decode()


class Feed(Generic[T]):
    """It watches its seat only while someone follows."""

    def __init__(self, seat: Participant[Any], jobs: JobQueue, render: Render[T]) -> None:
        self._seat, self._jobs, self._render = seat, jobs, render
        self._recent: dict[int, T] = {}
        self._waiting: dict[asyncio.Future[T | None], int] = {}
        """Each follower's future, and the version that it waits for."""
        self._followers, self._lock = 0, Lock()
        self._unwatch: Callable[[], None] | None = None

    async def follow(self, version: int) -> AsyncGenerator[T]:
        """Each commit after a version."""
        loop, awaited = asyncio.get_running_loop(), None
        with self._lock:
            self._followers += 1
        try:
            while True:
                for rendered in await self._jobs.run(self._catch_up, version):
                    yield rendered
                    version += 1
                while True:
                    with self._lock:
                        awaited, newest = None, self._recent.get(version + 1)
                        if newest is None and version == self._seat.version:
                            self._waiting[awaited := loop.create_future()] = version + 1
                    if (newest := await awaited if awaited else newest) is None:
                        break
                    yield newest
                    version += 1
        finally:
            with self._lock:
                self._followers -= 1
                if awaited:
                    self._waiting.pop(awaited, None)

    def _catch_up(self, version: int) -> list[T]:
        """A page of commits from the log. Those that come after this call will be heard of."""
        with self._lock:
            watching = self._unwatch
        if not watching:
            self._unwatch = self._seat.watch(self._hear)
        if version == self._seat.version:
            return []
        return list(
            a_page_of(self._render(*each) for each in self._seat.timeline(version, version + BACKLOG))
        )

    def _hear(self, commit: Any, game: Viewpoint[Any]) -> None:
        rendered, version = self._render(commit, game), commit.version
        with self._lock:
            waiting, self._waiting = self._waiting, {}
            self._recent[version] = rendered
            self._recent.pop(version - BACKLOG, None)
            if not self._followers and self._unwatch:
                self._unwatch()
                self._unwatch, self._recent = None, {}
        for future, wanted in waiting.items():
            resolve(future, rendered if wanted == version else None)
