"""`footfall run`: play a script."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

from ....core import BadInput, Encounter, Refused, Scenario
from ....core.toolkit import ExtensionClasses, Question, protocol
from ...files import naming, read_text
from ...scenarios import read_scenario, with_maps_read
from ...stores import open_store
from ..games import default_id, given_extensions, start
from ..options import extension_option, printing_options, sender_option, signed
from ..render.commits import CommitPrinter, show_game, show_title
from ..render.terminal import print_json


@click.command("run")
@click.argument("path", metavar="SCENARIO", type=click.Path(path_type=Path))
@click.argument("commands", required=False, type=click.Path(path_type=Path))
@click.option("--log", metavar="LOG", help="Keep the game here.")
@click.option("--id", help="The new encounter's id. By default, the name of the scenario's file.")
@extension_option
@sender_option
@printing_options
def command(
    path: Path, commands: Path | None, log: str | None, id: str | None, sender: str | None, **printing: Any
) -> None:
    """Play a scenario's script, or a file of JSON commands.

    The first refusal ends the run, with exit code 1.
    """
    scenario = read_scenario(path, given_extensions())
    steps = read_script(commands, scenario.extensions) if commands else own_script(scenario, path)
    steps = [Step(place, signed(request, sender)) for place, request in steps]
    with open_store(log) as store:
        game = start(scenario, store, default_id(path) if id is None else id)
        printer, as_json = CommitPrinter(game, **printing), printing["as_json"]
        if not as_json:
            show_title(game)
            show_game(game)
        try:
            play(game, steps, printer)
        except Refused as refusal:
            if not as_json:
                raise
            print_json(ok=False, **refusal.fields(), **printer.record(game))
            sys.exit(1)
        finally:
            if game.version and not as_json:
                show_game(game)
        if as_json:
            print_json(**printer.record(game))


class Step(NamedTuple):
    place: str
    request: protocol.Request


def own_script(scenario: Scenario, path: Path) -> list[Step]:
    return [Step(f"{path}: script[{n}]", command) for n, command in enumerate(scenario.script)]


def read_script(path: Path, extensions: ExtensionClasses) -> list[Step]:
    """JSON Lines, as `pipe` takes, or a JSON array. It is read whole, so a mistake stops it from starting."""
    steps = []
    with naming(path):
        for place, raw in _entries(read_text(path)):
            try:
                steps.append(Step(f"{path}: {place}", protocol.parse(raw, extensions, with_maps_read)))
            except Refused as mistake:
                raise BadInput(f"{place}: {mistake}") from None
    return steps


def _entries(text: str) -> Iterator[tuple[str, str]]:
    if not text.lstrip().startswith("["):
        # Not `splitlines`, which also breaks at characters that a JSON string may hold.
        lines = text.split("\n")
        return ((f"line {n}", line.strip()) for n, line in enumerate(lines, 1) if line.strip())
    try:
        return ((f"item {n}", json.dumps(item)) for n, item in enumerate(json.loads(text), 1))
    except ValueError as error:
        raise BadInput(f"This is not valid JSON: {error}.") from None


def play(game: Encounter, steps: Iterable[Step], printer: CommitPrinter) -> None:
    """Play until the first refusal, which is raised with its place in the script."""
    for place, request in steps:
        before = game.state
        try:
            if isinstance(request, Question):
                printer.answer(game, request)
            elif (commit := game.submit(request)).version > before.version:  # Not a repeated id.
                printer.commit(commit, before, game)
        except Refused as refusal:
            refusal.message = f"{place}: {refusal.message}"
            raise
