"""The games in memory: loaded on demand, kept up to date with the store, timed, and dropped when idle."""

from asyncio import to_thread
from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from threading import Lock
from time import monotonic
from typing import Any
from weakref import WeakValueDictionary

from ...core import (
    Command,
    Commit,
    DamagedLog,
    Encounter,
    Scenario,
    Store,
    UnknownEncounter,
    Unsupported,
    Viewpoint,
)
from ...core.toolkit import Log
from ...events import UNSEEN
from ..aio import AsyncEncounter
from ..viewer import Pictures
from .background import Background, attempt
from .clocks import Clock, TimeLeft, Timeouts, was_timed
from .metrics import Metrics
from .plug_ins import PlugIns

TICK = 0.05
"""Seconds between looks at the clocks."""
POLL = 0.25
"""Seconds between looks at a store that cannot tell us of other processes' commits."""
RECHECK = 5.0
"""Seconds between looks at one that can, in case taking a commit in has failed."""
RETRY = 1.0
"""Seconds before a timeout that could not be stored is tried again."""


class Games:
    def __init__(
        self,
        store: Store,
        timeouts: Timeouts,
        timed: Collection[str] | None,
        idle: float,
        plug_ins: PlugIns,
        hear: Callable[[Commit[Command], Viewpoint[Any]], object],
    ) -> None:
        """`hear` is told of each commit of a loaded game, before any stream is."""
        self._hear = hear
        self.store, self._allowed, self._idle = store, timeouts.given(), idle
        self.pictures = Pictures()
        self.plug_ins = plug_ins
        self._loaded: WeakValueDictionary[str, AsyncEncounter] = WeakValueDictionary()
        """A game stays for as long as a stream, a request or `_used` holds it."""
        self._used: dict[str, tuple[float, AsyncEncounter]] = {}
        self._clocks: dict[str, Clock] = {}
        self._timed = None if timed is None else {timed} if isinstance(timed, str) else set(timed)
        """The only games that may go on the clock, if not all may."""
        self._untimed: dict[str, int] = {}
        """The versions at which games were found to be off the clock."""
        self._retry_at: dict[str, float] = {}
        """When each timeout may be tried again: never, while it is being submitted."""
        self._lock, self._starting = Lock(), Lock()
        self._background: Background | None = None
        self._unwatch: Callable[[], object] | None = None
        if self._allowed:
            self.start()

    def measure(self, metrics: Metrics) -> None:
        metrics.games.set_function(lambda: len(self._loaded))
        metrics.clocks.set_function(lambda: len(self._clocks))

    async def get(self, id: str) -> AsyncEncounter:
        game = self._loaded.get(id) if self._background else None
        return self._use(game) if game else await to_thread(self.open, id)

    def open(self, id: str, scenario: Scenario | None = None) -> AsyncEncounter:
        """Load a game or, given a scenario, start it if need be. It blocks."""
        self.start()
        with self._lock:
            if (
                scenario
                and (more := self.plug_ins.adding([type(scenario.book)], scenario.extensions))
                != self.plug_ins
            ):
                self.plug_ins = more
                self._loaded.pop(id, None)  # Loaded without them, it could not be played.
        return self._use(self._load(id, scenario))

    def create(self, scenario: Scenario, id: str | None) -> AsyncEncounter:
        """Start a game, whose id must be new. It blocks."""
        id = Encounter.start(scenario, self.store, id, timed=bool(self._allowed)).id
        if self._timed is not None:
            self._timed.add(id)
        self.put_on_clock((game := self.open(id)).sync)
        return game

    def put_on_clock(self, game: Encounter) -> None:
        if self._may_time(game.id) and game.id not in self._clocks:
            clock = Clock(self._allowed)
            if self._clocks.setdefault(game.id, clock) is clock:
                clock.follow(game)

    def time_left(self, seat: Viewpoint[Any]) -> TimeLeft | None:
        """A seat is not told how the clock runs for a creature that it cannot see."""
        clock, state = self._clocks.get(seat.id), seat.state
        return clock.left() if clock and UNSEEN not in (state.turn, *state.awaiting) else None

    def _may_time(self, id: str) -> bool:
        return bool(self._allowed) and (self._timed is None or id in self._timed)

    def _use(self, game: AsyncEncounter) -> AsyncEncounter:
        self._used[game.sync.id] = monotonic(), game
        return game

    def _load(self, id: str, scenario: Scenario | None = None) -> AsyncEncounter:
        if game := self._loaded.get(id):
            return game
        plug_ins = self.plug_ins
        if scenario:
            if self._timed is not None and self.store.head(id) < 0:
                self._timed.add(id)
            loaded = AsyncEncounter(Encounter.open(self.store, id, scenario, timed=bool(self._allowed)))
        elif self.store.head(id) >= 0:
            loaded = AsyncEncounter(Encounter.load(self.store, id, **plug_ins._asdict()))
        else:
            raise UnknownEncounter(f"There is no encounter '{id}'.")
        loaded.sync.watch(self._hear)
        if clock := self._clocks.get(id):
            clock.follow(loaded.sync)
        if self._may_time(id):
            (sync := loaded.sync).mark_timed()
            if not clock:
                sync.watch(lambda commit, _: self.put_on_clock(sync) if commit.timed else None)
        with self._lock:
            game = self._loaded.setdefault(id, loaded) if plug_ins is self.plug_ins else None
        if game is None:
            return self._load(id, scenario)
        game.sync.refresh()  # Appends during the load found no game to refresh.
        return game

    def start(self) -> None:
        with self._starting:
            if self._background:
                return
            self._background = background = Background()
            background.repeat(self._drop_idle, min(self._idle / 2, RECHECK))
            background.repeat(self._catch_up, RECHECK if hasattr(self.store, "watch") else POLL)
            if self._allowed:
                background.repeat(self._find_timed, min(max(min(self._allowed.values()), 1), 60))
                background.repeat(self._check_clocks, TICK)

    def stop(self) -> None:
        with self._starting:
            if self._background:
                self._background.stop()
            if self._unwatch:
                self._unwatch()
            self._background = self._unwatch = None
            self._retry_at.clear()

    def _soon(self, task: Callable[..., object], *arguments: object) -> None:
        if background := self._background:
            background.soon(task, *arguments)

    def _drop_idle(self) -> None:
        for id, (used, _) in self._used.copy().items():
            if monotonic() - used > self._idle:
                del self._used[id]

    def _catch_up(self) -> None:
        if self._unwatch is None and (watch := getattr(self.store, "watch", None)):
            self._unwatch = watch(self._on_append)
        with self._lock:
            ids = list(self._loaded)
        for id in ids:
            self._on_append(id, self.store.head(id))

    def _on_append(self, id: str | None, version: int) -> None:
        if id is None:
            self._soon(self._catch_up)
        elif (game := self._loaded.get(id)) and version > game.sync.version:
            self._soon(game.sync.refresh)

    def _find_timed(self) -> None:
        """Time games on the clock that no request has brought: after a restart, or if their process died."""
        for id in self.store.encounters():
            if self._background is None or self._background.stopping.is_set():
                return
            if clock := self._clocks.get(id):
                if clock.version < self.store.head(id):
                    attempt(self._load, id)
            elif self._may_time(id) and (version := self.store.head(id)) != self._untimed.get(id):
                attempt(self._resume_clock, id, version)

    def _resume_clock(self, id: str, version: int) -> None:
        with suppress(DamagedLog, Unsupported):
            if self._timed is not None or was_timed(Log(self.store, id), version):
                self.put_on_clock(self._load(id).sync)
        self._untimed[id] = version

    def _check_clocks(self) -> None:
        for id, clock in self._clocks.copy().items():
            if clock.is_due() and self._retry_at.get(id, 0) <= monotonic():
                self._retry_at[id] = inf
                self._soon(self._time_out, id)

    def _time_out(self, id: str) -> None:
        try:
            self._clocks[id].time_out(self._load(id).sync)
        except Exception:
            self._retry_at[id] = monotonic() + RETRY
            raise
        del self._retry_at[id]
