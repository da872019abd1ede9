"""The host changes the board: terrain, doors and traps."""

from itertools import product

from msgspec.structs import replace

from ...events import changes, limits
from ...events.terrain import LEGEND, Trap
from ...events.values import Column
from .. import commands
from ..dice import parse_dice
from ..draft import Draft
from ..errors import Refused, no_such
from ..space.board import Board
from .settling import come_to_rest
from .stepping import has_room


def _on_the_map(board: Board, column: Column) -> Column:
    if not (0 <= column[0] < board.width and 0 <= column[1] < board.height):
        raise Refused("invalid", f"{column} is off the map, which is {board.width} × {board.height}.", column)
    return column


def paint(draft: Draft, command: commands.Paint) -> None:
    board, tile = draft.state.board, command.tile
    if isinstance(tile, str):
        legend = LEGEND | board.map.legend
        if tile not in legend:
            raise Refused("invalid", no_such("map character", tile, legend))
        tile = legend[tile]
    corners = zip(_on_the_map(board, command.at), _on_the_map(board, command.to or command.at), strict=True)
    xs, ys = (range(min(ends), max(ends) + 1) for ends in corners)
    if len(xs) * len(ys) > limits.PAINT:
        raise Refused("limit", f"One command paints at most {limits.PAINT:,} squares.")
    columns = tuple(product(xs, ys))
    draft.exert(
        (len(columns) + len(board.painted)) // 2 + tile.trap * len(columns) * len(draft.state.traps) // 400
    )
    draft.emit(changes.Painted(columns, replace(tile, trap=False)))
    for column in columns if tile.trap else ():
        draft.emit(changes.TrapSet(Trap(column)))
    _resettle(draft)


def set_door(draft: Draft, command: commands.SetDoor) -> None:
    if command.door not in draft.state.board.doors:
        raise Refused("invalid", no_such("door", command.door, draft.state.board.doors))
    draft.emit(changes.DoorSet(command.door, command.open))
    _resettle(draft)


def _resettle(draft: Draft) -> None:
    """Once the board has changed, nobody may be in a solid, and whoever has lost support falls."""
    state = draft.state
    draft.exert(sum(1 + sheet.size**2 // 2 for sheet in state.creatures.values()))
    for who in state.order:
        if not has_room(state.board, state.status[who].mode, state.at[who], state.creatures[who].size):
            raise Refused("occupied", f"{who} is in the way at {state.at[who]}.", state.at[who])
    for who in state.order:
        come_to_rest(draft, who)


def vet_trap(board: Board, trap: Trap) -> Trap:
    _on_the_map(board, trap.at)
    if trap.teleport:
        _on_the_map(board, (trap.teleport[0], trap.teleport[1]))
    if trap.damage:
        parse_dice(trap.damage)
    return trap


def set_trap(draft: Draft, command: commands.SetTrap) -> None:
    draft.emit(changes.TrapSet(vet_trap(draft.state.board, command.trap)))


def trap_at(draft: Draft, column: Column) -> Trap:
    if column not in draft.state.traps:
        raise Refused("invalid", f"There is no trap at {column}.", column)
    return draft.state.traps[column]


def remove_trap(draft: Draft, command: commands.RemoveTrap) -> None:
    draft.emit(changes.TrapRemoved(trap_at(draft, command.at).at))
