"""A seat's commits on their way to its followers. Each is rendered once, however many follow."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import starmap
from threading import Lock
from typing import Any, Generic, NoReturn, TypeVar

from msgspec import Struct

from ...core import Report, Viewpoint
from ...core.toolkit import Operation, Participant, a_page_of, encode
from ...events import AnyEvent
from .couriers import couriers
from .workers import JobQueue

T = TypeVar("T")
Render = Callable[[Any, Viewpoint[Any]], T]
"""Given a commit as a seat sees it, and the game as it left it."""
Send = Callable[[T], Awaitable[object]]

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
        self.recent: dict[int, T] = {}
        self.newest = 0
        """The last version that the seat is known to have reached."""
        self._followers: tuple[_Follower[T], ...] = ()
        self._lock = Lock()
        self._unwatch: Callable[[], None] | None = None

    async def relay(self, send: Send[T], version: int) -> NoReturn:
        """Send each commit after a version, one at a time, until `send` raises or this is cancelled."""
        follower = _Follower(self, send, version)
        with self._lock:
            self._followers += (follower,)
        try:
            while True:
                for rendered in await self._jobs.run(self._catch_up, follower.version):
                    await send(rendered)
                    follower.version += 1
                await follower.keep_up()
        finally:
            with self._lock:
                self._followers = tuple(other for other in self._followers if other is not follower)

    def _catch_up(self, version: int) -> list[T]:
        """A page of commits from the log. Any that come after this call will be heard of."""
        seat = self._seat
        with self._lock:
            watching = self._unwatch
        if not watching:
            self._unwatch = seat.watch(self._hear)
        with self._lock:
            self.newest = max(self.newest, seat.version)
        if version == seat.version:
            return []
        return list(a_page_of(starmap(self._render, seat.timeline(version, version + BACKLOG))))

    def _hear(self, commit: Any, game: Viewpoint[Any]) -> None:
        self.recent[version := commit.version] = self._render(commit, game)
        self.recent.pop(version - BACKLOG, None)
        with self._lock:
            self.newest = max(self.newest, version)
            if not self._followers and self._unwatch:
                self._unwatch()
                self._unwatch, self.recent = None, {}
        for follower in self._followers:
            follower.couriers.post(follower.serve)


class _Follower(Generic[T]):
    __slots__ = ("_behind", "_courier", "_feed", "_send", "couriers", "version")

    def __init__(self, feed: Feed[T], send: Send[T], version: int) -> None:
        self._feed, self._send, self.version, self.couriers = feed, send, version, couriers()
        self._behind: asyncio.Future[None] | None = None
        self._courier: asyncio.Task[Any] | None = None
        """The one that is sending to it now."""

    async def keep_up(self) -> None:
        """Leave the sending to couriers. Returns when the next commit is no longer a recent one."""
        self._behind = behind = asyncio.get_running_loop().create_future()
        self.couriers.post(self.serve)
        try:
            await behind
        finally:
            if self._courier:  # It is stuck in our `send`, and another has taken over its jobs.
                self._courier.cancel()

    async def serve(self) -> None:
        behind, feed = self._behind, self._feed
        if self._courier or not behind or behind.done():
            return
        self._courier = asyncio.current_task(behind.get_loop())
        try:
            while self.version < feed.newest and not behind.done():
                if (rendered := feed.recent.get(self.version + 1)) is None:
                    behind.set_result(None)
                    return
                await self._send(rendered)
                self.version += 1
        except Exception as error:
            if not behind.done():
                behind.set_exception(error)
        finally:
            self._courier = None
