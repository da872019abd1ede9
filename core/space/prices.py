"""What a step costs: a creature's gait, and the terrain that it enters."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...events import Column, Square, Tile
from .board import Board
from .geometry import Metric

SLIPPERY = "slippery"
"""The one cause on a step that does not make it difficult: the step carries the mover on."""


DRAGGING, CREATURE, SQUEEZING = "dragging", "creature", "squeezing"
_EFFORTS = {"water": "unskilled", "unskilled": "unskilled", SQUEEZING: SQUEEZING}
"""The causes that are not terrain. Where penalties add, each of these kinds counts by itself."""
Descent = Literal["full", "level", "half", "free"]


class StepRules(NamedTuple):
    """The part of a rulebook that prices steps."""

    metric: Metric
    diagonals: bool
    corners: bool
    difficulty: int
    ascent_difficult: bool
    descent: Descent
    currents: Literal["difficult", "against"]
    slides: bool
    flat_difficulty: bool
    penalties_add: bool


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
    squeezes: bool = False
    """It may take a step as a body one size smaller."""
    squeezed: bool = False
    """It is doing so, and `size` is the smaller one."""


@lru_cache(maxsize=1024)
def among_creatures(gait: Gait) -> Gait:
    """The gait for a step into a square that a creature makes difficult."""
    return replace(gait, burden=gait.burden or CREATURE)


def step_price(
    board: Board, gait: Gait, tiles: list[Tile], there: Square, way: Square, plain: int
) -> tuple[int, str]:
    """The ticks for a step onto some tiles, and what makes it difficult."""
    rules = gait.step_rules
    if not (causes := list(_hindrances(board, gait, tiles, there, way))):
        slips = rules.slides and any(_slippery(tile, gait.mode, there, way) for tile in tiles)
        return plain * gait.factor, SLIPPERY if slips else ""
    level = max(1, *(_level(gait, tile, there[2]) for tile in tiles))
    extra = (rules.metric.straight if rules.flat_difficulty else plain) * (rules.difficulty - 1)
    if not rules.penalties_add:
        return (plain + level * extra) * gait.factor, causes[0]
    efforts, rough = (
        {_EFFORTS[cause] for cause in causes if cause in _EFFORTS},
        not _EFFORTS.keys() >= {*causes},
    )
    return plain * gait.factor + (level * rough + len(efforts)) * extra, causes[0]


def _level(gait: Gait, tile: Tile, z: int) -> int:
    """How difficult a tile's terrain is to a creature at an altitude."""
    touches = gait.mode != "fly" and z <= tile.floor and z not in tile.tunnels
    return tile.difficult if touches and tile.terrain not in gait.ignores else 0


def _hindrances(board: Board, gait: Gait, tiles: list[Tile], there: Square, way: Square) -> Iterator[str]:
    """All that makes a step difficult. The first is the one that is told."""
    rules = gait.step_rules
    if gait.mode == "fly":
        if way[2] > 0 and rules.ascent_difficult:
            yield "ascent"
        if any(tile.turbulence for tile in tiles):
            yield "turbulence"
        if rules.currents == "against" and any(_along(tile.wind, way) < 0 for tile in tiles):
            yield "wind"
    for tile in tiles if gait.mode != "fly" else ():
        if there[2] > tile.floor or there[2] in tile.tunnels:
            continue
        if (tile.difficult or (tile.slippery and not rules.slides)) and tile.terrain not in gait.ignores:
            yield "terrain"
        if tile.eddies or (tile.current and (rules.currents == "difficult" or _along(tile.current, way) < 0)):
            yield "current"
        if tile.water > gait.knees and not gait.swimmer:
            yield "water"
    if gait.mode == "climb":
        unstable = (wall.unstable for wall in board.handholds(there, gait.size))
        if next(unstable, False) and all(unstable):  # Each hold that is looked at slows the survey.
            yield "unstable"
    yield from filter(None, ("unskilled" * gait.unskilled, SQUEEZING * gait.squeezed, gait.burden))


def _slippery(tile: Tile, mode: str, there: Square, way: Square) -> bool:
    if mode == "fly":
        return tile.strong and _along(tile.wind, way) > 0
    if there[2] > tile.floor or there[2] in tile.tunnels:
        return False
    return tile.slippery or (tile.strong and _along(tile.current, way) > 0)


def _along(flow: Column | None, way: Square) -> int:
    """Positive with a current or wind, and negative against it."""
    return flow[0] * way[0] + flow[1] * way[1] if flow else 0
