"""What a commit's events leave on the board, and in the travel journal."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from ...core.situation import Situation
from ...core.viewpoint import Viewpoint
from ...events import changes, moves, reactions, turns
from ...events.journeys import Arrived, Embarked, ParadoxCaused, Rested, Travelled, Waited
from ...events.values import Event, Number, Square

_JOURNAL = frozenset({Travelled, Rested, Embarked, Waited, Arrived, ParadoxCaused})


class Mark(Struct, omit_defaults=True, gc=False):
    kind: str
    who: str
    path: tuple[Square, ...]
    """It starts where the creature stood."""
    costs: list[Number] = []
    causes: tuple[str, ...] = ()
    amount: int = 0


def marks(events: Sequence[Any], state: Situation, before: Viewpoint) -> list[Mark]:
    """`state` is that of `before`. Any event that sends a creature `to` a square leaves a mark."""
    found: list[Mark] = []
    moved: dict[str, Square] = {}
    costs = before.step_costs(events)

    def at(who: str) -> tuple[Square, ...]:
        """Nothing, for a creature that this viewer has not seen."""
        if who in moved:
            return (moved[who],)
        return (state.creatures[who].at,) if who in state.order else ()

    for event in events:
        kind = event.__struct_config__.tag
        match event:
            case moves.Moved(who=who, path=path):
                found.append(Mark(kind, who, at(who) + path, next(costs), event.causes))
                moved[who] = path[-1]
            case moves.Displaced(who=who, path=path):
                found.append(Mark(event.force, who, at(who) + path))
                moved[who] = path[-1]
            case moves.Collided(who=who):
                found.append(Mark("collided", who, (*at(who), event.square)))
            case reactions.ReactionOffered(who=who):
                found.append(Mark("provoked", who, at(who) + at(event.target)))
            case turns.Damaged(who=who):
                found.append(Mark("damaged", who, at(who), amount=event.amount))
            case changes.Revealed(who=who) | changes.CreatureAdded(who=who):
                moved[who] = event.at
            case _ if isinstance(to := getattr(event, "to", None), tuple):
                found.append(Mark(kind, event.who, (*at(event.who), to)))
                moved[event.who] = to
    return [mark for mark in found if mark.path]


def journey(events: Sequence[Event]) -> dict[str, Number] | None:
    """The distance travelled, by unit; or None if the events do not belong in the travel journal."""
    if _JOURNAL.isdisjoint(map(type, events)):
        return None
    distances: dict[str, Number] = {}
    for event in events:
        if isinstance(event, Travelled) and event.distance:
            distances[event.unit] = distances.get(event.unit, 0) + event.distance
    return distances
