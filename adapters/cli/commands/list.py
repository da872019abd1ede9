"""`footfall list`: the games in a store."""

import click
from msgspec import Struct

from ....core import DamagedLog, Store, Unsupported
from ...stores import open_store
from ..games import read_heading
from ..options import json_option
from ..render.terminal import print_json, say, show, table


class Entry(Struct, omit_defaults=True):
    id: str
    version: int
    rulebook: str = ""
    title: str = ""
    problem: str = ""
    archived: bool = False


def _entry(store: Store, id: str, archived: bool) -> Entry:
    try:
        heading = read_heading(store, id)
    except (DamagedLog, Unsupported) as error:
        return Entry(id, store.head(id), problem=str(error), archived=archived)
    return Entry(id, store.head(id), heading.rulebook, heading.title, archived=archived)


def _row(entry: Entry) -> tuple[object, ...]:
    about = "[archived] " * entry.archived + (entry.title or entry.problem)
    return entry.id, entry.version, entry.rulebook, about


@click.command("list")
@click.argument("location", metavar="STORE")
@json_option
def command(location: str, as_json: bool) -> None:
    """List the games in a store."""
    with open_store(location, readonly=True) as store:
        entries = [_entry(store, id, False) for id in store.encounters()]
        entries += (_entry(store, id, True) for id in store.archived())
    if as_json:
        print_json(encounters=entries)
    elif entries:
        show(table("id", "version", "rulebook", "title", rows=map(_row, entries)))
    else:
        say("It holds no game.")
