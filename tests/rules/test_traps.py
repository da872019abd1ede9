import pytest
from games import creature, every, grid, kinds, moving, play, start, the, where

from footfall.core import Act, Move, Pull, Push, Slide, Stop, Switch, Trap

ADA = creature("ada", 1, 0, fly=12)
ACROSS = Move("ada", [(2, 0), (3, 0), (4, 0)])


def corridor(*traps):
    return grid("........", traps=traps)


def test_the_plain_trap_fires_once_in_passing_and_stops_nobody():
    game = moving(ADA, map=grid("..^..."))
    assert kinds(play(game, ACROSS)) == ["moved", "trap_triggered", "moved"]
    assert kinds(play(game, Move("ada", [(3, 0), (2, 0)]))) == ["moved"]


@pytest.mark.parametrize("force", [Push((0, 0), "ada", 3), Pull((7, 0), "ada", 3), Slide("ada", (1, 0), 3)])
def test_a_forced_creature_springs_traps_in_passing(force):
    game = start(ADA, map=corridor(Trap((2, 0))))
    assert kinds(play(game, force)) == ["displaced", "trap_triggered", "displaced"]
    assert where(game, "ada") == (4, 0, 0)


@pytest.mark.parametrize("landing", [Stop("ada"), Switch("ada", "walk")])
def test_a_flier_passes_over_a_trap_and_springs_it_by_landing(landing):
    game = start(ADA, map=grid("..^.^"))
    assert not every("trap_triggered", play(game, Act("ada", "walk", "fly"), ACROSS))
    assert the("trap_triggered", play(game, landing)).trap.at == (4, 0)


def test_a_trap_can_roll_damage():
    game = moving(ADA, map=corridor(Trap((2, 0), damage="2d6+1", kind="fire")))
    hurt = the("damaged", play(game, Move("ada", [(2, 0)], rolls=[3, 5])))
    assert (hurt.amount, hurt.kind) == (9, "fire")


@pytest.mark.parametrize("command", [ACROSS, Push((0, 0), "ada", 3)])
def test_a_trap_can_halt(command):
    game = moving(ADA, map=corridor(Trap((3, 0), halt=True)))
    game.submit(command)
    assert (where(game, "ada"), game.state.phase) == ((3, 0, 0), "ready")


def test_a_trap_can_repeat():
    game = moving(ADA, map=corridor(Trap((2, 0), repeat=True)))
    assert len(every("trap_triggered", play(game, Move("ada", [(2, 0), (3, 0), (2, 0)])))) == 2


def test_a_trap_can_teleport_which_drops_the_path_and_keeps_its_metres():
    game = moving(ADA, map=corridor(Trap((2, 0), teleport=(7, 0))))
    game.submit(ACROSS)
    assert (where(game, "ada"), game.state.left) == ((7, 0, 0), 5)


def test_a_push_can_spring_a_trap_that_teleports_into_a_fall_onto_another():
    game = start(ADA, map=corridor(Trap((2, 0), teleport=(6, 0, 4)), Trap((6, 0), damage="3")))
    events = play(game, Push((0, 0), "ada", 3))
    assert kinds(events) == ["displaced", "trap_triggered", "teleported", "fell", "trap_triggered", "damaged"]


def test_traps_that_throw_to_each_other_come_to_an_end():
    loop = Trap((2, 0), repeat=True, teleport=(6, 0, 1)), Trap((6, 0), repeat=True, teleport=(2, 0, 1))
    assert len(every("trap_triggered", play(moving(ADA, map=corridor(*loop)), ACROSS))) == 2
