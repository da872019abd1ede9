"""A rulebook's data, all of which house rules may change. The defaults serve where a book is silent."""

from typing import Annotated, Literal, dataclass_transform

from msgspec import Meta, Struct, field

from ...events import limits
from ...events.creatures import Mode
from ...events.values import Amount, Distance, Name
from ..space.geometry import Diagonal

Factor = Annotated[int, Meta(ge=1, le=100)]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Data(Struct, frozen=True, forbid_unknown_fields=True):
    """Stored in full with each game, so that a later default cannot change an old log."""


class Action(Data):
    """It grants `speeds` × speed ÷ `divisor` + `distance`, and with neither it opens no move."""

    speeds: Annotated[int, Meta(ge=0, le=100)] = 0
    divisor: Factor = 1
    distance: Distance = 0
    costs: dict[Name, Amount] = {}
    timed: tuple[Amount, Amount] | None = None
    """The command gives its `seconds`, within this range; they multiply the grant."""
    not_after: tuple[Name, ...] = ()
    """Actions that rule it out for the rest of the turn. Naming itself makes it once a turn."""
    provokes: bool = True
    shields: bool = False
    """Nothing that the creature does provokes for the rest of the turn."""
    switches: bool = True
    interposes: bool = False
    """It may be taken in the middle of a move, and adds its grant to what is left."""
    charges: bool = False
    """It goes straight at a `target`, which gets no reaction."""
    mode: Mode | None = None
    """The mode that it lends to a creature without that speed."""
    checked: bool = False
    """The host rules whether it succeeds."""
    kind: Name | None = None
    follows: tuple[Name, ...] = ()
    """The creature's last turn must have had an action of one of these kinds."""
    unbroken: bool = False
    """Within a turn, nothing comes between two actions of its kind."""
    trained: bool = False
    """Only for a creature that lists it among its `abilities`."""
    area: Annotated[int, Meta(ge=0, le=limits.REACH)] = 0
    """It searches a square area with this side, and its move keeps inside."""
    modifiers: dict[Name, int] = {}
    """They last until the creature's next turn."""
    bonus_every: Amount = 0
    """In a book with a speed bonus, it gains a square for each so many points."""


class Scale(Data):
    """In each period of `seconds`, a party covers `factor` × its slowest speed."""

    factor: Annotated[float, Meta(gt=0, le=limits.AMOUNT)]
    unit: Name
    seconds: Amount


class Rules(Data):
    unit: Name = "m"
    square: Annotated[int, Meta(ge=1, le=limits.SPEED)] = 1
    """A square's side, in `unit`."""
    actions: dict[Name, Action] = {}
    turn: dict[Name, Amount] = {}
    """What a creature has to spend on actions."""
    round_costs: dict[Name, Amount] = {}
    """What each round takes from a lasting pool. One that cannot pay is first filled again."""
    reactions: Amount = 1
    early_reactions: bool = True
    """Creatures may react before their first turn."""
    any_time: bool = False
    """Anyone may move on anyone's turn; moves stay open, and what is spent returns, with the round."""
    take_backs: Amount = 1
    """How often in a turn a seat may undo its own movement. A run of undos counts once."""

    diagonal: Diagonal = "one"
    diagonal_count: Literal["action", "turn"] = "action"
    corners: bool = False
    """Steps may cut corners."""
    difficulty: Factor = 2
    postures: dict[Name, Factor] = field(default_factory=lambda: {"standing": 1})
    innate_modes: tuple[Mode, ...] = ()
    """Everyone has these at walking speed, as difficult terrain."""
    currents: Literal["difficult", "against"] = "difficult"
    slides: bool = False
    """Slippery ground and large flows carry a mover on. Otherwise slippery ground is difficult."""
    pass_allies: bool = True

    switch: Literal["rule", "example", "keep"] = "rule"
    switch_toll: Distance = 0
    ascent_difficult: bool = False
    descent: Literal["full", "level", "free"] = "full"
    upkeep: Literal["hold", "automatic", "none"] = "none"
    upkeep_cost: Distance = 2

    provoke: Literal["leave_square", "leave_reach", "never"] = "never"
    reaction_name: Name = "reaction"
    enter: bool = False
    """A mover may attempt to enter an enemy's square."""

    chains: bool = False
    """A push or pull moves the creatures that it meets."""
    collision_damage: Name | None = None
    pull_remaining: Literal["stated", "to_source"] = "stated"
    damage_kind: Name = "damage"
    fall_damage: Name | None = None
    fall_interval: Annotated[int, Meta(ge=1, le=limits.DISTANCE)] = 1
    """`fall_damage` is rolled once for each whole interval fallen, up to `fall_rolls` times."""
    fall_rolls: Factor = 20
    teleport_traps: bool = False
    teleport_sight: bool = False
    """The host's teleports need sight of the destination, as those by a Teleport speed always do."""

    check_die: Name | None = None
    obstacle_dc: Amount | None = None
    """A jump over an obstacle asks for an Acrobatics check."""
    scales: dict[Name, Scale] = {}
    aliases: dict[Name, Name] = {}
    """Other spellings of the book's words."""
