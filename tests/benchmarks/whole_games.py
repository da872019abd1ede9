"""What a whole game adds, through each interface: at the usual size, and at ten times that.

Each request is timed once in each of several places, and what it changed is then undone.
"""

import json
import runpy
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from math import isqrt
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlsplit

from timing import duration, heading, row

from footfall.adapters.scenarios import scenario_from
from footfall.core import Encounter

TACTICS = Path(__file__).parents[2] / "docs" / "tactics.py"
FOOTFALL = sys.executable, "-m", "footfall.adapters.cli"
PLACES, MUD = 9, {"difficult": True}


def floor_plan(scale):
    side = isqrt(900 * scale)
    doors = [{"id": f"d{n}", "line": [[n, 20], [n + 1, 20]]} for n in range(1, side - 1, 3)]
    gallery = {"floor": 3, "rows": ["." * 6 + "_" * (side - 6)] * side}
    return {"size": [side, side], "walls": [[[0, 20], [side, 20]]], "doors": doors, "storeys": [gallery]}


def scenario(scale):
    """12 creatures on 30 × 30 with two storeys, and 100 items of data for each; or all that times `scale`."""
    data = {"hp": 30, "bag": {f"item {n}": n for n in range(100)}}
    places = [(10, 10), (11, 10), (9, 10), *((1 + n % 26, 22 + n // 26) for n in range(12 * scale - 3))]
    creatures = [
        {
            "id": f"c{n}",
            "at": at,
            "side": "foes" if n % 2 else "party",
            "controller": f"s{n % 2}",
            "speeds": {"walk": 30},
            "data": data,
        }
        for n, at in enumerate(places)
    ]
    creatures[2]["size"], creatures[2]["at"] = 2, (8, 10)
    return {"rules": "srd5", "extensions": ["tactics"], "map": floor_plan(scale), "creatures": creatures}


def work(scale, n):
    """For each feature, the requests that lead up to it, and last the one that is timed."""
    radius, ids = 5 * isqrt(9 * scale), [f"c{i}" for i in range(12 * scale)]
    to, calm = [12 + n % 3, 7 + n // 3], {"do": "standing_order", "who": "c1", "react": "decline"}
    aura = {"do": "effect", "name": "e", "area": {"around": "c1", "radius": radius}, "tile": MUD}
    shifted = {"do": "place", "who": "c1", "to": [12 + n, 12]}
    move, turns = (
        {"do": "move", "who": "c0", "to": to},
        [{"do": "end_turn", "who": id} for id in ids[: 3 * scale]],
    )
    roll = {"do": "roll", "dice": "d6"}
    return {
        "`set` one key": [{"do": "set", "who": "c1", "data": {"bag": {"item 3": n}}}],
        "a seat's attack, by an extension": [{"do": "attack", "who": "c0", "target": "c1", "by": "s0"}],
        "haste": [{"do": "effect", "name": "e", "who": "c0", "speed": {"times": 2}, "rounds": 3}],
        "a web": [{"do": "effect", "name": "e", "area": {"at": to, "radius": radius}, "tile": MUD}],
        "reach in an aura that has moved": [aura, shifted, {"ask": "reachable", "who": "c0"}],
        "a move, answered by a standing order": [calm, move],
        "a move while dragging": [
            {"do": "attach", "who": "c1", "to": "c0", "as": "dragged"},
            calm,
            move | {"to": [10, 9]},
        ],
        "mounting": [{"do": "attach", "who": "c0", "to": "c2", "as": "rider"}],
        "a move while exploring": [{"do": "explore"}, move | {"to": [25, 2 + n]}],
        "a door": [{"do": "door", "door": f"d{1 + 3 * n}", "open": True}],
        "a new scene": [
            {"do": "scene", "map": floor_plan(scale) | {"ceiling": 9 + n}, "creatures": {"c0": to}}
        ],
        "`amend`, a quarter of a round back": [
            roll,
            *turns,
            {"do": "amend", "version": None, "command": roll},
        ],
        "a seat's patch after a move": [calm, move, {"ask": "patch", "by": "s0", "since": None}],
    }


def times(send, scale):
    """The median seconds of each feature. `send` answers one request."""
    taken = {}
    for n in range(PLACES):
        for name, (*before, request) in work(scale, n).items():
            start = send({"ask": "receipt"})["version"]
            assert all(send(earlier)["ok"] for earlier in before), name
            request |= {key: start + 1 for key in ("version", "since") if key in request}
            began = perf_counter()
            answer = send(request)
            taken.setdefault(name, []).append(perf_counter() - began)
            assert answer["ok"], answer
            send({"do": "undo", "to": start})
    return {name: median(seconds) for name, seconds in taken.items()}


@contextmanager
def in_python(path):
    game = Encounter.start(scenario_from(json.loads(path.read_text()), [runpy.run_path(TACTICS)["Tactics"]]))
    yield lambda request: json.loads(game.handle(json.dumps(request)))


@contextmanager
def process(*arguments):
    command = [*FOOTFALL, *arguments, "--extension", TACTICS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child
        finally:
            child.terminate()


@contextmanager
def through_pipe(path):
    def send(request):
        print(json.dumps(request), file=child.stdin, flush=True)
        return json.loads(child.stdout.readline())

    with process("pipe", path) as child:
        yield send


@contextmanager
def over_http(path):
    def send(request):
        connection.request("POST", link.path.removesuffix("/table"), json.dumps(request).encode(), headers)
        return json.loads(connection.getresponse().read())

    with process("serve", path, "--port=0") as child:
        link = urlsplit(next(line for line in child.stdout if line.startswith("  host ")).split()[-1])
        headers = {"authorization": f"Bearer {link.fragment.removeprefix('token=')}"}
        (connection := HTTPConnection(link.netloc)).connect()
        connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield send


def main(interfaces=(in_python, through_pipe, over_http)):
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        for interface in interfaces:
            for scale in 1, 10:
                (path := Path(folder, "game.json")).write_text(json.dumps(scenario(scale)))
                with interface(path) as send:
                    columns.append(times(send, scale))
    heading("work", "Python", "× 10", "`pipe`", "× 10", "HTTP", "× 10")
    for name in columns[0]:
        row(name, *(duration(column[name]) for column in columns))


if __name__ == "__main__":
    main()
