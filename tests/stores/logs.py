"""Games of a given length, for the stores to keep."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Barrier

import pytest
from games import creature, scenario

from footfall.core import Act, Encounter, EndTurn, MemoryStore, Move

SCENARIO = scenario(creature("ada", 0, 0))


def command(version):
    """The command that makes this version: Ada paces, a step a turn."""
    turn, part = divmod(version - 1, 3)
    id = f"é{version}"
    return (Act("ada", "walk", id=id), Move("ada", [(1 - turn % 2, 0)], id=id), EndTurn("ada", id=id))[part]


def play_to(game, version):
    while game.version < version:
        game.submit(command(game.version + 1))
    return game


def played(store, version, id="game"):
    return play_to(Encounter.start(SCENARIO, store, id, seed="test"), version)


@cache
def records(version, id="game"):
    store = MemoryStore()
    played(store, version, id)
    return tuple(store.read(id, n, n) for n in range(version + 1))


def log(version, id="game"):
    return b"".join(records(version, id))


def at_once(count, work):
    """What `work(n)` returns on each of several threads that set off together."""
    line = Barrier(count)

    def run(n):
        line.wait()
        return work(n)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


@contextmanager
def disk_full_at(size):
    """The system itself refuses to let any file grow past this size."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
