"""Copying a game between stores, byte for byte."""

from collections import deque
from collections.abc import Iterator

from ...core import Store, StoreError, VersionTaken
from ...core.toolkit import Log, find_encounter
from ...events.chain import SEGMENT


def copy_encounter(source: Store, target: Store, id: str | None = None) -> int:
    """Copy a game, with its hashes checked before and after. Returns its last version.

    Nothing is written if the game is damaged or the target already holds its id.
    """
    id = find_encounter(source, id)
    if target.head(id) >= 0:
        raise VersionTaken(f"The target already holds '{id}'.")
    last = source.head(id)
    records = list(_verified(Log(source, id), last))
    target.extend(id, 0, records)
    for first in range(0, last + 1, SEGMENT):
        written = records[first : first + SEGMENT]
        if target.read(id, first, first + len(written) - 1) != b"".join(written):
            raise StoreError(f"The copy of '{id}' does not read back as it was written.")
    return last


def _verified(log: Log, last: int) -> Iterator[bytes]:
    log.header()
    deque(log.checked_commits(0, last), maxlen=0)
    return (record for record, _ in log.checked_records(-1, last))
