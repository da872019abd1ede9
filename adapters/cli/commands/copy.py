"""`footfall copy`: games from one store to another."""

from pathlib import Path

import click

from ....core import DamagedLog, StoreError, VersionTaken
from ....core.toolkit import find_encounter
from ...narration.words import counted
from ...stores import LOG_SUFFIXES, copy_encounter, open_store, shown
from ..games import open_to_read
from ..options import json_option
from ..render.terminal import print_json, say


@click.command("copy")
@click.argument("source")
@click.argument("target")
@click.option("--id", "wanted", multiple=True, help="Copy only this encounter. May be repeated.")
@click.option("--as", "new_id", metavar="ID", help="Save one game as a new game, with this id.")
@click.option(
    "--to", "version", type=click.IntRange(0), metavar="VERSION", help="With --as, stop at this version."
)
@json_option
def command(
    source: str, target: str, wanted: tuple[str, ...], new_id: str | None, version: int | None, as_json: bool
) -> None:
    """Copy games between stores, byte for byte; or save one as a new game.

    A game that the target already holds is never overwritten.
    """
    if new_id is None and version is not None:
        raise click.UsageError("A game that stops at another version is a new game: give its id with --as.")
    if new_id is not None and len(wanted) > 1:
        raise click.UsageError("--as names one new game, so give one --id.")
    if new_id is None:
        copied = _copy(source, target, wanted, as_json)
    else:
        with open_to_read(source, next(iter(wanted), None), version) as game, open_store(target) as store:
            copied = {new_id: game.save_as(store, new_id).version}
        if not as_json:
            say(f"Saved {game.id} ({counted(copied[new_id], 'commit')}) as {new_id} in {shown(target)}.")
    if as_json:
        print_json(copied=[{"id": id, "version": last} for id, last in copied.items()])


def _copy(source: str, target: str, wanted: tuple[str, ...], as_json: bool) -> dict[str, int]:
    copied = {}
    with open_store(source, readonly=True) as origin:
        ids = [find_encounter(origin, id) for id in dict.fromkeys(wanted)] or origin.encounters()
        if not ids:
            raise StoreError(f"{shown(source)} holds no game.")
        if len(ids) > 1 and Path(target).suffix.lower() in LOG_SUFFIXES:
            raise StoreError(
                f"{shown(target)} can hold one game, and there are {len(ids)}. Choose with --id."
            )
        with open_store(target) as destination:
            if taken := next((id for id in ids if destination.head(id) >= 0), None):
                raise VersionTaken(f"{shown(target)} already holds '{taken}', so nothing was copied.")
            for id in ids:
                try:
                    copied[id] = copy_encounter(origin, destination, id)
                except DamagedLog as damage:
                    raise StoreError(f"'{id}': {damage}. Copied before it: {len(copied)}.") from None
                if not as_json:
                    say(f"Copied {id} ({counted(copied[id], 'commit')}) to {shown(target)}.")
    return copied
