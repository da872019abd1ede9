"""Unbound Tales."""

from ...events import Mode, Sheet
from ..state.model import Status
from .base import Rulebook
from .bodies import Stats
from .options import Action, Rules, Scale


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
            "run": Action(verb="runs", speeds=2, costs={"seconds": 3}, not_after=("walk", "run", "charge")),
            "charge": Action(
                speeds=1, timed=(1, 4), not_after=("run", "charge"), charges=True, verb="charges"
            ),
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
        scales={"minute": Scale(10, "m", 60), "hour": Scale(1, "km", 3600)},
    )
    rulings = (
        "[game] A turn has 6 seconds. A Step takes 1, a Walk 2, a Run 3, and a Charge 1 to 4.",
        "[house] One Walk or one Run a turn.",
        "[option] The 1-2-1 count of diagonals restarts with each action (`diagonal_count`).",
        "[option] A switch follows the page's rule; `switch = 'example'` follows its example instead.",
        "[option] A step down and along costs its level part, and straight down costs 1 m (`descent`).",
        "[option] To hold altitude, a turn's first action is a movement with `hold` (`upkeep`).",
        "[house] Knees are 0.5 m high unless given.",
        "[game] Entering an enemy's square is a check within the move. Failure provokes, and loses the step.",
        "[option] Everyone has a reaction before their first turn (`early_reactions`).",
        "[option] A pull into a wall counts all the metres not yet pulled (`pull_remaining`).",
        "A Teleport speed pays from the move, and like any teleport needs no sight.",
        "[option] A teleport springs no trap, not even the destination's (`teleport_traps`).",
    )

    def speeds(self, sheet: Sheet, stats: UnboundStats) -> dict[Mode, int]:
        speeds = super().speeds(sheet, stats)
        if stats.min_body is not None and stats.body <= stats.min_body:
            speeds.pop("fly", None)
        return speeds

    def favour(self, target: Status, speeds: dict[Mode, int], supported: bool) -> bool:
        return target.mode == "climb" and "climb" not in speeds and not supported
