"""What other programs rely on when they read or index a log."""

import json
from hashlib import sha256

from games import creature, play, start

from footfall.core import Damage, EndTurn, MemoryStore
from footfall.events.records import command_key, key_of

ADA = creature("ada", 0, 0, controller="ann")


def test_a_hash_covers_the_bytes_since_the_hash_of_the_last_128th_record():
    store = MemoryStore()
    game = start(ADA, store=store)
    play(game, *[Damage("ada", 1)] * 260)
    lines = store.read("game", 0, 260).splitlines(keepends=True)
    assert (len(lines), json.loads(lines[0])["format"]) == (261, 2)
    covered = b""
    for version, line in enumerate(lines):
        stored = json.loads(line)["hash"]
        cut = line.rindex(stored.encode())
        assert sha256(covered + line[:cut]).hexdigest() == stored
        covered = covered + line if version % 128 else line[cut:]
    assert game.hash == stored


def test_a_stored_command_is_keyed_by_its_seat_and_its_id():
    store = MemoryStore()
    play(start(ADA, store=store), EndTurn("ada", id="x", by="ann"), EndTurn("ada", id="x"), EndTurn("ada"))
    keys = [key_of(store.read("game", version, version)) for version in range(4)]
    assert keys == [None, '["ann","x"]', '[null,"x"]', None]
    assert store.find("game", command_key("ann", "x")) == 1
