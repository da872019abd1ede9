"""A creature's profile: what follows from its sheet, its book and the other sheets, until one changes."""

from collections.abc import Iterable
from typing import TypeVar

from ...events import Mode, Sheet
from ..rulebooks.base import Body, Rulebook, hostile
from ..space.prices import Gait
from ..state.model import State

K = TypeVar("K")


def knows(sheet: Sheet, other: Sheet) -> bool:
    """A hidden creature is known only to those of its own controller: of the host's, to its own side."""
    if not other.hidden:
        return True
    return sheet.controller == other.controller and (sheet.controller is not None or sheet.side == other.side)


class _Gaits(dict[tuple[str, str, str], Gait]):
    """By mode, posture, and the action whose move is open, if any."""

    def __init__(self, book: Rulebook, sheet: Sheet, speeds: dict[Mode, int], deepest: float) -> None:
        self._book, self._sheet, self._speeds, self._deepest = book, sheet, speeds, deepest

    def __missing__(self, key: tuple[str, str, str]) -> Gait:
        mode, posture, name = key
        fords = self._book.rules.actions[name].fords if name else None
        deepest = self._deepest if fords is None else min(fords, self._deepest)
        rules, sheet = self._book.rules, self._sheet
        unskilled = mode in rules.innate_modes and mode not in self._speeds
        swimmer, factor = "swim" in self._speeds, rules.postures[posture]
        gait = self[key] = Gait(
            self._book.step_rules, mode, sheet.size, unskilled, swimmer, sheet.knees, deepest, factor
        )
        return gait


def _whole(figures: dict[K, int]) -> dict[K, int]:
    """A hook may have divided, and a log with a fraction there could not be read again."""
    return {name: int(figure) for name, figure in figures.items()}


def elsewhere(book: Rulebook, state: State, who: str) -> frozenset[str]:
    """Those in another place or time, who neither block a creature, threaten it nor push it."""
    if not any(status.whereabouts for status in state.status.values()):
        return frozenset()
    locales = {other: book.locale(status.whereabouts) for other, status in state.status.items()}
    own = locales.get(who, book.locale({}))
    return frozenset(other for other, locale in locales.items() if locale != own)


class Profile:
    def __init__(self, book: Rulebook, state: State, sheet: Sheet) -> None:
        rules, self._book, self._roster = book.rules, book, state.creatures
        self.elsewhere = elsewhere(book, state, sheet.id)
        others = [o for o in state.creatures.values() if o.id != sheet.id and o.id not in self.elsewhere]
        self.id, self.sheet, self.size = sheet.id, sheet, sheet.size
        self.stats = book.read_stats(sheet)
        self.speeds = speeds = _whole(book.speeds(sheet, self.stats))
        innate = dict.fromkeys(rules.innate_modes if "walk" in speeds else (), speeds.get("walk", 0))
        self.modes = innate | speeds
        """Its speed in every mode open to it, including those that everyone has."""
        self.gaits = _Gaits(book, sheet, speeds, book.deepest_water(self.stats))
        self.turn_pools = rules.turn | {"reactions": rules.reactions}
        self.among_large = sheet.size > 1 or any(other.size > 1 for other in others)
        """Whether it could overlap a creature that is at another square."""
        self.unseen = frozenset(other.id for other in others if not knows(sheet, other))
        self.unnoticed = self.unseen | self.elsewhere | {sheet.id}
        """Those whom its searches leave out."""
        self.foes = tuple(other for other in others if rules.provoke != "never" and hostile(sheet, other))
        """Those whom its steps might provoke."""
        self.foe_reach = max((foe.size + foe.reach for foe in self.foes), default=0)
        digs = "dig" in self.modes or any(action.mode == "dig" for action in rules.actions.values())
        self.may_be_interrupted = digs or bool(self.foes)
        """Whether more can come of its steps than their price: a reaction, or a tunnel."""
        self._passable: dict[str, bool] = {}

    @property
    def full_pools(self) -> dict[str, int]:
        """Its lasting pools, when full."""
        return _whole(self._book.pools(self.sheet, self.stats))

    def body(self, who: str) -> Body:
        """Any creature of the roster, as a hook is given it."""
        bodies, sheet = self._roster.bodies, self._roster[who]
        body: Body = bodies.get(who) or bodies.setdefault(who, Body(sheet, self._book.read_stats(sheet)))
        return body

    def may_pass(self, other: str) -> bool:
        if other not in self._passable:
            self._passable[other] = self._book.may_pass(self.body(self.id), self.body(other))
        return self._passable[other]

    def may_share(self, others: Iterable[str]) -> bool:
        book = self._book
        return book.shares_squares and book.may_share(self.body(self.id), tuple(map(self.body, others)))
