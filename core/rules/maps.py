"""A map as it enters a game, in a scenario or a new scene."""

from ...events import Map
from ..errors import BadInput, Refused
from ..space.board import Board
from ..state.model import empty_board
from .scenery import check_trap


def checked_board(map: Map) -> tuple[Map, Board]:
    """The map to store and its board, or `BadInput`."""
    board, _ = empty_board(map)
    for n, trap in enumerate(map.traps):
        try:
            check_trap(board, trap)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"map.traps[{n}]: {mistake}") from None
    return map, board
