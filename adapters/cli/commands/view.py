"""`footfall view`: a log as a page."""

import re
from functools import partial
from pathlib import Path

import click

from ....core import BadInput, audit
from ....core.toolkit import find_encounter
from ...stores import open_store
from ...viewer import replay_page
from ...viewer.pages import is_page
from ..games import plug_ins
from ..options import extension_option, id_option, json_option, seat_option
from ..pictures import given_picture, pictures_beside
from ..render.terminal import print_json, say, warn

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("log")
@click.option("-o", "--output", type=_FILE, help="The page to write.  [default: ID.html, or ID-SEAT.html]")
@seat_option
@id_option
@extension_option
@click.option("--picture", type=_FILE, help="An image or a Universal VTT file, to draw the board over.")
@json_option
def command(
    log: str, output: Path | None, seat: str | None, id: str | None, picture: Path | None, as_json: bool
) -> None:
    """Write a replay of LOG as one HTML file, which works offline."""
    with open_store(log, readonly=True) as store:
        image = given_picture(picture) if picture else pictures_beside(log, store)
        own = plug_ins(store, find_encounter(store, id))
        verdict = audit(store, id, **own)
        reopen = partial(open_store, log, readonly=True)
        page = replay_page(store, seat=seat, picture=image, verdict=verdict, reopen=reopen, **own)
    output = output or _named_after(verdict.encounter, seat)
    _write(page, output)
    if as_json:
        print_json(file=str(output), verdict=verdict.verdict)
        return
    if verdict.verdict == "unsound":
        warn(f"The audit fails at commit {verdict.version}, which the page marks: {verdict.problem}")
    elif not verdict:
        warn(f"The log could not be audited: {verdict.problem}")
    say(f"Wrote {output}. Open it in a browser.")
    if seat is None:
        say("It holds every secret of the game. For a file to give to a player, add --as SEAT.")


def _named_after(id: str, seat: str | None) -> Path:
    """An id comes from the log, so it is not trusted to be a file's name."""
    return Path(re.sub(r"[^\w-]", "_", id if seat is None else f"{id}-{seat}") + ".html")


def _write(page: str, path: Path) -> None:
    try:
        if path.is_file() and path.stat().st_size and not is_page(path):
            raise BadInput(f"{path} is not a replay, and is left as it is. Give another -o.")
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
