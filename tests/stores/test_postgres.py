import socket
import sys
import traceback
from contextlib import suppress
from queue import SimpleQueue
from select import select
from threading import Thread

import pytest
from postgres import PASSWORD, pooled, server, sql
from stores.logs import at_once, command, log, play_to, played, records

from footfall.adapters.stores import open_store, shown
from footfall.adapters.stores.postgres.pool import SIZE
from footfall.core import Note, StoreError, Unsupported

OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'footfall'"


@pytest.fixture
def url(place):
    return place("postgres")


def drop_connections(url):
    assert sql(url, f"SELECT pg_terminate_backend(pid, 10000) {OURS}")


class Relay:
    """Stands between a store and the server, and can cut the line just as a commit is answered."""

    def __init__(self):
        self.listener, self.cuts = socket.create_server(("127.0.0.1", 0)), 0
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                with client, socket.create_connection(("127.0.0.1", server().port)) as database:
                    self._pass(client, database)

    def _pass(self, client, database):
        while data := (source := select([client, database], [], [])[0][0]).recv(1 << 16):
            if source is database and self.cuts and b"pg_notify" in data:
                self.cuts -= 1
                return
            (client if source is database else database).sendall(data)


def test_a_dropped_connection_is_replaced_unnoticed(url):
    with open_store(url) as store:
        game = played(store, 2)
        drop_connections(url)
        play_to(game, 4)
        assert store.read("game", 0, 9) == log(4)


def test_a_commit_whose_answer_was_lost_is_stored_once(url):
    relay = Relay()
    relayed = url.replace(f":{server().port}/", f":{relay.listener.getsockname()[1]}/")
    with relay.listener, open_store(relayed) as store:
        game = played(store, 1)
        relay.cuts = 1
        assert game.submit(Note("once")).version == 2
        assert (relay.cuts, store.head("game")) == (0, 2)


def test_a_crash_of_the_server_is_a_clear_error_and_the_game_carries_on(url):
    with open_store(url) as store:
        game = played(store, 4)
        server().stop()
        try:
            with pytest.raises(StoreError, match="Cannot reach the PostgreSQL database games"):
                game.submit(Note())
        finally:
            server().start()
        assert game.version == 4
        play_to(game, 6)
        assert store.read("game", 0, 9) == log(6)


def test_a_write_that_the_server_refuses_is_a_clear_error_and_the_game_carries_on(url):
    with open_store(url) as store:
        game = played(store, 4)
        sql(url, "ALTER TABLE footfall_records ADD CONSTRAINT no_room CHECK (version < 5)")
        with pytest.raises(StoreError, match=r"Cannot write to .*no_room"):
            game.submit(command(5))
        sql(url, "ALTER TABLE footfall_records DROP CONSTRAINT no_room")
        play_to(game, 6)
        assert store.read("game", 0, 9) == log(6)


def test_extend_is_all_or_nothing(url):
    with open_store(url) as store:
        sql(url, "ALTER TABLE footfall_records ADD CHECK (version < 5)")
        with pytest.raises(StoreError, match="Cannot write"):
            store.extend("game", 0, records(9))
        assert store.encounters() == []


def test_commits_are_synced_whatever_the_default_and_after_a_snapshot(url):
    with open_store(f"{url}?options=-csynchronous_commit%3Doff") as store:
        store.save_snapshot("game", 128, b"state")
        assert store._value("SHOW synchronous_commit") == "on"


def test_many_threads_share_a_few_connections(url):
    with open_store(url) as store:
        at_once(SIZE * 3, lambda n: played(store, 2, str(n)))
        assert 1 <= len(sql(url, f"SELECT pid {OURS}")) <= SIZE


def test_a_watch_hears_each_append_and_of_any_gap_until_it_is_stopped(url):
    heard = SimpleQueue()

    def hear(*news):
        heard.put(news)
        raise RuntimeError("A callback's error does not end the watch.")

    with open_store(url) as store, open_store(url, readonly=True) as watcher:
        stop = watcher.watch(hear)
        game = played(store, 1, "the ford")
        store.extend("game", 0, records(5))
        assert [heard.get(timeout=30) for _ in range(3)] == [("the ford", 0), ("the ford", 1), ("game", 5)]
        drop_connections(url)
        assert heard.get(timeout=30) == (None, -1)
        play_to(game, 2)
        assert heard.get(timeout=30) == ("the ford", 2)
        stop()
        play_to(game, 3)
        assert heard.empty()


def test_a_newer_format_is_refused_by_name(url):
    open_store(url).close()
    sql(url, "UPDATE footfall_format SET format = 2")
    with pytest.raises(Unsupported, match=r"format 2; .* format 1"):
        open_store(url)


@pytest.mark.parametrize("password", ["hush", "hush@hush", "hush/hush", "hush%zz", "hush?hush", "hush/?hush"])
def test_no_message_holds_the_password(password):
    url = server().url("postgres").replace(PASSWORD, password)
    for location in url, url.replace("postgresql", "mysql"), url.replace("//", "/"), f"password={password}":
        with pytest.raises(StoreError) as raised:
            open_store(location)
        assert "hush" not in "".join(traceback.format_exception(raised.value)) + shown(location)


def test_without_psycopg_the_extra_is_named(url, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    for name in [name for name in sys.modules if name.startswith("footfall.adapters.stores.postgres")]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(StoreError, match="`postgres` extra"):
        open_store(url)


def test_behind_a_pooler_it_plays_is_heard_and_leaves_the_session_as_it_was(url):
    database = url.rpartition("/")[2]
    sql(url, f"ALTER DATABASE {database} SET synchronous_commit = off")
    heard = SimpleQueue()
    with pooled(url) as through, open_store(through) as one, open_store(through) as other:
        other.watch(lambda *append: heard.put(append))
        at_once(2, lambda n: played((one, other)[n], 20, f"game{n}"))
        while heard.get(timeout=30) != ("game0", 20):
            pass
        assert other.read("game0", 0, 20) == log(20, "game0")
        assert one._value("SELECT current_setting('synchronous_commit')") == "on"
        assert sql(through, "SHOW synchronous_commit") == [("off",)]
        assert sql(through, "SELECT name FROM pg_prepared_statements") == []


def test_it_writes_again_once_the_database_is_no_longer_read_only(url):
    database, admin = url.rpartition("/")[2], server().url("postgres")
    with open_store(url) as store:
        game = played(store, 1)
        sql(admin, f"ALTER DATABASE {database} SET default_transaction_read_only = on")
        drop_connections(url)
        with pytest.raises(StoreError, match="read-only"):
            game.submit(command(2))
        assert store.head("game") == 1
        sql(admin, f"ALTER DATABASE {database} RESET default_transaction_read_only")
        assert game.submit(command(2)).version == 2


def test_it_does_not_wait_for_a_lock_for_ever(url):
    with open_store(url) as store:
        assert store._value("SELECT current_setting('lock_timeout')") == "10s"


def test_a_watch_hears_only_its_own_schema(url):
    sql(url, "CREATE SCHEMA other")
    heard = SimpleQueue()
    with open_store(url) as ours, open_store(f"{url}?options=-csearch_path%3Dother") as theirs:
        ours.watch(lambda *append: heard.put(append))
        played(theirs, 0, "theirs")
        played(ours, 0, "ours")
        assert heard.get(timeout=30) == ("ours", 0)


def test_an_unknown_option_is_named(url):
    with pytest.raises(StoreError, match=r"'ssl_mode'.*'sslmode'") as raised:
        open_store(f"{url}?ssl_mode=require")
    assert PASSWORD not in str(raised.value)
