"""Deleting and archiving a served game."""

from time import sleep

import pytest
from server.serving import (
    FORD,
    NOTE,
    SECRET,
    STATE,
    WALK,
    Client,
    eventually,
    fetch,
    hear,
    serving,
    turned_away,
)
from stores.test_removing import FirstProtocol

from footfall.adapters.server import HOST, SPECTATOR, Server, Timeouts
from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import Encounter, MemoryStore

GIF = "image/gif", b"GIF89a"


@pytest.fixture(params=["memory", "log.jsonl", "games.db", "postgres"])
def store(request, tmp_path):
    name = request.param
    place = request.getfixturevalue("postgres_url") if name == "postgres" else tmp_path / name
    with open_store(None if name == "memory" else place) as store:
        yield store


def manage(table, what, token=None, id="ford"):
    token = token or table.server.token(None, HOST)
    if what == "delete":
        return fetch(f"{table.url}/encounters/{id}", token=token, method="DELETE")[0]
    return fetch(f"{table.url}/{what}/{id}", "", token)[0]


def listing(table):
    listed = fetch(f"{table.url}/encounters", token=table.server.token(None, HOST))[1]
    return [each["id"] for each in listed["encounters"]], listed.get("archived")


@pytest.mark.parametrize("what", ["delete", "archive", "unarchive"])
def test_only_the_servers_host_may(table, what):
    token = table.server.token
    assert manage(table, what, token("ford", HOST)) == manage(table, what, token("ford", "ann")) == 401
    assert (manage(table, what, token(None, SPECTATOR)), manage(table, what, id="frod")) == (403, 404)
    assert listing(table) == (["ford"], None)


def test_an_archived_game_comes_back_with_its_links_ids_and_picture(store):
    with serving(store) as table:
        table.server.open("ford", picture=GIF)
        ann = table.client("ann")
        with ann.stream() as stream:
            ann.play(WALK | {"id": "first"})
            assert hear(stream)["version"] == 1 and manage(table, "archive") == 200
            assert turned_away(stream) == ("not_found", 4404)
        assert {ann.post(NOTE)[0], ann.post(STATE)[0], ann.get("picture")[0]} == {404}
        assert listing(table) == ([], ["ford"]) and manage(table, "unarchive") == 200
        assert ann.play(NOTE, WALK | {"id": "first"})["version"] == 1 and ann.get("picture")[1] == GIF[1]


@pytest.mark.parametrize("behind_its_back", [False, True])
def test_the_next_game_with_an_id_has_nothing_of_the_last(store, behind_its_back):
    with serving(store) as table:
        table.server.open("ford", picture=GIF)
        old, host = table.client("ann"), table.client(HOST)
        old.play(WALK | {"id": "first"})
        with old.stream("since=1") as stream:
            old.play(STATE)
            stream.send('{"ask": "receipt"}')
            assert hear(stream)["ok"]
            if behind_its_back:
                store.delete("ford")
            else:
                assert manage(table, "delete") == 200 and old.post(STATE)[0] == 404
            Encounter.start(FORD, store, "ford")  # Even the seed is the same.
            assert {old.post(NOTE)[0], old.post(STATE)[0], old.get("frames")[0], host.get("tokens")[0]} == {
                401
            }
            assert turned_away(stream) == ("not_found", 4404)
        with old.stream() as stream:
            assert turned_away(stream) == ("unauthorized", 4401)
        new = table.client("ann")
        assert new.play(NOTE | {"id": "first"})["version"] == 1 and new.get("picture")[0] == 404


@pytest.mark.parametrize("what", ["delete", "archive"])
def test_an_idle_stream_hears_of_what_was_done_elsewhere(store, what):
    with serving(store) as table, table.client("ann").stream() as stream:
        table.client("ann").play(WALK)
        assert hear(stream)["version"] == 1
        getattr(store, what)("ford")
        assert turned_away(stream) == ("not_found", 4404)


def test_a_caller_from_the_hook_is_answered_by_the_new_game_at_once():
    with serving(store := MemoryStore(), authenticate=lambda *_: "ann") as table:
        (ann := Client(table.url)).play(WALK)
        store.delete("ford")
        Encounter.start(FORD, store, "ford")
        assert ann.state["version"] == 0


def test_a_games_links_open_its_restored_backup_and_one_made_early_opens_it_too(tmp_path):
    with open_store(tmp_path / "games.db") as store:
        early = Server(store, secret=SECRET).token("ford", "ann")
        with serving(store) as table:
            ann = table.client("ann")
            Client(table.url, early).play(WALK)
            copy_encounter(store, backup := MemoryStore())
            ann.play(NOTE)
            table.server.delete("ford")
            copy_encounter(backup, store)
            assert ann.state["version"] == 1
            table.server.revoke("ford", "ann")
            assert Client(table.url, early).post(STATE)[0] == 401


def test_a_clock_stops_with_its_game_and_times_no_other(caplog):
    with Server(store := MemoryStore(), secret=SECRET, timeouts=Timeouts(turn=0.3), idle=0.01) as server:
        for id in "archived", "replaced":
            server.open(id, FORD)
        store.archive("archived")
        store.delete("replaced")
        Encounter.start(FORD, store, "replaced")
        sleep(1.2)
        assert (store.head("archived"), store.head("replaced")) == (0, 0)
        server.unarchive("archived")
        eventually(lambda: store.head("archived"))
    assert not caplog.records


def test_a_store_that_cannot_remove_is_served_and_says_so():
    with serving(FirstProtocol()) as table:
        assert manage(table, "delete") == manage(table, "archive") == 400
        assert table.client("ann").play(WALK)["version"] == 1
