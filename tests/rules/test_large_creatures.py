from games import creature, every, foe, grid, moving, play, refused, start, the, where

from footfall.core import Act, Door, EndTurn, Move, Push, SetDoor, Teleport

OGRE = creature("ogre", 0, 0, size=2)


def test_a_large_body_needs_room_for_all_its_squares():
    refused(moving(OGRE, map=grid("...", "..#")), Move("ogre", [(1, 0)]), "blocked")
    refused(moving(OGRE, map=grid("..", "..")), Move("ogre", [(1, 0)]), "blocked")


def test_a_large_body_is_as_tall_as_it_is_wide():
    game = moving(creature("ogre", 0, 0, size=2, walk=0, fly=9), map=grid("..", "..", ceiling=2))
    assert list(game.reachable("ogre")) == [(0, 0, 1)]


def test_any_square_newly_entered_makes_a_step_difficult():
    game = moving(OGRE, map=grid(".....", "..,.."))
    assert the("moved", play(game, Move("ogre", [(1, 0), (2, 0), (3, 0)]))).prices == (4, 2, 2)


def test_any_of_its_squares_meets_a_creature():
    game = moving(OGRE, foe("imp", 2, 1))
    refused(game, Move("ogre", [(1, 0)]), "enemy_in_the_way")
    refused(game, Teleport("imp", (1, 1, 1)), "occupied")


def test_any_of_its_squares_springs_a_trap():
    game = moving(OGRE, map=grid("..^.", "..^."))
    assert len(every("trap_triggered", play(game, Move("ogre", [(1, 0), (2, 0)])))) == 2


def test_it_threatens_and_is_threatened_from_its_nearest_square():
    game = moving(OGRE, foe("imp", 2, 2), foe("far", 3, 0))
    assert (game.relation("ogre", "imp").distance, game.relation("ogre", "far").distance) == (1, 2)
    assert len(game.threatened("imp")) == 3 * 3 * 3 - 2 * 2 * 2
    assert game.threats("imp") == {"ogre": tuple(game.threatened("imp"))}
    game.submit(Move("ogre", [(0, 1)]))
    assert game.state.awaiting == ("imp",)


def test_it_is_pushed_along_the_line_through_its_centre_and_moves_all_that_it_meets():
    game = start(
        creature("ogre", 2, 0, size=2), foe("giant", 0, 0, size=2), foe("imp", 5, 0), foe("rat", 5, 1)
    )
    game.submit(Push("giant", "ogre", 5))
    assert [where(game, who) for who in ("ogre", "imp", "rat")] == [(4, 0, 0), (6, 0, 0), (6, 1, 0)]


def test_it_stands_while_any_of_its_squares_has_a_floor():
    game = moving(OGRE, map=grid("22..", "22.."))
    assert dict(game.reachable("ogre")) == {(1, 0, 2): 1}


def test_a_door_does_not_close_through_it():
    game = start(OGRE, map=grid("...", "...", doors=[Door("gate", [(1, 0), (1, 2)], open=True)]))
    refused(game, SetDoor("gate", False), "occupied")


def test_a_search_area_treats_both_sides_of_it_alike():
    game = start(creature("ogre", 5, 5, size=2, speeds={}), rules="eternus")
    play(game, Act("ogre", "walk"), EndTurn("ogre"), Act("ogre", "fast_search", area=(4, 4)))
    reach = set(game.reachable("ogre"))
    assert reach == {(10 - x, 10 - y, z) for x, y, z in reach} != set()
