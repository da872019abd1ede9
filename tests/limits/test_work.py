"""However the limits are combined, one request has one allowance of work."""

import json

import pytest
from games import creature, foe, grid, refusal, refused, start

from footfall.core import (
    Act,
    Batch,
    Damage,
    EndTurn,
    Map,
    Move,
    Note,
    Push,
    SetTrap,
    Slide,
    Storey,
    Tile,
    Trap,
    Travel,
)
from footfall.events import limits

ADA = creature("ada", 0, 0)


def test_the_threats_of_the_largest_creature_with_the_longest_reach_are_too_many():
    giant = foe("giant", 30, 30, size=limits.CREATURE_SIZE, reach=limits.REACH)
    with refusal("limit"):
        start(ADA, giant, map=Map(size=(64, 64))).threatened("ada")


def test_a_dragons_are_not():
    game = start(ADA, foe("dragon", 6, 6, size=4, reach=4))
    assert game.threatened("ada")[2, 6, 0] == ("dragon",)


def test_the_longest_push_ends_at_the_edge_of_the_widest_map():
    game = start(creature("ada", 1, 0), map=Map(size=(limits.MAP_SIDE, 1)))
    game.submit(Push((0, 0), "ada", limits.DISTANCE))
    assert game.state.creatures["ada"].at == (limits.MAP_SIDE - 1, 0, 0)


def test_a_push_may_drive_every_creature_before_it():
    queue = [creature(f"c{n}", n + 1, 0) for n in range(limits.CREATURES)]
    game = start(*queue, map=Map(size=(limits.CREATURES + 2, 1)))
    game.submit(Push((0, 0), "c0", 1))
    assert [game.state.creatures[one.id].at[0] for one in queue] == [one.at[0] + 1 for one in queue]


def test_a_batch_of_long_slides_shares_one_allowance():
    game = start(creature("giant", 0, 0, size=limits.CREATURE_SIZE), map=Map(size=(limits.MAP_SIDE, 8)))
    slides = [Slide("giant", (way, 0), limits.DISTANCE) for way in (1, -1)]
    refused(game, Batch(slides * (limits.BATCH // 2)), "limit")


def test_a_batch_of_routes_shares_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_SQUARES", 200)
    game = start(ADA)
    turns = [(Act("ada", "run"), Move("ada", to=(x, 0), safe=True), EndTurn("ada")) for x in (9, 0)]
    there_and_back = [command for turn in turns for command in turn]
    game.submit(Batch(there_and_back))
    refused(game, Batch(there_and_back * 30), "limit")


def test_a_search_with_no_end_in_sight_gives_up(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_SQUARES", 200)
    game = start(ADA, map=grid(*["." * 130 + "#."] * 130))
    with refusal("limit"):
        game.route("ada", (131, 0), safe=True)


def party_of(members):
    crowd = [creature(f"c{n}", n % 16, n // 16) for n in range(members)]
    return start(*crowd), [one.id for one in crowd]


def test_a_journey_has_limited_periods():
    game, party = party_of(limits.MEMBER_PERIODS // limits.PERIODS + 1)
    refused(game, Travel(party[:1], "minute", limits.PERIODS + 1), "invalid")
    refused(game, Travel(party, "minute", limits.PERIODS), "limit")


def test_a_batch_of_long_journeys_shares_one_allowance():
    game, party = party_of(limits.MEMBER_PERIODS // limits.PERIODS)
    game.submit(journey := Travel(party, "minute", limits.PERIODS))
    refused(game, Batch([journey] * limits.BATCH), "limit")


@pytest.mark.parametrize("dice", [f"{limits.DICE + 1}d6", f"1d{limits.DIE_SIDES + 1}"])
def test_dice_are_limited(dice):
    game = start(ADA)
    game.submit(SetTrap(Trap((1, 0), f"{limits.DICE}d{limits.DIE_SIDES}")))
    refused(game, SetTrap(Trap((2, 0), dice)), "invalid")


def test_commits_come_a_page_at_a_time():
    game = start(ADA)
    for _ in range(limits.COMMITS_AT_ONCE + 1):
        game.submit(Damage("ada", 1))
    assert len(json.loads(game.handle(b'{"ask": "commits"}'))["commits"]) == limits.COMMITS_AT_ONCE


def test_a_long_preview_among_foes_has_the_same_allowance():
    foes = [foe(f"c{n}", 20 + n % 20, 21 + n // 20 * 2, reach=20) for n in range(200)]
    game = start(creature("ada", 30, 30, walk=1000), *foes, map=Map(size=(64, 64)))
    game.submit(Act("ada", "run"))
    with refusal("limit"):
        game.preview(Move("ada", [(31 - n % 2, 30) for n in range(limits.PATH)]))


def test_a_flier_finds_that_a_sealed_room_has_no_route_without_searching_the_sky():
    room = ((50, 50), (52, 50), (52, 52), (50, 52), (50, 50))
    game = start(creature("ada", 0, 0, fly=12), map=Map(size=(100, 100), walls=(room,)))
    with refusal("no_route"):
        game.route("ada", (51, 51), switching=True)


def test_a_seat_travels_for_a_day_at_most_however_it_asks():
    ann = start(creature("ada", 0, 0, controller="ann"), rules="acidquest").seat("ann")
    refused(ann, Travel(["ada"], "hour", 25), "limit")
    refused(ann, Batch([Travel(["ada"], "hour", 5)] * 5), "limit")
    assert ann.submit(Travel(["ada"], "hour", 24)).events[0].distance == 120


def test_a_seats_commit_is_smaller_than_the_hosts():
    crowd = [creature(f"c{n}", n % 16, n // 16, controller="ann") for n in range(200)]
    game, march = (
        start(*crowd, rules="acidquest"),
        Travel([one.id for one in crowd], "hour", 24, pace="fast", means="mount"),
    )
    refused(game.seat("ann"), march, "limit")
    for _ in range(2):
        game.submit(march)
    assert [commit["version"] for commit in json.loads(game.handle(b'{"ask": "commits"}'))["commits"]] == [1]
    refused(game, Note(data={f"key{n}": "x" * limits.TEXT for n in range(900)}), "limit")


def test_a_first_reach_of_a_huge_creature_in_four_modes_is_answered():
    rows = "~~...1.", "~~....2", "1......", ".#,....", ".#.....", "...,...", ".#2~..."
    map = grid(*rows, ceiling=3, walls=(((1, 0), (4, 1.3)),))
    dragon = creature("dragon", 4, 2, size=3, speeds={"walk": 6, "swim": 2, "dig": 5, "fly": 4})
    game = start(dragon, map=map, rules="acidquest")
    game.submit(Batch((Act("dragon", "move"), Act("dragon", "dash"))))
    assert game.reachable("dragon", switching=True)[4, 3, 0] == 1


def test_legal_lists_every_leap_out_of_an_ally_on_a_large_map():
    speeds = {"walk": 60, "fly": 60, "jump": 60, "teleport": 60}
    game = start(
        creature("a", 15, 15, speeds=speeds), creature("b", 16, 15), map=Map(size=(30, 30)), rules="srd5"
    )
    game.submit(Move("a", [(16, 15)]))
    assert len(game.legal()) > 2 * 20 * 20


def test_a_route_with_jumps_and_switches_goes_up_a_large_building():
    floor = ("." * 30,) * 30
    storeys = tuple(Storey(z, (*floor[:-1], "_" + floor[0][1:])) for z in (3, 6))
    ladder = grid(*floor[:-1], "H" + floor[0][1:], legend={"H": Tile(ladder=True)}, storeys=storeys)
    game = start(creature("a", 28, 1, walk=30), map=ladder, rules="srd5")
    assert game.route("a", (28, 1, 3), jumping=True, switching=True).path[-1] == (28, 1, 3)
