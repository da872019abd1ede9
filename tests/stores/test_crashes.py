"""Writers are killed at random moments. `FOOTFALL_KILLS=200` asks for more, shared among the stores."""

import os
import random
import subprocess
import sys
import time

from footfall.adapters.stores import open_store
from footfall.core import Encounter, audit

KILLS = -(-int(os.environ.get("FOOTFALL_KILLS", 9)) // 3)
"""For each store."""

# Each thread plays a game, and prints a line for each command that is acknowledged.
WRITER = """
import os, sys, threading
from footfall.adapters.stores import open_store
from footfall.core import Act, Creature, Encounter, EndTurn, Map, Move, Note, Scenario

def play(id):
    game = Encounter.open(store, id, scenario)
    while True:
        turn, part = divmod(game.version, 4)
        step, note = Move("ada", [(1 - turn % 2, 0)]), Note("a long line " * (turn % 700), id=str(turn))
        commit = game.submit((Act("ada", "walk"), step, note, EndTurn("ada"))[part])
        os.write(1, f"{id} {commit.version} {commit.hash}\\n".encode())

scenario = Scenario(map=Map(size=(2, 2)), creatures=[Creature(id="ada", at=(0, 0), speeds={"walk": 6})])
print(flush=True)
store = open_store(sys.argv[1])
for id in sys.argv[2:]:
    threading.Thread(target=play, args=[id]).start()
"""


def killed(location, ids, delay, once_playing):
    """Run a writer, kill it, and return what it had acknowledged."""
    command = [sys.executable, "-c", WRITER, location, *ids]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as writer:
        told = "".join(writer.stdout.readline() for _ in range(1 + once_playing))
        time.sleep(delay)
        writer.kill()
        told += writer.stdout.read()
    assert "Traceback" not in told, told
    return [line.split() for line in told.splitlines() if line]


def test_no_acknowledged_command_is_lost_and_every_log_passes_audit(durable):
    ids = ["a"] if str(durable).endswith(".jsonl") else ["a", "b", "c"]
    dice, newest = random.Random(1), dict.fromkeys(ids, 0)
    for kill in range(KILLS):
        # One kill in three may fall while the store is being made, opened or recovered.
        acknowledged = killed(durable, ids, dice.uniform(0, 0.06), once_playing=kill % 3 > 0)
        with open_store(durable) as store:
            for id, version, hash in acknowledged:
                assert store.read(id, int(version), int(version)).endswith(f'"{hash}"}}\n'.encode())
                newest[id] = max(newest[id], int(version))
            for id in store.encounters():
                assert Encounter.load(store, id).version >= newest[id]
                assert audit(store, id).verdict == "sound"
    assert any(newest.values())
