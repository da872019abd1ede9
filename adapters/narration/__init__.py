"""Events told in words, with their arithmetic and the rule behind each. It is plain text, for any medium."""

from collections.abc import Iterable

from ...core import Refused, Rules, Viewpoint
from ...core.questions.spared import Spared
from ...core.situation import Situation
from ...events.values import Event
from . import changes, journeys, moves, reactions, steps, turns  # noqa: F401  Each adds to `describe`.
from .scene import Line, Scene, describe
from .spared import describe_spared

__all__ = ["Line", "spared_in", "tell"]


def spared_in(game: Viewpoint) -> list[Spared]:
    """`game.spared()`, or nobody where that is past the limit of work: the story must still be told."""
    try:
        return game.spared()
    except Refused:
        return []


def tell(
    events: Iterable[Event], before: Situation, rules: Rules, spared: Iterable[Spared] = ()
) -> list[Line]:
    """Tell one commit, or a seat's report of it. Events that only keep the books have no line.

    `spared` is what `Viewpoint.spared` says of the commit.
    """
    scene = Scene(before, rules)
    lines = [line for event in events if (line := describe(event, scene))]
    return lines + [describe_spared(one, scene) for one in spared]
