"""What the words for an event are made from: the game just before and just after it."""

from functools import singledispatch
from typing import NamedTuple

from msgspec import Struct

from ...core import CreatureState, Rules, Situation
from ...core.toolkit import Metric
from ...events.creatures import EXPLORE, UNSEEN
from ...events.values import Event, Number
from .words import amount, spaced


class Line(Struct, frozen=True, omit_defaults=True):
    text: str
    rule: str | None = None


def name_of(who: str, state: Situation) -> str:
    """An id gets a capital, unless that would make it another creature's."""
    if who == UNSEEN:
        return "Someone unseen"
    name = who[:1].upper() + who[1:]
    return who if name in state.order else name


class Scene(NamedTuple):
    before: Situation
    after: Situation
    rules: Rules

    @property
    def metric(self) -> Metric:
        return Metric.of(self.rules.diagonal, self.rules.square)

    def was(self, who: str) -> CreatureState | None:
        return self.before.creatures.get(who)

    def left(self, who: str) -> Number:
        """What its move has left after the event."""
        return creature.left if (creature := self.after.creatures.get(who)) else 0

    def with_left(self, who: str) -> str:
        """The end of a sentence about a move. One that has no budget has nothing to say."""
        if (creature := self.after.creatures.get(who)) and creature.action == EXPLORE:
            return ""
        return f", with {self.length(left) if (left := self.left(who)) else 'nothing'} left"

    def name(self, who: str) -> str:
        return name_of(who, self.before)

    def length(self, distance: Number) -> str:
        return amount(distance, self.rules.unit)


@singledispatch
def describe(event: Event, scene: Scene) -> Line | None:
    """An event with no telling of its own is told by its name."""
    what, who = spaced(str(event.__struct_config__.tag)), getattr(event, "who", None)
    return Line(f"{scene.name(who)}: {what}." if who else f"{what.capitalize()}.")
