"""A game, in the hands of its host."""

from collections.abc import Callable
from datetime import UTC
from os import urandom
from typing import Any, Self
from warnings import warn

from msgspec import Raw, json

from ...events import Map, limits
from ...events.chain import Chain
from ...events.records import FORMAT, Commit, Header
from ..commands import Command
from ..errors import BadInput, StoreError, VersionTaken
from ..log.forks import ForkStore
from ..log.reader import Log, find_encounter
from ..log.store import PrivateStore, Store
from ..questions.legal import default_command
from ..rulebooks.base import Rulebook
from ..rulebooks.catalogue import Rulebooks
from ..state.visibility import SPECTATOR
from .detached import Packed, packed, unpacked
from .extension import ExtensionClasses
from .referee import Referee
from .saving import records_as
from .scenario import Scenario, basis_for, open_log
from .seat import Participant, Seat
from .validation import validated


def _name(name: str, what: str) -> str:
    if not (isinstance(name, str) and 0 < len(name) <= limits.NAME and name.isprintable()):
        raise BadInput(f"{what} is 1 to {limits.NAME} printable characters.")
    return name


class Encounter(Participant[Commit[Command]]):
    """The host sees everything and may do everything. Give clients a `seat` instead."""

    __slots__ = ()

    @classmethod
    def start(
        cls,
        scenario: Scenario,
        store: Store | None = None,
        id: str | None = None,
        *,
        seed: str | None = None,
        timed: bool = False,
    ) -> Self:
        """Begin a new game. An id that the store already holds is refused, never overwritten."""
        log = Log(
            PrivateStore() if store is None else store, urandom(8).hex() if id is None else _name(id, "An id")
        )
        seed = str(next(given for given in (seed, scenario.seed, urandom(16).hex()) if given is not None))
        chain = Chain()
        setup, time = Raw(scenario.setup), log.store.clock().astimezone(UTC) if log.store.clock else None
        header = Header(format=FORMAT, setup=setup, id=log.id, seed=seed, timed=timed, time=time, hash="")
        record, _ = chain.add(0, json.encode(header))
        try:
            log.store.append(log.id, 0, record, None)
        except VersionTaken:
            raise VersionTaken(f"The store already holds '{log.id}'.") from None
        basis = basis_for(scenario.setup, FORMAT, [type(scenario.book)], scenario.extensions)
        return cls(Referee(basis, seed, basis.history(log, use_snapshots=True), chain))

    @classmethod
    def load(
        cls,
        store: Store,
        id: str | None = None,
        *,
        rulebooks: Rulebooks = (),
        extensions: ExtensionClasses = (),
    ) -> Self:
        """Carry on a stored game, from a snapshot where there is one."""
        return cls._read(Log(store, find_encounter(store, id)), rulebooks, extensions, use_snapshots=True)

    @classmethod
    def open(cls, store: Store, id: str, scenario: Scenario, *, timed: bool = False) -> Self:
        """Load a game, or start it if the store lacks it. It warns if the stored one began otherwise."""
        if store.head(id) < 0:
            try:
                return cls.start(scenario, store, id, timed=timed)
            except VersionTaken:
                pass  # Another process has just started it.
        game = cls.load(store, id, rulebooks=[type(scenario.book)], extensions=scenario.extensions)
        if parts := scenario.differences(Log(store, id).header()):
            warn(
                f"'{id}' carries on as it began. This scenario differs from that in {', '.join(parts)}.",
                stacklevel=2,
            )
        return game

    @classmethod
    def replay(
        cls,
        store: Store,
        id: str | None = None,
        *,
        version: int | None = None,
        rulebooks: Rulebooks = (),
        extensions: ExtensionClasses = (),
    ) -> Self:
        """Rebuild a game from its first event, with no snapshot. Stopped at a `version`, it is a fork."""
        log = Log(store, find_encounter(store, id))
        if version is None:
            return cls._read(log, rulebooks, extensions, use_snapshots=False)
        if not 0 <= version <= (head := store.head(log.id)):
            raise StoreError(f"There is no version {version}: the log ends at {head}.")
        return cls._read(Log(ForkStore(store, version), log.id), rulebooks, extensions, use_snapshots=False)

    @classmethod
    def _read(
        cls, log: Log, rulebooks: Rulebooks, extensions: ExtensionClasses, *, use_snapshots: bool
    ) -> Self:
        basis, header = open_log(log, rulebooks, extensions)
        history = basis.history(log, use_snapshots=use_snapshots)
        chain = history.go_to(log.store.head(log.id))
        return cls(Referee(basis, header.seed, history, chain))

    def submit(self, command: Command) -> Commit[Command]:
        return self._referee.submit(validated(command, self._referee.commands))

    def seat(self, name: str) -> Seat:
        return Seat(self._referee, _name(name, "A seat's name"))

    def spectator(self) -> Seat:
        return Seat(self._referee, SPECTATOR)

    def subscribe(
        self, send: Callable[[Any], object], seat: str | None = None, *, since: int | None = None
    ) -> Callable[[], None]:
        """As `Seat.subscribe`, with whole commits unless a `seat` is named."""
        return self._subscribe(send, since) if seat is None else self.seat(seat).subscribe(send, since=since)

    def is_current(self) -> bool:
        """Whether the store holds nothing newer. It waits for no command."""
        return self._referee.is_current()

    def refresh(self) -> bool:
        """Take in what other processes have stored. Returns whether there was anything."""
        return not self.is_current() and self._referee.refresh()

    def fork(self, seed: str | None = None) -> Self:
        """A throwaway copy, in memory and with other dice."""
        referee = self._referee
        with referee.lock:
            if isinstance((log := referee.history.log).store, ForkStore):
                chain = (store := log.store.fork()).chain
            else:
                chain, store = referee.chain().copy(), ForkStore(log.store, self.version)
            history = referee.history.fork(type(log)(store, log.id, log.first))
        twin = Referee(referee.basis, seed or urandom(16).hex(), history, chain)
        twin.forked_from = *referee.forked_from, (history.now[0], referee.seed)
        return type(self)(twin)

    def save_as(self, store: Store, id: str, *, seed: str | None = None) -> Self:
        """Store this game or fork, with all its past, as a new game. Returns that game."""
        records = list(records_as(self._referee, _name(id, "An id"), seed or urandom(16).hex()))
        if store.head(id) >= 0:
            raise VersionTaken(f"The store already holds '{id}'.")
        store.extend(id, 0, records)
        books = [] if self.rulebook is Rulebook else [self.rulebook]
        return self.load(store, id, rulebooks=books, extensions=self.extensions)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the present state and the dice, and neither the past nor the store."""
        return _unpickled, (type(self), packed(self._referee))

    def map_at(self, version: int) -> Map:
        """The map in play at a version, as it was given: with its secrets, and before any change."""
        return self._referee.history.at(self._known(version)).board.map

    def mark_timed(self) -> None:
        """Store each further command as played on the clock, so that other servers time the game too."""
        self._referee.timed = True

    def default_command(self) -> Command:
        """What to submit for whoever is awaited, when their time is up."""
        return default_command(self._context())

    @property
    def hash(self) -> str:
        """The newest record's hash. Kept elsewhere, it lets an audit catch a shortened log."""
        return self._referee.chain().hash


def _unpickled(kind: type[Encounter], game: Packed) -> Encounter:
    return kind(unpacked(game))
