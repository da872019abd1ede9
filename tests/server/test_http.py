import gc
import json
import socket
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient
from server.serving import (
    FORD,
    NOTE,
    PATIENCE,
    SECRET,
    STATE,
    WALK,
    Client,
    FailingStore,
    eventually,
    fetch,
    hear,
    serving,
)

from footfall.adapters.aio import workers
from footfall.adapters.server import HOST, Server
from footfall.core import Encounter, MemoryStore
from footfall.events import limits

DUEL = {
    "map": {"size": [4, 4]},
    "creatures": [{"id": "ilsa", "at": [0, 0], "speeds": {"walk": 6}, "controller": "ann"}],
}


def create(table, body):
    return fetch(f"{table.url}/encounters", body, table.server.token(None, HOST))


def test_answers_are_those_of_the_protocol(table):
    seat = Encounter.start(FORD).seat("ann")
    for request in (WALK, WALK, STATE, {"ask": "reachable", "who": "ilsa"}, {"do": "dance"}):
        assert table.client("ann").post(request) == (200, json.loads(seat.handle(json.dumps(request))))
    for raw in (b"", b"\xff", b"[" * 100_000):
        assert table.client("ann").post(raw) == (200, json.loads(seat.handle(raw)))


@pytest.mark.parametrize("id", ["duel", "a/b ?#%2F<é>", "x/seat", None])
def test_the_host_creates_and_lists_encounters(table, id):
    status, made = create(table, {"id": id, "scenario": DUEL})
    assert status == 201 and made["id"] == (id or made["id"])
    assert Client(table.url, made["seats"]["ann"], made["id"]).play(WALK)["version"] == 1
    assert Client(table.url, made["host"], made["id"]).get("tokens") == (200, made)
    assert {"id": made["id"], "host": made["host"]} in create(table, None)[1]["encounters"]


def test_an_encounter_is_never_overwritten(table):
    assert create(table, {"id": "ford", "scenario": DUEL})[0] == 409
    assert "orc" in table.client(HOST).state["creatures"]


def test_a_request_names_no_file(table, tmp_path):
    (tmp_path / "cave.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    (tmp_path / "house.toml").write_text('extends = "unbound"')
    for key, name in (("map", "cave.map"), ("rules", "house.toml")):
        answers = []
        for path in (tmp_path / name, tmp_path / "missing" / name):
            named = {"file": str(path)} if key == "map" else str(path)
            status, answer = create(table, {"scenario": DUEL | {key: named}})
            answers.append((status, answer["message"].replace(str(path), "")))
        assert answers[0] == answers[1] and answers[0][0] == 400


@pytest.mark.parametrize(
    "body", [b"", b"\xff", b"[" * 50_000, {}, {"scenario": {}}, {"scenario": DUEL, "id": ".."}]
)
def test_a_bad_scenario_is_a_clear_error(table, body):
    status, answer = create(table, body)
    assert (status, answer["code"]) == (400, "invalid") and answer["message"]


def test_an_unknown_encounter_names_no_other(table):
    status, answer = table.client("ann", "fort").post(STATE)
    assert status == 404 and "ford" not in answer["message"]


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + b" " * (limits.REQUEST_BYTES + 1),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_request_is_refused_before_it_ends(table, rest):
    token = table.server.token("ford", "ann")
    with socket.create_connection(("127.0.0.1", urlsplit(table.url).port), PATIENCE) as connection:
        connection.sendall(
            f"POST /encounters/ford HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n".encode()
        )
        connection.sendall(rest)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_the_picture_is_served(table):
    assert table.client("ann").get("picture")[0] == 404
    table.server.open("ford", picture=("image/png", b"\x89PNG"))
    assert table.client("ann").get("picture") == (200, b"\x89PNG")


@pytest.mark.parametrize("since", ["1", "-1", "x", "9" * 5000])
def test_frames_need_a_version_that_exists(table, since):
    assert table.client("ann").get(f"frames?since={since}")[0] == 400


def test_a_failing_store_is_a_clear_error_and_the_game_carries_on(caplog):
    with serving(store := FailingStore()) as table, table.client("ben").stream() as stream:
        store.broken = True
        for who in ("ann", HOST):
            status, answer = table.client(who).post(WALK)
            assert (status, answer["code"]) == (503, "unavailable") and "/private" not in answer["message"]
        assert "the disk is full" in caplog.text
        store.broken = False
        assert table.client("ann").play(WALK)["version"] == hear(stream)["version"] == 1


def test_work_that_takes_long_holds_up_no_other_game_or_seat(monkeypatch):
    monkeypatch.setattr(workers, "THREADS", 3)
    monkeypatch.setattr(workers, "_POOL", workers._ThreadPool())
    stuck, freed = Event(), Event()

    class Slow(MemoryStore):
        def append(self, encounter, version, *record):
            if encounter == "ford" and version:
                stuck.set()
                assert freed.wait(PATIENCE)
            super().append(encounter, version, *record)

    with serving(Slow()) as table, ThreadPoolExecutor(20) as threads:
        table.server.open("other", FORD)
        waiting = [threads.submit(table.client(HOST).play, NOTE) for _ in range(20)]
        assert stuck.wait(PATIENCE)
        assert table.client("ann", "other").play(WALK, STATE)["state"]["version"] == 1
        assert table.client("ann").state["version"] == 0
        freed.set()
        assert sorted(each.result()["version"] for each in waiting) == list(range(1, 21))


def test_an_idle_encounter_leaves_memory_unless_it_is_streamed():
    with serving(idle=0.05) as table:
        table.server.open("watched", FORD)
        with table.client(HOST, "watched").stream() as stream:
            stream.send(json.dumps(STATE))
            hear(stream)
            watched = weakref.ref(table.server.open("watched").sync)
            table.client("ann").play(WALK)
            idle = weakref.ref(table.server.open("ford").sync)
            eventually(lambda: gc.collect() >= 0 and idle() is None)
            assert watched() is not None
        eventually(lambda: gc.collect() >= 0 and watched() is None)
        assert table.client("ann").state["phase"] == "moving"


def test_a_listed_origin_gets_cors_answers_and_no_other_does():
    with Server(secret=SECRET, origins=["https://play.example.com"]) as server:
        server.open("ford", FORD)
        for origin, allowed in ("https://play.example.com", True), ("https://evil.example.com", False):
            client = TestClient(
                server, headers={"Origin": origin, "Authorization": f"Bearer {server.token('ford', 'ann')}"}
            )
            asking = {
                "Access-Control-Request-Method": "POST",
                "Access-Control-Request-Headers": "authorization",
            }
            for answer in (
                client.options("/encounters/ford", headers=asking),
                client.post("/encounters/ford", json=WALK),
            ):
                assert (answer.headers.get("access-control-allow-origin") == origin) == allowed


@pytest.mark.parametrize(
    ("path", "status", "code"), [("/nowhere", 404, "not_found"), ("/encounters/ford", 405, "invalid")]
)
def test_a_wrong_route_or_method_is_answered_in_json(table, path, status, code):
    found, answer = fetch(table.url + path)
    assert (found, answer["ok"], answer["code"]) == (status, False, code)


def test_the_host_may_write_a_scenes_map_as_a_scenario_does(table):
    scene = {"do": "scene", "map": {"rows": "..\n.#"}, "creatures": {"ilsa": [0, 0]}}
    assert table.client("ann").post(scene)[1]["code"] == "invalid"
    assert table.client(HOST).play(scene)["version"] == 1
