"""The host's changes to the board, in any phase: terrain, doors and traps."""

from collections import defaultdict
from itertools import product

from msgspec import UNSET
from msgspec.structs import replace

from ...events import (
    LEGEND,
    Column,
    Tile,
    Trap,
    changes,
    limits,
)
from .. import commands
from ..commands import given_in
from ..dice import parse_dice
from ..errors import Refused, no_such
from ..parsing import read_as
from ..space.board import Board
from ..space.geometry import ramp
from ..space.step import has_room
from .draft import Context, Draft, rule
from .falls import come_to_rest


def _on_the_map(board: Board, column: Column) -> Column:
    if not (0 <= column[0] < board.width and 0 <= column[1] < board.height):
        raise Refused("invalid", f"{column} is off the map, which is {board.width} × {board.height}.", column)
    return column


@rule
def paint(draft: Draft, command: commands.Paint) -> None:
    board, tile = draft.state.board, command.tile
    if isinstance(tile, str):
        legend = LEGEND | board.map.legend
        if tile not in legend:
            raise Refused("invalid", no_such("map character", tile, legend))
        tile = legend[tile]
    keys = given_in(command, Tile.__struct_fields__)
    slopes = command.floor_to is not UNSET
    if not (tile or keys or slopes):
        raise Refused("invalid", "Say what to paint: a `tile`, or keys such as `difficult`.")
    trap = keys.pop("trap", (tile and tile.trap) or None)
    at, to = _on_the_map(board, command.at), _on_the_map(board, command.to or command.at)
    xs, ys = (range(min(ends), max(ends) + 1) for ends in zip(at, to, strict=True))
    if (area := len(xs) * len(ys)) > limits.PAINT:
        raise Refused("limit", f"One command paints at most {limits.PAINT:,} squares.")
    painted = defaultdict[Tile, list[Column]](list)
    for column in product(xs, ys) if tile or keys or slopes else ():
        new = replace(tile or board.tile(*column), trap=False, **keys)
        if command.floor_to is not UNSET:
            new = replace(
                new, floor=ramp(at, to, new.floor if tile else keys.get("floor", 0), command.floor_to, column)
            )
        painted[new].append(column)
    for new, columns in painted.items():
        draft.work((len(columns) + len(draft.state.board.painted)) // 2)
        draft.emit(changes.Painted(tuple(columns), new))
    draft.work(0 if trap is None else area * len(draft.state.traps) // 400)
    model = read_as(trap | {"at": at}, Trap, "trap") if isinstance(trap, dict) else Trap(at)
    for column in product(xs, ys) if trap is not None else ():
        if trap is False and column in draft.state.traps:
            draft.emit(changes.TrapRemoved(column))
        elif isinstance(trap, dict) or (trap and column not in draft.state.traps):
            draft.emit(changes.TrapSet(check_trap(board, replace(model, at=column))))
    _after_board_change(draft)


@rule
def set_door(draft: Draft, command: commands.SetDoor) -> None:
    if command.door not in draft.state.board.doors:
        raise Refused("invalid", no_such("door", command.door, draft.state.board.doors))
    draft.emit(changes.DoorSet(command.door, command.open))
    _after_board_change(draft)


def _after_board_change(draft: Draft) -> None:
    """Once the board has changed, nobody may be in a solid, and whoever has lost support falls."""
    state = draft.state
    draft.work(sum(1 + sheet.size**2 // 2 for sheet in state.creatures.values()))
    for who in state.order:
        if not has_room(state.board, state.status[who].mode, state.at[who], state.creatures[who].size):
            message, rule = (
                f"{who} is in the way at {state.at[who]}.",
                "Nothing solid is put where a creature is.",
            )
            raise Refused("occupied", message, state.at[who], rule=rule)
    for who in state.order:
        come_to_rest(draft, who)


def check_trap(board: Board, trap: Trap) -> Trap:
    _on_the_map(board, trap.at)
    if trap.teleport:
        _on_the_map(board, (trap.teleport[0], trap.teleport[1]))
    if trap.damage:
        parse_dice(trap.damage)
    return trap


@rule
def set_trap(draft: Draft, command: commands.SetTrap) -> None:
    draft.emit(changes.TrapSet(check_trap(draft.state.board, command.trap)))


def trap_at(game: Context, column: Column) -> Trap:
    if column not in game.state.traps:
        raise Refused("invalid", f"There is no trap at {column}.", column)
    return game.state.traps[column]


@rule
def remove_trap(draft: Draft, command: commands.RemoveTrap) -> None:
    draft.emit(changes.TrapRemoved(trap_at(draft, command.at).at))
