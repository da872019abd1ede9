from itertools import product

import pytest
from games import grid, play, refused, start, the
from travellers import covered, person, trip

from footfall.core import Act, EndTurn, Move, Stop

SEARCHING = {"stealth": -25, "ambush": -5}
STATIONARY = ["stand_quietly", "crouch", "covering_stance"]
STARTING = ["crawl", "walk", "slow_search", "other_stance"]
ACTION = ["jog", "run", "search", "fast_search", "running_stance"]


def game_of(map=None, at=(0, 0), options=None, **stats):
    return start(person("a", *at, **stats), map=map, rules="eternus", **options or {})


def under_way(**more):
    game = game_of(**more)
    play(game, Act("a", "walk"), EndTurn("a"))
    return game


@pytest.mark.parametrize(
    ("action", "feet", "modifiers"),
    [
        ("stand_quietly", 0, {"perception": 5}),
        ("crouch", 0, {"ac": 5, "stealth": 5}),
        ("crawl", 5, {"hide": 5}),
        ("walk", 15, {"stealth": -10}),
        ("slow_search", 0, SEARCHING),
        ("jog", 30, {"stealth": -25}),
        ("run", 50, {"stealth": -25, "all_rolls": -25}),
        ("covering", 0, {}),
        ("other_stance", 5, {}),
        ("Running Stance", 30, {}),
    ],
)
def test_each_type_has_its_distance_and_modifiers(action, feet, modifiers):
    game = under_way()
    game.submit(Act("a", action))
    assert (game.state.left, game.state.creatures["a"].modifiers) == (feet, modifiers)


def test_modifiers_last_until_the_creatures_next_turn():
    game = start(person("a", 0, 0), person("b", 1, 0), rules="eternus")
    play(game, Act("a", "crouch"), EndTurn("a"))
    assert game.state.creatures["a"].modifiers == {"ac": 5, "stealth": 5}
    game.submit(EndTurn("b"))
    assert game.state.creatures["a"].modifiers == {}


@pytest.mark.parametrize(
    ("bonus", "feet"),
    [(1, (15, 35, 55)), (2, (20, 40, 60)), (3, (20, 45, 65)), (10, (40, 80, 100)), (-4, (15, 30, 50))],
)
def test_the_speed_bonus_adds_to_walking_jogging_and_running_alone(bonus, feet):
    game = under_way(speed_bonus=bonus)
    for action, left in zip(
        ("walk", "jog", "run", "crawl", "running_stance"), (*feet, 5, feet[1]), strict=True
    ):
        trial = game.fork()
        trial.submit(Act("a", action))
        assert trial.state.left == game.rates("a")[action] == left


def test_squares_are_five_feet():
    game = game_of(map=grid("...", "..,"))
    play(game, Act("a", "walk"), Move("a", [(1, 1)]))
    assert game.state.left == 10
    assert the("moved", play(game, Move("a", [(2, 1)]))).cost == 10


@pytest.mark.parametrize("before", [None, "attack", *STATIONARY, *STARTING, *ACTION])
def test_only_a_standstill_rules_out_an_action_movement(before):
    game = under_way()
    play(game, *([Act("a", before)] if before else []), EndTurn("a"))
    offered = {command.action for command in game.legal() if isinstance(command, Act)}
    assert offered >= {*STATIONARY, *STARTING}
    assert offered & {*ACTION} == ({*ACTION} if before in STARTING + ACTION else set())


def test_an_encounter_starts_at_a_standstill():
    assert "crawl, walk" in refused(game_of(), Act("a", "run"), "action_unavailable").message


def test_one_movement_a_turn_before_or_after_the_attacks():
    attack, walk = Act("a", "attack"), (Act("a", "walk"), Stop("a"))
    before, after = game_of(), game_of()
    play(before, *walk, attack, attack)
    refused(before, Act("a", "crouch"), "action_unavailable")
    play(after, attack, attack, *walk)
    refused(after, attack, "action_unavailable")


@pytest.mark.parametrize(("action", "side"), [("slow_search", 1), ("search", 2), ("fast_search", 4)])
def test_a_search_lists_its_area_and_may_end_anywhere_inside(action, side):
    game = under_way(at=(5, 5))
    area = {(x, y, 0) for x, y in product(range(5, 5 + side), repeat=2)}
    assert set(the("searched", play(game, Act("a", action))).squares) == area
    assert set(game.reachable("a")) == area - {(5, 5, 0)}
    assert game.state.creatures["a"].modifiers == SEARCHING


def test_a_search_area_is_placed_by_its_corner_and_includes_the_searcher():
    game = under_way(at=(1, 1), map=grid("#..", "...", "..."))
    refused(game, Act("a", "search", area=(2, 0)), "invalid")
    refused(game, Act("a", "walk", area=(0, 0)), "invalid")
    searched = the("searched", play(game, Act("a", "search", area=(0, 0))))
    assert searched.squares == ((1, 0, 0), (0, 1, 0), (1, 1, 0))
    refused(game, Move("a", [(2, 1)]), "off_line")


def test_a_bought_ability_is_data():
    dart = {"distance": 40, "costs": {"movement": 1}, "kind": "starting", "trained": True}
    options = {"actions": {"dart": dart}}
    refused(game_of(options=options), Act("a", "dart"), "action_unavailable")
    game = game_of(options=options, abilities=("Dart",))
    game.submit(Act("a", "dart"))
    assert game.state.left == 40


def test_travel_is_a_walk_for_each_second():
    assert covered(trip(game_of(speed_bonus=2), scale="minute", periods=2)) == (2400, "ft")
