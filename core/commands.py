"""What a game can be told to do."""

from typing import Annotated, Literal, dataclass_transform

from msgspec import UNSET, Meta, Struct, UnsetType, field

from ..events import limits
from ..events.changes import Edition
from ..events.creatures import Creature, Mode, Reach, Size, Speeds, Stats
from ..events.terrain import Tile, Trap
from ..events.values import Amount, Column, Distance, Name, Place, Plan, Scalar, Text

Face = Annotated[int, Meta(ge=1, le=limits.DIE_SIDES)]
Party = Annotated[tuple[Name, ...], Meta(max_length=limits.CREATURES)]
Signed = Annotated[int, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Figure = Annotated[float, Meta(ge=0, le=limits.AMOUNT)]
Count = Annotated[int, Meta(ge=1, le=limits.PERIODS)]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Command(
    Struct,
    frozen=True,
    kw_only=True,
    tag_field="do",
    omit_defaults=True,
    forbid_unknown_fields=True,
    gc=False,
):
    id: Name | None = None
    """Sent again with the same id, a command gets its first answer and changes nothing."""
    expect: Amount | None = None
    """The version that the sender saw."""
    by: Name | None = None
    """The seat that sent it; without one, the host."""
    rolls: tuple[Face, ...] = ()
    """The host's own dice, used in order before any seeded ones."""


# A creature's own choices


class Act(Command, tag="act"):
    who: Name
    action: Name
    mode: Mode | None = None
    hold: bool = False
    target: Name | None = None
    seconds: Amount | None = None
    label: Name | None = None
    success: bool | None = None
    area: Column | None = None
    """The top left corner of the area to search."""


class Move(Command, tag="move"):
    who: Name
    path: Annotated[Plan, Meta(max_length=limits.PATH)] = ()
    to: Place | None = None
    safe: bool = False
    switching: bool = False
    success: bool | None = None
    """The outcome of each check that the path calls for."""


class Jump(Command, tag="jump"):
    who: Name
    to: Place
    obstacle: bool = False
    """There is something to clear that the map does not show."""
    success: bool | None = None


class Posture(Command, tag="posture"):
    who: Name
    posture: Name


class Switch(Command, tag="switch"):
    who: Name
    mode: Mode


class Stop(Command, tag="stop"):
    who: Name


class Drop(Command, tag="drop"):
    who: Name
    to: Place | None = None


class EndTurn(Command, tag="end_turn"):
    who: Name


class Enter(Command, tag="enter"):
    who: Name
    target: Name
    success: bool | None = None


class React(Command, tag="react"):
    who: Name
    take: bool
    window: Amount | None = None
    halt: bool = False
    damage: Amount = 0


# Off the grid


class Travel(Command, tag="travel"):
    """Each book takes some of the fields after `periods`, and refuses the others."""

    party: Party
    scale: Name | None = None
    periods: Count = 1
    mode: Mode | None = None
    pace: Name | None = None
    means: Name | None = None
    activity: Name | None = None
    current: Name | None = None
    to: Name | Signed | None = None
    surface: Name | None = None
    ability: Name | None = None
    downhill: bool = False
    off_road: bool = False
    load: Figure | None = None
    passengers: Amount | None = None
    emergency: bool = False
    factor: Annotated[float, Meta(gt=0, le=1)] | None = None
    speed: Figure | None = None
    distance: Figure | None = None
    check: bool = False
    success: bool | None = None


class Check(Command, tag="check"):
    """A skill check, which counts toward the open challenge if there is one."""

    who: Name
    skill: Name
    dc: Signed | None = None
    modifier: Signed | None = None


class Challenge(Command, tag="challenge"):
    name: Name
    successes: Count
    failures: Count
    dc: Signed | None = None


class Rest(Command, tag="rest"):
    """Without a `party`, everyone rests."""

    party: Party = ()


class Wait(Command, tag="wait"):
    """Time passes; without `seconds`, as much as is being waited for."""

    party: Party = ()
    seconds: Amount | None = None


class Paradox(Command, tag="paradox"):
    who: Name
    survives: bool | None = None


# The host's rulings, and forced movement


class Resolve(Command, tag="resolve"):
    who: Name
    success: bool | None = None
    halt: bool = False
    damage: Amount = 0


class Halt(Command, tag="halt"):
    who: Name


class Damage(Command, tag="damage"):
    who: Name
    amount: Amount
    kind: Name | None = None


class Adjust(Command, tag="adjust"):
    """Add to one of a creature's pools, or take from it."""

    who: Name
    pool: Name
    amount: Signed


class Push(Command, tag="push"):
    source: Name | Place
    target: Name
    distance: Distance


class Pull(Push, tag="pull"):
    pass


class Slide(Command, tag="slide"):
    target: Name
    direction: Place
    distance: Distance


class Teleport(Command, tag="teleport"):
    who: Name
    to: Place
    range: Distance | None = None


# The host's changes to the game


class Add(Command, tag="add"):
    creature: Creature


class Remove(Command, tag="remove"):
    who: Name


class Put(Command, tag="place"):
    who: Name
    to: Place
    mode: Mode | None = None


class Change(Command, tag="change"):
    """`speeds` and `stats` are merged into the creature's; a speed of 0 takes the mode away."""

    who: Name
    side: Name | UnsetType = UNSET
    speeds: Speeds | UnsetType = UNSET
    stats: Stats | UnsetType = UNSET
    size: Size | UnsetType = UNSET
    reach: Reach | UnsetType = UNSET
    controller: Name | UnsetType | None = UNSET
    can_move: bool | UnsetType = UNSET
    can_react: bool | UnsetType = UNSET


class Reorder(Command, tag="reorder"):
    order: tuple[Name, ...]


class Paint(Command, tag="paint"):
    """Set one column, or the rectangle from `at` to `to`, to a tile or to a character of the legend."""

    at: Column
    tile: Tile | Name
    to: Column | None = None


class SetDoor(Command, tag="door"):
    door: Name
    open: bool


class SetTrap(Command, tag="set_trap"):
    trap: Trap


class RemoveTrap(Command, tag="remove_trap"):
    at: Column


class Hide(Command, tag="hide"):
    """Hide a creature, or the trap in a column."""

    who: Name | None = None
    at: Column | None = None


class Reveal(Hide, tag="reveal"):
    pass


class Note(Command, tag="note"):
    """The host's own event. Unless it is `binding`, undo and `expect` pass over it."""

    text: Text = ""
    kind: Name = "note"
    who: Name | None = None
    data: dict[Name, Scalar] = {}
    binding: bool = False
    secret: bool = False


Play = (
    Act
    | Move
    | Jump
    | Posture
    | Switch
    | Stop
    | Drop
    | EndTurn
    | Enter
    | React
    | Travel
    | Check
    | Challenge
    | Rest
    | Wait
    | Paradox
    | Resolve
    | Halt
    | Damage
    | Adjust
    | Push
    | Pull
    | Slide
    | Teleport
    | Add
    | Remove
    | Put
    | Change
    | Reorder
    | Paint
    | SetDoor
    | SetTrap
    | RemoveTrap
    | Hide
    | Reveal
    | Note
)


class Batch(Command, tag="batch"):
    """All or none: one commit, and one undo."""

    commands: Annotated[tuple[Play, ...], Meta(min_length=1, max_length=limits.BATCH)]


class Undo(Command, tag="undo"):
    to: Literal["turn"] | None = None


class Redo(Command, tag="redo"):
    pass


AnyCommand = Play | Batch | Undo | Redo


class Upgrade(Command, tag="upgrade"):
    """The referee's own, before the first command that it decides under another edition than the log's."""

    edition: Edition


Recorded = AnyCommand | Upgrade
"""Any command that a log can hold."""
