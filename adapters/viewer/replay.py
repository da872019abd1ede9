"""A stored game as one HTML file."""

import gzip
from typing import Any

from ...core import Audit, BadInput, DamagedLog, Encounter, Store, Viewpoint, audit
from ...core.toolkit import Rulebooks, encode, no_such
from .bundle import data_url, page
from .reels import REEL, Landmark, Reel, cut, setting

Picture = tuple[str, bytes]
"""A media type, and an image of that type which covers the whole map."""


def replay_page(
    store: Store,
    id: str | None = None,
    *,
    seat: str | None = None,
    picture: Picture | None = None,
    rulebooks: Rulebooks = (),
    verdict: Audit | None = None,
) -> str:
    """With a `seat`, it holds only what that seat knew. A `verdict` in hand saves auditing it again."""
    rulebooks = tuple(rulebooks)
    verdict = audit(store, id, rulebooks=rulebooks) if verdict is None else verdict
    notices = [] if verdict else [_notice(verdict.verdict, verdict.version, verdict.problem, seat)]
    last = None
    while True:
        try:
            game = Encounter.replay(store, verdict.encounter, version=last, rulebooks=rulebooks)
            with game.forgery_as_damage():
                return _filmed(game, seat, picture, notices)
        except DamagedLog as damage:
            if not damage.version or (last is not None and damage.version > last):
                raise
            last = damage.version - 1
            notices = [notice for notice in notices if notice["version"] < damage.version]
            notices.append(
                _notice("damaged", damage.version, f"The record is damaged: {damage.cause}.", seat)
            )


def _notice(kind: str, version: int, problem: str | None, seat: str | None) -> dict[str, Any]:
    """The problem may quote a hidden creature's events, so a seat learns only where it is."""
    return {"kind": kind, "version": version, "problem": problem if seat is None else None}


def _filmed(game: Encounter, seat: str | None, picture: Picture | None, notices: list[dict[str, Any]]) -> str:
    viewpoint: Viewpoint[Any] = game if seat is None else game.seat(seat)
    parcels, landmarks, seated = [], list[Landmark](), seat is None
    for since in range(0, game.version + 1, REEL):
        reel, found = cut(viewpoint, since)
        parcels.append((f"reel-{since}", _packed(reel)))
        landmarks += found
        seated = seated or seat in _controllers(reel)
    if not seated:
        seats = {creature.controller for creature in game.state.creatures.values()}
        raise BadInput(no_such("seat", seat, sorted(filter(None, seats))))
    about = setting(viewpoint)
    index = {"version": game.version, "seat": seat, "notices": notices, "landmarks": landmarks}
    parcels.append(("index", _packed({**index, "setting": about})))
    if picture:
        parcels.append(("picture", data_url(*picture)))
    return page(about["title"], "replay.js", parcels)


def _controllers(reel: Reel) -> set[str | None]:
    changes = (fields for frame in reel.frames for fields in frame.changes.get("creatures", {}).values())
    opening = {creature.controller for creature in reel.scene["creatures"].values()}
    return opening | {fields.get("controller") for fields in changes}


def _packed(value: object) -> str:
    return data_url("application/gzip", gzip.compress(encode(value), compresslevel=6, mtime=0))
