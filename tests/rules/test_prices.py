import pytest
from games import creature, grid, moving, play, refused, the

from footfall.core import Act, EndTurn, Move, Stop, Switch, Tile

ADA = creature("ada", 0, 0, walk=20)


def costs(game, *path):
    """The price of each step, taken in a command of its own."""
    return [the("moved", play(game, Move("ada", [place]))).cost for place in path]


@pytest.mark.parametrize(
    ("diagonal", "prices"),
    [
        ("alternating", [1, 2, 1, 2]),
        ("alternating_long", [2, 1, 2, 1]),
        ("one", [1, 1, 1, 1]),
        ("one_and_half", [1.5] * 4),
        ("exact", [1.414214] * 4),
        ("two", [2, 2, 2, 2]),
    ],
)
def test_diagonals_cost_what_the_option_says(diagonal, prices):
    game = moving(ADA, diagonal=diagonal)
    assert costs(game, (1, 1), (2, 2), (3, 3), (4, 4)) == prices
    assert game.state.left == pytest.approx(20 - sum(prices))


def test_diagonals_can_be_forbidden():
    refused(moving(ADA, diagonal="none"), Move("ada", [(1, 1)]), "not_adjacent")


def test_the_count_of_diagonals_runs_through_straight_steps_and_switches():
    game = moving(creature("ada", 0, 0, walk=20, fly=20))
    assert costs(game, (1, 1), (2, 1)) == [1, 1]
    game.submit(Switch("ada", "fly"))
    assert costs(game, (3, 2)) == [2]


@pytest.mark.parametrize(("count", "price"), [("action", 1), ("turn", 2)])
def test_the_count_restarts_with_each_action_or_with_each_turn(count, price):
    game = moving(ADA, action="step", diagonal_count=count)
    play(game, Move("ada", [(1, 1)]), Act("ada", "walk"))
    assert game.state.left == 20
    assert costs(game, (2, 2), (3, 2)) == [price, 1]
    play(game, Stop("ada"), EndTurn("ada"), Act("ada", "walk"))
    assert costs(game, (4, 3)) == [1]


def test_the_square_entered_sets_the_price():
    assert costs(moving(ADA, map=grid(",.,,.")), (1, 0), (2, 0), (3, 0), (4, 0)) == [1, 2, 2, 1]


def test_a_difficult_diagonal_costs_three_and_leaves_the_alternation_where_it_was():
    game = moving(ADA, map=grid(".....", "....,", "..,..", ".....", "....."))
    assert costs(game, (1, 1), (2, 2), (3, 2), (4, 1), (3, 0)) == [1, 3, 1, 3, 2]


def test_kinds_of_difficulty_never_stack():
    mire = Tile(difficult=True, water=2, eddies=True)
    assert costs(moving(ADA, map=grid(".m", legend={"m": mire})), (1, 0)) == [2]


def test_step_cannot_pay_for_difficult_ground():
    refused(moving(ADA, map=grid(".,"), action="step"), Move("ada", [(1, 0)]), "too_far")
