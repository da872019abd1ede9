"""Pathfinder Second Edition: a test for each rule."""

import pytest
from games import creature, every, foe, grid, kinds, play, refused, start, the, where
from travellers import covered, east, trip

from footfall.core import (
    Act,
    Door,
    Drop,
    EndTurn,
    Enter,
    Jump,
    Move,
    Posture,
    Push,
    Put,
    React,
    SetDoor,
    Stop,
    Switch,
    Tile,
)

STRIDE, STEP, LEAP, FLY = (Act("a", name) for name in ("stride", "step", "leap", "fly"))
TUMBLE, STOP, END = Act("a", "tumble_through"), Stop("a"), EndTurn("a")
TINY = {"size_class": "tiny"}


def hero(*at, walk=25, **sheet):
    return creature("a", *at or (0, 0), walk=walk, **sheet)


def guard(*at, **sheet):
    return foe("guard", *at, stats={"reactive_strike": True}, **sheet)


def fight(*creatures, **more):
    return start(*creatures, rules="pf2", **more)


def left_after(game, *commands):
    play(game, *commands)
    return game.state.left


def test_a_turn_has_three_actions():
    game = fight(hero())
    play(game, STRIDE, STOP, Act("a", "other"), STRIDE, STOP)
    refused(game, STEP, "action_unavailable")
    assert left_after(game, END, STRIDE) == 25


def test_a_move_action_is_not_split_and_keeps_its_mode():
    game = fight(hero(fly=30))
    play(game, STRIDE)
    refused(game, Act("a", "other"), "action_unfinished")
    refused(game, Switch("a", "fly"), "mode_unavailable")


def test_diagonals_go_five_ten_five_through_the_turn():
    game = fight(hero())
    assert left_after(game, STRIDE, Move("a", [(1, 1)])) == 20
    assert left_after(game, STOP, STRIDE, Move("a", [(2, 2)])) == 15
    assert left_after(game, Move("a", [(3, 3)])) == 10
    assert left_after(game, END, STRIDE, Move("a", [(4, 4)])) == 20


@pytest.mark.parametrize(
    ("path", "cost"), [([(1, 0)], 10), ([(0, 1)], 15), ([(1, 1)], 10), ([(1, 1), (2, 2)], 25)]
)
def test_difficult_terrain_adds_five_feet_and_greater_ten_diagonal_or_not(path, cost):
    game = fight(hero(), map=grid(".,.", "g,.", "..,", legend={"g": Tile(difficult=2)}))
    assert the("moved", play(game, STRIDE, Move("a", path))).cost == cost


def test_a_step_is_five_feet_and_provokes_nothing():
    game = fight(hero(1, 0), guard(0, 0))
    play(game, STEP)
    refused(game, Move("a", east(2, 3)), "too_far")
    assert "reaction_offered" not in kinds(play(game, Move("a", [(2, 0)])))


def test_a_step_needs_a_speed_of_ten():
    refused(fight(hero(walk=5)), STEP, "action_unavailable")


def test_a_step_enters_no_difficult_terrain():
    game = fight(hero(), map=grid(".,", ".,"))
    assert game.reachable("a", "step") == {(0, 1, 0): 5}


def test_a_step_is_on_land():
    refused(fight(hero(0, 0, 2, fly=30)), STEP, "no_footing")
    refused(fight(hero(swim=30), map=grid("~~")), STEP, "no_footing")


def test_a_prone_creature_can_only_crawl_or_stand():
    game = fight(hero())
    refused(game, Act("a", "crawl"), "action_unavailable")
    refused(game, Act("a", "stand"), "action_unavailable")
    play(game, Act("a", "drop_prone"))
    refused(game, STRIDE, "action_unavailable")
    assert left_after(game, Act("a", "crawl")) == 5
    play(game, Move("a", [(1, 0)]), Act("a", "stand"))
    assert (game.state.creatures["a"].posture, game.state.creatures["a"].pools["actions"]) == ("standing", 0)


def test_the_command_posture_costs_the_action():
    game = fight(hero())
    play(game, Posture("a", "prone"))
    assert game.state.creatures["a"].taken == ("drop_prone",)


@pytest.mark.parametrize(("speed", "squares"), [(15, 2), (25, 2), (30, 3)])
def test_a_leap_is_ten_feet_or_fifteen_with_a_speed_of_thirty(speed, squares):
    game = fight(hero(walk=speed), map=grid("1,,111"[:squares] + "11"))
    play(game, LEAP)
    refused(game, Jump("a", (squares + 1, 0)), "too_far")
    play(game, Jump("a", (squares, 0)))
    assert (where(game, "a"), game.state.phase, game.state.creatures["a"].mode) == (
        (squares, 0, 1),
        "ready",
        "walk",
    )


def test_a_leap_needs_a_speed_of_fifteen():
    refused(fight(hero(walk=10)), LEAP, "action_unavailable")


def test_a_leap_is_one_jump_and_clears_no_creature_or_ledge():
    game = fight(hero(walk=30), foe("e", 1, 0), map=grid("...", "...", "1.."))
    play(game, LEAP)
    refused(game, Jump("a", (2, 0)), "too_far")
    refused(game, Jump("a", (0, 2)), "too_far")
    assert left_after(game, Jump("a", (0, 1))) == 0


def test_a_leap_down_is_a_fall():
    game = fight(hero(), map=grid("2."))
    play(game, LEAP, Jump("a", (1, 0)))
    assert (game.state.creatures["a"].damage, game.state.creatures["a"].posture) == (5, "prone")


def test_a_long_jump_follows_a_stride_and_a_check():
    game = fight(hero())
    refused(game, Act("a", "long_jump", success=True), "action_unavailable")
    play(game, STRIDE, Move("a", east(1, 2)), STOP, Act("a", "long_jump", success=True), Jump("a", (7, 0)))
    assert where(game, "a") == (7, 0, 0)


def test_a_high_jump_gains_a_ledge_of_five_feet():
    game = fight(hero(), map=grid("...1"))
    play(game, STRIDE, Move("a", east(1, 2)), STOP, Act("a", "high_jump", success=True), Jump("a", (3, 0)))
    assert where(game, "a") == (3, 0, 1)


@pytest.mark.parametrize(("path", "cost"), [([5, 6], 20), ([3, 2], 5), ([3, 2, 1, 0], 10)])
def test_flying_up_is_difficult_and_straight_down_costs_half(path, cost):
    game = fight(hero(0, 0, 4, fly=30))
    assert the("moved", play(game, FLY, Move("a", [(0, 0, z) for z in path]))).cost == cost


@pytest.mark.parametrize(("commands", "altitude"), [([], 0), ([Act("a", "other")], 0), ([FLY, STOP], 4)])
def test_a_flier_that_has_not_flown_falls_as_its_turn_ends(commands, altitude):
    game = fight(hero(0, 0, 4, fly=30))
    play(game, *commands, END)
    assert where(game, "a") == (0, 0, altitude)


@pytest.mark.parametrize(("action", "mode"), [("fly", "fly"), ("burrow", "dig")])
def test_flying_and_burrowing_need_their_speeds(action, mode):
    refused(fight(hero()), Act("a", action), "action_unavailable")
    assert left_after(fight(hero(speeds={"walk": 25, mode: 15})), Act("a", action)) == 15


@pytest.mark.parametrize(
    ("action", "walk", "feet"), [("climb", 25, 5), ("climb", 40, 10), ("swim", 25, 10), ("swim", 40, 15)]
)
def test_climbing_and_swimming_take_a_check_unless_there_is_a_speed(action, walk, feet):
    pool = grid("~~", "##")
    game = fight(hero(walk=walk), map=pool)
    assert left_after(game, Act("a", action, success=False)) == 0
    assert left_after(game, Act("a", action, success=True)) == feet
    assert left_after(fight(hero(**{action: 20}), map=pool), Act("a", action)) == 20


@pytest.mark.parametrize(("ledge", "damage"), [("1", 0), ("2", 5), ("3", 7), ("8", 20)])
def test_a_fall_of_more_than_five_feet_deals_half_its_feet_and_leaves_it_prone(ledge, damage):
    game = fight(hero(), map=grid(f"{ledge}."))
    play(game, STRIDE, Drop("a", (1, 0)))
    faller = game.state.creatures["a"]
    assert (faller.damage, faller.posture) == (damage, "prone" if damage else "standing")


@pytest.mark.parametrize(
    ("other", "passes"),
    [
        (creature("b", 1, 0), True),
        (foe("b", 1, 0), False),
        (foe("b", 1, 0, size=3), False),
        (foe("b", 1, 0, size=4), True),
        (foe("b", 1, 0, stats={"incapacitated": True}), True),
    ],
)
def test_the_willing_and_those_three_sizes_apart_are_passed_at_the_plain_price(other, passes):
    game = fight(hero(), other, map=grid(*["......"] * other.size))
    assert game.reachable("a", "stride").get((5, 0, 0)) == (25 if passes else None)


@pytest.mark.parametrize(("mine", "its"), [(TINY, {}), ({}, TINY), (TINY, TINY)])
def test_a_tiny_creature_shares_anyones_square(mine, its):
    game = fight(hero(stats=mine), foe("e", 1, 0, stats=its))
    play(game, STRIDE, Move("a", to=(1, 0)), END)
    assert where(game, "a") == where(game, "e")


@pytest.mark.parametrize(
    "way_in", [[Move("a", east(1, 5))], [Move("a", east(1, 4)), Move("a", [(5, 0)]), STOP]]
)
def test_a_move_action_may_end_in_an_allys_square_if_the_next_leaves_it(way_in):
    game = fight(hero(), creature("b", 5, 0))
    play(game, STRIDE, *way_in)
    refused(game, END, "inside_creature")
    refused(game, Act("a", "other"), "inside_creature")
    play(game, STEP)
    refused(game, STOP, "inside_creature")
    play(game, Move("a", [(6, 0)]), END)


def test_the_last_action_cannot_end_in_an_allys_square():
    game = fight(hero(), creature("b", 5, 0))
    play(game, Act("a", "other"), Act("a", "other"), STRIDE)
    refused(game, Move("a", east(1, 5)), "no_way_out")


def test_tumbling_through_makes_one_foes_space_difficult_for_that_action():
    game = fight(hero(), foe("e", 1, 0), foe("f", 3, 0))
    assert left_after(game, TUMBLE, Enter("a", "e", True), Move("a", east(1, 2))) == 10
    refused(game, Enter("a", "f", True), "action_unavailable")
    play(game, STOP, STRIDE)
    refused(game, Move("a", [(1, 0), (0, 0)]), "enemy_in_the_way")
    refused(game, Enter("a", "e", True), "action_unavailable")


def test_a_failed_tumble_ends_the_move_and_provokes():
    game = fight(hero(), guard(1, 0))
    play(game, TUMBLE, Enter("a", "guard", False))
    assert game.state.awaiting == ("guard",)
    play(game, React("guard", False))
    assert (where(game, "a"), game.state.phase) == ((0, 0, 0), "ready")


def test_a_tumble_that_succeeds_still_provokes():
    game = fight(hero(), guard(1, 0))
    play(game, TUMBLE, Enter("a", "guard", True), Move("a", east(1, 2)))
    assert game.state.awaiting == ("guard",)


def test_only_reactive_strike_reacts_and_once_to_each_move_action():
    game = fight(hero(0, 1), guard(1, 0), foe("cook", 1, 2))
    events = play(game, STRIDE, Move("a", [(1, 1)]), React("guard", False), Move("a", [(2, 1)]), STOP)
    assert [offer.who for offer in every("reaction_offered", events)] == ["guard"]
    play(game, STRIDE, Move("a", [(3, 1)]))
    assert game.state.awaiting == ("guard",)


def test_a_foe_is_not_told_as_spared_while_it_is_being_asked():
    game = fight(hero(), guard(1, 1))
    play(game, STRIDE, Move("a", east(1, 2)))
    assert game.spared() == []
    play(game, React("guard", False))
    assert [spared.reason for spared in game.spared()] == ["already_asked"]


@pytest.mark.parametrize("commands", [[Act("a", "stand")], [Act("a", "crawl"), STOP]])
def test_a_move_action_that_leaves_no_square_provokes_as_it_ends(commands):
    game = fight(hero(posture="prone"), guard(1, 0))
    play(game, *commands)
    assert game.state.awaiting == ("guard",)
    play(game, React("guard", True, damage=4))
    assert (game.state.phase, game.state.creatures["a"].damage) == ("ready", 4)


def test_entering_reach_and_forced_movement_provoke_nothing():
    game = fight(hero(), guard(3, 0))
    assert "reaction_offered" not in kinds(
        play(game, STRIDE, Move("a", east(1, 2)), STOP, Push("guard", "a", 10))
    )


@pytest.mark.parametrize(
    ("reach", "at", "reaches"),
    [(2, (2, 2), True), (2, (3, 0), False), (3, (3, 1), True), (3, (3, 2), False), (4, (3, 3), True)],
)
def test_ten_feet_of_reach_covers_two_diagonals_and_more_is_measured(reach, at, reaches):
    game = fight(hero(*at), guard(0, 0, reach=reach))
    assert game.relation("guard", "a").in_reach == reaches
    play(game, STRIDE, Move("a", [(at[0] + 1, at[1])]))
    assert bool(game.state.awaiting) == reaches


def test_a_door_takes_an_action():
    game = fight(hero(), map=grid("..", doors=(Door("d", ((1, 0), (1, 1))),)))
    play(game, SetDoor("d", True, "a"))
    assert game.state.creatures["a"].taken == ("interact",)


def test_readying_takes_two_actions_and_the_stride_the_reaction():
    game = fight(hero(), foe("e", 9, 9))
    play(game, Act("a", "ready"))
    assert game.state.creatures["a"].pools["actions"] == 1
    play(game, END, Act("a", "readied_stride"), Move("a", east(1, 5)))
    assert (game.state.actor, game.state.creatures["a"].pools["reactions"]) == ("e", 0)


def test_travel_goes_by_the_speed():
    legs = [covered(trip(fight(hero()), scale=scale)) for scale in ("minute", "hour", "day")]
    assert legs == [(250, "ft"), (2.5, "mi"), (20, "mi")]


def test_a_leap_through_reach_provokes():
    game = fight(hero(walk=30), guard(2, 1))
    play(game, LEAP, Jump("a", (3, 0)))
    assert game.state.awaiting == ("guard",)


def test_hovering_provokes_however_it_is_ended():
    game = fight(hero(1, 0, 1, fly=60), guard(0, 0))
    play(game, FLY, END)
    assert game.state.awaiting == ("guard",)
    play(game, React("guard", take=False), END)
    assert (game.state.turn, where(game, "a")) == ("guard", (1, 0, 1))


def test_a_readied_move_counts_its_diagonals_afresh():
    game = fight(hero(), foe("orc", 9, 9))
    play(
        game, STEP, Move("a", [(1, 1)]), Act("a", "ready"), END, Act("a", "readied_step"), Move("a", [(2, 2)])
    )
    assert where(game, "a") == (2, 2, 0)


@pytest.mark.parametrize(
    "before",
    [
        (STEP, Move("a", [(1, 0)]), STEP, Move("a", [(2, 0)])),
        (STRIDE, Move("a", [(1, 0), (2, 0)]), STOP, Act("a", "other")),
    ],
)
def test_only_the_stride_just_before_it_is_a_jumps_run_up(before):
    play(game := fight(hero()), *before)
    refused(game, Act("a", "long_jump", success=True), "action_unavailable")


def test_a_flier_with_nowhere_to_fall_stays_up_and_its_turn_still_ends():
    game = fight(hero(0, 0, 1, fly=30), creature("b", 0, 0), map=grid("."))
    play(game, END)
    assert (game.state.turn, where(game, "a")) == ("b", (0, 0, 1))


def test_legal_offers_a_way_out_of_an_ally_that_leads_to_no_floor():
    pool = grid("W.", legend={"W": Tile(water=3)})
    game = fight(hero(1, 0, walk=30), creature("b", 0, 0), creature("c", 0, 0, -1), map=pool)
    play(game, STRIDE, Move("a", [(0, 0)]), LEAP)
    game.submit(Put("c", (1, 0)))
    assert Jump("a", (0, 0, -1)) in game.legal()


def test_legal_offers_the_whole_length_of_a_leap():
    game = fight(hero(), map=grid("...."))
    game.submit(LEAP)
    assert [offer.to for offer in game.legal() if isinstance(offer, Jump)] == [(1, 0, 0), (2, 0, 0)]


def test_a_jump_in_a_stride_is_told_of_the_actions_that_jump():
    game = start(creature("a", 0, 0, walk=25), rules="pf2")
    play(game, STRIDE)
    assert "leap, long_jump, high_jump" in refused(game, Jump("a", (2, 0)), "mode_unavailable").message
