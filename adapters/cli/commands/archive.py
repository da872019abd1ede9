"""`footfall archive`: take a game out of play."""

import click

from ....core.toolkit import find_encounter
from ...stores import open_store, shown
from ..options import id_option, json_option
from ..render.terminal import print_json, say


@click.command("archive")
@click.argument("log")
@id_option
@json_option
def command(log: str, id: str | None, as_json: bool) -> None:
    """Take a game out of play, and keep it.

    It can still be replayed, audited and copied, and `unarchive` brings it back.
    """
    with open_store(log, create=False) as store:
        store.archive(id := find_encounter(store, id))
    if as_json:
        print_json(archived=id)
    else:
        say(f"Archived {id} in {shown(log)}.")
