"""Threads that do blocking work for event loops, and hand the results back.

anyio's `to_thread.run_sync` could do this, but it wakes a thread for each job and the loop for each result.
With it, a command in `tests/benchmarks/server.py` takes 1.6 times the CPU in memory, and 1.3 on SQLite.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")

THREADS = 256
"""The most. One is started only when the others are blocked, as games are while they share a sync."""


_Result = tuple["asyncio.Future[Any]", object, BaseException | None]
_undelivered: dict[asyncio.AbstractEventLoop, list[_Result]] = {}
_posting = Lock()


def resolve(future: "asyncio.Future[T]", result: T, error: BaseException | None = None) -> None:
    """Finish a future from any thread. Results that are ready together wake their loop once."""
    loop = future.get_loop()
    with _posting:
        if loop not in _undelivered:
            try:
                loop.call_soon_threadsafe(_deliver, loop)
            except RuntimeError:
                return  # It has closed.
            _undelivered[loop] = []
        _undelivered[loop].append((future, result, error))


def _deliver(loop: asyncio.AbstractEventLoop) -> None:
    with _posting:
        results = _undelivered.pop(loop)
    for future, result, error in results:
        if future.done():
            continue
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(error)


class _ThreadPool:
    """Wakes one thread at a time, since a crowd of them would only fight for the interpreter.

    Each wakes the next before it begins a job. That one gets to run when the job blocks or takes long.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "footfall")
        self._jobs: deque[Callable[[], None]] = deque()
        self._waking = Lock()

    def post(self, job: Callable[[], None]) -> None:
        self._jobs.append(job)
        self._wake()

    def _wake(self) -> None:
        if self._jobs and self._waking.acquire(blocking=False):
            self._threads.submit(self._work)

    def _work(self) -> None:
        self._waking.release()
        while True:
            try:
                job = self._jobs.popleft()
            except IndexError:
                return
            self._wake()
            job()


_POOL = _ThreadPool()


class JobQueue:
    """Runs jobs in order, on one thread at a time, so that a busy caller cannot take all the threads."""

    def __init__(self) -> None:
        self._jobs: list[tuple[asyncio.Future[Any], Context, Callable[..., object], tuple[object, ...]]] = []
        self._lock = Lock()

    def run(self, work: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._lock:
            self._jobs.append((future, copy_context(), work, arguments))
            if len(self._jobs) == 1:
                _POOL.post(self._next)
        return future

    def _next(self) -> None:
        future, context, work, arguments = self._jobs[0]
        try:
            resolve(future, None if future.cancelled() else context.run(work, *arguments))
        except BaseException as error:
            resolve(future, None, error)
        with self._lock:
            del self._jobs[0]
            if self._jobs:
                _POOL.post(self._next)
