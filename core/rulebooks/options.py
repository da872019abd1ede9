"""A rulebook's data, all of which house rules may change. The defaults serve where a book is silent."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, dataclass_transform

from msgspec import Meta, Struct, field

from ...events import EXPLORE, Amount, Depth, Distance, Mode, Name, limits
from ..dice import parse_dice
from ..errors import BadInput, no_such
from ..parsing import keyword
from ..space.geometry import Diagonal
from ..space.prices import Descent

Factor = Annotated[int, Meta(ge=1, le=100)]
Share = Annotated[float, Meta(ge=0, le=1)]
"""Of a creature's walking speed, rounded down."""
SizeGap = Annotated[int, Meta(ge=0, le=5)]
Kinds = tuple[Literal["ally", "foe", "tiny", "incapacitated"], ...]
"""What another creature is to a mover. Whoever is not hostile is an ally."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Data(Struct, frozen=True):
    """Stored in full with each game, so that a later default cannot change an old log."""


class Action(Data):
    """It grants `speeds` × speed ÷ `divisor` + `distance`, and with neither it opens no move."""

    speeds: Annotated[int, Meta(ge=0, le=100)] = 0
    divisor: Factor = 1
    distance: Distance = 0
    paced: bool = False
    """Its `distance` stands for the creature's speed, so effects on speed change it."""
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
    only_mode: Mode | None = None
    """The one mode that it moves in, whether or not the creature has that speed."""
    fords: Depth | None = None
    """If given, its move enters no deeper water."""
    verb: Name | None = None
    """How its steps on the ground are told, if not as "walks"."""
    pushes: Distance = 0
    """It needs a `target` in reach, and pushes that so far if the host rules that it succeeds."""
    checked: bool = False
    """The host rules whether it succeeds, unless the creature has a speed for its `only_mode`."""
    height: Distance = 0
    """Where its `only_mode` is a jump, how high that may go. The move ends with the one jump."""
    posture: Name | None = None
    """The posture that it takes up. The command `posture` then costs this action."""
    tumbles: bool = False
    """Its move has one `enter`. Success makes the foe's square difficult, and failure ends the move."""
    readied_by: Name | None = None
    """It is taken out of turn, by a creature that has taken this action since its own turn began."""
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

    def bonuses(self, rules: "Rules") -> list[str]:
        """In words, whatever a book's own kind of action adds to the grant."""
        return []


class Scale(Data):
    """In each period of `seconds`, a party covers `factor` × its slowest speed."""

    factor: Annotated[float, Meta(gt=0, le=limits.AMOUNT)]
    unit: Name
    seconds: Amount


class Jumps(Data):
    """How far everyone jumps, by the stat `strength` and its modifier. With no `run_up`, half as far."""

    long: Distance = 0
    long_per_strength: Amount = 0
    high: Distance = 0
    high_per_modifier: Amount = 0
    run_up: Distance = 0


class Rules(Data):
    title: Name | None = None
    """What house rules call themselves, in place of the book that they extend."""
    unit: Name = "m"
    square: Annotated[int, Meta(ge=1, le=limits.SPEED)] = 1
    """A square's side, in `unit`."""
    actions: dict[Name, Action] = {}
    turn: dict[Name, Amount] = {}
    """What a creature has to spend on actions."""
    turn_move: Name | None = None
    """The action whose move each turn starts with. It stays open until `stop`, or the turn's end."""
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
    flat_difficulty: bool = False
    """Each level adds the price of a straight step, whatever the step."""
    penalties: Literal["multiply", "add"] = "multiply"
    """With `add`, difficulty, posture, a missing speed and squeezing each add to the step's plain price."""
    posture_costs: dict[Name, Share] = {}
    """What it costs to leave each."""
    postures: dict[Name, Factor] = field(default_factory=lambda: {"standing": 1})
    innate_modes: tuple[Mode, ...] = ()
    """Everyone has these at walking speed, as difficult terrain."""
    currents: Literal["difficult", "against"] = "difficult"
    slides: bool = False
    """Slippery ground and large flows carry a mover on. Otherwise slippery ground is difficult."""
    jumps: Jumps | None = None

    pass_allies: bool = True
    passable: Kinds = ()
    """Others whose squares can be passed."""
    pass_size_gap: SizeGap | None = None
    """So can those of creatures that are this many size classes larger or smaller."""
    difficult_spaces: Kinds = ()
    easy_spaces: Kinds = ()
    """The squares of these are not difficult, whatever `difficult_spaces` says."""
    tiny_per_square: Factor = 1
    tiny_with_larger: bool = False
    """Tiny creatures may also share a larger one's square."""
    end_in_allies: bool = False
    """A move may end in an ally's square, if the next action leaves it."""
    squeezing: bool = False
    """A large creature gets through room for one size smaller, as difficult terrain."""
    dragging: Literal["difficult", "half_speed"] = "difficult"
    drag_size_gap: SizeGap | None = None
    """A creature this many size classes smaller is dragged for nothing."""
    mount_size_gap: SizeGap | None = None
    """A mount is at least this many size classes larger than its rider."""
    mount_cost: Share = 0.0
    door_action: Name | None = None
    """The action that it takes to open or close a door. Otherwise that is free."""

    switch: Literal["rule", "example", "keep"] = "rule"
    switch_toll: Distance = 0
    ascent_difficult: bool = False
    descent: Descent = "full"
    upkeep: Literal["hold", "automatic", "none"] = "none"
    upkeep_cost: Distance = 2

    provoke: Literal["leave_square", "leave_reach", "never"] = "never"
    provoke_entering: bool = False
    """Entering a foe's reach provokes too."""
    provoke_once: bool = False
    """A move provokes each foe at most once."""
    provoke_in_place: bool = False
    """An action that moves or changes posture, and leaves no square, provokes as it ends."""
    provoke_along_jumps: bool = False
    """A jump provokes as the steps along its line would, and not only as one step from end to end."""
    measured_reach: bool = False
    """Reach past two squares is counted as movement is, and not as a square."""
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
    fall_rolls: Annotated[int, Meta(ge=1, le=1000)] = 20
    fall_safe: Distance = 0
    """A fall no higher than this does no damage."""
    fall_posture: Name | None = None
    """The posture in which a fall that hurts leaves a creature."""
    teleport_traps: bool = False
    teleport_sight: bool = False
    """A teleport needs sight of its destination."""

    check_die: Name | None = None
    obstacle_dc: Amount | None = None
    """A jump over an obstacle asks for an Acrobatics check."""
    scales: dict[Name, Scale] = {}
    aliases: dict[Name, Name] = {}
    """Other spellings of the book's words."""


def merged(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables merge, and `false` removes anything that is not itself true or false."""
    result = dict(data)
    for word, change in changes.items():
        key = keyword(str(word))
        old = result.get(key)
        if change is False and key in result and not isinstance(old, bool):
            del result[key]
        elif isinstance(change, dict) and isinstance(old, dict):
            result[key] = merged(old, change)
        else:
            result[key] = change
    return result


def check(rules: Rules, lasting: tuple[str, ...]) -> None:
    """`lasting` are the pools that the book keeps, beside those of a turn."""
    for notation in filter(None, (rules.collision_damage, rules.fall_damage, rules.check_die)):
        parse_dice(notation)
    if "standing" not in rules.postures:
        raise BadInput("postures: 'standing' is missing.")
    if not rules.actions:
        raise BadInput("actions: A rulebook needs at least one.")
    _require("round_costs", "lasting pool", rules.round_costs, lasting)
    _require("door_action", "action", filter(None, [rules.door_action]), rules.actions)
    _require("turn_move", "action", filter(None, [rules.turn_move]), rules.actions)
    _require("posture_costs", "posture", rules.posture_costs, rules.postures)
    _require("fall_posture", "posture", filter(None, [rules.fall_posture]), rules.postures)
    kinds = sorted({action.kind for action in rules.actions.values() if action.kind})
    for name, action in rules.actions.items():
        place = f"actions.{name}"
        if name == EXPLORE:
            raise BadInput(f"{place}: That name is kept for moves outside a fight.")
        if name != keyword(name):
            raise BadInput(f"{place}: Write the name as '{keyword(name)}'.")
        if action.unbroken and not action.kind:
            raise BadInput(f"{place}: An `unbroken` action needs a `kind`.")
        _require(f"{place}.follows", "kind of action", action.follows, kinds)
        _require(f"{place}.posture", "posture", filter(None, [action.posture]), rules.postures)
        _require(f"{place}.readied_by", "action", filter(None, [action.readied_by]), rules.actions)
        paid = [*action.costs, *(["seconds"] if action.timed else [])]
        _require(f"{place}.costs", "pool", paid, [*rules.turn, *lasting, "reactions"])


def _require(place: str, kind: str, words: Iterable[str], valid: Collection[str]) -> None:
    for word in words:
        if word not in valid:
            raise BadInput(f"{place}: {no_such(kind, word, valid)}")
