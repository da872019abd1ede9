"""Commands from a file, and playing them one after another."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...core import BadInput, Encounter, Refused, Scenario
from ...core.toolkit import Question, protocol
from ..files import naming, read_text
from .render.commits import CommitPrinter


class Step(NamedTuple):
    place: str
    request: protocol.Request


def own_script(scenario: Scenario, path: Path) -> list[Step]:
    return [Step(f"{path}: script[{n}]", command) for n, command in enumerate(scenario.script)]


def read_script(path: Path) -> list[Step]:
    """JSON Lines, as `pipe` takes, or a JSON array. It is read whole, so a mistake stops it from starting."""
    steps = []
    with naming(path):
        for place, raw in _entries(read_text(path)):
            try:
                steps.append(Step(f"{path}: {place}", protocol.parse(raw)))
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
