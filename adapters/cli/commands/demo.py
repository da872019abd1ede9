"""`footfall demo`: play a shipped scenario into a real log, then reopen, audit and undo it."""

import sys
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from ....core import Encounter, Redo, Undo
from ....core.toolkit import DEFAULT
from ...auditing import audit_games, find_games
from ...demos import demo_path
from ...narration.words import counted
from ...scenarios import read_scenario
from ...stores import open_store, shown
from ..games import default_id, start
from ..options import printing_options
from ..render.commits import CommitPrinter, show_game, show_title, status_line
from ..render.terminal import print_json, say
from .audit import report
from .run import Step, own_script, play


@click.command("demo")
@click.argument("book", default=DEFAULT)
@click.option("--log", metavar="LOG", help="Keep the game here, and not in a temporary folder.")
@click.option("--id", help="The new encounter's id. By default, the book's name.")
@printing_options
def command(book: str, log: str | None, id: str | None, **printing: Any) -> None:
    """Play an encounter, then reopen, audit and undo it."""
    path, as_json = demo_path(book), printing["as_json"]
    scenario, id = read_scenario(path), default_id(path) if id is None else id
    with ExitStack() as stack:
        if as_json:  # Programs get only the record.
            stack.enter_context(redirect_stdout(StringIO()))
        location = log or str(Path(stack.enter_context(TemporaryDirectory(prefix="footfall-")), "demo.jsonl"))
        with open_store(location) as store:
            played = start(scenario, store, id)
            printer = CommitPrinter(played, **printing)
            show_title(played)
            show_game(played)
            play(played, own_script(scenario, path), printer)
            show_game(played)

        game = Encounter.replay(stack.enter_context(open_store(location)), id)
        same = (game.state, game.board) == (played.state, played.board)
        commits, outcome = counted(game.version, "commit"), "the same game" if same else "A DIFFERENT GAME"
        _chapter("Reopen", f"Replaying {commits} from {shown(location)} gives {outcome}.")

        (finding,) = audit_games(find_games([location], id), head=played.hash)
        _chapter("Audit", "Every command is decided again, and compared with the log.")
        report(finding)

        _chapter("Undo", "Back to the start of the turn, and forward again.")
        printer.headings = False
        for step in (Undo("turn"), Redo()):
            play(game, [Step("demo", step)], printer)
            say(status_line(game.state, scenario.book.rules.unit), "dim", margin=" " * 7)
        hint = f"Next: footfall replay {shown(log)}" if log else "To keep the game, add --log game.jsonl."
        say()
        say(hint, "dim")
        record = printer.record(game)
    ok = same and finding.verdict == "sound"
    if as_json:
        print_json(ok=ok, **record, reopened=same, audit=finding)
    sys.exit(not ok)


def _chapter(title: str, line: str) -> None:
    say()
    say(title, "bold underline")
    say(line)
