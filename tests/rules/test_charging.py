import pytest
from games import creature, foe, play, refused, start, where

from footfall.core import Act, Move, Stop

ADA, ORC = creature("ada", 0, 0, walk=3), foe("orc", 6, 3)
LINE = [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2)]


def charge(seconds, target="orc"):
    return Act("ada", "charge", target=target, seconds=seconds)


@pytest.mark.parametrize("seconds", [1, 2, 3, 4])
def test_a_charge_grants_its_speed_for_each_second(seconds):
    game = start(ADA, ORC)
    game.submit(charge(seconds))
    assert (game.state.left, game.state.seconds) == (3 * seconds, 6 - seconds)


@pytest.mark.parametrize("command", [charge(0), charge(5), charge(None), charge(2, None), charge(2, "pal")])
def test_a_charge_needs_a_foe_and_one_to_four_seconds(command):
    refused(start(ADA, ORC, creature("pal", 9, 0)), command, "invalid")


def test_a_charge_goes_forward_along_the_line_as_far_as_the_square_beside_its_foe():
    game = start(ADA, ORC)
    game.submit(charge(4))
    assert list(game.reachable("ada")) == [(*column, 0) for column in LINE]
    refused(game, Move("ada", [(1, 1)]), "off_line")
    game.submit(Move("ada", LINE))
    refused(game, Move("ada", [(4, 2)]), "off_line")
    refused(game, Move("ada", [(5, 3)]), "off_line")


def test_only_bystanders_counterattack_a_charge():
    game = start(ADA, foe("orc", 6, 3, reach=3))
    play(game, charge(4), Move("ada", LINE))
    assert where(game, "ada") == (5, 2, 0)

    game = start(ADA, foe("orc", 6, 3, reach=3), foe("imp", 4, 3))
    play(game, charge(4), Move("ada", LINE))
    assert (where(game, "ada"), game.state.awaiting) == ((4, 2, 0), ("imp",))


@pytest.mark.parametrize("later", [Act("ada", "step"), Act("ada", "walk"), Act("ada", "run"), charge(1)])
def test_no_movement_action_follows_a_charge(later):
    game = start(ADA, ORC)
    play(game, charge(1), Stop("ada"))
    refused(game, later, "action_unavailable")


def test_a_charge_may_follow_a_walk_but_not_a_run():
    game = start(ADA, ORC)
    ran = game.fork()
    play(game, Act("ada", "walk"), Stop("ada"), charge(1))
    assert game.state.left == 3
    play(ran, Act("ada", "run"), Stop("ada"))
    refused(ran, charge(1), "action_unavailable")
