"""Deleting and archiving a game."""

import sqlite3
from contextlib import closing, nullcontext, suppress
from queue import Queue

import pytest
from postgres import pooled, sql
from stores.logs import SCENARIO, at_once, command, log, play_to, played

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import (
    Act,
    Encounter,
    MemoryStore,
    Note,
    Store,
    StoreError,
    UnknownEncounter,
    VersionTaken,
    audit,
)
from footfall.events.records import command_key


def another(store, version):
    return play_to(Encounter.start(SCENARIO, store, "game", seed="another"), version)


def test_a_deleted_game_leaves_nothing_for_the_next_with_its_id(store):
    played(store, 130)
    origin = store.origin("game")
    store.archive("game")
    store.delete("game")
    assert (store.encounters(), store.archived(), store.head("game")) == ([], [], -1)
    another(store, 0)
    assert (store.find("game", command_key(None, "é1")), store.snapshot("game", 128)) == (None, None)
    assert store.origin("game") != origin
    assert play_to(Encounter.load(store), 130).version == 130 and audit(store)


def test_the_games_beside_it_are_untouched(shared):
    with open_store(shared) as store:
        for id in "abcd":
            played(store, 129, id)
        store.delete("b")
        store.archive("c")
        assert (store.encounters(), store.archived()) == (["a", "d"], ["c"])
        for id in "acd":
            assert store.read(id, 0, 999) == log(129, id) and store.snapshot(id, 128)
        assert play_to(Encounter.load(store, "d"), 130).version == 130


@pytest.mark.parametrize("method", ["delete", "archive", "unarchive"])
@pytest.mark.parametrize("id", ["gam", "", "\0"])
def test_a_wrong_id_changes_nothing(store, method, id):
    played(store, 1)
    with pytest.raises(UnknownEncounter):
        getattr(store, method)(id)
    assert store.encounters() == ["game"]


@pytest.mark.parametrize("method", ["delete", "archive"])
def test_a_reader_removes_nothing(durable, method):
    with open_store(durable) as store:
        played(store, 1)
    with open_store(durable, readonly=True) as store:
        with pytest.raises(StoreError, match="reading only"):
            getattr(store, method)("game")
        assert store.encounters() == ["game"]


def test_an_archived_game_is_read_keeps_its_id_and_comes_back(store):
    game = played(store, 2)
    store.archive("game")
    store.archive("game")
    assert (store.encounters(), store.archived()) == ([], ["game"])
    assert Encounter.replay(store).hash == audit(store).hash == game.hash
    for refused in game.refresh, lambda: game.submit(command(3)), lambda: store.extend("game", 3, [b"{}\n"]):
        with pytest.raises(UnknownEncounter, match="archived"):
            refused()
    with pytest.raises(VersionTaken, match="already holds"):
        another(store, 0)
    store.unarchive("game")
    play_to(game, 3)
    assert (store.encounters(), store.archived(), store.read("game", 0, 9)) == (["game"], [], log(3))


@pytest.mark.parametrize("length", [None, 2, 4, 6])
@pytest.mark.parametrize(
    "first",
    [Note("Hi"), Act("nobody", "walk"), command(2), None],
    ids=["new", "refused", "sent before", "refresh"],
)
def test_a_loaded_game_never_writes_to_the_next_with_its_id_nor_answers_from_it(store, length, first):
    stale = played(store, 4)
    store.delete("game")
    if length:
        another(store, length)
    for _ in range(2):
        with pytest.raises(UnknownEncounter, match="deleted"):
            stale.submit(first) if first else stale.refresh()
    assert (stale.version, store.head("game")) == (4, length or -1)


def test_another_process_notices(durable):
    with open_store(durable) as store:
        played(store, 2)
        with open_store(durable, readonly=True) as reader:
            game = Encounter.load(reader)
            store.archive("game")
            with pytest.raises(UnknownEncounter, match="archived"):
                game.refresh()
            store.delete("game")
            new = another(store, 2)
            with pytest.raises(UnknownEncounter, match="deleted"):
                game.refresh()
            assert Encounter.load(reader).hash == new.hash


def test_a_game_restored_from_a_backup_carries_on_only_where_it_is_the_same(store):
    early = Encounter.load(store, played(store, 2).id)
    copy_encounter(store, backup := MemoryStore())
    late = play_to(Encounter.load(store), 3)
    store.delete("game")
    copy_encounter(backup, store)
    early.submit(Note("Another third commit"))
    with pytest.raises(UnknownEncounter):
        late.submit(command(4))
    assert audit(store).version == 3


def test_commits_that_race_with_a_deletion_leave_no_row(shared):
    def work(n):
        if not n:
            while store.head("game") < 5:
                pass
            return store.delete("game")
        with suppress(UnknownEncounter):
            while True:
                games[n].submit(Note("Hi"))

    with open_store(shared) as store:
        for _ in range(10):
            games = [played(store, 0), *(Encounter.load(store) for _ in range(3))]
            at_once(4, work)
            assert store.head("game") == -1
    if str(shared).endswith(".db"):
        with closing(sqlite3.connect(shared)) as database:
            assert database.execute("SELECT * FROM records").fetchall() == []


@pytest.mark.parametrize("behind_pooler", [False, True])
def test_a_watcher_hears_of_it(place, behind_pooler):
    with open_store(url := place("postgres")) as store:
        played(store, 1, "a"), played(store, 1, "b")
    with pooled(url) if behind_pooler else nullcontext(url) as address, open_store(address) as store:
        heard = Queue()
        store.watch(lambda *news: heard.put(news))
        store.archive("a")
        assert heard.get(timeout=30) == ("a", -1)
        store.delete("b")
        assert heard.get(timeout=30) == ("b", -1)
    assert sql(url, "SELECT DISTINCT encounter FROM footfall_records") == [("a",)]


def test_a_deleted_log_takes_its_side_files_and_a_stale_mark_holds_no_new_game(tmp_path):
    with open_store(path := tmp_path / "game.jsonl") as store:
        played(store, 1)
        store.archive("game")
    path.unlink()
    (tmp_path / "game.jsonl.torn").write_text("half a line")
    with open_store(path) as store:
        another(store, 1)
        store.archive("game")
        store.delete("game")
    assert not list(tmp_path.iterdir())


class FirstProtocol(Store):
    """The five methods that 0.1.0 asked of a store."""

    def __init__(self):
        self.logs, self.keys = {}, {}

    def append(self, encounter, version, record, key):
        if version != self.head(encounter) + 1:
            raise VersionTaken(encounter)
        self.logs.setdefault(encounter, []).append(record)
        self.keys[encounter, key] = version

    def read(self, encounter, first, last):
        return b"".join(self.logs.get(encounter, [])[first : last + 1])

    def head(self, encounter):
        return len(self.logs.get(encounter, ())) - 1

    def find(self, encounter, key):
        return self.keys.get((encounter, key))

    def encounters(self):
        return sorted(self.logs)


def test_a_store_of_five_methods_does_all_but_remove():
    played(source := MemoryStore(), 2)
    source.archive("game")
    copy_encounter(source, store := FirstProtocol())
    game = Encounter.load(store)
    play_to(Encounter.load(store), 3)
    assert game.refresh() and play_to(game, 4).submit(command(2)).version == 2 and audit(store)
    for method in store.delete, store.archive:
        with pytest.raises(StoreError, match="cannot"):
            method("game")
