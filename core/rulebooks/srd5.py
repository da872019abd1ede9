"""The fifth edition, from the System Reference Document 5.1 by Wizards of the Coast."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...events import Mode, Name
from ..commands import Figure, Journey
from ..state.model import Status
from ..sums import Sum
from .base import Rulebook
from .bodies import Body, Stats
from .options import Action, Jumps, Rules, Scale
from .party import HOUR, Party, takes_only

_ACTION, _BONUS_ACTION = {"action": 1}, {"bonus_action": 1}


class Srd5Stats(Stats):
    hover: bool = False


class Trek(Journey):
    pace: Name | None = None
    difficult: bool = False


class Srd5Rules(Rules):
    paces: dict[Name, dict[Name, Figure]] = {}
    """By pace and scale, the distance of one period."""


class Srd5(Rulebook):
    name = "srd5"
    title = "Fifth Edition (SRD 5.1)"
    stats = Srd5Stats
    journey = Trek
    rules: Srd5Rules = Srd5Rules(
        unit="ft",
        square=5,
        turn=_ACTION | _BONUS_ACTION,
        turn_move="move",
        actions={
            "move": Action(speeds=1),
            "dash": Action(speeds=1, costs=_ACTION, interposes=True),
            "disengage": Action(costs=_ACTION, interposes=True, shields=True),
            "shove": Action(costs=_ACTION, interposes=True, pushes=5),
            "ready": Action(costs=_ACTION, interposes=True),
            "readied_move": Action(speeds=1, costs={"reactions": 1}, readied_by="ready"),
            "other": Action(costs=_ACTION, interposes=True),
            "bonus": Action(costs=_BONUS_ACTION, interposes=True),
            "bonus_dash": Action(speeds=1, costs=_BONUS_ACTION, interposes=True, trained=True),
            "bonus_disengage": Action(costs=_BONUS_ACTION, interposes=True, shields=True, trained=True),
        },
        penalties="add",
        postures={"standing": 1, "prone": 2},
        posture_costs={"prone": 0.5},
        innate_modes=("climb", "swim"),
        jumps=Jumps(long_per_strength=1, high=3, high_per_modifier=1, run_up=10),
        pass_size_gap=2,
        difficult_spaces=("ally", "foe"),
        tiny_per_square=4,
        squeezing=True,
        dragging="half_speed",
        drag_size_gap=2,
        mount_size_gap=1,
        mount_cost=0.5,
        provoke="leave_reach",
        provoke_along_jumps=True,
        reaction_name="opportunity attack",
        fall_damage="1d6",
        fall_interval=10,
        fall_posture="prone",
        scales={
            "minute": Scale(1, "ft", 60),
            "hour": Scale(1, "mi", HOUR),
            "day": Scale(1, "mi", 8 * HOUR),
        },
        paces={
            "fast": {"minute": 400, "hour": 4, "day": 30},
            "normal": {"minute": 300, "hour": 3, "day": 24},
            "slow": {"minute": 200, "hour": 2, "day": 18},
        },
    )
    rulings = (
        "[game] A turn starts with its move open, and that may be split around the action.",
        "[option] Diagonals cost 5 ft (`diagonal`).",
        "[game] Difficult terrain, crawling, squeezing, and unskilled climbing or swimming add up.",
        "[house] Water above the knees is swum, in whichever mode.",
        "[house] A squeezing creature needs room for one size smaller, from its top left square.",
        "[game] A fall that does damage leaves a creature prone. What is left of its move can still be used.",
        "[house] A jump is measured from square to square. A long one rises at most a quarter of its length.",
        "[house] A readied move is taken between two commands of the creature whose turn it is.",
    )

    def objection(self, name: str, status: Status, stats: Srd5Stats, speeds: dict[Mode, int]) -> str | None:
        return "it is incapacitated" if stats.incapacitated and self.rules.actions[name].costs else None

    def flies(self, body: Body, status: Status, speeds: dict[Mode, int], turn_over: bool) -> bool:
        if body.stats.hover and body.sheet.speeds.get("fly"):
            return True
        return "fly" in speeds and body.sheet.can_move and status.posture != "prone"

    def rates(self, stats: Srd5Stats, speeds: dict[Mode, int]) -> dict[str, Any]:
        running = self.spring(stats, self.rules.jumps.run_up) if self.rules.jumps else None
        return {**speeds} | ({"long_jump": running.long, "high_jump": running.high} if running else {})

    def journeys(self, stats: Sequence[Any]) -> Iterable[dict[str, Any]]:
        return (
            {"scale": scale, "pace": pace} for pace, scales in self.rules.paces.items() for scale in scales
        )

    def travel(self, party: Party, journey: Trek) -> None:
        """The pace sets the distance, whatever the party's speeds."""
        takes_only(journey, "travel at a pace", "periods", "mode", "pace", "difficult")
        pace = self.named("pace", journey.pace or "normal", self.rules.paces)
        name = self.named(
            "scale", journey.scale or "hour", [s for s in self.rules.scales if s in self.rules.paces[pace]]
        )
        scale = self.rules.scales[name]
        for member in party.movers:
            member.speed(journey.mode or "walk")  # It refuses one who has no such speed.
        distance = Sum(self.rules.paces[pace][name], f"at a {pace} pace").times(scale.factor, "for the scale")
        if journey.difficult:
            distance.over(2, "for difficult terrain")
        distance.times(journey.periods, "periods")
        party.go(name, distance, scale.unit, scale.seconds * journey.periods, means=journey.mode, pace=pace)
