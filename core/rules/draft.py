"""What rules work on: a `Context` to read a game, and a `Draft` to change one."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, get_type_hints

from msgspec import Struct, json

from ...events import Damaged, Event, Number, OpenMove, Plan, Rolled, Square, limits
from ..commands import Command
from ..dice import parse_dice, seeded_face
from ..errors import Refused, no_such
from ..rulebooks.base import Rulebook
from ..space.step import Steps
from ..state.evolve import EFFECTS
from ..state.model import State
from ..sums import working_of
from .profile import Profile


class Context(Struct, gc=False):
    """A state, its rulebook, and a count of the work done for one request. The state is only read."""

    state: State
    book: Rulebook
    parent: "Context | None" = None
    """The context whose count this one adds to, if not its own."""
    auditing: bool = False
    work_done: int = 0

    def profile(self, who: str) -> Profile:
        """It also refuses an id that names nobody."""
        roster = self.state.creatures
        profile: Profile | None = roster.profiles.get(who)
        if profile is None:
            if who not in roster:
                raise Refused("invalid", no_such("creature", who, roster))
            self.cached_work(5 + len(roster) // 8)
            profile = roster.profiles[who] = Profile(self.book, self.state, roster[who])
        return profile

    def steps(self, who: str, mode: str | None = None) -> Steps:
        """A creature's steps with no others in the way, in its present mode unless another is given."""
        status, move = self.state.status[who], self.state.moves.get(who)
        profile = self.profile(who)
        gait = profile.gaits[mode or status.mode, status.posture, move.action if move else ""]
        return profile.board(self.state).derived[Steps, gait]

    def left(self, move: OpenMove | None) -> Number:
        left = move.grant - self.book.metric.distance(move.spent) if move else 0
        return 0 if left <= 0 else left if type(left) is int else round(left, 6)

    def work(self, squares: int) -> None:
        """Count work against the request's limit, in units of a square searched on foot."""
        counter = self.parent or self
        counter.work_done += squares
        if counter.work_done > limits.SEARCH_SQUARES:
            raise Refused("limit", f"This is more work than searching {limits.SEARCH_SQUARES:,} squares.")

    def cached_work(self, squares: int) -> None:
        """Count work whose result is cached. Audit counts none, since play may have found it already done."""
        if not (self.parent or self).auditing:
            self.work(squares)

    def branch(self) -> "Draft":
        """A copy to try something on. Its dice are not the game's."""
        self.work(1 + len(self.state.at) // 100)
        return Draft(self.state.copy(), self.book, self.parent or self)


class Extender(Protocol):
    """The part that a game's extensions take in deciding one command."""

    stopped: bool
    """Whether the rest of a batch is dropped."""

    def anew(self) -> "Extender":
        """For a trial of the same command."""

    def as_declared(self, command: Command) -> Command:
        """A `Custom` command as its extension's own struct; any other as it is."""

    def apply(self, built_in: "Rule", draft: "Draft", command: Command) -> None:
        """Run the vetoes of a command, and then its extension's rule or else the `built_in` one."""

    def answer(self, draft: "Draft") -> None:
        """Answer the events that are new."""


class Draft(Context):
    """A command being decided. Its state is a private copy that only `emit` changes; a refusal drops it."""

    seed: str | None = None
    """Without one, as in a preview, every die shows its average."""
    rolls: tuple[int, ...] = ()
    """The host's own dice that are still unused."""
    events: list[Event] = []
    routes: list[Plan] | None = None
    """In an audit, the recorded routes, which are used in place of the referee's own tie-breaks."""
    declined: list[tuple[str, Square]] | None = None
    """In a preview, a walk waits for nobody. It lists here each foe that it provokes, and where."""
    savepoint: tuple[State, int] | None = None
    """The last point at which a command of several parts could end."""
    extensions: Extender | None = None
    earlier_rolls: list[Rolled] | None = None
    """In an amendment, what the command rolled before. The same roll comes out the same again."""

    def emit(self, event: Event) -> None:
        state = self.state
        state.phase, effect = EFFECTS[state.phase][type(event)]
        effect(state, event)
        self.events.append(event)

    def save(self) -> tuple[State, int]:
        """The draft as it now is, for `rewind`."""
        return self.state.copy(), len(self.events)

    def rewind(self, state: State, emitted: int) -> None:
        for field in State.__struct_fields__:
            setattr(self.state, field, getattr(state, field))
        del self.events[emitted:]

    def roll(self, who: str | None, notation: str, cause: str, *, secret: bool = False) -> Rolled:
        number, sides, bonus = parse_dice(notation)
        supplied, self.rolls = self.rolls[:number], self.rolls[number:]
        if wrong := [rolled for rolled in supplied if rolled > sides]:
            raise Refused("invalid", f"A d{sides} cannot roll {wrong[0]}.")
        self.work(1 + number // 3)
        faces, given = supplied + self.seeded(who, notation, cause)[len(supplied) :], len(supplied)
        for n, earlier in enumerate(self.earlier_rolls or ()):
            if (earlier.who, earlier.dice, earlier.cause) == (who, notation, cause):
                faces, given = earlier.faces, earlier.supplied
                del self.earlier_rolls[n]  # type: ignore[union-attr]
                break
        event = Rolled(who, notation, faces, sum(faces) + bonus, cause, given, secret)
        if faces:
            self.emit(event)
        return event

    def seeded(self, who: str | None, notation: str, cause: str) -> tuple[int, ...]:
        """The game's next dice. They depend on the roll, so that after an undo no other roll shares them."""
        state, (number, sides, _), roll = self.state, parse_dice(notation), ""
        if self.seed is None:
            return tuple((sides + 1 + (state.rolled + n) % 2) // 2 for n in range(number))
        if state.edition.format > 1:
            roll = ":" + json.encode((who, cause, sides, who and state.at[who], state.round)).decode()
        return tuple(seeded_face(self.seed, f"{state.rolled + n}{roll}", sides) for n in range(number))

    def hurt(self, who: str, amount: int, cause: str, kind: str | None = None) -> None:
        kind = kind or self.book.rules.damage_kind
        if amount > 0:
            taken = self.book.damage(amount, kind, self.state.status[who])
            self.emit(Damaged(who, int(taken), kind, cause, working=working_of(taken)))


Rule = Callable[[Draft, Any], None]
R = TypeVar("R", bound=Rule)
RULE_FOR: dict[type[Command], Rule] = {}


def rule(function: R) -> R:
    """Make a function the rule for the command that its annotation names, and for that one's subclasses."""
    RULE_FOR[get_type_hints(function)["command"]] = function
    return function
