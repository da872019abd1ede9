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
    spared = spared_in(game)
    return _told(transitions, rules) + (_why_spared(spared, game.state, rules) if spared else [])


def tell(
    events: Iterable[Event], before: Situation, rules: Rules, spared: Iterable[Spared] = ()
) -> list[Line]:
    """Tell a commit from its events, the state before it, and what `Viewpoint.spared` says of it."""
    return _told(transitions_from(before, events), rules) + _why_spared(spared, before, rules)


def spared_in(game: Viewpoint[Any]) -> list[Spared]:
    """`game.spared()`, or nobody where that is past the limit of work: the story must still be told."""
    try:
        return game.spared()
    except Refused:
        return []


def _told(transitions: Iterable[Transition], rules: Rules) -> list[Line]:
    lines = (describe(event, Scene(before, after, rules)) for event, before, after, _ in transitions)
    return list(filter(None, lines))


def _why_spared(spared: Iterable[Spared], state: Situation, rules: Rules) -> list[Line]:
    return [describe_spared(one, Scene(state, state, rules)) for one in spared]
