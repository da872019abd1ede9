"""SQLite and PostgreSQL: many games, many writers, and snapshots."""

import subprocess
import sys

import pytest
from games import picture
from stores.logs import at_once, log, played, records

from footfall.adapters.stores import open_store
from footfall.core import Encounter, audit
from footfall.core.log import snapshots
from footfall.events.records import command_key

RACER = """
import sys
from footfall.adapters.stores import open_store
from footfall.core import Encounter, Note
with open_store(sys.argv[1]) as store:
    game = Encounter.load(store)
    print(flush=True), input()
    print(*(game.submit(Note(sys.argv[2])).version for _ in range(70)))
"""


def test_games_played_at_once_stay_apart(shared):
    ids = [f"{name}{n}" for n in range(4) for name in ("b", "Z", "é")]
    with open_store(shared) as store:
        at_once(len(ids), lambda n: played(store, 10 + n, ids[n]))
        assert store.encounters() == sorted(ids)
        for n, id in enumerate(ids):
            assert store.read(id, 0, 2**40) == log(10 + n, id)
            assert store.find(id, command_key(None, "é15")) == (15 if n >= 5 else None)


def test_many_may_create_the_store_at_once(shared):
    def create(n):
        with open_store(shared) as store:
            played(store, 1, str(n))

    at_once(8, create)
    with open_store(shared) as store:
        assert store.encounters() == list("01234567")


def test_racing_processes_each_win_versions_of_their_own(shared):
    with open_store(shared) as store:
        played(store, 0)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        racers = {
            name: subprocess.Popen([sys.executable, "-c", RACER, shared, name], **pipes) for name in "ab"
        }
        for racer in racers.values():
            racer.stdout.readline()
        for racer in racers.values():
            print(file=racer.stdin, flush=True)
        won = {name: [int(word) for word in racer.communicate()[0].split()] for name, racer in racers.items()}
        assert sorted(won["a"] + won["b"]) == list(range(1, 141))
        for name, versions in won.items():
            assert all(f'"text":"{name}"'.encode() in store.read("game", n, n) for n in versions)
        assert audit(store)


def test_a_load_reads_only_what_follows_the_newest_snapshot(shared, monkeypatch):
    with open_store(shared) as store:
        before = picture(played(store, 260))
    with open_store(shared, readonly=True) as store:
        ranges = []
        for read in store.read, store.page:
            monkeypatch.setattr(
                store, read.__name__, lambda id, *r, read=read: ranges.append(r) or read(id, *r)
            )
        assert picture(Encounter.load(store)) == before
        assert set(ranges) == {(0, 0), (256, 256), (257, 260)}


@pytest.mark.parametrize("fault", ["garbage", "cut short", "another version's", "an older layout's"])
def test_a_bad_snapshot_is_ignored_and_replaced(shared, fault, monkeypatch):
    with open_store(shared) as store:
        store.extend("game", 0, records(260))
        expected = picture(Encounter.load(store))
        good = store.snapshot("game", 256)
        if fault == "an older layout's":
            with monkeypatch.context() as older:
                older.setattr(snapshots, "_layout", lambda: b"older")
                Encounter.load(store)
        else:
            bad = {"garbage": b"\xff" * 99, "cut short": good[:-5]}.get(fault) or store.snapshot("game", 128)
            store.save_snapshot("game", 256, bad)
        assert store.snapshot("game", 256) != good
        assert picture(Encounter.load(store)) == expected
        assert store.snapshot("game", 256) == good


def test_a_reader_saves_no_snapshot(shared):
    with open_store(shared) as store, open_store(shared, readonly=True) as reader:
        store.extend("game", 0, records(200))
        assert Encounter.load(reader).version == 200
        assert store.snapshot("game", 128) is None
