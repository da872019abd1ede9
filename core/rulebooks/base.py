"""What a rulebook is: data, and a few hooks whose defaults say nothing special."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from math import inf
from typing import Any, ClassVar, Self, get_args

from msgspec import to_builtins
from msgspec.structs import replace

from ...events import EXPLORE, Mode, Number, Sheet, Voyage
from ..commands import Command, Journey
from ..errors import Refused, no_such, unavailable
from ..parsing import keyword, read_as
from ..space.geometry import Metric
from ..space.prices import StepRules
from ..state.model import Status
from ..sums import Sum, tidy
from .bodies import Body, Entry, JumpRange, Stats
from .options import Action, Rules, check, merged
from .party import HOUR, Member, Party, takes_only

EXPLORING = Action(provokes=False)


class Rulebook:
    """Subclass it, name it, and state only what differs."""

    name: ClassVar[str] = "house"
    title = "House rules"
    revision: ClassVar[int] = 3
    """Goes up whenever a command could be decided differently, so that audit knows what it can judge."""
    rulings: ClassVar[tuple[str, ...]] = ()
    stats: ClassVar[type[Stats]] = Stats
    lasting: ClassVar[tuple[str, ...]] = ()
    """Those of its `pools` that actions and rounds may cost."""
    restored_hourly: ClassVar[tuple[str, ...]] = ()
    restored_by_rest: ClassVar[tuple[str, ...]] = ()
    journey: ClassVar[type[Journey]] = Journey
    """The fields that its `travel` takes."""
    commands: ClassVar[dict[type[Command], Callable[[Any, Party, Any], None]]] = {}
    """Commands of its own, each with what it does, given the book and the creatures that it names."""
    rules: Rules = Rules()

    def __init__(self, rules: Rules | None = None) -> None:
        self.rules = rules = rules or self.rules
        self.title = rules.title or self.title
        self.metric = Metric.of(rules.diagonal, rules.square)
        self.step_rules = StepRules(
            self.metric,
            rules.diagonal != "none",
            rules.corners,
            rules.difficulty,
            rules.ascent_difficult,
            rules.descent,
            rules.currents,
            rules.slides,
            rules.flat_difficulty,
            rules.penalties == "add",
        )
        self.actions = rules.actions | {EXPLORE: EXPLORING}
        """Whatever can have opened a move."""
        self.shields = frozenset(name for name, action in rules.actions.items() if action.shields)
        self.prices_creatures = type(self).step_price is not Rulebook.step_price
        self.shares_squares = type(self).may_share is not Rulebook.may_share
        check(rules, self.lasting)

    def amended(self, changes: dict[str, Any], place: str = "options") -> Self:
        """This book with some of its data changed."""
        return type(self)(read_as(merged(to_builtins(self.rules), changes), type(self.rules), place))

    def named(self, kind: str, word: str | None, names: Collection[str]) -> str:
        """The name that a word stands for: itself, its alias, or the only one that begins with it."""
        key = keyword(word or "")
        begun = [name for name in names if name.startswith(f"{key}_")]
        for name in (key, self.rules.aliases.get(key), *(begun if len(begun) == 1 else ())):
            if name is not None and name in names:
                return name
        if word is None:
            raise Refused("invalid", f"Give the {kind}. Valid: {', '.join(names) or 'none'}.")
        raise Refused("invalid", no_such(kind, word, names))

    def has_no(self, what: str) -> Refused:
        return unavailable(f"{self.title} has no {what}.", "A game has only what its rulebook gives it.")

    def read_stats(self, sheet: Sheet) -> Stats:
        own, aliases = self.stats.__struct_fields__, self.rules.aliases
        meant = {key: name for key in sheet.stats if (name := aliases.get(keyword(key))) in own}
        stats = {meant.get(key) or key: value for key, value in sheet.stats.items()}
        return read_as(stats, self.stats, "stats")

    def has_ability(self, stats: Stats, name: str) -> bool:
        return any(name in (key, self.rules.aliases.get(key)) for key in map(keyword, stats.abilities))

    # The hooks

    def speeds(self, sheet: Sheet, stats: Any) -> dict[Mode, int]:
        """The speeds that a creature can use."""
        return {mode: speed for mode, speed in sheet.speeds.items() if speed}

    def pools(self, sheet: Sheet, stats: Any) -> dict[str, int]:
        """What a creature starts with, and does not get back each turn."""
        return {}

    def objection(self, name: str, status: Status, stats: Any, speeds: dict[Mode, int]) -> str | None:
        """Why an action cannot be taken now, if the book has a reason beyond its data."""
        return None

    def grant(
        self, action: Action, distance: int, status: Status, stats: Any, speeds: dict[Mode, int]
    ) -> int:
        """What an action grants, where its data comes to `distance`."""
        return distance

    def may_pass(self, mover: Body, other: Body) -> bool:
        """Whether a mover may go through another creature's square."""
        rules, gap = self.rules, self.rules.pass_size_gap
        if gap is not None and abs(mover.size_class - other.size_class) >= gap:
            return True
        return (rules.pass_allies and not mover.is_hostile_to(other)) or other.is_any(rules.passable, mover)

    def may_share(self, mover: Body, others: tuple[Body, ...]) -> bool:
        """Whether a creature may stay in a square that holds these others."""
        rules, tiny = self.rules, sum(not body.size_class for body in (mover, *others))
        if mover.size_class:
            return rules.tiny_with_larger and tiny == len(others)
        return tiny <= rules.tiny_per_square and (rules.tiny_with_larger or tiny > len(others))

    def step_price(self, entry: Entry) -> int:
        """The ticks for a step into other creatures' square. Less than `entry.price` counts as that."""
        return entry.price

    def may_react(self, stats: Any) -> bool:
        """Whether a creature has a reaction to others' movement at all."""
        return not stats.incapacitated

    def flies(self, body: Body, status: Status, speeds: dict[Mode, int], turn_over: bool) -> bool:
        """Whether a creature can stay in the air. It is asked again as its turn ends."""
        return "fly" in speeds

    def spring(self, stats: Any, run_up: Number) -> JumpRange | None:
        """None where only a Jump speed can jump."""
        if (jumps := self.rules.jumps) is None:
            return None
        share = 1 if run_up >= jumps.run_up else 0.5
        long = jumps.long + jumps.long_per_strength * stats.strength
        high = max(0, jumps.high + jumps.high_per_modifier * ((stats.strength - 10) // 2))
        return JumpRange(tidy(long * share), tidy(high * share), slope=0.25)

    def deepest_water(self, stats: Any) -> float:
        """The deepest water that a creature may step into."""
        return inf

    def tunnels(self, stats: Any) -> bool:
        """Whether a creature's digging leaves a tunnel."""
        return False

    def holds_breath(self, stats: Any) -> bool:
        """Whether a creature must hold its breath in the ground."""
        return False

    def modifier(self, stats: Any, skill: str) -> int:
        return 0

    def check_total(self, party: Party, member: Member, skill: str, die: str, modifier: int) -> int:
        """The total of a member's skill check."""
        return Sum(party.roll(member.id, die, skill).total, "rolled").plus(modifier, "modifier").whole()

    def damage(self, amount: int, kind: str, status: Status) -> int:
        return amount

    def favour(self, target: Status, speeds: dict[Mode, int], supported: bool) -> bool:
        """Whether attacks on a creature have favour because of how it moves."""
        return False

    def rates(self, stats: Any, speeds: dict[Mode, int]) -> dict[str, Number | str]:
        """The figures that the book derives for a creature."""
        walk = speeds.get("walk", 0)
        scaled = {name: tidy(walk * scale.factor) for name, scale in self.rules.scales.items()}
        return {**{str(mode): speed for mode, speed in speeds.items()}, **scaled}

    def travel(self, party: Party, journey: Any) -> None:
        if journey.means and not journey.mode:  # On these scales, the means is a mode of movement.
            journey = replace(journey, mode=self.named("mode", journey.means, get_args(Mode)), means=None)
        self.plain_travel(party, journey, self.named("scale", journey.scale, self.rules.scales))

    def journeys(self, stats: Sequence[Any]) -> Iterable[dict[str, Any]]:
        """The fields of each kind of `travel` that `legal` should try for a party with these stats."""
        return ({"scale": name} for name in self.rules.scales)

    def locale(self, whereabouts: dict[str, str]) -> object:
        """Creatures meet only if this is equal for both."""
        return whereabouts

    def period(self, journey: Journey) -> int:
        """The seconds in one period of a journey."""
        with suppress(Refused):
            return self.rules.scales[self.named("scale", journey.scale, self.rules.scales)].seconds
        return HOUR

    def plain_travel(self, party: Party, journey: Journey, name: str, *also: str) -> None:
        """Travel on one of the book's `scales`, at the slowest member's speed."""
        takes_only(journey, f"travel at {name} scale", "periods", "mode", *also)
        scale = self.rules.scales[name]
        distance = Sum(min(self.travel_speed(m, journey.mode) for m in party.movers), "slowest speed")
        distance.times(scale.factor, "for the scale").times(journey.periods, "periods")
        party.go(name, distance, scale.unit, scale.seconds * journey.periods, means=journey.mode)

    def travel_speed(self, member: Member, mode: Mode | None) -> int:
        return member.speed(mode or "walk")

    def arrive(self, party: Party, voyage: Voyage) -> None:
        """Put a party where its voyage ends."""
        party.arrive(place=voyage.to)
