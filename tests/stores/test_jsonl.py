import errno
import os
import stat
from codecs import BOM_UTF8
from io import FileIO

import pytest
from stores.logs import SCENARIO, command, disk_full_at, log, play_to, played, records

from footfall.adapters.stores import jsonl, open_store
from footfall.adapters.stores.lines import Lines
from footfall.core import DamagedLog, Encounter, StoreError, Unsupported, audit


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def test_the_file_is_the_log_for_its_owner_alone_with_nothing_beside_it(path):
    with open_store(path) as store:
        assert not path.exists()
        played(store, 5)
        assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == log(5)
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_each_record_is_synced_whole_and_a_new_file_s_folder_too(path, monkeypatch):
    synced = []
    monkeypatch.setattr(jsonl, "sync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
    monkeypatch.setattr(jsonl, "sync_folder", synced.append)
    with open_store(path) as store:
        played(store, 2)
    assert synced == [len(log(0)), path.parent, len(log(1)), len(log(2))]


def test_a_log_holds_one_game(path):
    with open_store(path) as store:
        played(store, 2)
        with pytest.raises(StoreError, match="already holds 'game'"):
            Encounter.start(SCENARIO, store, "another")
    assert path.read_bytes() == log(2)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_a_second_writer_is_refused_by_any_path_until_the_first_is_done(path, link):
    other = path.with_name("other.jsonl") if link else path
    with open_store(path) as store:
        played(store, 1)
        if link:
            link(path, other)
        with pytest.raises(StoreError, match="Another writer"):
            open_store(other)
    with open_store(other) as store:
        assert play_to(Encounter.load(store), 2).version == 2


def test_of_two_writers_that_found_no_file_the_later_overwrites_nothing(path):
    with open_store(path) as later:
        with open_store(path) as store:
            played(store, 2)
            with pytest.raises(StoreError, match="Another writer"):
                played(later, 0)
        with pytest.raises(StoreError, match="already holds"):
            played(later, 0)
    assert path.read_bytes() == log(2)


@pytest.mark.parametrize("padding", [b"", b"\0" * 50])
def test_a_line_torn_anywhere_loses_only_its_command_and_is_cut_by_the_next(path, padding):
    for kept in range(len(records(2)[2]) - 1):
        torn = log(1) + records(2)[2][:kept] + padding
        path.write_bytes(torn)
        with open_store(path) as store:
            game = Encounter.load(store)
            assert (game.version, path.read_bytes()) == (1, torn)
            game.submit(command(2))
        assert path.read_bytes() == log(2)
    aside = path.with_name("game.jsonl.torn").read_bytes().splitlines()
    assert aside[-1] == torn.removeprefix(log(1))


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
@pytest.mark.parametrize("size", [len(log(60)) - len(log(58)), 512, 1000, 4096])
def test_a_tail_that_could_hide_several_commits_is_damage(path, size, filler):
    path.write_bytes(damaged := log(60)[:-size] + filler * size)
    lost = log(60)[:-size].count(b"\n")
    with open_store(path) as store:
        with pytest.raises(DamagedLog, match=f"version {lost}"):
            Encounter.load(store)
        assert (audit(store).verdict, audit(store).version) == ("unsound", lost)
        assert Encounter.replay(store, version=lost - 1).version == lost - 1
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("tail", [b"my own notes", b'{"version":9,"command"'])
def test_a_tail_that_no_append_would_have_left_is_damage(path, tail):
    path.write_bytes(log(2) + tail)
    with open_store(path) as store, pytest.raises(DamagedLog, match="line 4"):
        Encounter.load(store)


def test_a_forked_child_does_not_hold_the_lock(path):
    reader, writer = os.pipe()
    with open_store(path) as store:
        played(store, 1)
        if not (child := os.fork()):
            os.read(reader, 1)
            os._exit(0)
    try:
        with open_store(path) as store:
            assert store.head("game") == 1
    finally:
        os.write(writer, b".")
        os.waitpid(child, 0)


def test_a_folder_that_cannot_be_synced_takes_a_log_all_the_same(path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", refuse)
    with open_store(path) as store:
        played(store, 1)
    assert path.read_bytes() == log(1)


def test_the_full_sync_is_used_where_there_is_one(path, monkeypatch):
    fcntl, calls = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, call: calls.append(call))
    with open_store(path) as store:
        played(store, 2)
    assert calls == [51] * 3


@pytest.mark.parametrize("kept", [0, 30, -9])
def test_a_game_whose_header_was_torn_starts_again(path, kept):
    path.write_bytes(log(0)[:kept])
    with open_store(path) as store:
        played(store, 1)
    assert path.read_bytes() == log(1)


SAVED = {
    "CRLF": lambda log: log.replace(b"\n", b"\r\n"),
    "CRLF twice": lambda log: log.replace(b"\n", b"\r\r\n"),
    "BOM": lambda log: BOM_UTF8 + log,
    "blank lines": lambda log: log + b"\n \n\r\n\t",
    "no last newline": lambda log: log[:-1],
    "all of them": lambda log: BOM_UTF8 + log.replace(b"\n", b"\r\n")[:-1],
}


@pytest.mark.parametrize("last", [0, 130])
@pytest.mark.parametrize("how", SAVED)
def test_a_log_as_editors_save_it_is_whole_and_carries_on(path, how, last):
    path.write_bytes(saved := SAVED[how](log(last)))
    with open_store(path) as store:
        assert store.read("game", 0, 999) == log(last)
        assert audit(store, "game").verdict == "sound"
        assert path.read_bytes() == saved
        play_to(Encounter.load(store), last + 2)
        assert store.read("game", last, 999) == b"".join(records(last + 2)[last:])
    with open_store(path, readonly=True) as store:
        assert store.read("game", 0, 999) == log(last + 2)


DAMAGE = {
    "changed": lambda line: line.replace(b"ada", b"eve"),
    "cut": lambda line: line[:40] + b"\n",
    "joined to the next": lambda line: line[:-1] + b"x",
    "after a blank line": lambda line: b"\n" + line,
    "not text": lambda line: line[:30] + b"\xff\0" + line[32:],
}


@pytest.mark.parametrize("version", [0, 4, 128, 131])
@pytest.mark.parametrize("how", DAMAGE)
def test_damage_names_its_line_and_the_file_is_left_alone(path, how, version):
    lines = list(records(131))
    lines[version] = DAMAGE[how](lines[version])
    path.write_bytes(damaged := b"".join(lines))
    with open_store(path) as store:
        with pytest.raises(DamagedLog, match=f"line {version + 1} "):
            Encounter.open(store, "game", SCENARIO)
        assert (audit(store).verdict, audit(store).version) == ("unsound", version)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    "text",
    [
        b"x",
        b"{",
        b"my notes",
        b"\0" * 9,
        b'{"format":1,"size',
        b"a\nb\n",
        b'{"a": 1}',
        b'{"a": 1}\n{"a"',
        log(2).decode().encode("utf-16"),
    ],
    ids=lambda text: repr(text[:9]),
)
def test_a_file_that_is_not_a_log_is_never_overwritten(path, text):
    path.write_bytes(text)
    with pytest.raises(StoreError, match="not a Footfall log"):
        open_store(path)
    assert path.read_bytes() == text


def test_a_newer_format_is_refused_by_name(path):
    path.write_bytes(b'{"format":99,"world":{}}\n')
    with open_store(path) as store, pytest.raises(Unsupported, match="format 99"):
        Encounter.open(store, "game", SCENARIO)


def test_a_full_disk_leaves_no_half_line_and_the_game_carries_on(path):
    with open_store(path) as store:
        game = played(store, 4)
        with disk_full_at(len(log(4)) + 20), pytest.raises(StoreError, match="Cannot write to"):
            game.submit(command(5))
        assert (game.version, path.read_bytes()) == (4, log(4))
        play_to(game, 6)
    assert path.read_bytes() == log(6)


def test_a_line_that_fails_to_sync_is_taken_back(path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    with open_store(path) as store:
        game = played(store, 4)
        with monkeypatch.context() as faulty, pytest.raises(StoreError, match="Cannot write to"):
            faulty.setattr(jsonl, "sync", fail)
            game.submit(command(5))
        assert path.read_bytes() == log(4)
        play_to(game, 6)
    assert path.read_bytes() == log(6)


@pytest.mark.parametrize("change", ["deleted", "replaced", "added to"])
def test_no_command_is_acknowledged_into_a_file_that_was_changed_meanwhile(path, change):
    with open_store(path) as store:
        game = played(store, 2)
        if change != "added to":
            path.unlink()
        if change != "deleted":
            path.write_bytes(log(3 if change == "added to" else 2))
        with pytest.raises(StoreError, match=r"game\.jsonl"):
            game.submit(command(3))


def test_a_reader_waits_for_a_line_to_be_whole(path):
    path.write_bytes(log(3)[:-20])
    with open_store(path, readonly=True) as reader:
        assert reader.head("game") == 2
        path.write_bytes(log(4))
        assert reader.read("game", 0, 9) == log(4)


@pytest.mark.parametrize("mark", [b"", BOM_UTF8])
def test_a_reader_does_without_the_byte_that_a_windows_writer_locks(path, mark):
    class Locked(FileIO):
        def read(self, size):
            if not self.tell():
                raise PermissionError
            return super().read(size)

    path.write_bytes(mark + log(2))
    with Locked(path) as file:
        lines = Lines(file)
        lines.scan(path.stat().st_size)
        assert lines.read(0, 2) == log(2)
