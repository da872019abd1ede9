"""As chess engines do with perft: count every sequence of legal commands, and work the number out apart."""

from functools import cache
from itertools import product

import pytest
from games import creature, foe, grid, moving, start

from footfall.core import Move, Redo, Undo

ROWS = "..,.", ".#..", "...,"


def perft(game, depth, counts=lambda command: not isinstance(command, Undo | Redo)):
    commands = [command for command in game.legal() if counts(command)]
    if depth == 1:
        return len(commands)
    total = 0
    for command in commands:
        (fork := game.fork()).submit(command)
        total += perft(fork, depth - 1, counts)
    return total


@cache
def walks(x, y, halves, depth):
    """The walks of so many steps on ROWS within 5 m, straight from the rule of half-metres."""
    if not depth:
        return 1
    total = 0
    for i, j in product(range(max(0, x - 1), min(4, x + 2)), range(max(0, y - 1), min(3, y + 2))):
        if (i, j) != (x, y) and "#" not in (ROWS[j][i], ROWS[y][i], ROWS[j][x]):
            spent = halves + (3 if i != x and j != y else 2) * (2 if ROWS[j][i] == "," else 1)
            total += walks(i, j, spent, depth - 1) if spent // 2 <= 5 else 0
    return total


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5, 6])
def test_the_number_of_walks(depth):
    game = moving(creature("ada", 2, 1, walk=5), map=grid(*ROWS))
    assert perft(game, depth, lambda command: isinstance(command, Move)) == walks(2, 1, 0, depth)


def test_the_number_of_openings_in_a_duel():
    game = start(creature("ada", 0, 0), foe("orc", 3, 0), map=grid("...."))
    # Step, Walk, Run, four Charges, six lengths of the host's own action, two journeys, and the end.
    assert perft(game, 1) == 16
    # Each of the seven moves: a step, stop, or end. With s seconds left: as above, as far as s pays.
    after_other = sum(min(s, 3) + min(s, 4) + s + 3 for s in range(6))
    assert perft(game, 2) == 7 * 3 + after_other + 3 * 16
