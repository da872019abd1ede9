"""A scenario: a rulebook, a map and its creatures, and the state in which they start."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import convert, json, to_builtins

from ..events.creatures import Creature
from ..events.records import Setup
from ..events.terrain import Map, Trap
from ..events.values import Event
from .commands import AnyCommand
from .draft import Draft
from .errors import BadInput, Refused, no_such
from .evolve import evolve
from .reading import keyword, read_as
from .rulebooks.base import Rulebook
from .rulebooks.data import Rules
from .rulebooks.shelf import DEFAULT, shelf
from .rules.roster import admit
from .rules.scenery import vet_trap
from .rules.turns import pass_turn
from .space.board import Board
from .state import Roster, State, Traps


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """Checked when it is made: a mistake raises `BadInput`, which names the place."""

    map: Map
    creatures: Sequence[Creature]
    rules: str | Rulebook = DEFAULT
    options: Mapping[str, Any] = field(default_factory=dict)
    script: Sequence[AnyCommand] = ()
    title: str = ""
    seed: str | None = None
    """Fixes the dice, for demos and tests. Otherwise each game gets a secret seed of its own."""

    def __post_init__(self) -> None:
        _ = self.setup

    @cached_property
    def book(self) -> Rulebook:
        book, books = self.rules, shelf()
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
        return json.encode(Setup(str(self.title), book.name, book.revision, rules, map, creatures, events))  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _bare_state(encoded_map: bytes) -> State:
    """Kept so that games on one map share its board, and the steps already priced on it."""
    map = json.decode(encoded_map, type=Map)
    board = Board(map)
    traps = Traps({column: Trap(column) for column in board.marked_traps})
    for n, trap in enumerate(map.traps):
        try:
            traps[trap.at] = vet_trap(board, trap)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"map.traps[{n}]: {mistake}") from None
    return State(board, Roster({}), traps)


def opening(book: Rulebook, bare: State, creatures: Sequence[Creature]) -> tuple[Event, ...]:
    """The events that put the creatures on the board and start the first turn."""
    if not creatures:
        raise BadInput("creatures: A game needs at least one.")
    draft = Draft(bare.copy(), book)
    for n, creature in enumerate(creatures):
        try:
            admit(draft, creature)
        except (Refused, BadInput) as mistake:
            raise BadInput(f"creatures[{n}] ({creature.id}): {mistake}") from None
    pass_turn(draft, 0)
    return tuple(draft.events)


class Stage(NamedTuple):
    """What the games on one setup share."""

    setup: Setup
    book: Rulebook
    playable: bool
    """Whether the book's hooks are here. Without them a log can be replayed, but not added to."""
    bare: State
    start: State

    def admits(self, state: State) -> bool:
        """Whether a replayed state names only what exists. A forged one need not; audit says where."""
        rules, everyone = self.book.rules, state.creatures.keys()
        pools, actions = {*rules.turn, "reactions"}, rules.actions.keys()
        return (
            {state.turn, state.actor, *state.moves} <= set(state.order) == everyone == state.at.keys()
            and all(who == sheet.id for who, sheet in state.creatures.items())
            and all(move.action in actions for move in state.moves.values())
            and all(
                pools <= status.pools.keys()
                and {*status.taken, *status.before} <= actions
                and status.posture in rules.postures
                for status in state.status.values()
            )
        )


def stage_for(setup: bytes, rulebooks: Iterable[type[Rulebook]] = ()) -> Stage:
    return _stage(setup, tuple(rulebooks))  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _stage(encoded: bytes, rulebooks: tuple[type[Rulebook], ...]) -> Stage:
    setup = json.decode(encoded, type=Setup)
    hooks = shelf(rulebooks).get(setup.rulebook)
    if hooks:
        book = hooks(convert(setup.rules, type(hooks.rules)))
    else:
        book = Rulebook(
            convert({k: v for k, v in setup.rules.items() if k in Rules.__struct_fields__}, Rules)
        )
    bare = _bare_state(json.encode(setup.map))
    start = bare.copy()
    for event in setup.events:
        evolve(start, event)
    return Stage(setup, book, hooks is not None, bare, start)
