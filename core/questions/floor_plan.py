"""One storey of a board, as it is drawn."""

from typing import NamedTuple

from ...events import Column, Line, Place, Square, Tile, Trap, Wall
from ..space.fittings import as_wall
from ..space.storeys import Stack, raised
from ..space.walls import span
from .answers import BoardState, DoorState

_SPARE_KEYS = 0xF0000


class FloorPlan(NamedTuple):
    """The heights of its tiles count from the storey's floor."""

    storey: int | None
    """Its altitude; None for the ground."""
    name: str
    """Empty where there is only the ground."""
    rows: tuple[str, ...]
    painted: dict[Column, Tile]
    walls: list[Wall]
    low_walls: list[Wall]
    """Those that end short of the storey above, or of the ceiling."""
    doors: list[DoorState]
    traps: list[Trap]
    legend: dict[str, Tile]

    def tile(self, x: int, y: int) -> Tile:
        return self.painted.get((x, y)) or self.legend[self.rows[y][x]]


def floor_plan(board: BoardState, storey: int | None) -> FloorPlan:
    floors = {storey.floor: storey.rows for storey in board.storeys}
    low = storey or 0
    high = min((z for z in (0, *floors) if z > low), default=board.ceiling + 1)

    def is_here(line: Line | Wall) -> bool:
        bottom, top = span(as_wall(line))
        return not floors or (bottom < high and low < top)

    def is_on(spot: Place) -> bool:
        return spot[2:] == (() if storey is None else (storey,))

    walls = [as_wall(wall) for wall in board.walls if is_here(wall)]
    rows, legend = (
        (board.rows, board.legend) if storey is None else _with_high_ground(board, floors[storey], low)
    )
    return FloorPlan(
        storey,
        storey_name(board, storey) if floors else "",
        rows,
        {(spot[0], spot[1]): raised(tile, -low) for spot, tile in board.painted if is_on(spot)},
        [wall for wall in walls if span(wall)[1] >= high],
        [wall for wall in walls if span(wall)[1] < high],
        [door for door in board.doors if is_here(Wall(door.line, door.bottom, door.top))],
        [trap for trap in board.traps if is_on(trap.at)],
        legend,
    )


def _with_high_ground(
    board: BoardState, rows: tuple[str, ...], floor: int
) -> tuple[tuple[str, ...], dict[str, Tile]]:
    """A storey's rows and legend, with the ground that rises into its open air."""
    high = [key for key, tile in board.legend.items() if tile.floor >= floor and not tile.air]
    keys = {key: chr(_SPARE_KEYS + n) for n, key in enumerate(high) if floor >= 0}
    merged = (
        "".join(
            keys.get(under, key) if board.legend[key].air else key for key, under in zip(*pair, strict=True)
        )
        for pair in zip(rows, board.rows, strict=True)
    )
    return tuple(merged), board.legend | {new: raised(board.legend[key], -floor) for key, new in keys.items()}


def storey_name(board: BoardState, storey: int | None) -> str:
    return "the ground" if storey is None else f"the storey at {storey * board.square} {board.unit}".strip()


class Storeys:
    """Tells which floor of a board is under a square."""

    def __init__(self, board: BoardState) -> None:
        self._board, self._painted = board, dict(board.painted)

    def under(self, at: Square) -> tuple[int | None, int]:
        """The storey, and the altitude of its floor in that column."""
        board, (x, y, z) = self._board, at
        tiles = [self._painted.get((x, y)) or board.legend[board.rows[y][x]]] + [
            self._painted.get((x, y, storey.floor)) or raised(board.legend[storey.rows[y][x]], storey.floor)
            for storey in board.storeys
        ]
        level = Stack.of(tiles, [storey.floor for storey in board.storeys]).at(z)
        return level.storey, level.tile.floor

    def around(self, at: Square) -> int | None:
        """The storey to draw for a creature: its own or, if it is aloft, the highest that it has reached."""
        storey, floor = self.under(at)
        passed = (other.floor for other in self._board.storeys if floor < other.floor <= at[2])
        return max(passed, default=storey)

    def shows(self, storey: int | None, at: Square) -> bool:
        """Whether a square is on a storey, or can be seen from it through open air."""
        own, level = self.around(at), storey or 0
        return own == storey or ((own or 0) <= level and self.under((*at[:2], level)) == self.under(at))
