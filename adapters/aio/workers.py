"""Threads that do blocking work for event loops, and hand the results back.

anyio's `to_thread.run_sync` could do this, but it wakes a thread for each job and the loop for each result.
With it, a command in `tests/benchmarks/server.py` takes 1.6 times the CPU in memory.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context, copy_context
from functools import partial
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = 256
"""The most. One is started only when the others are blocked, as they are while a database answers."""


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

    def post_at_end(self, job: Callable[[], None]) -> None:
        """From a job that is about to end. Its thread looks for the next by itself, so none need be woken."""
        self._jobs.append(job)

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


class Batcher(Generic[Item, Outcome]):
    """Does blocking work for many jobs at once, and spares each a thread to wait on."""

    def __init__(self, work: Callable[[list[Item]], Sequence[Outcome]], most: int) -> None:
        self._work, self._most, self._lock = work, most, Lock()
        self._waiting: list[tuple[Item, Callable[[Outcome | BaseException], None]]] = []
        """The first of them are being worked on."""

    def add(self, item: Item, resume: Callable[[Outcome | BaseException], None]) -> None:
        with self._lock:
            self._waiting.append((item, resume))
            if len(self._waiting) == 1:
                _POOL.post_at_end(self._next)  # Behind any that are ready, which may join it.

    def _next(self) -> None:
        batch = self._waiting[: self._most]
        outcomes: Sequence[Outcome | BaseException]
        try:
            outcomes = self._work([item for item, _ in batch])
        except BaseException as error:
            outcomes = [error] * len(batch)
        for n, (_, resume) in enumerate(batch):
            _POOL.post_at_end(partial(resume, outcomes[n]))
        with self._lock:
            del self._waiting[: len(batch)]
            if self._waiting:
                _POOL.post_at_end(self._next)


def _one_step(work: Callable[..., T], arguments: tuple[object, ...]) -> Generator[Any, Any, T]:
    yield from ()
    return work(*arguments)


class JobQueue:
    """Runs jobs in order, on one thread at a time, so that a busy caller cannot take all the threads."""

    def __init__(self) -> None:
        self._jobs: list[tuple[asyncio.Future[Any], Context, Generator[Any, Any, Any], Any]] = []
        self._lock = Lock()

    def run(self, work: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return self.run_steps(_one_step(work, arguments), None)

    def run_steps(
        self, steps: Generator[Item, Outcome, T], batcher: Batcher[Item, Outcome] | None
    ) -> "asyncio.Future[T]":
        """Whatever the job yields goes to the batcher, and it is sent the outcome."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._lock:
            self._jobs.append((future, copy_context(), steps, batcher))
            if len(self._jobs) == 1:
                _POOL.post(self._begin)
        return future

    def _begin(self) -> None:
        if self._jobs[0][0].cancelled():
            self._end()
        else:
            self._step(None)

    def _step(self, outcome: Any) -> None:
        future, context, steps, batcher = self._jobs[0]
        try:
            item = context.run(steps.throw if isinstance(outcome, BaseException) else steps.send, outcome)
        except StopIteration as done:
            resolve(future, done.value)
        except BaseException as error:
            resolve(future, None, error)
        else:
            batcher.add(item, self._step)
            return
        self._end()

    def _end(self) -> None:
        with self._lock:
            del self._jobs[0]
            if self._jobs:
                _POOL.post_at_end(self._begin)
