"""A game as someone sees it, and the questions that they may ask of it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Generic, Literal, TypeVar, cast

from msgspec.structs import replace

from ...events import Amended, Event, chain
from ...events.records import Commit
from ..commands import Choice, Command, Move, Redo, Undo
from ..errors import Refused
from ..log.history import Moment
from ..questions import requests
from ..questions.answers import Permission, Receipt
from ..questions.changes import Differences, Transition, differences, transitions
from ..questions.legal import candidates
from ..questions.patches import Operation, patch
from ..questions.preview import Preview, preview
from ..questions.svg import svg
from ..questions.threats import Spared, spared
from ..rulebooks.catalogue import Amend
from ..rules.draft import Context, Draft
from ..state.model import State
from ..state.visibility import SPECTATOR, view
from .audit import forgery_as_damage
from .extending import Extending
from .position import Position
from .referee import Referee
from .reports import Report, report
from .submit import draft_commit
from .validation import validated

C = TypeVar("C", Commit[Command], Report, covariant=True)


class Viewpoint(Position, Generic[C]):
    """The host's, or a seat's; of the present, or of a past version. Questions take no lock.

    The host sees each commit as a `Commit`, and a seat as a `Report`.
    """

    __slots__ = ("__weakref__", "_basis", "_cause", "_last_seen", "_moment", "_referee", "_seat")

    def __init__(
        self,
        referee: Referee,
        seat: str | None = None,
        moment: Moment | None = None,
        cause: tuple[Commit[Command], State] | None = None,
    ) -> None:
        """`cause` is the commit that led to the moment and the state before it, where they are in hand."""
        self._referee, self._seat, self._moment, self._cause = referee, seat, moment, cause
        self._basis = referee.basis
        self._last_seen: tuple[Moment, Moment] | None = None
        """A moment and the seat's view of it, since several questions come between two commits."""

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(
            "A view leads to the whole game, with its secrets. Pickle its `state`, or a `fork()`."
        )

    def _now(self) -> Moment:
        moment = self._moment or self._referee.history.now
        if self._seat is None:
            return moment
        if (last := self._last_seen) is None or last[0] is not moment:
            last = self._last_seen = moment, (moment[0], view(moment[1], self._seat))
        return last[1]

    def _signed(self, command: Command) -> Command:
        command = validated(command, self._referee.commands)
        if self._seat is None:
            return command
        if command.by is not None or command.sender is not None:
            raise Refused(
                "forbidden", "A seat does not say `by` or `sender`: its commands are always its own."
            )
        if self._seat == SPECTATOR:
            raise Refused("forbidden", "A spectator gives no commands.")
        return replace(command, by=self._seat)

    def _tried(self, command: Command, moment: Moment, parent: Context | None = None) -> Draft:
        """An amendment is tried with the game's own dice, as all that it decides again must be."""
        seed = self._referee.seed if type(command) is Amend else None
        declined: Any = [] if type(command) is Move else None  # The rest of a batch must wait for answers.
        return draft_commit(
            self._referee.history, moment, self._basis, seed, command, None, parent, declined
        )[0]

    def _last_commit(self) -> tuple[Context, Sequence[Event], bool]:
        """The true state before the commit that led here, its events, and whether they build on it."""
        history, version = self._referee.history, self.version
        if version == history.log.first:
            return self._context(), (), False
        commit, before = self._cause or (history.log.commit(version), history.at(version - 1))
        return self._context(before), commit.events, commit.restores in (None, version - 1)

    def addressed(self, question: requests.Question) -> "Viewpoint[Any]":
        """The view in which a question asks to be answered, with its `by` and `version`."""
        asked: Viewpoint[Any] = self
        if question.by is not None:
            if self._seat is not None:
                raise Refused("forbidden", "A seat does not say `by`: its questions are always its own.")
            asked = Viewpoint(self._referee, question.by, self._moment, self._cause)
        return asked if question.version is None else asked.at(question.version)

    def forgery_as_damage(self) -> AbstractContextManager[None]:
        """Within it, whatever a forged log makes go wrong is raised as `DamagedLog`."""
        return forgery_as_damage(self._referee.history.log, self._basis)

    @property
    def id(self) -> str:
        return self._referee.history.log.id

    @property
    def version(self) -> int:
        return (self._moment or self._referee.history.now)[0]

    def preview(self, command: Command) -> Preview:
        """What a command would do, or its refusal. Nothing is rolled."""
        command = self._signed(command)
        version, before = self._now()
        before = before if command.by == self._seat else view(before, command.by or "")
        draft = self._tried(command, (version, before))
        if isinstance(command, (Undo, Redo, Amend)):
            draft.events.clear()
            before = draft.state = draft.state if command.by is None else view(draft.state, command.by)
        return preview(before, draft, getattr(command, "who", None))

    def spared(self) -> list[Spared]:
        """The enemies in reach that got no reaction in the commit that led here, and why."""
        before, events, follows = self._last_commit()
        return spared(before, events, self._seat) if follows else []

    def transitions(self) -> list[Transition]:
        """Each event of the commit that led here, with the state just before and just after it."""
        before, events, follows = self._last_commit()
        if follows or not events:
            return list(transitions(before, self.version - 1, events, self._seat))
        earlier = self.at(self.version - 1)
        commit = next(self.commits(earlier.version))
        if commit.events and isinstance(commit.events[0], Amended) and commit.restores is not None:
            amended = self._context(self._referee.history.at(commit.restores))
            return list(transitions(amended, earlier.version, events, self._seat))
        return [Transition(event, earlier.state, self.state, []) for event in commit.events]

    def receipt(self) -> Receipt:
        """A digest of the log so far, which tells no secret. With it, an audit catches a rewritten log."""
        version, referee = self.version, self._referee
        return Receipt(version, chain.receipt(referee.seed, referee.history.log.hash(version)))

    def differences(self, earlier: "Viewpoint[Any]") -> Differences:
        """Which creatures, and whether the board, may have changed since an earlier view."""
        return differences(earlier._now()[1], self._now()[1])

    def patch(self, since: int | None = None) -> list[Operation]:
        """The JSON patch that brings `{"state": …, "board": …}` here from a version, or from `{}`."""
        here = self if self._moment else self.at(self.version)
        return patch(None if since is None else here._back_to(since)._fixed(), here._fixed())

    def _fixed(self) -> "Viewpoint[Any]":
        """What is seen from here, worked out once for several questions about the state."""
        return Viewpoint(self._referee, None, self._now())

    def svg(self) -> str:
        """The board and its creatures, drawn."""
        return svg(self.board, self.state)

    _repr_svg_ = svg

    def legal(self, who: str | None = None) -> list[Command]:
        """The commands that would be accepted now, for one creature or all. Undo and redo come last."""
        moment = self._now()
        game = self._context(moment[1])
        if who is not None:
            game.profile(who)
        offered = list(candidates(game, who, self._seat))
        if self._basis.extensions:
            offered += self._extensions_offers(moment, game, who, offered)
        if who is None:
            offered += [Undo(), Redo()]
        allowed = [command for command in offered if self._permission(command, moment, game)]
        game.work(0)  # One that ran out of work was not refused by the rules.
        return allowed

    def _extensions_offers(
        self, moment: Moment, game: Context, only: str | None, others: list[Command]
    ) -> list[Command]:
        """For the asker's creatures. One with nothing else to choose from is offered no `Choice` here."""
        (version, state), seat = moment, self._seat
        extending, draft = Extending(self._basis, version, seat), Draft(state, game.book, game)
        acting = {command.who for command in others if isinstance(command, Choice)}
        own = (
            who
            for who in state.order
            if only in (None, who) and seat in (None, state.creatures[who].controller)
        )
        return [command for who in own for command in extending.offers(draft, who, who in acting)]

    def can_undo(self, to: Literal["turn"] | int | None = None) -> Permission:
        return self._permission(Undo(to), self._now())

    def _permission(self, command: Command, moment: Moment, parent: Context | None = None) -> Permission:
        if parent:
            parent.work(5 + len(moment[1].at) // 50)
        try:
            self._tried(self._signed(command), moment, parent)
        except Refused as refusal:
            return Permission(False, refusal.code, refusal.message)
        return Permission(True)

    def at(self, version: int) -> "Viewpoint[C]":
        """The game as it was at a version, to be asked any question."""
        return Viewpoint(self._referee, self._seat, (version, self._referee.history.at(self._known(version))))

    def _back_to(self, version: int) -> "Viewpoint[C]":
        """`at`, sparing a search for the state that is in hand."""
        if self._cause and version == self.version - 1:
            return Viewpoint(self._referee, self._seat, (version, self._cause[1]))
        return self.at(version)

    def _known(self, version: int) -> int:
        if 0 <= version < (first := self._referee.history.log.first):
            raise Refused("invalid", f"This copy of the game has no past before version {first}.")
        if not 0 <= version <= self.version:
            raise Refused("invalid", f"There is no version {version}: the game is at {self.version}.")
        return version

    def timeline(self, since: int = 0, until: int | None = None) -> Iterator[tuple[C, "Viewpoint[C]"]]:
        """Each commit after `since` (for a seat, its `Report`), with the game as it left it."""
        last = self.version if until is None else min(until, self.version)
        history = self._referee.history
        for commit, before, after in history.timeline(self._known(since or history.log.first), last):
            yield (
                self._shown(commit, before, after),
                Viewpoint(self._referee, self._seat, (commit.version, after), (commit, before)),
            )

    def commits(self, since: int = 0, until: int | None = None) -> Iterator[C]:
        return (commit for commit, _ in self.timeline(since, until))

    def _shown(self, commit: Commit[Command], before: State, after: State) -> C:
        seat = self._seat
        return cast(C, commit if seat is None else report(self._referee.history, commit, before, after, seat))
