"""One step on the bare board: whether the terrain allows it, and its price. `rules.steps` adds creatures."""

from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct

from ...events import Column, Place, Square, Tile
from ..errors import Refused
from .board import Board
from .cache import Cache
from .geometry import DIRECTIONS, Metric, offset, shifted

DROP = "drop"
"""In a path, marks a step off a ledge."""
SLIPPERY = "slippery"
"""The one cause on a step that does not make it difficult: the step carries the mover on."""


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


Edge = tuple[Square, int, str]
"""Where a step leads, its price in ticks, and what made it difficult."""


class Barred(NamedTuple):
    code: str
    why: str
    rule: str = ""
    """Its own, where that of the code would not say why."""


_NOT_BESIDE = Barred("not_adjacent", "it is not a neighbouring square")
_NO_DIAGONALS = Barred("not_adjacent", "this game has no diagonal steps")
_SOLID = Barred("blocked", "it is solid, or too tight")
_CORNER = Barred("blocked", "a wall, a closed door or a corner is in the way")
TOO_DEEP = Barred(
    "no_footing",
    "the water is too deep",
    "Whoever cannot swim, as in armour or a vehicle, keeps out of deep water.",
)
_UNDER_WATER = Barred("no_footing", "it is under water", "Nobody flies under water.")
_OTHER_HEIGHT = Barred(
    "not_adjacent", "it is more than a square up or down, and a square with no altitude is on the floor"
)
_NO_FOOTING = Barred("no_footing", "nothing there holds a creature in this mode")


def board_step(board: Board, gait: Gait, here: Square, there: Square) -> Edge | Barred:
    rules, size = gait.step_rules, gait.size
    dx, dy, dz = offset(here, there)
    if max(abs(dx), abs(dy), abs(dz)) != 1:
        if there[:2] != here[:2] and max(abs(dx), abs(dy)) == 1:
            if not board.fits((there[0], there[1], here[2]), size):
                return _SOLID
            return _OTHER_HEIGHT if gait.mode == "fly" else _NO_FOOTING
        return _OTHER_HEIGHT if dz and not (dx or dy) else _NOT_BESIDE
    if gait.mode == "dig":
        return _dig(board, gait, here, there)
    if not board.fits(there, size):
        return _SOLID
    stairs = bool(dz) and gait.mode == "walk" and _are_stairs(board, size, here, there)
    if not rules.diagonals and abs(dx) + abs(dy) + (0 if stairs else abs(dz)) > 1:
        return _NO_DIAGONALS
    top = max(here[2], there[2])
    ends = ((here[0], here[1], top), (there[0], there[1], top)) if stairs else (here, there)
    if not board.passable(*ends, size, rules.corners):
        return _CORNER
    if not (stairs or _has_footing(board, gait, here, there)):
        return _UNDER_WATER if gait.mode == "fly" else _NO_FOOTING
    price = rules.metric.step(here, there)
    if gait.mode == "fly" and dz < 0 and rules.descent != "full":
        level = dx or dy or rules.descent == "level"
        price = rules.metric.step(here, (there[0], there[1], here[2])) if level else 0
    return _priced(board, gait, here, there, price)


def _priced(board: Board, gait: Gait, here: Square, there: Square, price: int) -> Edge | Barred:
    rules, tiles, way = gait.step_rules, _entered(board, gait.size, here, there), offset(here, there)
    if gait.mode != "fly" and is_too_deep(gait, tiles, there[2]):
        return TOO_DEEP
    if cause := _hindrance(board, gait, tiles, there, way):
        return there, price * gait.factor * rules.difficulty, cause
    slips = rules.slides and any(_slippery(tile, gait.mode, there, way) for tile in tiles)
    return there, price * gait.factor, SLIPPERY if slips else ""


def is_too_deep(gait: Gait, tiles: list[Tile], z: int) -> bool:
    return any(tile.water > gait.deepest and z <= tile.floor for tile in tiles)


def _dig(board: Board, gait: Gait, here: Square, there: Square) -> Edge | Barred:
    """A digger goes through walls and ground, and along floors. Thin walls reach down to the floor."""
    size, price = gait.size, gait.step_rules.metric.step(here, there)
    if not board.encloses(there, size):
        return _SOLID
    if not gait.step_rules.diagonals and price != gait.step_rules.metric.straight:
        return _NO_DIAGONALS
    beneath = all(z < board.floor(x, y, size) for x, y, z in (here, there))
    if not (beneath or board.passable(here, there, size, corners=True)):
        return _CORNER
    if not board.fits(there, size):
        return there, price * gait.factor, ""
    return _priced(board, gait, here, there, price) if board.supports(there, size) else _NO_FOOTING


def _are_stairs(board: Board, size: int, here: Square, there: Square) -> bool:
    if here[2] != board.floor(here[0], here[1], size) or there[2] != board.floor(there[0], there[1], size):
        return False
    return any(tile.stairs for x, y, _ in (here, there) for tile in board.under(x, y, size))


def _in_water(board: Board, at: Square, size: int) -> bool:
    return any(tile.water and at[2] <= tile.floor for tile in board.under(at[0], at[1], size))


def _has_footing(board: Board, gait: Gait, here: Square, there: Square) -> bool:
    size = gait.size
    floor = board.floor(there[0], there[1], size)
    match gait.mode:
        case "walk":
            diving = there[2] < floor or here[2] < board.floor(here[0], here[1], size)
            level = there[2] == here[2] or (diving and _in_water(board, there, size))
            return level and board.supports(there, size)
        case "swim":
            return _in_water(board, there, size)
        case "fly":
            return there[2] >= floor or not _in_water(board, there, size)
        case "climb":
            return any(board.handholds(there, size)) or (
                there[2] == floor and any(board.handholds(here, size))
            )
    return gait.mode == DROP and there[2] == here[2] and not board.supports(there, size)


def _entered(board: Board, size: int, here: Square, there: Square) -> list[Tile]:
    """The tiles under a body that it was not already on."""
    x, y, z = there
    if size == 1 or z != here[2]:
        return board.under(x, y, size)
    return [
        board.tile(i, j)
        for i, j in product(range(x, x + size), range(y, y + size))
        if not (0 <= i - here[0] < size and 0 <= j - here[1] < size)
    ]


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
        if tile.difficult or (tile.slippery and not rules.slides):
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


def has_room(board: Board, mode: str, at: Square, size: int) -> bool:
    """Whether a creature in this mode can be there at all: only a digger may be in a solid."""
    return board.encloses(at, size) if mode == "dig" else board.fits(at, size)


def can_stay(board: Board, mode: str, at: Square, size: int) -> bool:
    """Whether a creature in this mode can stay where it is."""
    if mode == "fly" or board.supports(at, size):
        return True
    return any(board.handholds(at, size)) if mode == "climb" else mode == "dig" and not board.fits(at, size)


class Steps(Cache[tuple[Square, Place], Edge]):
    """The steps of one gait on one board, priced as they are first needed. A barred step raises."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self.board, self.gait = board, gait

    def __missing__(self, key: tuple[Square, Place]) -> Edge:
        here, place = key
        there = self.board.square(place, self.gait.size)
        edge = board_step(self.board, self.gait, here, there)
        if isinstance(edge, Barred):
            message = f"There is no step from {here} to {there}: {edge.why}."
            raise Refused(edge.code, message, there, rule=edge.rule)
        return self.keep(key, edge, 300)

    def exits(self, here: Square) -> tuple[Edge, ...]:
        """Every step that the board allows from a square."""
        tried = (board_step(self.board, self.gait, here, shifted(here, way)) for way in DIRECTIONS)
        return tuple(edge for edge in tried if not isinstance(edge, Barred))
