"""Coming to rest: a move closes, a flier lands, whoever has no support falls, and the traps below go off.

These call one another, since a trap can teleport a creature into a fall onto another trap.
"""

from msgspec.structs import replace

from ...events import (
    CUT_OFF,
    EXPLORE,
    Fell,
    Landed,
    Mode,
    ModeTaken,
    MoveAdjusted,
    MoveClosed,
    MoveLapsed,
    MoveSetAside,
    PostureChanged,
    Retreated,
    Square,
    Teleported,
    Trap,
    limits,
)
from ..errors import Refused
from ..sums import tidy
from .draft import Draft
from .jumps import holding_mode
from .modes import LEAPING_MODES, can_fly, can_switch, with_new_grant
from .occupancy import is_free, is_inside, nearest_free, occupants, reveal_on_contact
from .traps import set_off, traps_touched

TrapChain = tuple[Trap, ...]
"""The traps that have thrown a creature on so far. None springs twice in a chain, so chains end."""
_FOR_NOW = frozenset({"fell", "mounted", "placed", "spent", "submerged", "travel", "unable"})
"""What does not end the move that a turn starts with, but only interrupts it."""
_UNSETTLED = frozenset({"fly", *LEAPING_MODES})


def close_move(draft: Draft, who: str, cause: str, chain: TrapChain = ()) -> None:
    if move := draft.state.moves.get(who):
        if move.refuge:
            _retreat(draft, who, cause, *move.refuge)
        close_in_place(draft, who, cause)
        if move.refuge or draft.state.status[who].mode in _UNSETTLED:  # Anyone else is already at rest.
            come_to_rest(draft, who, chain)


def close_in_place(draft: Draft, who: str, cause: str) -> None:
    """Close a move, and leave the creature exactly as it is."""
    book, move = draft.book, draft.state.moves[who]
    if (
        move.action == book.rules.turn_move
        and cause in _FOR_NOW
        and who == draft.state.turn == draft.state.actor
    ):
        draft.emit(MoveSetAside(who, replace(move, refuge=None, heading=None, paces=0), cause))
        return
    carry = book.metric.carry(move.spent) if book.rules.diagonal_count == "turn" else 0
    closed = MoveClosed if who == draft.state.actor and draft.state.phase != "ready" else MoveLapsed
    left = 0 if move.action == EXPLORE else draft.left(move)
    draft.emit(closed(who, cause, book.metric.distance(move.spent), left, carry))


def close_if_spent(draft: Draft, who: str) -> None:
    """A move closes by itself once it cannot pay for a square and no switch would be accepted.

    A turn's own move stays open, since an action may add to it.
    """
    state = draft.state
    move = state.moves.get(who)
    if move is None or move.spent + draft.book.metric.straight <= move.limit or state.waiting:
        return
    if move.refuge and is_inside(draft, who):
        return  # Its way out may be a free descent.
    if move.action != draft.book.rules.turn_move and not can_switch(draft, who):
        close_move(draft, who, "spent")


def _retreat(draft: Draft, who: str, cause: str, square: Square, mode: Mode) -> None:
    """Whoever is stopped inside another creature goes back to its last free square, without triggers."""
    state = draft.state
    if is_inside(draft, who):
        reveal_on_contact(draft, who, in_the_way := occupants(draft, who, square))
        if in_the_way or not draft.profile(who).has_room(state.board, mode, square):
            free = nearest_free(draft, who, state.at[who])
            if not free and cause == "stuck":  # Whatever shut it in is refused. A halt must always work.
                raise Refused("occupied", f"There would be no free square for {who}.", square)
            square, mode = free or square, "walk"
        draft.emit(Retreated(who, square, mode))


def come_to_rest(draft: Draft, who: str, chain: TrapChain = (), *, traps: bool = True) -> None:
    """A creature falls if its mode does not hold it. A flier or leaper at rest on the floor walks."""
    state, board = draft.state, draft.state.board
    mode, at, profile = state.status[who].mode, state.at[who], draft.profile(who)
    if who in state.links and not profile.is_held(board, "walk", at):
        return  # It is held up by the one that it goes along with.
    if mode in LEAPING_MODES and (taken := holding_mode(draft, who, at)):
        if taken != "walk" or who not in state.moves:
            _take_mode(draft, who, taken)
    elif mode == "fly" and profile.is_held(board, "walk", at):
        if who in state.moves and board.tile(*at).water and at[2] < board.beneath(at, profile.size)[2]:
            if state.moves[who].refuge:  # It may go back, and come to rest there.
                close_move(draft, who, "submerged", chain)
                return
            close_in_place(draft, who, "submerged")
        if who not in state.moves or not can_fly(draft, who):
            draft.emit(Landed(who))
            if traps:
                trigger_traps(draft, who, None, chain)
    elif not profile.is_held(board, mode if mode != "fly" or can_fly(draft, who) else "walk", at):
        fall(draft, who, chain)


def _take_mode(draft: Draft, who: str, mode: Mode) -> None:
    """It is free, but an open move goes on at the new mode's speed."""
    draft.emit(ModeTaken(who, mode))
    if (move := draft.state.moves.get(who)) and draft.book.rules.switch != "keep":
        after = with_new_grant(draft, who, move, mode)
        if after.spent > after.limit:
            close_move(draft, who, "spent")
        elif after != move:
            draft.emit(MoveAdjusted(who, after, tidy(draft.left(after) - draft.left(move)), mode))


def fall(draft: Draft, who: str, chain: TrapChain = ()) -> None:
    state, at, profile = draft.state, draft.state.at[who], draft.profile(who)
    squeezed = profile.least_size < profile.size and not state.board.fits(at, profile.size)
    below = state.board.beneath(at, profile.size - squeezed)
    reveal_on_contact(draft, who, occupants(draft, who, below))
    to = below if squeezed and is_free(draft, who, below) else nearest_free(draft, who, at)
    if to is None:
        raise Refused("occupied", f"There is no free square for {who} to fall to.", at)
    if who in state.moves:
        close_in_place(draft, who, "fell")
    hit_the_ground(draft, who, at[2], to)
    trigger_traps(draft, who, None, chain)


def hit_the_ground(draft: Draft, who: str, altitude: int, to: Square) -> None:
    """The fall itself, and what it does to a creature and its riders."""
    state, rules = draft.state, draft.book.rules
    height = max(0, altitude - to[2]) * rules.square
    draft.emit(Fell(who, to, height))
    if rules.fall_damage and height > rules.fall_safe:
        rolls = range(min(height // rules.fall_interval, rules.fall_rolls))
        damage = sum(draft.roll(who, rules.fall_damage, "fall").total for _ in rolls)
        for faller in who, *(rider for rider, mount in state.riders.items() if mount == who):
            draft.hurt(faller, damage, "fall")
            if damage and rules.fall_posture not in (None, state.status[faller].posture):
                draft.emit(PostureChanged(faller, rules.fall_posture))


def trigger_traps(draft: Draft, who: str, came_from: Square | None, chain: TrapChain = ()) -> bool:
    """Set off the traps under a creature. Returns whether one has cut its movement short."""
    at, stopped = draft.state.at[who], False
    for trap in list(traps_touched(draft, who, came_from, at)):
        if trap.at not in draft.state.traps or any(trap.at == earlier.at for earlier in chain):
            continue
        if len(chain) >= limits.TRAP_CHAIN:
            raise Refused("limit", f"More than {limits.TRAP_CHAIN} traps would spring in a chain.", at)
        if to := set_off(draft, who, trap):
            teleport_to(draft, who, to, (*chain, trap))
        if trap.halt:
            close_move(draft, who, "trap", (*chain, trap))
        if to or draft.state.at[who] != at:
            return True
        stopped |= trap.halt or trap.hidden
    return stopped


def teleport_to(draft: Draft, who: str, to: Square, chain: TrapChain = ()) -> None:
    """Teleport a creature to a square that is known to be open and free."""
    draft.emit(Teleported(who, to, cut_off=draft.state.board.tile(*to).terrain == CUT_OFF))
    traps = draft.book.rules.teleport_traps
    if not (traps and trigger_traps(draft, who, None, chain)):
        come_to_rest(draft, who, chain, traps=traps)
