"""Logs with sound hashes and any content, as anyone can make."""

import json

from footfall.core import MemoryStore
from footfall.events.chain import Chain


def records_of(store, id="game"):
    return [json.loads(line) for line in store.read(id, 0, store.head(id)).splitlines()]


def lines_of(records):
    chain = Chain()
    return [
        chain.add(version, json.dumps(record | {"hash": ""}, separators=(",", ":")).encode())[0]
        for version, record in enumerate(records)
    ]


def stored(lines):
    store = MemoryStore()
    for version, line in enumerate(lines):
        store.append("game", version, line, None)
    return store


def sealed(records):
    return stored(lines_of(records))
