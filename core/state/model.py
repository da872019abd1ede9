"""The state of a game: everything that undo takes back."""

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ...events import (
    Challenge,
    Column,
    Edition,
    Mode,
    Number,
    OpenMove,
    Plan,
    Ruling,
    Scalar,
    Sheet,
    Square,
    Trap,
    Voyage,
)
from ...events.records import FORMAT
from ..space.board import Board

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


class Roster(dict[str, Sheet]):
    """The sheets, by id. Any change or arrival makes a new roster, so what is derived can be kept with it."""

    __slots__ = ("bodies", "profiles", "views")

    def __init__(self, sheets: dict[str, Sheet]) -> None:
        super().__init__(sheets)
        self.bodies: dict[str, Any] = {}
        self.profiles: dict[str, Any] = {}
        self.views: dict[str, Roster] = {}

    def seen_by(self, seat: str) -> "Roster":
        if (view := self.views.get(seat)) is None:
            seen = {id: sheet for id, sheet in self.items() if not sheet.hidden or sheet.controller == seat}
            view = self.views[seat] = self if len(seen) == len(self) else Roster(seen)
        return view


class Traps(dict[Column, Trap]):
    """By column. Like a roster, it is replaced and never changed."""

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
    window: Window | None = None
    rulings: tuple[Ruling, ...] = ()
    challenge: Challenge | None = None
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

    def copy(self) -> "State":
        return replace(self, at=self.at.copy(), moves=self.moves.copy())
