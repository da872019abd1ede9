"""Every way in which a creature comes to be somewhere else."""

from typing import Literal

from .creatures import Mode, OpenMove
from .terrain import Trap
from .values import Event, Number, Plan, Square

Force = Literal["push", "pull", "slide"]


class Moved(Event, tag="moved"):
    """An uninterrupted stretch of path. `prices` are in ticks, `cost` in the book's unit."""

    who: str
    path: tuple[Square, ...]
    prices: tuple[int, ...]
    cost: Number
    causes: tuple[str, ...] = ()
    """What made each step difficult, if any was."""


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
    who: str
    to: Square


class TrapTriggered(Event, tag="trap_triggered"):
    who: str
    trap: Trap
