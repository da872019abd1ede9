"""`footfall pipe`: the protocol on standard input and output."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from ...events import limits
from ..stores import open_store
from .common import id_option
from .games import carry_on


@click.command("pipe")
@click.argument("scenario", required=False, type=click.Path(path_type=Path))
@click.option("--log", metavar="LOG", help="Keep the game here. One that is already there is carried on.")
@id_option
def command(scenario: Path | None, log: str | None, id: str | None) -> None:
    """Answer JSON commands and questions, one a line."""
    if scenario is None and log is None:
        raise click.UsageError("Give a SCENARIO to start, or a --log to carry on.")
    with open_store(log, create=scenario is not None) as store:
        game, answers = carry_on(store, id, scenario), sys.stdout.buffer
        for request in _requests(sys.stdin.buffer):
            game.refresh()  # Other processes may write to the same database.
            answers.write(game.handle(request) + b"\n")
            answers.flush()


def _requests(stream: BinaryIO) -> Iterator[bytes]:
    """Each line that is not blank. Of an over-long one, only enough is kept for it to be refused."""
    most = limits.REQUEST_BYTES + len(b"\r\n")
    while line := stream.readline(most):
        rest = line
        while len(rest) == most and not rest.endswith(b"\n"):
            rest = stream.readline(most)
        if rest is not line:
            yield line
        elif request := line.strip():
            yield request
