"""Ways to look at an imported map."""

from itertools import product
from pathlib import Path

from footfall.core.space.board import Board

SAMPLES = Path(__file__).parent / "samples"


def tile(chart, x, y):
    return Board(chart.map).tile(x, y)


def region(chart, start, opened=(), corners=False):
    """Every column that steps lead to."""
    board = Board(chart.map)
    for door in opened:
        board = board.with_door(door, True)
    seen, frontier = {start}, [start]
    for x, y in frontier:
        for there in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            fits = there not in seen and board.fits((*there, 0))
            if fits and board.passable((x, y, 0), (*there, 0), 1, corners):
                seen.add(there)
                frontier.append(there)
    return seen
