"""The command line, in real processes: start-up, `pipe` round trips, a long replay, and audits in bulk."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import workload
from timing import duration, heading, race, row

from footfall.adapters.demos import demo_path
from footfall.adapters.stores import copy_encounter, open_store
from footfall.core import Encounter, MemoryStore
from footfall.core.game import protocol

FOOTFALL = sys.executable, "-m", "footfall.adapters.cli"
ECHO = "import sys\nfor line in sys.stdin.buffer: sys.stdout.buffer.write(line); sys.stdout.flush()"
TURNS, LOGS, TRIPS = 500, 120, 1000


def running(*command, input=b""):
    return lambda: lambda: subprocess.run(command, input=input, stdout=subprocess.DEVNULL, check=True)


def recorded(path):
    """Write a long game, and return its commands."""
    store = MemoryStore()
    game = Encounter.start(workload.scenario(), store)
    workload.play(game, workload.steps(TURNS)[0])
    with open_store(path) as log:
        copy_encounter(store, log)
    return [protocol.encode(commit.command) + b"\n" for commit in game.commits()]


def whole_commands(log):
    demo = demo_path("unbound")
    commands = {
        "Python alone": running(sys.executable, "-c", "pass"),
        "`pipe`, to its first answer": running(*FOOTFALL, "pipe", demo, input=b'{"ask":"state"}\n'),
        "`demo`": running(*FOOTFALL, "demo"),
        f"`audit`, {TURNS} turns": running(*FOOTFALL, "audit", log),
        f"`replay`, {TURNS} turns": running(*FOOTFALL, "replay", log),
        f"`replay --round 40 --who c3`, {TURNS} turns": running(
            *FOOTFALL, "replay", log, "--round", "40", "--who", "c3"
        ),
        f"`ask reachable`, {TURNS} turns": running(*FOOTFALL, "ask", log, "--at", "3001", "reachable", "c7"),
    }
    heading("command", "time, with start-up")
    for name, took in zip(commands, race(*commands.values(), rounds=5), strict=True):
        row(name, duration(took))


def round_trips(folder, commands):
    scenario = workload.scenario()
    path = folder / "scenario.json"
    path.write_bytes(protocol.encode({"map": scenario.map, "creatures": scenario.creatures}))
    logs = (folder / f"trips{n}.jsonl" for n in range(99))

    def talking(stack, command):
        child = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))

        def trips(requests):
            for request in requests:
                child.stdin.write(request)
                child.stdin.flush()
                assert not child.stdout.readline().startswith(b'{"ok":false')

        trips([b'{"ask":"state"}\n'])
        return lambda: trips(commands[:TRIPS])

    with ExitStack() as stack:
        times = race(
            lambda: talking(stack, [sys.executable, "-c", ECHO]),
            lambda: talking(stack, [*FOOTFALL, "pipe", path]),
            lambda: talking(stack, [*FOOTFALL, "pipe", path, "--log", next(logs)]),
            rounds=5,
        )
    heading("round trip of one command", "time")
    for name, took in zip(("a bare echo", "`pipe`, in memory", "`pipe --log`, synced"), times, strict=True):
        row(name, duration(took / TRIPS))


def bulk(folder, log, commits):
    (archive := folder / "archive").mkdir()
    for n in range(LOGS):
        shutil.copy(log, archive / f"{n}.jsonl")
    audit = *FOOTFALL, "audit", archive, "--jobs"
    one, two = race(running(*audit, "1"), running(*audit, "2"), rounds=3)
    heading("bulk audit", "one core", "two cores", "times faster")
    row(f"{LOGS} logs, {LOGS * commits:,} commits", duration(one), duration(two), f"{one / two:.2f}×")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # As once installed: with bytecode cached, and output buffered.
        os.environ.update(PYTHONPYCACHEPREFIX=temporary, PYTHONDONTWRITEBYTECODE="", PYTHONUNBUFFERED="")
        commands = recorded(log := folder / "long.jsonl")
        whole_commands(log)
        round_trips(folder, commands)
        bulk(folder, log, len(commands))
