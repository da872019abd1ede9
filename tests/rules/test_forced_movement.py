import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Move, Pull, Push, Slide

ORC, ADA = foe("orc", 0, 0), creature("ada", 1, 0)


def path(events, who="ada"):
    return [square[:2] for event in every("displaced", events) if event.who == who for square in event.path]


def damage(game):
    return {who: state.damage for who, state in game.state.creatures.items() if state.damage}


def test_a_push_follows_the_true_line_with_halves_toward_zero():
    game = start(ORC, creature("ada", 2, 1))
    assert path(play(game, Push("orc", "ada", 7))) == [(3, 1), (4, 2), (5, 2), (6, 3), (7, 3), (8, 4)]


def test_a_push_counts_diagonals_afresh_and_ignores_terrain():
    game = moving(creature("ada", 0, 0), map=grid(*[",,,,,,"] * 6))
    play(game, Move("ada", [(1, 1)]))
    assert path(play(game, Push((0, 0), "ada", 4))) == [(2, 2), (3, 3), (4, 4)]
    assert (game.state.phase, game.state.left) == ("moving", 3)


@pytest.mark.parametrize("command", [Push("orc", "ada", 2), Slide("ada", (1, 0), 2), Pull((9, 0), "ada", 2)])
def test_forced_movement_provokes_nothing(command):
    assert kinds(play(start(ADA, ORC), command)) == ["displaced"]


def test_a_target_on_the_floor_loses_any_downward_part():
    game = start(ADA, foe("bat", 0, 0, 3, fly=5), foe("owl", 1, 0, 2, fly=5))
    refused(game, Push("owl", "ada", 2), "invalid")
    assert path(play(game, Push("bat", "ada", 2))) == [(2, 0), (3, 0)]


@pytest.mark.parametrize("map", [grid("...#"), grid("..."), grid("...2")], ids=["wall", "edge", "ledge"])
def test_a_push_into_an_obstacle_does_a_d10_and_the_metres_remaining(map):
    game = start(ORC, ADA, map=map)
    events = play(game, Push("orc", "ada", 5, rolls=[7]))
    assert kinds(events) == ["displaced", "collided", "rolled", "damaged"]
    assert (events[2].dice, events[3].amount, events[3].kind) == ("1d10", 7 + 4, "vital")
    assert where(game, "ada") == (2, 0, 0)


def test_a_cut_corner_is_an_obstacle():
    game = start(ORC, creature("ada", 1, 1), map=grid("...", "..#", "..."))
    game.submit(Push("orc", "ada", 2, rolls=[1]))
    assert (where(game, "ada"), damage(game)) == ((1, 1, 0), {"ada": 3})


def test_a_step_that_the_distance_cannot_pay_for_is_no_collision():
    game = start(ORC, creature("ada", 1, 1), map=grid("....", "....", "....", "...#"))
    assert kinds(play(game, Push("orc", "ada", 2))) == ["displaced"]


def test_a_creature_met_is_pushed_a_metre_and_the_first_takes_its_square_and_stops():
    game = start(ORC, ADA, creature("pal", 3, 0), creature("kin", 4, 0))
    game.submit(Push("orc", "ada", 9))
    assert [where(game, who)[0] for who in ("ada", "pal", "kin")] == [3, 4, 5]
    assert not damage(game)


def test_if_the_creature_met_cannot_move_only_the_one_at_the_obstacle_is_hurt():
    game = start(ORC, ADA, creature("pal", 3, 0), creature("kin", 4, 0), map=grid(".....#"))
    game.submit(Push("orc", "ada", 9, rolls=[6]))
    assert [where(game, who)[0] for who in ("ada", "pal", "kin")] == [2, 3, 4]
    assert damage(game) == {"kin": 7}


def test_a_pull_ends_beside_its_source():
    game = start(ORC, creature("ada", 5, 0))
    assert path(play(game, Pull("orc", "ada", 9))) == [(4, 0), (3, 0), (2, 0), (1, 0)]
    assert play(game, Pull("orc", "ada", 9)) == []


def test_a_creature_met_by_a_pull_is_pulled_one_square():
    game = start(ORC, creature("ada", 6, 0), creature("pal", 3, 0))
    game.submit(Pull("orc", "ada", 9))
    assert (where(game, "ada"), where(game, "pal")) == ((3, 0, 0), (2, 0, 0))


def test_a_creature_beside_the_source_stops_a_pull_short():
    game = start(ORC, creature("ada", 4, 0), creature("pal", 1, 0))
    game.submit(Pull("orc", "ada", 9))
    assert (where(game, "ada"), where(game, "pal"), damage(game)) == ((2, 0, 0), (1, 0, 0), {})


@pytest.mark.parametrize(("option", "remaining"), [("stated", 8), ("to_source", 3)])
def test_a_pull_into_a_wall_counts_the_metres_not_yet_pulled(option, remaining):
    game = start(ORC, creature("ada", 6, 0), map=grid("...#..."), pull_remaining=option)
    assert the("damaged", play(game, Pull("orc", "ada", 10, rolls=[2]))).amount == 2 + remaining


@pytest.mark.parametrize("row", ["....#.", "......"], ids=["wall", "creature"])
def test_a_slide_stops_harmlessly_before_what_it_meets(row):
    game = start(ADA, creature("pal", 5 if "#" in row else 4, 0), map=grid(row))
    events = play(game, Slide("ada", (1, 0), 9))
    assert (path(events), path(events, "pal"), damage(game)) == ([(2, 0), (3, 0)], [], {})


def test_forced_movement_needs_a_direction():
    game = start(ADA)
    for command in Slide("ada", (0, 0), 1), Slide("ada", (0, 0, -1), 1), Push("ada", "ada", 1):
        refused(game, command, "invalid")
