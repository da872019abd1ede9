"""The games in memory: loaded on demand, kept up to date with the store, timed, and dropped when idle."""

from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from threading import Lock
from time import monotonic
from typing import Any
from weakref import WeakValueDictionary

from ...core import (
    DamagedLog,
    Encounter,
    Scenario,
    Store,
    UnknownEncounter,
    Unsupported,
    Viewpoint,
)
from ...core.toolkit import Log, not_held
from ...events import UNSEEN
from ..aio import AsyncEncounter
from ..viewer import Pictures
from .background import Background, attempt
from .clocks import Clock, TimeLeft, Timeouts, was_timed
from .metrics import Metrics
from .plug_ins import PlugIns
from .tokens import Tokens

TICK = 0.05
"""Seconds between looks at the clocks."""
POLL = 0.25
"""Seconds between looks at a store that cannot tell us of other processes' commits."""
RECHECK = 5.0
"""Seconds between looks at one that can, in case taking a commit in has failed."""
RETRY = 1.0
"""Seconds before a timeout that could not be stored is tried again."""


class Served(AsyncEncounter):
    def __init__(self, encounter: Encounter, origin: str) -> None:
        super().__init__(encounter)
        self.origin = origin


class Games:
    def __init__(
        self,
        store: Store,
        timeouts: Timeouts,
        timed: Collection[str] | None,
        idle: float,
        plug_ins: PlugIns,
        pictures: Pictures,
        tokens: Tokens,
    ) -> None:
        self._tokens = tokens
        self.store, self._allowed, self._idle = store, timeouts.given(), idle
        self.pictures = pictures
        self.plug_ins = plug_ins
        self._loaded: WeakValueDictionary[str, Served] = WeakValueDictionary()
        """A game stays for as long as a stream, a request or `_used` holds it."""
        self._used: dict[str, tuple[float, Served]] = {}
        self._clocks: dict[str, Clock] = {}
        self._timed = None if timed is None else {timed} if isinstance(timed, str) else set(timed)
        """The only games that may go on the clock, if not all may."""
        self._untimed: dict[str, bytes] = {}
        """The seals at which games were found to be off the clock."""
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

    def loaded(self, id: str) -> Served | None:
        """It may be behind its store."""
        game = self._loaded.get(id) if self._background else None
        return game and self._use(game)

    def open(self, id: str, scenario: Scenario | None = None) -> Served:
        """A game as the store now has it. Given a scenario, it is started if need be. It blocks."""
        self.start()
        self._refresh(id)
        with self._lock:
            if (
                scenario
                and (more := self.plug_ins.adding([type(scenario.book)], scenario.extensions))
                != self.plug_ins
            ):
                self.plug_ins = more
                self._loaded.pop(id, None)  # Loaded without them, it could not be played.
        return self._use(self._load(id, scenario))

    def create(self, scenario: Scenario, id: str | None) -> Served:
        """Start a game, whose id must be new. It blocks."""
        id = Encounter.start(scenario, self.store, id, timed=bool(self._allowed)).id
        if self._timed is not None:
            self._timed.add(id)
        self.put_on_clock((game := self.open(id)).sync)
        return game

    def archive(self, id: str) -> None:
        self.store.archive(id)
        self._refresh(id)
        self._clocks.pop(id, None)

    def unarchive(self, id: str) -> None:
        self.store.unarchive(id)
        self._resume_clock(id)

    def delete(self, id: str) -> None:
        self.store.delete(id)
        self._refresh(id)
        self._clocks.pop(id, None)
        self.pictures.delete(id)

    def put_on_clock(self, game: Encounter) -> None:
        if self._may_time(game.id) and game.id not in self._clocks:
            clock = Clock(self._allowed, self.store.origin(game.id))
            if self._clocks.setdefault(game.id, clock) is clock:
                clock.follow(game)

    def time_left(self, seat: Viewpoint[Any]) -> TimeLeft | None:
        """A seat is not told how the clock runs for a creature that it cannot see."""
        clock, state = self._clocks.get(seat.id), seat.state
        return clock.left() if clock and UNSEEN not in (state.turn, *state.awaiting) else None

    def _may_time(self, id: str) -> bool:
        return bool(self._allowed) and (self._timed is None or id in self._timed)

    def _use(self, game: Served) -> Served:
        self._used[game.sync.id] = monotonic(), game
        return game

    def _load(self, id: str, scenario: Scenario | None = None) -> Served:
        if game := self._loaded.get(id):
            return game
        plug_ins, held = self.plug_ins, self.store.last_seal(id)
        if scenario:
            if self._timed is not None and not held:
                self._timed.add(id)
            sync = Encounter.open(self.store, id, scenario, timed=bool(self._allowed))
        elif held:
            sync = Encounter.load(self.store, id, **plug_ins._asdict())
        else:
            raise not_held(id)
        loaded = Served(sync, self.store.origin(id))
        sync.refresh()  # Which shows that the origin is this game's.
        sync.watch(self._tokens.hear)  # Before any stream is told.
        if clock := self._clock_of(loaded):
            clock.follow(sync)
        if self._may_time(id):
            sync.mark_timed()
            if not clock:
                sync.watch(lambda commit, _: self.put_on_clock(sync) if commit.timed else None)
        with self._lock:
            game = self._loaded.setdefault(id, loaded) if plug_ins is self.plug_ins else None
        if game is None:
            return self._load(id, scenario)
        game.sync.refresh()  # Appends during the load found no game to refresh.
        return game

    def _clock_of(self, game: Served) -> Clock | None:
        """One that timed another game with this id is dropped."""
        clock = self._clocks.get(id := game.sync.id)
        if clock and (clock.origin != game.origin or clock.version > self.store.head(id)):
            self._clocks.pop(id, None)
            return None
        return clock

    def _refresh(self, id: str) -> None:
        """Take in a loaded game's new commits, or let go of it if it has been deleted or archived."""
        if not (game := self._loaded.get(id)):
            return
        try:
            game.sync.refresh()
        except UnknownEncounter:
            with self._lock:
                if self._loaded.get(id) is game:
                    self._tokens.end_leases(id)
                    for by_id in self._used, self._clocks, self._untimed, self._loaded:
                        by_id.pop(id, None)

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
                self._used.pop(id, None)

    def _catch_up(self) -> None:
        if self._unwatch is None and (watch := getattr(self.store, "watch", None)):
            self._unwatch = watch(self._on_append)
        with self._lock:
            games = dict(self._loaded)
        for id, game in games.items():
            with suppress(UnknownEncounter):
                if game.sync.is_current():
                    continue
            self._soon(self._refresh, id)

    def _on_append(self, id: str | None, version: int) -> None:
        if id is None:
            self._soon(self._catch_up)
        elif (game := self._loaded.get(id)) and not 0 < version <= game.sync.version:
            self._soon(self._refresh, id)

    def _find_timed(self) -> None:
        """Time games on the clock that no request has brought: after a restart, or if their process died."""
        known, ids = {*self._clocks, *self._untimed}, self.store.encounters()
        for id in known.difference(ids):
            self._clocks.pop(id, None)
            self._untimed.pop(id, None)
        for id in ids:
            if self._background is None or self._background.stopping.is_set():
                return
            if clock := self._clocks.get(id):
                if clock.version != self.store.head(id):
                    attempt(self._load, id)
            else:
                attempt(self._resume_clock, id)

    def _resume_clock(self, id: str) -> None:
        if not self._may_time(id) or (seal := self.store.last_seal(id)) == self._untimed.get(id):
            return
        with suppress(DamagedLog, Unsupported):
            if self._timed is not None or was_timed(Log(self.store, id), self.store.head(id)):
                self.put_on_clock(self._load(id).sync)
        if id not in self._clocks:
            self._untimed[id] = seal

    def _check_clocks(self) -> None:
        for id, clock in self._clocks.copy().items():
            if clock.is_due() and self._retry_at.get(id, 0) <= monotonic():
                self._retry_at[id] = inf
                self._soon(self._time_out, id)

    def _time_out(self, id: str) -> None:
        try:
            game = self._load(id)
            if clock := self._clocks.get(id):
                clock.time_out(game.sync)
        except UnknownEncounter:
            self._clocks.pop(id, None)
        except Exception:
            self._retry_at[id] = monotonic() + RETRY
            raise
        del self._retry_at[id]
