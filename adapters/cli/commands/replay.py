"""`footfall replay`: a stored game, told in words."""

import re
from collections.abc import Container
from typing import Any

import click

from ....core import BadInput, Viewpoint
from ....events import Amended, CreatureAdded, Refreshed, Revealed, TurnStarted, UpkeepDue
from ...narration import spared_in
from ..games import creature_named, open_to_read, seen_by
from ..options import id_option, printing_options, seat_option
from ..render.commits import CommitPrinter, show_title


def _rounds(_: click.Context, __: click.Parameter, given: str | None) -> range | None:
    if given is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", given.strip())):
        raise click.BadParameter("Give a round, such as 12, or a range, such as 12-15.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


@click.command("replay")
@click.argument("log")
@id_option
@click.option("--from", "first", type=click.IntRange(0), default=0, metavar="N", help="Begin with commit N.")
@click.option("--to", "last", type=click.IntRange(0), metavar="N", help="Stop at version N.")
@click.option("--round", "rounds", metavar="N[-M]", callback=_rounds, help="Tell only these rounds.")
@click.option("--who", multiple=True, metavar="CREATURE", help="Tell only what involves it. May be repeated.")
@seat_option
@printing_options
def command(
    log: str,
    id: str | None,
    first: int,
    last: int | None,
    rounds: range | None,
    who: tuple[str, ...],
    seat: str | None,
    **printing: Any,
) -> None:
    """Tell a stored game turn by turn, and draw where it ends."""
    with open_to_read(log, id, last) as whole:
        game = seen_by(whole, seat)
        if first > game.version:
            raise BadInput(f"There is no commit {first}: the replay ends at {game.version}.")
        undone, known = _undone_and_creatures(game)
        creatures = {creature_named(name, known) for name in who}
        printer = CommitPrinter(game, times=True, **printing)
        if not printing["as_json"]:
            show_title(game)
        since = max(0, first - 1)
        before, end = game.at(since), None if rounds is not None else game
        for commit, after in game.timeline(since):
            if rounds is None or before.state.round in rounds:
                end = after
                if not creatures or _involves(commit, after, creatures):
                    printer.commit(commit, before.state, after, undone=commit.version in undone)
            before = after
        if end is None:
            raise BadInput(
                f"Nothing was played in those rounds: the replay ends in round {game.state.round}."
            )
        printer.finish(end)


def _undone_and_creatures(game: Viewpoint[Any]) -> tuple[Container[int], list[str]]:
    """The commits that no longer stand at the end, and every creature that the game has had."""
    known, restored, amendments = list(game.at(0).state.order), {}, set()
    for commit in game.commits():
        if commit.restores is not None:
            restored[commit.version] = commit.restores
        if any(isinstance(event, Amended) for event in commit.events[:1]):
            amendments.add(commit.version)
        known += (event.who for event in commit.events if isinstance(event, CreatureAdded | Revealed))
    undone, version = set[int](), game.version
    while version:
        previous = restored.get(version, version - 1)
        undone.update(range(previous + 1, version))
        version = previous
    return undone - (restored.keys() - amendments), list(dict.fromkeys(known))


def _involves(commit: Any, after: Viewpoint[Any], creatures: set[str]) -> bool:
    """Being refused a reaction counts. Starting one's turn as another's ends does not."""
    named = {spared.who for spared in spared_in(after)}
    for event in commit.events:
        if not isinstance(event, TurnStarted | Refreshed | UpkeepDue):
            named |= {getattr(event, "who", ""), getattr(event, "target", ""), *getattr(event, "party", ())}
    return not creatures.isdisjoint(named)
