"""AcidQuest."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta

from ...events import Amount, Checked, Mode, Name, Number, Scalar, Sheet
from ..commands import HOST_ONLY, Figure, Journey
from ..errors import Refused, unavailable
from ..parsing import keyword
from ..sums import Sum, tidy
from .base import Rulebook
from .bodies import JumpRange, Stats
from .options import Action, Data, Rules
from .party import HOUR, Member, Party, takes_only

Score = Annotated[int, Meta(ge=0, le=100)]

_SHORTEST_JUMP = 0.5
_SLOPE = 0.25
_PASSIVE = 10
_MARCH = "forced_march"


class AcidQuestStats(Stats):
    constitution: Score = 10
    height: Annotated[float, Meta(ge=0, le=100)] = 0.0
    small: bool = False
    """A small or stout ancestry."""
    fly_spell: bool = False
    skills: dict[Name, Annotated[int, Meta(ge=-100, le=100)]] = {}
    carry_capacity: Figure = 0.0
    mount: bool = False
    """It is one of the party's mounts."""
    mount_constitution: Score = 10
    """That of its own mount, where mounts are not creatures."""


class March(Journey):
    pace: Name | None = None
    off_road: bool = False
    load: Figure | None = None
    passengers: Amount | None = None
    emergency: bool = False
    factor: Annotated[Annotated[float, Meta(gt=0, le=1)] | None, HOST_ONLY] = None
    """What bad water leaves of a ship's speed."""


class Means(Data):
    kph: dict[Name, Figure]
    """By pace."""
    load: Amount = 1
    overland: bool = True
    mode: Mode | None = None
    """The speed that every member needs."""
    fast_hours: Amount | None = None
    """The most hours of a day at a fast pace."""
    fresh_hours: Amount | None = None
    """Fast hours after which the mounts must save."""
    berths: tuple[Amount, Amount] | None = None
    """How many it carries, and how many in an emergency. Such passengers do not march."""


class AcidQuestRules(Rules):
    speed: Amount = 10
    small_speed: Amount = 8
    fly_spell_speed: Amount = 40
    run_up: Amount = 3
    day_hours: Annotated[int, Meta(ge=1, le=24)] = 8
    march_dc: Amount = 12
    off_road: Annotated[float, Meta(gt=0, le=1)] = 0.5
    paces: dict[Name, dict[Name, Scalar]] = {}
    """What each does to Stealth, Perception and the Forced March."""
    means: dict[Name, Means] = {}


def _modifier(score: int) -> int:
    return (score - 10) // 2


def _rolled(party: Party, member: Member, die: str, cause: str, effect: object) -> Sum:
    """With advantage the higher of two rolls, and with disadvantage the lower."""
    if effect not in ("advantage", "disadvantage"):
        return Sum(party.roll(member.id, die, cause).total, "rolled")
    pick = max if effect == "advantage" else min
    return Sum(pick(party.roll(member.id, die, cause).total for _ in range(2)), f"with {effect}")


class AcidQuest(Rulebook):
    name = "acidquest"
    title = "AcidQuest"
    stats = AcidQuestStats
    journey = March
    restored_by_rest = ("hours", "mount_fast_hours", "wagon_fast_hours")
    rules: AcidQuestRules = AcidQuestRules(
        turn={"movement": 1, "action": 1},
        actions={
            "move": Action(speeds=1, costs={"movement": 1}, interposes=True),
            "dash": Action(speeds=1, costs={"action": 1}, interposes=True),
            "disengage": Action(distance=2, costs={"action": 1}, interposes=True, provokes=False),
            "shove": Action(costs={"action": 1}, interposes=True, pushes=1),
            "attack": Action(costs={"action": 1}, interposes=True),
            "other": Action(costs={"action": 1}, interposes=True),
        },
        postures={"standing": 1, "crouched": 2, "prone": 4},
        innate_modes=("climb", "swim"),
        provoke="leave_reach",
        check_die="1d20",
        obstacle_dc=10,
        paces={
            "fast": {
                "stealth": "disallowed",
                "perception": "passive_only",
                "passive_perception": -5,
                _MARCH: "disadvantage",
            },
            "normal": {"stealth": "disadvantage", "perception": "normal"},
            "slow": {"stealth": "normal", "perception": "advantage"},
        },
        means={
            "walking": Means({"fast": 8, "normal": 5, "slow": 2}),
            "mount": Means({"fast": 12, "normal": 8, "slow": 2}, load=3, fresh_hours=4),
            "wagon": Means({"fast": 8, "normal": 5, "slow": 2}, load=10, fast_hours=1),
            "ship": Means({"normal": 20}, load=20, overland=False, berths=(40, 60)),
            "flight": Means({"normal": 22}, overland=False, mode="fly"),
        },
        aliases={
            **dict.fromkeys(("movement", "movement_action"), "move"),
            **dict.fromkeys(("crouch", "crouching"), "crouched"),
            **dict.fromkeys(("walk", "foot", "on_foot"), "walking"),
            **dict.fromkeys(("mounts", "mounted"), "mount"),
            **dict.fromkeys(("cart", "carts", "wagons"), "wagon"),
            **dict.fromkeys(("fly", "flying", "fly_spell"), "flight"),
            "stand": "standing",
        },
    )
    rulings = (
        "[game] The Action may come in the middle of the move. Disengage grants 2 m that do not provoke.",
        "[game] Leaving an enemy's reach provokes.",
        "Climbing, swimming and difficult terrain are one doubling, which the matching speed lifts.",
        "A run-up is the 3 m just before a jump, this turn. Jumped metres are paid from movement.",
        "[house] A high jump goes one square along, and a long one rises a quarter of its length at most.",
        "[house] A shove needs a target in reach, and pushes it 1 m if the host rules that it succeeds.",
        "A pace binds Stealth and Perception until the party rests, travels otherwise or takes an action.",
        "[house] A jump over a creature or higher ground has an obstacle; a failed roll ends the move.",
        "[house] Flight is 40 m a round and 22 kph. Off the road, ground travel is halved.",
        "On a Forced March save, a natural 1 or a total 10 under the DC gives 2 levels in all.",
        "[house] Hours aboard a ship are not part of the day's march, which restarts with a rest.",
    )

    def speeds(self, sheet: Sheet, stats: AcidQuestStats) -> dict[Mode, int]:
        rules = self.rules
        implied: dict[Mode, int] = {
            "walk": rules.small_speed if stats.small else rules.speed,
            "fly": rules.fly_spell_speed * stats.fly_spell,
        }
        return {mode: speed for mode, speed in (implied | sheet.speeds).items() if speed}

    def pools(self, sheet: Sheet, stats: AcidQuestStats) -> dict[str, int]:
        return dict.fromkeys(("exhaustion", "mount_exhaustion", *self.restored_by_rest), 0)

    def spring(self, stats: AcidQuestStats, run_up: Number) -> JumpRange:
        if by_house_rule := super().spring(stats, run_up):
            return by_house_rule
        strength, reach = _modifier(stats.strength), tidy(stats.height / 2)
        if strength < 0:
            return JumpRange(_SHORTEST_JUMP, _SHORTEST_JUMP, reach, _SLOPE)
        force = 2 * strength if run_up >= self.rules.run_up else strength
        return JumpRange(1 + force, max(_SHORTEST_JUMP, tidy(force / 2)), reach, _SLOPE)

    def modifier(self, stats: AcidQuestStats, skill: str) -> int:
        skill = skill.removeprefix("passive_")
        return next((bonus for name, bonus in stats.skills.items() if keyword(name) == skill), 0)

    def check_total(self, party: Party, member: Member, skill: str, die: str, modifier: int) -> int:
        effects = party.status(member).pace_effects
        if (effect := effects.get(skill)) == "disallowed":
            message = f"{member.id} is travelling at a pace that allows no {skill}."
            raise unavailable(
                message, "A pace binds a party's checks until it rests, changes pace or fights."
            )
        passive = f"passive_{skill.removeprefix('passive_')}"
        if effect == "passive_only" or skill == passive:
            total = Sum(_PASSIVE, "passive").plus(int(effects.get(passive, 0)), "for the pace")
        else:
            total = _rolled(party, member, die, skill, effect)
        return total.plus(modifier, "modifier").whole()

    def journeys(self, stats: Sequence[Any]) -> Iterable[dict[str, Any]]:
        return (
            {"scale": "hour", "means": name, "pace": pace}
            for name, means in self.rules.means.items()
            for pace in means.kph
        )

    def rates(self, stats: AcidQuestStats, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        running, standing = self.spring(stats, self.rules.run_up), self.spring(stats, 0)
        return super().rates(stats, speeds) | {
            "long_jump": running.long,
            "standing_long_jump": standing.long,
            "high_jump": running.high,
            "standing_high_jump": standing.high,
            "high_jump_reach": tidy(running.high + running.reach),
            "standing_high_jump_reach": tidy(standing.high + standing.reach),
        }

    def travel(self, party: Party, journey: March) -> None:
        if self.named("scale", journey.scale or "hour", ("hour", "day")) == "hour":
            self._march(party, journey, journey.periods)
        elif journey.by is not None:
            raise Refused("forbidden", "A day of travel ends in a rest, which only the host declares.")
        else:
            for _ in range(journey.periods):
                self._march(party, journey, self.rules.day_hours)
                party.rest(self.restored_by_rest)

    def _march(self, party: Party, journey: March, hours: int) -> None:
        rules = self.rules
        name = self.named("means of travel", journey.means or journey.mode or "walking", rules.means)
        means = rules.means[name]
        pace = self.named(f"pace by {name} called", journey.pace or "normal", means.kph)
        aboard = ("passengers", "emergency", "factor") if means.berths else ()
        takes_only(journey, f"'{name}'", "periods", "means", "mode", "pace", "off_road", "load", *aboard)
        fast_hours = hours if pace == "fast" else 0
        effects = (rules.paces.get(pace, {}) if means.overland else {}) | _burden(party, journey, means)
        _check_members(party, name, means, fast_hours)

        going = rules.off_road if journey.off_road and means.overland else journey.factor or 1
        distance = Sum(means.kph[pace], "kph").times(
            going, "off the road" if means.overland else "for the water"
        )
        party.go(
            "hour", distance.times(hours, "hours"), "km", hours * HOUR, means=name, pace=pace, effects=effects
        )
        if means.berths:
            return
        for hour in range(1, hours + 1):
            self._saves(party, means, hour, bool(fast_hours), effects.get(_MARCH))
        for member in party.members:
            party.gain(member, "hours", hours, "travel")
            if means.fresh_hours is not None:
                party.gain(member, "mount_fast_hours", fast_hours, "travel")
            if means.fast_hours is not None:
                party.gain(member, "wagon_fast_hours", fast_hours, "travel")

    def _saves(self, party: Party, means: Means, hour: int, fast: bool, effect: object) -> None:
        """The saves at the end of an hour of this leg: the members', then those of their own mounts."""

        def overtime(member: Member) -> int:
            return max(0, party.pool(member, "hours") + hour - self.rules.day_hours)

        def winded(member: Member) -> bool:
            limit = means.fresh_hours
            return fast and limit is not None and party.pool(member, "mount_fast_hours") + hour > limit

        def save(member: Member, constitution: int, pool: str, cause: str) -> None:
            rolled, dc = _rolled(party, member, "1d20", cause, effect), self.rules.march_dc + overtime(member)
            natural_1, total = rolled.value == 1, rolled.plus(_modifier(constitution), "modifier").whole()
            critical = "A natural 1" if natural_1 else "A miss by 10 or more" if total <= dc - 10 else ""
            levels = 2 if critical else int(total < dc)
            party.emit(Checked(member.id, cause, dc, int(total), not levels, total.working))
            party.gain(
                member, pool, levels, cause, critical and f"{critical} is a critical failure: 2 levels."
            )

        for member in _marchers(party, means):
            if overtime(member) or (member.stats.mount and winded(member)):
                save(member, member.stats.constitution, "exhaustion", _MARCH)
        if not any(member.stats.mount for member in party.members):
            for member in filter(winded, party.members):
                save(member, member.stats.mount_constitution, "mount_exhaustion", f"mount_{_MARCH}")


def _marchers(party: Party, means: Means) -> Sequence[Member]:
    """Those whose speeds and stamina count. With no mount or vehicle, whoever cannot move is carried."""
    return party.movers if means.load == 1 else party.members


def _burden(party: Party, journey: March, means: Means) -> dict[str, Scalar]:
    """What the party can carry this way. Refuses more."""
    capacity = tidy(means.load * sum(member.stats.carry_capacity for member in party.members))
    if journey.load and journey.load > capacity:
        message = f"The load is {tidy(journey.load)}, and the party can carry {capacity}."
        raise Refused("overloaded", message, needed=tidy(journey.load), left=capacity)
    if means.berths:
        aboard, berths = max(journey.passengers or 0, len(party.members)), means.berths[journey.emergency]
        if aboard > berths:
            message = f"There are {aboard} aboard, and room for {berths} ({means.berths[1]} in an emergency)."
            raise Refused("overloaded", message, needed=aboard, left=berths)
    return {"load_multiplier": means.load, **({"carry_capacity": capacity} if capacity else {})}


def _check_members(party: Party, name: str, means: Means, fast_hours: int) -> None:
    for member in _marchers(party, means):
        if means.mode:
            member.speed(means.mode)
        if means.fast_hours is None:
            continue
        if fast_hours > (left := max(0, means.fast_hours - party.pool(member, "wagon_fast_hours"))):
            message = f"A {name} keeps a fast pace for {means.fast_hours} h a day, and has {left} h left."
            raise unavailable(
                message, "A vehicle keeps a fast pace for only so long a day.", needed=fast_hours, left=left
            )
