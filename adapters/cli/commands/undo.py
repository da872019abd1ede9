"""`footfall undo`: take commands back, or put them back."""

import re
from typing import Literal

import click
from msgspec.structs import replace

from ....core import Encounter, Redo, Refused, Undo
from ....events import limits
from ..games import open_to_play
from ..options import extension_option, id_option, json_option, sender_option
from ..render.commits import CommitPrinter


def _target(_: click.Context, __: click.Parameter, to: str | None) -> str | int | None:
    if to is not None and not re.fullmatch(r"turn|[0-9]{1,9}", to := to.strip().casefold()):
        raise click.BadParameter("Give `turn`, or a version such as 12.")
    return int(to) if to and to != "turn" else to


@click.command("undo")
@click.argument("log")
@click.argument("count", type=click.IntRange(1, limits.COMMITS_AT_ONCE), default=1)
@id_option
@extension_option
@click.option(
    "--to", metavar="turn|VERSION", callback=_target, help="Go to the start of the turn, or to a version."
)
@click.option("--redo", is_flag=True, help="Take back undos instead.")
@sender_option
@json_option
def command(
    log: str,
    count: int,
    id: str | None,
    to: Literal["turn"] | int | None,
    redo: bool,
    sender: str | None,
    as_json: bool,
) -> None:
    """Take back the last command, or the last COUNT.

    Each undo is added to the log, so nothing is erased. If there are too few to take back, nothing changes.
    """
    if redo and to is not None:
        raise click.UsageError("--redo takes back whole undos, so it has no --to.")
    if isinstance(to, int) and count > 1:
        raise click.UsageError("One undo goes to a version, so it has no COUNT.")
    with open_to_play(log, id, None) as game:
        step, version = Redo() if redo else Undo(to), game.version
        if count > 1:
            _try_on_fork(game.fork(), [step] * count)
        printer = CommitPrinter(game, rules="never", as_json=as_json, headings=False)
        for _ in range(count):
            before, commit = game.state, game.submit(replace(step, expect=version, sender=sender))
            printer.commit(commit, before, game)
            version = commit.version
        printer.finish(game)


def _try_on_fork(fork: Encounter, steps: list[Undo | Redo]) -> None:
    for done, step in enumerate(steps):
        try:
            fork.submit(step)
        except Refused as refusal:
            if done:
                refusal.message = f"Only {done} of the {len(steps)} can be taken back, so none was."
            raise
