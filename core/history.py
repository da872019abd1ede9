"""The state at any version, at a cost that does not grow with the log.

The last few states are kept in a ring, and one at the end of each segment as a checkpoint.
Any other is replayed from the checkpoint before it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..events.chain import SEGMENT, Chain
from ..events.records import Commit, Outcome
from .commands import AnyCommand
from .errors import DamagedLog, StoreError
from .evolve import STEPS, OutOfPhase
from .log import OUTCOMES, Log, segment_of
from .snapshots import freeze, thaw
from .state import State

RING = 8
IMPOSSIBLE = OutOfPhase, LookupError, StopIteration, AssertionError
"""What `evolve` raises on events that no game could have produced."""

Moment = tuple[int, State]


class History:
    """A state handed to it, or returned by it, is never changed again."""

    __slots__ = ("_checkpoints", "_forked_at", "_parent", "_recent", "_trusting", "log", "now", "start")

    def __init__(self, log: Log, start: State, *, trusting: bool) -> None:
        """Only a `trusting` history reads and writes the store's snapshots."""
        self.log, self.start = log, start
        self.now: Moment = 0, start
        self._recent = [self.now] * RING
        self._checkpoints = {0: start}
        self._trusting = trusting and log.store.keeps_snapshots
        self._parent: History | None = None
        self._forked_at = -1

    def fork(self, log: Log) -> "History":
        twin = History(log, self.start, trusting=False)
        twin.now, twin._parent, twin._forked_at = self.now, self, self.now[0]
        return twin

    def keep(self, version: int, state: State, seal: bytes) -> None:
        """Make a state the present one."""
        self.now = self._recent[version % RING] = version, state
        if not version % SEGMENT:
            self._keep_checkpoint(version, state, seal)

    def _keep_checkpoint(self, version: int, state: State, seal: bytes) -> None:
        self._checkpoints[version] = state
        if self._trusting:
            with suppress(StoreError):  # Only a cache: the commit itself is safe.
                self.log.store.save_snapshot(self.log.id, version, freeze(state, self.start, seal))

    def go_to(self, version: int) -> Chain:
        """Make a stored version the present one, replaying every event since the last checkpoint."""
        base = version // SEGMENT * SEGMENT
        state = self._checkpoint(base)
        outcomes, chain = self.log.decoded(OUTCOMES, base, version)
        self.now = self._recent[version % RING] = version, self._replay(state, base, outcomes)
        return chain

    def at(self, version: int) -> State:
        """Undos are followed back to a state in hand, and only what came after each is replayed."""
        stretches: list[list[Outcome]] = []
        base, outcomes = -1, list[Outcome]()
        while (state := self._in_hand(version)) is None:
            if base != segment_of(version):
                base = segment_of(version)
                seal = self.log.seal(base)
                outcomes, _ = self.log.decoded(OUTCOMES, base, version, seal)
            first = version - base
            while first and outcomes[first - 1].restores in (None, base + first - 1):
                first -= 1
            stretches.append(outcomes[max(0, first - 1) : version - base])
            if not first:
                state = self._in_hand(base) or self._snapshot(base, seal) or self._checkpoint(base)
                break
            version = _builds_on(outcomes[first - 1])
        for stretch in reversed(stretches):
            state = self._replay(state, _builds_on(stretch[0]), stretch)
        return state

    def timeline(self, since: int, until: int) -> Iterator[tuple[Commit[AnyCommand], State, State]]:
        """Each commit after `since`, with the states before and after it."""
        before = self.at(since)
        recent = [(since, before)] * SEGMENT
        for commit in self.log.commits(since, until):
            version = _builds_on(commit)
            kept, state = recent[version % SEGMENT]
            after = self._replay(state if kept == version else self.at(version), version, [commit])
            recent[commit.version % SEGMENT] = commit.version, after
            yield commit, before, after
            before = after

    def _in_hand(self, version: int) -> State | None:
        kept, state = self._recent[version % RING]
        if kept == version:
            return state
        if self._parent and version <= self._forked_at:
            return self._parent.at(version)
        return self._checkpoints.get(version)

    def _checkpoint(self, target: int) -> State:
        """The state at the end of a segment, replayed from the nearest one that is known."""
        base = target
        while (state := self._in_hand(base) or self._snapshot(base)) is None:
            base -= SEGMENT
        seal = None
        for version in range(base, target, SEGMENT):
            outcomes, chain = self.log.decoded(OUTCOMES, version, version + SEGMENT, seal)
            state, seal = self._replay(state, version, outcomes), chain.seal
            self._keep_checkpoint(version + SEGMENT, state, seal)
        return state

    def _snapshot(self, version: int, seal: bytes | None = None) -> State | None:
        stored = self.log.store.snapshot(self.log.id, version) if self._trusting else None
        if stored and (state := thaw(stored, self.start, seal or self.log.seal(version))):
            return self._checkpoints.setdefault(version, state)
        return None

    def _replay(self, state: State, version: int, outcomes: Sequence[Outcome | Commit[Any]]) -> State:
        """Apply outcomes to a copy of the state at `version`."""
        wanted = {outcome.restores for outcome in outcomes}
        kept = {version: state}
        state = state.copy()
        phase = state.phase  # No effect reads it, and a local is quicker to set.
        try:
            for outcome in outcomes:
                if outcome.restores is None:
                    state.origin = outcome.version
                else:
                    state = (kept.get(_builds_on(outcome)) or self.at(outcome.restores)).copy()
                    phase = state.phase
                for event in outcome.events:
                    phase, effect = STEPS[phase][type(event)]
                    effect(state, event)
                if outcome.version in wanted:
                    state.phase = phase
                    kept[outcome.version] = state.copy()
        except IMPOSSIBLE as error:
            raise DamagedLog(outcome.version, f"its events cannot have happened ({error})") from None
        state.phase = phase
        return state


def _builds_on(outcome: Outcome | Commit[Any]) -> int:
    """The version whose state a commit's events apply to."""
    if outcome.restores is None:
        return outcome.version - 1
    if not 0 <= outcome.restores < outcome.version:
        raise DamagedLog(outcome.version, f"it restores version {outcome.restores}")
    return outcome.restores
