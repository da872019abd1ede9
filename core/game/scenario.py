"""A scenario: a rulebook, a map and its creatures, and the state in which they start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import Raw, convert, json, to_builtins
from msgspec.structs import replace

from ...events import Creature, Edition, Event, Map, Trap
from ...events.records import FORMAT, Header, Setup
from ..commands import Command
from ..errors import BadInput, DamagedLog, Refused, no_such
from ..log.history import IMPOSSIBLE, History
from ..log.reader import UNREADABLE, Log
from ..parsing import keyword, read_as
from ..questions.answers import BoardState, board_state
from ..rulebooks.base import Rulebook
from ..rulebooks.catalogue import DEFAULT, Rulebooks, rulebooks_by_name
from ..rules.draft import Context, Draft
from ..rules.host import add_creature
from ..rules.scenery import check_trap
from ..rules.turns import pass_turn
from ..space.board import Board
from ..state.evolve import evolve
from ..state.model import Roster, State, Traps


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """Checked when it is made: a mistake raises `BadInput`, which names the place."""

    map: Map
    creatures: Sequence[Creature]
    rules: str | Rulebook = DEFAULT
    options: Mapping[str, Any] = field(default_factory=dict)
    script: Sequence[Command] = ()
    title: str = ""
    seed: str | None = None
    """Fixes the dice, for demos and tests. Otherwise each game gets a secret seed of its own."""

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
        map = read_as(to_builtins(self.map), Map, "map")
        creatures = read_as(to_builtins(list(self.creatures)), tuple[Creature, ...], "creatures")
        book, events = self.book, opening(self.book, _bare_state(json.encode(map)), creatures)
        rules = to_builtins(book.rules)
        return json.encode(Setup(str(self.title), book.name, book.revision, rules, map, creatures, events))

    def differences(self, header: Header) -> list[str]:
        """The parts in which it is not what a stored game began with, leaving out another revision's data."""
        ours, theirs = (json.decode(setup, type=dict[str, Raw]) for setup in (self.setup, header.setup))
        same_edition = header.format == FORMAT and ours["revision"] == theirs.get("revision")
        parts = [
            part
            for part in ("title", "rulebook", *["rules"] * same_edition, "map", "creatures")
            if ours[part] != theirs.get(part)
            and json.decode(ours[part]) != json.decode(theirs.get(part, b"0"))
        ]
        return parts if self.seed is None or str(self.seed) == header.seed else [*parts, "seed"]


@lru_cache(maxsize=16)
def _bare_state(encoded_map: bytes) -> State:
    """Kept so that games on one map share its board, and the steps already priced on it."""
    map = json.decode(encoded_map, type=Map)
    board = Board(map)
    traps = Traps({column: Trap(column) for column in board.marked_traps})
    for n, trap in enumerate(map.traps):
        try:
            traps[trap.at] = check_trap(board, trap)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"map.traps[{n}]: {mistake}") from None
    return State(board, Roster({}), traps)


def bare_board(map: Map, book: Rulebook) -> BoardState:
    """A map's board, before there is a game on it."""
    return board_state("", book.name, Context(_bare_state(json.encode(map)), book))


def opening(book: Rulebook, bare: State, creatures: Sequence[Creature]) -> tuple[Event, ...]:
    """The events that put the creatures on the board and start the first turn."""
    if not creatures:
        raise BadInput("creatures: A game needs at least one.")
    draft = Draft(bare.copy(), book)
    for n, creature in enumerate(creatures):
        try:
            add_creature(draft, creature)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"creatures[{n}] ({creature.id}): {mistake}") from None
    pass_turn(draft)
    return tuple(draft.events)


class Basis(NamedTuple):
    """What the games on one setup share: its book, and its state before and after the creatures are added."""

    setup: Setup
    book: Rulebook
    has_hooks: bool
    """Whether the book's hooks are here. Without them a log can be replayed, but not added to."""
    bare: State
    start: State

    @property
    def edition(self) -> Edition:
        """The one that this installation decides commands under."""
        return Edition(FORMAT, self.book.revision)

    def history(self, log: Log, *, use_snapshots: bool) -> History:
        return History(log, self.start, self.is_possible, use_snapshots=use_snapshots)

    def is_possible(self, state: State, sound: State) -> bool:
        """Whether a replayed state names only what exists. What it shares with a `sound` one is not checked.

        A forged log can break this, and audit then says where.
        """
        rules, everyone, window = self.book.rules, state.creatures.keys(), state.window
        pools, actions = {*rules.turn, *self.book.lasting, "reactions"}, rules.actions.keys()
        named = {
            state.turn,
            state.actor,
            *state.moves,
            *state.owed,
            *((window.mover, *window.awaiting) if window else ()),
        }
        named.update(who for ruling in state.rulings for who in (ruling.who, ruling.target) if who)
        if state.creatures is not sound.creatures or state.order is not sound.order:
            listed = sorted(state.order) == sorted(everyone) == sorted(state.at) == sorted(state.status)
            if not (listed and all(who == sheet.id for who, sheet in state.creatures.items())):
                return False
        return (
            named <= everyone
            and len(state.at) == len(everyone)
            and (state.phase != "moving" or state.actor in state.moves)
            and all(move.action in actions for move in state.moves.values())
            and all(
                pools <= status.pools.keys()
                and {*status.taken, *status.before} <= actions
                and status.posture in rules.postures
                and state.board.encloses(state.at[who], state.creatures[who].size)
                for who, status in state.status.items()
                if status is not sound.status.get(who) or state.at[who] is not sound.at[who]
            )
        )


def open_log(log: Log, rulebooks: Rulebooks) -> tuple[Basis, Header]:
    header = log.header()
    try:
        return basis_for(bytes(header.setup), header.format, rulebooks), header
    except (*UNREADABLE, *IMPOSSIBLE, AttributeError, TypeError, BadInput) as error:
        raise DamagedLog(0, f"its scenario cannot be set up ({error})") from None


def basis_for(setup: bytes, format: int, rulebooks: Rulebooks = ()) -> Basis:
    return _basis(setup, format, tuple(rulebooks))  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _basis(encoded: bytes, format: int, rulebooks: tuple[type[Rulebook], ...]) -> Basis:
    setup = json.decode(encoded, type=Setup)
    hooks = rulebooks_by_name(rulebooks).get(setup.rulebook)
    kind = hooks or Rulebook
    # Another revision may have other keys. Those that the log lacks are as the book now has them.
    now = to_builtins(kind.rules)
    actions = {name: now["actions"].get(name, {}) | action for name, action in setup.rules["actions"].items()}
    book = kind(convert(now | setup.rules | {"actions": actions}, type(kind.rules)))
    bare = _bare_state(json.encode(setup.map))
    start = replace(bare.copy(), edition=Edition(format, setup.revision))
    for event in setup.events:
        evolve(start, event)
    basis = Basis(setup, book, hooks is not None, bare, start)
    if not basis.is_possible(start, bare):
        raise BadInput("it leaves a state that its own rules cannot produce")
    return basis
