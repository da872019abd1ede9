"""`footfall serve`, alone and in pairs."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Barrier

import pytest
from click.testing import CliRunner
from postgres import sql
from server.serving import (
    FLEE,
    FORD,
    NOTE,
    PATIENCE,
    SECRET,
    WALK,
    Client,
    Process,
    eventually,
    fetch,
    hear,
    serving,
)

from footfall.adapters.cli import main
from footfall.adapters.server import HOST, Server
from footfall.adapters.stores import open_store
from footfall.core import Encounter, Note, audit

TOKENS = Server(secret=SECRET)


def test_serve_prints_links_that_outlast_it(tmp_path):
    creature = {"id": "ilsa", "at": [0, 0], "speeds": {"walk": 6}, "controller": "ann"}
    scenario = {"map": {"size": [4, 4]}, "creatures": [creature]}
    (tmp_path / "ford.json").write_text(json.dumps(scenario))
    with Process("ford.json", "--log=games.db", cwd=tmp_path) as first:
        assert first.url.startswith("http://127.0.0.1:")
        assert list(first.tokens) == ["host", "seat ann", "spectator"]
        Client(first.url, first.tokens["seat ann"]).play(WALK)
        assert fetch(f"{first.url}/encounters", {"scenario": scenario}, first.owner)[0] == 201
    assert first.printed.endswith(f"{first.owner}\n")
    with Process("ford.json", "--log=games.db", cwd=tmp_path) as second:
        assert second.tokens == first.tokens
        assert Client(second.url, first.tokens["spectator"]).state["phase"] == "moving"
    if os.name != "nt":
        assert second.process.returncode == 0
        assert sorted(path.name for path in tmp_path.iterdir()) == [
            "ford.json",
            "games.db",
            "games.db.secret",
        ]


def test_serve_says_when_its_port_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", f"--port={taken.getsockname()[1]}"])
    assert result.exit_code == 1 and "Try another --port" in result.output


@contextmanager
def two_processes(location, *options):
    with open_store(location) as store, ExitStack() as stack:
        Encounter.start(FORD, store, "ford")
        environment = os.environ | {"FOOTFALL_SECRET": SECRET}
        pair = [Process(f"--log={location}", *options, env=environment) for _ in range(2)]
        for process in pair:
            stack.push(process)
        yield store, [process.__enter__() for process in pair]


def clients(pair, who):
    return [Client(process.url, TOKENS.token("ford", who)) for process in pair]


@pytest.fixture(params=["postgres", "sqlite"])
def location(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else tmp_path / "games.db"


def test_two_processes_referee_one_game(location):
    with two_processes(location, "--reaction-timeout=0.3") as (store, pair), ThreadPoolExecutor(4) as threads:
        hosts, anns, start, rounds = clients(pair, HOST), clients(pair, "ann"), Barrier(4), 25

        def race(racer, version):
            start.wait(PATIENCE)
            command = {"do": "damage", "who": "orc", "amount": racer + 1, "expect": version}
            return hosts[racer % 2].post(command)[1]

        with anns[0].stream() as one, anns[1].stream() as other:
            won = []
            for version in range(rounds):
                answers = list(threads.map(race, range(4), [version] * 4))
                assert sorted(answer.get("code", "") for answer in answers) == ["", *["conflict"] * 3]
                won += [answer for answer in answers if answer.pop("ok")]
                assert [ann.state["version"] for ann in anns] == [version + 1] * 2
            assert hear(one, rounds) == hear(other, rounds) == won

            anns[0].play(WALK, FLEE)  # Both processes time the window.
            assert hear(one, 3) == hear(other, 3)
            assert anns[1].play({"do": "end_turn", "who": "ilsa"})["version"] == rounds + 4
        assert audit(store, "ford").verdict == "sound"
    assert all(process.printed.endswith(f"{process.owner}\n") for process in pair)


def test_a_window_times_out_though_its_process_has_died(postgres_url):
    with two_processes(postgres_url, "--reaction-timeout=1") as (store, pair):
        Encounter.start(FORD, store, "later")
        Client(pair[0].url, TOKENS.token("later", "ann"), "later").play(WALK, FLEE)
        pair[0].process.kill()
        eventually(lambda: store.head("later") == 3)


def test_streams_carry_on_when_postgres_drops_every_connection(postgres_url):
    with open_store(postgres_url) as store, serving(store) as table, table.client("ann").stream() as stream:
        table.client(HOST).play(NOTE)
        assert hear(stream)["version"] == 1
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        assert sql(postgres_url, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
        with open_store(postgres_url) as elsewhere:
            Encounter.load(elsewhere, "ford").submit(Note("missed"))
        assert hear(stream)["version"] == 2
        eventually(lambda: table.client("ann").post(WALK | {"id": "once"})[1]["ok"])
        assert hear(stream)["version"] == 3
