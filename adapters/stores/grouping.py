"""Group commit: threads that write at the same time share one transaction, and so one sync."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Generic, TypeVar

from ...core.errors import StoreError

W = TypeVar("W")


class _Group(Generic[W]):
    __slots__ = ("accepted", "failure", "pending", "writes")

    def __init__(self) -> None:
        self.writes: list[W] = []
        self.pending = Lock()
        self.pending.acquire()
        self.accepted: Sequence[bool] = ()
        self.failure = "The write was interrupted."


class GroupCommit(Generic[W]):
    """The first thread into a group leads it. Others join while it waits for the group before.

    So a lone writer waits for nobody, and under load each sync carries all that arrived during the last.
    """

    def __init__(self, commit: Callable[[Sequence[W]], Sequence[bool]]) -> None:
        """`commit` stores writes in one transaction, and says of each whether it was accepted."""
        self._commit = commit
        self._forming: _Group[W] | None = None
        self._joining, self._committing = Lock(), Lock()

    def submit(self, write: W) -> bool:
        with self._joining:
            group = self._forming = self._forming or _Group()
            place = len(group.writes)
            group.writes.append(write)
        if place:
            with group.pending:  # Each wakes the next, which spares them a scramble for the GIL.
                pass
        else:
            self._lead(group)
        if not group.accepted:
            raise StoreError(group.failure)
        return group.accepted[place]

    def _lead(self, group: _Group[W]) -> None:
        try:
            with self._committing:
                self._shut(group)
                group.accepted = self._commit(group.writes)
        except StoreError as error:
            group.failure = str(error)
            raise
        finally:
            self._shut(group)  # Even if it was interrupted before its turn.
            group.pending.release()

    def _shut(self, group: _Group[W]) -> None:
        with self._joining:
            if self._forming is group:
                self._forming = None
