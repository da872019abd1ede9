"""A command being decided: a private state, and the events that have led to it."""

from msgspec import Struct

from ..events import limits
from ..events.creatures import OpenMove
from ..events.turns import Damaged, Rolled
from ..events.values import Event, Number, Plan
from .dice import faces, parse_dice
from .errors import Refused, no_such
from .evolve import STEPS
from .profile import Profile
from .rulebooks.base import Rulebook
from .rules.stepping import Ground, ground_for
from .state import State


class Draft(Struct, gc=False):
    """Rules read `state` and change it only through `emit`. A refusal just drops the draft."""

    state: State
    book: Rulebook
    seed: str = ""
    rolls: tuple[int, ...] = ()
    events: list[Event] = []
    routes: list[Plan] | None = None
    """In an audit, the recorded routes, which are used in place of the referee's own tie-breaks."""
    payer: "Draft | None" = None
    """The draft whose allowance of work this one draws on, if not its own."""
    effort: int = 0
    checkpoint: tuple[State, int] | None = None
    """The last point at which a command of several parts could end, for `rewind`."""

    def emit(self, event: Event) -> None:
        state = self.state
        state.phase, effect = STEPS[state.phase][type(event)]
        effect(state, event)
        self.events.append(event)

    def exert(self, squares: int) -> None:
        """Count work against the one allowance of a request, in units of a square searched on foot."""
        payer = self.payer or self
        payer.effort += squares
        if payer.effort > limits.SEARCH_SQUARES:
            raise Refused("limit", f"This is more work than searching {limits.SEARCH_SQUARES:,} squares.")

    def compile(self, squares: int) -> None:
        """Count work whose result is kept. Audit pays none, since play may have found it already done."""
        if (self.payer or self).routes is None:
            self.exert(squares)

    def branch(self) -> "Draft":
        """A copy to try something on. Its dice are not the game's."""
        self.exert(1 + len(self.state.at) // 100)
        return Draft(self.state.copy(), self.book, payer=self.payer or self)

    def mark(self) -> None:
        self.checkpoint = self.state.copy(), len(self.events)

    def rewind(self, state: State, told: int) -> None:
        """Go back to a copy of the state, taken when so many events had been emitted."""
        for field in State.__struct_fields__:
            setattr(self.state, field, getattr(state, field))
        del self.events[told:]

    def profile(self, who: str) -> Profile:
        roster = self.state.creatures
        profile: Profile | None = roster.profiles.get(who)
        if profile is None:
            if who not in roster:
                raise Refused("invalid", no_such("creature", who, roster))
            profile = roster.profiles[who] = Profile(self.book, roster, roster[who])
        return profile

    def ground(self, who: str, mode: str | None = None) -> Ground:
        """The creature's steps, in its present mode unless another is given."""
        status = self.state.status[who]
        return ground_for(self.state.board, self.profile(who).gaits[mode or status.mode, status.posture])

    def left(self, move: OpenMove) -> Number:
        left = move.grant - self.book.metric.distance(move.spent)
        return 0 if left <= 0 else left if type(left) is int else round(left, 6)

    def roll(self, who: str, notation: str, cause: str) -> Rolled:
        number, sides, bonus = parse_dice(notation)
        supplied, self.rolls = self.rolls[:number], self.rolls[number:]
        if wrong := [rolled for rolled in supplied if rolled > sides]:
            raise Refused("invalid", f"A d{sides} cannot roll {wrong[0]}.")
        self.exert(1 + number // 3)
        shown = supplied + faces(self.seed, self.state, who, cause, sides, range(len(supplied), number))
        event = Rolled(who, notation, shown, sum(shown) + bonus, cause, len(supplied))
        if shown:
            self.emit(event)
        return event

    def hurt(self, who: str, amount: int, cause: str, kind: str | None = None) -> None:
        kind = kind or self.book.rules.damage_kind
        if amount > 0:
            self.emit(Damaged(who, self.book.damage(amount, kind, self.state.status[who]), kind, cause))
