"""Turns, actions and what they cost."""

from .creatures import Mode, OpenMove
from .values import Event, Number, Working


class TurnStarted(Event, tag="turn_started"):
    who: str
    round: int
    pools: dict[str, int] | None = None
    """What comes back with the turn; None in a book where it comes back with the round."""


class TurnEnded(Event, tag="turn_ended"):
    who: str


class TurnResumed(Event, tag="turn_resumed"):
    """Play passes to a creature that has no open move."""

    who: str


class TurnDeferred(Event, tag="turn_deferred"):
    """A new order has put off a turn in which nothing was done. `pools` are as they were before it began."""

    who: str
    pools: dict[str, int]


class ExplorationBegan(Event, tag="exploration_began"):
    """Nobody has a turn, and anyone may move, until a fight begins."""


class FightBegan(Event, tag="fight_began"):
    pass


class Refreshed(Event, tag="refreshed"):
    who: str
    pools: dict[str, int]


class ActionTaken(Event, tag="action_taken"):
    who: str
    action: str
    paid: dict[str, int] = {}
    label: str | None = None
    target: str | None = None


class ActionInterposed(ActionTaken, tag="action_interposed"):
    """An action that its book allows in the middle of a move."""


class MoveOpened(Event, tag="move_opened"):
    who: str
    mode: Mode
    move: OpenMove
    working: Working = ()
    """The grant, where it is not just what the action's data gives."""


class MoveAdjusted(Event, tag="move_adjusted"):
    """An open move gains or loses distance without a step."""

    who: str
    move: OpenMove
    by: Number
    cause: str


class MoveResumed(Event, tag="move_resumed"):
    who: str


class MoveClosed(Event, tag="move_closed"):
    who: str
    cause: str
    covered: Number = 0
    abandoned: Number = 0
    carry: int = 0
    """Ticks of a diagonal that pass to the next action."""


class MoveLapsed(MoveClosed, tag="move_lapsed"):
    """The move of a creature that is not acting has closed."""


class MoveSetAside(Event, tag="move_set_aside"):
    """The move that a turn starts with is not open for now, but what is left of it is kept."""

    who: str
    move: OpenMove
    cause: str


class MoveTakenUp(MoveOpened, tag="move_taken_up"):
    """A move that was set aside is open again."""


class PoolChanged(Event, tag="pool_changed"):
    who: str
    pool: str
    by: int
    cause: str
    reason: str = ""


class Rolled(Event, tag="rolled"):
    who: str | None
    dice: str
    faces: tuple[int, ...]
    total: int
    cause: str
    supplied: int = 0
    """How many of the first faces came from the host."""
    secret: bool = False


class Damaged(Event, tag="damaged"):
    who: str
    amount: int
    kind: str
    cause: str
    unresisted: bool = False
    """No resistance lessens it."""
    working: Working = ()


class Healed(Event, tag="healed"):
    who: str
    amount: int
