"""One short value for a position, however it was reached."""

from hashlib import blake2b
from typing import Any

from msgspec import UNSET, Struct, msgpack
from msgspec.structs import asdict, astuple, replace

from ..space.board import Board
from .data import Data
from .model import Roster, State, Traps

_HISTORY = {
    *("rolled", "last_command", "turn_began", "redo_to", "restored"),
    *("take_backs", "pools_before_turn", "edition", "far_undos"),
}
"""The fields that say how a position was reached. Every other field is part of it."""
_AS_THEY_ARE = {str, int, bool, type(None)}


def position_key(state: State) -> str:
    parts = asdict(state) | {
        "board": state.board.derived[_board_key, None],
        "own_tiles": state.own_tiles and dict(state.own_tiles),
        "window": state.window and replace(state.window, id=0),
    }
    return _digest([part for name, part in parts.items() if name not in _HISTORY])


def _board_key(board: Board, _: None) -> str:
    """It is made from what a seat's board shows, so that no guess at a secret can be tested against it."""
    painted = {spot: tile for spot, tile in board.edits.tiles if tile != board.unedited.given(spot)}
    doors = {id: replace(door, open=id in board.open_doors) for id, door in board.doors.items()}
    ground = board.layout.layers, board.legend, board.storeys, board.ceiling
    return _digest([ground, painted, board.fittings.outline, doors])


def _digest(parts: object) -> str:
    return blake2b(msgpack.encode(_plain(parts)), digest_size=16).hexdigest()


def _plain(value: Any) -> Any:
    """Equal values must give equal bytes, and msgspec omits a default only if it is that very object."""
    kind = type(value)
    if kind in (Roster, Traps, Data):  # These are large and never change, so each keeps its digest.
        if "digest" not in (kept := vars(value)):
            kept["digest"] = _digest(value.tables if kind is Data else dict(value))
        return kept["digest"]
    if isinstance(value, dict):
        return {
            key: item if type(item) in _AS_THEY_ARE else _plain(item) for key, item in sorted(value.items())
        }
    if isinstance(value, Struct | tuple | list):
        items = astuple(value) if isinstance(value, Struct) else value
        return [item if type(item) in _AS_THEY_ARE else _plain(item) for item in items]
    if value is UNSET:
        return b""
    return int(value) if kind is float and value.is_integer() else value
