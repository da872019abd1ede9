"""Those who listen to a game. Each hears every stored commit once, in order, whatever the others do."""

from collections.abc import Callable
from logging import ERROR

from ..events.records import Commit
from .commands import Recorded
from .diagnostics import about, log
from .history import History
from .state import State

Step = tuple[Commit[Recorded], State, State]
"""A commit, and the states before and after it."""
Listener = Callable[[Commit[Recorded], State, State], object]


class Audience:
    """It is used under the referee's lock."""

    __slots__ = ("_history", "_telling", "listeners")

    def __init__(self, history: History) -> None:
        self._history, self._telling = history, False
        self.listeners: dict[Listener, int] = {}
        """Each, with the last version that it has heard of."""

    def admit(self, listener: Listener, since: int | None) -> None:
        """A `since` in the future is waited for: a client may have heard more from another process."""
        version = self._history.now[0]
        if since is not None and since < version:
            for step in self._history.timeline(since, version):
                self._call(listener, step)
        self.listeners[listener] = max(version, since or 0)
        self.tell()

    def tell(self, newest: Step | None = None) -> None:
        """A listener may itself submit a command; its commit is told once this one has been."""
        if self._telling:
            return
        self._telling = True
        try:
            listeners = self.listeners
            while listeners and (heard := min(listeners.values())) < (version := self._history.now[0]):
                in_hand = newest and newest[0].version == heard + 1
                for step in [newest] if newest and in_hand else self._history.timeline(heard, version):
                    for listener in list(listeners):
                        if listeners.get(listener) == step[0].version - 1:
                            listeners[listener] += 1
                            self._call(listener, step)
        finally:
            self._telling = False

    def _call(self, listener: Listener, step: Step) -> None:
        try:
            listener(*step)
        except Exception:
            commit = step[0]
            log(
                ERROR,
                "subscriber_failed",
                exc_info=True,
                **about(self._history.log.id, commit.version, commit.command),
            )
