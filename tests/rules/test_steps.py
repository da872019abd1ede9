import pytest
from games import creature, foe, grid, moving, play, refused, start, the, where

from footfall.core import Act, BadInput, Move, Tile

ADA = creature("ada", 0, 0)


@pytest.mark.parametrize("place", [(0, 0), (2, 0), (2, 2), (0, 0, 2)])
def test_a_step_goes_to_a_neighbour(place):
    refused(moving(creature("ada", 0, 0, walk=0, fly=9)), Move("ada", [place]), "not_adjacent")


@pytest.mark.parametrize(
    "path",
    [[(1, 0)], [(-1, 0)], [(0, 0, -1)], [(0, 0, 1), (0, 0, 2)]],
    ids=["wall", "edge", "floor", "ceiling"],
)
def test_walls_the_edge_the_floor_and_the_ceiling_are_solid(path):
    game = moving(creature("ada", 0, 0, walk=0, fly=9), map=grid(".#", "..", ceiling=1))
    assert refused(game, Move("ada", path), "blocked").square[:2] == path[-1][:2]


def test_a_path_is_taken_or_refused_whole():
    game = moving(creature("ada", 0, 0, walk=3), map=grid("..,.."))
    refusal = refused(game, Move("ada", [(1, 0), (2, 0), (3, 0)]), "too_far")
    assert (refusal.square, refusal.needed, refusal.left) == ((3, 0, 0), 4, 3)
    refused(game, Move("ada", [(1, 0), "fly", (2, 0)]), "mode_unavailable")


def test_an_uninterrupted_path_is_one_event_that_explains_each_price():
    game = moving(ADA, map=grid("..,.", "...."))
    (moved,) = play(game, Move("ada", [(1, 0), (2, 0), (3, 1)]))
    assert moved.path == ((1, 0, 0), (2, 0, 0), (3, 1, 0))
    assert (moved.prices, moved.cost, moved.causes) == ((2, 4, 3), 4, ("", "terrain", ""))


def test_a_diagonal_cuts_no_corner_unless_the_option_lets_it():
    map = grid(".#", "..")
    refused(moving(ADA, map=map), Move("ada", [(1, 1)]), "blocked")
    assert the("moved", play(moving(ADA, map=map, corners=True), Move("ada", [(1, 1)]))).cost == 1


def test_a_flier_does_not_cut_the_lip_of_a_ledge():
    game = moving(creature("ada", 0, 0, walk=0, fly=9), map=grid(".1"))
    refused(game, Move("ada", [(1, 0, 1)]), "blocked")
    assert the("moved", play(game, Move("ada", [(0, 0, 1), (1, 0, 1)]))).cost == 3


def test_creatures_do_not_block_diagonals():
    game = moving(ADA, foe("orc", 1, 0), foe("imp", 0, 1), action="step")
    game.submit(Move("ada", [(1, 1)]))
    assert where(game, "ada") == (1, 1, 0)


def test_a_walker_keeps_to_floors_of_one_height():
    game = moving(creature("ada", 1, 0), map=grid("012"))
    assert where(game, "ada") == (1, 0, 1)
    refused(game, Move("ada", [(0, 0)]), "blocked")
    refused(game, Move("ada", [(0, 0, 1)]), "no_footing")
    refused(game, Move("ada", [(2, 0)]), "blocked")


def test_stairs_join_floors_a_metre_apart_in_both_directions():
    map = grid(".s23", legend={"s": Tile(floor=1, stairs=True)})
    game = moving(creature("ada", 0, 0, walk=9), map=map)
    assert the("moved", play(game, Move("ada", [(1, 0), (2, 0)]))).path == ((1, 0, 1), (2, 0, 2))
    refused(game, Move("ada", [(3, 0)]), "blocked")
    game.submit(Move("ada", [(1, 0), (0, 0)]))
    assert (where(game, "ada"), game.state.left) == ((0, 0, 0), 3)


@pytest.mark.parametrize("at", [(1, 0), (0, 0, 2), (5, 5)])
def test_a_creature_does_not_start_where_nothing_holds_it(at):
    with pytest.raises(BadInput, match="ada"):
        start(creature("ada", *at), map=grid(".#"))


def test_a_moves_first_mode_is_free_and_lasts_after_it():
    game = start(creature("ada", 0, 0, swim=4), map=grid("~~~~~~"))
    play(game, Act("ada", "walk", "swim"), Move("ada", [(1, 0), (2, 0), (3, 0), (4, 0)]))
    assert game.state.creatures["ada"].mode == "swim"
