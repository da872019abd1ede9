"""What a rulebook is: data, and a few hooks whose defaults say nothing special."""

from typing import Any, ClassVar, Self

from msgspec import to_builtins

from ...events.creatures import Mode, Sheet
from ...events.values import Number
from ..dice import parse_dice
from ..errors import BadInput, no_such
from ..reading import keyword, read_as
from ..rules.stepping import Terms
from ..space.geometry import Metric
from ..state import Status
from .data import Action, Data, Rules


class Stats(Data):
    """A book's own keys under a creature's `stats`."""


class Rulebook:
    """Subclass it, name it, and state only what differs."""

    name: ClassVar[str] = "house"
    title: ClassVar[str] = "House rules"
    revision: ClassVar[int] = 1
    """Goes up whenever a command could be decided differently, so that audit knows what it can judge."""
    rulings: ClassVar[tuple[str, ...]] = ()
    stats: ClassVar[type[Stats]] = Stats
    rules: Rules = Rules()

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules = rules or self.rules
        self.metric = Metric.of(rules.diagonal, rules.square)
        self.terms = Terms(
            self.metric,
            rules.diagonal != "none",
            rules.corners,
            rules.difficulty,
            rules.ascent_difficult,
            rules.descent,
            rules.currents,
        )
        self.shields = frozenset(name for name, action in rules.actions.items() if action.shields)
        _check(rules)

    def amended(self, changes: dict[str, Any], place: str = "options") -> Self:
        """This book with some of its data changed. Tables merge, and `false` removes an entry from one."""
        return type(self)(read_as(_merged(to_builtins(self.rules), changes), type(self.rules), place))

    def speeds(self, sheet: Sheet, stats: Any) -> dict[Mode, int]:
        """The speeds that a creature can use."""
        return {mode: speed for mode, speed in sheet.speeds.items() if speed}

    def pools(self, sheet: Sheet, stats: Any) -> dict[str, int]:
        """What a creature starts with, and does not get back each turn."""
        return {}

    def objection(self, name: str, status: Status, stats: Any, speeds: dict[Mode, int]) -> str | None:
        """Why an action cannot be taken now, if the book has a reason beyond its data."""
        return None

    def grant(self, action: Action, multiple: int, speed: int, status: Status, stats: Any) -> int:
        """The distance that `multiple` times a speed comes to."""
        return multiple * speed // action.divisor

    def damage(self, amount: int, kind: str, status: Status) -> int:
        return amount

    def favour(self, target: Status, speeds: dict[Mode, int], supported: bool) -> bool:
        """Whether attacks on a creature have favour because of how it moves."""
        return False

    def rates(self, stats: Any, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        """The figures that the book derives for a creature."""
        return {str(mode): speed for mode, speed in speeds.items()}


def _merged(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(data)
    for word, change in changes.items():
        key = keyword(str(word))
        old = merged.get(key)
        if change is False and key in merged and not isinstance(old, bool):
            del merged[key]
        else:
            merged[key] = (
                _merged(old or {}, change) if isinstance(change, dict) and isinstance(old, dict) else change
            )
    return merged


def _check(rules: Rules) -> None:
    for notation in filter(None, (rules.collision_damage, rules.fall_damage)):
        parse_dice(notation)
    if "standing" not in rules.postures:
        raise BadInput("postures: 'standing' is missing.")
    for name, action in rules.actions.items():
        if name != keyword(name):
            raise BadInput(f"actions.{name}: Write the name as '{keyword(name)}'.")
        for pool in (*action.costs, *(["seconds"] if action.timed else [])):
            if pool not in rules.turn and pool != "reactions":
                raise BadInput(
                    f"actions.{name}.costs: {no_such('pool under `turn` called', pool, rules.turn)}"
                )
