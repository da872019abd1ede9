"""What can be done to a party: its legs, pools, rests, voyages and checks."""

from collections.abc import Iterable, Sequence
from typing import Any

from ....events import (
    Event,
    Number,
    PoolChanged,
    Rolled,
    Ruled,
    Ruling,
    RulingRequested,
    TurnResumed,
    journeys,
)
from ...errors import Refused
from ...rulebooks.party import Member
from ...space.geometry import tidy
from ...state.model import Status
from ..draft import Draft


class Travellers:
    """A party in a draft. It is the `Party` that a book's hooks are given."""

    def __init__(self, draft: Draft, members: Sequence[Member]) -> None:
        self.members, self._draft = members, draft

    def emit(self, event: Event) -> None:
        self._draft.work(1)
        self._draft.emit(event)

    def roll(self, who: str, notation: str, cause: str) -> Rolled:
        return self._draft.roll(who, notation, cause)

    def status(self, member: Member) -> Status:
        return self._draft.state.status[member.id]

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
        leader = min(ids, key=lambda who: self._draft.state.creatures[who].hidden)
        self.emit(
            journeys.Travelled(leader, ids, scale, tidy(distance), unit, seconds and tidy(seconds), **how)
        )

    def arrive(self, **whereabouts: Any) -> None:
        for member in self.members:
            self.emit(journeys.Arrived(member.id, **whereabouts))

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
            Travellers(self._draft, members)._disembark(voyage)

    def _disembark(self, voyage: journeys.Voyage) -> None:
        self.go(voyage.scale, voyage.distance, voyage.unit, voyage.seconds, means=voyage.means, to=voyage.to)
        self._draft.book.arrive(self, voyage)

    def attempt(self, skill: str, risk: str, success: bool | None) -> None:
        """Ask the host how each member's check goes, unless it has already said."""
        state = self._draft.state
        if state.phase != "ready" or any(state.creatures[member.id].hidden for member in self.members):
            raise Refused("invalid", f"A check of {skill} needs a party that is in sight and owes no upkeep.")
        for member in self.members:
            self.emit(RulingRequested(member.id, Ruling(member.id, skill, risk=risk)))
            if success is not None:
                self.emit(Ruled(member.id, skill, success))
                self.emit(TurnResumed(state.actor))
            if success is False:
                self.emit(journeys.Afflicted(member.id, risk))
