"""`footfall unarchive`: bring a game back into play."""

import click

from ....core.toolkit import find_encounter
from ...stores import open_store, shown
from ..options import id_option, json_option
from ..render.terminal import print_json, say


@click.command("unarchive")
@click.argument("log")
@id_option
@json_option
def command(log: str, id: str | None, as_json: bool) -> None:
    """Bring an archived game back into play."""
    with open_store(log, create=False) as store:
        if id is None and len(archived := store.archived()) == 1:
            (id,) = archived
        store.unarchive(id := find_encounter(store, id))
    if as_json:
        print_json(unarchived=id)
    else:
        say(f"{id} is in play in {shown(log)}.")
