"""How long a game may wait, and what is submitted when the time is up."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from math import inf
from threading import Lock
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace

from ...core import BadInput, Command, Encounter, Refused, Situation, Undo
from ...core.toolkit import Log
from ...events import Commit
from ..timeouts import MARK, timed_out

ABANDONED_ROUNDS = 3


@dataclass(frozen=True, kw_only=True)
class Timeouts:
    """Seconds. None waits for ever."""

    reaction: float | None = None
    ruling: float | None = None
    turn: float | None = None

    def __post_init__(self) -> None:
        if not all(seconds > 0 for seconds in self.given().values()):
            raise BadInput("A timeout is more than 0 seconds.")

    def given(self) -> dict[str, float]:
        return {wait: seconds for wait, seconds in asdict(self).items() if seconds is not None}


def _waits(state: Situation) -> dict[str, object]:
    """What the game waits for, each with what tells it from the next of its kind. The last one is running."""
    waits: dict[str, object] = {"turn": (state.round, state.turn)}
    if state.window:
        waits["reaction"] = state.window.id
    if state.rulings:
        waits["ruling"] = state.rulings[0]
    return waits


def _is_chat(commit: Commit[Command]) -> bool:
    return commit.restores == commit.version - 1


def was_timed(log: Log, version: int) -> bool:
    """Whether a stored game was last played on the clock."""
    while version and _is_chat(commit := log.commit(version)):
        version -= 1
    return commit.timed if version else log.header().timed


class TimeLeft(Struct):
    wait: str
    seconds: float


class Clock:
    """One game's time. It is small, and stays when the game leaves memory.

    A wait is timed from when this process learned of it, so no process is ever early.
    """

    def __init__(self, allowed: dict[str, float], origin: str = "") -> None:
        self.origin, self.version, self.deadline = origin, -1, inf
        self._allowed, self._lock = allowed, Lock()
        self._left: dict[tuple[str, object], float] = {}
        """Seconds, for each wait. The last one runs to the deadline, and the others are paused."""
        self._paused: float | None = None
        """When the turn's time last stopped, if it has."""

    def follow(self, game: Encounter) -> None:
        """Time a game once it is loaded. If it was played elsewhere meanwhile, its waits start anew."""
        seen, version = self.version, game.version
        if 0 <= seen < version and not all(map(_is_chat, game.commits(seen, version))):
            self._left = {}
        self._update(game.at(version).state)
        game.subscribe(lambda commit: self._on_commit(game, commit), since=version)

    def _on_commit(self, game: Encounter, commit: Commit[Command]) -> None:
        state, seat = game.at(commit.version).state, commit.command.by
        undone = isinstance(commit.command, Undo) and seat and seat == state.creatures[state.turn].controller
        self._update(state, renew=timed_out(commit.command), undone=bool(undone))
        if seat and self.is_due():  # Or a stream of commands could outrun the clock.
            with suppress(Refused):
                self.time_out(game)

    def _update(self, state: Situation, *, renew: bool = False, undone: bool = False) -> None:
        """If the turn's own seat has `undone` a wait, the time spent in it comes out of the turn's."""
        with self._lock:
            if state.version < self.version:
                return
            now, left = monotonic(), self._left
            if left:
                running, _ = left.popitem()
                if not renew and self.deadline < inf:
                    left[running] = self.deadline - now
            self._left = {w: left.get(w, self._allowed.get(w[0], inf)) for w in _waits(state).items()}
            turn, *others = self._left
            if undone and self._paused is not None:
                self._left[turn] -= now - self._paused
            self._paused = (now if self._paused is None or undone else self._paused) if others else None
            self.version, self.deadline = state.version, now + [*self._left.values()][-1]

    def left(self) -> TimeLeft | None:
        with self._lock:
            if self.deadline == inf:
                return None
            return TimeLeft([*self._left][-1][0], max(0, self.deadline - monotonic()))

    def is_due(self) -> bool:
        return self.deadline <= monotonic()

    def time_out(self, game: Encounter) -> None:
        """If the time is up, submit the default. If processes race, `expect` lets one through."""
        game.refresh()
        with self._lock:
            if not self.is_due():
                return
            version = self.version
        if _abandoned(game):
            with self._lock:
                if self.version == version:
                    self.deadline = inf
            return
        try:
            game.submit(replace(game.default_command(), id=f"{MARK}{version}", expect=version))
        except Refused as refusal:
            if refusal.code != "conflict":  # A conflict is an answer that came just in time.
                raise


def _abandoned(game: Encounter) -> bool:
    """Without this, a game that everybody has left would pass turns, and grow, for ever."""
    state = game.state
    since = state.version - ABANDONED_ROUNDS * len(state.order)
    if not state.order:
        return True
    return since >= 0 and len(_waits(state)) == 1 and all(timed_out(c.command) for c in game.commits(since))
