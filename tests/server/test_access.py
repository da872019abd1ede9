import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from server.serving import FORD, NOTE, SECRET, STATE, WALK, Client, fetch, hear, serving, turned_away

from footfall.adapters.server import HOST, SPECTATOR, Server, secret_in
from footfall.core import BadInput

HOSTS = {"do": "reveal", "who": "lurker"}
"""A command that only the host may give."""


def test_a_token_says_who_is_calling(table):
    seen = [table.client(who).get("seat")[1] for who in (HOST, SPECTATOR, "ann", "host", "зоя.x")]
    roles = [("host", None), ("spectator", None), ("seat", "ann"), ("seat", "host"), ("seat", "зоя.x")]
    assert [(each["role"], each["seat"]) for each in seen] == roles


def test_without_a_token_an_encounter_looks_like_any_other_id(table):
    real, unreal = Client(table.url), Client(table.url, id="nowhere")
    assert real.post(STATE) == unreal.post(STATE) and real.post(STATE)[0] == 401
    for route in ("seat", "frames", "picture", "tokens"):
        assert real.get(route) == unreal.get(route) == real.post(STATE)
    assert real.get("table") == unreal.get("table") and real.get("table")[0] == 200
    assert fetch(f"{table.url}/encounters")[0] == fetch(f"{table.url}/encounters", {})[0] == 401


def test_a_token_is_bound_to_its_encounter_role_and_secret(table):
    table.server.open("other", FORD)
    signature = table.server.token("ford", "ann").rpartition(".")[2]
    for token in (
        table.server.token("other", HOST),
        table.server.token(None, HOST),
        Server(secret=SECRET[::-1]).token("ford", HOST),
        f"host.{signature}",
        f"seat.{b'ben'.hex()}.{signature}",
        "host",
        "é",
    ):
        assert Client(table.url, token).post(STATE)[0] == 401
    assert fetch(f"{table.url}/encounters", token=table.server.token("ford", HOST))[0] == 401


def test_the_seat_never_comes_from_the_body(table):
    for who, request in [("ben", WALK), ("ben", WALK | {"by": "ann"}), (SPECTATOR, WALK), ("ann", HOSTS)]:
        assert table.client(who).post(request)[1]["code"] == "forbidden"
    assert table.client("ann").get("tokens")[0] == 403
    assert table.client("ann").play(WALK)["version"] == 1


def test_no_seed_or_hash_goes_out_even_to_the_host(table):
    host, game = table.client(HOST), table.server.open("ford").sync
    secrets, sent = [FORD.seed, game.hash], []
    with host.stream() as stream:
        for command in (WALK, NOTE):
            sent += [host.play(command), hear(stream)]
            secrets.append(game.hash)
        stream.send(json.dumps({"ask": "commits"}))
        sent += [hear(stream), host.play({"ask": "commits"}), host.state, host.get("frames")[1]]
    assert sent[4]["commits"][0]["command"] == WALK
    assert not [secret for secret in secrets if secret in json.dumps(sent)]


def test_a_hidden_creature_reaches_only_the_host(table):
    table.client(HOST).play({"do": "place", "who": "lurker", "to": [8, 4]})
    for who, sees in ((HOST, True), ("ann", False), (SPECTATOR, False)):
        client = table.client(who)
        with client.stream() as stream:
            for sent in (hear(stream), client.state, client.get("frames")[1]):
                assert ("lurker" in json.dumps(sent)) == sees


def test_a_browser_gives_its_token_in_the_first_message_and_no_log_holds_it(table, caplog):
    caplog.set_level(logging.INFO, "uvicorn")
    token = table.server.token("ford", "ann")
    table.client("ann").play(WALK)
    for query in ("", "login=1"):
        with Client(table.url).stream(query) as stream:
            stream.send(json.dumps({"token": token}))
            assert hear(stream)["version"] == 1
    assert "/encounters/ford/stream" in caplog.text and token not in caplog.text
    assert table.server.link("ford", "ann") == f"/encounters/ford/table#token={token}"


@pytest.mark.parametrize("first", ['{"token": "wrong"}', '{"token": null}', '{"ask": "state"}', "[" * 5000])
def test_a_stream_without_a_good_token_is_closed(table, first):
    with Client(table.url).stream() as stream:
        stream.send(first)
        assert turned_away(stream) == ("unauthorized", 4401)


def test_a_stream_that_never_logs_in_is_closed(table, monkeypatch):
    monkeypatch.setattr("footfall.adapters.server.streams.LOGIN_SECONDS", 0.05)
    with Client(table.url).stream() as stream:
        assert turned_away(stream) == ("unauthorized", 4401)


def by_cookie(connection, encounter):
    return {"ann": "ann", "gm": HOST, "nobody": ""}.get(connection.cookies.get("user"))


async def by_cookie_async(connection, encounter):
    return by_cookie(connection, encounter)


@pytest.mark.parametrize("hook", [by_cookie, by_cookie_async, lambda *call: by_cookie_async(*call)])
def test_the_hosts_own_hook_gives_the_seat(hook):
    with serving(secret=None, authenticate=hook) as table:
        ann = Client(table.url, cookie="user=ann")
        with ann.stream(origin=table.url) as stream:
            assert ann.play(WALK)["version"] == hear(stream)["version"] == 1
        assert Client(table.url, cookie="user=nobody").post(STATE)[0] == 401
        assert fetch(f"{table.url}/encounters", cookie="user=ann")[0] == 403
        assert fetch(f"{table.url}/encounters", cookie="user=gm")[1] == {
            "encounters": [{"id": "ford", "host": None}]
        }


def test_another_sites_page_cannot_use_the_cookie():
    with serving(authenticate=by_cookie, origins=["https://friend.test"]) as table:
        for origin in ("https://other.test", "null", "http://127.0.0.1"):
            lured = Client(table.url, cookie="user=ann", origin=origin)
            assert lured.post(WALK)[0] == 401
            with lured.stream() as stream:
                stream.send('{"token": "anything"}')
                assert turned_away(stream) == ("unauthorized", 4401)
        assert Client(table.url, cookie="user=ann", origin="https://friend.test").play(WALK)["version"] == 1


def test_a_links_token_outranks_the_cookie():
    with (
        serving(authenticate=by_cookie) as table,
        Client(table.url, cookie="user=gm").stream("login=1") as stream,
    ):
        stream.send(json.dumps({"token": table.server.token("ford", "ann")}))
        stream.send(json.dumps(HOSTS))
        assert hear(stream)["code"] == "forbidden"


def test_a_hook_gets_a_first_messages_token_as_a_header():
    def by_header(connection, encounter):
        return (
            "ann" if (connection.headers.get("authorization"), encounter) == ("Bearer own", "ford") else None
        )

    with serving(authenticate=by_header) as table, Client(table.url).stream() as stream:
        stream.send('{"token": "own"}')
        stream.send(json.dumps(STATE))
        assert hear(stream)["ok"]


def test_a_server_is_never_open_or_weakly_locked():
    for options in ({}, {"secret": "hunter2"}, {"secret": ""}):
        with pytest.raises(BadInput, match="secret"):
            Server(**options)


def test_a_secret_file_is_made_once_and_for_its_owner_alone(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        (secret,) = set(threads.map(secret_in, [tmp_path / "secret"] * 8))
    assert len(secret) >= 32 and secret != secret_in(tmp_path / "other")
    assert os.name == "nt" or (tmp_path / "secret").stat().st_mode & 0o077 == 0
