"""Work that no request asks for. It runs on threads, since a mounted app gets no lifespan events."""

import atexit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from logging import ERROR
from threading import Event, Thread
from time import monotonic

from ...core.toolkit import log


def attempt(chore: Callable[..., object], *arguments: object) -> bool:
    """Returns whether it worked. A failure is logged, and left to the next round."""
    try:
        chore(*arguments)
    except Exception:
        log(ERROR, "chore_failed", chore=chore.__name__, exc_info=True)
        return False
    return True


class Chores:
    def __init__(self) -> None:
        self.stopping = Event()
        self._threads: list[Thread] = []
        self._workers = ThreadPoolExecutor(8, "footfall-chore")
        atexit.register(self.stop)

    def repeat(self, chore: Callable[[], object], seconds: float) -> None:
        """Do it now, and then after each pause. A long chore pauses longer, to take a tenth of the time."""

        def forever() -> None:
            pause = 0.0
            while not self.stopping.wait(pause):
                began = monotonic()
                attempt(chore)
                pause = max(seconds, min(9 * (monotonic() - began), 10 * seconds))

        self._threads.append(Thread(target=forever, name="footfall-chore", daemon=True))
        self._threads[-1].start()

    def soon(self, chore: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # We are stopping.
            self._workers.submit(attempt, chore, *arguments)

    def stop(self) -> None:
        """Returns once nothing is running."""
        atexit.unregister(self.stop)
        self.stopping.set()
        for thread in self._threads:
            thread.join()
        self._workers.shutdown(cancel_futures=True)
