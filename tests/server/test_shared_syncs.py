"""On SQLite, the commands of many games are stored together, with no game's lock held."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from server.serving import FORD, NOTE, PATIENCE, WALK, eventually, hear, serving

from footfall.adapters.server import HOST
from footfall.adapters.stores.sqlite import SqliteStore
from footfall.core import Encounter, Note, StoreError, audit


class WatchedStore(SqliteStore):
    """It calls `before` and `after` around each batch."""

    def before(self):
        pass

    after = before

    def append_each(self, appends):
        self.before()
        taken = super().append_each(appends)
        self.batches.append(taken)
        self.after()
        return taken


@pytest.fixture
def store(tmp_path):
    with WatchedStore(tmp_path / "games.db") as store:
        store.batches = []
        yield store


def test_commands_that_arrive_during_a_sync_share_the_next_and_rivals_are_decided_again(store):
    ids, syncing, synced = ["a", "b", "b", "c"], Event(), Event()
    store.before = lambda: (syncing.set(), synced.wait(PATIENCE))
    with serving(store) as table, ThreadPoolExecutor(5) as threads:
        first = threads.submit(table.client(HOST).play, NOTE)
        syncing.wait(PATIENCE)
        games = [table.server.open(id, FORD).sync for id in ids]
        requests = zip(ids, [HOST, HOST, "ann", HOST], [NOTE, NOTE, WALK, NOTE], strict=True)
        answers = [threads.submit(table.client(who, id).play, request) for id, who, request in requests]
        eventually(lambda: len(table.server._answers._appends._waiting) == 5)
        assert [game.version for game in games] == [0] * 4, "it was seen before it was stored"
        synced.set()
        assert sorted(answer.result()["version"] for answer in [first, *answers]) == [1, 1, 1, 1, 2]
    assert [sorted(batch) for batch in store.batches] == [[True], [False, True, True, True]]
    assert all(audit(store, id) for id in ids)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_command_that_comes_between_deciding_and_telling_loses_nothing(store, when):
    with serving(store) as table, table.client("ann").stream() as stream:
        game = table.server.open("ford").sync
        setattr(store, when, lambda: game.submit(Note("meanwhile")))
        answer = table.client("ann").play(WALK | {"id": "once"})
        assert answer["version"] == (2 if when == "before" else 1)
        assert table.client("ann").play(WALK | {"id": "once"}) == answer
        pushes = hear(stream, 2)
        assert [push["version"] for push in pushes] == [1, 2]
        assert pushes[answer["version"] - 1]["events"] == answer["events"]
        assert (game.version, game.hash) == (2, Encounter.replay(store).hash) and audit(store)


@pytest.mark.parametrize(("when", "version"), [("before", 0), ("after", 1)])
def test_after_a_failed_sync_sending_again_is_safe(store, when, version):
    def fail():
        raise StoreError("The disk is full.")

    with serving(store) as table:
        ann, walk = table.client("ann"), WALK | {"id": "once"}
        setattr(store, when, fail)
        assert ann.post(walk)[0] == 503 and store.head("ford") == version
        delattr(store, when)
        assert ann.play(walk)["version"] == ann.state["version"] == 1 and audit(store)
