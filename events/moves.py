"""Every way in which a creature comes to be somewhere else."""

from typing import Literal

from .creatures import Mode, OpenMove
from .terrain import Trap
from .values import Event, Number, Plan, Square, Working

Force = Literal["push", "pull", "slide", "drag", "no_room"]


class Moved(Event, tag="moved"):
    """An uninterrupted stretch of path. `prices` are in ticks, `cost` in the book's unit."""

    who: str
    path: tuple[Square, ...]
    prices: tuple[int, ...]
    cost: Number
    causes: tuple[str, ...] = ()
    """What made each step difficult, if any was."""


class Jumped(Moved, tag="jumped"):
    """`path` holds the end of the jump alone."""


class Slid(Moved, tag="slid"):
    """A slippery step has carried the mover one square further, for nothing."""


class Tunnelled(Event, tag="tunnelled"):
    squares: tuple[Square, ...]


class Searched(Event, tag="searched"):
    who: str
    squares: tuple[Square, ...]


class PostureChanged(Event, tag="posture_changed"):
    who: str
    posture: str


class Routed(Event, tag="routed"):
    """The way that the referee chose for a move that named only its end."""

    who: str
    path: Plan


class Overlapped(Event, tag="overlapped"):
    """The mover is inside another creature, and came from `refuge`."""

    who: str
    refuge: Square
    mode: Mode


class Retreated(Event, tag="retreated"):
    who: str
    to: Square
    mode: Mode


class ModeSwitched(Event, tag="mode_switched"):
    who: str
    mode: Mode
    left: Number
    move: OpenMove
    working: Working = ()


class ModeTaken(Event, tag="mode_taken"):
    """A mode that leaps holds nobody, so after it the creature takes one that does."""

    who: str
    mode: Mode


class UpkeepDue(Event, tag="upkeep_due"):
    who: str


class UpkeepPaid(Event, tag="upkeep_paid"):
    who: str
    cost: int


class UpkeepWaived(Event, tag="upkeep_waived"):
    who: str


class Sank(Event, tag="sank"):
    who: str
    to: Square


class Landed(Event, tag="landed"):
    who: str


class Fell(Event, tag="fell"):
    who: str
    to: Square
    height: int


class Displaced(Event, tag="displaced"):
    who: str
    force: Force
    path: tuple[Square, ...]


class Collided(Event, tag="collided"):
    who: str
    square: Square
    remaining: Number


class Teleported(Event, tag="teleported"):
    """By a speed of its own, a creature pays `price` in ticks, which is `cost` in the book's unit."""

    who: str
    to: Square
    price: int = 0
    cost: Number = 0
    cut_off: bool = False
    """It arrives where the map's walls shut it out, which may be solid rock in the picture."""


class TrapTriggered(Event, tag="trap_triggered"):
    who: str
    trap: Trap
