"""The server beside a bare Starlette echo: 1,000 WebSocket clients in 200 encounters, and HTTP round trips.

Each encounter has four seats and a spectator. A command is sent as soon as the one before has been
answered and has reached all five, so the latency is that of a saturated server. The echo sends each
message to the same five, and back to its sender. Every server is one uvicorn process on loopback.
The clients speak raw frames, so that they cost less than the server does.
"""

import asyncio
import json
import multiprocessing
import socket
import tempfile
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, process_time

import msgspec
import uvicorn
import workload
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route, WebSocketRoute
from timing import duration, heading, row

from footfall.adapters.server import SPECTATOR, Server
from footfall.adapters.stores import open_store

ENCOUNTERS, SEATS, ROUNDS, TURNS, TRIPS, PATIENCE = 200, 4, 5, 2, 300, 60
SECRET = "a benchmark's secret, which guards nothing"
TOKENS = Server(secret=SECRET)
WHO = [*(f"seat{n}" for n in range(SEATS)), SPECTATOR]


def commands(turns):
    """The shared work, as (the seat's number, JSON)."""
    mover = None
    for step in workload.steps(turns)[0]:
        if step is None:
            todo = [{"do": "end_turn"}]
        else:
            todo = [{"do": "act", "action": "walk"}] if step[0] != mover else []
            todo.append({"do": "move", "path": [step[1:]]})
            mover = step[0]
        yield from ((mover % SEATS, json.dumps({**c, "who": workload.NAMES[mover]}).encode()) for c in todo)


def echo():
    rooms = defaultdict(list)

    async def stream(client):
        await client.accept()
        room = rooms[client.path_params["id"]]
        room.append(client)
        async for text in client.iter_text():
            for other in room:
                await other.send_text(text)
            await client.send_text(text)

    async def post(request):
        return Response(await request.body(), media_type="application/json")

    return [
        WebSocketRoute("/encounters/{id}/stream", stream),
        Route("/encounters/{id}", post, methods=["POST"]),
    ]


def footfall(location):
    plain, server = workload.scenario(), Server(open_store(location), secret=SECRET)
    played = [msgspec.structs.replace(c, controller=WHO[n % SEATS]) for n, c in enumerate(plain.creatures)]
    scenario = replace(plain, creatures=played)
    for id in [*map(str, range(ENCOUNTERS)), "http"]:
        server.open(id, scenario)
    return [Mount("", server)]


def serve(listener, routes, *arguments):
    async def cpu(request):
        return Response(str(process_time()))

    app = Starlette(routes=[Route("/cpu", cpu), *routes(*arguments)])
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=PATIENCE)).run([listener])


@contextmanager
def serving(*arguments):
    with socket.create_server(("127.0.0.1", 0), backlog=2048) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        spawn = multiprocessing.get_context("spawn")
        process = spawn.Process(target=serve, args=(listener, *arguments), daemon=True)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


def cpu_seconds(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    connection.request("GET", "/cpu")
    return float(connection.getresponse().read())


class Client(asyncio.Protocol):
    def __init__(self, table, who):
        self.table, self.who, self.unread = table, who, b""
        self.opened = asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(
            f"GET /encounters/{self.table.id}/stream HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
            f"Authorization: Bearer {TOKENS.token(self.table.id, self.who)}\r\n\r\n".encode()
        )

    def send(self, payload, opcode=1):
        self.transport.write(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def data_received(self, data):
        data = self.unread + data
        if not self.opened.done():
            self.opened.set_result(data.startswith(b"HTTP/1.1 101"))
            data = data.partition(b"\r\n\r\n")[2]
        while len(data) >= 4:
            start, size = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + size:
                break
            opcode, payload, data = data[0] & 15, data[start : start + size], data[start + size :]
            self.table.heard(payload) if opcode == 1 else self.send(payload, opcode=10)
        self.unread = data


class Table:
    """The five clients of one encounter."""

    def __init__(self, id):
        self.id, self.clients = id, [Client(self, who) for who in WHO]

    async def connect(self, port):
        for client in self.clients:
            await asyncio.get_running_loop().create_connection(lambda c=client: c, "127.0.0.1", port)
            assert await client.opened

    async def play(self, work, latencies):
        for seat, command in work:
            self.owed, self.done = len(WHO) + 1, asyncio.get_running_loop().create_future()
            began = perf_counter()
            self.clients[seat].send(command)
            await self.done
            latencies.append(perf_counter() - began)

    def heard(self, message):
        self.owed -= 1
        if message.startswith(b'{"ok":false'):
            self.done.set_exception(AssertionError(message))
        elif not self.owed:
            self.done.set_result(None)


async def crowd(ports):
    """For each server, the median commands a second, p99 and CPU time a command. They take turns."""
    work, halls = list(commands(ROUNDS * TURNS)), {}
    for name, port in ports.items():
        cpu_seconds(port)
        halls[name] = [Table(str(n)) for n in range(ENCOUNTERS)]
        await asyncio.gather(*(table.connect(port) for table in halls[name]))
    samples, share = defaultdict(list), len(work) // ROUNDS
    for first in range(0, len(work), share):
        for name, tables in halls.items():
            latencies, cpu, began = [], cpu_seconds(ports[name]), perf_counter()
            games = (table.play(work[first : first + share], latencies) for table in tables)
            await asyncio.wait_for(asyncio.gather(*games), PATIENCE)
            took, cpu, count = perf_counter() - began, cpu_seconds(ports[name]) - cpu, len(latencies)
            samples[name].append((count / took, quantiles(latencies, n=100)[98], cpu / count))
    return {name: list(map(median, zip(*rounds, strict=True))) for name, rounds in samples.items()}


def round_trips(ports, requests):
    """The median for each server, from one client that keeps its connection."""
    connections = [HTTPConnection("127.0.0.1", port, timeout=PATIENCE) for port in ports.values()]
    samples = [[] for _ in ports]
    for seat, body in requests:
        headers = {"Authorization": f"Bearer {TOKENS.token('http', WHO[seat])}"}
        for connection, times in zip(connections, samples, strict=True):
            began = perf_counter()
            connection.request("POST", "/encounters/http", body, headers)
            answer = connection.getresponse().read()
            times.append(perf_counter() - began)
            assert answer == body or answer.startswith(b'{"ok":true'), answer
    return map(median, samples)


QUESTIONS = {
    "state": {"ask": "state"},
    "reachable, 18 m": {"ask": "reachable", "who": "c0", "action": "walk"},
    "route": {"ask": "route", "who": "c0", "to": [50, 50]},
    "legal": {"ask": "legal"},
}


def main():
    with suppress(ImportError):  # Windows has no such limit, and elsewhere it is often below 3,000 sockets.
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most % 2**63), most))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        ports = {
            "bare Starlette echo": servers.enter_context(serving(echo)),
            "Footfall, in memory": servers.enter_context(serving(footfall, None)),
            "Footfall, SQLite": servers.enter_context(serving(footfall, Path(folder, "games.db"))),
        }
        results = asyncio.run(crowd(ports))
        bare = results["bare Starlette echo"][0]
        heading("1,000 WebSocket clients", "commands a second", "of the echo's", "p99", "CPU a command")
        for name, (rate, p99, cpu) in results.items():
            row(name, f"{rate:,.0f}", f"{rate / bare:.2f}×", duration(p99), duration(cpu))
        heading("HTTP round trip", *ports)
        for name, question in QUESTIONS.items():
            row(name, *map(duration, round_trips(ports, [(0, json.dumps(question).encode())] * TRIPS)))
        row("a command", *map(duration, round_trips(ports, commands(TRIPS // 8))))


if __name__ == "__main__":
    main()
