"""Unbound Tales."""

from ...events.creatures import Mode, Sheet
from ...events.values import Number
from ..state import Status
from .base import Rulebook, Stats
from .data import Action, Rules


class UnboundStats(Stats):
    body: int = 0
    min_body: int | None = None
    """The Minimum Body of its armour, if it wears any."""


class Unbound(Rulebook):
    name = "unbound"
    title = "Unbound Tales"
    stats = UnboundStats
    rules = Rules(
        turn={"seconds": 6},
        actions={
            "step": Action(
                distance=1, costs={"seconds": 1}, not_after=("charge",), provokes=False, switches=False
            ),
            "walk": Action(speeds=1, costs={"seconds": 2}, not_after=("walk", "run", "charge")),
            "run": Action(speeds=2, costs={"seconds": 3}, not_after=("walk", "run", "charge")),
            "charge": Action(speeds=1, timed=(1, 4), not_after=("run", "charge"), charges=True),
            "climb": Action(
                speeds=1, divisor=2, costs={"seconds": 2}, mode="climb", checked=True, switches=False
            ),
            "other": Action(timed=(0, 6)),
        },
        diagonal="alternating",
        switch_toll=1,
        ascent_difficult=True,
        descent="level",
        upkeep="hold",
        provoke="leave_square",
        reaction_name="Counterattack",
        enter=True,
        chains=True,
        collision_damage="1d10",
        damage_kind="vital",
    )

    def speeds(self, sheet: Sheet, stats: UnboundStats) -> dict[Mode, int]:
        speeds = super().speeds(sheet, stats)
        if stats.min_body is not None and stats.body <= stats.min_body:
            speeds.pop("fly", None)
        return speeds

    def favour(self, target: Status, speeds: dict[Mode, int], supported: bool) -> bool:
        return target.mode == "climb" and "climb" not in speeds and not supported

    def rates(self, stats: UnboundStats, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        walk = speeds.get("walk", 0)
        return super().rates(stats, speeds) | {"minute": walk * 10, "hour": walk}
