"""The host's changes to the board, in any phase: terrain and traps."""

from collections import defaultdict
from itertools import product

from msgspec import UNSET, to_builtins
from msgspec.structs import replace

from ...events import (
    LEGEND,
    OPEN_AIR,
    Place,
    Tile,
    Trap,
    changes,
    limits,
)
from .. import commands
from ..commands import given_in
from ..errors import Refused, no_such
from ..parsing import read_as
from ..space.board import Board
from ..space.geometry import ramp
from ..space.storeys import raised
from ..state.maps import check_trap, on_the_map, trap_spot
from ..state.zones import ground
from .draft import Context, Draft, rule
from .falls import come_to_rest
from .occupancy import is_in_a_solid


def _storey(board: Board, place: Place) -> Place:
    """The altitude of the storey that a place is on or names; nothing, for the ground."""
    if len(place) > 2 and place[2] not in board.storeys:
        return board.spot(*place)[2:]
    return place[2:]


@rule
def paint(draft: Draft, command: commands.Paint) -> None:
    board, tile = ground(draft.state), command.tile
    if isinstance(tile, str):
        legend = LEGEND | board.map.legend | (OPEN_AIR if board.storeys else {})
        if tile not in legend:
            raise Refused("invalid", no_such("map character", tile, legend))
        tile = legend[tile]
    keys = given_in(command, Tile.__struct_fields__)
    slopes = command.floor_to is not UNSET
    if not (tile or keys or slopes):
        raise Refused("invalid", "Say what to paint: a `tile`, or keys such as `difficult`.")
    trap = keys.pop("trap", (tile and tile.trap) or None)
    at, to = on_the_map(board, command.at), on_the_map(board, command.to or command.at)
    xs, ys = (range(min(ends), max(ends) + 1) for ends in zip(at, to, strict=True))
    if (area := len(xs) * len(ys)) > limits.PAINT:
        raise Refused("limit", f"One command paints at most {limits.PAINT:,} squares.")
    storey = _storey(board, command.at)
    painted, base = defaultdict[Tile, list[Place]](list), sum(storey)
    for column in product(xs, ys) if tile or keys or slopes else ():
        new = replace(tile or raised(board.given((*column, *storey)), -base), trap=False, **keys)
        if command.floor_to is not UNSET:
            new = replace(
                new, floor=ramp(at, to, new.floor if tile else keys.get("floor", 0), command.floor_to, column)
            )
        painted[new].append((*column, *storey))
    for new, columns in painted.items():
        new = read_as(to_builtins(raised(new, base)), Tile, "tile")
        if new.air and not board.storeys:
            raise Refused("invalid", "Only a map with storeys has open air.")
        draft.work((len(columns) + len(draft.state.board.painted)) // 2)
        draft.emit(changes.Painted(tuple(columns), new))
    draft.work(0 if trap is None else area * len(draft.state.traps) // 400)
    model = read_as(trap | {"at": at}, Trap, "trap") if isinstance(trap, dict) else Trap(at)
    for spot in ((*column, *storey) for column in product(xs, ys) if trap is not None):
        if trap is False and spot in draft.state.traps:
            draft.emit(changes.TrapRemoved(spot))
        elif isinstance(trap, dict) or (trap and spot not in draft.state.traps):
            draft.emit(changes.TrapSet(check_trap(draft.state.board, replace(model, at=spot))))
    after_board_change(draft)


def after_board_change(draft: Draft) -> None:
    """Once the board has changed, nobody may be in a solid, and whoever has lost support falls."""
    state = draft.state
    draft.work(sum(1 + sheet.size**2 // 2 for sheet in state.creatures.values()))
    for who in state.order:
        if is_in_a_solid(draft, who):
            message, rule = (
                f"{who} is in the way at {state.at[who]}.",
                "Nothing solid is put where a creature is.",
            )
            raise Refused("occupied", message, state.at[who], rule=rule)
    for who in state.order:
        come_to_rest(draft, who)


@rule
def set_trap(draft: Draft, command: commands.SetTrap) -> None:
    draft.emit(changes.TrapSet(check_trap(draft.state.board, command.trap)))


def trap_at(game: Context, place: Place) -> Trap:
    if (spot := trap_spot(game.state.board, place)) not in game.state.traps:
        raise Refused("invalid", f"There is no trap at {place}.", place)
    return game.state.traps[spot]


@rule
def remove_trap(draft: Draft, command: commands.RemoveTrap) -> None:
    draft.emit(changes.TrapRemoved(trap_at(draft, command.at).at))
