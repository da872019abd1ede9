"""Saving a game, or a fork of one, as a new game."""

from collections.abc import Iterator

from msgspec import json
from msgspec.structs import replace

from ...events.chain import SEAL, Chain
from .referee import Referee


def records_as(referee: Referee, id: str, seed: str) -> Iterator[bytes]:
    """The same commits under another header, and so with other hashes.

    The header names each seed that rolled them, for audit. The new game goes on with a seed of its own, or
    its players would learn the dice that the old one has to come.
    """
    log, version = referee.history.log, referee.history.now[0]
    header = log.header()
    seeds = (*header.earlier_seeds, *referee.forked_from, (version, referee.seed))
    # A game saved at an earlier version never came to the later seeds.
    ends = [min(last for last, _ in seeds[n:]) for n in range(len(seeds))]
    used = tuple(
        (last, old) for before, last, (_, old) in zip([0, *ends], ends, seeds, strict=False) if last > before
    )
    chain = Chain()
    yield chain.add(0, json.encode(replace(header, id=id, seed=seed, earlier_seeds=used, hash="")))[0]
    for number, (record, _) in enumerate(log.checked_records(0, version), 1):
        yield chain.add(number, record[:-SEAL] + b'"}')[0]
