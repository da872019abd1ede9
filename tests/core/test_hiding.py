"""When a creature may hide, and what gives it away."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Act, Enter, Hide, Jump, Move, Reveal, Slide, Trap
from footfall.events.changes import Hidden, Revealed

ADA, ORC = creature("ada", 0, 0), foe("orc", 1, 0)


def metanoia(*creatures, mode="walk", **more):
    game = start(*creatures, rules="metanoia", **more)
    game.submit(Act(creatures[0].id, "move", mode))
    return game


def test_a_creature_is_hidden_once_and_revealed_once_where_it_stands():
    game = start(ADA, ORC)
    refused(game, Reveal("orc"), "invalid")
    assert play(game, Hide("orc")) == [Hidden("orc")]
    refused(game, Hide("orc"), "invalid")
    assert play(game, Reveal("orc")) == [Revealed("orc", (1, 0, 0))]


@pytest.mark.parametrize("command", [Hide(), Hide("ada", (1, 0))], ids=["neither", "both"])
def test_hiding_names_either_a_creature_or_a_trap(command):
    refused(start(ADA, map=grid(".^")), command, "invalid")


def test_nobody_hides_in_a_shared_square():
    game = moving(ADA, creature("pal", 1, 0))
    game.submit(Move("ada", [(1, 0)]))
    assert refused(game, Hide("pal"), "inside_creature").square == (1, 0, 0)


@pytest.mark.parametrize("pausing", [Move("ada", [(0, 1)]), Enter("ada", "orc")], ids=["reaction", "ruling"])
def test_only_bystanders_may_hide_while_the_game_waits(pausing):
    game = moving(ADA, ORC, foe("imp", 9, 9))
    game.submit(pausing)
    refused(game, Hide("ada"), "reaction_pending")
    refused(game, Hide("orc"), "reaction_pending")
    assert play(game, Hide("imp")) == [Hidden("imp")]


@pytest.mark.parametrize(("secret", "revealed"), [(False, [Revealed("ada", (1, 0, 0))]), (True, [])])
def test_a_trap_that_everyone_sees_gives_away_whoever_springs_it(secret, revealed):
    game = moving(creature("ada", 0, 0, hidden=True), map=grid("..", traps=[Trap((1, 0), hidden=secret)]))
    assert play(game, Move("ada", [(1, 0)]))[1:-1] == revealed


def test_a_traps_teleport_onto_a_hidden_creature_fails_and_reveals_it():
    game = moving(
        ADA, foe("orc", 4, 0, hidden=True), map=grid(".....", traps=[Trap((1, 0), teleport=(4, 0))])
    )
    assert the("revealed", play(game, Move("ada", [(1, 0), (2, 0)]))) == Revealed("orc", (4, 0, 0))
    assert where(game, "ada") == (2, 0, 0)


def test_a_push_into_a_hidden_creature_reveals_it():
    events = play(start(ADA, foe("orc", 2, 0, hidden=True)), Slide("ada", (1, 0), 4))
    assert the("revealed", events) == Revealed("orc", (2, 0, 0))


def test_a_jump_onto_a_hidden_creature_reveals_it_and_goes_nowhere():
    game = metanoia(creature("ada", 0, 0, speeds={"jump": 5}), foe("orc", 3, 0, hidden=True), mode="jump")
    assert play(game, Jump("ada", (3, 0))) == [Revealed("orc", (3, 0, 0))]
    assert (where(game, "ada"), game.state.left) == ((0, 0, 0), 5)


def test_a_new_tunnel_gives_a_hidden_digger_away():
    mole = creature("ada", 0, 0, speeds={"dig": 5}, hidden=True, stats={"tunnels": True})
    game = metanoia(mole, mode="dig", map=grid("..#."))
    assert kinds(play(game, Move("ada", [(1, 0)]))) == ["moved"]
    assert the("revealed", play(game, Move("ada", [(2, 0)]))) == Revealed("ada", (2, 0, 0))


@pytest.mark.parametrize(("hidden", "actor"), [(True, "ada"), (False, "orc")])
@pytest.mark.parametrize("action", ["move", "other"])
def test_a_hidden_creature_that_cuts_in_hands_the_floor_back(hidden, actor, action):
    game = metanoia(ADA, foe("orc", 5, 5, hidden=hidden))
    game.submit(Act("orc", action))
    assert game.state.actor == actor
