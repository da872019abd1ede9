import pytest
from games import creature, foe, grid, kinds, moving, play, refused, start, where

from footfall.core import Teleport

ADA = creature("ada", 0, 0, fly=6)


@pytest.mark.parametrize(("to", "metres"), [((7, 0), 7), ((3, 3), 4), ((6, 5), 8), ((2, 5, 9), 11)])
def test_range_is_the_longest_axis_and_half_the_middle_one(to, metres):
    game = start(ADA)
    refusal = refused(game, Teleport("ada", to, metres - 1), "too_far")
    assert (refusal.needed, refusal.left) == (metres, metres - 1)
    assert play(game, Teleport("ada", to, metres))[0].to[:2] == to[:2]


def test_a_teleport_ignores_what_lies_between_and_spends_provokes_and_springs_nothing():
    game = moving(ADA, foe("orc", 1, 0), map=grid("..#^^"))
    assert kinds(play(game, Teleport("ada", (4, 0), 4))) == ["teleported"]
    assert (where(game, "ada"), game.state.left) == ((4, 0, 0), 6)


def test_the_destinations_trap_can_be_made_to_spring():
    game = start(ADA, map=grid(".^^"), teleport_traps=True)
    assert kinds(play(game, Teleport("ada", (2, 0)))) == ["teleported", "trap_triggered"]


def test_the_destination_is_open_and_free():
    game = start(ADA, creature("pal", 1, 0), map=grid("..#"))
    refused(game, Teleport("ada", (1, 0)), "occupied")
    refused(game, Teleport("ada", (2, 0)), "blocked")
    refused(game, Teleport("ada", (3, 0)), "blocked")
