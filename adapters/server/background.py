"""Background tasks. They run on threads, since a mounted app gets no lifespan events."""

import atexit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from logging import ERROR
from threading import Event, Thread
from time import monotonic

from ...core.toolkit import log


def attempt(task: Callable[..., object], *arguments: object) -> bool:
    """Returns whether it worked. A failure is logged, and left to the next round."""
    try:
        task(*arguments)
    except Exception:
        log(ERROR, "task_failed", task=task.__name__, exc_info=True)
        return False
    return True


class Background:
    def __init__(self) -> None:
        self.stopping = Event()
        self._threads: list[Thread] = []
        self._workers = ThreadPoolExecutor(8, "footfall-task")
        atexit.register(self.stop)

    def repeat(self, task: Callable[[], object], seconds: float) -> None:
        """Do it now, and then after each pause. A long task pauses longer, to take a tenth of the time."""

        def forever() -> None:
            pause = 0.0
            while not self.stopping.wait(pause):
                began = monotonic()
                attempt(task)
                pause = max(seconds, min(9 * (monotonic() - began), 10 * seconds))

        self._threads.append(Thread(target=forever, name="footfall-task", daemon=True))
        self._threads[-1].start()

    def soon(self, task: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # We are stopping.
            self._workers.submit(attempt, task, *arguments)

    def stop(self) -> None:
        """Returns once nothing is running."""
        atexit.unregister(self.stop)
        self.stopping.set()
        for thread in self._threads:
            thread.join()
        self._workers.shutdown(cancel_futures=True)
