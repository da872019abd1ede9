"""The options behind the fifth edition and Pathfinder, as house rules over another book."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where
from travellers import east

from footfall.core import Act, Attach, Drop, EndTurn, Jump, Move, Posture, React, Stop, Tile

ADA, WALK = creature("a", 0, 0), Act("a", "walk")
TINY = {"size_class": "tiny"}


@pytest.mark.parametrize(("penalties", "cost"), [("multiply", 6), ("add", 4)])
def test_penalties_multiply_or_add(penalties, cost):
    game = moving(ADA, map=grid(".,"), penalties=penalties, postures={"prone": 3})
    assert the("moved", play(game, Posture("a", "prone"), Move("a", [(1, 0)]))).cost == cost


@pytest.mark.parametrize(("flat", "cost"), [(False, 6), (True, 4)])
def test_flat_difficulty_adds_a_straight_step_for_each_level(flat, cost):
    map = grid("..", ".g", legend={"g": Tile(difficult=2)})
    game = moving(ADA, map=map, diagonal="two", flat_difficulty=flat)
    assert the("moved", play(game, Move("a", [(1, 1)]))).cost == cost


def test_leaving_a_posture_is_paid_from_the_open_move():
    game = start(creature("a", 0, 0, posture="prone"), postures={"prone": 2}, posture_costs={"prone": 0.5})
    refused(game, Posture("a", "standing"), "too_far")
    play(game, WALK, Posture("a", "standing"))
    assert game.state.left == 3


def test_a_move_that_getting_up_has_spent_closes():
    game = moving(creature("a", 0, 0, posture="prone"), postures={"prone": 2}, posture_costs={"prone": 1})
    play(game, Posture("a", "standing"))
    assert game.state.phase == "ready"


@pytest.mark.parametrize(
    ("other", "options", "cost"),
    [
        (creature("b", 1, 0), {}, 2),
        (creature("b", 1, 0), {"difficult_spaces": ["ally"]}, 3),
        (creature("b", 1, 0), {"difficult_spaces": ["foe"]}, 2),
        (creature("b", 1, 0, stats=TINY), {"difficult_spaces": ["ally"], "easy_spaces": ["tiny"]}, 2),
        (foe("b", 1, 0), {"passable": ["foe"], "difficult_spaces": ["foe"]}, 3),
        (foe("b", 1, 0, stats=TINY), {"pass_size_gap": 2}, 2),
        (foe("b", 1, 0, stats=TINY), {"pass_size_gap": 3}, None),
    ],
)
def test_who_is_passed_and_at_what_price(other, options, cost):
    game = moving(ADA, other, map=grid("..."), provoke="never", **options)
    assert game.reachable("a").get((2, 0, 0)) == cost
    if cost:
        assert the("moved", play(game, Move("a", to=(2, 0)))).cost == cost


def test_squeezing_is_difficult():
    ogre, map = creature("a", 0, 0, size=2), grid("......", "..##..")
    assert (2, 0, 0) not in moving(ogre, map=map).reachable("a")
    assert moving(ogre, map=map, squeezing=True).reachable("a")[2, 0, 0] == 4


def test_jumps_by_muscle():
    game = moving(ADA, jumps={"long": 4, "run_up": 1})
    refused(game, Jump("a", (3, 0)), "too_far")
    play(game, Move("a", [(1, 0)]), Jump("a", (5, 0)))
    assert game.state.left == 1


def test_entering_reach_provokes_after_the_step():
    game = moving(ADA, foe("e", 3, 1), provoke="never", provoke_entering=True)
    assert (2, 0, 0) not in game.reachable("a", safe=True)
    play(game, Move("a", east(1, 5)))
    assert (where(game, "a"), game.state.awaiting) == ((2, 0, 0), ("e",))
    play(game, React("e", False))
    assert where(game, "a") == (5, 0, 0)


def test_a_move_may_provoke_each_foe_only_once():
    game = moving(ADA, foe("e", 1, 1), provoke_once=True)
    assert len(every("reaction_offered", play(game, Move("a", east(1, 4)), React("e", False)))) == 1
    assert where(game, "a") == (4, 0, 0)


@pytest.mark.parametrize("in_place", [False, True])
def test_a_move_that_goes_nowhere_may_provoke(in_place):
    game = moving(ADA, foe("e", 1, 1), provoke_in_place=in_place)
    assert ("reaction_offered" in kinds(play(game, Stop("a")))) == in_place


def test_a_foe_that_is_dragged_along_never_has_its_reach_left():
    game = moving(creature("a", 1, 0), foe("e", 0, 0), provoke="leave_reach", dragging="half_speed")
    play(game, Attach("e", "a", "dragged"), Move("a", east(2, 3)))
    assert (where(game, "e"), game.state.left) == ((2, 0, 0), 1)


def test_a_fall_may_be_safe_or_leave_a_posture():
    rules = {"fall_damage": "1", "fall_safe": 2, "postures": {"prone": 2}, "fall_posture": "prone"}
    games = [moving(ADA, map=grid(f"{ledge}."), **rules) for ledge in (2, 3)]
    assert [kinds(play(game, Drop("a", (1, 0))))[-1] for game in games] == ["fell", "posture_changed"]


def test_any_book_may_start_a_turn_with_its_move():
    game = start(ADA, turn_move="walk")
    play(game, Move("a", east(1, 6)), EndTurn("a"))
    assert game.state.left == 6


def test_any_book_may_ready_a_move():
    actions = {"ready": {}, "dodge": {"distance": 1, "costs": {"reactions": 1}, "readied_by": "ready"}}
    game = start(ADA, creature("b", 5, 5), actions=actions)
    play(game, EndTurn("a"))
    refused(game, Act("a", "dodge"), "action_unavailable")
    play(game, EndTurn("b"), Act("a", "ready"), EndTurn("a"), Act("a", "dodge"), Move("a", [(1, 0)]))
    assert (where(game, "a"), game.state.actor) == ((1, 0, 0), "b")
