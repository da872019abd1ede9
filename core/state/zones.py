"""Zones as a layer over the board: where each lies now, and what it makes of the tiles under it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from ...events import Column, Place, Square, Tile, Zone
from ..space.board import Board
from .model import State

_OF_THE_AIR = "turbulence", "wind", "strong"


@lru_cache(maxsize=256)
def _spread(zone: Zone, size: int) -> frozenset[Column]:
    return frozenset((x + i, y + j) for x, y in zone.columns for i, j in product(range(size), repeat=2))


def _anchor(state: State, zone: Zone) -> tuple[Square, int]:
    return (state.at[zone.around], state.creatures[zone.around].size) if zone.around else ((0, 0, 0), 1)


def covers(state: State, zone: Zone, at: Square, size: int) -> bool:
    """Whether any of a body is in the zone."""
    (x, y, z), its_size = _anchor(state, zone)
    if not zone.low - size < at[2] - z < zone.high + its_size:
        return False
    return not _spread(zone, its_size).isdisjoint(
        product(range(at[0] - x, at[0] - x + size), range(at[1] - y, at[1] - y + size))
    )


def placed(state: State, zone: Zone) -> Zone:
    """The zone with the columns and altitudes of the board that it covers now."""
    if not zone.around:
        return zone
    (x, y, z), size, board = *_anchor(state, zone), state.board
    columns = sorted((x + i, y + j) for i, j in _spread(zone, size))
    on_the_map = tuple((i, j) for i, j in columns if 0 <= i < board.width and 0 <= j < board.height)
    return replace(zone, columns=on_the_map, low=z + zone.low, high=z + size - 1 + zone.high)


def is_shared(zone: Zone) -> bool:
    """Whether its tiles are part of the board. Any other zone changes them only for those that it affects."""
    return zone.around is None and zone.affects is None


def ground(state: State) -> Board:
    """The board without its effects."""
    board = state.board
    return board if state.own_tiles is None else board.with_edits(replace(board.edits, tiles=state.own_tiles))


def lay_zones(state: State, board: Board) -> None:
    """Make the state's board anew, from one without effects."""
    zones = [zone for effect in state.effects.values() if (zone := effect.zone) and is_shared(zone)]
    state.board = with_zones(board, zones)
    state.own_tiles = None if state.board is board else board.edits.tiles


def with_zones(board: Board, zones: Iterable[Zone], ignores: tuple[str, ...] = ()) -> Board:
    """A zone changes the floors that it reaches, and the air over them. Later ones lie over earlier ones."""
    tiles: dict[Place, Tile] = {}
    for zone in zones:
        keys = {key: value for key, value in asdict(zone.tile).items() if value is not UNSET}
        in_the_air = {key: keys[key] for key in _OF_THE_AIR if key in keys}
        for x, y in zone.columns if keys else ():
            reached = [z for z in board.floors(x, y) if zone.low <= z <= zone.high]
            for z in reached or [zone.low] * bool(in_the_air):
                under = tiles.get(spot := board.spot(x, y, z)) or board.tile(x, y, z)
                tiles[spot] = _overlaid(under, keys if reached else in_the_air, ignores)
    return board.repainted(tiles) if tiles else board


def _overlaid(tile: Tile, keys: dict[str, Any], ignores: tuple[str, ...]) -> Tile:
    """Difficult terrain over difficult terrain is as hard as the worse one that is not ignored."""
    if not keys.get("difficult"):
        return replace(tile, **keys)
    layers = (tile.difficult, tile.terrain), (keys["difficult"], keys.get("terrain"))
    felt = [layer for layer in reversed(layers) if layer[1] not in ignores]
    difficult, terrain = max(felt, key=lambda layer: layer[0], default=(False, None))
    return replace(tile, **keys | {"difficult": difficult, "terrain": terrain})
