"""The map: what each square is made of, and what stands between squares."""

from typing import Annotated

from msgspec import Meta

from . import limits
from .values import Column, Name, Place, Value

Side = Annotated[int, Meta(ge=1, le=limits.MAP_SIDE)]
Height = Annotated[int, Meta(ge=-limits.CEILING, le=limits.CEILING)]
Depth = Annotated[float, Meta(ge=0, le=limits.CEILING)]
Difficulty = bool | Annotated[int, Meta(ge=0, le=limits.DIFFICULTY)]
"""A level: true is 1, and 2 is greater difficult terrain."""
Offset = Annotated[float, Meta(ge=-limits.DISTANCE, le=limits.DISTANCE)]
Point = tuple[Offset, Offset]
"""In squares from the map's top left corner: the centre of square (i, j) is (i + 0.5, j + 0.5)."""
Line = Annotated[tuple[Point, ...], Meta(min_length=2)]
CUT_OFF = "cut off"
"""The terrain of squares that an imported map's walls shut out, such as the rock around a cave."""


class Tile(Value):
    """One column of the map, on one storey."""

    wall: bool = False
    floor: Height = 0
    difficult: Difficulty = False
    stairs: bool = False
    unstable: bool = False
    slippery: bool = False
    trap: bool = False
    water: Depth = 0.0
    """The surface is at `floor`; each whole square of depth past the first lies below it."""
    eddies: bool = False
    current: Column | None = None
    turbulence: bool = False
    wind: Column | None = None
    strong: bool = False
    """The current or wind is a large one."""
    tunnels: tuple[Height, ...] = ()
    """Altitudes at which the wall, or the ground below the floor, has been dug open."""
    terrain: Name | None = None
    """The kind of ground. It is not difficult to a creature that `ignores` that kind."""
    ladder: bool = False
    """It gives a climber holds all the way up its column, as far as the top storey."""
    air: bool = False
    """This storey has no floor here."""


class Wall(Value):
    """A thin wall. It fills the altitudes from `bottom` up to, but not including, `top`.

    Left out, they are the floor of its storey, and the storey above or else the ceiling.
    """

    line: Line
    bottom: Height | None = None
    top: Height | None = None
    see_through: bool = False


class Door(Value):
    id: Name
    line: Line
    open: bool = False
    window: bool = False
    """It stops bodies while closed, but never sight."""
    locked: bool = False
    hidden: bool = False
    bottom: Height | None = None
    top: Height | None = None
    inset: bool = False
    """It is a way through the walls that it lies along. This is worked out as a game begins."""


class Trap(Value):
    at: Place
    """Its column and, on a storey, that storey's altitude."""
    damage: Name | None = None
    kind: Name = "trap"
    halt: bool = False
    repeat: bool = False
    teleport: Place | None = None
    hidden: bool = False


class Storey(Value):
    """A floor over the map's own, or under it. The heights of its tiles count from its `floor`."""

    floor: Height
    rows: tuple[str, ...] = ()
    walls: tuple[Line | Wall, ...] = ()
    doors: tuple[Door, ...] = ()
    traps: tuple[Trap, ...] = ()


class Map(Value):
    """Either `rows` of characters, which `legend` and `LEGEND` explain, or the `size` of an open floor."""

    rows: tuple[str, ...] = ()
    size: tuple[Side, Side] | None = None
    ceiling: Annotated[int, Meta(ge=0, le=limits.CEILING)] = 30
    legend: dict[str, Tile] = {}
    walls: tuple[Line | Wall, ...] = ()
    doors: tuple[Door, ...] = ()
    traps: tuple[Trap, ...] = ()
    storeys: Annotated[tuple[Storey, ...], Meta(max_length=limits.STOREYS)] = ()


LEGEND = {
    ".": Tile(),
    "#": Tile(wall=True),
    ",": Tile(difficult=True),
    "~": Tile(water=1.5),
    "^": Tile(trap=True),
    **{str(height): Tile(floor=height) for height in range(10)},
}
OPEN_AIR = {"_": Tile(air=True)}
"""What the legend also has on a map with storeys."""
