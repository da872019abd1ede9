"""Every square of a large body counts, on every side of it: for terrain, traps, room and reach."""

import pytest
from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Act, Drop, EndTurn, Hide, Jump, Map, Move, Paint, Put, Slide, Stop, Teleport, Trap

OGRE = creature("ogre", 2, 2, size=2)
EDGES = {
    (3, 2): [(4, 2), (4, 3)],
    (1, 2): [(1, 2), (1, 3)],
    (2, 3): [(2, 4), (3, 4)],
    (2, 1): [(2, 1), (3, 1)],
}
"""For each straight step of the ogre's, the columns that it newly covers."""
AROUND = [(x, y) for x in range(6) for y in range(6)]


@pytest.mark.parametrize("to", EDGES)
def test_only_the_leading_edge_of_a_step_sets_its_price(to):
    def cost(rough):
        game = moving(OGRE, map=Map(size=(6, 6)))
        return the("moved", play(game, Paint(rough, ","), Move("ogre", [to]))).cost

    assert [column for column in AROUND if cost(column) == 2] == EDGES[to]


@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize("to", EDGES)
def test_only_the_leading_edge_of_a_step_springs_traps(to, forced):
    game = start(creature("ogre", 7, 7, size=2), map=Map(size=(9, 9), traps=tuple(map(Trap, AROUND))))
    step = Slide("ogre", (to[0] - 2, to[1] - 2), 1) if forced else Move("ogre", [to])
    events = play(game, Put("ogre", (2, 2)), Act("ogre", "walk"), step)
    assert [event.trap.at for event in every("trap_triggered", events)] == EDGES[to]


def test_a_large_body_springs_every_trap_that_it_lands_on():
    game = start(creature("ogre", 3, 1, 1, size=2, fly=6), map=grid(*["..^^^^"] * 4), upkeep="none")
    sprung = [event.trap.at for event in every("trap_triggered", play(game, Drop("ogre")))]
    assert sprung == [(3, 1), (3, 2), (4, 1), (4, 2)]


def test_a_body_on_a_ledge_does_not_spring_the_trap_that_it_overhangs():
    game = moving(creature("ogre", 0, 0, size=2), map=grid("11^", "111"))
    assert kinds(play(game, Move("ogre", [(1, 0)]))) == ["moved"]


def test_one_hidden_trap_of_two_cuts_a_path_short():
    game = moving(creature("ogre", 0, 0, size=2), map=grid("..^..", "..^.."))
    play(game, Hide(at=(2, 0)), Move("ogre", [(1, 0), (2, 0)]))
    assert (where(game, "ogre"), game.board.traps) == ((1, 0, 0), ())


@pytest.mark.parametrize(("rows", "end"), [(("....", "...1"), (5, 0, 1)), (("....", "...#"), (1, 0, 0))])
def test_a_trap_throws_a_large_body_onto_the_highest_floor_if_all_of_it_fits(rows, end):
    map = grid(*(f"...{row}" for row in rows), traps=[Trap((2, 0), teleport=(5, 0))])
    game = moving(creature("ogre", 0, 0, size=2), map=map)
    game.submit(Move("ogre", [(1, 0)]))
    assert where(game, "ogre") == end


def test_a_large_body_falls_to_the_nearest_place_where_all_of_it_fits():
    map = grid("....", "....", "..1.", "....")
    game = start(creature("ogre", 1, 0, 4, size=2, fly=6), creature("pal", 1, 0), map=map, upkeep="none")
    assert the("fell", play(game, Drop("ogre"))).to == (2, 0, 0)
    game = start(creature("ogre", 1, 0, 4, size=2, fly=6), creature("pal", 2, 0), map=map, upkeep="none")
    assert the("fell", play(game, Drop("ogre"))).to == (0, 0, 0)


def test_a_large_body_on_the_edge_of_a_ledge_is_on_the_floor():
    game = start(creature("ogre", 0, 0, size=2, fly=6), map=grid(".2.", "..."))
    assert (where(game, "ogre"), game.state.creatures["ogre"].mode) == ((0, 0, 2), "walk")
    refused(game, Drop("ogre"), "invalid")
    assert kinds(play(game, Slide("ogre", (1, 0, -1), 1))) == ["displaced"]
    assert where(game, "ogre") == (1, 0, 2)


def test_a_push_stops_where_any_part_of_the_body_meets_a_wall():
    game = start(creature("ogre", 0, 0, size=2), map=grid(".....", "....#"))
    assert the("collided", play(game, Slide("ogre", (1, 0), 5))).square == (3, 0, 0)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(("offset", "overlaps"), [(-1, False), (0, True), (1, True), (2, False)])
def test_a_large_body_takes_up_its_size_along_each_axis(axis, offset, overlaps):
    at = [2 + offset * (n == axis) for n in range(3)]
    game = start(creature("ogre", 9, 9, size=2, fly=6), creature("bat", *at, fly=6), upkeep="none")
    if overlaps:
        refused(game, Teleport("ogre", (2, 2, 2)), "occupied")
    else:
        assert kinds(play(game, Put("ogre", (2, 2, 2)))) == ["placed"]


def test_a_large_foe_threatens_the_ring_around_its_body_and_not_through_a_wall():
    ring = {(x, y) for x in range(1, 5) for y in range(1, 5)} - {(2, 2), (2, 3), (3, 2), (3, 3)}
    game = start(creature("ada", 9, 9), foe("ogre", 2, 2, size=2), foe("imp", 12, 12))
    threats = game.threatened("ada")
    assert {(x, y) for (x, y, z), foes in threats.items() if not z and foes == ("ogre",)} == ring
    assert threats[13, 13, 0] == ("imp",)
    walled = start(creature("ada", 3, 0), foe("ogre", 0, 0, size=2, reach=2), map=grid("..#.", "..#."))
    assert [square for square in walled.threatened("ada") if square[0] == 3] == []


def burrowing(*rows, size=2, at=(0, 0), walls=(), **options):
    mole = creature("mole", *at, speeds={"dig": 9}, size=size)
    game = start(mole, map=grid(*rows, walls=walls), rules="metanoia", **options)
    game.submit(Act("mole", "move", "dig"))
    return game


def test_a_large_digger_keeps_its_whole_body_on_the_map():
    game = burrowing("..#", "..#")
    game.submit(Move("mole", [(1, 0)]))
    refused(game, Move("mole", [(2, 0)]), "blocked")


def test_a_digger_goes_under_a_thin_wall_and_not_through_it():
    game = burrowing("...", "...", walls=[((2, 1), (2, 2))])
    refused(game, Move("mole", [(1, 0)]), "blocked")
    refused(game, Move("mole", [(1, 0, -1)]), "blocked")
    assert the("moved", play(game, Move("mole", [(0, 0, -1), (1, 0, -1)]))).cost == 2


def test_a_digger_goes_diagonally_only_where_others_do():
    assert the("moved", play(burrowing(".#", "##", size=1), Move("mole", [(1, 1)]))).cost == 1
    game = burrowing(".#", "##", size=1, diagonal="none")
    refused(game, Move("mole", [(1, 1)]), "not_adjacent")
    moved = the("moved", play(game, Move("mole", [(1, 0), (1, 1)])))
    assert (moved.cost, moved.causes) == (2, ())


LEDGE = "......", "......", "....2.", "......"


@pytest.mark.parametrize("order", [Teleport, Put])
def test_a_large_body_is_set_on_the_highest_floor_under_it(order):
    game = start(creature("ogre", 0, 0, size=2, fly=6), map=grid(*LEDGE))
    assert len(play(game, order("ogre", (3, 1)))) == 1
    assert (where(game, "ogre"), game.state.creatures["ogre"].mode) == ((3, 1, 2), "walk")


def test_a_large_body_walks_for_as_long_as_any_part_of_it_is_on_the_ledge():
    game = moving(creature("ogre", 4, 2, size=2), map=grid(*LEDGE))
    play(game, Move("ogre", [(3, 2)]), Move("ogre", to=(3, 1)))
    assert where(game, "ogre") == (3, 1, 2)
    refused(game, Drop("ogre", (4, 1)), "no_footing")
    assert the("fell", play(game, Drop("ogre", (2, 1)))).height == 2


def test_a_large_flier_over_the_edge_of_a_ledge_lands_on_it():
    game = start(creature("ogre", 3, 1, 3, size=2, fly=6), map=grid(*LEDGE))
    assert kinds(play(game, EndTurn("ogre"))) == ["sank", "landed", "turn_ended", "turn_started"]


@pytest.mark.parametrize("action", ["walk", "climb"])
def test_a_large_body_climbs_a_wall_beside_any_part_of_it(action):
    ogre = creature("ogre", 0, 0, size=2, climb=6 * (action == "walk"))
    game = start(ogre, map=grid("...", "..#"))
    game.submit(Act("ogre", action, "climb", success=action == "climb" or None))
    assert the("moved", play(game, Move("ogre", [(0, 0, 1), (0, 0, 2)]))).cost == 2
    game.submit(Stop("ogre"))
    assert where(game, "ogre") == (0, 0, 2)


def test_a_large_jumper_lands_on_clears_and_is_stopped_by_what_any_part_of_it_meets():
    def jumper(*rows):
        game = start(creature("ogre", 0, 0, size=2, speeds={"jump": 9}), map=grid(*rows), rules="metanoia")
        game.submit(Act("ogre", "move", "jump"))
        return game

    assert jumper(*LEDGE).reachable("ogre")[3, 1, 2] == 3
    assert the("jumped", play(jumper(*LEDGE), Jump("ogre", (3, 1)))).path == ((3, 1, 2),)
    assert the("jumped", play(jumper("......", "..7..."), Jump("ogre", (4, 0)))).cost == 7
    assert refused(jumper("......", "..#..."), Jump("ogre", (4, 0)), "blocked").square == (1, 0, 0)
    assert refused(jumper("......", "...#.#"), Jump("ogre", (4, 0)), "blocked").square == (4, 0, 0)


def test_a_large_body_does_not_fall_where_part_of_it_would_be_in_a_wall():
    map = grid(".....", "#....")
    game = start(creature("ogre", 1, 0, 4, size=2, fly=6), creature("pal", 2, 0), map=map, upkeep="none")
    assert the("fell", play(game, Drop("ogre"))).to == (3, 0, 0)
