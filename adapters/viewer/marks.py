"""What a commit's events leave on the board, and in the travel journal."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from ...core import Transition
from ...events import moves, reactions, turns
from ...events.journeys import Arrived, Embarked, ParadoxCaused, Rested, Travelled, Waited
from ...events.values import Event, Number, Square

_JOURNAL = frozenset({Travelled, Rested, Embarked, Waited, Arrived, ParadoxCaused})

Leg = tuple[tuple[str, ...], Number, str]
"""Who travelled, how far, and in what unit."""


class Mark(Struct, omit_defaults=True, gc=False):
    kind: str
    who: str
    path: tuple[Square, ...]
    """It starts where the creature stood."""
    costs: list[Number] = []
    causes: tuple[str, ...] = ()
    amount: int = 0


def marks(transitions: Iterable[Transition]) -> list[Mark]:
    return [mark for transition in transitions if (mark := _mark(transition)) and mark.path]


def _mark(transition: Transition) -> Mark | None:
    """Any event that sends a creature `to` a square leaves a mark."""
    event, creatures = transition.event, transition.before.creatures
    kind = event.__struct_config__.tag

    def at(who: str) -> tuple[Square, ...]:
        return (creatures[who].at,) if who in transition.before.order else ()

    match event:
        case moves.Moved(who=who, path=path):
            return Mark(kind, who, at(who) + path, transition.costs, event.causes)
        case moves.Displaced(who=who, path=path):
            return Mark(event.force, who, at(who) + path)
        case moves.Collided(who=who):
            return Mark("collided", who, (*at(who), event.square))
        case reactions.ReactionOffered(who=who):
            return Mark("provoked", who, at(who) + at(event.target))
        case turns.Damaged(who=who):
            return Mark("damaged", who, at(who), amount=event.amount)
    to = getattr(event, "to", None)
    return Mark(kind, event.who, (*at(event.who), to)) if isinstance(to, tuple) else None


def legs(events: Sequence[Event]) -> list[Leg] | None:
    """None if the events do not belong in the travel journal."""
    if _JOURNAL.isdisjoint(map(type, events)):
        return None
    return [(e.party, e.distance, e.unit) for e in events if isinstance(e, Travelled) and e.distance]
