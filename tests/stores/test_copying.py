from contextlib import ExitStack

import pytest
from stores.logs import command, log, played, records

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import DamagedLog, Encounter, MemoryStore, StoreError, UnknownEncounter, VersionTaken


def holding(records):
    store = MemoryStore()
    for version, record in enumerate(records):
        store.append("game", version, record, None)
    return store


def test_a_game_passes_through_every_store_unchanged(place):
    source = holding(records(260))
    with ExitStack() as stores:
        for kind in "jsonl", "sqlite", "postgres", "memory":
            target = stores.enter_context(open_store(place(kind)))
            assert copy_encounter(source, target) == 260
            assert target.read("game", 0, 999) == log(260)
            assert Encounter.load(target).submit(command(7)).version == 7
            source = target


def test_a_copy_never_overwrites(store):
    played(store, 1)
    with pytest.raises(VersionTaken, match="already holds 'game'"):
        copy_encounter(holding(records(5)), store, "game")
    assert store.read("game", 0, 9) == log(1)


@pytest.mark.parametrize("version", [0, 3, 260])
def test_a_damaged_game_is_not_copied(version):
    damaged, target = list(records(260)), MemoryStore()
    damaged[version] = damaged[version].replace(b"ada", b"eve")
    with pytest.raises(DamagedLog, match=f"version {version}"):
        copy_encounter(holding(damaged), target)
    assert target.encounters() == []


def test_an_unknown_game_is_named():
    with pytest.raises(UnknownEncounter, match="Did you mean 'game'"):
        copy_encounter(holding(records(1)), MemoryStore(), "gam")


def test_a_target_that_changes_the_bytes_is_caught():
    class Careless(MemoryStore):
        def append(self, encounter, version, record, key):
            super().append(encounter, version, record.replace("é".encode(), b"?"), key)

    with pytest.raises(StoreError, match="does not read back"):
        copy_encounter(holding(records(5)), Careless())
