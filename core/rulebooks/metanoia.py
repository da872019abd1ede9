"""Metanoia Engine."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

from ...events import Amount, Damaged, Distance, Mode, Name, Number, ParadoxCaused, Sheet, Voyage, limits
from ..commands import HOST_ONLY, BetweenMoves, Figure, Journey, Signed
from ..errors import Refused, unavailable
from ..parsing import keyword
from ..state.model import Status
from ..sums import Sum, tidy, working_of
from .base import Rulebook
from .bodies import Stats
from .options import Action, Data, Factor, Rules, Scale
from .party import Member, Party, takes_only

_HOME = {"place": "earth", "era": "present", "dimension": "home"}
_JUMPS = "jumps_left"
_VEHICLE = "vehicle"


class JumpDrive(Data):
    charge: Amount = 0
    transit: Amount = 0
    """Both in seconds."""
    jumps: Amount | None = None
    """How many it makes between repairs, if it wears out."""


class MetanoiaStats(Stats):
    combat_movement: Distance | None = None
    speed_modifier: Annotated[int, Meta(ge=-limits.SPEED, le=limits.SPEED)] = 0
    """What abilities and effects add to each rating."""
    unfloored: bool = False
    """The effect says that it can take a rating below 1."""
    tunnels: bool = False
    breathes_underground: bool = False
    vehicle: Annotated[float, Meta(ge=0, le=100 * limits.SPEED)] = 0.0
    """Its vehicle's planetary speed."""
    ship_in_orbit: bool = False
    jump_drive: JumpDrive | None = None
    coordinates: tuple[Name, ...] = ()
    time_charge: Amount | None = None
    time_training: bool = True
    hit_points: Amount | None = None


class Trip(Journey):
    to: Name | Signed | None = None
    speed: Annotated[Figure | None, HOST_ONLY] = None
    distance: Annotated[Figure | None, HOST_ONLY] = None


class Paradox(BetweenMoves, tag="paradox"):
    who: Name
    survives: bool | None = None


class Repair(BetweenMoves, tag="repair"):
    """Mend a creature's Jump Drive."""

    who: Name


class MetanoiaRules(Rules):
    vehicle_divisors: dict[Name, Factor] = {}
    places: dict[Name, Figure] = {}
    """Gigametres from Earth."""
    seconds_per_gigametre: Figure = 3.34
    charging_damage: Factor = 4
    paradox_damage: Amount = 1000
    paradox: Literal["percent", "flat", "times"] = "percent"
    """The damage is d% of `paradox_damage`, all of it, or d% times it."""


class Metanoia(Rulebook):
    name = "metanoia"
    title = "Metanoia Engine"
    stats = MetanoiaStats
    journey = Trip
    commands = {
        Paradox: lambda book, party, command: book.paradox(party, command.survives),
        Repair: lambda book, party, command: book.repair(party),
    }
    rules: MetanoiaRules = MetanoiaRules(
        turn={"time_points": 5},
        any_time=True,
        actions={
            "move": Action(speeds=1, costs={"time_points": 1}),
            "drive": Action(
                speeds=1,
                costs={"time_points": 1},
                switches=False,
                kind=_VEHICLE,
                only_mode="walk",
                fords=0.5,
                verb="drives",
            ),
            "other": Action(costs={"time_points": 1}, interposes=True),
        },
        switch="keep",
        currents="against",
        slides=True,
        provoke="leave_reach",
        teleport_traps=True,
        teleport_sight=True,
        scales={"local": Scale(10, "m", 3600), "planetary": Scale(100, "km", 3600)},
        vehicle_divisors={"combat": 100, "local": 10, "planetary": 1},
        places={
            "mercury": 77,
            "venus": 25,
            "lua": 10,
            "mars": 70,
            "jupiter": 778,
            "saturn": 1200,
            "uranus": 2810.4,
            "neptune": 4379.2,
            "pluto": 4280,
            "neon_city": 5840,
        },
        aliases={
            **dict.fromkeys(("moon", "lua_moon", "lua_(moon)"), "lua"),
            **dict.fromkeys(("walk", "run", "running", "foot"), "walking"),
            **dict.fromkeys(("ship", "spaceship"), "engine"),
            "combat": "combat_movement",
            "vehicle_speed": _VEHICLE,
            "tunnel": "tunnels",
            "time_travel": "time",
            **dict.fromkeys(("dimensions", "plane"), "dimension"),
        },
    )
    rulings = (
        "[game] A move takes 1 of the round's 5 Time Points. Leaving an enemy's reach provokes.",
        "A round's metres, on anyone's turn, are at most Combat Movement: the walking rating unless given.",
        "[game] On slippery terrain each metre carries 2, and turning asks for a Balance check.",
        "[house] The free square of a slide provokes nothing. A failed Balance check ends the move.",
        "A jump or teleport skips what lies between, and springs the trap at its end.",
        "A leap may end in any free square. The creature then takes a mode that holds it there, or falls.",
        "A vehicle drives on the ground, at least 1 m a round, and lends its speed to no other type.",
        "Travel in time, or between dimensions, needs a time machine. It arrives where it began.",
        "Creatures in different places, eras or dimensions neither block, threaten nor push each other.",
        "Every teleport needs sight of its destination (`teleport_sight`).",
        "Local and Planetary Movement use the printed factors and units.",
        "Space travel takes 3.34 s/Gm. The printed times for Mercury, Venus and Neptune are misprints.",
        "[option] A paradox deals d% of 1,000 Void damage.",
    )

    def speeds(self, sheet: Sheet, stats: MetanoiaStats) -> dict[Mode, int]:
        """A rating of 0 takes a special type away, but leaves a metre of walking."""
        ratings = {
            mode: max(0 if stats.unfloored else 1, speed + stats.speed_modifier)
            for mode, speed in sheet.speeds.items()
            if speed or mode == "walk"
        }
        return {mode: rating for mode, rating in ratings.items() if rating}

    def pools(self, sheet: Sheet, stats: MetanoiaStats) -> dict[str, int]:
        jumps = stats.jump_drive.jumps if stats.jump_drive else None
        return {} if jumps is None else {_JUMPS: jumps}

    def _combat(self, stats: MetanoiaStats, speeds: dict[Mode, int]) -> int:
        if stats.combat_movement is not None:
            return stats.combat_movement
        return speeds.get("walk") or max(speeds.values(), default=0)

    def _driving(self, vehicle: float, scale: str) -> Number:
        return tidy(vehicle / self.rules.vehicle_divisors.get(scale, 1))

    def _left(self, action: Action, status: Status, stats: MetanoiaStats, speeds: dict[Mode, int]) -> int:
        """What this round's Combat Movement still allows, on foot or by vehicle."""
        driving = action.kind == _VEHICLE
        combat = max(1, self._driving(stats.vehicle, "combat")) if driving else self._combat(stats, speeds)
        return max(0, int(combat - status.covered))

    def grant(
        self, action: Action, distance: int, status: Status, stats: MetanoiaStats, speeds: dict[Mode, int]
    ) -> int:
        left = self._left(action, status, stats, speeds)
        if action.kind == _VEHICLE:
            speed = Sum(stats.vehicle, "vehicle speed").over(self.rules.vehicle_divisors.get("combat", 1))
            return speed.at_least(1).minus(status.covered, "covered this round").at_least(0).whole()
        return (
            distance
            if distance <= left
            else Sum(distance, "rating").at_most(left, "of Combat Movement").whole()
        )

    def objection(
        self, name: str, status: Status, stats: MetanoiaStats, speeds: dict[Mode, int]
    ) -> str | None:
        action = self.rules.actions[name]
        if not action.speeds:
            return None
        if status.voyage and status.voyage.through_time:
            return "it must stay where its time travel is charging"
        if action.kind == _VEHICLE and not stats.vehicle:
            return "it has no vehicle"
        spent = (
            "its vehicle has gone as far as it can this round"
            if action.kind == _VEHICLE
            else "this round's Combat Movement is spent"
        )
        return None if self._left(action, status, stats, speeds) else spent

    def tunnels(self, stats: MetanoiaStats) -> bool:
        return stats.tunnels

    def holds_breath(self, stats: MetanoiaStats) -> bool:
        return not stats.breathes_underground

    def damage(self, amount: int, kind: str, status: Status) -> int:
        if not (status.voyage and status.voyage.through_time):
            return amount
        return Sum(amount).times(self.rules.charging_damage, "while the time machine charges").whole()

    def rates(self, stats: MetanoiaStats, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        rules, combat = self.rules, self._combat(stats, speeds)
        rates = super().rates(stats, speeds) | {"combat": combat}
        for name, scale in rules.scales.items():
            rates[name] = tidy(combat * scale.factor)
        for name in rules.vehicle_divisors if stats.vehicle else ():
            rates[f"vehicle_{name}"] = self._driving(stats.vehicle, name)
        return rates

    def journeys(self, stats: Sequence[MetanoiaStats]) -> Iterable[dict[str, Any]]:
        yield from (
            {"scale": scale, "means": means} for scale in self.rules.scales for means in (None, _VEHICLE)
        )
        yield from ({"scale": "space", "to": place} for place in (*self.rules.places, _HOME["place"]))
        known = dict.fromkeys(place for own in stats for place in own.coordinates)
        yield from ({"scale": "space", "means": "jump_drive", "to": place} for place in known)

    def locale(self, whereabouts: dict[str, str]) -> object:
        return [self.rules.aliases.get(key := keyword(name), key) for name in (_HOME | whereabouts).values()]

    def travel_speed(self, member: Member, mode: Mode | None) -> int:
        return member.speed(mode) if mode else self._combat(member.stats, member.speeds)

    def travel(self, party: Party, journey: Trip) -> None:
        scale = self.named("scale", journey.scale, (*self.rules.scales, "space", "time", "dimension"))
        if scale in ("time", "dimension"):
            self._by_time_machine(party, journey, scale)
        elif scale == "space":
            self._through_space(party, journey)
        else:
            self._overland(party, journey, scale)

    def _overland(self, party: Party, journey: Trip, scale: str) -> None:
        stats = [member.stats for member in party.members]
        usual = "walking" if journey.speed is None else _VEHICLE
        means = self.named("means of travel", journey.means or usual, ("walking", _VEHICLE, "warp"))
        unit, seconds = self.rules.scales[scale].unit, self.rules.scales[scale].seconds
        if means == "walking":
            self.plain_travel(party, journey, scale, "means")
        elif means == _VEHICLE:
            takes_only(journey, "a vehicle", "periods", "means", "speed")
            if not (speed := journey.speed or max(own.vehicle for own in stats)):
                raise unavailable(
                    "Nobody has a `vehicle`, and no `speed` is given.", "Driving needs a vehicle."
                )
            distance = (
                Sum(speed, "vehicle speed")
                .over(self.rules.vehicle_divisors.get(scale, 1))
                .times(journey.periods, "periods")
            )
            party.go(scale, distance, unit, seconds * journey.periods, means=means)
        else:
            takes_only(journey, "a warp", "means", "to", "distance")
            if not any(own.ship_in_orbit for own in stats):
                raise unavailable(
                    "Nobody has a `ship_in_orbit` to warp by.", "A warp goes by way of a ship in low orbit."
                )
            party.go(scale, journey.distance or 0, unit, 0, means=means, to=_destination(journey))
            party.arrive(place=_destination(journey))

    def _through_space(self, party: Party, journey: Trip) -> None:
        takes_only(journey, "space travel", "means", "to", "distance")
        rules, to = self.rules, keyword(_destination(journey))
        means = self.named("means of travel", journey.means or "engine", ("engine", "jump_drive"))
        if means == "engine" and journey.distance is None:
            to = self.named("place", to, (*rules.places, _HOME["place"]))
        to = rules.aliases.get(to, to)
        here = party.status(party.members[0]).whereabouts.get("place", _HOME["place"])
        listed = rules.places.get(here if to == _HOME["place"] else to)
        distance = listed if journey.distance is None else journey.distance
        if means == "jump_drive":
            party.embark(self._jump(party, to, distance or 0))
            return
        if distance is None:
            raise Refused("invalid", f"The table has no way from {here} to {to}: give its `distance`.")
        party.go("space", distance, "Gm", distance * rules.seconds_per_gigametre, means=means, to=to)
        party.arrive(place=to)

    def _jump(self, party: Party, to: str, distance: Number) -> Voyage:
        if not (owners := [member for member in party.members if member.stats.jump_drive]):
            raise unavailable("Nobody in the party has a `jump_drive`.", "A jump needs a Jump Drive.")
        owner = next((m for m in owners if _JUMPS not in m.full or party.status(m).pools.get(_JUMPS)), None)
        if owner is None:
            raise unavailable(
                f"{owners[0].id}'s Jump Drive needs repair.",
                "A Jump Drive makes only so many jumps between repairs.",
            )
        known = [keyword(place) for member in party.members for place in member.stats.coordinates]
        known = sorted({self.rules.aliases.get(place, place) for place in known})
        if to not in known:
            message = f"Nobody knows the coordinates of '{to}'. Known: {', '.join(known) or 'none'}."
            raise Refused("unknown_coordinates", message)
        party.gain(owner, _JUMPS, -(_JUMPS in owner.full), "jump_drive")
        drive = owner.stats.jump_drive
        seconds, conditions = drive.charge + drive.transit, ("weapons_off", "shields_off")
        return Voyage("space", "jump_drive", to, seconds, 0, tidy(distance), "Gm", conditions)

    def repair(self, party: Party) -> None:
        (owner,) = party.members
        if _JUMPS not in owner.full:
            raise unavailable(
                f"{owner.id} has no `jump_drive` that counts its `jumps`.",
                "Only a drive that wears is repaired.",
            )
        party.gain(owner, _JUMPS, owner.full[_JUMPS] - party.status(owner).pools.get(_JUMPS, 0), "repair")

    def _by_time_machine(self, party: Party, journey: Trip, scale: str) -> None:
        takes_only(journey, "travel by time machine", "to")
        if not (charges := {member.stats.time_charge for member in party.members} - {None}):
            message = "Nobody in the party has a time machine, which is the stat `time_charge`."
            raise unavailable(message, "Travel in time, or between dimensions, needs a time machine.")
        for member in party.members:
            if not member.stats.time_training:
                raise unavailable(
                    f"{member.id} lacks the training to use a time machine.",
                    "A time machine takes only the trained.",
                )
        to = _destination(journey)
        party.embark(
            Voyage(scale, "time_machine", to, min(charges), conditions=("charging",), through_time=True)
        )

    def arrive(self, party: Party, voyage: Voyage) -> None:
        party.arrive(**{{"time": "era", "dimension": "dimension"}.get(voyage.scale, "place"): voyage.to})

    def paradox(self, party: Party, survives: bool | None) -> None:
        (member,), rules = party.members, self.rules
        party.emit(ParadoxCaused(member.id))
        harm = Sum(rules.paradox_damage)
        if rules.paradox != "flat":
            harm.times(party.roll(member.id, "d%", "paradox").total, "rolled")
        amount = self.damage(
            harm.over(100 if rules.paradox == "percent" else 1).whole(), "void", party.status(member)
        )
        party.emit(Damaged(member.id, int(amount), "void", "paradox", True, working_of(amount)))
        if survives is None:
            hit_points = member.stats.hit_points
            survives = hit_points is None or party.status(member).damage < hit_points
        if survives:
            voyage = party.status(member).voyage
            party.arrive(era=_HOME["era"])
            if voyage and not voyage.through_time:  # An arrival ends any voyage.
                party.embark(voyage)


def _destination(journey: Trip) -> str:
    if journey.to is None:
        raise Refused("invalid", "Say with `to` where the party goes.")
    return str(journey.to)
