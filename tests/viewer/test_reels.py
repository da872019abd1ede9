import json

import pytest
from games import creature, foe, grid, moving, play, start
from properties.playing import in_every_book, play_on, random_game
from showings import DEMOS, altered, ambush, demo, parcels

from footfall.adapters.viewer import frames, replay_page
from footfall.adapters.viewer.reels import REEL
from footfall.core import (
    Act,
    Add,
    BadInput,
    Change,
    DamagedLog,
    EndTurn,
    Hide,
    MemoryStore,
    Move,
    Paint,
    Redo,
    Refused,
    Remove,
    Reveal,
    SetDoor,
    Undo,
)
from footfall.core.game.protocol import encode


def plain(value):
    return json.loads(encode(value))


def assert_changes_add_up(viewpoint):
    """Each frame's changes, laid on the scene before it, give what the engine says afresh."""
    reel = plain(frames(viewpoint))["reel"]
    scene = reel["scene"]
    for version, frame in enumerate(reel["frames"], 1):
        changed, creatures = frame["changes"].get("creatures", {}), scene["creatures"]
        creatures |= {who: creatures.get(who, {}) | fields for who, fields in changed.items()}
        scene = scene | frame["changes"] | {"version": version, "creatures": creatures}
        present = {who: creatures[who] for who in scene["order"]}
        assert scene | {"creatures": present} == plain(frames(viewpoint, version))["reel"]["scene"]
    assert version == viewpoint.version


@pytest.mark.parametrize("book", DEMOS)
def test_changes_add_up_in_every_demo(book):
    game, _ = demo(book)
    assert_changes_add_up(game)
    assert_changes_add_up(game.spectator())


@in_every_book
def test_changes_add_up_in_random_games(book, data):
    game = play_on(data, random_game(data, book), commits=30)
    assert_changes_add_up(game)
    assert_changes_add_up(game.seat("ann"))


def test_changes_add_up_when_the_host_rearranges_things():
    game, _ = demo()
    play(game, SetDoor("toll-house", True), Paint((9, 2), "#"), Hide("ogre"), Add(foe("imp", 3, 3)))
    play(game, Change("bran", side="raiders"), Remove("orc"), Undo(), Undo(), Redo(), Reveal("ogre"))
    play(game, Hide(at=game.board.traps[0].at), Undo("turn"))
    assert_changes_add_up(game)
    assert_changes_add_up(game.seat("ann"))


def test_a_step_is_priced_with_the_diagonals_of_earlier_commits():
    game = moving(creature("ada", 0, 0, walk=9), map=grid("....", "....", "...,"))
    play(game, Move("ada", [(1, 1)]), Move("ada", [(2, 2), (3, 2)]))
    (mark,) = frames(game, 2)["reel"].frames[0].marks
    assert (mark.path, mark.costs) == (((1, 1, 0), (2, 2, 0), (3, 2, 0)), [2, 2])
    assert mark.causes == ("", "terrain")


def test_an_answer_holds_one_reel_and_only_the_first_has_the_map():
    game = start(creature("ada", 0, 0))
    play(game, *[EndTurn("ada")] * (REEL + 5))
    first, second = frames(game, 0), frames(game, REEL)
    assert [len(answer["reel"].frames) for answer in (first, second)] == [REEL, 5]
    assert ("setting" in first, "setting" in second) == (True, False)
    with pytest.raises(Refused):
        frames(game, REEL + 6)


def test_a_seats_file_holds_only_what_it_knew():
    ambush(store := MemoryStore())
    hosts, anns = (json.dumps(parcels(replay_page(store, seat=seat))) for seat in (None, "ann"))
    for secret in ("lurker", "spikes", "whisper"):
        assert secret in hosts.lower()
        assert secret not in anns.lower()


def test_no_file_or_frame_holds_the_seed_or_a_hash():
    game = ambush(store := MemoryStore())
    page = replay_page(store)
    everything = page + json.dumps([parcels(page), plain(frames(game))])
    assert "the-secret-seed" not in everything
    assert not any(commit.hash in everything for commit in game.commits())


def test_a_seat_learns_where_an_audit_fails_but_not_why():
    ambush(store := MemoryStore())
    forged = altered(store, 6, b'"cost":1', b'"cost":0', resealed=True)
    (hosts,), (anns,) = (parcels(replay_page(forged, seat=s))["index"]["faults"] for s in (None, "ann"))
    assert "cost" in hosts["problem"]
    assert anns == {"kind": "unsound", "version": 6, "problem": None, "later": 1}


def test_a_forgery_and_later_damage_are_both_marked():
    _, store = demo()
    forged = altered(store, 2, b'"cost":3', b'"cost":2', resealed=True)
    index = parcels(replay_page(altered(forged, 9, b"orc", b"elf", resealed=False)))["index"]
    assert [(notice["kind"], notice["version"]) for notice in index["faults"]] == [
        ("unsound", 2),
        ("edited", 9),
    ]
    assert index["version"] == 8


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"do":"move"', b'"do":"dance"'),
        (b'"type":"moved","who":"ilsa"', b'"type":"moved","who":"nobody"'),
        (b'"prices":[2,2,2]', b'"prices":[]'),
        (b"[4,4,0]]", b"[400,-4,0]]"),
    ],
)
def test_nonsense_under_sound_hashes_is_marked_at_its_commit(old, new):
    _, store = demo()
    index = parcels(replay_page(altered(store, 2, old, new, resealed=True)))["index"]
    assert index["faults"][0]["version"] == 2
    assert index["version"] >= 1


def test_a_log_of_a_book_that_is_not_installed_is_shown_unjudged():
    game, store = demo()
    page = replay_page(altered(store, 0, b'"rulebook":"unbound"', b'"rulebook":"homebrew"', resealed=True))
    index = parcels(page)["index"]
    assert (index["version"], index["faults"][0]["kind"]) == (game.version, "unjudged")


def test_a_damaged_header_leaves_nothing_to_show():
    _, store = demo()
    with pytest.raises(DamagedLog, match="line 1"):
        replay_page(altered(store, 0, b"Heron", b"Egret", resealed=False))


def test_a_seat_that_never_played_is_a_mistake():
    game = start(creature("ada", 0, 0, controller="ann"), store=(store := MemoryStore()))
    play(game, Add(creature("guest", 1, 1, controller="gus")), Remove("guest"), Act("ada", "walk"))
    assert parcels(replay_page(store, seat="gus"))["index"]["seat"] == "gus"
    with pytest.raises(BadInput, match="Did you mean 'ann'"):
        replay_page(store, seat="Anne")
