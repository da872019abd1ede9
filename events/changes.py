"""The host's changes to the game, and to its history."""

from .creatures import Mode, Sheet
from .terrain import Tile, Trap
from .values import Column, Event, Scalar, Square


class CreatureAdded(Event, tag="creature_added"):
    who: str
    sheet: Sheet
    at: Square
    mode: Mode
    pools: dict[str, int]


class CreatureRemoved(Event, tag="creature_removed"):
    who: str


class CreatureChanged(Event, tag="creature_changed"):
    who: str
    sheet: Sheet


class Placed(Event, tag="placed"):
    who: str
    to: Square
    mode: Mode


class Hidden(Event, tag="hidden"):
    who: str


class Revealed(Event, tag="revealed"):
    who: str
    at: Square


class Reordered(Event, tag="reordered"):
    order: tuple[str, ...]


class Painted(Event, tag="painted"):
    columns: tuple[Column, ...]
    tile: Tile


class DoorSet(Event, tag="door_set"):
    door: str
    open: bool


class TrapSet(Event, tag="trap_set"):
    trap: Trap


class TrapRemoved(Event, tag="trap_removed"):
    at: Column


class Noted(Event, tag="noted"):
    kind: str
    text: str = ""
    who: str | None = None
    data: dict[str, Scalar] = {}
    secret: bool = False


class Undone(Event, tag="undone"):
    to: int
    back: int
    """The version that a redo returns to."""


class Redone(Event, tag="redone"):
    to: int
