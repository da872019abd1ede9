import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Act, Add, Change, EndTurn, Enter, Halt, Move, Paint, Put, React, Resolve, Stop

ADA, PAL, ORC = creature("ada", 0, 0, controller="ann"), creature("pal", 1, 0), foe("orc", 1, 0)


def east(*xs):
    return Move("ada", [(x, 0) for x in xs])


@pytest.mark.parametrize(("mine", "its"), [("party", "party"), ("party", "neutral"), ("neutral", "foes")])
def test_a_creature_that_is_not_hostile_can_be_passed_at_no_extra_price(mine, its):
    game = moving(creature("ada", 0, 0, side=mine), creature("other", 1, 0, side=its))
    assert the("moved", play(game, east(1, 2))).cost == 2


def test_a_command_may_end_inside_a_creature_but_the_action_may_not():
    game = moving(ADA, PAL)
    game.submit(east(1))
    refused(game, Stop("ada"), "inside_creature")
    refused(game, EndTurn("ada"), "inside_creature")
    play(game, east(0), Stop("ada"))
    assert game.state.phase == "ready"


def test_entering_a_square_needs_a_way_out_at_real_prices():
    refused(moving(ADA, PAL, action="step"), east(1), "no_way_out")
    refused(moving(creature("ada", 0, 0, walk=2), PAL, map=grid(",.,")), east(1), "no_way_out")


def test_the_way_out_may_lead_back():
    game = moving(creature("ada", 0, 0, walk=2), PAL, map=grid("..#"))
    game.submit(east(1))
    assert dict(game.reachable("ada")) == {(0, 0, 0): 1}


def test_the_way_out_may_need_a_switch():
    game = moving(creature("ada", 0, 0, walk=1, fly=3), PAL)
    play(game, east(1), Move("ada", ["fly", (2, 0)]))
    assert where(game, "ada") == (2, 0, 0)


def test_whoever_is_stopped_inside_a_creature_goes_back_to_its_last_free_square_and_mode():
    game = moving(
        creature("ada", 0, 0, fly=12), creature("pal", 2, 0), creature("kin", 3, 0), map=grid(".^...")
    )
    game.submit(Move("ada", [(1, 0), (2, 0), "fly", (3, 0)]))
    events = play(game, Halt("ada"))
    assert kinds(events) == ["retreated", "move_closed"]
    assert (events[0].to, events[0].mode) == ((1, 0, 0), "walk")


def test_a_mover_whose_refuge_is_taken_goes_to_the_nearest_free_square():
    game = moving(ADA, PAL, creature("kin", 4, 0), map=grid("....."))
    play(game, east(1), Put("kin", (0, 0)), Halt("ada"))
    assert where(game, "ada") == (2, 0, 0)


def test_a_mover_whose_way_out_is_taken_from_it_is_stopped():
    game = moving(ADA, PAL)
    play(game, east(1), Change("ada", speeds={"walk": 1}))
    assert (where(game, "ada"), game.state.phase) == ((0, 0, 0), "ready")


def test_allies_can_be_made_impassable():
    refused(moving(ADA, PAL, pass_allies=False), east(1, 2), "enemy_in_the_way")


def test_an_enemys_square_is_closed_without_enter():
    assert refused(moving(ADA, ORC), east(1, 2), "enemy_in_the_way").square == (1, 0, 0)


def test_a_successful_enter_is_free_and_opens_that_foes_square_unprovoked_for_the_turn():
    game = moving(ADA, ORC)
    game.submit(Enter("ada", "orc", success=True))
    assert (game.state.left, game.state.seconds) == (6, 4)
    assert kinds(play(game, east(1, 2, 3, 2))) == ["moved"]
    play(game, EndTurn("ada"), EndTurn("orc"), Act("ada", "walk"))
    refused(game, east(1, 0), "enemy_in_the_way")
    assert the("reaction_offered", play(game, east(3))).who == "orc"


def test_a_failed_enter_provokes_that_foe_and_loses_the_steps_price():
    game = moving(ADA, ORC, foe("imp", 0, 1), map=grid(".,.", "..."))
    game.submit(Enter("ada", "orc", success=False))
    assert (game.state.awaiting, game.state.left) == (("orc",), 4)
    game.submit(React("orc", False))
    assert (where(game, "ada"), game.state.phase) == ((0, 0, 0), "moving")
    refused(game, east(1, 2), "enemy_in_the_way")


def test_a_seats_enter_waits_for_the_host():
    game = moving(ADA, ORC)
    game.seat("ann").submit(Enter("ada", "orc"))
    assert game.state.phase == "ruling"
    refused(game, Resolve("ada"), "invalid")
    assert the("passage_opened", play(game, Resolve("ada", True))).target == "orc"


def test_enter_needs_an_open_move_and_an_enemy_one_step_away():
    refused(start(ADA, ORC), Enter("ada", "orc", True), "no_movement")
    refused(moving(ADA, foe("orc", 2, 0)), Enter("ada", "orc", True), "not_adjacent")
    refused(moving(ADA, PAL), Enter("ada", "pal", True), "invalid")


def test_nobody_is_added_where_that_leaves_a_passing_mover_no_room():
    game = moving(creature("ada", 0, 0), creature("bran", 1, 0), map=grid(".."))
    game.submit(Move("ada", [(1, 0)]))
    refused(game, Add(creature("cal", 0, 0)), "occupied")


def test_the_action_that_would_lead_out_of_an_ally_cannot_be_spent_on_another():
    rules = {"rules": "metanoia", "action": "move", "end_in_allies": True, "pass_allies": True}
    game = moving(
        creature("ada", 0, 0, walk=1, stats={"combat_movement": 9}), creature("bran", 1, 0), **rules
    )
    game.submit(Move("ada", [(1, 0)]))
    while game.state.creatures["ada"].pools["time_points"] > 1:
        game.submit(Act("ada", "other"))
    refused(game, Act("ada", "other"), "no_way_out")


def test_a_flier_that_is_submerged_inside_an_ally_goes_back():
    game = start(creature("ada", 0, 0, 1, fly=30), creature("bran", 1, 0), map=grid("..."), rules="srd5")
    play(game, Move("ada", [(1, 0, 0)]), Paint((1, 0), floor=1, water=3))
    assert (where(game, "ada"), where(game, "bran")) == ((0, 0, 1), (1, 0, 0))
