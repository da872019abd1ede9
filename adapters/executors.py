"""Where an audit's work can be sent: to processes on this machine, or to a Dask cluster."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from ..core import FootfallError
from .extras import missing
from .stores import shown


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor  # Slow to import, and small audits need none.
    from multiprocessing import get_context

    # A fork would copy the locks of the caller's other threads. Windows allows 61 workers.
    with ProcessPoolExecutor(min(jobs, 61), get_context("spawn"), _leave_interrupts_to_the_parent) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise FootfallError("A worker process died, so the audit is not complete.") from None
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise FootfallError(missing("dask", "A cluster")) from None
    try:
        with Client(scheduler, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            yield client.get_executor(pure=False)
    except (OSError, ValueError, KilledWorker) as error:
        raise FootfallError(f"The audit cannot run on the cluster at {shown(scheduler)}: {error}") from None
