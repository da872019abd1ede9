import os
import sqlite3
import stat
import subprocess
import time
from contextlib import closing
from pathlib import Path
from threading import Event, Thread

import pytest
from games import picture
from stores.logs import at_once, command, disk_full_at, log, play_to, played, records

from footfall.adapters.stores import open_store
from footfall.adapters.stores.sqlite import file as sqlite_file
from footfall.adapters.stores.sqlite.group_commit import GroupCommit
from footfall.core import DamagedLog, Encounter, StoreError, Unsupported
from footfall.events.records import command_key


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games #1 é%20.db"


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def fill(path, version):
    with open_store(path) as store:
        store.extend("game", 0, records(version))
        return picture(Encounter.load(store))


def test_it_is_a_synced_write_ahead_log_for_its_owner_alone(path):
    with open_store(path) as store:
        played(store, 1)
        assert store._writer.execute("PRAGMA synchronous").fetchone() == (2,)
        modes = [stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()]
        assert os.name == "nt" or modes == [0o600] * 3
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]


def test_a_reader_changes_nothing_and_leaves_nothing(path):
    fill(path, 130)
    before = path.read_bytes()
    with open_store(path, readonly=True) as store:
        assert Encounter.load(store).version == 130
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_store_that_cannot_be_written_can_be_read(path, monkeypatch):
    fill(path, 3)
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
    with open_store(path, readonly=True) as store:
        assert store.read("game", 0, 3) == log(3)
        assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("text", [b"x", b"my notes\n" * 200, None], ids=["a byte", "text", "a database"])
def test_a_foreign_file_is_refused_and_left_alone(path, text):
    path.write_bytes(text) if text else sql(path, "CREATE TABLE customers (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a Footfall store"):
        open_store(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_newer_format_is_refused_by_name(path):
    fill(path, 1)
    sql(path, "PRAGMA user_version = 2")
    with pytest.raises(Unsupported, match=r"format 2; .* format 1"):
        open_store(path)


def test_a_truncated_file_is_called_damaged(path):
    fill(path, 260)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(StoreError, match="is damaged"), open_store(path) as store:
        Encounter.replay(store)


@pytest.mark.parametrize("change", ["DELETE FROM records", "UPDATE records SET record = 7"])
def test_a_changed_row_is_named(path, change):
    fill(path, 130)
    sql(path, f"{change} WHERE place = (1 << 32) + 40")
    with open_store(path) as store, pytest.raises(DamagedLog, match="version 40"):
        Encounter.replay(store)


@pytest.mark.parametrize("garbage", ["x'0102'", "'text'", "7"])
def test_a_snapshot_damaged_on_disk_is_ignored(path, garbage):
    expected = fill(path, 260)
    sql(path, f"UPDATE snapshots SET snapshot = {garbage}")
    with open_store(path) as store:
        assert picture(Encounter.load(store)) == expected


def test_look_ups_take_as_many_steps_in_a_long_log_as_in_a_short_one(path):
    def steps(id):
        taken = []
        store._reader.set_progress_handler(lambda: taken.append(1), 1)
        (
            store.head(id),
            store.find(id, command_key(None, "unused")),
            store.snapshot(id, 128),
            store.read(id, 1, 5),
        )
        return len(taken)

    with open_store(path) as store:
        for id, last in ("short", 9), ("long", 260), ("last", 9):
            store.extend(id, 0, records(last, id))
        steps("last")
        assert steps("short") == steps("long") < 300


def test_a_full_disk_is_an_error_and_the_game_carries_on(path):
    with open_store(path) as store:
        game = played(store, 4)
        with (
            disk_full_at(path.with_suffix(".db-wal").stat().st_size + 20),
            pytest.raises(StoreError, match="Cannot write"),
        ):
            game.submit(command(5))
        assert (game.version, store.head("game")) == (4, 4)
        play_to(game, 6)
    with open_store(path) as store:
        assert store.read("game", 0, 9) == log(6)


def test_extend_is_all_or_nothing(path):
    many = records(260)
    with open_store(path) as store:
        with disk_full_at(len(log(260))), pytest.raises(StoreError, match="Cannot write"):
            store.extend("game", 0, many)
        assert store.encounters() == []


def test_a_store_held_by_another_program_is_an_error_and_can_still_be_read(path, monkeypatch):
    monkeypatch.setattr(sqlite_file, "PATIENCE", 0.05)
    with open_store(path) as store:
        game = played(store, 1)
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match="locked"):
                game.submit(command(2))
            assert store.read("game", 0, 9) == log(1)
        assert play_to(game, 2).version == 2


@pytest.mark.parametrize("fails", [False, True])
def test_writes_that_wait_share_one_commit_and_its_fate(fails):
    groups, busy, pause = [], Event(), Event()

    def commit(writes):
        groups.append(sorted(writes))
        if not busy.is_set():
            busy.set()
            while not appends._forming or len(appends._forming.writes) < 5:
                pause.wait(0.001)
        elif fails:
            raise StoreError("The disk is full.")
        return [write % 2 == 0 for write in writes]

    def submit(write):
        try:
            return appends.submit(write)
        except StoreError as error:
            return str(error)

    appends = GroupCommit(commit)
    first = Thread(target=submit, args=[9])
    first.start()
    busy.wait()
    assert at_once(5, submit) == (["The disk is full."] * 5 if fails else [True, False, True, False, True])
    first.join()
    assert groups == [[9], [0, 1, 2, 3, 4]]


def test_after_a_close_the_file_alone_holds_the_game_though_a_reader_follows(path):
    writer = open_store(path)
    played(writer, 5)
    with open_store(path, readonly=True) as follower:
        assert follower.head("game") == 5
        writer.close()
        subprocess.run(["cp", path, copy := path.with_name("copy.db")], check=True)
    with open_store(copy) as store:
        assert store.read("game", 0, 5) == log(5)


def replaced(file):
    time.sleep(0.02)  # Some file systems keep coarse times.
    file.with_name("copy").write_bytes(file.read_bytes())
    file.with_name("copy").replace(file)


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize(
    "mishap", [Path.unlink, lambda file: file.rename(file.with_name("elsewhere")), replaced]
)
def test_nothing_is_acknowledged_into_a_file_that_has_gone(path, suffix, mishap):
    with open_store(path) as store:
        game = played(store, 2)
        mishap(Path(f"{path}{suffix}"))
        with pytest.raises(StoreError, match="moved, replaced or deleted"):
            play_to(game, 3)


def test_it_asks_for_the_full_sync(path):
    with open_store(path) as store:
        assert store._writer.execute("PRAGMA fullfsync").fetchall() == [(1,)]


def test_closing_does_not_wait_long_for_another_programs_read(tmp_path):
    with open_store(tmp_path / "games.db") as store, closing(sqlite3.connect(tmp_path / "games.db")) as other:
        game = played(store, 1)
        other.executescript("BEGIN; SELECT count(*) FROM records")
        play_to(game, 2)
        closer = Thread(target=store.close)
        closer.start()
        closer.join(sqlite_file.PATIENCE / 2)
        assert not closer.is_alive()
    with open_store(tmp_path / "games.db") as store:
        assert store.head("game") == 2
