"""The host's changes to the game, and to its history."""

from .creatures import Mode, Sheet
from .terrain import Door, Map, Tile, Trap, Wall
from .values import Amount, Audience, Event, Json, Place, Scalar, Square, Value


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
    known_to: tuple[str, ...] = ()


class Revealed(Event, tag="revealed"):
    who: str
    at: Square


class Reordered(Event, tag="reordered"):
    order: tuple[str, ...]


class Painted(Event, tag="painted"):
    columns: tuple[Place, ...]
    """On a storey, each has its altitude too."""
    tile: Tile


class DoorSet(Event, tag="door_set"):
    door: str
    open: bool
    who: str | None = None


class DoorLocked(Event, tag="door_locked"):
    door: str
    locked: bool


class DoorHidden(Event, tag="door_hidden"):
    door: str


class DoorRevealed(Event, tag="door_revealed"):
    door: Door


class DoorAdded(Event, tag="door_added"):
    door: Door


class DoorRemoved(Event, tag="door_removed"):
    door: str


class WallAdded(Event, tag="wall_added"):
    wall: Wall


class WallRemoved(Event, tag="wall_removed"):
    wall: Wall


class TrapSet(Event, tag="trap_set"):
    trap: Trap


class TrapRemoved(Event, tag="trap_removed"):
    at: Place


class Noted(Event, tag="noted"):
    kind: str
    text: str = ""
    who: str | None = None
    data: dict[str, Scalar] = {}
    secret: bool = False
    by: str | None = None
    to: tuple[str, ...] | None = None
    """The seats that it is addressed to, if not all."""


class DataSet(Event, tag="data_set"):
    """A merge patch on the data of `who`, or of the game. `seen_by` has each key that it touches."""

    data: Json
    seen_by: dict[str, Audience]
    who: str | None = None


class SceneChanged(Event, tag="scene_changed"):
    """Play goes on on another map, with the creatures `at` these squares. A seat is not sent the `map`."""

    at: dict[str, Square]
    map: Map | None = None


class Edition(Value):
    """The log's format and the rulebook's revision, which together say how a command is decided."""

    format: int
    revision: int
    extensions: dict[str, int] = {}
    """The revision of each."""


class Upgraded(Event, tag="upgraded"):
    """The commits that follow were made under another edition."""

    edition: Edition


class Kept(Value):
    """What stays as it is through an undo or a redo. A field is None if the restored state agrees."""

    edition: Edition | None = None
    take_backs: dict[str, int] | None = None


class Undone(Event, tag="undone"):
    to: Amount
    back: Amount
    """The version that a redo returns to."""
    kept: Kept | None = None


class Redone(Event, tag="redone"):
    to: Amount
    kept: Kept | None = None


class Amended(Event, tag="amended"):
    """A command is replaced or struck. The events that follow are the game since then, as it now stands."""

    version: Amount
    back: Amount
    """The version that an undo returns to."""
    kept: Kept | None = None


class Redecided(Event, tag="redecided"):
    """Within an amendment, the events of this version's command come next."""

    version: Amount
