"""The commands that every rulebook shares.

A command's base class says who may send it and, through the turn machine, when. One that derives straight
from `Command` is the host's, in any phase. A field marked `HOST_ONLY` is refused from a seat.
"""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, dataclass_transform

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import fields

from ..events import (
    Amount,
    Answer,
    Column,
    Creature,
    Depth,
    Difficulty,
    Distance,
    Door,
    Edition,
    Height,
    Json,
    Line,
    LinkKind,
    Map,
    Mode,
    Name,
    Names,
    Place,
    Plan,
    Reach,
    Scalar,
    SeenBy,
    Size,
    SpeedChange,
    Speeds,
    Stats,
    Text,
    Tile,
    TileChange,
    Trap,
    Value,
    Wall,
    limits,
    tagged,
)

Face = Annotated[int, Meta(ge=1, le=limits.DIE_SIDES)]
Ids = Annotated[tuple[Name, ...], Meta(max_length=limits.CREATURES)]
Signed = Annotated[int, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Figure = Annotated[float, Meta(ge=0, le=limits.AMOUNT)]
Count = Annotated[int, Meta(ge=1, le=limits.PERIODS)]
HOST_ONLY = Meta(extra_json_schema={"x-host-only": True})
Success = Annotated[bool | None, HOST_ONLY]
"""How a check went. Left out, the game waits for the host's ruling."""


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
    open_to_seats: ClassVar[bool] = False
    id: Name | None = None
    """Sent again with the same id, a command gets its first answer and changes nothing."""
    expect: Amount | None = None
    """The version that the sender saw."""
    by: Name | None = None
    """The seat that sent it; without one, the host."""
    sender: Name | None = None
    """Who gave it, where several people share the host's rights. It is recorded, and decides nothing."""
    rolls: Annotated[tuple[Face, ...], HOST_ONLY] = ()
    """The host's own dice, used in order before any seeded ones."""


class Choice(Command):
    """What a creature does when it may act."""

    open_to_seats = True
    who: Name


class Movement(Choice):
    """What a creature does within an open move."""


class BetweenMoves(Command):
    """What happens off the grid, while no move is open."""


# A creature's own choices


class Act(Choice, tag="act"):
    action: Name
    mode: Mode | None = None
    hold: bool = False
    target: Name | None = None
    seconds: Amount | None = None
    label: Name | None = None
    success: Success = None
    area: Column | None = None
    """The top left corner of the area to search."""


class Move(Movement, tag="move"):
    path: Annotated[Plan, Meta(max_length=limits.PATH)] = ()
    to: Place | None = None
    safe: bool = False
    switching: bool = False
    success: Success = None
    """The outcome of each check that the path calls for."""
    jumping: bool = False


class Jump(Movement, tag="jump"):
    to: Place
    obstacle: bool = False
    """There is something to clear that the map does not show."""
    success: Success = None


class Posture(Choice, tag="posture"):
    posture: Name


class Switch(Movement, tag="switch"):
    mode: Mode


class Stop(Movement, tag="stop"):
    pass


class Drop(Choice, tag="drop"):
    to: Place | None = None


class EndTurn(Choice, tag="end_turn"):
    pass


class Enter(Movement, tag="enter"):
    target: Name
    success: Success = None


class React(Command, tag="react"):
    open_to_seats = True
    who: Name
    take: bool
    window: Amount | None = None
    halt: Annotated[bool, HOST_ONLY] = False
    damage: Annotated[Amount, HOST_ONLY] = 0


class StandingOrder(Command, tag="standing_order"):
    """How the creature answers each offer of a reaction from now on."""

    open_to_seats = True
    who: Name
    react: Answer = "ask"


# Off the grid


class Journey(BetweenMoves, tag="travel"):
    """What `travel` says in every book. A book subclasses it to add fields of its own."""

    open_to_seats = True
    party: Ids
    scale: Name | None = None
    periods: Count = 1
    mode: Mode | None = None
    means: Name | None = None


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


class Rest(BetweenMoves, tag="rest"):
    """Without a `party`, everyone rests."""

    party: Ids = ()


class Wait(BetweenMoves, tag="wait"):
    """Time passes; without `seconds`, as much as is being waited for."""

    party: Ids = ()
    seconds: Amount | None = None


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


class Heal(Command, tag="heal"):
    who: Name
    amount: Amount


class Roll(Command, tag="roll"):
    """Roll the game's dice. Only the host sees a `secret` roll."""

    dice: Name
    who: Name | None = None
    label: Name | None = None
    secret: bool = False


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
    """Without a `range`, a creature that has a Teleport speed goes by that, within its move."""

    open_to_seats = True
    who: Name
    to: Place
    range: Annotated[Distance | None, HOST_ONLY] = None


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
    posture: Name | UnsetType = UNSET
    waiting: bool | UnsetType = UNSET
    ignores: Names | UnsetType = UNSET


class SetData(Command, tag="set"):
    """A JSON merge patch on a creature's `data` or, without `who`, on the game's."""

    data: Json = {}
    who: Name | None = None
    seen_by: SeenBy = None
    """Left out, a key keeps its audience, and a new one is its owner's."""


class Area(Value):
    """The rectangle from `at` to `to`; or a circle, cone or line, `at` a square or `around` someone."""

    at: Place | None = None
    to: Place | None = None
    """The far corner of a rectangle, or a square that a cone or line points at."""
    around: Name | None = None
    shape: Literal["rectangle", "circle", "cone", "line"] | None = None
    """Left out, it is a circle if it has a `radius`, and otherwise a rectangle."""
    radius: Distance | None = None
    length: Distance | None = None
    direction: Column | None = None


class Until(Value):
    """The next `start` or `end` of that creature's turn. With `next`, the turn in progress does not count."""

    start: Name | None = None
    end: Name | None = None
    next: bool = False


class Effect(Command, tag="effect"):
    """Lay an effect on a creature or over an area."""

    name: Name
    who: Name | None = None
    speed: SpeedChange | None = None
    speeds: Speeds = {}
    can_move: bool | None = None
    can_react: bool | None = None
    size: Size | None = None
    ignores: Names = ()
    area: Area | None = None
    tile: TileChange | None = None
    affects: Name | Names | None = None
    """Creatures and sides; for an aura, also `allies` and `enemies`."""
    stops: bool = False
    """A move that enters the area waits for a ruling."""
    rounds: Annotated[int, Meta(ge=1, le=limits.AMOUNT)] | None = None
    until: Until | None = None


class EndEffect(Command, tag="end_effect"):
    name: Name


class Attach(Command, tag="attach"):
    """Make a creature ride the one beside it, or be dragged by it."""

    who: Name
    to: Name
    kind: LinkKind = field(name="as")


class Detach(Command, tag="detach"):
    """A rider gets down at `to`, or on the nearest free square."""

    who: Name
    to: Place | None = None


class Explore(Command, tag="explore"):
    """Leave turn order: anyone moves at any time, with no action, budget or reaction."""


class Fight(Command, tag="fight"):
    """Start a new round, in this order or the present one."""

    order: Ids = ()


class Scene(Command, tag="scene"):
    """Go on to another map. `creatures` says where those that come along stand; the others leave the game."""

    map: Map
    creatures: Annotated[dict[Name, Place], Meta(min_length=1, max_length=limits.CREATURES)]


class Reorder(Command, tag="reorder"):
    order: tuple[Name, ...]


class Paint(Command, tag="paint"):
    """Change one column, or the rectangle from `at` to `to`.

    A `tile`, or a character of the legend, takes the place of all that is there. The other keys are those
    of a tile, and change only what they name. An altitude in `at` names the storey.
    """

    at: Place
    tile: Tile | Name | None = None
    to: Place | None = None
    wall: bool | UnsetType = UNSET
    floor: Height | UnsetType = UNSET
    floor_to: Height | UnsetType = UNSET
    """The floor slopes to this height, along the rectangle's longer side."""
    difficult: Difficulty | UnsetType = UNSET
    stairs: bool | UnsetType = UNSET
    unstable: bool | UnsetType = UNSET
    slippery: bool | UnsetType = UNSET
    trap: bool | dict[Name, Scalar | Place | None] | UnsetType = UNSET
    """A table has the keys of a `Trap`, but for `at`."""
    water: Depth | UnsetType = UNSET
    eddies: bool | UnsetType = UNSET
    current: Column | UnsetType | None = UNSET
    turbulence: bool | UnsetType = UNSET
    wind: Column | UnsetType | None = UNSET
    strong: bool | UnsetType = UNSET
    tunnels: tuple[Height, ...] | UnsetType = UNSET
    terrain: Name | UnsetType | None = UNSET
    ladder: bool | UnsetType = UNSET
    air: bool | UnsetType = UNSET


class SetDoor(Command, tag="door"):
    """Open or close a door. With `who`, a creature beside it does so, when it may act."""

    open_to_seats = True
    door: Name
    open: bool | None = None
    who: Name | None = None
    locked: Annotated[bool | None, HOST_ONLY] = None


class AddDoor(Command, tag="add_door"):
    door: Door


class RemoveDoor(Command, tag="remove_door"):
    door: Name


class AddWall(Command, tag="add_wall"):
    wall: Line | Wall


class RemoveWall(Command, tag="remove_wall"):
    """Take out whatever thin wall lies along this one."""

    wall: Line | Wall


class SetTrap(Command, tag="set_trap"):
    trap: Trap


class RemoveTrap(Command, tag="remove_trap"):
    at: Place


class Hide(Command, tag="hide"):
    """Hide a creature, a trap or a door."""

    who: Name | None = None
    at: Place | None = None
    door: Name | None = None
    known_to: Names = ()
    """The seats that still see the creature, besides its controller."""


class Reveal(Hide, tag="reveal"):
    pass


class Note(Command, tag="note"):
    """A message, or an event of the host's own. Unless it is `binding`, undo and `expect` pass over it."""

    open_to_seats = True
    text: Text = ""
    kind: Name = "note"
    who: Name | None = None
    data: dict[Name, Scalar] = {}
    binding: Annotated[bool, HOST_ONLY] = False
    secret: bool = False
    to: Names | None = None
    """The seats that see it, besides the host and its sender."""


# History


class Undo(Command, tag="undo"):
    open_to_seats = True
    to: Literal["turn"] | Amount | None = None
    """Only the host names a version."""


class Redo(Command, tag="redo"):
    open_to_seats = True


class Upgrade(Command, tag="upgrade"):
    """The referee's own, before the first command that it decides under another edition than the log's."""

    edition: Edition


def given_in(command: Command, names: Iterable[str]) -> dict[str, Any]:
    """Those of some fields that a command has, and sets."""
    return {name: value for name in names if (value := getattr(command, name, UNSET)) is not UNSET}


def not_at_default(value: Struct) -> dict[str, Any]:
    """The fields that have been given another value than their default."""
    given = {field.name: (getattr(value, field.name), field.default) for field in fields(value)}
    return {name: got for name, (got, default) in given.items() if got is not default and got not in ((), {})}


def named_in(command: Command) -> tuple[str, ...]:
    """The creatures that a command is about: its `party`, or its `who`."""
    who = getattr(command, "who", None)
    return (who,) if who else getattr(command, "party", ())


if not TYPE_CHECKING:
    __all__ = ["Command", *(kind.__name__ for kind in tagged(Command, sys.modules[__name__]))]
