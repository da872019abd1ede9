"""A party off the grid: what a book's travel rules can read of it, and do to it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ...events import journeys
from ...events.creatures import Mode
from ...events.reactions import Ruled, Ruling, RulingRequested
from ...events.turns import PoolChanged, Rolled, TurnResumed
from ...events.values import Event, Number
from ..commands import Command, Travel
from ..errors import Refused
from ..space.geometry import tidy
from ..state import State, Status

HOUR = 3600

_EVERY_BOOKS = {*Command.__struct_fields__, "party", "scale"}
_UNSAID = Travel(())


class Game(Protocol):
    """The command being decided."""

    state: State

    def emit(self, event: Event) -> None: ...
    def roll(self, who: str, notation: str, cause: str) -> Rolled: ...


class Member(NamedTuple):
    id: str
    stats: Any
    speeds: dict[Mode, int]
    full: dict[str, int]
    """Its lasting pools, as they were at the start."""

    def speed(self, mode: Mode) -> int:
        if mode not in self.speeds:
            modes = ", ".join(self.speeds) or "none"
            raise Refused("mode_unavailable", f"{self.id} has no speed to {mode}. Its modes: {modes}.")
        return self.speeds[mode]


def takes_only(order: Travel, what: str, *fields: str) -> None:
    """Refuse a field that this kind of travel would ignore."""
    for field in Travel.__struct_fields__:
        if (
            field not in _EVERY_BOOKS
            and field not in fields
            and getattr(order, field) != getattr(_UNSAID, field)
        ):
            raise Refused("invalid", f"`{field}` does not apply to {what}. Valid: {', '.join(fields)}.")


class Party:
    def __init__(self, game: Game, members: Sequence[Member]) -> None:
        self.members, self._game = members, game
        self.emit, self.roll = game.emit, game.roll

    def status(self, member: Member) -> Status:
        return self._game.state.status[member.id]

    def pool(self, member: Member, pool: str) -> int:
        return self.status(member).pools[pool]

    def gain(self, member: Member, pool: str, amount: int, cause: str) -> None:
        if amount:
            self.emit(PoolChanged(member.id, pool, amount, cause))

    def restore(self, pools: Iterable[str]) -> None:
        for pool in pools:
            for member in self.members:
                self.gain(member, pool, member.full[pool] - self.pool(member, pool), "restored")

    def rest(self, restored: Iterable[str]) -> None:
        for member in self.members:
            self.emit(journeys.Rested(member.id))
        self.restore(restored)

    def go(self, scale: str, distance: Number, unit: str, seconds: Number | None, **how: Any) -> None:
        """Record one leg. It is told as someone's who is in sight, if anyone is."""
        ids = tuple(member.id for member in self.members)
        leader = min(ids, key=lambda who: self._game.state.creatures[who].hidden)
        self.emit(
            journeys.Travelled(leader, ids, scale, tidy(distance), unit, seconds and tidy(seconds), **how)
        )

    def arrive(self, place: str | None = None, era: str | None = None) -> None:
        for member in self.members:
            self.emit(journeys.Arrived(member.id, place, era))

    def embark(self, voyage: journeys.Voyage) -> None:
        for member in self.members:
            self.emit(journeys.Embarked(member.id, voyage))
        if voyage.seconds == 0:
            self._disembark(voyage)

    def wait(self, seconds: int | None) -> None:
        """Those whose voyage is due arrive. Without `seconds`, all are."""
        due: dict[journeys.Voyage, list[Member]] = {}
        for member in self.members:
            self.emit(journeys.Waited(member.id, seconds))
            voyage = self.status(member).voyage
            if voyage and (
                seconds is None or (voyage.seconds is not None and voyage.waited >= voyage.seconds)
            ):
                due.setdefault(voyage, []).append(member)
        for voyage, members in due.items():
            Party(self._game, members)._disembark(voyage)

    def _disembark(self, voyage: journeys.Voyage) -> None:
        self.go(voyage.scale, voyage.distance, voyage.unit, voyage.seconds, means=voyage.means, to=voyage.to)
        if voyage.through_time:
            self.arrive(era=voyage.to)
        else:
            self.arrive(place=voyage.to)

    def attempt(self, skill: str, risk: str, success: bool | None) -> None:
        """Ask the host how each member's check goes, unless it has already said."""
        state = self._game.state
        if state.phase != "ready" or any(state.creatures[member.id].hidden for member in self.members):
            raise Refused("invalid", f"A check of {skill} needs a party that is in sight and owes no upkeep.")
        for member in self.members:
            self.emit(RulingRequested(member.id, Ruling(member.id, skill, risk=risk)))
            if success is not None:
                self.emit(Ruled(member.id, skill, success))
                self.emit(TurnResumed(state.actor))
            if success is False:
                self.emit(journeys.Afflicted(member.id, risk))
