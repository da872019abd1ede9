"""A game's commits, printed turn by turn."""

from datetime import datetime
from typing import Any

from msgspec.structs import asdict

from ....core import Situation, Viewpoint
from ....core.toolkit import AnyQuestion, protocol
from ....events import TurnStarted
from ...narration import Line, narrate
from ...narration.scene import name_of
from ...narration.words import amount, listed
from .answers import print_answer
from .board import Drawing
from .terminal import print_json, say, show

_MARGIN = " " * 7
_NO_TIME = "No time recorded"


class CommitPrinter:
    """Prints commits for people or, `as_json`, gathers them into a `record` for programs."""

    def __init__(
        self,
        game: Viewpoint[Any],
        *,
        rules: str = "once",
        boards: bool = False,
        as_json: bool = False,
        headings: bool = True,
        times: bool = False,
    ) -> None:
        self._rules, self._cite, self._boards, self._as_json = game.rules, rules, boards, as_json
        self._cited: set[str] = set()
        self._turn: tuple[int, str] | None = None
        self._commits: list[dict[str, Any]] = []
        self._answers: list[dict[str, Any]] = []
        self.headings, self._times, self._sent = headings, times, _NO_TIME

    def commit(self, commit: Any, before: Situation, after: Viewpoint[Any], *, undone: bool = False) -> None:
        """`commit` may be a seat's report of one."""
        told = [each for each in after.transitions() if not isinstance(each.event, TurnStarted)]
        lines = narrate(after, told, self._rules)
        if self._as_json:
            self._commits.append(asdict(commit) | {"round": before.round, "undone": undone, "told": lines})
            return
        margin = f"{commit.version:>5}  "
        for line in lines:
            self._print_heading(before)
            self._print_sent(commit)
            say(f"[undone] {line.text}" if undone else line.text, "dim" if undone else "", margin=margin)
            margin = _MARGIN
            self._print_rule(line)
        if self._boards and len(told) < len(commit.events):
            say()
            show(Drawing(after.board, after.state))

    def answer(self, game: Viewpoint[Any], question: AnyQuestion) -> None:
        if self._as_json:
            self._answers.append({"version": game.version, **protocol.answer(game, question)})
        else:
            print_answer(game, question)

    def record(self, game: Viewpoint[Any]) -> dict[str, Any]:
        """What has been gathered, and the state that it ends in."""
        fields = {
            "encounter": game.id,
            "version": game.version,
            "commits": self._commits,
            "state": game.state,
        }
        return fields | {"answers": self._answers} if self._answers else fields

    def finish(self, game: Viewpoint[Any]) -> None:
        """Print the record, or the board as play has left it."""
        if self._as_json:
            print_json(**self.record(game))
        else:
            show_game(game)

    def _print_heading(self, state: Situation) -> None:
        if self.headings and self._turn != (turn := (state.round, state.turn)):
            self._turn = turn
            say()
            say(
                "Exploring" if state.exploring else f"Round {state.round} · {name_of(state.turn, state)}",
                "bold",
            )

    def _print_sent(self, commit: Any) -> None:
        """When and by whom, wherever that changes. A seat's report has no command."""
        sent = shown_time(commit.time) if commit.time else _NO_TIME
        if (command := getattr(commit, "command", None)) and command.sender:
            seat = command.by or getattr(command, "seat", None)
            sent += f" · sent by {command.sender}" + (f" for {seat}" if seat else "")
        if self._times and sent != self._sent:
            say(sent, "dim", margin=_MARGIN)
        self._sent = sent

    def _print_rule(self, line: Line) -> None:
        if line.rule and self._cite != "never" and (self._cite == "always" or line.rule not in self._cited):
            self._cited.add(line.rule)
            say(f"Rule: {line.rule}", "dim italic", margin=_MARGIN + "  ")


def shown_time(time: datetime) -> str:
    return time.isoformat(" ", "seconds").replace("+00:00", " UTC")


def show_title(game: Viewpoint[Any]) -> None:
    board = game.board
    say(f"{board.title or game.id} ({game.rules.title or board.rulebook})", "bold underline")


def show_game(game: Viewpoint[Any]) -> None:
    """The board, and where play stands."""
    board, state = game.board, game.state
    say()
    show(Drawing(board, state))
    say()
    say(status_line(state, board.unit), "bold")


def status_line(state: Situation, unit: str) -> str:
    actor = name_of(state.actor, state)
    waiting = [*(name_of(who, state) for who in state.awaiting), *(["the host"] if state.rulings else [])]
    detail = {
        "upkeep": f" {actor} is aloft, and owes upkeep.",
        "moving": f" {actor} has {amount(state.left, unit)} left.",
    }.get(state.phase, f" The game waits for {listed(waiting)}." if waiting else "")
    when = "exploring" if state.exploring else f"round {state.round}, {name_of(state.turn, state)}'s turn"
    return f"Version {state.version}: {when}.{detail}"
