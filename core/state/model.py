"""The state of a game: everything that undo takes back."""

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ...events import (
    Answer,
    Challenge,
    Edition,
    Effect,
    Link,
    Mode,
    Number,
    OpenMove,
    Place,
    Plan,
    Ruling,
    Scalar,
    Sheet,
    Square,
    Tile,
    Trap,
    Voyage,
)
from ...events.records import FORMAT
from ..space.board import Board
from .data import Data

Phase = Literal["upkeep", "ready", "moving", "reaction", "ruling"]


class Status(Struct, frozen=True, gc=False):
    """What play has done to a creature."""

    mode: Mode
    pools: dict[str, int]
    posture: str = "standing"
    damage: int = 0
    taken: tuple[str, ...] = ()
    """This turn's actions."""
    before: tuple[str, ...] = ()
    """Last turn's actions."""
    passages: tuple[str, ...] = ()
    """Enemies whose squares it may enter this turn."""
    covered: Number = 0
    """The distance of this turn's closed moves."""
    carry: int = 0
    """The ticks that its next move starts with, where diagonals are counted through the turn."""
    paces: int = 0
    """The run-up that this turn's last move ended with."""
    conditions: tuple[str, ...] = ()
    activity: str | None = None
    """How it last travelled, unless it has rested since."""
    pace_effects: dict[str, Scalar] = {}
    """Those of its last journey, until it rests or anyone under the same `leader` takes an action."""
    leader: str | None = None
    embarked_at: Square | None = None
    whereabouts: dict[str, str] = {}
    """Where its journeys have taken it, under the names of the fields of `Arrived`."""
    voyage: Voyage | None = None


class Window(Struct, frozen=True, gc=False):
    """A move that waits for reactions."""

    id: int
    mover: str
    path: Plan
    awaiting: tuple[str, ...] = ()
    entered: bool = False


class Roster(dict[str, Sheet]):
    """The sheets, by id. A change, effect, link or arrival makes a new one, so it keeps what is derived."""

    def __init__(self, sheets: dict[str, Sheet]) -> None:
        super().__init__(sheets)
        self.bodies: dict[str, Any] = {}
        self.profiles: dict[str, Any] = {}
        self.views: dict[str, Roster] = {}

    @cached_property
    def sides(self) -> set[tuple[str | None, str]]:
        """Each controller with each side that it has a creature on."""
        return {(sheet.controller, sheet.side) for sheet in self.values()}

    def seen_by(self, seat: str) -> "Roster":
        if (view := self.views.get(seat)) is None:
            seen = {id: as_seen for id, sheet in self.items() if (as_seen := sheet_seen_by(sheet, seat))}
            view = self.views[seat] = self if seen == self else Roster(seen)
            view.bodies |= {id: body for id, body in self.bodies.copy().items() if seen.get(id) is self[id]}
        return view


def sheet_seen_by(sheet: Sheet, seat: str) -> Sheet | None:
    """A seat is not told which others know of a hidden creature."""
    if not sheet.hidden:
        return sheet
    if seat in sheet.known_to:
        return replace(sheet, known_to=(seat,))
    return replace(sheet, known_to=()) if sheet.controller == seat else None


class Traps(dict[Place, Trap]):
    """By the board's `spot`. Like a roster, it is replaced and never changed."""

    @cached_property
    def in_sight(self) -> "Traps":
        seen = Traps({column: trap for column, trap in self.items() if not trap.hidden})
        return self if len(seen) == len(self) else seen


class State(Struct, gc=False):
    """Only `evolve` changes one. It writes into `at` and `moves`, and replaces all else."""

    board: Board
    creatures: Roster
    traps: Traps
    at: dict[str, Square] = {}
    moves: dict[str, OpenMove] = {}
    status: dict[str, Status] = {}
    order: tuple[str, ...] = ()
    owed: tuple[str, ...] = ()
    """Those who have yet to finish a turn this round, in order."""
    round: int = 1
    turn: str = ""
    actor: str = ""
    """The creature that last acted, which `phase` describes."""
    phase: Phase = "ready"
    pools_before_turn: dict[str, int] = {}
    """What the creature whose turn it is had, before the turn filled them."""
    set_aside: OpenMove | None = None
    """The move that this turn started with, while it cannot be open."""
    window: Window | None = None
    rulings: tuple[Ruling, ...] = ()
    challenge: Challenge | None = None
    exploring: bool = False
    scene: int = 0
    """How many times the map has been changed for another."""
    data: dict[str, Data] = {}
    """By creature, and for the `GAME`."""
    effects: dict[str, Effect] = {}
    links: dict[str, Link] = {}
    """By the creature that goes along."""
    own_sheets: dict[str, Sheet] = {}
    """Those that effects or riding lie over. `creatures` has them as the rules see them."""
    own_tiles: tuple[tuple[Place, Tile], ...] | None = None
    """The board's edited tiles as they are under its effects, if it has any."""
    standing_orders: dict[str, Answer] = {}
    rolled: int = 0
    last_command: int = 0
    """The version of the newest command that has not been undone."""
    turn_began: int = 0
    """What `last_command` was as this turn began."""
    redo_to: int = 0
    """Where a redo leads, while this is past `last_command`."""
    restored: int = 0
    """The version of the newest undo or redo."""
    take_backs: dict[str, int] = {}
    """How many each seat has used this turn."""
    edition: Edition = Edition(FORMAT, 0)
    far_undos: int = 0
    """A hint for `History`: the undos into earlier segments since the last checkpoint."""

    @property
    def waiting(self) -> bool:
        """Whether play waits for a reaction or a ruling."""
        return self.phase in ("reaction", "ruling")

    @property
    def riders(self) -> dict[str, str]:
        """Each rider's mount."""
        return {who: link.to for who, link in self.links.items() if link.kind == "rider"}

    def copy(self) -> "State":
        return replace(self, at=self.at.copy(), moves=self.moves.copy())
