"""`footfall demo`: play a shipped scenario into a real log, then reopen, audit and undo it."""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ....core import Encounter, Redo, Undo
from ....core.toolkit import DEFAULT
from ...auditing import audit_games, find_games
from ...demos import demo_path
from ...narration.words import counted
from ...scenarios import read_scenario
from ...stores import open_store, shown
from ..games import default_id, start
from ..options import boards_option, json_option, rules_option
from ..render.commits import CommitPrinter, show_game, show_title, status_line
from ..render.terminal import print_json, say
from ..scripts import Step, own_script, play
from .audit import report


@click.command("demo")
@click.argument("book", default=DEFAULT)
@click.option("--log", metavar="LOG", help="Keep the game here, and not in a temporary folder.")
@click.option("--id", help="The new encounter's id. By default, the book's name.")
@boards_option
@rules_option
@json_option
def command(book: str, log: str | None, id: str | None, boards: bool, rules: str, as_json: bool) -> None:
    """Play an encounter, then reopen, audit and undo it."""
    path = demo_path(book)
    scenario, id = read_scenario(path), default_id(path) if id is None else id

    def chapter(title: str, line: str = "") -> None:
        if not as_json:
            say()
            say(title, "bold underline")
            if line:
                say(line)

    with ExitStack() as stack:
        location = log or str(Path(stack.enter_context(TemporaryDirectory(prefix="footfall-")), "demo.jsonl"))
        with open_store(location) as store:
            played = start(scenario, store, id)
            printer = CommitPrinter(played, rules=rules, boards=boards, as_json=as_json)
            if not as_json:
                show_title(played)
                show_game(played)
            play(played, own_script(scenario, path), printer)
            if not as_json:
                show_game(played)

        game = Encounter.replay(stack.enter_context(open_store(location)), id)
        same = (game.state, game.board) == (played.state, played.board)
        outcome = "the same game" if same else "A DIFFERENT GAME"
        chapter(
            "Reopen", f"Replaying {counted(game.version, 'commit')} from {shown(location)} gives {outcome}."
        )

        (finding,) = audit_games(find_games([location], id), head=played.hash)
        chapter("Audit", "Every command is decided again, and compared with the log.")
        if not as_json:
            report(finding)

        chapter("Undo", "Back to the start of the turn, and forward again.")
        printer.headings = False
        for step in (Undo("turn"), Redo()):
            play(game, [Step("demo", step)], printer)
            if not as_json:
                say(status_line(game.state, scenario.book.rules.unit), "dim", margin=" " * 7)
        ok = same and finding.verdict == "sound"
        if as_json:
            print_json(ok=ok, **printer.record(game), reopened=same, audit=finding)
        else:
            say()
            say(
                f"Next: footfall replay {shown(log)}" if log else "To keep the game, add --log game.jsonl.",
                "dim",
            )
    sys.exit(not ok)
