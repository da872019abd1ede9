"""A creature as a book's hooks see it, and the answers that they give about it."""

from typing import Annotated, Any, Literal, NamedTuple, get_args

from msgspec import Meta

from ...events import NEUTRAL, Name, Number, Sheet
from .options import Data, Kinds

SizeClass = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
_SIZE_CLASSES = get_args(SizeClass)
Score = Annotated[int, Meta(ge=0, le=100)]


class Stats(Data):
    """A book's own keys under a creature's `stats`."""

    abilities: tuple[Name, ...] = ()
    size_class: SizeClass | None = None
    """Left out, sizes 1 to 4 are medium to gargantuan."""
    strength: Score = 10
    incapacitated: bool = False


class JumpRange(NamedTuple):
    """How far a creature can jump by muscle. Its `reach` adds to the height of a ledge that it can grab."""

    long: Number
    high: Number
    reach: Number = 0
    slope: float | None = None
    """If given, a jump is long or high, and a long one rises at most this much of its length."""


class Body(NamedTuple):
    """A creature, as the hooks about a shared square see it."""

    sheet: Sheet
    stats: Any

    def is_hostile_to(self, other: "Body") -> bool:
        return hostile(self.sheet, other.sheet)

    @property
    def size_class(self) -> int:
        """From 0 for tiny, to 5 for gargantuan."""
        given = self.stats.size_class
        return _SIZE_CLASSES.index(given) if given else min(self.sheet.size + 1, len(_SIZE_CLASSES) - 1)

    def is_any(self, kinds: Kinds, to: "Body") -> bool:
        """Whoever can neither move nor react is incapacitated, whatever its stats say."""
        helpless = self.stats.incapacitated or not (self.sheet.can_move or self.sheet.can_react)
        facts = {
            "foe": (foe := self.is_hostile_to(to)),
            "ally": not foe,
            "tiny": not self.size_class,
            "incapacitated": helpless,
        }
        return any(facts[kind] for kind in kinds)


class Entry(NamedTuple):
    """A step into a square that holds other creatures."""

    mover: Body
    others: tuple[Body, ...]
    price: int
    """In ticks, as the book's data prices it."""
    cause: str
    """What makes the terrain difficult, if anything does."""


def hostile(a: Sheet, b: Sheet) -> bool:
    return a.side != b.side and NEUTRAL not in (a.side, b.side)
