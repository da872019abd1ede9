"""A map as play on it begins: its board, and its traps in their places."""

from functools import lru_cache

from msgspec import json
from msgspec.structs import replace

from ...events import Column, Map, Place, Trap
from ..dice import parse_dice
from ..errors import BadInput, Refused
from ..space.board import Board
from .model import Roster, State, Traps


def empty_state(map: Map) -> State:
    """With nobody on it. Games on one map share its board, and the steps already priced on it."""
    board, traps = _laid_out(json.encode(map))
    return State(board, Roster({}), traps)


@lru_cache(maxsize=16)
def _laid_out(encoded: bytes) -> tuple[Board, Traps]:
    board = Board(json.decode(encoded, type=Map))
    return board, _first_traps(board)


def on_the_map(board: Board, place: Place) -> Column:
    column = place[0], place[1]
    if not (0 <= column[0] < board.width and 0 <= column[1] < board.height):
        raise Refused("invalid", f"{column} is off the map, which is {board.width} × {board.height}.", column)
    return column


def check_trap(board: Board, trap: Trap) -> Trap:
    """The trap, at its `spot`."""
    spot = trap_spot(board, trap.at)
    if trap.teleport:
        on_the_map(board, trap.teleport)
    if trap.damage:
        parse_dice(trap.damage)
    return replace(trap, at=spot)


def trap_spot(board: Board, place: Place) -> Place:
    """Without an altitude, a trap is on the ground."""
    column = on_the_map(board, place)
    return board.spot(*place) if len(place) > 2 else column


def _first_traps(board: Board) -> Traps:
    traps = Traps({spot: Trap(spot) for spot in board.marked_traps})
    layers: list[tuple[str, tuple[Trap, ...], Place]] = [("map", board.map.traps, ())]
    layers += [(f"map.storeys[{n}]", s.traps, (s.floor,)) for n, s in enumerate(board.map.storeys)]
    for name, listed, storey in layers:
        for n, trap in enumerate(listed):
            try:
                trap = check_trap(board, replace(trap, at=(*trap.at, *storey)[:3]))
                if storey and trap.at[2:] != storey:
                    raise BadInput("This storey has no floor there.")
            except (Refused, BadInput) as mistake:
                raise BadInput(f"{name}.traps[{n}]: {mistake}") from None
            traps[trap.at] = trap
    return traps
