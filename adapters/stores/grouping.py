"""Group commit: threads that write at the same time share one transaction, and so one sync."""

from collections import deque
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Generic, TypeVar

from ...core.errors import StoreError

W = TypeVar("W")


class _Ticket(Generic[W]):
    __slots__ = ("outcome", "write")

    def __init__(self, write: W) -> None:
        self.write = write
        self.outcome: bool | str | None = None
        """Whether it was accepted, or why its transaction failed."""


class GroupCommit(Generic[W]):
    """Whoever finds the store idle commits all that is waiting, so a lone writer waits for nobody."""

    def __init__(self, commit: Callable[[Sequence[W]], Sequence[bool]]) -> None:
        """`commit` stores writes in one transaction, and says of each whether it was accepted."""
        self._commit = commit
        self._waiting: deque[_Ticket[W]] = deque()
        self._lock = Lock()

    def submit(self, write: W) -> bool:
        ticket = _Ticket(write)
        self._waiting.append(ticket)
        with self._lock:
            if ticket.outcome is None:
                self._lead([self._waiting.popleft() for _ in range(len(self._waiting))])
        if isinstance(ticket.outcome, str):
            raise StoreError(ticket.outcome)
        return bool(ticket.outcome)

    def _lead(self, group: list[_Ticket[W]]) -> None:
        try:
            outcomes = self._commit([ticket.write for ticket in group])
        except BaseException as error:
            for ticket in group:
                ticket.outcome = str(error) or "The write was interrupted."
            raise
        for ticket, accepted in zip(group, outcomes, strict=True):
            ticket.outcome = accepted
