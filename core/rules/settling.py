"""How movement comes to rest: moves close, fliers land, the unsupported fall, and traps spring.

These call one another, since a trap can teleport a creature into a fall onto another trap.
"""

from collections.abc import Iterator
from itertools import product

from ...events import limits
from ...events.changes import Revealed
from ...events.creatures import Mode
from ...events.moves import Fell, Landed, Retreated, Teleported, TrapTriggered
from ...events.terrain import Trap
from ...events.turns import MoveClosed, MoveLapsed
from ...events.values import Place, Square
from ..draft import Draft
from ..errors import Refused
from .budget import switches
from .crowd import bump, is_inside, nearest_free, occupants
from .stepping import has_room, holds

Chain = tuple[Trap, ...]
"""The traps that have thrown a creature on so far. None springs twice in a chain, so chains end."""


def close_move(draft: Draft, who: str, cause: str, chain: Chain = ()) -> None:
    if move := draft.state.moves.get(who):
        if move.refuge:
            _retreat(draft, who, *move.refuge)
        end_move(draft, who, cause)
        if move.refuge or draft.state.status[who].mode == "fly":  # Anyone else is already at rest.
            come_to_rest(draft, who, chain)


def end_move(draft: Draft, who: str, cause: str) -> None:
    """Close a move, and leave the creature exactly as it is."""
    book, move = draft.book, draft.state.moves[who]
    carry = book.metric.carry(move.spent) if book.rules.diagonal_count == "turn" else 0
    closed = MoveClosed if who == draft.state.actor else MoveLapsed
    draft.emit(closed(who, cause, book.metric.distance(move.spent), draft.left(move), carry))


def close_if_spent(draft: Draft, who: str) -> None:
    """A move closes by itself once it cannot pay for a square and no switch would be accepted."""
    state = draft.state
    move = state.moves.get(who)
    if move is None or move.spent + draft.book.metric.straight <= move.limit:
        return
    # Inside another creature it was let in for having a way out, if only a free descent.
    if not (move.refuge and is_inside(draft, who)) and not switches(
        draft, who, move, state.status[who].mode, state.at[who]
    ):
        close_move(draft, who, "spent")


def _retreat(draft: Draft, who: str, square: Square, mode: Mode) -> None:
    """Whoever is stopped inside another creature goes back to its last free square, without triggers."""
    state = draft.state
    if is_inside(draft, who):
        bump(draft, who, in_the_way := occupants(draft, who, square))
        if in_the_way or not has_room(state.board, mode, square, state.creatures[who].size):
            square, mode = nearest_free(draft, who, state.at[who]) or square, "walk"
        draft.emit(Retreated(who, square, mode))


def come_to_rest(draft: Draft, who: str, chain: Chain = (), *, traps: bool = True) -> None:
    """A creature falls if its mode does not hold it. A flier on the floor lands, unless it is moving."""
    state = draft.state
    mode = state.status[who].mode
    profile, at = draft.profile(who), state.at[who]
    if mode == "fly" and state.board.supports(at, profile.size):
        if who not in state.moves or "fly" not in profile.usable:
            draft.emit(Landed(who))
            if traps:
                spring(draft, who, None, chain)
    elif not holds(
        state.board, mode if mode != "fly" or mode in profile.usable else "walk", at, profile.size
    ):
        fall(draft, who, chain)


def fall(draft: Draft, who: str, chain: Chain = ()) -> None:
    state, rules = draft.state, draft.book.rules
    at = state.at[who]
    bump(draft, who, occupants(draft, who, state.board.square(at[:2], state.creatures[who].size)))
    to = nearest_free(draft, who, at)
    if to is None:
        raise Refused("occupied", f"There is no free square for {who} to fall to.", at)
    if who in state.moves:
        end_move(draft, who, "fell")
    height = max(0, at[2] - to[2]) * rules.square
    draft.emit(Fell(who, to, height))
    if rules.fall_damage:
        rolls = range(min(height // rules.fall_interval, rules.fall_rolls))
        draft.hurt(who, sum(draft.roll(who, rules.fall_damage, "fall").total for _ in rolls), "fall")
    spring(draft, who, None, chain)


def traps_met(draft: Draft, who: str, here: Square | None, there: Square) -> Iterator[Trap]:
    """The traps that a creature touches at floor level, and did not touch in the square before."""
    state = draft.state
    size = state.creatures[who].size
    for x, y in product(range(there[0], there[0] + size), range(there[1], there[1] + size)):
        trap = state.traps.get((x, y))
        if trap is None or state.board.floor(x, y) != there[2]:
            continue
        if not (here and here[2] == there[2] and 0 <= x - here[0] < size and 0 <= y - here[1] < size):
            yield trap


def spring(draft: Draft, who: str, came_from: Square | None, chain: Chain = ()) -> bool:
    """Spring the traps under a creature. Returns whether one has cut its movement short."""
    if not draft.state.traps:
        return False
    at, stopped = draft.state.at[who], False
    for trap in list(traps_met(draft, who, came_from, at)):
        if trap.at not in draft.state.traps or any(trap.at == earlier.at for earlier in chain):
            continue
        if len(chain) >= limits.TRAP_CHAIN:
            raise Refused("limit", f"More than {limits.TRAP_CHAIN} traps would spring in a chain.", at)
        if draft.state.creatures[who].hidden and not trap.hidden:  # Everyone sees the trap go off.
            draft.emit(Revealed(who, at))
        draft.emit(TrapTriggered(who, trap))
        if trap.damage:
            draft.hurt(who, draft.roll(who, trap.damage, "trap").total, "trap", trap.kind)
        thrown = trap.teleport and _throw(draft, who, trap.teleport, (*chain, trap))
        if trap.halt:
            close_move(draft, who, "trap", (*chain, trap))
        if thrown or draft.state.at[who] != at:
            return True
        stopped |= trap.halt or trap.hidden
    return stopped


def _throw(draft: Draft, who: str, place: Place, chain: Chain) -> bool:
    """A trap's teleport, which fails if there is no room at the other end."""
    board, size = draft.state.board, draft.state.creatures[who].size
    to = board.square(place, size)
    bump(draft, who, in_the_way := occupants(draft, who, to))
    if in_the_way or not board.fits(to, size):
        return False
    appear(draft, who, to, chain)
    return True


def appear(draft: Draft, who: str, to: Square, chain: Chain = ()) -> None:
    """Teleport a creature to a square that is known to be open and free."""
    draft.emit(Teleported(who, to))
    traps = draft.book.rules.teleport_traps
    if not (traps and draft.state.status[who].mode != "fly" and spring(draft, who, None, chain)):
        come_to_rest(draft, who, chain, traps=traps)
