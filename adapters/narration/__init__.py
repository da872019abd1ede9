"""Events told in words, with their arithmetic and the rule behind each. It is plain text, for any medium."""

from collections.abc import Iterable
from typing import Any

from ...core import Refused, Rules, Situation, Spared, Transition, Viewpoint
from ...core.toolkit import transitions_from
from ...events.values import Event
from . import changes, effects, journeys, moves, reactions, steps, turns  # noqa: F401  Each adds to `describe`.
from .scene import Line, Scene, describe
from .spared import describe_spared

__all__ = ["Line", "narrate", "spared_in", "tell"]


def narrate(game: Viewpoint[Any], transitions: Iterable[Transition], rules: Rules) -> list[Line]:
    """Tell the commit that led to a view, from its `transitions`. Bookkeeping events have no line."""
    return _lines(transitions, game.state, rules, spared_in(game))


def tell(
    events: Iterable[Event], before: Situation, rules: Rules, spared: Iterable[Spared] = ()
) -> list[Line]:
    """Tell a commit from its events, the state before it, and what `Viewpoint.spared` says of it."""
    return _lines(transitions_from(before, events), before, rules, spared)


def spared_in(game: Viewpoint[Any]) -> list[Spared]:
    """`game.spared()`, or nobody where that is past the limit of work: the story must still be told."""
    try:
        return game.spared()
    except Refused:
        return []


def _lines(
    transitions: Iterable[Transition], state: Situation, rules: Rules, spared: Iterable[Spared]
) -> list[Line]:
    lines = [describe(event, Scene(before, after, rules)) for event, before, after, _ in transitions]
    return [*filter(None, lines), *(describe_spared(one, Scene(state, state, rules)) for one in spared)]
