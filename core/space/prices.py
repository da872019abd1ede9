"""What a step costs: a creature's gait, and the terrain that it enters."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ...events import Column, Square, Tile
from .board import Board
from .geometry import Metric

SLIPPERY = "slippery"
"""The one cause on a step that does not make it difficult: the step carries the mover on."""


DRAGGING = "dragging"


class StepRules(NamedTuple):
    """The part of a rulebook that prices steps."""

    metric: Metric
    diagonals: bool
    corners: bool
    difficulty: int
    ascent_difficult: bool
    descent: Literal["full", "level", "free"]
    currents: Literal["difficult", "against"]
    slides: bool


class Gait(Struct, frozen=True, cache_hash=True):
    """How a creature moves: all that a step's price depends on, besides the board."""

    step_rules: StepRules
    mode: str
    size: int
    unskilled: bool
    """It has the mode, but no speed for it."""
    swimmer: bool
    knees: float
    deepest: float
    """The deepest water that it may enter."""
    factor: int
    """What its posture multiplies each price by."""
    ignores: tuple[str, ...] = ()
    """The kinds of terrain that are not difficult to it."""
    burden: str = ""
    """What makes each of its steps difficult, if anything does."""


def step_price(
    board: Board, gait: Gait, tiles: list[Tile], there: Square, way: Square, plain: int
) -> tuple[int, str]:
    """The ticks for a step onto some tiles, and what makes it difficult."""
    rules = gait.step_rules
    if cause := _hindrance(board, gait, tiles, there, way) or gait.burden:
        level = max(1, *(_level(gait, tile, there[2]) for tile in tiles))
        return plain * gait.factor * (1 + level * (rules.difficulty - 1)), cause
    slips = rules.slides and any(_slippery(tile, gait.mode, there, way) for tile in tiles)
    return plain * gait.factor, SLIPPERY if slips else ""


def _level(gait: Gait, tile: Tile, z: int) -> int:
    """How difficult a tile's terrain is to a creature at an altitude."""
    touches = gait.mode != "fly" and z <= tile.floor and z not in tile.tunnels
    return tile.difficult if touches and tile.terrain not in gait.ignores else 0


def _hindrance(board: Board, gait: Gait, tiles: list[Tile], there: Square, way: Square) -> str:
    """What makes a step difficult, if anything does. Causes never stack, so the first will do."""
    rules = gait.step_rules
    if gait.mode == "fly":
        if way[2] > 0 and rules.ascent_difficult:
            return "ascent"
        if any(tile.turbulence for tile in tiles):
            return "turbulence"
        return "wind" if rules.currents == "against" and any(_along(t.wind, way) < 0 for t in tiles) else ""
    for tile in tiles:
        if there[2] > tile.floor or there[2] in tile.tunnels:
            continue
        if _level(gait, tile, there[2]) or (
            tile.slippery and not rules.slides and tile.terrain not in gait.ignores
        ):
            return "terrain"
        if tile.eddies or (tile.current and (rules.currents == "difficult" or _along(tile.current, way) < 0)):
            return "current"
        if tile.water > gait.knees and not gait.swimmer:
            return "water"
    if gait.mode == "climb":
        walls = list(board.handholds(there, gait.size))
        if walls and all(wall.unstable for wall in walls):
            return "unstable"
    return "unskilled" if gait.unskilled else ""


def _slippery(tile: Tile, mode: str, there: Square, way: Square) -> bool:
    if mode == "fly":
        return tile.strong and _along(tile.wind, way) > 0
    if there[2] > tile.floor or there[2] in tile.tunnels:
        return False
    return tile.slippery or (tile.strong and _along(tile.current, way) > 0)


def _along(flow: Column | None, way: Square) -> int:
    """Positive with a current or wind, and negative against it."""
    return flow[0] * way[0] + flow[1] * way[1] if flow else 0
