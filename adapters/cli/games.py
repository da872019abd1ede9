"""Finding the game that a command names."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, Struct, json

from ...core import BadInput, DamagedLog, Encounter, Extension, Scenario, Store, VersionTaken, Viewpoint
from ...core.toolkit import Log, find_encounter, no_such, rulebooks_by_name
from ...events import limits
from ..extensions import extensions_for, import_extensions
from ..scenarios import installed_rulebooks, read_scenario
from ..stores import open_store
from .options import extension_sources
from .render.terminal import escaped, warn


class Heading(Struct):
    """The part of a game's setup that names it."""

    rulebook: str
    title: str
    extensions: dict[str, int] = {}


def read_heading(store: Store, id: str) -> Heading:
    try:
        return json.decode(Log(store, id).header().setup, type=Heading)
    except MsgspecError as error:
        raise DamagedLog(0, f"its scenario cannot be read ({error})") from None


def given_extensions() -> list[type[Extension]]:
    """Those of `--extension`."""
    return [kind for source in extension_sources() for kind in import_extensions(source)]


def plug_ins(store: Store, id: str) -> dict[str, Any]:
    """A game's `rulebooks` and `extensions`. They are slow to look up, so only a game that needs one pays."""
    heading = read_heading(store, id)
    return {
        "rulebooks": () if heading.rulebook in rulebooks_by_name() else installed_rulebooks(),
        "extensions": extensions_for(heading.extensions, given_extensions()).values(),
    }


def start(scenario: Scenario, store: Store, id: str) -> Encounter:
    try:
        return Encounter.start(scenario, store, id)
    except VersionTaken as error:
        raise VersionTaken(f"{error} It is left as it is: give another --log or --id.") from None


@contextmanager
def open_to_read(location: str | Path, id: str | None, version: int | None = None) -> Iterator[Encounter]:
    """A stored game, rebuilt from its first event. It takes no lock, so the game may be in play."""
    with open_store(location, readonly=True) as store:
        id = find_encounter(store, id)
        game = Encounter.replay(store, id, version=version, **plug_ins(store, id))
        with game.forgery_as_damage():
            yield game


def seen_by(game: Encounter, seat: str | None) -> Viewpoint[Any]:
    if seat is None:
        return game
    viewpoint = game.seat(seat)
    if all(creature.controller != seat for creature in viewpoint.state.creatures.values()):
        warn(f"Warning: The seat '{seat}' controls no creature at version {game.version}.")
    return viewpoint


def creature_named(name: str, ids: Collection[str]) -> str:
    """The narration gives ids a capital, so any case will do where only one creature fits."""
    alike = [name] if name in ids else [id for id in ids if id.casefold() == name.casefold()]
    if len(alike) != 1:
        raise BadInput(no_such("creature", name, ids))
    return alike[0]


def default_id(scenario: Path) -> str:
    return "".join(filter(str.isprintable, escaped(scenario.stem)))[: limits.NAME] or "game"


@contextmanager
def open_to_play(location: str | None, id: str | None, path: Path | None) -> Iterator[Encounter]:
    """As `open_game`, with the scenario read first, so that a bad one leaves no empty store behind."""
    scenario = read_scenario(path, given_extensions()) if path else None
    with open_store(location, create=path is not None) as store:
        game = open_game(store, id, path, scenario)
        with game.forgery_as_damage():
            yield game


def open_game(store: Store, id: str | None, path: Path | None, scenario: Scenario | None = None) -> Encounter:
    """The stored game, or a new one from the scenario at `path` if the store does not hold it."""
    if path is None:
        id = find_encounter(store, id)
        game = Encounter.load(store, id, **plug_ins(store, id))
        if absent := read_heading(store, id).extensions.keys() - {kind.name for kind in game.extensions}:
            warn(f"Warning: To play '{id}', give --extension for: {', '.join(sorted(absent))}.")
        return game
    scenario = scenario or read_scenario(path, given_extensions())
    if id is None:
        id = find_encounter(store, None) if store.encounters() else default_id(path)
    if store.head(id) >= 0 and (parts := scenario.differences(Log(store, id).header())):
        raise BadInput(
            f"{path} is not the scenario that '{id}' began with: they differ in {', '.join(parts)}. "
            "Leave the scenario out to carry that game on, or give another --log or --id for a new one."
        )
    return Encounter.open(store, id, scenario)
