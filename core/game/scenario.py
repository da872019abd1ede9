"""A scenario: a rulebook, a map and its creatures, and the state in which they start."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import Raw, convert, json, to_builtins
from msgspec.structs import replace

from ...events import Creature, Edition, Event, Map, SeenBy, Sheet
from ...events.records import FORMAT, Header, Setup
from ..commands import Command, SetData
from ..errors import BadInput, DamagedLog, Refused, no_such
from ..log.history import IMPOSSIBLE, History
from ..log.reader import UNREADABLE, Log
from ..parsing import keyword, read_as
from ..questions.answers import BoardState, board_state
from ..rulebooks.base import Rulebook
from ..rulebooks.bodies import Stats
from ..rulebooks.catalogue import DEFAULT, Rulebooks, rulebooks_by_name
from ..rules.data import patch_data
from ..rules.draft import Context, Draft
from ..rules.host import add_creature
from ..rules.turns import first_ready, pass_turn
from ..space.fittings import with_doorways
from ..state.evolve import evolve
from ..state.maps import empty_state
from ..state.model import State
from .extension import Extension, ExtensionClasses, Extensions, combined, extensions_by_name


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """Checked when it is made: a mistake raises `BadInput`, which names the place."""

    map: Map
    creatures: Sequence[Creature]
    rules: str | Rulebook = DEFAULT
    options: Mapping[str, Any] = field(default_factory=dict)
    script: Sequence[Command] = ()
    title: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)
    """The game's own, as the command `set` would give it."""
    seen_by: SeenBy = None
    seed: str | None = None
    """Fixes the dice, for demos and tests. Otherwise each game gets a secret seed of its own."""
    extensions: Sequence[type[Extension]] = ()

    def __post_init__(self) -> None:
        _ = self.setup

    @cached_property
    def book(self) -> Rulebook:
        book, books = self.rules, rulebooks_by_name()
        if isinstance(book, str):
            if keyword(book) not in books:
                raise BadInput(f"rules: {no_such('rulebook', book, books)}")
            book = books[keyword(book)]()
        return book.amended(dict(self.options))

    @cached_property
    def setup(self) -> bytes:
        """Its part of a log's header."""
        # Structs check nothing when they are built, so they are read again here.
        map = with_doorways(read_as(to_builtins(self.map), Map, "map"))
        creatures = read_as(to_builtins(list(self.creatures)), tuple[Creature, ...], "creatures")
        own = read_as({"data": dict(self.data), "seen_by": self.seen_by}, SetData)
        book, rules = self.book, to_builtins(self.book.rules)
        setup = Setup(str(self.title), book.name, book.revision, rules, map, creatures, ())
        setup = replace(
            setup, extensions=combined(self.extensions).revisions, data=own.data, seen_by=own.seen_by
        )
        return json.encode(replace(setup, events=opening(book, setup)))

    def differences(self, header: Header) -> list[str]:
        """The parts in which it is not what a stored game began with, leaving out another revision's data."""
        ours, theirs = (json.decode(setup, type=dict[str, Raw]) for setup in (self.setup, header.setup))
        with suppress(*UNREADABLE, KeyError):  # In format 1, a door over a wall was no way through.
            if ours["map"] != theirs["map"]:
                theirs["map"] = Raw(json.encode(with_doorways(json.decode(theirs["map"], type=Map))))
        same_edition = header.format == FORMAT and ours["revision"] == theirs.get("revision")
        parts = [
            part
            for part in ("title", "rulebook", *["rules"] * same_edition, "map", "creatures", "data")
            if ours.get(part) != theirs.get(part)
            and json.decode(ours.get(part, b"0")) != json.decode(theirs.get(part, b"0"))
        ]
        if list(combined(self.extensions).revisions) != list(json.decode(theirs.get("extensions", b"{}"))):
            parts.append("extensions")
        return parts if self.seed is None or str(self.seed) == header.seed else [*parts, "seed"]


def bare_board(map: Map, book: Rulebook) -> BoardState:
    """A map's board, before there is a game on it."""
    return board_state("", book.name, Context(empty_state(with_doorways(map)), book))


def opening(book: Rulebook, setup: Setup) -> tuple[Event, ...]:
    """The events that put the creatures on the board and start the first turn."""
    if not setup.creatures:
        raise BadInput("creatures: A game needs at least one.")
    draft = Draft(empty_state(setup.map), book)
    try:
        if setup.data or setup.seen_by:
            patch_data(draft, None, setup.data, setup.seen_by)
    except Refused as mistake:
        raise BadInput(str(mistake)) from None
    for n, creature in enumerate(setup.creatures):
        try:
            add_creature(draft, creature)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"creatures[{n}] ({creature.id}): {mistake}") from None
    if not first_ready(draft.state, draft.state.order):
        raise BadInput("creatures: A game needs at least one that is not waiting.")
    pass_turn(draft)
    return tuple(draft.events)


class Basis(NamedTuple):
    """What the games on one setup share: its book, and its state before and after the creatures are added."""

    setup: Setup
    book: Rulebook
    extensions: Extensions | None
    missing: str | None
    """Says which book or extension is not here. Without it a log can be replayed, but not added to."""
    bare: State
    start: State

    @property
    def commands(self) -> Mapping[str, type[Command]]:
        """Those of its extensions, by `do`."""
        return self.extensions.commands if self.extensions else {}

    @property
    def edition(self) -> Edition:
        """The one that this installation decides commands under."""
        return Edition(
            FORMAT, self.book.revision, self.extensions.revisions.copy() if self.extensions else {}
        )

    def history(self, log: Log, *, use_snapshots: bool) -> History:
        return History(log, self.start, self.is_possible, use_snapshots=use_snapshots)

    def is_possible(self, state: State, sound: State) -> bool:
        """Whether a replayed state names only what exists. What it shares with a `sound` one is not checked.

        A forged log can break this, and audit then says where.
        """
        rules, everyone, window = self.book.rules, state.creatures.keys(), state.window
        actions, named = self.book.actions.keys(), {state.actor, *state.moves, *state.owed}
        if not state.exploring:
            named.add(state.turn)
        if window:
            named.update([window.mover], window.awaiting)
        for who, link in state.links.items():
            named.update((who, link.to))
        for ruling in state.rulings:
            named.update(filter(None, (ruling.who, ruling.target)))
        for effect in state.effects.values():
            named.update(filter(None, [effect.bearer]))
        if state.creatures is not sound.creatures or state.order is not sound.order:
            listed = sorted(state.order) == sorted(everyone) == sorted(state.at) == sorted(state.status)
            if not (listed and all(who == sheet.id for who, sheet in state.creatures.items())):
                return False
        return (
            named <= everyone
            and len(state.at) == len(everyone)
            and (state.phase != "moving" or state.actor in state.moves)
            and {move.action for move in (*state.moves.values(), state.set_aside) if move} <= actions
            and all(
                status.pools.keys() >= {*rules.turn, *self.book.lasting, "reactions"}
                and {*status.taken, *status.before} <= actions
                and status.posture in rules.postures
                and state.board.encloses(state.at[who], max(1, state.creatures[who].size - rules.squeezing))
                for who, status in state.status.items()
                if status is not sound.status.get(who) or state.at[who] is not sound.at[who]
            )
        )


class _Absent(Rulebook):
    """Stands in for a book that is not installed, whose own stats mean nothing here."""

    def read_stats(self, sheet: Sheet) -> Stats:
        return Stats()


def open_log(log: Log, rulebooks: Rulebooks, extensions: ExtensionClasses = ()) -> tuple[Basis, Header]:
    header, extensions = log.header(), extensions_by_name(extensions).values()
    try:
        return basis_for(bytes(header.setup), header.format, rulebooks, extensions), header
    except (*UNREADABLE, *IMPOSSIBLE, AttributeError, TypeError, BadInput) as error:
        raise DamagedLog(0, f"its scenario cannot be set up ({error})") from None


def basis_for(
    setup: bytes, format: int, rulebooks: Rulebooks = (), extensions: ExtensionClasses = ()
) -> Basis:
    return _basis(setup, format, tuple(rulebooks), tuple(extensions))  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _basis(
    encoded: bytes,
    format: int,
    rulebooks: tuple[type[Rulebook], ...],
    extensions: tuple[type[Extension], ...],
) -> Basis:
    setup = json.decode(encoded, type=Setup)
    hooks = rulebooks_by_name(rulebooks).get(setup.rulebook)
    kind = hooks or _Absent
    # Another revision may have other keys. Those that the log lacks are as the book now has them.
    now = to_builtins(kind.rules)
    actions = {name: now["actions"].get(name, {}) | action for name, action in setup.rules["actions"].items()}
    book = kind(convert(now | setup.rules | {"actions": actions}, type(kind.rules)))
    bare = empty_state(setup.map)
    start = replace(bare.copy(), edition=Edition(format, setup.revision, setup.extensions))
    for event in setup.events:
        evolve(start, event)
    given = extensions_by_name(extensions)
    found = [given[name] for name in setup.extensions if name in given]
    missing = [f"The rulebook '{setup.rulebook}' is not installed."] * (hooks is None)
    missing += (f"The extension '{name}' is not installed." for name in setup.extensions if name not in given)
    basis = Basis(setup, book, combined(found) if found else None, " ".join(missing) or None, bare, start)
    if not basis.is_possible(start, bare):
        raise BadInput("it leaves a state that its own rules cannot produce")
    return basis
