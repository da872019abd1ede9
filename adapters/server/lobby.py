"""The games that are in memory: loaded on demand, kept level with the store, timed, and let go when idle."""

from asyncio import to_thread
from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from threading import Lock
from time import monotonic
from weakref import WeakValueDictionary

from ...core import DamagedLog, Encounter, Refused, Scenario, Store, UnknownEncounter, Unsupported
from ...core.toolkit import BUILT_IN, Log, Rulebooks
from ..aio import AsyncEncounter
from ..scenarios import installed_rulebooks
from .chores import Chores, attempt
from .clocks import Clock, Timeouts, was_timed

TICK = 0.05
"""Seconds between looks at the clocks."""
POLL = 0.25
"""Seconds between looks at a store that cannot tell us of other processes' commits."""
RECHECK = 5.0
"""Seconds between looks at one that can, in case taking a commit in has failed."""
RETRY = 1.0


class Lobby:
    def __init__(
        self,
        store: Store,
        timeouts: Timeouts,
        timed: Collection[str] | None,
        idle: float,
        rulebooks: Rulebooks,
    ) -> None:
        self.store, self._allowed, self._idle = store, timeouts.given(), idle
        self._rulebooks = (*BUILT_IN, *installed_rulebooks(), *rulebooks)
        self._games: WeakValueDictionary[str, AsyncEncounter] = WeakValueDictionary()
        """A game stays for as long as a stream, a request or `_used` holds it."""
        self._used: dict[str, tuple[float, AsyncEncounter]] = {}
        self._clocks: dict[str, Clock] = {}
        self._timed = None if timed is None else {timed} if isinstance(timed, str) else set(timed)
        """The only games that may go on the clock, if not all may."""
        self._untimed: dict[str, int] = {}
        """The versions at which games were found to be off the clock."""
        self._ringing: dict[str, float] = {}
        """The clocks whose time is up and in hand, and when each may be tried again."""
        self._lock, self._switch = Lock(), Lock()
        self._chores: Chores | None = None
        self._unwatch: Callable[[], object] | None = None
        if self._allowed:
            self.start()

    async def game(self, id: str) -> AsyncEncounter:
        game = self._games.get(id) if self._chores else None
        return self._use(game) if game else await to_thread(self.open, id)

    def open(self, id: str, scenario: Scenario | None = None) -> AsyncEncounter:
        """Load a game or, given a scenario, start it if need be. It blocks."""
        self.start()
        with self._lock:
            if scenario and type(scenario.book) not in self._rulebooks:
                self._rulebooks += (type(scenario.book),)
                self._games.pop(id, None)  # Loaded without its book, it could not be played.
        return self._use(self._held(id, scenario))

    def begin(self, scenario: Scenario, id: str | None) -> AsyncEncounter:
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

    def _may_time(self, id: str) -> bool:
        return bool(self._allowed) and (self._timed is None or id in self._timed)

    def _use(self, game: AsyncEncounter) -> AsyncEncounter:
        self._used[game.sync.id] = monotonic(), game
        return game

    def _held(self, id: str, scenario: Scenario | None = None) -> AsyncEncounter:
        if game := self._games.get(id):
            return game
        rulebooks = self._rulebooks
        if scenario:
            if self._timed is not None and self.store.head(id) < 0:
                self._timed.add(id)
            loaded = AsyncEncounter(Encounter.open(self.store, id, scenario, timed=bool(self._allowed)))
        elif self.store.head(id) >= 0:
            loaded = AsyncEncounter(Encounter.load(self.store, id, rulebooks=rulebooks))
        else:
            raise UnknownEncounter(f"There is no encounter '{id}'.")
        if clock := self._clocks.get(id):
            clock.follow(loaded.sync)
        if self._may_time(id):
            (sync := loaded.sync).mark_timed()
            if not clock:
                sync.subscribe(lambda commit: self.put_on_clock(sync) if commit.timed else None)
        with self._lock:
            game = self._games.setdefault(id, loaded) if rulebooks is self._rulebooks else None
        if game is None:
            return self._held(id, scenario)
        game.sync.refresh()  # We were deaf to commits while it loaded.
        return game

    def start(self) -> None:
        with self._switch:
            if self._chores:
                return
            self._chores = chores = Chores()
            chores.repeat(self._let_go, min(self._idle / 2, RECHECK))
            chores.repeat(self._catch_up, RECHECK if hasattr(self.store, "watch") else POLL)
            if self._allowed:
                chores.repeat(self._find_waiting, min(max(min(self._allowed.values()), 1), 60))
                chores.repeat(self._read_clocks, TICK)

    def stop(self) -> None:
        with self._switch:
            if self._chores:
                self._chores.stop()
            if self._unwatch:
                self._unwatch()
            self._chores = self._unwatch = None
            self._ringing.clear()

    def _soon(self, chore: Callable[..., object], *arguments: object) -> None:
        if chores := self._chores:
            chores.soon(chore, *arguments)

    def _let_go(self) -> None:
        for id, (used, _) in self._used.copy().items():
            if monotonic() - used > self._idle:
                del self._used[id]

    def _catch_up(self) -> None:
        if self._unwatch is None and (watch := getattr(self.store, "watch", None)):
            self._unwatch = watch(self._hear)
        with self._lock:
            ids = list(self._games)
        for id in ids:
            self._hear(id, self.store.head(id))

    def _hear(self, id: str | None, version: int) -> None:
        if id is None:
            self._soon(self._catch_up)
        elif (game := self._games.get(id)) and version > game.sync.version:
            self._soon(game.sync.refresh)

    def _find_waiting(self) -> None:
        """Time games on the clock that no request has brought: after a restart, or if their process died."""
        for id in self.store.encounters():
            if self._chores is None or self._chores.stopping.is_set():
                return
            if clock := self._clocks.get(id):
                if clock.version < self.store.head(id):
                    attempt(self._held, id)
            elif self._may_time(id) and (version := self.store.head(id)) != self._untimed.get(id):
                attempt(self._adopt, id, version)

    def _adopt(self, id: str, version: int) -> None:
        with suppress(DamagedLog, Unsupported):
            if self._timed is not None or was_timed(Log(self.store, id), version):
                self.put_on_clock(self._held(id).sync)
        self._untimed[id] = version

    def _read_clocks(self) -> None:
        for id, clock in self._clocks.copy().items():
            if clock.is_due() and self._ringing.get(id, 0) <= monotonic():
                self._ringing[id] = inf
                self._soon(self._ring, id)

    def _ring(self, id: str) -> None:
        if attempt(self._time_out, id):
            del self._ringing[id]
        else:
            self._ringing[id] = monotonic() + RETRY

    def _time_out(self, id: str) -> None:
        game = self._held(id)
        try:
            self._clocks[id].ring(game.sync)
        except Refused as refusal:
            if refusal.code != "conflict":  # A conflict is an answer that came just in time.
                raise
