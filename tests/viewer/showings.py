"""Stored games to look at, and what a page holds."""

import base64
import gzip
import json
import re

from games import creature, foe, grid, play, start

from footfall.adapters.demos import demo_path
from footfall.adapters.scenarios import read_scenario
from footfall.core import Act, Encounter, EndTurn, MemoryStore, Move, Note, Trap
from footfall.events.chain import Chain

DEMOS = sorted(path.stem for path in demo_path("unbound").parent.glob("*.toml"))
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
RED_PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
)


def demo(book="unbound"):
    """The game and its store, after the demo's script."""
    scenario, store = read_scenario(demo_path(book)), MemoryStore()
    game = Encounter.start(scenario, store, "game")
    play(game, *scenario.script)
    return game, store


def ambush(store):
    """Ann knows nothing of the lurker, its trap, or the host's note."""
    game = start(
        creature("ada", 0, 0, controller="ann"),
        foe("lurker", 5, 2, hidden=True),
        map=grid(*["......"] * 3, traps=(Trap((4, 0), kind="spikes", hidden=True),)),
        store=store,
        seed="the-secret-seed",
    )
    play(game, Act("ada", "walk"), Move("ada", [(1, 0)]), EndTurn("ada"), Note("whisper", secret=True))
    play(game, Act("lurker", "walk"), Move("lurker", [(4, 2)]), EndTurn("lurker"))
    return game


def altered(store, version, old, new, *, resealed):
    """A copy with one record changed. A forger recomputes the hashes, and damage does not."""
    lines = store.read("game", 0, store.head("game")).splitlines(keepends=True)
    assert old in lines[version]
    lines[version] = lines[version].replace(old, new)
    if resealed:
        chain = Chain()
        lines = [chain.add(n, re.sub(rb'\w{64}"}\n$', b'"}', line))[0] for n, line in enumerate(lines)]
    copy = MemoryStore()
    for n, line in enumerate(lines):
        copy.append("game", n, line, None)
    return copy


def parcels(page):
    packed = re.findall(r'id="([\w-]+)">data:application/gzip;base64,([^<]+)', page)
    return {name: json.loads(gzip.decompress(base64.b64decode(data))) for name, data in packed}
