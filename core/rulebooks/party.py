"""A party off the grid, as a book's travel hooks see it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from msgspec.structs import fields

from ...events import Event, Mode, Number, Rolled, Voyage
from ..commands import Command, Journey
from ..errors import Refused
from ..state.model import Status
from ..sums import Sum

HOUR = 3600


class Member(NamedTuple):
    id: str
    stats: Any
    speeds: dict[Mode, int]
    full: dict[str, int]
    """Its lasting pools, as they were at the start."""

    def speed(self, mode: Mode) -> int:
        if mode not in self.speeds:
            modes = ", ".join(self.speeds) or "none"
            raise Refused("mode_unavailable", f"{self.id} cannot {mode}. Its modes: {modes}.")
        return self.speeds[mode]


class Party(Protocol):
    """`rules.travel.party` says what each of these does."""

    members: Sequence[Member]

    @property
    def movers(self) -> Sequence[Member]: ...
    def status(self, member: Member) -> Status: ...
    def pool(self, member: Member, pool: str) -> int: ...
    def emit(self, event: Event) -> None: ...
    def roll(self, who: str, notation: str, cause: str) -> Rolled: ...
    def gain(self, member: Member, pool: str, amount: int, cause: str, reason: str = "") -> None: ...
    def restore(self, pools: Iterable[str]) -> None: ...
    def rest(self, restored: Iterable[str]) -> None: ...
    def go(
        self, scale: str, distance: Number | Sum, unit: str, seconds: Number | None, **how: Any
    ) -> None: ...
    def arrive(self, **whereabouts: Any) -> None: ...
    def embark(self, voyage: Voyage) -> None: ...
    def attempt(self, skill: str, risk: str, success: bool | None) -> None: ...


def takes_only(journey: Journey, what: str, *allowed: str) -> None:
    """Refuse a field that this kind of travel would ignore."""
    for field in fields(journey):
        if (
            field.name not in (*allowed, "party", "scale", *Command.__struct_fields__)
            and getattr(journey, field.name) != field.default
        ):
            raise Refused("invalid", f"`{field.name}` does not apply to {what}. Valid: {', '.join(allowed)}.")
