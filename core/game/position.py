"""The questions that need only a state and its rules, and no history."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from ...events import Column, Mode, Number, Place, Square
from ..commands import Act, Move
from ..errors import Refused
from ..log.history import Moment
from ..questions.answers import BoardState, Route, Situation, board_state, situation
from ..questions.reach import after_action, cheapest_route, reachable
from ..questions.threats import Relation, relation, threats
from ..rulebooks.base import Rulebook
from ..rules.draft import Context
from ..rules.search.overlay import Ways
from ..state.model import State
from .extension import Extension
from .scenario import Basis
from .validation import validated


class Position(ABC):
    """What a `Viewpoint` and an extension's `Host` have in common."""

    __slots__ = ()
    _basis: Basis

    @abstractmethod
    def _now(self) -> Moment:
        """The version, and as much of its state as may be seen from here."""

    def _context(self, state: State | None = None) -> Context:
        return Context(state or self._now()[1], self._basis.book)

    @property
    def state(self) -> Situation:
        version, state = self._now()
        return situation(version, self._context(state))

    @property
    def board(self) -> BoardState:
        setup = self._basis.setup
        return board_state(setup.title, setup.rulebook, self._context())

    @property
    def rules(self) -> Any:
        """A copy of the rulebook's data."""
        return deepcopy(self._basis.book.rules)

    @property
    def rulebook(self) -> type[Rulebook]:
        return type(self._basis.book)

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
        jumping: bool = False,
    ) -> Mapping[Square, Number]:
        """Each other square where the open move, or one that `action` would open, could end; and its cost."""
        game = self._context()
        if action is not None:
            checked = action in game.book.rules.actions and game.book.rules.actions[action].checked
            supposed: Any = validated(
                Act(who, action, mode, hold, target, seconds, success=checked or None, area=area), {}
            )
            game = after_action(game, supposed)
        elif mode or hold or target or seconds or area:
            raise Refused("invalid", "`mode`, `hold`, `target`, `seconds` and `area` go with an `action`.")
        return reachable(game, who, Ways(switching, safe, jumping))

    def route(
        self, who: str, to: Place, *, switching: bool = False, safe: bool = False, jumping: bool = False
    ) -> Route:
        """The cheapest way, whatever the budget. A `safe` one provokes nobody."""
        asked: Any = validated(Move(who, to=to), {})
        return cheapest_route(self._context(), who, asked.to or (), Ways(switching, safe, jumping))

    def relation(self, who: str, target: str) -> Relation:
        return relation(self._context(), who, target)

    def threatened(self, who: str) -> dict[Square, tuple[str, ...]]:
        """The squares that a creature's enemies threaten, and who threatens each."""
        foes: dict[Square, tuple[str, ...]] = {}
        for foe, squares in self.threats(who).items():
            for square in squares:
                foes[square] = (*foes[square], foe) if square in foes else (foe,)
        return foes

    def threats(self, who: str) -> dict[str, tuple[Square, ...]]:
        """The same, by enemy."""
        return threats(self._context(), who)

    def rates(self, who: str) -> dict[str, Number | str]:
        """The figures that the rulebook derives for a creature."""
        game = self._context()
        profile = game.profile(who)
        return game.book.rates(profile.stats, profile.speeds)

    @property
    def extensions(self) -> tuple[type[Extension], ...]:
        return self._basis.extensions.classes if self._basis.extensions else ()
