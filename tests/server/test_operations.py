"""Revoking a link, health and metrics."""

import json
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from server.serving import (
    FLEE,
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
from websockets.exceptions import ConnectionClosed

from footfall.adapters.server import HOST, SPECTATOR, Server
from footfall.adapters.server.tokens import Claim
from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import MemoryStore, audit


def revoke(table, whose, by=HOST):
    return fetch(f"{table.url}/revocations/ford", whose, table.server.token("ford", by))


def until_closed(stream):
    heard = []
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            heard.append(hear(stream))
    return heard, closed.value.rcvd.code


def test_a_revoked_link_is_shut_out_everywhere_and_its_replacement_works(table):
    old, ben = table.client("ann"), table.client("ben")
    with old.stream() as stream, ben.stream() as other:
        old.play(WALK)
        assert hear(stream)["version"] == 1
        status, answer = revoke(table, {"seat": "ann"})
        table.client(HOST).play(NOTE)
        (last,), code = until_closed(stream)
        assert (status, last["code"], code) == (200, "unauthorized", 4401) and "revoked" in last["message"]
        assert hear(other, 3)[1] == {"version": 2, "events": []}
    assert {old.post(FLEE)[0], old.post(STATE)[0], old.get("frames")[0], old.get("seat")[0]} == {401}
    with old.stream() as stream:
        assert turned_away(stream) == ("unauthorized", 4401)
    assert answer["token"] == table.server.token("ford", "ann")
    assert answer["token"] == table.client(HOST).get("tokens")[1]["seats"]["ann"]
    new = Client(table.url, answer["token"])
    assert new.play(FLEE | {"expect": 1}) and new.get("seat")[1] == {"role": "seat", "seat": "ann"}


@pytest.mark.parametrize("who", ["ann", SPECTATOR, HOST])
def test_no_undo_brings_a_link_back_and_each_reissue_can_be_revoked(table, who):
    clients = []
    for _ in range(3):
        clients.append(table.client(who))
        table.client(HOST).play(WALK)
        table.server.revoke("ford", who)
        table.client(HOST).play({"do": "undo"})
    assert [client.post(STATE)[0] for client in (*clients, table.client(who))] == [401, 401, 401, 200]


@pytest.mark.parametrize("name", ["games.db", "log.jsonl", "postgres"])
def test_a_revocation_outlasts_a_restart_and_a_copy_and_audits(tmp_path, request, name):
    location = request.getfixturevalue("postgres_url") if name == "postgres" else tmp_path / name
    with open_store(location) as store, serving(store) as table:
        old, new = table.server.token("ford", "ann"), table.server.revoke("ford", "ann")
    with open_store(location) as store:
        copy_encounter(store, backup := MemoryStore(), "ford")
        for kept in (store, backup):
            with serving(kept) as table:
                assert [Client(table.url, token).post(STATE)[0] for token in (old, new)] == [401, 200]
        assert audit(store, "ford")


def test_a_revocation_by_another_worker_holds_at_once_and_closes_streams(tmp_path):
    path = tmp_path / "games.db"
    with (
        open_store(path) as one,
        open_store(path) as two,
        serving(one) as table,
        Server(two, secret=SECRET) as other,
    ):
        ann = table.client("ann")
        with ann.stream("patches=1") as stream:
            hear(stream)
            other.revoke("ford", "ann")
            assert ann.post(WALK)[0] == 401
            assert turned_away(stream) == ("unauthorized", 4401)


def test_only_the_host_revokes(table):
    assert revoke(table, {"seat": "ann"}, by="ben")[0] == 403
    for mistake in ({}, {"role": "host", "seat": "ann"}, {"seat": ""}, {"who": "ann"}, b"{"):
        assert revoke(table, mistake)[0] == 400
    assert table.client("ann").state["version"] == 0
    with table.client("ann").stream() as stream:
        table.client("ben").play(NOTE | {"id": Claim("seat", "ann").revocation})
        assert table.client("ann").play(WALK) and [push["version"] for push in hear(stream, 2)] == [1, 2]
    spectator = table.client(SPECTATOR)
    assert revoke(table, {"role": "spectator"})[0] == 200 and spectator.post(STATE)[0] == 401


def test_a_token_of_release_0_1_0_opens_its_game_and_no_later_one_with_that_id(tmp_path):
    with open_store(tmp_path / "games.db") as store, serving(store) as table:
        with open_store(Path(__file__).parents[1] / "fixtures/format-1/unbound.jsonl", readonly=True) as old:
            copy_encounter(old, store)
        token = table.server.token("unbound", "ann")
        assert token == "seat.616e6e.af867f46c9de7a870bf657da0af1ddb8"
        assert table.server.token("unbound", HOST) == "host.a472da6ba106b5875787eb7c447dd45e"
        Client(table.url, token, "unbound").play(NOTE)
        table.server.delete("unbound")
        table.server.open("unbound", FORD)
        assert Client(table.url, token, "unbound").post(STATE)[0] == 401


def test_health_follows_the_store(tmp_path):
    with open_store(tmp_path / "games.db") as store, serving(store) as table:
        assert fetch(f"{table.url}/health") == (200, {"ok": True})
        store.close()
        status, answer = fetch(f"{table.url}/health")
        assert (status, answer["code"]) == (503, "unavailable") and "games.db" not in json.dumps(answer)


def test_metrics_count_what_happened_and_need_the_servers_token(table):
    def samples():
        text = fetch(url, token=table.server.token(None, SPECTATOR))[1].decode()
        assert "ford" not in text
        families = text_string_to_metric_families(text)
        return {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}

    url, ann = f"{table.url}/metrics", table.client("ann")
    assert fetch(url)[0] == fetch(url, token=table.server.token("ford", HOST))[0] == 401
    assert fetch(f"{table.url}/encounters", token=table.server.token(None, SPECTATOR))[0] == 403
    with ann.stream() as stream:
        for request in (FLEE, WALK, STATE, STATE, {"do": "dance"}):
            ann.post(request)
        hear(stream)
        expected = {
            ("footfall_answer_seconds_count", "act", "ok"): 1,
            ("footfall_answer_seconds_count", "move", "no_movement"): 1,
            ("footfall_answer_seconds_count", "ok", "state"): 2,
            ("footfall_answer_seconds_count", "invalid", "unreadable"): 1,
            ("footfall_rejections_total", "unauthorized"): 2,
            ("footfall_streams",): 1,
            ("footfall_games",): 1,
        }
        assert expected.items() <= samples().items()
    eventually(lambda: samples()["footfall_streams",] == 0)
