"""Where one rule of a book meets another."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where
from travellers import covered, east, person, pool, trip

from footfall.core import (
    Act,
    Change,
    Check,
    EndTurn,
    Jump,
    Move,
    Paint,
    Paradox,
    Posture,
    Pull,
    Push,
    Put,
    Remove,
    Repair,
    Resolve,
    Rest,
    Stop,
    Teleport,
    Tile,
    Travel,
    Wait,
)

LAKE = {"legend": {"d": Tile(water=5)}}


# Forced movement


@pytest.mark.parametrize(("pusher", "target"), [(1, 3), (3, 1), (2, 3), (4, 2)])
@pytest.mark.parametrize("force", [Push, Pull])
def test_bodies_on_one_floor_are_forced_along_it_whatever_their_sizes(force, pusher, target):
    ends = (0, 4) if force is Push else (20, 4)
    source = creature("s", ends[0], 2 - pusher // 2, size=pusher)
    map = grid(*["." * 9 + "^" + "." * 14] * 6, ceiling=3)
    game = start(source, foe("t", ends[1], 2 - target // 2, size=target), map=map)
    events = play(game, force("s", "t", 6))
    assert {z for event in every("displaced", events) for _, _, z in event.path} == {0}
    assert "trap_triggered" in kinds(events) and "collided" not in kinds(events)


def test_a_swimmer_is_pulled_under_but_a_wader_is_not():
    shark = foe("shark", 2, 0, -4, speeds={"swim": 3})
    game = start(creature("a", 2, 0, swim=4, mode="swim"), shark, map=grid("ddddd", **LAKE))
    game.submit(Pull("shark", "a", 3))
    assert where(game, "a") == (2, 0, -3)
    refused(start(creature("a", 0, 0), map=grid("~", ceiling=3)), Push((0, 0, 2), "a", 1), "invalid")


# Unbound Tales


def test_a_teleport_speed_follows_its_own_books_rule():
    blinker = creature("a", 0, 0, speeds={"walk": 3, "teleport": 6})
    blink = Act("a", "walk", "teleport"), Teleport("a", (4, 0))
    assert "trap_triggered" not in kinds(play(start(blinker, map=grid("..#.^")), *blink))
    assert "trap_triggered" in kinds(play(start(blinker, map=grid("....^"), teleport_traps=True), *blink))
    game = start(blinker, map=grid("..#.^"), teleport_sight=True)
    game.submit(blink[0])
    refused(game, blink[1], "out_of_sight")


@pytest.mark.parametrize("leap", [Jump, Teleport])
def test_a_charge_leaps_along_its_line(leap):
    mode = leap.__struct_config__.tag
    game = start(creature("a", 0, 0, speeds={"walk": 3, mode: 8}), foe("orc", 5, 0))
    game.submit(Act("a", "charge", mode, target="orc", seconds=1))
    refused(game, leap("a", (4, 1)), "off_line")
    game.submit(leap("a", (4, 0)))
    assert where(game, "a") == (4, 0, 0)


# AcidQuest


def acidquest(*others, row="." * 14, **stats):
    hero = person("a", 0, 0, speeds={"walk": 20}, **stats)
    return moving(hero, *others, map=grid(*[row] * 4, **LAKE), rules="acidquest", action="move")


def test_a_weak_character_reaches_a_low_ledge():
    game = acidquest(row=".12", strength=8, height=1.8)
    game.submit(Jump("a", (1, 0)))
    assert where(game, "a") == (1, 0, 1)


def test_a_jump_must_clear_the_creature_that_it_crosses():
    giant = foe("giant", 1, 0, size=4, can_react=False)
    assert refused(acidquest(giant, strength=18), Jump("a", (5, 0), success=True), "too_far").needed == 4


@pytest.mark.parametrize(
    ("row", "to", "lands"), [("............4", 12, False), ("............2", 12, True), ("....4", 4, True)]
)
def test_a_jump_is_long_or_high(row, to, lands):
    game = acidquest(row=row, strength=18)
    game.submit(Move("a", east(1, 3)))
    assert (Jump("a", (to, 0, int(row[-1]))) in game.legal()) is lands


def test_flying_is_no_run_up():
    game = start(person("a", 0, 0, strength=18, fly_spell=True), rules="acidquest")
    play(game, Act("a", "move", "fly"), Move("a", east(1, 3)), Stop("a"), Act("a", "dash"))
    assert refused(game, Jump("a", (11, 0)), "too_far").left == 5


def test_a_path_goes_on_from_a_jump_into_the_air_only_by_a_mode_that_holds():
    game = acidquest(row=".2", strength=18)
    refused(game, Move("a", ["jump", (0, 0, 2), (1, 0, 2)]), "no_footing")
    game.submit(Move("a", ["jump", (0, 0, 2), "climb", (1, 0, 2)]))
    assert where(game, "a") == (1, 0, 2)


def test_a_shove_is_offered_against_those_in_reach():
    offered = acidquest(foe("orc", 1, 0), foe("far", 8, 0)).legal()
    assert [act.target for act in offered if isinstance(act, Act) and act.action == "shove"] == ["orc"]


def test_swimming_is_no_run_up():
    game = acidquest(row="ddd...........", strength=18)
    game.submit(Move("a", east(1, 3)))
    assert refused(game, Jump("a", (12, 0)), "too_far").left == 5


@pytest.mark.parametrize(("success", "x"), [(True, 2), (False, 1)])
def test_a_shove_waits_for_a_ruling_and_then_pushes(success, x):
    game = acidquest(foe("orc", 1, 0), foe("far", 8, 0))
    refused(game, Act("a", "shove", target="far"), "not_adjacent")
    refused(game, Act("a", "shove"), "invalid")
    play(game, Act("a", "shove", target="orc"), Resolve("a", success))
    assert (where(game, "orc"), game.state.phase) == ((x, 0, 0), "moving")


@pytest.mark.parametrize(
    ("pace", "skill", "total"),
    [
        ("normal", "stealth", 4),
        ("slow", "stealth", 17),
        ("slow", "perception", 17),
        ("fast", "perception", 5),
        ("fast", "passive_perception", 5),
    ],
)
def test_a_pace_binds_checks(pace, skill, total):
    game = start(person("a", 0, 0), rules="acidquest")
    trip(game, pace=pace)
    rolls = [4, 17] if skill == "perception" else [17, 4]
    assert the("checked", play(game, Check("a", skill, 10, rolls=rolls))).total == total


@pytest.mark.parametrize("then", [Rest(), Act("a", "attack"), Travel(("a",), pace="slow")], ids=repr)
def test_a_fast_pace_allows_no_stealth_until_it_ends(then):
    game = start(person("a", 0, 0), rules="acidquest")
    trip(game, pace="fast")
    refused(game, Check("a", "stealth", 10), "action_unavailable")
    assert the("checked", play(game, then, Check("a", "stealth", 10, rolls=[12]))).success


def test_someone_who_cannot_move_sails_and_stays_down():
    game = start(person("a", 0, 0), rules="acidquest")
    game.submit(Change("a", posture="prone", can_move=False))
    refused(game, Posture("a", "standing"), "action_unavailable")
    refused(game, Travel(("a",)), "action_unavailable")
    assert covered(trip(game, means="ship")) == (20, "km")


# Nor'Ova


@pytest.mark.parametrize(
    ("stats", "furthest"),
    [({"armored": True}, 1), ({"armored": True, "abilities": ["swimming_while_armored"]}, 3), ({}, 3)],
)
def test_armour_keeps_an_untrained_swimmer_out_of_deep_water(stats, furthest):
    game = moving(
        person("a", 0, 0, speed=50, **stats), map=grid(".~d.", **LAKE), rules="norova", action="move"
    )
    assert max(x for x, _, _ in game.reachable("a")) == furthest


def test_armour_keeps_it_from_jumping_in_or_out_too():
    game = moving(
        person("a", 1, 0, speed=50, armored=True), map=grid("..ddd.", **LAKE), rules="norova", action="move"
    )
    refused(game, Jump("a", (3, 0)), "no_footing")
    assert set(game.reachable("a", jumping=True)) == {(0, 0, 0)}
    game.submit(Push((0, 0), "a", 2))
    refused(game, Jump("a", (5, 0)), "no_footing")


# Eternus


@pytest.mark.parametrize(("action", "feet"), [("search", 15), ("fast_search", 50)])
def test_a_search_has_a_distance(action, feet):
    game = start(person("a", 0, 0), rules="eternus")
    play(game, Act("a", "crawl"), EndTurn("a"), Act("a", action))
    assert game.state.left == feet


# Metanoia Engine


def metanoia(*others, speeds=None, map=None, **stats):
    return start(
        person("a", 0, 0, speeds={"walk": 6, **(speeds or {})}, **stats), *others, map=map, rules="metanoia"
    )


@pytest.mark.parametrize("mode", ["dig", "teleport", "fly"])
def test_a_vehicle_lends_its_speed_to_no_other_type(mode):
    game = metanoia(speeds={mode: 1}, vehicle=900)
    refused(game, Act("a", "drive", mode), "mode_unavailable")
    game.submit(Act("a", "drive"))
    refused(game, Move("a", [mode, (1, 0)]), "mode_unavailable")


def test_a_vehicle_keeps_out_of_deep_water():
    game = metanoia(vehicle=900, map=grid("..d..", **LAKE))
    assert set(game.reachable("a", "drive")) == {(1, 0, 0)}
    play(game, Act("a", "move"), Move("a", east(1, 2)), Stop("a"))
    refused(game, Act("a", "drive"), "no_footing")


def test_a_bystanders_move_outlasts_the_removal_of_the_turns_owner():
    game = metanoia(creature("b", 3, 3), creature("c", 5, 5))
    play(game, Act("c", "move"), Move("c", [(6, 5)]), Remove("a"))
    assert (game.state.turn, game.state.creatures["c"].left) == ("b", 5)


@pytest.mark.parametrize("first", [[], [Travel(("a",), "time", to=1999)]])
def test_a_paradox_ends_no_voyage_through_space(first):
    game = metanoia(jump_drive={"charge": 50}, coordinates=["mars"], time_charge=0)
    play(game, *first, Travel(("a",), "space", means="jump_drive", to="mars"), Paradox("a", True), Wait())
    assert game.state.creatures["a"].place == "mars"


def test_a_flier_that_comes_back_to_a_taken_square_stays_in_the_air():
    fliers = (
        creature(who, x, 0, 5, fly=6, mode="fly", stats={"time_charge": 0}) for who, x in (("a", 0), ("b", 3))
    )
    game = start(*fliers, rules="metanoia")
    play(game, Travel(("a",), "time", to=1999), Put("b", (0, 0, 5)), Travel(("a",), "time", to="present"))
    assert where(game, "a")[2] >= 4 and where(game, "a") != (0, 0, 5)


def test_a_slow_vehicle_goes_a_metre():
    game = metanoia(vehicle=30)
    game.submit(Act("a", "drive"))
    assert game.state.left == 1


def test_a_jumper_walks_on_next_round():
    game = metanoia(speeds={"jump": 2})
    play(game, Act("a", "move"), Jump("a", (2, 0)), EndTurn("a"), Act("a", "move"))
    assert (game.state.creatures["a"].mode, game.state.left) == ("walk", 6)


@pytest.mark.parametrize("leap", [Jump, Teleport])
@pytest.mark.parametrize(
    ("holds", "mode", "z"), [({"fly": 6}, "fly", 2), ({"climb": 6}, "climb", 2), ({}, "walk", 0)]
)
def test_a_leap_may_end_off_the_floor(leap, holds, mode, z):
    game = metanoia(speeds={"jump": 6, "teleport": 6, **holds}, map=grid("....#", ceiling=4))
    play(game, Act("a", "move"), leap("a", (3, 0, 2)))
    assert (game.state.creatures["a"].mode, where(game, "a")) == (mode, (3, 0, z))


def test_time_travel_needs_a_machine():
    refused(metanoia(), Travel(("a",), "time", to=1999), "action_unavailable")


@pytest.mark.parametrize(("scale", "home"), [("time", "present"), ("dimension", "home")])
def test_a_traveller_meets_nobody_until_it_is_back(scale, home):
    game = metanoia(foe("orc", 1, 0), time_charge=1)
    play(game, Travel(("a",), scale, to="elsewhere"), Wait())
    assert not game.relation("orc", "a").in_reach
    refused(game, Push("orc", "a", 1), "invalid")
    assert "reaction_offered" not in kinds(
        play(game, Act("orc", "move"), Move("orc", [(2, 0), (1, 0), (0, 0)]), Stop("orc"))
    )
    play(game, Travel(("a",), scale, to=home), Wait())
    assert where(game, "orc") == (0, 0, 0) and where(game, "a") == (1, 0, 0)


def test_time_travel_arrives_where_it_began():
    game = metanoia(time_charge=5)
    play(game, Travel(("a",), "time", to=1999), Push((1, 1), "a", 0), Teleport("a", (5, 5)), Wait())
    assert (where(game, "a"), game.state.creatures["a"].era) == ((0, 0, 0), "1999")


def test_a_worn_jump_drive_is_repaired():
    game = metanoia(jump_drive={"jumps": 1}, coordinates=["mars", "venus"])
    play(game, Travel(("a",), "space", means="jump_drive", to="mars"), Wait())
    onward = Travel(("a",), "space", means="jump_drive", to="venus")
    assert "repair" in refused(game, onward, "action_unavailable").message
    play(game, Repair("a"), onward, Wait())
    assert (game.state.creatures["a"].place, pool(game, "jumps_left")) == ("venus", 0)


# The host's paint


def test_paint_changes_only_the_keys_that_it_names():
    game = moving(creature("a", 0, 0), foe("orc", 3, 0), map=grid("..#4"))
    game.submit(Paint((1, 0), to=(3, 0), difficult=True))
    assert where(game, "orc") == (3, 0, 4)
    assert dict(game.reachable("a")) == {(1, 0, 0): 2}


def test_paint_makes_a_slope():
    game = start(creature("a", 0, 1), map=grid(".....", "....."))
    game.submit(Paint((0, 0), to=(4, 0), floor_to=2, stairs=True))
    assert [tile.floor for _, tile in sorted(game.board.painted)] == [0, 1, 1, 2, 2]


def test_paint_keeps_a_trap_that_is_there_and_takes_a_traps_table():
    game = start(creature("a", 0, 0), map=grid("...."))
    play(game, Paint((1, 0), trap={"damage": "1d6", "hidden": True}), Paint((1, 0), to=(2, 0), trap=True))
    assert [(trap.at, trap.damage, trap.hidden) for trap in game.board.traps] == [
        ((1, 0), "1d6", True),
        ((2, 0), None, False),
    ]
    refused(game, Paint((3, 0), trap={"damage": "many"}), "invalid")
