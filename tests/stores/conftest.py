import pytest

from footfall.adapters.stores import open_store
from footfall.adapters.stores.durable import DurableStore

FILES = {"jsonl": "game.jsonl", "sqlite": "games.db"}
DURABLE = ["jsonl", "sqlite", "postgres"]


@pytest.fixture
def place(tmp_path_factory):
    """Makes the location of a new store of a kind."""

    def place(kind):
        if kind == "postgres":
            from postgres import server

            return server().new_database()
        return tmp_path_factory.mktemp(kind) / FILES[kind] if kind in FILES else None

    return place


@pytest.fixture(params=["memory", *DURABLE])
def store(request, place):
    with open_store(place(request.param)) as store:
        yield store


@pytest.fixture(params=DURABLE)
def durable(request, place):
    """The location of a store that outlasts its process."""
    return place(request.param)


@pytest.fixture(params=["sqlite", "postgres"])
def shared(request, place):
    """The location of a store for many games and writers."""
    return place(request.param)


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """So that a stored game can be compared, byte for byte, with one in memory."""
    monkeypatch.setattr(DurableStore, "clock", None)
