"""Events told in words, with their arithmetic and the rule behind each. It is plain text, for any medium."""

from collections.abc import Iterable

from ...core import Rules
from ...core.situation import Situation
from ...events.values import Event
from . import changes, journeys, moves, reactions, steps, turns  # noqa: F401  Each adds to `describe`.
from .scene import Line, Scene, describe

__all__ = ["Line", "tell"]


def tell(events: Iterable[Event], before: Situation, rules: Rules) -> list[Line]:
    """Tell one commit, or a seat's report of it. Events that only keep the books have no line."""
    scene = Scene(before, rules)
    return [line for event in events if (line := describe(event, scene))]
