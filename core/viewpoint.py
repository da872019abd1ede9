"""A game as someone sees it, and the questions that they may ask of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..events import chain
from ..events.creatures import Mode
from ..events.records import Commit
from ..events.values import Column, Event, Number, Place, Plan, Square
from .audit import forgery_as_damage
from .commands import Act, AnyCommand, Command, Move, Recorded, Redo, Undo
from .draft import Draft
from .drawing import svg
from .errors import Refused
from .history import Moment
from .judging import judge
from .questions import changes, forms, legal, preview, reach, relations, spared
from .referee import Referee, vetted
from .reports import Report, report
from .rules.routing import route
from .situation import BoardState, Situation, board_state, situation
from .state import State
from .views import SPECTATOR, view


class Route(Struct, frozen=True):
    path: Plan
    cost: Number
    affordable: bool
    """Whether the open move can pay for it."""


class Permission(Struct, frozen=True):
    allowed: bool
    code: str | None = None
    message: str | None = None

    def __bool__(self) -> bool:
        return self.allowed


class Receipt(Struct, frozen=True):
    version: int
    receipt: str


class Viewpoint:
    """The host's, or a seat's; of the present, or of a past version. Questions take no lock."""

    __slots__ = ("__weakref__", "_cause", "_moment", "_referee", "_seat")

    def __init__(
        self,
        referee: Referee,
        seat: str | None = None,
        moment: Moment | None = None,
        cause: tuple[Commit[Recorded], State] | None = None,
    ) -> None:
        """`cause` is the commit that led to the moment and the state before it, where they are in hand."""
        self._referee, self._seat, self._moment, self._cause = referee, seat, moment, cause

    def _now(self) -> Moment:
        """The version, and as much of its state as may be seen from here."""
        moment = self._moment or self._referee.history.now
        return moment if self._seat is None else (moment[0], view(moment[1], self._seat))

    def _draft(self) -> Draft:
        """Only to be read: its state is the game's own."""
        return Draft(self._now()[1], self._referee.stage.book)

    def _signed(self, command: Command) -> AnyCommand:
        command = vetted(command)
        if self._seat is None:
            return command
        if command.by is not None:
            raise Refused("forbidden", "A seat does not say `by`: its commands are always its own.")
        if self._seat == SPECTATOR:
            raise Refused("forbidden", "A spectator gives no commands.")
        return replace(command, by=self._seat)

    def _tried(self, command: AnyCommand, moment: Moment, payer: Draft | None = None) -> Draft:
        return judge(self._referee.history, moment, self._referee.stage.book, "", command, None, payer)[0]

    def addressed(self, question: forms.Question) -> "Viewpoint":
        """The view in which a question asks to be answered, with its `by` and `version`."""
        if question.by is not None and self._seat is not None:
            raise Refused("forbidden", "A seat does not say `by`: its questions are always its own.")
        asked = (
            self if question.by is None else Viewpoint(self._referee, question.by, self._moment, self._cause)
        )
        return asked if question.version is None else asked.at(question.version)

    def forgery_as_damage(self) -> AbstractContextManager[None]:
        """Within it, whatever a forged log makes go wrong is raised as `DamagedLog`."""
        log, stage = self._referee.history.log, self._referee.stage
        return forgery_as_damage(log.store, log.id, [type(stage.book)] if stage.playable else [])

    @property
    def id(self) -> str:
        return self._referee.history.log.id

    @property
    def version(self) -> int:
        return (self._moment or self._referee.history.now)[0]

    @property
    def state(self) -> Situation:
        version, state = self._now()
        return situation(version, Draft(state, self._referee.stage.book))

    @property
    def board(self) -> BoardState:
        setup = self._referee.stage.setup
        return board_state(setup.title, setup.rulebook, self._draft())

    @property
    def rules(self) -> Any:
        """A copy of the rulebook's data."""
        return deepcopy(self._referee.stage.book.rules)

    def reachable(
        self,
        who: str,
        action: str | None = None,
        *,
        mode: Mode | None = None,
        hold: bool = False,
        target: str | None = None,
        seconds: int | None = None,
        area: Column | None = None,
        switching: bool = False,
        safe: bool = False,
    ) -> Mapping[Square, Number]:
        """Each other square where the open move, or one that `action` would open, could end; and its cost."""
        draft = self._draft()
        if action is not None:
            checked = action in draft.book.rules.actions and draft.book.rules.actions[action].checked
            supposed: Any = vetted(
                Act(who, action, mode, hold, target, seconds, success=checked or None, area=area)
            )
            draft = reach.supposing(draft, supposed)
        elif mode or hold or target or seconds or area:
            raise Refused("invalid", "`mode`, `hold`, `target`, `seconds` and `area` go with an `action`.")
        return reach.reachable(draft, who, switching, safe)

    def route(self, who: str, to: Place, *, switching: bool = False, safe: bool = False) -> Route:
        """The cheapest way, whatever the budget. A `safe` one provokes nobody."""
        asked: Any = vetted(Move(who, to=to))
        return Route(*route(self._draft(), who, asked.to or (), switching=switching, safe=safe))

    def preview(self, command: Command) -> preview.Preview:
        """What a command would do, or its refusal. Nothing is rolled."""
        command = self._signed(command)
        version, before = self._now()
        before = before if command.by is None else view(before, command.by)
        draft = self._tried(command, (version, before))
        if isinstance(command, Undo | Redo):
            before = draft.state = draft.state if command.by is None else view(draft.state, command.by)
        return preview.preview(before, draft, getattr(command, "who", None))

    def relation(self, who: str, target: str) -> relations.Relation:
        return relations.relation(self._draft(), who, target)

    def threatened(self, who: str) -> dict[Square, tuple[str, ...]]:
        """The squares that a creature's enemies threaten, and who threatens each."""
        return relations.threatened(self._draft(), who)

    def rates(self, who: str) -> dict[str, Number | str]:
        """The figures that the rulebook derives for a creature."""
        draft = self._draft()
        profile = draft.profile(who)
        return draft.book.rates(profile.stats, profile.speeds)

    def spared(self) -> list[spared.Spared]:
        """The enemies in reach that got no reaction in the commit that led here, and why."""
        history, version = self._referee.history, self.version
        if not version:
            return []
        commit, before = self._cause or (history.log.commit(version), history.at(version - 1))
        if commit.restores is not None:
            return []
        return spared.spared(Draft(before.copy(), self._referee.stage.book), commit.events, self._seat)

    def receipt(self) -> Receipt:
        """A digest of the log so far, which tells no secret. With it, an audit catches a rewritten log."""
        version, referee = self.version, self._referee
        return Receipt(version, chain.receipt(referee.seed, referee.history.log.hash(version)))

    def differences(self, earlier: "Viewpoint") -> changes.Differences:
        """Which creatures, and whether the board, may have changed since an earlier view."""
        return changes.differences(earlier._now()[1], self._now()[1])

    def step_costs(self, events: Sequence[Event]) -> Iterator[list[Number]]:
        """The cost of each step of each `moved` in the commit that follows this view."""
        return changes.step_costs(self._now()[1], self._referee.stage.book.metric, events)

    def svg(self) -> str:
        """The board and its creatures, drawn."""
        return svg(self.board, self.state)

    _repr_svg_ = svg

    def legal(self, who: str | None = None) -> list[AnyCommand]:
        """The commands that would be accepted now, for one creature or all. Undo and redo come last."""
        moment = self._now()
        draft = Draft(moment[1], self._referee.stage.book)
        if who is not None:
            draft.profile(who)
        offered = list(legal.candidates(draft, who, self._seat))
        if who is None:
            offered += Undo(), Redo()
        allowed = [command for command in offered if self._permission(command, moment, draft)]
        draft.exert(0)  # One that ran out of work was not refused by the rules.
        return allowed

    def can_undo(self, to: Literal["turn"] | None = None) -> Permission:
        return self._permission(Undo(to), self._now())

    def _permission(self, command: Command, moment: Moment, payer: Draft | None = None) -> Permission:
        if payer:
            payer.exert(5 + len(moment[1].at) // 50)
        try:
            self._tried(self._signed(command), moment, payer)
        except Refused as refusal:
            return Permission(False, refusal.code, refusal.message)
        return Permission(True)

    def at(self, version: int) -> "Viewpoint":
        """The game as it was at a version, to be asked any question."""
        return Viewpoint(self._referee, self._seat, (version, self._referee.history.at(self._known(version))))

    def _known(self, version: int) -> int:
        if not 0 <= version <= self.version:
            raise Refused("invalid", f"There is no version {version}: the game is at {self.version}.")
        return version

    def timeline(self, since: int = 0, until: int | None = None) -> Iterator[tuple[Any, "Viewpoint"]]:
        """Each commit after `since` (for a seat, its `Report`), with the game as it left it."""
        last = self.version if until is None else min(until, self.version)
        for commit, before, after in self._referee.history.timeline(self._known(since), last):
            yield (
                self._shown(commit, before, after),
                Viewpoint(self._referee, self._seat, (commit.version, after), (commit, before)),
            )

    def commits(self, since: int = 0, until: int | None = None) -> Iterator[Any]:
        return (commit for commit, _ in self.timeline(since, until))

    def _shown(self, commit: Commit[Recorded], before: State, after: State) -> Commit[Recorded] | Report:
        return (
            commit if self._seat is None else report(self._referee.history, commit, before, after, self._seat)
        )
