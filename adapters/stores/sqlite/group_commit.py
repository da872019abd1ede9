"""Group commit: threads that write at the same time share one transaction, and so one sync."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Generic, TypeVar

from ....core import StoreError

W = TypeVar("W")


class _Group(Generic[W]):
    __slots__ = ("accepted", "failure", "open", "pending", "writes")

    def __init__(self) -> None:
        self.writes: list[W] = []
        self.open, self.pending = True, Lock()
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
        """Every lock is taken by `with`, so that Ctrl+C leaves none of them held."""
        own: _Group[W] = _Group()
        with own.pending:
            try:
                with self._joining:
                    group = self._forming = self._forming if self._forming and self._forming.open else own
                    place = len(group.writes)
                    group.writes.append(write)
                if group is own:
                    self._lead(own)
            finally:
                own.open = False
        with group.pending:  # Each wakes the next, which spares them a scramble for the GIL.
            pass
        if not group.accepted:
            raise StoreError(group.failure)
        return group.accepted[place]

    def _lead(self, group: _Group[W]) -> None:
        with self._committing:
            with self._joining:
                self._forming = None
            try:
                group.accepted = self._commit(group.writes)
            except StoreError as error:
                group.failure = str(error)
                raise
