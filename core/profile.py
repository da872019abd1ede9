"""What follows from a creature's sheet, its book and the other sheets; worked out once per roster."""

from ..events.creatures import NEUTRAL, Mode, Sheet
from .rulebooks.base import Rulebook
from .rules.stepping import Gait


def hostile(a: Sheet, b: Sheet) -> bool:
    return a.side != b.side and NEUTRAL not in (a.side, b.side)


def knows(sheet: Sheet, other: Sheet) -> bool:
    """A hidden creature is known only to those of its own controller: of the host's, to its own side."""
    if not other.hidden:
        return True
    return sheet.controller == other.controller and (sheet.controller is not None or sheet.side == other.side)


class _Gaits(dict[tuple[str, str], Gait]):
    """By mode and posture."""

    def __init__(self, book: Rulebook, sheet: Sheet, speeds: dict[Mode, int]) -> None:
        self._book, self._sheet, self._speeds = book, sheet, speeds

    def __missing__(self, key: tuple[str, str]) -> Gait:
        mode, posture = key
        rules, sheet = self._book.rules, self._sheet
        unskilled = mode in rules.innate_modes and mode not in self._speeds
        swimmer, factor = "swim" in self._speeds, rules.postures[posture]
        gait = self[key] = Gait(self._book.terms, mode, sheet.size, unskilled, swimmer, sheet.knees, factor)
        return gait


class Profile:
    __slots__ = (
        "allowance",
        "bulky",
        "foes",
        "gaits",
        "longest_arm",
        "sheet",
        "size",
        "speeds",
        "stats",
        "unseen",
        "usable",
        "wary",
    )

    def __init__(self, book: Rulebook, roster: dict[str, Sheet], sheet: Sheet) -> None:
        rules = book.rules
        others = [other for other in roster.values() if other.id != sheet.id]
        self.sheet, self.size = sheet, sheet.size
        self.stats = book.read_stats(sheet)
        self.speeds = speeds = book.speeds(sheet, self.stats)
        self.usable = (
            dict.fromkeys(rules.innate_modes if "walk" in speeds else (), speeds.get("walk", 0)) | speeds
        )
        """Its speed in every mode open to it, including those that everyone has."""
        self.gaits = _Gaits(book, sheet, speeds)
        self.allowance = rules.turn | {"reactions": rules.reactions}
        self.bulky = sheet.size > 1 or any(other.size > 1 for other in others)
        """Whether it could overlap a creature that is at another square."""
        self.unseen = frozenset(other.id for other in others if not knows(sheet, other))
        self.foes = tuple(other for other in others if rules.provoke != "never" and hostile(sheet, other))
        """Those whom its steps might provoke."""
        self.longest_arm = max((foe.size + foe.reach for foe in self.foes), default=0)
        digs = "dig" in self.usable or any(action.mode == "dig" for action in rules.actions.values())
        self.wary = digs or bool(self.foes)
        """Whether more can come of its steps than their price: a reaction, or a tunnel."""
