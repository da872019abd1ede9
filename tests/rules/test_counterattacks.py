import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import (
    Act,
    Adjust,
    Door,
    EndTurn,
    Move,
    Paint,
    Put,
    React,
    Resolve,
    Slide,
    StandingOrder,
    Stop,
)

ADA, ORC, IMP = creature("ada", 1, 1), foe("orc", 2, 0, controller="bob"), foe("imp", 0, 0)
SOUTH = Move("ada", [(1, 2), (1, 3)])


def paused(*foes, **more):
    game = moving(ADA, *foes, **more)
    game.submit(SOUTH)
    return game


def test_the_window_opens_before_the_step_is_taken_or_paid():
    game = moving(ADA, ORC)
    assert kinds(play(game, SOUTH)) == ["move_paused", "reaction_offered"]
    assert (game.state.phase, where(game, "ada"), game.state.left) == ("reaction", (1, 1, 0), 6)


def test_entering_a_threatened_square_does_not_provoke():
    assert kinds(play(moving(creature("ada", 1, 3), ORC), Move("ada", [(1, 2), (1, 1)]))) == ["moved"]


def test_leaving_one_threatened_square_for_another_provokes_and_who_declines_is_asked_again():
    game = moving(ADA, ORC)
    game.submit(Move("ada", [(2, 1), (3, 1), (4, 1), (5, 1)]))
    for x in 1, 2, 3:
        assert (where(game, "ada"), game.state.awaiting) == ((x, 1, 0), ("orc",))
        game.submit(React("orc", False))
    assert (where(game, "ada"), game.state.left) == ((5, 1, 0), 2)


def test_house_rules_can_provoke_only_on_leaving_reach():
    game = moving(ADA, ORC, provoke="leave_reach")
    game.submit(Move("ada", [(2, 1), (3, 1), (4, 1)]))
    assert (where(game, "ada"), game.state.awaiting) == ((3, 1, 0), ("orc",))


def test_step_provokes_nothing():
    assert kinds(play(moving(ADA, ORC, action="step"), Move("ada", [(1, 2)]))) == ["moved", "move_closed"]


@pytest.mark.parametrize(
    ("watcher", "provoked"),
    [
        (foe("orc", 3, 1), False),
        (foe("orc", 3, 1, reach=2), True),
        (foe("orc", 2, 0, reach=0), False),
        (foe("orc", 2, 0, 1, fly=5), True),
        (foe("orc", 2, 0, 2, fly=5), False),
        (foe("orc", 2, 0, can_react=False), False),
        (creature("orc", 2, 0), False),
        (creature("orc", 2, 0, side="neutral"), False),
    ],
)
def test_an_enemy_threatens_what_is_within_its_reach_on_all_three_axes(watcher, provoked):
    assert bool(paused(watcher).state.awaiting) is provoked


@pytest.mark.parametrize(
    ("map", "watcher", "provoked"),
    [
        (grid("....", "..#.", "....", "...."), foe("orc", 3, 1, reach=2), False),
        (grid(".#..", "..#.", "....", "...."), ORC, False),
        (grid(".#..", "....", "....", "...."), ORC, True),
        (grid(*["...."] * 4, walls=[[(2, 0), (2, 4)]]), ORC, False),
        (grid(*["...."] * 4, doors=[Door("gate", [(2, 0), (2, 4)])]), ORC, False),
        (grid(*["...."] * 4, doors=[Door("gate", [(2, 0), (2, 4)], open=True)]), ORC, True),
    ],
    ids=["solid", "pinched diagonal", "one corner", "thin wall", "closed door", "open door"],
)
def test_no_threat_passes_through_a_barrier(map, watcher, provoked):
    game = paused(watcher, map=map)
    assert bool(game.state.awaiting) is provoked
    assert ((1, 1, 0) in game.threatened("ada")) is provoked


def test_all_are_awaited_in_turn_order_and_the_last_answer_resumes_the_path():
    game = paused(ORC, IMP)
    assert game.state.awaiting == ("orc", "imp")
    assert kinds(play(game, React("imp", True))) == ["reaction_answered"]
    refused(game, React("imp", False), "not_awaited")
    assert the("moved", play(game, React("orc", False))).path == ((1, 2, 0), (1, 3, 0))


@pytest.mark.parametrize("command", [SOUTH, Stop("ada"), EndTurn("ada"), Act("orc", "walk")])
def test_nobody_acts_while_a_window_is_open(command):
    refused(paused(ORC), command, "reaction_pending")


def test_an_answer_to_a_closed_window_is_not_awaited():
    game = moving(ADA, ORC)
    game.submit(Move("ada", [(2, 1), (3, 1)]))
    answer = React("orc", False, window=game.state.window.id)
    game.submit(answer)
    assert game.state.awaiting == ("orc",)
    refused(game, answer, "not_awaited")


def test_a_reaction_comes_back_at_the_start_of_its_owners_turn():
    game = moving(ADA, creature("pal", 3, 1), ORC)
    play(game, Move("ada", [(2, 1), (1, 1)]), React("orc", True), EndTurn("ada"), Act("pal", "walk"))
    assert kinds(play(game, Move("pal", [(4, 1)]))) == ["moved"]
    play(game, EndTurn("pal"), EndTurn("orc"), Act("ada", "walk"), SOUTH)
    assert game.state.awaiting == ("orc",)


def test_reactions_can_be_withheld_until_a_creatures_first_turn():
    game = start(ADA, ORC, early_reactions=False)
    assert not every("reaction_offered", play(game, Act("ada", "walk"), Move("ada", [(2, 1)])))
    play(game, EndTurn("ada"), EndTurn("orc"), Act("ada", "walk"), Move("ada", [(2, 2)]))
    assert game.state.awaiting == ("orc",)


def test_a_halt_closes_the_move_and_the_window_where_the_mover_stands():
    game = paused(ORC, IMP)
    assert the("damaged", play(game, React("orc", True, halt=True, damage=4))).amount == 4
    assert (where(game, "ada"), game.state.phase, game.state.window) == ((1, 1, 0), "ready", None)


def test_a_seats_counterattack_waits_for_the_hosts_outcome():
    game = paused(ORC, IMP)
    game.seat("bob").submit(React("orc", True))
    assert game.state.phase == "ruling"
    game.submit(Resolve("orc", damage=3))
    assert (game.state.phase, game.state.awaiting) == ("reaction", ("imp",))
    game.submit(React("imp", False))
    assert (where(game, "ada"), game.state.creatures["ada"].damage) == ((1, 3, 0), 3)


@pytest.mark.parametrize(
    ("meanwhile", "at"),
    [(Slide("ada", (0, 1), 1), (1, 2, 0)), (Paint((1, 3), "#"), (1, 1, 0)), (Put("orc", (1, 3)), (1, 1, 0))],
)
def test_a_path_is_dropped_and_its_metres_kept_if_the_mover_is_displaced_or_the_way_closed(meanwhile, at):
    game = paused(ORC)
    play(game, meanwhile, React("orc", True))
    assert (where(game, "ada"), game.state.phase, game.state.left) == (at, "moving", 6)


def test_a_reaction_that_the_host_has_taken_away_cannot_be_taken():
    game = moving(ADA, ORC)
    play(game, Move("ada", [(2, 1), (3, 1)]), Adjust("orc", "reactions", -1))
    refused(game, React("orc", True), "action_unavailable")
    assert not the("reaction_answered", play(game, StandingOrder("orc", "take"))).take
