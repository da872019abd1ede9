"""The state at any version, at a cost that grows neither with the log nor with its undos.

Each commit builds on one earlier state: the one just before it or, for an undo, the one that it restores.
The state at the end of each segment of 128 commits is kept as a checkpoint. To find any other, follow what
it builds on back to a state in hand, and replay only the commits on the way.

    version    256    257    258    259         260
    commit            move   move   undo → 257  move

The state at 260 is checkpoint 256, then commits 257, 259 and 260. Commit 258 is never replayed.

An undo can jump over a checkpoint, and the state that it lands on may have come from another such jump.
After `FAR_UNDOS` of them in a row, the state landed on becomes a checkpoint too.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

from ...events.chain import SEGMENT, Chain
from ...events.records import Commit, CommitEvents
from ..commands import Command
from ..errors import BadInput, DamagedLog, StoreError
from ..state.evolve import EFFECTS, OutOfPhase
from ..state.model import State
from .reader import OUTCOMES, Log, require_readable, segment_of
from .snapshots import decode_snapshot, encode_snapshot

RING = 8
FAR_UNDOS = 2
NEARBY = 32
"""How many states before an undo's target are kept with it, since the next undo goes a little further."""
IMPOSSIBLE = OutOfPhase, LookupError, StopIteration, AssertionError, ArithmeticError, BadInput
"""What `evolve` raises on events that no game could have produced."""

_RESTORES = attrgetter("restores")

Moment = tuple[int, State]


class History:
    """A state handed to it, or returned by it, is never changed again."""

    def __init__(
        self, log: Log, start: State, possible: Callable[[State, State], bool], *, use_snapshots: bool
    ) -> None:
        """`start` is the state at the log's first version. `possible` checks a replayed state."""
        self.log, self._start, self._possible = log, start, possible
        self.now: Moment = log.first, start
        self._recent = [self.now] * RING
        self._checkpoints = {log.first: start}
        self._nearby: dict[int, State] = {}
        self._segments: dict[int, tuple[list[int], list[CommitEvents] | None]] = {}
        self._use_snapshots = use_snapshots and log.store.keeps_snapshots
        self._parent: History | None = None
        self._forked_at = -1

    def fork(self, log: Log) -> "History":
        twin = History(log, self._start, self._possible, use_snapshots=False)
        twin.now, twin._parent, twin._forked_at = self.now, self, self.now[0]
        return twin

    def keep(self, version: int, state: State, seal: bytes) -> None:
        """Make a state the present one."""
        self.now = self._recent[version % RING] = version, state
        if not version % SEGMENT:
            self._keep_checkpoint(version, state, seal)

    def go_to(self, version: int) -> Chain:
        """Make a stored version the present one, replaying every event since the last checkpoint."""
        base = self.log.base_of(version + 1)
        state, chain = self._checkpoint(base), Chain(self.log.seal(base))
        state = self._replay_pages(state, base, self.log.pages(OUTCOMES, base, version, chain))
        self.now = self._recent[version % RING] = version, self._checked(version, state, self.now[1])
        return chain

    def at(self, version: int, *, nearby: bool = False) -> State:
        """With `nearby`, the states just before it are likely to be wanted next."""
        kept, state = self._recent[version % RING]
        return state if kept == version else self._checked(version, self._find(version, nearby), self.now[1])

    def restore(self, target: int, source: State, version: int) -> State:
        """A copy of `source`, the state at `target`, for the commit at `version` to build on."""
        far_undos = target < segment_of(version)
        if far_undos and source.far_undos >= FAR_UNDOS:
            self._keep_checkpoint(target, source)
        state = source.copy()
        state.far_undos += far_undos
        if target < version - 1:
            state.restored = version
        return state

    def after(self, commit: Commit[Command], before: State) -> State:
        """The state that a commit's events lead to, given the state at the version before."""
        target = _builds_on(commit)
        source = before if target == commit.version - 1 else self.at(target, nearby=True)
        return self._checked(commit.version, self._replay(source, target, [commit]), source)

    def timeline(self, since: int, until: int) -> Iterator[tuple[Commit[Command], State, State]]:
        """Each commit after `since`, with the states before and after it."""
        before = self.at(since)
        for commit in self.log.commits(since, until):
            after = self.after(commit, before)
            yield commit, before, after
            self._remember({commit.version - 1: before})
            before = after

    def _checked(self, version: int, state: State, sound: State) -> State:
        require_readable(state.edition.format)
        if not self._possible(state, sound) or state.redo_to >= max(1, version):
            raise DamagedLog(version, "it leaves a state that its own rules cannot produce")
        return state

    def _find(self, version: int, nearby: bool) -> State:
        """Follow a state's ancestry back to one in memory, and replay only the commits on the way."""
        legs: list[tuple[int, list[int], list[CommitEvents] | None]] = []
        while (state := self._in_memory(version)) is None:
            base, ancestry = self.log.base_of(version), [version]
            parents, page = self._segment(base, version, nearby)
            while (version := parents[version - base - 1]) > base and version not in self._nearby:
                ancestry.append(version)
            legs.append((version, ancestry, page))
            if state := self._in_memory(version) or (version <= base and self._snapshot(version)) or None:
                break
            if version == base:
                state = self._checkpoint(base)
                break
        for version, ancestry, page in reversed(legs):
            base, wanted = self.log.base_of(ancestry[0]), set(ancestry)
            pages = [page] if page else self.log.pages(OUTCOMES, base, ancestry[0])
            on_the_way = ([outcome for outcome in page if outcome.version in wanted] for page in pages)
            state = self._replay_pages(state, version, filter(None, on_the_way), ancestry[: NEARBY * nearby])
        return state

    def _segment(self, base: int, last: int, nearby: bool) -> tuple[list[int], list[CommitEvents] | None]:
        """What each commit of a segment builds on, up to `last`; and the commits, if they fit a page."""
        if (known := self._segments.get(base)) and len(known[0]) >= last - base:
            return known
        parents: list[int] = []
        if nearby:
            last = max(last, min(segment_of(last) + SEGMENT, self.log.store.head(self.log.id)))
        for page in self.log.pages(OUTCOMES, base, last):
            parents += map(_builds_on, page)
        known = parents, page if len(page) == len(parents) else None
        if nearby:
            self._segments = dict(list(self._segments.items())[-FAR_UNDOS:]) | {base: known}
        return known

    def _in_memory(self, version: int) -> State | None:
        kept, state = self._recent[version % RING]
        if kept == version:
            return state
        if self._parent and version <= self._forked_at:
            return self._parent.at(version)
        return self._checkpoints.get(version) or self._nearby.get(version)

    def _remember(self, states: dict[int, State]) -> None:
        if len(self._nearby) >= 2 * NEARBY:
            self._nearby = dict(list(self._nearby.copy().items())[-NEARBY:])
        self._nearby.update(states)

    def _checkpoint(self, target: int) -> State:
        """The state at the end of a segment, replayed from the nearest one that is known."""
        base = target
        while (state := self._in_memory(base) or self._snapshot(base)) is None:
            base -= SEGMENT
        seal = b""
        for version in range(base, target, SEGMENT):
            chain = Chain(seal or self.log.seal(version))
            state = self._replay_pages(
                state, version, self.log.pages(OUTCOMES, version, version + SEGMENT, chain)
            )
            self._keep_checkpoint(version + SEGMENT, state, seal := chain.seal)
        return state

    def _keep_checkpoint(self, version: int, state: State, seal: bytes = b"") -> None:
        state.far_undos = 0
        if self._use_snapshots and version not in self._checkpoints:
            with suppress(StoreError):  # Only a cache: the commit itself is safe.
                frozen = encode_snapshot(state, self._start, seal or self.log.seal(version))
                self.log.store.save_snapshot(self.log.id, version, frozen)
        self._checkpoints[version] = state

    def _snapshot(self, version: int) -> State | None:
        state = self.stored_snapshot(version) if self._use_snapshots else None
        return state and self._checkpoints.setdefault(version, state)

    def stored_snapshot(self, version: int) -> State | None:
        """What a history that uses snapshots would take for the state at a version."""
        stored = self.log.store.snapshot(self.log.id, version)
        return decode_snapshot(stored, self._start, self.log.seal(version)) if stored else None

    def _replay_pages(
        self, state: State, version: int, pages: Iterable[list[CommitEvents]], keep: Collection[int] = ()
    ) -> State:
        for page in pages:
            state, version = self._replay(state, version, page, keep), page[-1].version
        return state

    def _replay(
        self,
        state: State,
        version: int,
        outcomes: Sequence[CommitEvents | Commit[Any]],
        keep: Collection[int] = (),
    ) -> State:
        """Apply outcomes to a copy of the state at `version`, and remember the versions to `keep`."""
        wanted = set(map(_RESTORES, outcomes)).union(keep) - {None}
        kept = {version: state}
        state = state.copy()
        phase = state.phase  # No effect reads it, and a local is quicker to set.
        try:
            for outcome in outcomes:
                if outcome.restores is None:
                    state.last_command = outcome.version
                else:
                    target = _builds_on(outcome)
                    state = self.restore(
                        target, kept.get(target) or self._find(target, True), outcome.version
                    )
                    phase = state.phase
                for event in outcome.events:
                    phase, effect = EFFECTS[phase][type(event)]
                    effect(state, event)
                if wanted and outcome.version in wanted:
                    state.phase = phase
                    kept[outcome.version] = state.copy()
        except IMPOSSIBLE as error:
            raise DamagedLog(outcome.version, f"its events cannot have happened ({error})") from None
        if keep:
            self._remember(kept)
        state.phase = phase
        return state


def _builds_on(outcome: CommitEvents | Commit[Any]) -> int:
    """The version whose state a commit's events apply to."""
    if outcome.restores is None:
        return outcome.version - 1
    if not 0 <= outcome.restores < outcome.version:
        raise DamagedLog(outcome.version, f"it restores version {outcome.restores}")
    return outcome.restores
