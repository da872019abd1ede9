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
from ...state.model import Status
from ...sums import Sum, tidy
from ..draft import Draft
from ..falls import teleport_to
from ..occupancy import is_free, nearest_room, occupants, reveal_on_contact


class Travellers:
    """A party in a draft. It is the `Party` that a book's hooks are given."""

    def __init__(self, draft: Draft, ids: Iterable[str]) -> None:
        profiles, self._draft = map(draft.profile, ids), draft
        self.members: Sequence[Member] = [Member(p.id, p.stats, p.speeds, p.full_pools) for p in profiles]

    @property
    def movers(self) -> Sequence[Member]:
        """Those who can move, and carry the others. It refuses a party with none."""
        if able := [member for member in self.members if self._draft.state.creatures[member.id].can_move]:
            return able
        rule = "Whoever cannot move must be carried on a journey."
        raise Refused("action_unavailable", "Nobody in the party is able to move.", rule=rule)

    def emit(self, event: Event) -> None:
        self._draft.work(1)
        self._draft.emit(event)

    def roll(self, who: str, notation: str, cause: str) -> Rolled:
        return self._draft.roll(who, notation, cause)

    def status(self, member: Member) -> Status:
        return self._draft.state.status[member.id]

    def pool(self, member: Member, pool: str) -> int:
        return self.status(member).pools[pool]

    def gain(self, member: Member, pool: str, amount: int, cause: str, reason: str = "") -> None:
        if amount:
            self.emit(PoolChanged(member.id, pool, int(amount), cause, reason))

    def restore(self, pools: Iterable[str]) -> None:
        for pool in pools:
            for member in self.members:
                self.gain(member, pool, member.full[pool] - self.pool(member, pool), "restored")

    def rest(self, restored: Iterable[str]) -> None:
        for member in self.members:
            self.emit(journeys.Rested(member.id))
        self.restore(restored)

    def go(self, scale: str, distance: Number | Sum, unit: str, seconds: Number | None, **how: Any) -> None:
        """Record one leg. It is told as someone's who is in sight, if anyone is."""
        if isinstance(distance, Sum):
            how["working"] = distance.working
            distance = tidy(distance.value)
        ids = tuple(member.id for member in self.members)
        leader = min(ids, key=lambda who: self._draft.state.creatures[who].hidden)
        self.emit(
            journeys.Travelled(leader, ids, scale, tidy(distance), unit, seconds and tidy(seconds), **how)
        )

    def arrive(self, **whereabouts: Any) -> None:
        """Each member comes out where it set out from, or in the nearest free square."""
        draft, state = self._draft, self._draft.state
        for who in (member.id for member in self.members):
            status = state.status[who]
            to = (status.voyage and status.voyage.through_time and status.embarked_at) or state.at[who]
            self.emit(journeys.Arrived(who, **whereabouts))
            reveal_on_contact(draft, who, occupants(draft, who, to))
            if not is_free(draft, who, to):
                to = nearest_room(draft, who, to)
            if to != state.at[who]:
                teleport_to(draft, who, to)

    def embark(self, voyage: journeys.Voyage) -> None:
        for member in self.members:
            self.emit(journeys.Embarked(member.id, voyage))
        if voyage.seconds == 0:
            self._disembark(voyage)

    def wait(self, seconds: int | None) -> None:
        """Those whose voyage is due arrive. Without `seconds`, all are."""
        due: dict[journeys.Voyage, list[str]] = {}
        for member in self.members:
            self.emit(journeys.Waited(member.id, seconds))
            voyage = self.status(member).voyage
            if voyage and (
                seconds is None or (voyage.seconds is not None and voyage.waited >= voyage.seconds)
            ):
                due.setdefault(voyage, []).append(member.id)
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
