"""Nor'Ova."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from ...events import Amount, JourneyCutShort, Mode, Name, Number, Sheet, limits
from ..commands import HOST_ONLY, Figure, Journey, Success
from ..dice import parse_dice
from ..errors import BadInput, Refused, no_such, unavailable
from ..parsing import keyword
from ..sums import Sum
from .base import Rulebook
from .bodies import JumpRange, Stats
from .options import Action, Data, Factor, Rules
from .party import HOUR, Member, Party, takes_only

_ACTIONS = "adventure_actions"
_SURFACES = "mountain", "cliff", "tall_tree", "flat_wall"
_ARMOURED_SWIMMING = "swimming_while_armored"


class NorOvaStats(Stats):
    speed: Annotated[int, Meta(ge=0, le=limits.SPEED)] = 10
    world_dice: Name | Amount | None = None
    """Miles an hour: dice, or a flat rate."""
    endurance: Amount = 0
    armored: bool = False
    specializations: tuple[Name, ...] = ()

    def __post_init__(self) -> None:
        if self.world_dice is not None:
            parse_dice(str(self.world_dice))
        for surface in self.specializations:
            if keyword(surface) not in _SURFACES:
                raise BadInput(f"stats.specializations: {no_such('specialization', surface, _SURFACES)}")

    @property
    def digit(self) -> int:
        return max(1, self.speed // 10)


class Trek(Journey):
    activity: Name | None = None
    current: Name | None = None
    surface: Name | None = None
    ability: Name | None = None
    downhill: bool = False
    distance: Annotated[Figure | None, HOST_ONLY] = None
    check: Annotated[bool, HOST_ONLY] = False
    success: Success = None


class Activity(Data):
    """A way to spend an hour on the world map. It costs `endurance` for each `block` of miles begun."""

    factor: Figure = 1
    flat: Amount | None = None
    """The miles covered, whatever the dice."""
    endurance: Amount = 0
    block: Factor = 5
    currents: dict[Name, Figure] = {}
    """Further factors, by the way that the party goes."""
    climbs: bool = False
    swims: bool = False
    runs: bool = False
    risk: Name | None = None
    """What a failed agility check brings, if the host calls for one."""


class Racial(Data):
    """A racial ability. Once an hour it costs `endurance`, multiplies the rate, and adds `miles`."""

    endurance: Amount = 0
    factor: Figure = 1
    miles: Amount = 0


class NorOvaRules(Rules):
    activities: dict[Name, Activity] = {}
    racial: dict[Name, Racial] = {}
    wading_depth: Figure = 1.5
    """On the battle map, deeper water must be swum."""
    flat_run: Figure = 1.5
    downhill: Figure = 1.25


class _Hour(NamedTuple):
    """How each hour of a trip is spent."""

    name: str
    activity: Activity
    factors: dict[str, float]
    """Each, by what it is for."""
    ability: str | None


class NorOva(Rulebook):
    name = "norova"
    title = "Nor'Ova"
    stats = NorOvaStats
    journey = Trek
    lasting = (_ACTIONS, "endurance")
    restored_hourly = (_ACTIONS,)
    restored_by_rest = (_ACTIONS, "endurance", "block_left")
    rules: NorOvaRules = NorOvaRules(
        unit="squares",
        turn={"movement": 1},
        actions={
            "move": Action(speeds=1, costs={"movement": 1}),
            "other": Action(),
            **dict.fromkeys(
                ("turn_corner", "open_door", "check_for_traps", "open_chest"),
                Action(costs={_ACTIONS: 1}, kind="area"),
            ),
        },
        round_costs={_ACTIONS: 1},
        activities={
            "walk": Activity(),
            "run": Activity(endurance=5, runs=True),
            "jump": Activity(0.25),
            "simple_climb": Activity(0.75, endurance=5, climbs=True),
            "average_climb": Activity(0.5, endurance=8, climbs=True),
            "hard_climb": Activity(0.25, endurance=12, climbs=True),
            "challenging_climb": Activity(flat=1, endurance=15, climbs=True),
            "wading": Activity(0.75),
            "gentle_waters": Activity(0.75, endurance=3, swims=True),
            "average_currents": Activity(endurance=5, currents={"with": 1.5, "against": 0.5}, swims=True),
            "rapids": Activity(
                endurance=10, block=4, currents={"with": 2, "against": 0.25}, swims=True, risk="drowning"
            ),
        },
        aliases={
            **dict.fromkeys(("armoured", "armor", "armour"), "armored"),
            **dict.fromkeys(("adventure", _ACTIONS), "area"),
            "swimming_while_armoured": _ARMOURED_SWIMMING,
            "specialisations": "specializations",
            "hour": "world",
            "walking": "walk",
            "running": "run",
            "jumping": "jump",
            "moving": "move",
            "wade": "wading",
            "gentle_water": "gentle_waters",
            "average_current": "average_currents",
            "turning_corners": "turn_corner",
            "opening_doors": "open_door",
            "checking_for_traps": "check_for_traps",
            "opening_chests": "open_chest",
        },
    )
    rulings = (
        "[house] The first digit of Speed is Speed ÷ 10, rounded down, and at least 1.",
        "[house] A round costs its Adventure Action as it ends; with none left, a new hour begins.",
        "[game] Each member rolls its world dice each hour, and the party moves at the slowest result.",
        "[game] Factors multiply, and the result is rounded up once.",
        "Endurance is paid for each block begun, whose rest carries into the same activity's next hour.",
        "A block that cannot be paid for is not begun. Wading is free, and allowed in armour.",
        "[house] A jump in battle is paid from the move. A rest restores Endurance and Adventure Actions.",
    )

    def speeds(self, sheet: Sheet, stats: NorOvaStats) -> dict[Mode, int]:
        battle: dict[Mode, int] = {"walk": stats.digit + 3}
        return {mode: speed for mode, speed in (battle | sheet.speeds).items() if speed}

    def pools(self, sheet: Sheet, stats: NorOvaStats) -> dict[str, int]:
        return {_ACTIONS: stats.digit * 5, "endurance": stats.endurance, "block_left": 0}

    def spring(self, stats: NorOvaStats, run_up: Number) -> JumpRange:
        squares = ceil((stats.digit + 3) / 4)
        return super().spring(stats, run_up) or JumpRange(squares, squares)

    def _may_swim(self, stats: NorOvaStats) -> bool:
        return not stats.armored or self.has_ability(stats, _ARMOURED_SWIMMING)

    def deepest_water(self, stats: NorOvaStats) -> float:
        return super().deepest_water(stats) if self._may_swim(stats) else self.rules.wading_depth

    def journeys(self, stats: Sequence[Any]) -> Iterable[dict[str, Any]]:
        for name, activity in self.rules.activities.items():
            yield from (
                {"scale": "world", "activity": name, "current": way} for way in (None, *activity.currents)
            )
        yield {"scale": "area"}

    def rates(self, stats: NorOvaStats, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        return super().rates(stats, speeds) | {
            "battle": speeds.get("walk", 0),
            _ACTIONS: stats.digit * 5,
            "battle_jump": self.spring(stats, 0).long,
            "area_jump": stats.digit + 2,
            **({} if stats.world_dice is None else {"world": stats.world_dice}),
        }

    def travel(self, party: Party, journey: Trek) -> None:
        if self.named("scale", journey.scale or "world", ("world", "area")) == "area":
            self._explore(party, journey)
            return
        hour = self._planned(party, journey)
        for passed in range(journey.periods):
            if spent := next((m for m in party.movers if self._range(party, m, hour) == 0), None):
                if passed:
                    party.emit(JourneyCutShort(spent.id, journey.periods - passed, "endurance"))
                    break
                left = party.pool(spent, "endurance")
                message = (
                    f"{spent.id} has {left} Endurance, too little to begin '{hour.ability or hour.name}'."
                )
                raise unavailable(
                    message, "A block of miles that cannot be paid for is not begun.", left=left
                )
            self._spend(party, hour)
        party.restore(self.restored_hourly)
        if hour.activity.risk and (journey.check or journey.success is not None):
            party.attempt("agility", hour.activity.risk, journey.success)

    def period(self, journey: Journey) -> int:
        """An area map counts in Adventure Actions, whose pool bounds them."""
        return HOUR * (self.named("scale", journey.scale or "world", ("world", "area")) == "world")

    def _explore(self, party: Party, journey: Trek) -> None:
        """On an area map, each thing done takes an Adventure Action from everyone."""
        takes_only(journey, "an area map", "periods", "activity", "distance")
        listed = [name for name, action in self.rules.actions.items() if action.kind == "area"]
        activity = self.named("activity", journey.activity or "move", ("move", "jump", *listed))
        feet = journey.distance or 0
        if activity == "jump":
            most = journey.periods * min(member.stats.digit + 2 for member in party.movers)
            if (feet := feet or most) > most:
                raise Refused("too_far", f"The party can jump {most} ft, not {feet:g}.", None, feet, most)
        for member in party.movers:
            if journey.periods > (left := party.pool(member, _ACTIONS)):
                message = f"{member.id} needs {journey.periods} Adventure Actions, and has {left} this hour."
                rule = "Each thing done on an area map takes an Adventure Action."
                raise unavailable(message, rule, needed=journey.periods, left=left)
            party.gain(member, _ACTIONS, -journey.periods, activity)
        slowest = min(member.full[_ACTIONS] for member in party.movers)
        party.go("area", feet, "ft", journey.periods * HOUR / slowest, activity=activity)

    def _planned(self, party: Party, journey: Trek) -> _Hour:
        rules, word, ability = self.rules, journey.activity or "walk", journey.ability
        if keyword(word) == "sprint":
            message = f"Nobody can sprint on the world map. Valid: {', '.join(rules.activities)}."
            raise unavailable(
                message, "Sprint is the one movement ability that the world map does not allow."
            )
        if keyword(word) in rules.racial.keys() - rules.activities.keys():
            word, ability = "walk", word
        name = self.named("activity", word, rules.activities)
        activity = rules.activities[name]
        applies = {
            "current": activity.swims or name == "wading",
            "surface": activity.climbs,
            "downhill": activity.runs,
            **dict.fromkeys(("check", "success"), bool(activity.risk)),
        }
        takes_only(journey, f"'{name}'", "periods", "activity", "ability", *filter(applies.get, applies))
        current = self.named("current", journey.current or "across", ("with", "against", "across"))
        factors = {
            f"for {name.replace('_', ' ')}": activity.factor,
            f"{current} the current": activity.currents.get(current, 1),
        }
        surface = journey.surface and self.named("surface", journey.surface, _SURFACES)
        for member in party.movers:
            self._check(member, activity, surface)
        if ability:
            ability = self.named("racial ability", ability, rules.racial)
            if not any(self.has_ability(member.stats, ability) for member in party.members):
                raise unavailable(
                    f"Nobody in the party has the ability '{ability}'.",
                    "A racial ability is for those who have it.",
                )
        return _Hour(
            name, activity, factors | {"downhill": rules.downhill if journey.downhill else 1}, ability
        )

    def _check(self, member: Member, activity: Activity, surface: str | None) -> None:
        stats: NorOvaStats = member.stats
        if stats.world_dice is None:
            raise Refused("invalid", f"{member.id} has no `world_dice` among its stats.")
        if surface and surface not in map(keyword, stats.specializations):
            raise unavailable(
                f"{member.id} lacks the climbing specialization '{surface}'.",
                "A climb on a named surface needs that specialization.",
            )
        if activity.swims and not self._may_swim(stats):
            raise unavailable(
                f"{member.id} is in armour, and lacks '{_ARMOURED_SWIMMING}'.",
                "Swimming in armour needs its own ability.",
            )

    def _racial(self, member: Member, hour: _Hour) -> Racial:
        used = hour.ability and self.has_ability(member.stats, hour.ability)
        return self.rules.racial[hour.ability] if hour.ability and used else Racial()

    def _range(self, party: Party, member: Member, hour: _Hour) -> int:
        """The most miles that a member can pay for this hour."""
        activity = hour.activity
        if (endurance := party.pool(member, "endurance") - self._racial(member, hour).endurance) < 0:
            return 0
        if not activity.endurance:
            return limits.AMOUNT
        return _paid_ahead(party, member, hour) + endurance // activity.endurance * activity.block

    def _rate(self, party: Party, member: Member, hour: _Hour) -> Sum:
        """A member's miles this hour, before they are rounded up."""
        activity, racial, dice = hour.activity, self._racial(member, hour), str(member.stats.world_dice)
        rolls = bool(parse_dice(dice).number)
        if activity.flat is not None:
            rate = Sum(activity.flat)
        else:
            rate = Sum(party.roll(member.id, dice, "world").total, "rolled" if rolls else "an hour")
        if activity.runs and rolls:
            rate.plus(party.roll(member.id, dice, "run").total, "for running")
        elif activity.runs:
            rate.times(self.rules.flat_run, "for running")
        for label, factor in hour.factors.items():
            rate.times(factor, label)
        rate.times(racial.factor, "for the ability").plus(racial.miles, "for the ability").at_least(0)
        return rate.at_most(self._range(party, member, hour), "that Endurance pays for")

    def _spend(self, party: Party, hour: _Hour) -> None:
        activity, members = hour.activity, party.movers
        slowest = min((self._rate(party, member, hour) for member in members), key=lambda rate: rate.value)
        miles, ahead = ceil(slowest.value), [_paid_ahead(party, member, hour) for member in members]
        party.go("world", miles, "mi", HOUR, activity=hour.name, means=hour.ability, working=slowest.working)
        for member, paid in zip(members, ahead, strict=True):
            blocks = ceil(max(0, miles - paid) / activity.block)
            price = blocks * activity.endurance + self._racial(member, hour).endurance
            unused = paid + blocks * activity.block - miles if activity.endurance else 0
            party.gain(member, "endurance", -price, hour.name)
            party.gain(member, "block_left", unused - party.pool(member, "block_left"), hour.name)


def _paid_ahead(party: Party, member: Member, hour: _Hour) -> int:
    return party.pool(member, "block_left") if party.status(member).activity == hour.name else 0
