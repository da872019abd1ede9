"""Where an audit's work can be sent: to processes on this machine, or to a Dask cluster."""

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ...core import FootfallError
from ..extras import missing
from ..stores import shown

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 10
"""Seconds to wait for a scheduler, or for it to have a worker."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_processes(work: Callable[[T], R], tasks: Iterable[T], jobs: int) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor  # Slow to import, and small audits need none.
    from multiprocessing import get_context

    # A fork would copy the locks of the caller's other threads. Windows allows 61 workers.
    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(min(jobs, 61), get_context("spawn"), ignore_interrupts) as pool:
        try:
            yield from pool.map(work, tasks)
        except BrokenExecutor:
            raise FootfallError("A worker process died, so the audit is not complete.") from None
        finally:
            pool.shutdown(cancel_futures=True)


def on_cluster(work: Callable[[T], R], tasks: Iterable[T], scheduler: str) -> Iterator[R]:
    try:
        from distributed import Client
    except ImportError:
        raise FootfallError(missing("dask", "A cluster")) from None

    def run(pickled: bytes) -> bytes:
        """Dask drops a worker that cannot unpickle a task, and waits for another. Here the task fails.

        Being local, this function is sent by value, so a worker without Footfall can load it.
        """
        return pickle.dumps(pickle.loads(pickled)())

    try:
        with Client(scheduler, set_as_default=False, timeout=PATIENCE) as client:  # type: ignore[no-untyped-call]
            for future in client.map(run, [pickle.dumps(partial(work, task)) for task in tasks], pure=False):
                yield pickle.loads(_result(client, future))
    except ImportError as error:
        cause = f"a worker lacks Footfall, or what it needs ({error})"
    except Exception as error:  # Dask has errors of many kinds for a lost scheduler or worker.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    else:
        return
    raise FootfallError(f"The audit cannot run on the cluster at {shown(scheduler)}: {cause}.")


def _result(client: Any, future: Any) -> Any:
    """Dask would wait for ever on a cluster that has lost all its workers."""
    while not future.done():
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise TimeoutError(f"it has had no worker for {PATIENCE} seconds") from None
        with suppress(TimeoutError):
            return future.result(timeout=1)
    return future.result()
