"""Games for asyncio: `AsyncEncounter` and `AsyncSeat` wrap an encounter and its seats.

Whatever may wait for a store, or think for long, runs on a worker thread, so the event loop never blocks.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable
from threading import Lock
from typing import Any, Generic, Self, TypeVar

from ...core import Command, Encounter, Scenario, Seat, Store
from ...core.toolkit import SPECTATOR, Participant, Rulebooks, a_page_of, unshared
from .workers import JobQueue, resolve

T = TypeVar("T")
S = TypeVar("S", bound=Encounter | Seat)

BACKLOG = 32
"""The commits kept for a seat's followers. One that falls further behind reads the log, as many at a time."""


class _Feed:
    """A seat's newest commits, and the followers who wait for the next."""

    def __init__(self) -> None:
        self._recent: deque[Any] = deque(maxlen=BACKLOG)
        self._waiting: dict[asyncio.Future[Any], int] = {}
        """Each follower's future, and the version that it has."""
        self._lock = Lock()
        self._version = -1

    def attach(self, seat: Encounter | Seat) -> None:
        if self._version < 0:
            version = seat.version
            seat.subscribe(self._on_commit, since=version)
            with self._lock:
                self._version = max(self._version, version)

    def _on_commit(self, commit: Any) -> None:
        with self._lock:
            self._recent.append(commit)
            self._version, waiting, self._waiting = commit.version, self._waiting, {}
        for future, version in waiting.items():
            resolve(future, commit if commit.version == version + 1 else None)

    def after(self, version: int) -> "asyncio.Future[Any]":
        """The next commit, once there is one; None if it is not here, but in the log."""
        future = asyncio.get_running_loop().create_future()
        with self._lock:
            if (behind := self._version - version) > 0:
                future.set_result(self._recent[-behind] if behind <= len(self._recent) else None)
            else:
                self._waiting[future] = version
        return future

    def forget(self, future: "asyncio.Future[Any]") -> None:
        with self._lock:
            self._waiting.pop(future, None)


class AsyncSeat(Generic[S]):
    """A seat whose calls are awaited. They take effect in the order in which they were made."""

    def __init__(self, sync: S, game: "AsyncEncounter | None", jobs: JobQueue, feed: _Feed) -> None:
        self.sync = sync
        """The seat itself. Its calls block."""
        self._jobs, self._feed = jobs, feed
        self._game = game  # A server keeps a game loaded only while something refers to it.

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        """Call `work(self.sync, *arguments)` on a worker. Once begun, it cannot be cancelled."""
        return await self._jobs.run(work, self.sync, *arguments)

    async def submit(self, command: Command) -> Any:
        return await self._jobs.run(self.sync.submit, command)

    async def handle(self, raw: bytes | str) -> bytes:
        return await self._jobs.run(self.sync.handle, raw)

    async def follow(self, since: int = 0) -> AsyncGenerator[Any]:
        """Each commit after `since`, stored or yet to come, as `subscribe` gives it."""
        await self.run(self._feed.attach)
        while True:
            for commit in await self.run(_page, since):
                yield commit
                since = commit.version
            try:
                while commit := await (awaited := self._feed.after(since)):
                    yield unshared(commit)
                    since = commit.version
            finally:
                self._feed.forget(awaited)


def _page(seat: Participant[Any], since: int) -> list[Any]:
    return [] if since == seat.version else list(a_page_of(seat.commits(since, since + BACKLOG)))


class AsyncEncounter(AsyncSeat[Encounter]):
    """The host's side of a game. It belongs to no one event loop."""

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter, None, JobQueue(), _Feed())
        self._seats: dict[str, tuple[JobQueue, _Feed]] = {}

    @classmethod
    async def open(cls, store: Store, id: str, scenario: Scenario) -> Self:
        return cls(await asyncio.to_thread(Encounter.open, store, id, scenario))

    @classmethod
    async def load(cls, store: Store, id: str | None = None, *, rulebooks: Rulebooks = ()) -> Self:
        return cls(await asyncio.to_thread(Encounter.load, store, id, rulebooks=rulebooks))

    def seat(self, name: str) -> AsyncSeat[Seat]:
        return self._wrap(self.sync.seat(name), name)

    def spectator(self) -> AsyncSeat[Seat]:
        return self._wrap(self.sync.spectator(), SPECTATOR)

    async def refresh(self) -> bool:
        return await self.run(Encounter.refresh)

    def _wrap(self, seat: Seat, name: str) -> AsyncSeat[Seat]:
        shared = self._seats.get(name) or self._seats.setdefault(name, (JobQueue(), _Feed()))
        return AsyncSeat(seat, self, *shared)
