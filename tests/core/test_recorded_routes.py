"""An audit accepts a recorded route only if the command allowed a route of that kind."""

import json

import pytest
from games import creature, play, start

from footfall.core import Act, MemoryStore, Move, audit
from footfall.events.chain import Chain


def records_of(move):
    store = MemoryStore()
    play(start(creature("ada", 0, 0, fly=6), store=store, rules="metanoia"), Act("ada", "move"), move)
    return [json.loads(line) for line in store.read("game", 0, 2).splitlines()]


@pytest.mark.parametrize(("switching", "verdict"), [(True, "sound"), (False, "unsound")])
def test_a_route_with_a_free_switch_is_sound_only_if_switching_was_asked_for(switching, verdict):
    path = [[1, 0, 0], "fly", [2, 0, 0], [3, 0, 0]]
    records = records_of(Move("ada", to=(3, 0), switching=switching))
    records[2]["events"] = [
        records[2]["events"][0] | {"path": path},
        *records_of(Move("ada", path))[2]["events"],
    ]
    store, chain = MemoryStore(), Chain()
    for version, record in enumerate(records):
        line, _ = chain.add(version, json.dumps(record | {"hash": ""}, separators=(",", ":")).encode())
        store.append("game", version, line, None)
    assert audit(store).verdict == verdict
