"""Creatures: what is written on their sheets, and the movement they have in hand."""

from typing import Annotated, Literal

from msgspec import Meta

from . import limits
from .values import Json, Name, Names, Place, Scalar, SeenBy, Square, Value

Mode = Literal["walk", "fly", "swim", "climb", "dig", "jump", "teleport"]
Speeds = dict[Mode, Annotated[int, Meta(ge=0, le=limits.SPEED)]]
Stats = dict[Name, Scalar | tuple[Scalar, ...] | dict[Name, Scalar] | None]
Size = Annotated[int, Meta(ge=1, le=limits.CREATURE_SIZE)]
Reach = Annotated[int, Meta(ge=0, le=limits.REACH)]

NEUTRAL = "neutral"
UNSEEN = "?"
"""Stands for a creature that the viewer may not know of."""
NOBODY = ""
"""Whose turn it is while the party explores."""
EXPLORE = "explore"
"""The `action` of a move that needs none."""


class Sheet(Value, kw_only=True):
    """What stays true of a creature until the host changes it."""

    id: Name
    side: Name = "party"
    speeds: Speeds = {}
    stats: Stats = {}
    size: Size = 1
    reach: Reach = 1
    knees: Annotated[float, Meta(ge=0, le=limits.CEILING)] = 0.5
    controller: Name | None = None
    hidden: bool = False
    can_move: bool = True
    can_react: bool = True
    waiting: bool = False
    """It is on the board, but takes no turns."""
    known_to: Names = ()
    """The seats that see it while it is hidden, besides its controller."""
    ignores: Names = ()
    """The kinds of terrain that are not difficult to it."""


class Creature(Sheet, kw_only=True):
    """A sheet, and how it enters the game."""

    at: Place
    mode: Mode | None = None
    posture: Name | None = None
    data: Json = {}
    seen_by: SeenBy = None


class OpenMove(Value, gc=False):
    """A movement action in progress. `grant` is in the book's unit; `limit` and `spent` are in ticks."""

    action: str
    grant: int
    limit: int
    spent: int = 0
    multiple: int = 1
    flat: int = 0
    """The action grants `multiple` × speed + `flat`, in whichever mode."""
    tolls: int = 0
    safe_until: int = -1
    """Steps provoke nothing while `spent` stays within this."""
    target: str | None = None
    track: tuple[Square, ...] = ()
    """If given, the only squares that it may pass, in order."""
    area: int = 0
    """If given, it keeps to a square with this side instead, and `track` holds the top left corner."""
    paces: int = 0
    """The squares of its run-up: those just crossed, this turn, in one mode and by its own steps."""
    heading: Square | None = None
    """The way that it is sliding."""
    refuge: tuple[Square, Mode] | None = None
    """The last free square, once the mover has entered another creature's."""
    asked: tuple[str, ...] = ()
    """The foes that it has provoked, in a book where it provokes each only once."""
    through: str | None = None
    """A foe whose square it has won a way through, for this move alone."""
