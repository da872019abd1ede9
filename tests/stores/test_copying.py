from contextlib import ExitStack

import pytest
from stores.logs import SCENARIO, command, log, played, records

from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import DamagedLog, Encounter, MemoryStore, Note, StoreError, UnknownEncounter, VersionTaken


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


def test_copying_again_brings_a_backup_up_to_date(store):
    for version in 0, 5, 5, 128, 260:
        assert copy_encounter(holding(records(version)), store) == version
        assert store.read("game", 0, 999) == log(version)
    assert Encounter.load(store).submit(command(200)).version == 200


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda store: Encounter.start(SCENARIO, store, "game"), "it is another game"),
        (lambda store: played(store, 130).submit(Note("Hi")), "differ from version 131 on"),
        (lambda store: played(store, 141), "to version 141. The source ends at 140"),
    ],
)
def test_a_backup_that_has_diverged_is_left_as_it_is(store, make, why):
    make(store)
    before = store.read("game", 0, 999)
    with pytest.raises(VersionTaken, match=f"already holds 'game'.*{why}"):
        copy_encounter(holding(records(140)), store)
    assert store.read("game", 0, 999) == before


def test_a_backup_that_has_been_damaged_is_not_called_up_to_date():
    damaged = list(records(5))
    damaged[2] = damaged[2].replace(b"ada", b"eve")
    with pytest.raises(VersionTaken, match="version 2"):
        copy_encounter(holding(records(5)), holding(damaged))


def test_a_backup_follows_its_game_into_the_archive_and_back_into_play(store):
    game = played(source := MemoryStore(), 1)
    source.archive("game")
    copy_encounter(source, store)
    assert store.archived() == ["game"]
    source.unarchive("game")
    game.submit(command(2))
    assert copy_encounter(source, store) == 2 and store.encounters() == ["game"]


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
