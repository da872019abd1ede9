"""Work is counted in pages read from the store, so a loaded machine changes nothing."""

from random import Random

import pytest
from games import creature, start

from footfall.core import Damage, Encounter, MemoryStore, Note, Redo, Refused, Undo, audit

HIT = Damage("ada", 1)
PATTERNS = {
    "do and undo": lambda n: [HIT, Undo()] * (n // 2),
    "undo and redo": lambda n: [HIT] + [Undo(), Redo()] * (n // 2),
    "far back and forth": lambda n: [HIT] * 300 + [Undo("turn"), Redo()] * (n // 2),
    "all the way back": lambda n: [HIT] * (n // 2) + [Undo()] * (n // 2),
    "back, then forward": lambda n: [HIT] * (n // 3) + [Undo()] * (n // 3) + [Redo()] * (n // 3),
    "past every checkpoint": lambda n: [HIT] + ([HIT] * 127 + [Undo()]) * (n // 128),
    "at random": lambda n: Random(1).choices(
        [HIT, Undo(), Redo(), Note(), Undo("turn")], [9, 9, 3, 2, 0.1], k=n
    ),
}


class Counting(MemoryStore):
    keeps_snapshots, pages = True, 0

    def __init__(self):
        super().__init__()
        self.snapshots = {}

    def page(self, *which):
        self.pages += 1
        return super().page(*which)

    def save_snapshot(self, encounter, version, snapshot):
        self.snapshots[version] = snapshot

    def snapshot(self, encounter, version):
        return self.snapshots.get(version)

    def cost(self, work, *arguments):
        self.pages = 0
        work(*arguments)
        return self.pages


@pytest.mark.parametrize("pattern", PATTERNS)
def test_replay_is_linear_and_load_and_seek_are_flat(pattern):
    game, damage = start(creature("ada", 0, 0), store=(store := Counting())), [0]
    for command in PATTERNS[pattern](10_000):
        try:
            game.submit(command)
        except Refused:
            continue
        damage.append(game.state.creatures["ada"].damage)
    assert store.cost(Encounter.replay, store) < game.version / 8
    assert store.cost(Encounter.load, store) < 25
    assert len(store.snapshots) < game.version / 40
    for version in Random(2).sample(range(game.version), 40):
        loaded = Encounter.load(store)
        assert store.cost(loaded.at, version) <= 3
        assert loaded.at(version).state.creatures["ada"].damage == damage[version]
    assert audit(store)
