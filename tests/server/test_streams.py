import asyncio
import json
import socket
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import anyio
import pytest
from server.serving import FLEE, FORD, NOTE, SECRET, STATE, WALK, hear, serving, turned_away

from footfall.adapters.server import HOST, SPECTATOR, Server
from footfall.adapters.stores import open_store
from footfall.core import Note
from footfall.events import limits


def versions(messages):
    return [message["version"] for message in messages]


def test_a_stream_pushes_commits_and_answers_in_order(table):
    with table.client("ann").stream() as stream:
        for request in (WALK, {"do": "dance"}, FLEE, STATE):
            stream.send(json.dumps(request))
        messages = hear(stream, 6)
    walked, danced, fled, asked = (message for message in messages if "ok" in message)
    assert (danced["code"], asked["state"]["phase"]) == ("invalid", "reaction")
    assert [{"ok": True, **message} for message in messages if "ok" not in message] == [walked, fled]


def test_a_stream_resumes_with_no_gap_or_repeat_while_the_game_goes_on(table):
    game, heard = table.server.open("ford").sync, []
    for _ in range(150):
        game.submit(Note("before"))
    with ThreadPoolExecutor() as threads:
        writing = threads.submit(table.client(HOST).play, *[NOTE] * 100)
        while len(heard) < 250:
            with table.client(SPECTATOR).stream(f"since={len(heard)}", max_queue=None) as stream:
                heard += hear(stream, 50 if len(heard) < 150 else 10)
        writing.result()
    assert versions(heard) == list(range(1, 251))


@pytest.mark.parametrize("since", ["1", "-1", "soon"])
def test_a_stream_starts_from_a_version_that_exists(table, since):
    with table.client("ann").stream(f"since={since}") as stream:
        assert turned_away(stream) == ("invalid", 4400)


def test_a_stream_of_an_unknown_encounter_is_closed(table):
    with table.client("ann", "fort").stream() as stream:
        assert turned_away(stream) == ("not_found", 4404)


def test_a_large_message_is_refused_and_the_stream_goes_on(table):
    with table.client("ann").stream() as stream:
        stream.send(" " * (limits.REQUEST_BYTES + 1))
        stream.send(json.dumps(STATE).encode())
        assert [answer.get("code") for answer in hear(stream, 2)] == ["limit", None]


def test_a_client_that_does_not_read_delays_nobody_and_is_not_queued_for(tmp_path):
    count, text = 1500, "x" * limits.TEXT
    with open_store(tmp_path / "log.jsonl") as store, serving(store) as table, socket.socket() as narrow:
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        narrow.connect(("127.0.0.1", urlsplit(table.url).port))
        game, slow = table.server.open("ford").sync, table.client("ann")
        with slow.stream(sock=narrow, max_queue=1, compression=None) as deaf, slow.stream() as keen:
            tracemalloc.start()
            try:
                for version in range(1, count + 1):
                    game.submit(Note(text))
                    assert hear(keen)["version"] == version
                held = tracemalloc.get_traced_memory()[0]
            finally:
                tracemalloc.stop()
            assert held < count * len(text) / 3
            assert versions(hear(deaf, count)) == list(range(1, count + 1))


def test_clients_that_vanish_in_mid_stream_cause_no_error(caplog):
    with serving() as table:
        game = table.server.open("ford").sync
        for _ in range(300):
            game.submit(Note("x"))
        for _ in range(20):
            with table.client("ann").stream(max_queue=None) as stream:
                for _ in range(20):
                    stream.send(json.dumps(STATE))
                assert hear(stream)
    assert not [record for record in caplog.records if record.name.startswith(("uvicorn", "asyncio"))]


def test_a_stream_that_is_cancelled_as_it_closes_ends_quietly():
    """Starlette's TestClient ends every stream in this way."""

    async def close_and_cancel(server, turns):
        inbox, sent = asyncio.Queue(), asyncio.Queue()
        headers = [(b"authorization", f"Bearer {server.token('ford', HOST)}".encode())]
        request = {"type": "websocket", "path": "/encounters/ford/stream", "query_string": b""}

        async def client():
            inbox.put_nowait({"type": "websocket.connect"})
            inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(STATE)})
            assert [(await sent.get())["type"] for _ in range(2)] == ["websocket.accept", "websocket.send"]
            inbox.put_nowait({"type": "websocket.disconnect", "code": 1000})
            for _ in range(turns):
                await asyncio.sleep(0)
            scope.cancel()

        with anyio.CancelScope() as scope:
            closing = asyncio.create_task(client())
            await server(request | {"headers": headers}, inbox.get, sent.put)
        await closing

    with Server(secret=SECRET) as server:
        server.open("ford", FORD)
        for turns in range(8):
            asyncio.run(close_and_cancel(server, turns))
