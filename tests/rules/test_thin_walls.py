from games import creature, foe, grid, moving, play, refused, start, the, where

from footfall.core import Act, Door, EndTurn, Jump, Move, Push, SetDoor, Wall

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


def fence(top=1, **wall):
    return grid(*FLOOR, walls=[Wall([(2, 0), (2, 3)], top=top, **wall)])


def test_a_low_wall_is_climbed_over():
    game = moving(creature("ada", 1, 1, climb=6), map=fence())
    refused(game, Move("ada", [(2, 1)]), "blocked")
    refused(game, Move("ada", ["climb", (2, 1, 1)]), "blocked")
    game.submit(Move("ada", ["climb", (1, 1, 1), (2, 1, 1), (2, 1, 0)]))
    assert where(game, "ada") == (2, 1, 0)


def test_a_jump_must_clear_a_low_wall():
    def jumper(top):
        ada = creature("ada", 1, 1, stats={"strength": 18})
        return moving(ada, map=fence(top), rules="acidquest", action="move")

    refused(jumper(5), Jump("ada", (2, 1), success=True), "too_far")
    (game := jumper(1)).submit(Jump("ada", (2, 1), success=True))
    assert where(game, "ada") == (2, 1, 0)


def test_only_those_short_enough_pass_under_a_wall():
    for size, passes in (1, True), (2, False):
        game = moving(creature("ada", 0, 0, size=size), map=fence(None, bottom=1))
        assert ((2, 0, 0) in game.reachable("ada")) is passes


def test_reach_and_sight_pass_over_a_low_wall_and_only_sight_through_a_clear_one():
    def relation(z, **wall):
        ada = creature("ada", 1, 1, z, fly=6)
        found = start(ada, foe("orc", 2, 1), map=fence(**wall)).relation("ada", "orc")
        return found.in_reach, found.clear

    assert [relation(0), relation(1), relation(1, top=2)] == [(False, False), (True, True), (False, False)]
    assert relation(0, see_through=True) == (False, True)


def test_a_large_flier_does_not_sink_into_a_low_wall():
    game = start(creature("roc", 1, 0, 1, size=2, fly=6), map=fence())
    game.submit(EndTurn("roc"))
    assert where(game, "roc") == (1, 0, 1)
