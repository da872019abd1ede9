"""A map as it enters a game, in a scenario or a new scene."""

from ...events import Map
from ..space.board import Board
from ..space.fittings import with_doorways
from ..state.model import empty_board
from .scenery import first_traps


def checked_board(map: Map) -> tuple[Map, Board]:
    """The map to store and its board, or `BadInput`."""
    board, _ = empty_board(map := with_doorways(map))
    first_traps(board)
    return map, board
