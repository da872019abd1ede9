"""`footfall copy`: games from one store to another."""

from pathlib import Path

import click

from ....core import DamagedLog, StoreError, UnknownEncounter, Unsupported, VersionTaken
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

    An earlier copy is brought up to date. One that has diverged is refused, and never overwritten.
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
    """A game that is refused must not keep the others out of a backup."""
    copied, refusals = {}, []
    with open_store(source, readonly=True) as origin:
        ids = [find_encounter(origin, id) for id in dict.fromkeys(wanted)]
        if not (ids := ids or [*origin.encounters(), *origin.archived()]):
            raise StoreError(f"{shown(source)} holds no game.")
        if len(ids) > 1 and Path(target).suffix.lower() in LOG_SUFFIXES:
            raise StoreError(
                f"{shown(target)} can hold one game, and there are {len(ids)}. Choose with --id."
            )
        with open_store(target) as destination:
            for id in ids:
                held = destination.head(id)
                try:
                    copied[id] = copy_encounter(origin, destination, id)
                except (VersionTaken, UnknownEncounter) as refusal:
                    refusals.append(str(refusal))
                except (DamagedLog, Unsupported) as damage:
                    refusals.append(f"'{id}': {str(damage).rstrip('.')}.")
                if id in copied and not as_json:
                    say(_told(id, held, copied[id], shown(target)))
    if refusals:
        raise StoreError(f"{' '.join(refusals)} Copied: {len(copied)} of {counted(len(ids), 'game')}.")
    return copied


def _told(id: str, held: int, last: int, target: str) -> str:
    if held == last:
        return f"{id} is up to date in {target}."
    commits = counted(last, "commit") if held < 0 else counted(last - held, "new commit")
    return f"Copied {id} ({commits}) to {target}."
