"""Copying a game from one store to another, or bringing an earlier copy up to date."""

from collections import deque
from io import BytesIO

from ...core import Store, StoreError, VersionTaken
from ...core.toolkit import Log, find_encounter
from ...events.chain import SEGMENT


def copy_encounter(source: Store, target: Store, id: str | None = None) -> int:
    """Add what the target lacks of a game, with the hashes checked. Returns its last version.

    Nothing is written if the game is damaged, or if the target holds anything of it that the source does not.
    """
    id = find_encounter(source, id)
    held = target.head(id) + 1  # First, in case both are growing.
    log, last = Log(source, id), source.head(id)
    log.header()
    deque(log.checked_commits(0, last), maxlen=0)
    records = [record for record, _ in log.checked_records(-1, last)]
    if (version := _first_difference(target, id, records[:held])) is not None:
        how = f"they differ from version {version} on" if version else "it is another game"
        raise VersionTaken(f"The target already holds '{id}', and {how}.")
    if held > len(records):
        raise VersionTaken(
            f"The target already holds '{id}', to version {held - 1}. The source ends at {last}."
        )
    if new := records[held:]:
        if id in target.archived():
            target.unarchive(id)
        target.extend(id, held, new)
        if _first_difference(target, id, records) is not None:
            raise StoreError(f"The copy of '{id}' does not read back as it was written.")
    if target.can_remove and id in source.archived():
        target.archive(id)
    return last


def _first_difference(store: Store, id: str, records: list[bytes]) -> int | None:
    for first in range(0, len(records), SEGMENT):
        due = records[first : first + SEGMENT]
        if (found := store.read(id, first, first + len(due) - 1)) != b"".join(due):
            lines = BytesIO(found)
            return next((n for n, record in enumerate(due, first) if lines.readline() != record), first)
    return None
