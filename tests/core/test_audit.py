"""Anyone can recompute a hash chain, so these logs are forged with sound hashes."""

import json

import pytest
from games import creature, foe, grid, play, start, where

from footfall.core import (
    Act,
    Damage,
    DamagedLog,
    Encounter,
    EndTurn,
    MemoryStore,
    Move,
    Push,
    React,
    Undo,
    Unsupported,
    audit,
)
from footfall.events.chain import Chain

ADA = creature("ada", 0, 0, controller="ann")
WALK = Act("ada", "walk")


def log_of(*commands, creatures=(ADA,), **more):
    """A played game's records, as plain data."""
    play(start(*creatures, store=(store := MemoryStore()), **more), *commands)
    return [json.loads(line) for line in store.read("game", 0, len(commands)).splitlines()]


def lines_of(records):
    chain = Chain()
    return [
        chain.add(version, json.dumps(record | {"hash": ""}, separators=(",", ":")).encode())[0]
        for version, record in enumerate(records)
    ]


def stored(lines):
    store = MemoryStore()
    for version, line in enumerate(lines):
        store.append("game", version, line, None)
    return store


def sealed(records):
    return stored(lines_of(records))


def caught(records, version, *clues):
    verdict = audit(sealed(records))
    assert (verdict.verdict, verdict.version) == ("unsound", version)
    assert all(clue in verdict.problem for clue in clues), verdict.problem


def test_an_honest_log_is_sound_and_the_hosts_dice_are_listed():
    records = log_of(Push((1, 0), "ada", 1), Push((1, 0), "ada", 1, rolls=[10]), Undo())
    verdict = audit(sealed(records))
    assert (verdict.verdict, verdict.version, verdict.hash) == ("sound", 3, records[3]["hash"])
    assert [(dice.version, dice.faces) for dice in verdict.supplied] == [(2, (10,))]


def test_a_skipped_counterattack_replays_cleanly_and_is_caught():
    away = Move("ada", [(0, 1)])
    records = log_of(WALK, away, creatures=[ADA, foe("orc", 1, 0)])
    records[2]["events"] = log_of(WALK, away)[2]["events"]
    assert where(Encounter.replay(sealed(records)), "ada") == (0, 1, 0)
    caught(records, 2, "moved", "move_paused")


def test_an_unpaid_upkeep_is_caught():
    records = log_of(Act("ada", "walk", hold=True), creatures=[creature("ada", 0, 0, 3, fly=9)])
    del records[1]["events"][-1]["move"]["spent"]
    assert Encounter.replay(sealed(records)).state.left == 9
    caught(records, 1, "move_opened", "spent")


def test_a_cheaper_step_is_caught_at_the_first_bad_commit():
    records = log_of(WALK, Move("ada", [(1, 0)]), Move("ada", [(2, 0)]), map=grid(".,,"))
    for record in records[2:]:
        record["events"][0] |= {"prices": [2], "cost": 1}
    caught(records, 2, "cost 1, where the rules give 2")


def test_a_changed_seeded_roll_is_caught():
    records = log_of(Push((1, 0), "ada", 1))
    _, rolled, damaged = records[1]["events"]
    face = rolled["total"] % 10 + 1
    rolled |= {"faces": [face], "total": face}
    damaged["amount"] = face + 1
    caught(records, 1, "rolled", "faces")


def route_by(path, **more):
    """A move by `to`, recorded as if the referee had chosen this path."""
    records = log_of(WALK, Move("ada", to=path[-1]), **more)
    (moved,) = log_of(WALK, Move("ada", path), **more)[2]["events"]
    records[2]["events"] = [records[2]["events"][0] | {"path": moved["path"]}, moved]
    return records


@pytest.mark.parametrize("path", [[(1, 0), (2, 1)], [(1, 1), (2, 1)]])
def test_any_cheapest_route_is_sound(path):
    assert audit(sealed(route_by(path)))


def test_a_dearer_recorded_route_is_caught():
    caught(route_by([(0, 1), (1, 1), (2, 1)]), 2, "routed")


def test_a_safe_route_that_provokes_is_caught():
    creatures = [creature("ada", 0, 1), foe("orc", 2, 3)]
    records = log_of(WALK, Move("ada", to=(2, 2), safe=True), creatures=creatures)
    paused = log_of(WALK, Move("ada", [(1, 2), (2, 2)]), creatures=creatures)[2]["events"]
    records[2]["events"] = [records[2]["events"][0] | {"path": [[1, 2, 0], [2, 2, 0]]}, *paused]
    caught(records, 2)


def test_a_seat_that_did_the_hosts_part_is_caught():
    records = log_of(WALK, Move("ada", [(0, 1)]), React("orc", False), creatures=[ADA, foe("orc", 1, 0)])
    records[3]["command"]["by"] = "ann"
    caught(records, 3, "forbidden")


def test_an_undo_to_another_version_is_caught():
    records = log_of(WALK, Move("ada", [(1, 0)]), Undo())
    records[3]["restores"] = 0
    caught(records, 3, "restores version 0")


def test_an_id_used_twice_is_caught():
    records = log_of(EndTurn("ada", id="1"), EndTurn("ada", id="2"))
    records[2]["command"]["id"] = "1"
    caught(records, 2, "already used")


def test_a_head_start_in_the_setup_is_caught():
    records = log_of(WALK)
    records[0]["setup"]["events"][0]["at"] = [5, 5, 0]
    caught(records, 0, "creature_added")


def test_a_shortened_log_is_caught_only_by_a_hash_kept_elsewhere():
    records = log_of(WALK, EndTurn("ada"), WALK)
    shortened = sealed(records[:3])
    assert audit(shortened)
    assert audit(shortened, head=records[1]["hash"])
    verdict = audit(shortened, head=records[3]["hash"])
    assert (verdict.verdict, verdict.version) == ("unsound", 3)


@pytest.mark.parametrize("change", [{"rulebook": "homebrew"}, {"revision": 999}])
def test_an_unknown_book_or_revision_is_unjudged_and_still_replays(change):
    records = log_of(WALK, Move("ada", [(1, 0)]))
    records[0]["setup"] |= change
    assert audit(sealed(records)).verdict == "unjudged"
    assert where(Encounter.replay(sealed(records)), "ada") == (1, 0, 0)


def test_a_game_whose_book_is_missing_takes_no_commands():
    records = log_of(WALK)
    records[0]["setup"]["rulebook"] = "homebrew"
    with pytest.raises(Unsupported, match="homebrew"):
        Encounter.load(sealed(records)).submit(EndTurn("ada"))


def test_a_newer_format_is_refused_by_name():
    records = log_of(WALK)
    records[0]["format"] = 2
    assert audit(sealed(records)).verdict == "unjudged"
    with pytest.raises(Unsupported, match="format 2"):
        Encounter.load(sealed(records))


@pytest.mark.parametrize("version", [0, 1, 127, 128, 129, 140])
def test_a_changed_byte_is_named_by_its_version(version):
    lines = lines_of(log_of(*[Damage("ada", 1)] * 140))
    lines[version] = lines[version].replace(b"ada", b"eve", 1)
    with pytest.raises(DamagedLog, match=f"line {version + 1} "):
        Encounter.replay(stored(lines))
    verdict = audit(stored(lines))
    assert (verdict.verdict, verdict.version) == ("unsound", version)


@pytest.mark.parametrize(
    "forgery",
    [
        {"events": [{"type": "sank", "who": "ada", "to": [0, 0, 0]}]},
        {"events": [{"type": "damaged", "who": "ghost", "amount": 1, "kind": "x", "cause": "host"}]},
        {"events": [{"type": "moved", "who": "ada", "path": [], "prices": [], "cost": 0}]},
        {"events": [{"type": "exploded"}]},
        {"restores": 2},
        {"restores": -1},
        {"version": 7},
    ],
    ids=[
        "out of phase",
        "nobody",
        "no path",
        "unknown",
        "restores itself",
        "restores nothing",
        "misnumbered",
    ],
)
def test_a_record_that_cannot_have_happened_is_damage(forgery):
    records = log_of(WALK, Damage("ada", 1), Damage("ada", 1))
    records[2] |= forgery
    with pytest.raises(DamagedLog, match="line 3 "):
        Encounter.replay(sealed(records))
    caught(records, 2)


@pytest.mark.parametrize(
    "forge",
    [
        lambda records: records[1]["events"].append({"type": "reordered", "order": ["ada", "nobody"]}),
        lambda records: records[1]["events"][0].update(action="dance"),
        lambda records: records[1]["events"][1]["move"].update(action="dance"),
        lambda records: [event["pools"].pop("reactions") for event in records[0]["setup"]["events"]],
    ],
    ids=["a stranger in the order", "an unknown action", "an unknown move", "a missing pool"],
)
def test_a_state_that_the_rules_cannot_produce_does_not_open(forge):
    forge(records := log_of(WALK))
    with pytest.raises(DamagedLog, match="cannot produce"):
        Encounter.load(sealed(records))
    assert not audit(sealed(records))
