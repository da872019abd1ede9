"""Zones as a layer over the board: where each lies now, and what it makes of the tiles under it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

from msgspec import UNSET
from msgspec.structs import asdict, replace

from ...events import Column, Place, Square, Tile, TileChange, Zone
from ..space.board import Board
from .model import State

_OF_THE_AIR = "turbulence", "wind", "strong"
_NO_CHANGE = TileChange()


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
    columns, spot = _spread(zone, its_size), state.board.spot
    return any(
        (i - x, j - y) in columns and spot(i, j, at[2]) == spot(i, j, z + zone.altitude)
        for i, j in product(range(at[0], at[0] + size), range(at[1], at[1] + size))
    )


def placed(state: State, zone: Zone) -> Zone:
    """The zone with the columns and altitudes of the board that it covers now."""
    if not zone.around:
        return zone
    (x, y, z), size, board = *_anchor(state, zone), state.board
    columns = sorted((x + i, y + j) for i, j in _spread(zone, size))
    on_the_map = tuple((i, j) for i, j in columns if 0 <= i < board.width and 0 <= j < board.height)
    return replace(zone, columns=on_the_map, low=z + zone.low, high=z + size - 1 + zone.high, altitude=z)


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
        for x, y in zone.columns if zone.tile != _NO_CHANGE else ():
            spot = board.spot(x, y, zone.altitude)
            under = tiles.get(spot) or board.tile(x, y, zone.altitude)
            reached = zone.low <= under.floor <= zone.high
            if (tile := _overlaid(under, zone.tile, reached, ignores, *spot[2:])) != under:
                tiles[spot] = tile
    return board.repainted(tiles) if tiles else board


@lru_cache(maxsize=1024)
def _overlaid(
    tile: Tile, change: TileChange, reached: bool, ignores: tuple[str, ...], storey: int = 0
) -> Tile:
    """Difficult terrain over difficult terrain is as hard as the worse one that is not ignored."""
    keys = {
        key: value
        for key, value in asdict(change).items()
        if value is not UNSET and (reached or key in _OF_THE_AIR)
    }
    if "floor" in keys:
        keys["floor"] += storey
    if keys.get("difficult"):
        layers = (keys["difficult"], keys.get("terrain")), (tile.difficult, tile.terrain)
        felt = [layer for layer in layers if layer[1] not in ignores]
        keys["difficult"], keys["terrain"] = max(felt, key=lambda layer: layer[0], default=(False, None))
    return replace(tile, **keys)
