"""The two things that a game waits for: reactions, and the host's rulings."""

from typing import Literal

from .creatures import Mode, OpenMove
from .values import Event, Plan, Value

Answer = Literal["ask", "take", "decline"]


class Ruling(Value):
    """An attack or check whose outcome only the host knows."""

    who: str
    about: str
    target: str | None = None
    opens: tuple[Mode, OpenMove] | None = None
    """The move that success would open."""
    path: Plan | None = None
    """The path that success would resume. Failure closes the move."""
    risk: str | None = None
    """The condition that failure would bring."""
    dc: int | None = None


class MovePaused(Event, tag="move_paused"):
    who: str
    window: int
    path: Plan
    entered: bool = False
    """It is the step just taken that has provoked, and not the next."""


class ReactionOffered(Event, tag="reaction_offered"):
    who: str
    target: str


class ReactionAnswered(Event, tag="reaction_answered"):
    who: str
    take: bool


class StandingOrderSet(Event, tag="standing_order_set"):
    who: str
    react: Answer


class ReactionsResumed(Event, tag="reactions_resumed"):
    who: str


class RulingRequested(Event, tag="ruling_requested"):
    who: str
    ruling: Ruling


class Ruled(Event, tag="ruled"):
    who: str
    about: str
    success: bool | None = None


class PassageOpened(Event, tag="passage_opened"):
    """`who` may enter the square of `target`, unprovoked, for the rest of the turn."""

    who: str
    target: str
