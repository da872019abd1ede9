"""One step on the bare board: whether the terrain allows it, and its price. `rules.steps` adds creatures."""

from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from ...events import Place, Square, Tile
from ..errors import Refused
from .board import Board
from .cache import Cache
from .geometry import DIRECTIONS, offset, shifted
from .prices import Gait, step_price

DROP = "drop"
"""In a path, marks a step off a ledge."""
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
_FLOOR = Barred("blocked", "a floor is in the way", "A floor stops bodies from above and from below.")
_OTHER_HEIGHT = Barred(
    "not_adjacent", "it is more than a square up or down, and a square with no altitude is on the floor"
)
_NO_FOOTING = Barred("no_footing", "nothing there holds a creature in this mode")


def board_step(board: Board, gait: Gait, here: Square, there: Square) -> Edge | Barred:
    """A body that squeezes keeps its top left square, so it can slip through no wall."""
    edge = _step(board, gait, here, there)
    if not (gait.squeezes and isinstance(edge, Barred) and edge.code == "blocked"):
        return edge
    comes_out = board.fits(there, gait.size) and not board.fits(here, gait.size)
    tight = _step(board, replace(gait, size=gait.size - 1, squeezed=not comes_out), here, there)
    return edge if isinstance(tight, Barred) else tight


def _step(board: Board, gait: Gait, here: Square, there: Square) -> Edge | Barred:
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
        return _CORNER if dx or dy else _FLOOR
    if stairs and not (board.has_headroom(here, top, size) and board.has_headroom(there, top, size)):
        return _FLOOR
    if not (stairs or _has_footing(board, gait, here, there)):
        return _UNDER_WATER if gait.mode == "fly" else _NO_FOOTING
    price = rules.metric.step(here, there)
    if gait.mode == "fly" and dz < 0 and rules.descent != "full":
        straight = rules.metric.straight
        down = {"level": straight, "half": -(-straight // 2), "free": 0}[rules.descent]
        if not (dx or dy):
            price = down
        elif rules.descent != "half":
            price = rules.metric.step(here, (there[0], there[1], here[2]))
    return _priced(board, gait, here, there, price)


def _priced(board: Board, gait: Gait, here: Square, there: Square, price: int) -> Edge | Barred:
    tiles = _entered(board, gait.size, here, there)
    if gait.mode != "fly" and is_too_deep(gait, tiles, there[2]):
        return TOO_DEEP
    return there, *step_price(board, gait, tiles, there, offset(here, there), price)


def is_too_deep(gait: Gait, tiles: list[Tile], z: int) -> bool:
    return any(tile.water > gait.deepest and z <= tile.floor for tile in tiles)


def _dig(board: Board, gait: Gait, here: Square, there: Square) -> Edge | Barred:
    """A digger goes through walls and ground, and along floors. Thin walls reach down to the floor."""
    size, price = gait.size, gait.step_rules.metric.step(here, there)
    if not board.encloses(there, size):
        return _SOLID
    if not gait.step_rules.diagonals and price != gait.step_rules.metric.straight:
        return _NO_DIAGONALS
    beneath = all(board.depth(at, size) > 0 for at in (here, there))
    if not (beneath or board.passable(here, there, size, corners=True)):
        return _CORNER
    if not board.fits(there, size):
        return there, price * gait.factor, ""
    return _priced(board, gait, here, there, price) if board.supports(there, size) else _NO_FOOTING


def _are_stairs(board: Board, size: int, here: Square, there: Square) -> bool:
    ends = here, there
    if not all(board.supports(at, size) for at in ends) or any(board.depth(at, size) for at in ends):
        return False
    return any(tile.stairs for x, y, z in ends for tile in board.under(x, y, size, z))


def _in_water(board: Board, at: Square, size: int) -> bool:
    return any(tile.water and at[2] <= tile.floor for tile in board.touched(at, size))


def _has_footing(board: Board, gait: Gait, here: Square, there: Square) -> bool:
    size = gait.size
    match gait.mode:
        case "walk":
            if not board.supports(there, size):
                return False
            return there[2] == here[2] or (
                _in_water(board, there, size) and any(board.depth(at, size) > 0 for at in (there, here))
            )
        case "swim":
            return _in_water(board, there, size)
        case "fly":
            return board.depth(there, size) <= 0 or not _in_water(board, there, size)
        case "climb":
            return any(board.handholds(there, size)) or (
                not board.depth(there, size) and any(board.handholds(here, size))
            )
    return gait.mode == DROP and there[2] == here[2] and not board.supports(there, size)


def _entered(board: Board, size: int, here: Square, there: Square) -> list[Tile]:
    """The tiles under a body that it was not already on."""
    x, y, z = there
    if size == 1 or z != here[2]:
        return board.touched(there, size)
    return [
        board.met(i, j, z)
        for i, j in product(range(x, x + size), range(y, y + size))
        if not (0 <= i - here[0] < size and 0 <= j - here[1] < size)
    ]


def has_room(board: Board, mode: str, at: Square, size: int) -> bool:
    """Whether a creature in this mode can be there at all: only a digger may be in a solid."""
    return board.encloses(at, size) if mode == "dig" else board.fits(at, size)


def can_stay(board: Board, mode: str, at: Square, size: int) -> bool:
    """Whether a creature in this mode can stay where it is."""
    if mode == "fly" or board.supports(at, size):
        return True
    if mode == "dig":
        return board.encloses(at, size) and not board.fits(at, size)
    return mode == "climb" and any(board.handholds(at, size))


def can_stay_squeezed(board: Board, mode: str, at: Square, size: int) -> bool:
    """The same for one that squeezes where it must. What it is squeezed by does not hold it up."""
    return can_stay(board, mode, at, size - (mode != "dig" and not board.fits(at, size)))


def may_end(board: Board, gait: Gait, at: Square) -> bool:
    """Whether any step could end in a square. Searches try no others."""
    sizes = range(gait.size, gait.size - 1 - gait.squeezes, -1)
    return gait.mode == DROP or any(
        has_room(board, gait.mode, at, size) and can_stay(board, gait.mode, at, size) for size in sizes
    )


class Steps(Cache[tuple[Square, Place], Edge]):
    """The steps of one gait on one board, priced as they are first needed. A barred step raises."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self.board, self.gait = board, gait
        self._exits: Cache[Square, tuple[Edge, ...]] = Cache()

    def __missing__(self, key: tuple[Square, Place]) -> Edge:
        here, place = key
        there = self.board.square(place, self.gait.size, here)
        edge = board_step(self.board, self.gait, here, there)
        if isinstance(edge, Barred):
            message = f"There is no step from {here} to {there}: {edge.why}."
            raise Refused(edge.code, message, there, rule=edge.rule)
        return self.keep(key, edge, 300)

    def exits(self, here: Square) -> tuple[Edge, ...]:
        """Every step that the board allows from a square."""
        if (exits := self._exits.get(here)) is None:
            board, gait = self.board, self.gait
            ends = (there for way in DIRECTIONS if may_end(board, gait, there := shifted(here, way)))
            tried = (board_step(board, gait, here, there) for there in ends)
            exits = tuple(edge for edge in tried if not isinstance(edge, Barred))
            self._exits.keep(here, exits, 200 + 150 * len(exits))
        return exits
