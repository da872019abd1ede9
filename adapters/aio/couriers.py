"""Shared tasks that send to many followers in a row, which costs less than waking a task for each."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from weakref import WeakValueDictionary

Job = Callable[[], Awaitable[None]]


class Couriers:
    """Those of one event loop. Each starts another before a job, which takes over if that job has to wait."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._starting = loop, False
        self._jobs: deque[Job] = deque()
        self._tasks: set[asyncio.Task[None]] = set()

    def post(self, job: Job) -> None:
        """From any thread. The job must not raise."""
        self._jobs.append(job)
        if not self._starting:
            self._starting = True
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._start, context=Context())

    def _start(self) -> None:
        self._tasks.add(task := self._loop.create_task(self._work()))
        task.add_done_callback(self._tasks.discard)

    async def _work(self) -> None:
        self._starting, jobs = False, self._jobs
        while jobs:
            job = jobs.popleft()
            if jobs and not self._starting:
                self._starting = True
                self._start()
            await job()


_BY_LOOP: WeakValueDictionary[asyncio.AbstractEventLoop, Couriers] = WeakValueDictionary()


def couriers() -> Couriers:
    loop = asyncio.get_running_loop()
    return _BY_LOOP.setdefault(loop, Couriers(loop))
