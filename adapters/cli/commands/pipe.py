"""`footfall pipe`: the protocol on standard input and output."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, BinaryIO

import click

from ....core import Encounter, FootfallError
from ....core.toolkit import Question, protocol
from ....events import limits
from ...scenarios import with_maps_read
from ..games import open_to_play
from ..options import extension_option, id_option, sender_option, signed


@click.command("pipe")
@click.argument("scenario", required=False, type=click.Path(path_type=Path))
@click.option("--log", metavar="LOG", help="Keep the game here. One that is already there is carried on.")
@id_option
@extension_option
@sender_option
def command(scenario: Path | None, log: str | None, id: str | None, sender: str | None) -> None:
    """Answer JSON commands and questions, one a line."""
    if scenario is None and log is None:
        raise click.UsageError("Give a SCENARIO to start, or a --log to carry on.")
    answers = sys.stdout.buffer
    # An extension's `print` must not pass for an answer.
    with redirect_stdout(sys.stderr), open_to_play(log, id, scenario) as game:
        for request in _requests(sys.stdin.buffer):
            answers.write(protocol.sendable(_answer(game, request, sender)) + b"\n")
            answers.flush()


def _answer(game: Encounter, line: bytes, sender: str | None) -> dict[str, Any]:
    try:
        request = protocol.parse(line, game.extensions, with_maps_read)
        if isinstance(request, Question):
            game.refresh()  # Other processes may write to the same database. A command finds out by itself.
    except FootfallError as error:
        return protocol.failure(error)
    return game.respond(signed(request, sender))


def _requests(stream: BinaryIO) -> Iterator[bytes]:
    """Each line that is not blank. Of an over-long one, only enough is kept for it to be refused."""
    most = limits.REQUEST_BYTES + len(b"\r\n")
    while line := stream.readline(most):
        rest = line
        while len(rest) == most and not rest.endswith(b"\n"):
            rest = stream.readline(most)
        if rest is not line:
            yield line
        elif request := line.removeprefix(BOM_UTF8).strip():
            yield request
