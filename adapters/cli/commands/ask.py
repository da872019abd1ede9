"""`footfall ask`: any question of the protocol, put to any version of a stored game."""

import click

from ....core.toolkit import protocol
from ..games import open_to_read, seen_by
from ..options import extension_option, id_option, json_option, seat_option
from ..render.answers import print_answer
from ..render.commits import status_line
from ..render.terminal import print_json, say
from ..shorthand import question_from


@click.command("ask")
@click.argument("log")
@click.argument("words", metavar="QUESTION...", nargs=-1, required=True)
@id_option
@extension_option
@click.option("--at", type=click.IntRange(0), metavar="N", help="Ask of version N: just after commit N.")
@seat_option
@json_option
def command(
    log: str, words: tuple[str, ...], id: str | None, at: int | None, seat: str | None, as_json: bool
) -> None:
    """Ask a question of a game, now or as it was.

    A question is its name and its fields, in order or as NAME=VALUE; or the protocol's JSON.

    \b
      state
      route ilsa 7,3 safe
      reachable ilsa action=run
      relation orc ilsa
      threatened ilsa
      preview move ilsa path=5,4/6,4
      preview travel ilsa,bran hour 3
      spared | legal | can_undo | rates ilsa | board | commits since=40
    """
    with open_to_read(log, id, at) as whole:
        game = seen_by(whole, seat)
        question = question_from(words, game.state.order, game.extensions)
        if as_json:
            print_json(**protocol.answer(game, question))
        else:
            say(status_line(game.state, game.board.unit), "dim")
            print_answer(game, question)
