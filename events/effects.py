"""What lies over creatures and the board for a while: effects, and links between creatures."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from . import limits
from .creatures import Size, Speeds
from .terrain import Depth, Difficulty, Height
from .values import Column, Event, Name, Names, Value

RELATIONS = "allies", "enemies"
"""What an aura may affect, besides creatures and sides."""
LinkKind = Literal["rider", "dragged"]


class SpeedChange(Value):
    """Each speed becomes speed × `times` + `plus`, rounded down."""

    times: Annotated[float, Meta(ge=0, le=100)] = 1.0
    plus: Annotated[int, Meta(ge=-limits.SPEED, le=limits.SPEED)] = 0


class TileChange(Value):
    """Some keys of a tile."""

    difficult: Difficulty | UnsetType = UNSET
    terrain: Name | UnsetType | None = UNSET
    slippery: bool | UnsetType = UNSET
    unstable: bool | UnsetType = UNSET
    eddies: bool | UnsetType = UNSET
    current: Column | UnsetType | None = UNSET
    turbulence: bool | UnsetType = UNSET
    wind: Column | UnsetType | None = UNSET
    strong: bool | UnsetType = UNSET
    wall: bool | UnsetType = UNSET
    floor: Height | UnsetType = UNSET
    stairs: bool | UnsetType = UNSET
    water: Depth | UnsetType = UNSET


class Zone(Value, cache_hash=True):
    """The part of the board that an effect covers, and what it does there."""

    columns: tuple[Column, ...]
    low: int
    high: int
    """It covers the altitudes from `low` to `high`."""
    around: str | None = None
    """If given, it is an aura: its columns and altitudes are counted from each square of that creature."""
    tile: TileChange = TileChange()
    affects: tuple[str, ...] | None = None
    """The creatures and sides that it affects, if not all."""
    stops: bool = False
    altitude: int = 0
    """In each column, it stops at the floors over and under this."""


class Expiry(Value):
    """The start or the end of a creature's turn in a round; without `who`, the start of the round."""

    round: int
    who: str | None = None
    at: Literal["start", "end"] = "start"


class Effect(Value):
    """A layer over the sheet of `who`, or over a `zone`."""

    who: str | None = None
    speed: SpeedChange | None = None
    speeds: Speeds = {}
    can_move: bool | None = None
    can_react: bool | None = None
    size: Size | None = None
    ignores: Names = ()
    zone: Zone | None = None
    ends: Expiry | None = None

    @property
    def bearer(self) -> str | None:
        """The creature that it is on, or around."""
        return self.zone.around if self.zone else self.who


class EffectBegan(Event, tag="effect_began"):
    name: str
    effect: Effect


class EffectEnded(Event, tag="effect_ended"):
    name: str
    cause: str


class Link(Value):
    """How a creature is tied to the one that it goes along with."""

    to: str
    kind: LinkKind = field(name="as")


class Attached(Event, tag="attached"):
    who: str
    to: str
    kind: LinkKind = field(name="as")


class Detached(Event, tag="detached"):
    who: str
    cause: str
