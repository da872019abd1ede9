"""What is wrong with a log, and how much of it can be shown all the same."""

from collections import deque
from io import BytesIO
from typing import Any

from msgspec import Struct

from ...core import Audit, DamagedLog, MemoryStore, Store, audit
from ...core.toolkit import Log
from ...events.chain import SEAL, Chain

_ALLOWED = "It is not what was first written, though the rules allow what it now says."


class Fault(Struct):
    kind: str
    """An audit's verdict; or "edited", or "damaged"."""
    version: int
    problem: str | None
    later: int
    """How many commits follow it."""


def examined(store: Store, verdict: Audit, plug_ins: dict[str, Any]) -> tuple[Store, list[Fault]]:
    """A log that was edited by hand fails its hashes. A copy with new ones shows what the edit did."""
    id, head = verdict.encounter, store.head(verdict.encounter)
    if verdict:
        return store, []
    faults = [Fault(verdict.verdict, verdict.version, verdict.problem, head - verdict.version)]
    if not (edited := _first_mismatch(store, id)):
        return store, faults
    found = audit(copy := _resealed(store, id), id, **plug_ins)
    faults = [fault for fault in faults if fault.version < edited]
    if found.verdict == "unsound" and found.version == edited:
        return copy, [*faults, Fault("edited", edited, found.problem, head - edited)]
    return copy, [*faults, Fault("edited", edited, None if faults else _ALLOWED, head - edited)]


def _first_mismatch(store: Store, id: str) -> int | None:
    try:
        deque(Log(store, id).checked_records(-1, store.head(id)), maxlen=0)
    except DamagedLog as damage:
        return damage.version
    return None


def _resealed(store: Store, id: str) -> Store:
    copy, chain = MemoryStore(), Chain()
    for version, record in enumerate(BytesIO(store.read(id, 0, store.head(id)))):
        copy.append(id, version, chain.add(version, record[:-SEAL] + b'"}')[0], None)
    return copy
