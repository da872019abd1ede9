"""Who may act when, and how the turn passes."""

from ...events.creatures import OpenMove
from ...events.turns import MoveResumed, PoolChanged, Refreshed, TurnEnded, TurnResumed, TurnStarted
from ..commands import EndTurn
from ..draft import Draft
from ..errors import Refused
from .altitude import demand_upkeep, sink
from .crowd import occupants
from .passing import leave_no_one_stuck
from .settling import close_move


def take_the_floor(draft: Draft, who: str) -> None:
    """Make a creature the actor, if it may act now."""
    state = draft.state
    waiting = state.phase in ("reaction", "ruling")
    if who == state.actor and not waiting and who in state.at:
        return
    draft.profile(who)
    if waiting:
        raise pending(draft)
    if not draft.book.rules.any_time or state.phase == "upkeep":
        raise not_your_turn(draft, who)
    if state.actor in state.moves:
        require_free(draft, state.actor)
    resume(draft, who)


def hand_back(draft: Draft, to: str) -> None:
    """Whoever cuts in holds nobody up. A hidden one leaves the floor as it found it, or all would notice."""
    state, who = draft.state, draft.state.actor
    if who != state.turn and state.phase == "moving":
        leave_no_one_stuck(draft, who)
    if who not in state.creatures or not state.creatures[who].hidden:
        return
    if state.rulings:
        raise Refused("invalid", f"{who} is hidden, and cannot wait for a check: the host gives `success`.")
    if who in state.moves:
        require_free(draft, who)
    if who != to:
        resume(draft, to)


def pending(draft: Draft) -> Refused:
    state = draft.state
    waiting = [*(state.window.awaiting if state.window else ()), *(["the host"] if state.rulings else [])]
    return Refused("reaction_pending", f"The game is waiting for {', '.join(waiting)}.")


def not_your_turn(draft: Draft, who: str) -> Refused:
    turn = draft.state.turn
    whose = f"{turn}'s" if turn in draft.state.creatures else "someone else's"
    return Refused("not_your_turn", f"It is {whose} turn, not {who}'s.")


def resume(draft: Draft, who: str) -> None:
    draft.emit(MoveResumed(who) if who in draft.state.moves else TurnResumed(who))


def open_move(draft: Draft, who: str) -> OpenMove:
    """The move that a command continues."""
    state = draft.state
    if state.phase != "moving" or who != state.actor:
        take_the_floor(draft, who)
        if who not in state.moves:
            raise Refused("no_movement", f"{who} has no movement: take a movement action first.", left=0)
    return state.moves[who]


def require_free(draft: Draft, who: str) -> None:
    at = draft.state.at[who]
    if draft.state.moves[who].refuge and (others := occupants(draft, who, at)):
        raise Refused("inside_creature", f"{who} must first move out of {others[0]}'s square.", at)


def end_turn(draft: Draft, command: EndTurn) -> None:
    state, who = draft.state, command.who
    take_the_floor(draft, who)
    if who != state.turn:
        raise not_your_turn(draft, who)
    if state.phase == "upkeep":
        sink(draft, who)
    elif state.phase == "moving":
        require_free(draft, who)
        if draft.book.rules.any_time:
            draft.emit(TurnResumed(who))
        else:
            close_move(draft, who, "end_turn")
    draft.emit(TurnEnded(who))
    pass_turn(draft, state.order.index(who) + 1)


def pass_turn(draft: Draft, index: int, round: int | None = None) -> None:
    """Start the turn of the creature at this place in the order; past its end, a new round."""
    state = draft.state
    if index >= len(state.order):
        index, round = 0, state.round + 1
        for pool, price in draft.book.rules.round_costs.items():
            _charge_round(draft, pool, price)
    who = state.order[index]
    if not draft.book.rules.any_time:
        draft.emit(TurnStarted(who, round or state.round, draft.profile(who).allowance.copy()))
    else:
        for other in state.order if round else ():
            if other in state.moves and other == state.actor:
                draft.emit(MoveResumed(other))
            close_move(draft, other, "round")
            draft.emit(Refreshed(other, draft.profile(other).allowance.copy()))
        draft.emit(TurnStarted(who, round or state.round))
        if who in state.moves:
            draft.emit(MoveResumed(who))
            return
    demand_upkeep(draft, who)


def _charge_round(draft: Draft, pool: str, price: int) -> None:
    """A battle cannot wait for a pool to come back, so one that is short is filled again."""
    for who in draft.state.order:
        if (left := draft.state.status[who].pools[pool]) < price:
            profile = draft.profile(who)
            draft.emit(
                PoolChanged(
                    who, pool, draft.book.pools(profile.sheet, profile.stats)[pool] - left, "restored"
                )
            )
        draft.emit(PoolChanged(who, pool, -price, "round"))
