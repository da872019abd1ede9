"""The replay and the live table, each as one HTML document that needs no other file."""

import gzip
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from msgspec import json

from ...core import Audit, BadInput, DamagedLog, Encounter, Store, Viewpoint, audit
from ...core.toolkit import GREY, PHASES, SIDES, Rulebooks, encode, no_such
from .reels import REEL, Landmark, Reel, build_reel, setting

_FILES = files(__package__) / "page"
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
                return _replay(game, seat, picture, notices)
        except DamagedLog as damage:
            if not damage.version or (last is not None and damage.version > last):
                raise
            last = damage.version - 1
            notices = [notice for notice in notices if notice["version"] < damage.version]
            problem = f"The record is damaged: {damage.cause}."
            notices.append(_notice("damaged", damage.version, problem, seat))


def _notice(kind: str, version: int, problem: str | None, seat: str | None) -> dict[str, Any]:
    """The problem may quote a hidden creature's events, so a seat learns only where it is."""
    return {"kind": kind, "version": version, "problem": problem if seat is None else None}


def _replay(game: Encounter, seat: str | None, picture: Picture | None, notices: list[dict[str, Any]]) -> str:
    viewpoint: Viewpoint[Any] = game if seat is None else game.seat(seat)
    attachments, landmarks, seat_found = [], list[Landmark](), seat is None
    for since in range(0, game.version + 1, REEL):
        reel, found = build_reel(viewpoint, since)
        attachments.append((f"reel-{since}", _packed(reel)))
        landmarks += found
        seat_found = seat_found or seat in _controllers(reel)
    if not seat_found:
        seats = {creature.controller for creature in game.state.creatures.values()}
        raise BadInput(no_such("seat", seat, sorted(filter(None, seats))))
    about = setting(viewpoint)
    index = {"version": game.version, "seat": seat, "notices": notices, "landmarks": landmarks}
    attachments.append(("index", _packed({**index, "setting": about})))
    if picture:
        attachments.append(("picture", _data_url(*picture)))
    return _page(about["title"], "replay.js", attachments)


def _controllers(reel: Reel) -> set[str | None]:
    changes = (fields for frame in reel.frames for fields in frame.changes.get("creatures", {}).values())
    opening = {creature.controller for creature in reel.scene["creatures"].values()}
    return opening | {fields.get("controller") for fields in changes}


def _packed(value: object) -> str:
    return _data_url("application/gzip", gzip.compress(encode(value), compresslevel=6, mtime=0))


def _data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")


@cache
def _import_map() -> str:
    """A module at a data URL has no folder to be relative to, so each is given a bare name."""
    imports = {
        f"footfall/{name}": _data_url("text/javascript", _read(name).replace('"./', '"footfall/').encode())
        for name in sorted(file.name for file in _FILES.iterdir())
        if name.endswith(".js")
    }
    return json.encode({"imports": imports}).decode()


def _page(title: str, entry: str, data: Iterable[tuple[str, str]] = ()) -> str:
    """The document that runs the module `entry`. It can read each of `data`, a data URL, by its id."""
    return Template(_read("index.html")).substitute(
        title=escape(title),
        style=_read("style.css"),
        imports=_import_map(),
        entry=entry,
        constants=json.encode({"phases": PHASES, "sides": SIDES, "neutral": GREY}).decode(),
        attachments="\n".join(f'<script type="text/plain" id="{id}">{url}</script>' for id, url in data),
    )


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="Footfall">' in file.read(200)


def live_page() -> str:
    """The live table. It is the same for everyone: the token in its link says whose it is."""
    return _page("Footfall", "live.js")
