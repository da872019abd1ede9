"""Those who listen to a game. Each hears every stored commit once, in order, whatever the others do."""

from collections.abc import Callable
from logging import ERROR
from typing import Any

from ...events.records import Commit
from ..commands import Command
from ..log.history import History
from ..logging import Logger
from ..state.model import State

Change = tuple[Commit[Command], State, State]
"""A commit, and the states before and after it."""
Listener = Callable[[Commit[Command], State, State], object]


def about(version: int, command: Command) -> dict[str, Any]:
    """The fields of a log line about a command."""
    return {"version": version, "command": command.__struct_config__.tag, "seat": command.by}


class Subscribers:
    """The listeners of one game. Its methods are called under the referee's lock."""

    def __init__(self, history: History, log: Logger) -> None:
        self._history, self._log, self._telling = history, log, False
        self.listeners: dict[Listener, int] = {}
        """Each, with the last version that it has heard of."""

    def add(self, listener: Listener, since: int | None) -> None:
        """A `since` in the future is waited for: a client may have heard more from another process."""
        version = self._history.now[0]
        if since is not None and since < version:
            for step in self._history.timeline(since, version):
                self._call(listener, step)
        self.listeners[listener] = max(version, since or 0)
        self.tell()

    def tell(self, newest: Change | None = None) -> None:
        """A listener may itself submit a command; its commit is told once this one has been."""
        if self._telling:
            return
        self._telling = True
        try:
            listeners = self.listeners
            while listeners and (heard := min(listeners.values())) < (version := self._history.now[0]):
                is_next = newest and newest[0].version == heard + 1
                for step in [newest] if newest and is_next else self._history.timeline(heard, version):
                    due = step[0].version
                    for listener in list(listeners):
                        if listeners.get(listener) == due - 1:
                            listeners[listener] = due
                            self._call(listener, step)
        finally:
            self._telling = False

    def _call(self, listener: Listener, step: Change) -> None:
        try:
            listener(*step)
        except Exception:
            self._log(ERROR, "subscriber_failed", exc_info=True, **about(step[0].version, step[0].command))
