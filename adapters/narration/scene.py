"""What the teller keeps in mind from one event of a commit to the next."""

from functools import singledispatch

from msgspec import Struct

from ...core import Rules
from ...core.situation import Situation
from ...core.space.geometry import Metric
from ...events.creatures import UNSEEN
from ...events.values import Event, Number, Square
from .words import amount, spaced


class Line(Struct, frozen=True, omit_defaults=True):
    text: str
    rule: str | None = None


class Figure(Struct):
    """A creature, as the events told so far have left it."""

    at: Square | None = None
    mode: str = "walk"
    left: Number = 0


def name_of(who: str, state: Situation) -> str:
    """An id gets a capital, unless that would make it another creature's."""
    if who == UNSEEN:
        return "Someone unseen"
    name = who[:1].upper() + who[1:]
    return who if name in state.order else name


class Scene:
    def __init__(self, before: Situation, rules: Rules) -> None:
        self.before, self.rules = before, rules
        self.metric = Metric.of(rules.diagonal, rules.square)
        self._figures: dict[str, Figure] = {}

    def __getitem__(self, who: str) -> Figure:
        if who not in self._figures:
            known = self.before.creatures.get(who)
            self._figures[who] = Figure(known.at, known.mode, known.left) if known else Figure()
        return self._figures[who]

    def name(self, who: str) -> str:
        return name_of(who, self.before)

    def length(self, distance: Number) -> str:
        return amount(distance, self.rules.unit)


@singledispatch
def describe(event: Event, scene: Scene) -> Line | None:
    """An event with no telling of its own is told by its name."""
    what, who = spaced(str(event.__struct_config__.tag)), getattr(event, "who", None)
    return Line(f"{scene.name(who)}: {what}." if who else f"{what.capitalize()}.")
