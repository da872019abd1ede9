"""What every store does."""

from contextlib import suppress

import pytest
from games import picture
from stores.logs import SCENARIO, at_once, command, log, play_to, played, records

from footfall.adapters.stores import open_store
from footfall.core import Encounter, Note, Refused, StoreError, Undo, VersionTaken, audit
from footfall.events.records import command_key


def test_a_new_store_holds_nothing(store):
    assert store.encounters() == []
    assert store.head("game") == -1
    assert store.read("game", 0, 9) == b""
    assert store.find("game", "key") is None
    assert store.snapshot("game", 128) is None


def test_any_range_reads_back_as_it_was_written(store):
    played(store, 6)
    assert (store.encounters(), store.head("game")) == (["game"], 6)
    for first, last in (0, 0), (0, 6), (2, 4), (6, 6), (5, 2**40), (7, 9), (3, 2):
        assert store.read("game", first, last) == b"".join(records(6)[first : last + 1])


def test_another_id_finds_nothing(store):
    played(store, 3)
    for id in "Game", "gam%", "game\0", "":
        assert store.head(id) == -1
    assert (store.read("other", 0, 3), store.find("other", command_key(None, "é1"))) == (b"", None)


@pytest.mark.parametrize("version", [0, 2, 3, 5])
def test_only_the_next_version_is_taken(store, version):
    played(store, 3)
    with pytest.raises(VersionTaken):
        store.append("game", version, records(5)[4], None)
    with pytest.raises(VersionTaken):
        store.extend("game", version, records(9)[4:])
    assert store.read("game", 0, 99) == log(3)


def test_a_log_starts_at_version_0(store):
    with pytest.raises(VersionTaken):
        store.append("game", 1, records(1)[1], None)
    assert store.encounters() == []


def test_extend_keeps_records_and_their_keys(store):
    store.extend("game", 0, records(200)[:50])
    store.extend("game", 50, [])
    store.extend("game", 50, records(200)[50:])
    assert store.read("game", 0, 200) == log(200)
    assert [store.find("game", command_key(None, f"é{n}")) for n in (1, 50, 200, 201)] == [1, 50, 200, None]
    assert store.find("game", command_key("ann", "é1")) is None


def test_ids_and_notes_stay_text(store):
    id = "'; DROP TABLE records; -- %s \\ 竜"
    game = Encounter.start(SCENARIO, store, id)
    note = Note("a\r\nb\0\u2028\ufeff", id="\"'%s")
    commit = game.submit(note)
    assert store.encounters() == [id]
    assert Encounter.load(store, id).submit(note) == commit


def test_of_racing_appends_one_wins(store):
    played(store, 0)

    def race(n):
        won = []
        for version in range(1, 21):
            with suppress(VersionTaken):
                store.append("game", version, b'{"by":%d}\n' % n, None)
                won.append((version, n))
        return won

    winners = sorted(win for won in at_once(6, race) for win in won)
    assert [version for version, _ in winners] == list(range(1, 21))
    assert store.read("game", 1, 99) == b"".join(b'{"by":%d}\n' % n for _, n in winners)


def test_a_reopened_game_carries_on_and_remembers_its_command_ids(durable):
    with open_store(durable) as store:
        before = picture(played(store, 131))
    with open_store(durable, create=False) as store:
        game = Encounter.load(store)
        assert picture(game) == before
        assert (game.submit(command(2)).version, game.version) == (2, 131)
        with pytest.raises(Refused, match="another command"):
            game.submit(Note(id="é2"))
        play_to(game, 135).submit(Undo())
        assert game.submit(command(134)).version == 134
        assert audit(store).version == 136


def test_a_reader_follows_a_live_game_and_cannot_write(durable):
    with open_store(durable) as store:
        game = played(store, 3)
        with open_store(durable, readonly=True) as reader:
            follower = Encounter.load(reader)
            play_to(game, 8)
            assert follower.refresh()
            assert picture(follower) == picture(game)
            with pytest.raises(StoreError, match="reading only"):
                follower.submit(command(9))
        assert store.head("game") == 8


@pytest.mark.parametrize("options", [{"readonly": True}, {"create": False}])
def test_a_missing_store_is_not_made_unasked(durable, options):
    for _ in range(2):
        with pytest.raises(StoreError, match="There is no"):
            open_store(durable, **options)


def test_a_closed_store_says_so(durable):
    with open_store(durable) as store:
        game = played(store, 1)
    store.close()
    with pytest.raises(StoreError, match="closed"):
        game.submit(Note())


def test_a_page_ends_with_the_record_that_fills_it(store):
    game = played(store, 0)
    for _ in range(12):
        game.submit(Note(data={f"key{n}": "x" * 10_000 for n in range(15)}))
    assert store.page("game", 2, 12) == store.read("game", 2, 5)
    assert store.page("game", 11, 99) == store.read("game", 11, 12)
    assert Encounter.replay(store).at(3).version == 3
