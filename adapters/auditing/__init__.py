"""Auditing many games. `find_games` lists those in logs, stores and folders, and `audit_games` judges them:
in this process, on every core, or on a Dask cluster.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from ...core import BadInput, Extension, Store, StoreError, Unsupported, audit
from ...core.toolkit import Backdated, SuppliedDice, Unjudged, find_encounter
from ..extensions import import_extensions, installed_extensions
from ..scenarios import installed_rulebooks
from ..stores import LOG_SUFFIXES, SQLITE_SUFFIXES, open_store, shown
from .executors import cores, on_cluster, on_processes

# Work is measured in commits.
_BYTES_A_COMMIT = 300
_OPENING = 20
_BATCH = 2_000
_WORTH_A_POOL = 50_000
"""Less than this is done before new processes would have started."""


class Game(Struct, frozen=True):
    """A stored game. Without an `id`, it is the only one there."""

    location: str
    id: str | None
    work: int
    name: str
    """The location as it was given, less any password."""


class Finding(Struct, frozen=True):
    """An `Audit` and its log. One that is `unreadable` could not be opened."""

    log: str
    encounter: str | None
    verdict: Literal["sound", "unsound", "unjudged", "unreadable"]
    version: int | None = None
    problem: str | None = None
    hash: str | None = None
    supplied: tuple[SuppliedDice, ...] = ()
    unjudged: tuple[Unjudged, ...] = ()
    backdated: tuple[Backdated, ...] = ()


def find_games(locations: Iterable[str | os.PathLike[str]], id: str | None = None) -> list[Game]:
    """Every game in these logs, stores and folders; or, in each store, the one with this id."""
    places = chain.from_iterable(_stores_at(os.fspath(location)) for location in locations)
    return [game for place in dict.fromkeys(places) for game in _games(place, id)]


def _stores_at(location: str) -> list[str]:
    if "://" in location:
        return [location]
    suffixes, path = LOG_SUFFIXES + SQLITE_SUFFIXES, Path(location)
    try:
        if path.is_dir():
            files = (Path(top, name) for top, _, names in os.walk(path, onerror=_raise) for name in names)
            return sorted(str(file) for file in files if file.suffix.lower() in suffixes and file.is_file())
        path.stat()
    except OSError as error:
        raise BadInput(f"{shown(error.filename or location)}: {error.strerror}.") from None
    if path.suffix.lower() not in suffixes:
        raise BadInput(f"{shown(location)}: The name of a log or a store ends in {', '.join(suffixes)}.")
    return [location]


def _raise(error: OSError) -> None:
    """A folder that cannot be listed must not pass for one with no games."""
    raise error


def _games(place: str, id: str | None) -> list[Game]:
    is_file = "://" not in place
    location = str(Path(place).absolute()) if is_file else place  # A worker has its own working folder.
    if id is None and is_file and Path(place).suffix.lower() in LOG_SUFFIXES:
        return [Game(location, None, _OPENING + Path(place).stat().st_size // _BYTES_A_COMMIT, place)]
    with ExitStack() as stack:
        try:
            store = stack.enter_context(open_store(place, readonly=True))
            ids = [*store.encounters(), *store.archived()]
        except (StoreError, Unsupported):
            if not is_file:
                raise
            return [Game(location, id, _OPENING, place)]  # The audit will report what is wrong with it.
        ids = ids if id is None else [find_encounter(store, id)]
        return [Game(location, each, _OPENING + store.head(each), shown(place)) for each in ids]


def audit_games(
    games: Sequence[Game],
    *,
    head: str | None = None,
    receipt: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    extensions: Sequence[type[Extension] | str] = (),
) -> Iterator[Finding]:
    """Judge each game, in order. `jobs` is how many processes to use; by default, all that would help.

    An extension is a class, or a source as for `import_extensions`, which each process imports for itself.
    """
    _imported(extensions)  # A mistake is told once, before any work.
    batches, judge = (
        list(_batches(games)),
        partial(_audit_batch, head=head, receipt=receipt, extensions=extensions),
    )
    if jobs is None:
        jobs = cores() if sum(game.work for game in games) >= _WORTH_A_POOL else 1
    jobs = min(jobs, len(batches))
    if scheduler:
        judged = on_cluster(judge, batches, scheduler)
    else:
        judged = on_processes(judge, batches, jobs) if jobs > 1 else map(judge, batches)
    yield from chain.from_iterable(judged)


def _batches(games: Sequence[Game]) -> Iterator[list[Game]]:
    """Small games are batched, since handing one over costs as much as judging it."""
    batch: list[Game] = []
    work = 0
    for game in games:
        batch.append(game)
        if (work := work + game.work) >= _BATCH:
            yield batch
            batch, work = [], 0
    if batch:
        yield batch


def _imported(extensions: Sequence[type[Extension] | str]) -> list[type[Extension]]:
    return [
        kind for one in extensions for kind in (import_extensions(one) if isinstance(one, str) else [one])
    ]


def _audit_batch(
    games: list[Game], head: str | None, receipt: str | None, extensions: Sequence[type[Extension] | str]
) -> list[Finding]:
    findings, given = [], _imported(extensions)
    for location, together in groupby(games, lambda game: game.location):
        with ExitStack() as stack:
            store = None
            for game in together:
                try:
                    store = store or stack.enter_context(open_store(location, readonly=True))
                    findings.append(_audit_game(store, game, head, receipt, given))
                except Unsupported as error:
                    findings.append(Finding(game.name, game.id, "unjudged", problem=str(error)))
                except StoreError as error:
                    findings.append(Finding(game.name, game.id, "unreadable", problem=str(error)))
    return findings


def _audit_game(
    store: Store, game: Game, head: str | None, receipt: str | None, given: list[type[Extension]]
) -> Finding:
    judge = partial(audit, store, game.id, head=head, receipt=receipt)
    found = judge(extensions=given)
    if found.verdict == "unjudged" and (installed_rulebooks() or installed_extensions()):
        found = judge(rulebooks=installed_rulebooks(), extensions=[*installed_extensions(), *given])
    return Finding(game.name, **asdict(found))
