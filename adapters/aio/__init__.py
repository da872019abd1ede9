"""Games for asyncio: `AsyncEncounter` and `AsyncSeat` wrap an encounter and its seats.

Whatever may wait for a store, or think for long, runs on a worker thread, so the event loop never blocks.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from typing import Any, Generic, NoReturn, Self, TypeVar

from ...core import Command, Encounter, Scenario, Seat, Store
from ...core.toolkit import SPECTATOR, ExtensionClasses, Rulebooks, unshared
from .feeds import Feed, Render, Send, as_it_is, as_push, as_update, first_update
from .workers import JobQueue

T = TypeVar("T")
S = TypeVar("S", bound=Encounter | Seat)


Feeds = dict[Render[Any], Feed[Any]]


class AsyncSeat(Generic[S]):
    """A seat whose calls are awaited. They take effect in the order in which they were made."""

    def __init__(self, sync: S, game: "AsyncEncounter | None", jobs: JobQueue, feeds: Feeds) -> None:
        self.sync = sync
        """The seat itself. Its calls block."""
        self.jobs, self._feeds = jobs, feeds
        self._game = game  # A server keeps a game loaded only while something refers to it.

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        """Call `work(self.sync, *arguments)` on a worker. Once begun, it cannot be cancelled."""
        return await self.jobs.run(work, self.sync, *arguments)

    async def submit(self, command: Command) -> Any:
        return await self.jobs.run(self.sync.submit, command)

    async def handle(self, raw: bytes | str) -> bytes:
        return await self.jobs.run(self.sync.handle, raw)

    async def follow(self, since: int = 0) -> AsyncGenerator[Any]:
        """Each commit after `since`, stored or yet to come, as `subscribe` gives it."""
        commits: asyncio.Queue[Any] = asyncio.Queue(1)

        async def relay() -> None:
            try:
                await self._feed(as_it_is).relay(commits.put, since)
            except Exception as error:
                await commits.put(error)

        relaying = asyncio.create_task(relay())
        try:
            while not isinstance(commit := await commits.get(), Exception):
                yield unshared(commit)
            raise commit
        finally:
            relaying.cancel()

    async def push(self, send: Send[str], since: int | None = None, *, patches: bool = False) -> NoReturn:
        """Await `send` with the JSON of each of a stream's pushes, until it raises or this is cancelled."""
        if patches and since is None:
            since, first = await self.run(first_update)
            await send(first)
        await self._feed(as_update if patches else as_push).relay(send, since or 0)

    def _feed(self, render: Render[T]) -> Feed[T]:
        return self._feeds.setdefault(render, Feed(self.sync, self.jobs, render))


class AsyncEncounter(AsyncSeat[Encounter]):
    """The host's side of a game. It belongs to no one event loop."""

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(encounter, None, JobQueue(), {})
        self._seats: dict[str, tuple[JobQueue, Feeds]] = {}

    @classmethod
    async def open(cls, store: Store, id: str, scenario: Scenario) -> Self:
        return cls(await asyncio.to_thread(Encounter.open, store, id, scenario))

    @classmethod
    async def load(
        cls,
        store: Store,
        id: str | None = None,
        *,
        rulebooks: Rulebooks = (),
        extensions: ExtensionClasses = (),
    ) -> Self:
        return cls(
            await asyncio.to_thread(Encounter.load, store, id, rulebooks=rulebooks, extensions=extensions)
        )

    def seat(self, name: str) -> AsyncSeat[Seat]:
        return self._wrap(self.sync.seat(name), name)

    def spectator(self) -> AsyncSeat[Seat]:
        return self._wrap(self.sync.spectator(), SPECTATOR)

    async def refresh(self) -> bool:
        return await self.run(Encounter.refresh)

    def _wrap(self, seat: Seat, name: str) -> AsyncSeat[Seat]:
        shared = self._seats.get(name) or self._seats.setdefault(name, (JobQueue(), {}))
        return AsyncSeat(seat, self, *shared)
