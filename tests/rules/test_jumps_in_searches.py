"""Reach, routes and `legal` know of jumps, and agree with the moves that are accepted."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refusal, where

from footfall.core import Jump, Move, Switch, Teleport, Tile, Travel

STRONG = {"strength": 18}


def athlete(*rows, others=()):
    return moving(
        creature("a", 0, 0, walk=14, stats=STRONG), *others, map=grid(*rows), rules="acidquest", action="move"
    )


def hopper(*rows, others=()):
    hero = creature("a", 0, 0, speeds={"walk": 6, "jump": 6})
    return moving(hero, *others, map=grid(*rows), rules="metanoia", action="move")


def test_a_gap_is_crossed_only_when_jumping_is_asked_for():
    game = athlete("9009")
    assert (3, 0, 9) not in game.reachable("a")
    assert game.reachable("a", jumping=True)[3, 0, 9] == 3
    with refusal("no_route"):
        game.route("a", (3, 0))
    assert game.route("a", (3, 0), jumping=True).path == ("jump", (3, 0, 9))


def test_a_route_takes_the_run_up_that_a_long_jump_needs():
    game = athlete("99990000009")
    assert game.route("a", (10, 0), jumping=True).path == (
        (1, 0, 9),
        (2, 0, 9),
        (3, 0, 9),
        "jump",
        (10, 0, 9),
    )
    assert (9, 0, 9) not in athlete("9000000009").reachable("a", jumping=True)


def test_a_jump_down_is_in_reach_and_ends_the_way():
    game = athlete("1......")
    assert dict(game.reachable("a", jumping=True)) == {(x, 0, 0): x for x in range(1, 6)}
    assert "fell" in kinds(play(game, Move("a", to=(3, 0), jumping=True)))


def test_a_climber_that_jumps_onto_a_hold_stays_there():
    game = athlete("2.")
    game.submit(Switch("a", "climb"))
    assert game.route("a", (1, 0, 2), jumping=True).cost == game.reachable("a", jumping=True)[1, 0, 2] == 1


def test_a_route_may_leap_further_than_its_goal():
    hero = creature("a", 0, 1, speeds={"walk": 4, "jump": 2})
    map = grid("S.", "p#", legend={"S": Tile(stairs=True, floor=1), "p": Tile(floor=-2)})
    game = moving(hero, map=map, rules="metanoia", action="move")
    assert game.route("a", (1, 0), jumping=True).cost == game.reachable("a", jumping=True)[1, 0, 0] == 4


def test_a_route_on_foot_is_kept_where_a_jump_is_no_cheaper():
    assert "jump" not in athlete("......").route("a", (5, 0), jumping=True).path


@pytest.mark.parametrize("mover", [athlete, hopper])
@pytest.mark.parametrize("rows", [("2202.,", "2.0#.1", ",,~~.."), (".,,,1.", "#.3.~.", "......")])
def test_each_square_in_reach_is_got_to_at_its_cost(mover, rows):
    game = mover(*rows, others=[foe("orc", 4, 0, can_react=False)])
    costs = game.reachable("a", jumping=True)
    assert costs.keys() >= game.reachable("a").keys() and len(costs) > 2
    for square, cost in costs.items():
        move, trial = Move("a", to=square, jumping=True, success=True), game.fork()
        assert game.route("a", square, jumping=True).cost == game.preview(move).cost == cost
        trial.submit(move)
        assert where(trial, "a") == square


def test_legal_offers_jumps_and_teleports_that_are_accepted():
    game = athlete("9009")
    assert Jump("a", (3, 0, 9)) in game.legal()
    assert kinds(play(game, Jump("a", (3, 0, 9)))) == ["jumped"]
    blinker = creature("a", 0, 0, speeds={"walk": 4, "teleport": 4})
    offered = moving(blinker, map=grid(".#....")).legal()
    assert [command.to for command in offered if isinstance(command, Teleport)] == [(2, 0, 0), (3, 0, 0)]


def test_legal_offers_no_journey_in_the_middle_of_a_move():
    assert not any(isinstance(command, Travel) for command in athlete("..").legal())


def test_a_jump_is_a_way_out_of_an_allys_square():
    game = athlete(
        "9909",
        others=[
            creature("pal", 1, 0),
        ],
    )
    game.submit(Move("a", [(1, 0), "jump", (3, 0)]))
    assert where(game, "a") == (3, 0, 9)


def test_a_run_up_over_ice_names_the_square_that_it_slides_from():
    ice = grid(".i..~.", legend={"i": Tile(slippery=True), "~": Tile(floor=-5)})
    game = moving(
        creature("a", 0, 0, walk=14, stats=STRONG),
        map=ice,
        rules="acidquest",
        action="move",
        slides=True,
    )
    assert game.route("a", (5, 0), jumping=True).path[:2] == ((1, 0, 0), (2, 0, 0))
    play(game, Move("a", to=(5, 0), jumping=True))
    assert where(game, "a") == (5, 0, 0)
