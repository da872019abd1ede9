"""Pathfinder Second Edition, by Paizo."""

from typing import Any

from ...events import Mode
from ..state.model import Status
from .base import Rulebook
from .bodies import Body, Stats
from .options import Action, Rules, Scale
from .party import HOUR

_LEAST_SPEED = {"step": 10, "readied_step": 10, "crawl": 10, "leap": 15}
_RUN_UP = 2
"""Squares of a Stride before a long or a high jump."""


class Pf2Stats(Stats):
    reactive_strike: bool = False


def _moving(mode: Mode | None, cost: str = "actions", **keys: Any) -> Action:
    return Action(costs={cost: 1}, only_mode=mode, switches=False, **keys)


_STEP = {"distance": 5, "provokes": False, "fords": 0.5, "verb": "steps"}


class Pf2(Rulebook):
    name = "pf2"
    title = "Pathfinder Second Edition"
    stats = Pf2Stats
    rules = Rules(
        unit="ft",
        square=5,
        turn={"actions": 3},
        actions={
            "stride": _moving("walk", speeds=1, verb="strides"),
            "step": _moving("walk", "actions", **_STEP),
            "crawl": _moving("walk", distance=5, verb="crawls"),
            "stand": _moving(None, posture="standing"),
            "drop_prone": _moving(None, posture="prone"),
            "leap": _moving("jump", distance=10, height=3),
            "long_jump": _moving("jump", speeds=1, checked=True, height=3),
            "high_jump": _moving("jump", distance=5, checked=True, height=5),
            "fly": _moving("fly", speeds=1),
            "burrow": _moving("dig", speeds=1),
            "climb": _moving("climb", speeds=1, checked=True),
            "swim": _moving("swim", speeds=1, checked=True),
            "tumble_through": _moving(None, speeds=1, tumbles=True),
            "shove": Action(costs={"actions": 1}, pushes=5),
            "interact": Action(costs={"actions": 1}),
            "other": Action(costs={"actions": 1}),
            "ready": Action(costs={"actions": 2}),
            "readied_stride": _moving("walk", "reactions", speeds=1, readied_by="ready", verb="strides"),
            "readied_step": _moving("walk", "reactions", readied_by="ready", **_STEP),
        },
        door_action="interact",
        diagonal="alternating",
        diagonal_count="turn",
        flat_difficulty=True,
        postures={"standing": 1, "prone": 1},
        ascent_difficult=True,
        descent="half",
        passable=("tiny", "incapacitated"),
        pass_size_gap=3,
        tiny_per_square=4,
        tiny_with_larger=True,
        end_in_allies=True,
        mount_size_gap=1,
        provoke="leave_square",
        provoke_once=True,
        provoke_in_place=True,
        provoke_along_jumps=True,
        measured_reach=True,
        reaction_name="Reactive Strike",
        fall_damage="1",
        fall_interval=2,
        fall_rolls=750,
        fall_safe=5,
        fall_posture="prone",
        scales={
            "minute": Scale(10, "ft", 60),
            "hour": Scale(0.1, "mi", HOUR),
            "day": Scale(0.8, "mi", 8 * HOUR),
        },
    )
    rulings = (
        "[game] Diagonals go 5, 10, 5 ft, counted through the turn.",
        "[game] Difficult terrain adds 5 ft to a square and greater adds 10, so no Step or Crawl enters it.",
        "[house] Straight down, a flier pays 5 ft for every second square.",
        "[house] Water above the knees is difficult to Stride through.",
        "[game] A climb or a swim with no speed for it, and a long or high jump, wait for the host's check.",
        "[house] A long or high jump is a second action, after a Stride of 10 ft. A failure goes nowhere.",
        "[game] A move action that leaves no square, such as standing or hovering, provokes as it ends.",
        "[game] A tiny creature may share a larger one's square.",
        "[house] An incapacitated foe can be passed. Nobody stops in a prone creature's square.",
        "[house] Dragging a creature makes each step difficult.",
        "[house] A readied move is taken between two commands of the creature whose turn it is.",
    )

    def objection(self, name: str, status: Status, stats: Pf2Stats, speeds: dict[Mode, int]) -> str | None:
        action, prone = self.rules.actions[name], status.posture == "prone"
        if action.posture == status.posture:
            return f"it is already {status.posture}"
        if (action.speeds or action.distance) and prone != (name == "crawl"):
            return "it is prone" if prone else "it is not prone"
        if speeds.get("walk", 0) < (least := _LEAST_SPEED.get(name, 0)):
            return f"its Speed is under {least} ft"
        has_run_up = status.paces >= _RUN_UP and status.taken[-1:] == ("stride",)
        if action.only_mode == "jump" and action.checked and not has_run_up:
            return "it has not just taken a Stride of 10 ft"
        needed = "walk" if action.checked or action.only_mode == "jump" else action.only_mode
        if needed and needed not in speeds and action.only_mode not in speeds:
            return f"it has no speed to {needed}"
        return None

    def grant(
        self, action: Action, distance: int, status: Status, stats: Pf2Stats, speeds: dict[Mode, int]
    ) -> int:
        """A check that succeeds gives a climber or a swimmer 5 ft for each 20 of Speed."""
        speed = speeds.get("walk", 0)
        if action.only_mode == "jump":
            return speed if action.speeds else distance + 5 * (not action.checked and speed >= 30)
        if not action.checked or action.only_mode in speeds:
            return distance
        return 5 + speed // 20 * 5 if action.only_mode == "swim" else max(5, speed // 20 * 5)

    def may_react(self, stats: Pf2Stats) -> bool:
        return stats.reactive_strike and super().may_react(stats)

    def flies(self, body: Body, status: Status, speeds: dict[Mode, int], turn_over: bool) -> bool:
        return "fly" in speeds and status.posture != "prone" and ("fly" in status.taken or not turn_over)
