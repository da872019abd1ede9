"""One short value for a position, however it was reached."""

from hashlib import blake2b

from msgspec import msgpack
from msgspec.structs import asdict, replace

from ..space.board import Board
from .model import State

_HISTORY = (
    *("rolled", "last_command", "turn_began", "redo_to", "restored"),
    *("take_backs", "pools_before_turn", "edition", "far_undos"),
)
"""The fields that say how a position was reached. Every other field is part of it."""
_encode = msgpack.Encoder(order="deterministic").encode


def position_key(state: State) -> str:
    parts = asdict(state) | {
        "board": state.board.derived[_board_key, None],
        "traps": sorted(state.traps.items()),
        "own_tiles": state.own_tiles and sorted(state.own_tiles),
        "window": state.window and replace(state.window, id=0),
    }
    return _digest([part for name, part in parts.items() if name not in _HISTORY])


def _board_key(board: Board, _: None) -> str:
    """It is made from what a seat's board shows, so that no guess at a secret can be tested against it."""
    painted = sorted((spot, tile) for spot, tile in board.edits.tiles if tile != board.unedited.tile(*spot))
    doors = [replace(door, open=id in board.open_doors) for id, door in sorted(board.doors.items())]
    ground = board.layout.layers, board.legend, board.storeys, board.ceiling
    return _digest([ground, painted, board.fittings.outline, doors])


def _digest(parts: object) -> str:
    return blake2b(_encode(parts), digest_size=16).hexdigest()
