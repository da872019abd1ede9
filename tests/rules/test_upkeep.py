import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where

from footfall.core import Act, EndTurn, Move, Put, Slide, Switch, Teleport


def aloft(height, *others, **more):
    return start(creature("ada", 1, 0, height, fly=10), *others, **more)


def test_each_turn_that_starts_aloft_starts_in_upkeep():
    game = aloft(3)
    assert game.state.phase == "upkeep"
    assert kinds(play(game, EndTurn("ada"))) == ["sank", "turn_ended", "turn_started", "upkeep_due"]
    assert (where(game, "ada"), game.state.phase) == ((1, 0, 2), "upkeep")


def test_holding_altitude_opens_the_move_with_two_metres_spent():
    game = aloft(3)
    assert the("upkeep_paid", play(game, Act("ada", "walk", hold=True))).cost == 2
    assert (where(game, "ada"), game.state.left) == ((1, 0, 3), 8)


def test_upkeep_counts_against_a_later_switch():
    game = aloft(1)
    play(game, Act("ada", "walk", hold=True), Move("ada", [(1, 0, 0)]), Switch("ada", "walk"))
    assert game.state.left == 6 - 2 - 1 - 1


def test_step_grants_too_little_to_hold_altitude():
    refusal = refused(aloft(3), Act("ada", "step", hold=True), "too_far")
    assert (refusal.needed, refusal.left) == (2, 1)


def test_only_a_flier_aloft_can_hold():
    refused(aloft(0), Act("ada", "walk", hold=True), "invalid")


@pytest.mark.parametrize("first", [Act("ada", "walk"), Act("ada", "step"), Act("ada", "other", seconds=1)])
def test_any_other_first_action_sinks_the_flier_first(first):
    events = play(aloft(3), first)
    assert kinds(events)[:2] == ["sank", "action_taken"]
    assert events[0].to == (1, 0, 2)


def test_a_flier_sinks_once_a_turn():
    game = aloft(3)
    play(game, Act("ada", "other", seconds=1), Act("ada", "walk"), EndTurn("ada"))
    assert where(game, "ada") == (1, 0, 2)


def test_sinking_provokes_nothing_and_can_land_on_a_trap():
    game = aloft(1, foe("orc", 0, 0), map=grid(".^"))
    assert kinds(play(game, Act("ada", "walk")))[:3] == ["sank", "landed", "trap_triggered"]
    assert (game.state.creatures["ada"].mode, game.state.left, game.state.awaiting) == ("walk", 6, ())


def test_nobody_sinks_onto_a_creature():
    game = aloft(1, creature("pal", 1, 0))
    assert "sank" not in kinds(play(game, EndTurn("ada")))
    assert where(game, "ada") == (1, 0, 1)


@pytest.mark.parametrize("down", [Put("ada", (4, 4)), Teleport("ada", (4, 4)), Slide("ada", (0, 0, -1), 2)])
def test_a_flier_put_on_the_floor_has_landed_and_owes_nothing(down):
    game = aloft(2)
    game.submit(down)
    assert (game.state.phase, game.state.creatures["ada"].mode) == ("ready", "walk")


def test_upkeep_can_be_automatic():
    game = aloft(3, upkeep="automatic")
    stepping = game.fork()
    game.submit(Act("ada", "walk"))
    assert (where(game, "ada"), game.state.left) == ((1, 0, 3), 8)
    assert the("sank", play(stepping, Act("ada", "step"))).to == (1, 0, 2)


def test_upkeep_can_be_waived():
    game = aloft(3, upkeep="none")
    play(game, EndTurn("ada"), Act("ada", "walk"))
    assert (where(game, "ada"), game.state.left) == ((1, 0, 3), 10)
