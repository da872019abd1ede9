"""Eternus."""

from typing import Annotated, Any

from msgspec import Meta

from ...events import Amount, Mode, Name, Number, Sheet
from ..state.model import Status
from ..sums import Sum
from .base import Rulebook
from .bodies import Stats
from .options import Action, Rules, Scale

_ONCE = {"movement": 1}
_SEARCHING = {"stealth": -25, "ambush": -5}


class EternusStats(Stats):
    speed_bonus: Annotated[int, Meta(ge=-100, le=100)] = 0


class EternusAction(Action):
    bonus_every: Amount = 0
    """It gains a square for each so many points of speed bonus."""

    def bonuses(self, rules: Rules) -> list[str]:
        return [f"{rules.square} {rules.unit} for every {self.bonus_every} of speed bonus"] * bool(
            self.bonus_every
        )


class EternusRules(Rules):
    actions: dict[Name, EternusAction] = {}  # type: ignore[assignment]


def _movement(kind: str, feet: int, modifiers: dict[str, int], **more: Any) -> EternusAction:
    follows = ("starting", "action") if kind == "action" else ()
    return EternusAction(
        distance=feet, paced=feet > 0, costs=_ONCE, kind=kind, follows=follows, modifiers=modifiers, **more
    )


class Eternus(Rulebook):
    name = "eternus"
    title = "Eternus"
    stats = EternusStats
    rules: Rules = EternusRules(
        unit="ft",
        square=5,
        turn=_ONCE,
        actions={
            "stand_quietly": _movement("stationary", 0, {"perception": 5}),
            "crouch": _movement("stationary", 0, {"ac": 5, "stealth": 5}),
            "crawl": _movement("starting", 5, {"hide": 5}, verb="crawls"),
            "walk": _movement("starting", 15, {"stealth": -10}, bonus_every=2),
            "slow_search": _movement("starting", 0, _SEARCHING, area=1),
            "jog": _movement("action", 30, {"stealth": -25}, bonus_every=1, verb="jogs"),
            "run": _movement("action", 50, {"stealth": -25, "all_rolls": -25}, bonus_every=1, verb="runs"),
            "search": _movement("action", 15, _SEARCHING, area=2),
            "fast_search": _movement("action", 50, _SEARCHING, area=4, verb="runs"),
            "covering_stance": _movement("stationary", 0, {}),
            "other_stance": _movement("starting", 5, {}),
            "running_stance": _movement("action", 30, {}, bonus_every=1, verb="runs"),
            "attack": EternusAction(kind="attack", unbroken=True),
            "other": EternusAction(kind="attack", unbroken=True),
        },
        scales={"minute": Scale(60, "ft", 60), "hour": Scale(3600, "ft", 3600)},
        aliases={"stance": "other_stance"},
    )
    rulings = (
        "The list of movement types beats the prose: 0, 5 and 30 ft are the stances' distances.",
        "The speed bonus adds to Walk, Jog, Run and the running stance, with no cap. It is never negative.",
        "A turn has a single type or stance, which may not split the creature's attacks.",
        "An action type cannot follow a stationary one, a turn without a type, or the encounter's start.",
        "[house] Of the stances, covering is stationary, running is an action type, and the rest start.",
        "A search area includes the searcher, who covers at most 15 ft inside it, or 50 in a Fast Search.",
        "[house] A turn is a second, so travel is the slowest Walk for each second that it takes.",
    )

    def speeds(self, sheet: Sheet, stats: EternusStats) -> dict[Mode, int]:
        """The type of movement sets the distance, so a speed on the sheet only opens its mode."""
        walk = self.rules.actions.get("walk", Action())
        pace: dict[Mode, int] = {"walk": walk.distance + self._bonus(walk, stats)}
        return pace | super().speeds(sheet, stats)

    def grant(
        self, action: Action, distance: int, status: Status, stats: EternusStats, speeds: dict[Mode, int]
    ) -> int:
        bonus = self._bonus(action, stats)
        return Sum(distance).plus(bonus, "for the speed bonus").whole() if bonus else distance

    def _bonus(self, action: Action, stats: EternusStats) -> int:
        every = action.bonus_every if isinstance(action, EternusAction) else 0
        return every and max(0, stats.speed_bonus) // every * self.rules.square

    def rates(self, stats: EternusStats, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        return super().rates(stats, speeds) | {
            name: action.distance + self._bonus(action, stats)
            for name, action in self.rules.actions.items()
            if action.costs and not action.area and (not action.trained or self.has_ability(stats, name))
        }
