"""`footfall run`: play a script."""

import sys
from pathlib import Path

import click

from ....core import Refused
from ...scenarios import read_scenario
from ...stores import open_store
from ..games import default_id, start
from ..options import boards_option, json_option, rules_option
from ..render.commits import CommitPrinter, show_game, show_title
from ..render.terminal import print_json
from ..scripts import own_script, play, read_script


@click.command("run")
@click.argument("path", metavar="SCENARIO", type=click.Path(path_type=Path))
@click.argument("commands", required=False, type=click.Path(path_type=Path))
@click.option("--log", metavar="LOG", help="Keep the game here.")
@click.option("--id", help="The new encounter's id. By default, the name of the scenario's file.")
@boards_option
@rules_option
@json_option
def command(
    path: Path,
    commands: Path | None,
    log: str | None,
    id: str | None,
    boards: bool,
    rules: str,
    as_json: bool,
) -> None:
    """Play a scenario's script, or a file of JSON commands.

    The first refusal ends the run, with exit code 1.
    """
    scenario = read_scenario(path)
    steps = read_script(commands) if commands else own_script(scenario, path)
    with open_store(log) as store:
        game = start(scenario, store, default_id(path) if id is None else id)
        printer = CommitPrinter(game, rules=rules, boards=boards, as_json=as_json)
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
