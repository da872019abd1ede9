import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where

from footfall.core import Act, EndTurn, Move, Refused, Resolve, Tile

CLIFF = grid("..3", "...")
UP = [(1, 0, 1), (1, 0, 2), (1, 0, 3)]


def climbing(map=CLIFF, at=(1, 0)):
    game = start(creature("ada", *at, climb=9), foe("orc", 0, 1, can_react=False), map=map)
    game.submit(Act("ada", "walk", "climb"))
    return game


def test_a_climb_speed_pays_the_flat_price_up_a_wall_and_over_its_top():
    game = climbing()
    assert the("moved", play(game, Move("ada", [*UP, (2, 0)]))).cost == 4
    assert where(game, "ada") == (2, 0, 3)


def test_an_unstable_wall_is_difficult():
    game = climbing(grid("..u", "...", legend={"u": Tile(wall=True, unstable=True)}))
    moved = the("moved", play(game, Move("ada", UP)))
    assert (moved.cost, set(moved.causes)) == (6, {"unstable"})


@pytest.mark.parametrize("path", [[(0, 0, 1)], [(1, 1, 1)], [*UP, (1, 0, 4)]], ids=["edge", "corner", "sky"])
def test_a_climber_needs_a_hold_straight_beside_it_or_below(path):
    refused(climbing(), Move("ada", path), "no_footing")


def test_a_climber_steps_onto_open_floor_only_from_a_hold():
    game = climbing(grid("...3", "...."), at=(2, 0))
    game.submit(Move("ada", [(1, 0)]))
    refused(game, Move("ada", [(0, 0)]), "no_footing")


def test_the_climb_action_grants_half_speed_rounded_down():
    game = start(creature("ada", 1, 0, walk=7), map=CLIFF)
    game.submit(Act("ada", "climb", success=True))
    assert (game.state.left, game.state.seconds) == (3, 4)
    game.submit(Move("ada", UP))
    assert (where(game, "ada"), game.state.phase) == ((1, 0, 3), "ready")


def test_the_climb_action_also_leads_down_from_a_ledge():
    game = start(creature("ada", 2, 0, walk=8), map=CLIFF)
    play(game, Act("ada", "climb", success=True), Move("ada", [*reversed(UP), (1, 0, 0)]))
    assert where(game, "ada") == (1, 0, 0)


@pytest.mark.parametrize(("success", "phase"), [(True, "moving"), (False, "ready")])
def test_a_seats_climb_waits_for_the_hosts_outcome_and_costs_its_seconds_either_way(success, phase):
    game = start(creature("ada", 1, 0, controller="ann"), map=CLIFF)
    assert kinds(play(game.seat("ann"), Act("ada", "climb"))) == ["action_taken", "ruling_requested"]
    refused(game, Move("ada", UP), "reaction_pending")
    game.submit(Resolve("ada", success))
    assert (game.state.phase, game.state.seconds) == (phase, 4)


def test_the_climb_action_is_for_those_with_a_wall_and_no_climb_speed():
    refused(start(creature("ada", 1, 0, climb=2), map=CLIFF), Act("ada", "climb"), "action_unavailable")
    refused(start(creature("ada", 5, 5)), Act("ada", "climb"), "no_footing")


def test_nobody_climbs_inside_solid_ground():
    game = start(creature("ada", 5, 5, speeds={"walk": 6, "dig": 2}))
    play(game, Act("ada", "walk", "dig"), Move("ada", [(5, 5, -1), (5, 5, -2)]), EndTurn("ada"))
    with pytest.raises(Refused):
        game.submit(Act("ada", "climb", success=True))


def test_attackers_have_favour_only_against_a_climber_with_no_climb_speed():
    skilled = climbing()
    skilled.submit(Move("ada", UP[:1]))
    assert not skilled.relation("orc", "ada").favour

    game = start(creature("ada", 1, 0), foe("orc", 0, 1, can_react=False), map=CLIFF)
    assert not game.relation("orc", "ada").favour
    play(game, Act("ada", "climb", success=True), Move("ada", UP[:1]))
    assert game.relation("orc", "ada").favour
