"""What an extension's method is handed: the game in the middle of a commit, with the host's rights."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...events import Event, Extended, Narrated, limits
from ..commands import Command, Redo, Undo
from ..errors import Refused, no_such
from ..log.history import Moment
from ..questions.answers import Creatures, CreatureState, Situation
from ..rulebooks.catalogue import Amend
from ..rules.decide import decide_part
from ..rules.draft import Context, Draft
from ..state.model import State
from .extension import Handler
from .lines import uncounted
from .position import Position
from .validation import validated

if TYPE_CHECKING:
    from .extending import Extending


class _NoSuchCreature(Refused, KeyError):
    """A seat that names a hidden creature must be refused just as if there were none."""


class _Creatures(Creatures):
    def __getitem__(self, who: str) -> CreatureState:
        if who not in (roster := self.game.state.creatures):
            raise _NoSuchCreature("invalid", no_such("creature", who, roster))
        return super().__getitem__(who)


class Host(Position):
    """Each question is answered as the game stands after all that has been done so far."""

    __slots__ = ("_about", "_basis", "_before", "_draft", "_extending", "_handler", "_has_acted")

    def __init__(self, extending: "Extending", draft: Draft, handler: Handler, subject: object) -> None:
        self._extending, self._basis, self._draft = extending, extending.basis, draft
        self._handler, self._before, self._has_acted = handler, draft.state.creatures, False
        self._about = subject

    def _now(self) -> Moment:
        return self._extending.version, self._draft.state.copy()

    def _context(self, state: State | None = None) -> Context:
        draft = self._draft
        draft.work(3)
        return Context(state or draft.state.copy(), draft.book, draft.parent or draft)

    @property
    def state(self) -> Situation:
        state = super().state
        return replace(state, creatures=_Creatures(state.creatures.game))  # type: ignore[attr-defined]

    reachable, route = uncounted(Position.reachable), uncounted(Position.route)
    relation, threats = uncounted(Position.relation), uncounted(Position.threats)
    threatened = uncounted(Position.threatened)

    @uncounted
    def submit(self, command: Command) -> tuple[Event, ...]:
        """Give a command as the host, and return its events. One that is refused leaves no trace."""
        draft, extending = self._act(), self._extending
        if isinstance(command, Undo | Redo | Amend):
            raise TypeError("An extension cannot undo, redo or amend")
        saved, rolls, savepoint = draft.save(), draft.rolls, draft.savepoint
        try:
            decide_part(draft, validated(command, self._basis.commands), None)
        except Refused:
            draft.rewind(*saved)
            draft.rolls = rolls
            raise
        finally:
            draft.savepoint = savepoint
        if draft.state.rolled != saved[0].rolled:
            extending.meet_dice(draft)
        return tuple(draft.events[saved[1] :])

    @uncounted
    def roll(
        self, dice: str, who: str | None = None, *, label: str | None = None, secret: bool = False
    ) -> int:
        """Roll the game's dice, such as `2d6+1`, and return the total.

        Without `who`, it is for the creature of the command or event in hand, and as hidden as that.
        """
        draft = self._act()
        if who is not None:
            draft.profile(who)
        elif (who := getattr(self._about, "who", None)) not in draft.state.creatures:
            who, secret = None, secret or bool(who and who in self._before and self._before[who].hidden)
        self._extending.meet_dice(draft)
        return draft.roll(who, dice, str(label or self._handler.name), secret=bool(secret)).total

    @uncounted
    def say(self, text: str, *about: str, secret: bool = False) -> None:
        """Add a line to the narration.

        A seat is told unless the line is `secret`, or about a creature hidden from it: one of `about`, or
        one that the command or event in hand names.
        """
        draft = self._act()
        if not (isinstance(text, str) and 0 < len(text.encode()) <= limits.TEXT):
            raise ValueError(f"A line of narration is text of 1 to {limits.TEXT:,} bytes")
        values = [getattr(self._about, name) for name in getattr(self._about, "__struct_fields__", ())]
        items = (item for value in values for item in (value if isinstance(value, tuple | list) else [value]))
        named = [*about, *(item for item in items if isinstance(item, str))]
        rosters = self._before, draft.state.creatures
        hidden = {who for who in named for sheets in rosters if who in sheets and sheets[who].hidden}
        draft.emit(Narrated(text, bool(secret), tuple(sorted(hidden))))

    def _act(self) -> Draft:
        draft, handler = self._draft, self._handler
        self._extending.count_act(self, handler)
        if not self._has_acted and (mark := Extended(handler.extension)) not in draft.events:
            draft.emit(mark)
        self._has_acted = True
        return draft
