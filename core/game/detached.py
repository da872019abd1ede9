"""Games made from a state alone, with no past: a seat's fork, and a game that has been pickled."""

from os import urandom
from typing import NamedTuple

from msgspec.structs import replace

from ...events import UNSEEN, Map, Storey, TurnResumed
from ...events.chain import Chain
from ...events.records import Setup
from ..errors import Refused, Unsupported
from ..log.forks import ForkStore
from ..log.history import History, Moment
from ..log.reader import Tail
from ..log.snapshots import decode_snapshot, encode_snapshot
from ..log.store import MemoryStore
from ..rulebooks.base import Rulebook
from ..rules.draft import Draft
from ..rules.turns import first_ready, pass_turn, resume
from ..space.board import Board, Edits
from ..space.fittings import Fittings, as_wall
from ..state.maps import empty_state
from ..state.model import Roster
from ..state.visibility import view
from .extension import Extension, combined
from .referee import Referee
from .scenario import Basis

_NO_HASH = Chain().add(0, b'"}')[0]
"""A seal that tells nothing: a real one would let a seat test guesses at the log."""


class Packed(NamedTuple):
    """All that a pickle holds of a game."""

    setup: Setup
    book: Rulebook
    extensions: tuple[type[Extension], ...]
    missing: str | None
    id: str
    seed: str
    version: int
    seal: bytes
    snapshot: bytes


def packed(referee: Referee) -> Packed:
    basis = referee.basis
    with referee.lock:
        seal, (version, state) = referee.chain().seal, referee.history.now
    setup = _empty(basis.setup, state.board.map)
    snapshot = encode_snapshot(state, empty_state(setup.map), seal)
    extensions = basis.extensions.classes if basis.extensions else ()
    id = referee.history.log.id
    return Packed(setup, basis.book, extensions, basis.missing, id, referee.seed, version, seal, snapshot)


def unpacked(game: Packed) -> Referee:
    bare = empty_state(game.setup.map)
    if (state := decode_snapshot(game.snapshot, bare, game.seal)) is None:
        raise Unsupported("This game was pickled by another release. Only a store keeps a game for good.")
    extensions = combined(game.extensions) if game.extensions else None
    basis = Basis(game.setup, game.book, extensions, game.missing, bare, bare)
    return _referee(basis, game.id, game.seed, (game.version, state), game.seal)


def as_known_to(seat: str, referee: Referee, seed: str | None) -> Referee:
    """The game rebuilt from a seat's view, on a map of its own, so that nothing in it leads to a secret."""
    basis, (version, truth) = referee.basis, referee.history.now
    seen = view(truth, seat)
    if not first_ready(seen, seen.order):
        raise Refused("invalid", "This seat sees no creature that takes turns, so it has no game to try.")
    board = seen.board.derived[_without_secrets, None]
    state = replace(
        seen.copy(),
        board=board,
        creatures=Roster(seen.creatures),
        pools_before_turn=truth.pools_before_turn if seen.turn != UNSEEN else {},
        rolled=0,
        last_command=version,
        turn_began=version,
        redo_to=0,
        restored=0,
        far_undos=0,
    )
    _pass_over_the_unseen(Draft(state, basis.book))
    bare = empty_state(board.map)
    setup = _empty(basis.setup, board.map)
    known = basis._replace(setup=setup, bare=bare, start=bare)
    return _referee(known, referee.history.log.id, seed or urandom(16).hex(), (version, state), _NO_HASH)


def _pass_over_the_unseen(draft: Draft) -> None:
    """Nobody is there to finish what a hidden creature was doing, or to be its target."""
    state = draft.state
    state.rulings = tuple(replace(r, target=None) if r.target == UNSEEN else r for r in state.rulings)
    if state.turn == UNSEEN:
        state.window, state.rulings = None, ()
        state.phase = "ready"
        draft.emit(TurnResumed(state.order[0]))
        pass_turn(draft)
    elif state.actor == UNSEEN:
        resume(draft, state.turn or state.order[0])


def _without_secrets(board: Board, _: None) -> Board:
    """The same board from a map that marks no trap, and whose walls do not show where doors were."""
    (ground, *upper), map = board.layout.layers, board.map
    plain = Map(
        rows=ground if map.rows else (),
        size=map.size,
        ceiling=map.ceiling,
        legend={key: board.legend[key] for key in map.legend},
        storeys=tuple(Storey(floor, rows) for floor, rows in zip(board.storeys, upper, strict=True)),
    )
    doors = tuple(replace(door, open=id in board.open_doors) for id, door in board.doors.items())
    fittings = Fittings(tuple(as_wall(wall) for wall in board.fittings.outline), doors)
    edits = Edits(tiles=board.edits.tiles, fittings=fittings if fittings != Fittings() else None)
    return empty_state(plain).board.with_edits(edits)


def _empty(setup: Setup, map: Map) -> Setup:
    """Only what names the game and its rules is kept."""
    return Setup(
        setup.title, setup.rulebook, setup.revision, setup.rules, map, (), (), extensions=setup.extensions
    )


def _referee(basis: Basis, id: str, seed: str, now: Moment, seal: bytes) -> Referee:
    version, state = now
    store = ForkStore(MemoryStore(), version - 1)
    store.append(id, version, seal, None)
    history = History(Tail(store, id, version), state, basis.is_possible, use_snapshots=False)
    return Referee(basis, seed, history, Chain(seal))
