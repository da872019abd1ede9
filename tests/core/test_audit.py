"""Anyone can recompute a hash chain, so these logs are forged with sound hashes."""

import json
from hashlib import sha256

import pytest
from forging import lines_of, sealed, stored
from games import creature, foe, grid, play, start, where

from footfall.adapters.stores import open_store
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
from footfall.core.log.snapshots import encode_snapshot
from footfall.events.chain import SEAL

ADA = creature("ada", 0, 0, controller="ann")
WALK = Act("ada", "walk")


def log_of(*commands, creatures=(ADA,), **more):
    """A played game's records, as plain data."""
    play(start(*creatures, store=(store := MemoryStore()), **more), *commands)
    return [json.loads(line) for line in store.read("game", 0, len(commands)).splitlines()]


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


def test_an_unknown_book_is_unjudged_and_still_replays():
    records = log_of(WALK, Move("ada", [(1, 0)]))
    records[0]["setup"]["rulebook"] = "homebrew"
    assert audit(sealed(records)).verdict == "unjudged"
    assert where(Encounter.replay(sealed(records)), "ada") == (1, 0, 0)


@pytest.mark.parametrize("version", [1, 2, 127, 128, 129])
def test_a_kept_hash_pasted_into_another_log_is_caught(version):
    kept, lines = "5" * 64, lines_of(log_of(*[Damage("ada", 1)] * 140))
    lines[version] = lines[version][:-SEAL] + kept.encode() + b'"}\n'
    for base, last in (0, 128), (128, 140):
        if last != version:
            covered = lines[base][-SEAL:] + b"".join(lines[base + 1 : last + 1])
            lines[last] = lines[last][:-SEAL] + sha256(covered[:-SEAL]).hexdigest().encode() + b'"}\n'
    verdict = audit(stored(lines), head=kept)
    assert (verdict.verdict, verdict.version) == ("unsound", version)


@pytest.mark.parametrize("dodge", [{}, {"format": 99}, {"setup": {"rulebook": "homebrew"}}])
def test_a_receipt_holds_for_the_log_that_it_covers_and_no_other(dodge):
    records = log_of(WALK, Move("ada", [(1, 0)]), EndTurn("ada"))
    receipt = Encounter.load(sealed(records)).seat("ann").at(2).receipt()
    assert receipt.version == 2 and receipt.receipt not in json.dumps(records)
    assert audit(sealed(records), receipt=receipt.receipt) and audit(
        sealed(records[:3]), receipt=receipt.receipt
    )
    for other in records[:2], log_of(WALK, Move("ada", [(0, 1)]), EndTurn("ada")):
        other[0] = other[0] | dodge | {"setup": other[0]["setup"] | dodge.get("setup", {})}
        assert audit(sealed(other), receipt=receipt.receipt).verdict == "unsound"


def test_a_forged_snapshot_is_caught(tmp_path):
    with open_store(tmp_path / "games.db") as store:
        play(game := start(ADA, store=store), *[Damage("ada", 1)] * 130)
        assert audit(store)
        history = game._referee.history
        store.save_snapshot("game", 128, encode_snapshot(history.at(5), history.at(0), history.log.seal(128)))
        assert Encounter.load(store).state.creatures["ada"].damage == 7
        verdict = audit(store)
    assert (verdict.verdict, verdict.version) == ("unsound", 128) and "snapshot" in verdict.problem


def test_a_game_whose_book_is_missing_takes_no_commands():
    records = log_of(WALK)
    records[0]["setup"]["rulebook"] = "homebrew"
    with pytest.raises(Unsupported, match="homebrew"):
        Encounter.load(sealed(records)).submit(EndTurn("ada"))


def test_a_newer_format_is_refused_by_name():
    records = log_of(WALK)
    records[0]["format"] = 99
    assert audit(sealed(records)).verdict == "unjudged"
    with pytest.raises(Unsupported, match="format 99"):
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
