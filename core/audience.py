"""Those who listen to a game. Each hears every stored commit once, in order, whatever the others do."""

from collections.abc import Callable

from ..events.records import Commit
from .commands import AnyCommand
from .diagnostics import about, log
from .history import History
from .state import State

Step = tuple[Commit[AnyCommand], State, State]
"""A commit, and the states before and after it."""
Listener = Callable[[Commit[AnyCommand], State, State], object]


class Audience:
    """It is used under the referee's lock."""

    __slots__ = ("_history", "_telling", "_told", "listeners")

    def __init__(self, history: History) -> None:
        self._history, self._telling, self._told = history, False, 0
        self.listeners: dict[Listener, int] = {}
        """Each, with the version after which it began."""

    def admit(self, listener: Listener, since: int | None) -> None:
        """A `since` in the future is waited for: a client may have heard more from another process."""
        version = self._history.now[0]
        if since is not None and since < version:
            for step in self._history.timeline(since, version):
                self._call(listener, step)
        self._told = min(self._told, version) if self.listeners else version
        self.listeners[listener] = max(version, since or 0)
        self.tell()

    def tell(self, newest: Step | None = None) -> None:
        """A listener may itself submit a command; its commit is told once this one has been."""
        if self._telling:
            return
        self._telling = True
        try:
            while self.listeners and self._told < (version := self._history.now[0]):
                in_hand = newest and newest[0].version == self._told + 1
                for step in [newest] if newest and in_hand else self._history.timeline(self._told, version):
                    self._told += 1
                    for listener in list(self.listeners):
                        if self.listeners.get(listener, self._told) < self._told:
                            self._call(listener, step)
        finally:
            self._telling = False

    def _call(self, listener: Listener, step: Step) -> None:
        try:
            listener(*step)
        except Exception:
            commit = step[0]
            fields = about(self._history.log.id, commit.version, commit.command)
            log().error("subscriber_failed", exc_info=True, **fields)
