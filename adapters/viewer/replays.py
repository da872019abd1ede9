"""A stored game as a page that works offline."""

import gzip
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...core import Audit, BadInput, DamagedLog, Encounter, Store, Viewpoint, audit
from ...core.toolkit import ExtensionClasses, Rulebooks, encode, no_such
from ..auditing.executors import cores, on_processes
from .faults import Fault, examined
from .pages import data_url, page
from .pictures import Picture, Pictures
from .reels import REEL, Landmark, Reel, build_reel, setting_of

WORTH_SHARING = 10_000
"""With fewer commits, starting processes takes longer than it saves."""


class _Packed(NamedTuple):
    """A reel as it goes into the page, and what the page's index needs of it."""

    since: int
    attachments: dict[str, str]
    landmarks: list[Landmark]
    seats: set[str | None]
    maps: dict[str, int]
    """The key of each map, and a version at which it is in play."""


def replay_page(
    store: Store,
    id: str | None = None,
    *,
    seat: str | None = None,
    picture: Picture | Pictures | None = None,
    rulebooks: Rulebooks = (),
    extensions: ExtensionClasses = (),
    verdict: Audit | None = None,
    reopen: Callable[[], Store] | None = None,
) -> str:
    """With a `seat`, it holds only what that seat knew. A `verdict` in hand saves auditing it again.

    Given a picklable way to `reopen` the store, a long game is shared among processes.
    """
    plug_ins: dict[str, Any] = {"rulebooks": tuple(rulebooks), "extensions": tuple(extensions)}
    verdict = audit(store, id, **plug_ins) if verdict is None else verdict
    shown, faults = examined(store, verdict, plug_ins)
    shown = shown if seat is None else store  # An edit may have changed what is secret.
    last = None
    while True:
        try:
            game = Encounter.replay(shown, verdict.encounter, version=last, **plug_ins)
            with game.forgery_as_damage():
                if reopen and verdict and game.version >= WORTH_SHARING and cores() > 1:
                    parts = _shared_out(reopen, game, seat, plug_ins["rulebooks"])
                else:
                    parts = _packed_reels(game, seat, range(0, game.version + 1, REEL))
                return _replay(game, seat, parts, picture, faults)
        except DamagedLog as damage:
            if not damage.version or (last is not None and damage.version > last):
                raise
            last, later = damage.version - 1, store.head(verdict.encounter) - damage.version
            faults = [fault for fault in faults if fault.version <= damage.version]
            if not any(fault.version == damage.version for fault in faults):
                faults.append(Fault("damaged", damage.version, f"{damage.cause.capitalize()}.", later))


def _replay(
    game: Encounter,
    seat: str | None,
    parts: list[_Packed],
    picture: Picture | Pictures | None,
    faults: list[Fault],
) -> str:
    if seat is not None:
        _require_seat(game, seat, parts)
        faults = [
            replace(fault, problem=None) for fault in faults
        ]  # It may quote a hidden creature's events.
    about = setting_of(game)
    landmarks = [landmark for part in parts for landmark in part.landmarks]
    index = {
        "version": game.version,
        "seat": seat,
        "faults": faults,
        "landmarks": landmarks,
        "setting": about,
    }
    attachments = {name: url for part in parts for name, url in part.attachments.items()}
    maps = {key: version for part in parts for key, version in part.maps.items()}
    if isinstance(picture, tuple):
        first, picture = picture, Pictures()
        picture.keep(game.id, game.map_at(0), {0: first})
    names: dict[Picture, str] = {}
    pictures = {
        f"{key} {floor}": names.setdefault(found, f"picture-{len(names)}")
        for key, version in maps.items()
        for floor, found in (picture.of(game.id, game.map_at(version)) if picture else {}).items()
    }
    attachments |= {name: data_url(*found) for found, name in names.items()}
    attachments["index"] = _gzipped({**index, "pictures": pictures})
    return page(about["title"], "replay.js", attachments.items())


def _shared_out(
    reopen: Callable[[], Store], game: Encounter, seat: str | None, rulebooks: Rulebooks
) -> list[_Packed]:
    jobs = min(cores(), 2 * game.version // WORTH_SHARING)
    shares = [range(n * REEL, game.version + 1, jobs * REEL) for n in range(jobs)]
    work = partial(_packed_elsewhere, reopen, game.id, game.version, seat, rulebooks)
    return sorted(
        (part for parts in on_processes(work, shares, jobs) for part in parts), key=attrgetter("since")
    )


def _packed_elsewhere(
    reopen: Callable[[], Store], id: str, last: int, seat: str | None, rulebooks: Rulebooks, starts: range
) -> list[_Packed]:
    with reopen() as store:
        return _packed_reels(Encounter.replay(store, id, version=last, rulebooks=rulebooks), seat, starts)


def _packed_reels(game: Encounter, seat: str | None, starts: range) -> list[_Packed]:
    known_maps = set[str]()
    return [_packed_reel(game, seat, since, known_maps) for since in starts]


def _packed_reel(game: Encounter, seat: str | None, since: int, known_maps: set[str]) -> _Packed:
    viewpoint: Viewpoint[Any] = game if seat is None else game.seat(seat)
    reel, landmarks, maps = build_reel(viewpoint, since, None if seat is None else game)
    new = {f"map-{key}": _gzipped(map) for key, map in maps.items() if key not in known_maps}
    attachments = {f"reel-{since}": _gzipped(reel), **new}
    known_maps.update(maps)
    changed = {f.changes["map"]: n for n, f in enumerate(reel.frames, since + 1) if "map" in f.changes}
    return _Packed(since, attachments, landmarks, _controllers(reel), {reel.scene["map"]: since, **changed})


def _controllers(reel: Reel) -> set[str | None]:
    changes = (fields for frame in reel.frames for fields in frame.changes.get("creatures", {}).values())
    opening = {creature.controller for creature in reel.scene["creatures"].values()}
    return opening | {fields.get("controller") for fields in changes}


def _require_seat(game: Encounter, seat: str, parts: list[_Packed]) -> None:
    if not any(seat in part.seats for part in parts):
        seats = {creature.controller for creature in game.state.creatures.values()}
        raise BadInput(no_such("seat", seat, sorted(filter(None, seats))))


def _gzipped(value: object) -> str:
    return data_url("application/gzip", gzip.compress(encode(value), compresslevel=6, mtime=0))
