from games import creature, foe, grid, moving, play, refused, start, the, where

from footfall.core import Act, Door, Move, Push, SetDoor

ADA = creature("ada", 1, 1)
FLOOR = ["...."] * 3


def partition(**door):
    walls = [(2, 0), (2, 1)], [(2, 2), (2, 3)]
    return grid(*FLOOR, walls=walls, doors=[Door("gate", [(2, 1), (2, 2)], **door)])


def test_a_closed_door_bars_the_way_until_the_host_opens_it():
    game = moving(ADA, map=partition())
    refused(game, Move("ada", [(2, 1)]), "blocked")
    refused(game, Move("ada", to=(3, 0)), "no_route")
    assert max(x for x, _, _ in game.reachable("ada")) == 1
    game.submit(SetDoor("gate", True))
    assert game.reachable("ada")[3, 0, 0] == 2
    game.submit(SetDoor("gate", False))
    assert (3, 0, 0) not in game.reachable("ada")


def test_a_diagonal_does_not_brush_a_doorpost_unless_corners_may_be_cut():
    refused(moving(ADA, map=partition(open=True)), Move("ada", [(2, 0)]), "blocked")
    game = moving(ADA, map=partition(open=True), corners=True)
    game.submit(Move("ada", [(2, 0)]))
    assert where(game, "ada") == (2, 0, 0)


def test_a_slanting_wall_has_no_gap():
    game = moving(creature("ada", 0, 0, walk=20), map=grid(*FLOOR, walls=[[(3, 0), (0, 3)]]), corners=True)
    assert max(x + y for x, y, _ in game.reachable("ada")) <= 2


def test_a_thin_wall_is_an_obstacle_to_a_push():
    game = start(ADA, map=partition())
    assert the("damaged", play(game, Push((0, 1), "ada", 2, rolls=[5]))).amount == 7


def test_a_thin_wall_is_a_hold():
    game = start(creature("ada", 1, 0, climb=3), map=partition())
    play(game, Act("ada", "walk", "climb"), Move("ada", [(1, 0, 1)]))
    assert where(game, "ada") == (1, 0, 1)


def test_a_window_stops_bodies_and_blows_but_not_sight():
    game = moving(ADA, foe("orc", 2, 1), map=partition(window=True))
    relation = game.relation("orc", "ada")
    assert (relation.clear, relation.in_reach) == (True, False)
    assert not start(ADA, foe("orc", 2, 1), map=partition()).relation("orc", "ada").clear
