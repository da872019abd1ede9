import copy
import json
import pickle

import pytest
from games import creature, foe, play, refused, scenario, start, the
from hypothesis import given, strategies as st

from footfall.adapters.scenarios import scenario_from
from footfall.adapters.stores import open_store
from footfall.core import (
    BadInput,
    Change,
    Damage,
    Encounter,
    Heal,
    Hide,
    MemoryStore,
    Note,
    Remove,
    Roll,
    SetData,
    Undo,
    audit,
)
from footfall.core.state.data import NO_DATA, merged, size
from footfall.events import limits

PARTY = (
    creature("ada", 0, 0, controller="ann"),
    creature("bran", 0, 1, controller="bo"),
    foe("orc", 5, 5, controller="cy"),
)
KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 9) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
)
PATCHES = st.dictionaries(KEYS, VALUES, min_size=1)
AUDIENCES = st.sampled_from(["host", "owner", "side", "all"])


def data_of(view, who="ada"):
    return view.state.creatures[who].data


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ({"a": 1}, {"b": 2}, {"a": 1, "b": 2}),
        ({"a": 1, "b": 2}, {"a": None}, {"b": 2}),
        ({"a": {"x": 1, "y": 2}}, {"a": {"x": None, "z": 3}}, {"a": {"y": 2, "z": 3}}),
        ({"a": [1, 2]}, {"a": [None]}, {"a": [None]}),
        ({"a": 1}, {"a": {"x": {"y": None}}}, {"a": {"x": {}}}),
        ({"a": {"x": 1}}, {"a": False}, {"a": False}),
    ],
)
def test_set_is_a_merge_patch_and_is_undone(before, patch, after):
    game = start(creature("ada", 0, 0, data=before))
    game.submit(SetData(patch, "ada"))
    assert data_of(game) == after
    game.submit(Undo())
    assert data_of(game) == before


@pytest.mark.parametrize(
    ("seen_by", "seats"),
    [
        (None, ["ann"]),
        ("host", []),
        ("owner", ["ann"]),
        ("side", ["ann", "bo"]),
        ("all", ["ann", "bo", "cy", ""]),
    ],
)
def test_a_key_is_seen_by_its_audience_alone(seen_by, seats):
    game = start(*PARTY)
    play(game, SetData({"hp": 7345}, "ada", seen_by), SetData({"hp": 7346}, "ada"))
    for name in "ann", "bo", "cy", "":
        seat = game.seat(name) if name else game.spectator()
        told = [seat.handle(json.dumps({"ask": ask})) for ask in ("state", "commits")]
        assert [b"7346" in answer for answer in told] == [name in seats] * 2
        assert name in seats or b"hp" not in b"".join(told)


@given(st.lists(st.tuples(PATCHES, st.none() | AUDIENCES | st.dictionaries(KEYS, AUDIENCES)), max_size=6))
def test_a_seat_that_applies_its_events_has_its_data(changes):
    game, copies = start(*PARTY), {"ann": {}, "bo": {}, "cy": {}}
    for patch, seen_by in changes:
        if isinstance(seen_by, dict):
            seen_by = {key: word for key, word in seen_by.items() if key in patch or key in data_of(game)}
        game.submit(SetData(patch, "ada", seen_by))
        for name in copies:
            for event in next(game.seat(name).commits(game.version - 1)).events:
                copies[name] = merged(copies[name], event.data)
            assert copies[name] == data_of(game.seat(name))


@given(st.lists(PATCHES, max_size=5))
def test_the_size_that_is_kept_up_is_the_true_one(patches):
    data = NO_DATA
    for patch in patches:
        data = data.patched(patch, dict.fromkeys(patch, "owner"))
    assert data.size == size(data.whole) - 1


def test_data_follows_its_creature_out_of_sight_to_another_controller_and_out_of_the_game():
    game = start(*PARTY)
    play(game, SetData({"hp": 3}, "ada"), Change("ada", controller="cy"))
    assert (data_of(game.seat("ann")), data_of(game.seat("cy"))) == ({}, {"hp": 3})
    play(game, Hide("ada"), SetData({"alias": "the Fox"}, "ada", "all"))
    assert b"Fox" not in game.seat("bo").handle('{"ask": "commits"}')
    play(game, Remove("ada"))
    assert b"Fox" not in game.handle('{"ask": "state"}')


def test_the_games_own_data_may_start_in_the_scenario():
    table = {"map": {"size": [3, 3]}, "creatures": [{"id": "ada", "at": [0, 0], "controller": "ann"}]}
    own = {"data": {"Plot": "butler", "weather": "rain"}, "seen_by": {"weather": "all"}}
    game = Encounter.start(scenario_from(table | own), store := MemoryStore())
    assert (game.state.data, game.seat("ann").state.data) == (own["data"], {"weather": "rain"})
    assert audit(store)
    with pytest.raises(BadInput, match="no key 'wether'"):
        scenario_from(table | own | {"seen_by": {"wether": "all"}})


def test_data_comes_back_from_a_snapshot_still_read_only(tmp_path):
    with open_store(tmp_path / "games.db") as store:
        game = Encounter.start(scenario(*PARTY), store)
        play(game, *(SetData({"log": {str(n): [n]}}, "ada") for n in range(130)))
        loaded = data_of(Encounter.load(store))
        assert loaded == data_of(game)
        with pytest.raises(TypeError, match="read-only"):
            loaded["log"]["1"].append(2)
        assert audit(store)


def test_neither_the_patch_nor_a_copy_can_change_the_game():
    game = start(*PARTY)
    commit = game.submit(SetData({"bag": ["rope"]}, "ada"))
    commit.events[0].data["bag"].clear()
    for duplicate in copy.deepcopy(data_of(game)), pickle.loads(pickle.dumps(data_of(game))):
        duplicate["bag"].clear()
    assert json.dumps(data_of(game)) == '{"bag": ["rope"]}'


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (SetData({"a": float("nan")}), "invalid", "finite"),
        (SetData({"a": {"b": 2**60}}), "invalid", "data.a.b"),
        (SetData({"a": b"bytes"}), "invalid", "JSON"),
        (SetData({"a": {1: 2}}), "invalid", "JSON"),
        (SetData({}), "invalid", "Give some"),
        (SetData({"a": 1}, "nobody"), "invalid", "no creature"),
        (SetData({"a": 1}, seen_by="side"), "invalid", "no side"),
        (SetData(nested(17)), "limit", "nested"),
        (SetData({"a": "x" * limits.DATA}), "limit", "in all"),
        (SetData(dict.fromkeys(map(str, range(limits.DATA_KEYS + 1)), 0)), "limit", "keys"),
        (Roll("3"), "invalid", "no die"),
        (Roll("d20 please"), "invalid", "not a roll"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_bad_data_and_dice_are_refused_with_the_cause(command, code, words):
    assert words in refused(start(*PARTY), command, code).message


def test_the_hosts_rolls_are_seeded_audited_and_secret_if_it_says_so():
    game = start(*PARTY, store=(store := MemoryStore()))
    first = the("rolled", play(game, Roll("20d20+1", label="loot")))
    assert (first.who, first.cause, first.total) == (None, "loot", sum(first.faces) + 1)
    assert the("rolled", play(game, Undo(), Roll("20d20+1", label="loot"))) == first
    game.submit(Roll("1d6", "ada", secret=True))
    assert [len(report.events) for report in game.seat("ann").commits(2)] == [1, 0]
    assert audit(store)


def test_healing_stops_at_no_damage():
    game = start(*PARTY)
    assert the("healed", play(game, Damage("ada", 5), Heal("ada", 9))).amount == 5
    assert game.state.creatures["ada"].damage == 0


@pytest.mark.parametrize(
    ("note", "readers"),
    [
        (Note("hi", by="ann"), ["ann", "bo", "cy"]),
        (Note("hi", by="ann", to=["bo"]), ["ann", "bo"]),
        (Note("hi", by="ann", secret=True), ["ann"]),
        (Note("hi", to=["cy"]), ["cy"]),
        (Note("hi", to=[]), []),
    ],
)
def test_a_note_reaches_those_that_it_is_for(note, readers):
    game = start(*PARTY)
    assert the("noted", play(game, note)).by == note.by
    assert [name for name in ("ann", "bo", "cy") if next(game.seat(name).commits()).events] == readers


def test_a_seats_note_speaks_for_its_own_creatures_and_finds_no_hidden_one():
    ann = start(*PARTY, foe("lurker", 9, 9, hidden=True)).seat("ann")
    refused(ann, Note("I yield", who="orc"), "forbidden")
    assert "lurker" not in refused(ann, Note("boo", who="lurke"), "invalid").message
    refused(ann, Note("boo", who="lurker"), "invalid")


def test_a_hidden_creatures_whisper_arrives_and_does_not_name_it():
    game = start(*PARTY, foe("lurker", 9, 9, hidden=True))
    play(game, Note("psst", who="lurker", to=["ann"]))
    heard = the("noted", next(game.seat("ann").commits()).events)
    assert (heard.text, heard.who) == ("psst", None)
    assert not next(game.seat("bo").commits()).events
