"""Real servers on loopback, and clients for them."""

import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Thread
from time import monotonic, sleep
from urllib.parse import quote, urlsplit

import uvicorn
from games import creature, foe, grid
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from footfall.adapters.server import Server
from footfall.core import MemoryStore, Scenario, StoreError

SECRET = "these tests' secret, which guards nothing"
PATIENCE = 60

FORD = Scenario(
    map=grid(*["." * 12] * 6),
    creatures=[
        creature("ilsa", 1, 1, controller="ann"),
        foe("orc", 2, 1, controller="ben"),
        foe("lurker", 9, 4, hidden=True),
    ],
    seed="a-seed-to-look-for",
)
WALK = {"do": "act", "who": "ilsa", "action": "walk"}
FLEE = {"do": "move", "who": "ilsa", "path": [[0, 1]]}
"""After `WALK`, it opens a reaction window for the orc."""
NOTE = {"do": "note", "text": "hello"}
STATE = {"ask": "state"}


def eventually(condition):
    deadline = monotonic() + PATIENCE
    while not (met := condition()):
        assert monotonic() < deadline, "it never happened"
        sleep(0.02)
    return met


@contextmanager
def running(app, port=0, **options):
    """The address of uvicorn, on a thread."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, **{"log_config": None, **options}))
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            eventually(lambda: server.started)
            yield url
        finally:
            server.should_exit = True
            thread.join(PATIENCE)
            assert not thread.is_alive()


def fetch(url, body=None, token=None, method=None, **headers):
    """The status, and the JSON or bytes. With a body, it is a POST."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE)
    if token:
        headers["authorization"] = f"Bearer {token}"
    try:
        body = json.dumps(body) if isinstance(body, dict) else body
        method = method or ("GET" if body is None else "POST")
        connection.request(method, f"{parts.path}?{parts.query}", body, headers)
        response = connection.getresponse()
        data = response.read()
        return response.status, json.loads(data) if "json" in response.headers["content-type"] else data
    finally:
        connection.close()


class Client:
    def __init__(self, url, token=None, id="ford", **headers):
        self.url = f"{url}/encounters/{quote(id, safe='')}"
        self.headers = headers | ({"authorization": f"Bearer {token}"} if token else {})

    def get(self, route):
        return fetch(f"{self.url}/{route}", **self.headers)

    def post(self, request):
        return fetch(self.url, request, **self.headers)

    def play(self, *requests):
        """The last answer. All must be accepted."""
        for request in requests:
            status, answer = self.post(request)
            assert status == 200 and answer["ok"], answer
        return answer

    @property
    def state(self):
        return self.play(STATE)["state"]

    def stream(self, query="", **options):
        url = f"ws{self.url.removeprefix('http')}/stream?{query}"
        return connect(url, additional_headers=self.headers, proxy=None, open_timeout=PATIENCE, **options)


def hear(stream, count=None):
    if count is None:
        return json.loads(stream.recv(PATIENCE))
    return [hear(stream) for _ in range(count)]


def turned_away(stream):
    """The code of a stream's one message, and the code with which it is then closed."""
    code = hear(stream)["code"]
    try:
        return code, stream.recv(PATIENCE)
    except ConnectionClosed as closed:
        return code, closed.rcvd.code


class Table:
    def __init__(self, server, url):
        self.server, self.url = server, url

    def client(self, who, id="ford"):
        return Client(self.url, self.server.token(id, who), id)


@contextmanager
def serving(store=None, **options):
    with Server(store, **{"secret": SECRET, **options}) as server, running(server) as url:
        server.open("ford", FORD)
        yield Table(server, url)


class FailingStore(MemoryStore):
    """Fails as a disk does, while `broken`."""

    broken, failures = False, 0

    def append(self, *record):
        if self.broken:
            self.failures += 1
            raise StoreError("Cannot write to /private/games.db: the disk is full.")
        super().append(*record)


class Process:
    """`footfall serve`, on any free port."""

    def __init__(self, *arguments, **options):
        command = [sys.executable, "-m", "footfall.adapters.cli", "serve", "--port=0", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
        )

    def __enter__(self):
        self.printed = ""
        for line in self.process.stdout:
            self.printed += line
            if "Bearer" in line:
                break
        assert "Bearer" in self.printed, self.printed
        self.url = re.search(r"http://[\d.]+:\d+", self.printed)[0]
        self.tokens = dict(re.findall(r"(?m)^  (\S.*?) +http\S+#token=(\S+)$", self.printed))
        self.owner = self.printed.split()[-1]
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.printed += self.process.communicate(timeout=PATIENCE)[0]
