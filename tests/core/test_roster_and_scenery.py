"""The host's changes to who is in the game and to the board, at awkward moments."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import (
    Act,
    Add,
    Adjust,
    Change,
    Door,
    EndTurn,
    Halt,
    Hide,
    Map,
    Move,
    Paint,
    Put,
    Remove,
    RemoveTrap,
    SetDoor,
    SetTrap,
    Tile,
    Trap,
)
from footfall.events import limits
from footfall.events.reactions import ReactionAnswered, Ruled
from footfall.events.turns import MoveClosed, MoveLapsed, MoveResumed, PoolChanged, TurnResumed

ADA, ORC = creature("ada", 0, 0), foe("orc", 1, 0)
MOLE = creature("mole", 1, 0, speeds={"walk": 5, "dig": 5})


def test_there_is_no_halting_a_creature_that_is_not_moving():
    refused(start(ADA), Halt("ada"), "no_movement")


@pytest.mark.parametrize(
    ("newcomer", "code"),
    [
        (creature("new", 2, 0), "blocked"),
        (creature("new", 1, 0, 3), "no_footing"),
        (creature("new", 1, 0, mode="fly"), "mode_unavailable"),
    ],
)
def test_a_newcomer_needs_room_support_and_the_mode_that_it_is_given(newcomer, code):
    refusal = refused(start(ADA, map=grid("..#")), Add(newcomer), code)
    assert refusal.square == (None if newcomer.mode else (*newcomer.at, 0)[:3])


@pytest.mark.parametrize(
    ("at", "speeds", "wanted", "mode"),
    [
        ((1, 0, 2), {"climb": 3, "fly": 3}, None, "fly"),
        ((1, 0, 2), {"climb": 3, "fly": 3}, "climb", "climb"),
        ((1, 0, 2), {"swim": 3, "climb": 3}, None, "climb"),
        ((1, 0, 0), {"fly": 3}, "fly", "walk"),
        ((1, 0, 0), {"fly": 3}, "walk", "walk"),
        ((2, 0, 0), {"dig": 3}, "dig", "dig"),
    ],
)
def test_a_newcomer_takes_a_mode_that_holds_it_and_flight_before_any_other(at, speeds, wanted, mode):
    game = start(ADA, map=grid("..#"))
    game.submit(Add(creature("new", *at, speeds=speeds, mode=wanted)))
    assert game.state.creatures["new"].mode == mode


def test_a_digger_may_be_set_down_in_a_wall():
    game = start(MOLE, map=grid("..#"))
    game.submit(Put("mole", (2, 0), "dig"))
    assert (where(game, "mole"), game.state.creatures["mole"].mode) == ((2, 0, 0), "dig")


@pytest.mark.parametrize(("mode", "after"), [(None, ("fly", 8)), ("fly", ("fly", 8)), ("walk", ("walk", 0))])
def test_a_flier_that_is_set_down_keeps_its_move_unless_it_is_given_another_mode(mode, after):
    game = start(creature("ada", 0, 0, fly=8))
    play(game, Act("ada", "walk", "fly"), Put("ada", (5, 5), mode))
    assert (game.state.creatures["ada"].mode, game.state.left) == after


def test_a_creature_grows_only_where_there_is_room():
    refused(start(ADA, ORC), Change("ada", size=2), "occupied")
    refused(start(ADA, map=grid("..", ".#")), Change("ada", size=2), "blocked")
    game = start(MOLE, map=grid("..#", "..#"))
    play(game, Put("mole", (1, 0), "dig"), Change("mole", size=2))
    assert game.state.creatures["mole"].size == 2


def test_a_pool_follows_a_change_of_its_full_size_but_not_below_nothing():
    game = start(creature("ada", 0, 0, stats={"speed": 30, "endurance": 10}), rules="norova")
    grown = play(game, Adjust("ada", "endurance", -7), Change("ada", stats={"endurance": 12}))
    assert grown[-1] == PoolChanged("ada", "endurance", 2, "change")
    shrunk = play(game, Change("ada", stats={"endurance": 1}))
    assert the("pool_changed", shrunk) == PoolChanged("ada", "endurance", -5, "change")


def test_an_awaited_foe_is_answered_for_only_when_it_can_no_longer_react():
    game = moving(ADA, ORC)
    game.submit(Move("ada", [(0, 1)]))
    assert (
        kinds(play(game, Change("orc", reach=2), Change("ada", can_react=False))) == ["creature_changed"] * 2
    )
    events = play(game, Change("orc", can_react=False))
    assert the("reaction_answered", events) == ReactionAnswered("orc", False)
    assert where(game, "ada") == (0, 1, 0)


def test_losing_a_mode_that_is_not_in_use_leaves_the_move_open():
    game = moving(creature("ada", 0, 0, fly=8))
    game.submit(Change("ada", speeds={"fly": 0}))
    assert (game.state.phase, game.state.left) == ("moving", 6)


def test_removing_a_creature_fails_the_ruling_that_it_waits_for():
    game = start(ADA, ORC, map=grid("..", "#."))
    game.submit(Act("ada", "climb"))
    assert the("ruled", play(game, Remove("ada"))) == Ruled("ada", "climb", False)
    assert (game.state.turn, game.state.phase, game.state.rulings) == ("orc", "ready", ())


def test_removing_a_creature_that_has_cut_in_gives_the_floor_back():
    game = start(ADA, ORC, rules="metanoia")
    play(game, Act("ada", "move"), Act("orc", "move"), Remove("orc"))
    assert (game.state.actor, game.state.phase, game.state.left) == ("ada", "moving", 6)


def test_moves_that_outlast_their_turns_are_resumed_and_then_close_with_the_round():
    game = start(ADA, ORC, rules="metanoia")
    play(game, Act("orc", "move"), Act("ada", "move"))
    passed = play(game, EndTurn("ada"))
    assert (passed[0], passed[-1]) == (TurnResumed("ada"), MoveResumed("orc"))
    events = play(game, EndTurn("orc"))
    assert the("move_lapsed", events) == MoveLapsed("ada", "round", 0, 6)
    assert the("move_closed", events) == MoveClosed("orc", "round", 0, 6)


@pytest.mark.parametrize("column", [(-1, 0), (0, -1), (3, 0), (0, 2)])
def test_nothing_is_painted_or_set_off_the_map(column):
    game = start(ADA, map=Map(size=(3, 2)))
    for command in Paint(column, ","), SetTrap(Trap(column)), SetTrap(Trap((1, 1), teleport=column)):
        assert refused(game, command, "invalid").square == column


def test_paint_covers_its_rectangle_from_either_corner_and_no_more():
    painted = the("painted", play(start(ADA), Paint((3, 2), ",", (2, 1))))
    assert painted.columns == ((2, 1), (2, 2), (3, 1), (3, 2))


def test_one_command_may_paint_as_many_squares_as_the_limit():
    game = start(ADA, map=Map(size=(100, limits.PAINT // 100)))
    assert len(the("painted", play(game, Paint((0, 0), ",", (99, 99)))).columns) == limits.PAINT


def test_a_painted_trap_is_a_trap_on_a_plain_tile_and_can_be_removed():
    game = start(ADA)
    events = play(game, Paint((1, 0), "^", (2, 0)))
    assert the("painted", events).tile == Tile()
    assert [event.trap for event in every("trap_set", events)] == [Trap((1, 0)), Trap((2, 0))]
    game.submit(RemoveTrap((1, 0)))
    assert game.board.traps == (Trap((2, 0)),)
    for command in RemoveTrap((1, 0)), Hide(at=(1, 0)):
        assert refused(game, command, "invalid").square == (1, 0)


def test_nobody_is_painted_into_a_wall():
    assert refused(start(ADA, ORC), Paint((1, 0), "#"), "occupied").square == (1, 0, 0)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (SetDoor("gat", True), "no door 'gat'. Did you mean 'gate'?"),
        (Paint((1, 0), "%"), "no map character '%'"),
        (Adjust("ada", "second", 1), "no pool 'second'. Did you mean 'seconds'?"),
    ],
)
def test_an_unknown_door_character_or_pool_is_named(command, words):
    game = start(ADA, map=grid("..", doors=[Door("gate", ((1, 0), (1, 1)))]))
    assert words in refused(game, command, "invalid").message
