"""`footfall delete`: erase a game."""

import sys

import click

from ....core import StoreError
from ....core.toolkit import find_encounter
from ...narration.words import counted
from ...stores import open_store, shown
from ..options import json_option
from ..pictures import pictures_beside
from ..render.terminal import print_json, safe, say


@click.command("delete")
@click.argument("log")
@click.option("--id", required=True, help="The encounter, even if it is the only one.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
def command(log: str, id: str, yes: bool, as_json: bool) -> None:
    """Erase a game for good, and free its id.

    To put one away and keep it, use `archive`.
    """
    with open_store(log, create=False) as store:
        version = store.head(find_encounter(store, id))
        game = f"{id} ({counted(version, 'commit')}) from {shown(log)}"
        if not yes:
            if not sys.stdin.isatty():
                raise click.UsageError(f"To delete {game} for good, add --yes.")
            click.confirm(safe(f"Delete {game} for good?"), abort=True, err=True)
        if store.head(id) != version:
            raise StoreError(f"'{id}' has been played meanwhile, so it was not deleted.")
        pictures = pictures_beside(log, store)
        store.delete(id)
        pictures.delete(id)
    if as_json:
        print_json(deleted=id, version=version)
    else:
        say(f"Deleted {game}.")
