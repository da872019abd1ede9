"""Turns: who may act when, and how the turn passes."""

from ...events import MoveResumed, PoolChanged, Refreshed, TurnDeferred, TurnEnded, TurnResumed, TurnStarted
from ..commands import Choice, Command, EndTurn
from ..errors import Refused
from ..state.machine import refusals
from .draft import Context, Draft, rule
from .falls import close_move
from .flight import demand_upkeep, sink
from .occupancy import is_inside
from .passing import require_outside, stop_if_stuck


def require_phase(game: Context, kind: type[Command], who: str | None) -> None:
    """Raise the turn machine's refusal of a kind of command, if it has one in this phase."""
    state = game.state
    match refusals(kind).get(state.phase):
        case "reaction_pending":
            waiting = [*(state.window.awaiting if state.window else ()), *["the host"] * bool(state.rulings)]
            raise Refused("reaction_pending", f"The game is waiting for {', '.join(waiting)}.")
        case "no_movement":
            raise Refused("no_movement", f"{who} has no movement: take a movement action first.", left=0)
        case "action_unfinished":
            raise unfinished(game, state.actor)
        case "not_awaited":
            raise Refused("not_awaited", f"No such answer is awaited for {who}.")


def unfinished(game: Context, who: str) -> Refused:
    left = game.left(game.state.moves[who])
    message = f"{who} must finish or stop its move first, with {left} {game.book.rules.unit} left."
    return Refused("action_unfinished", message, left=left)


def not_your_turn(game: Context, who: str) -> Refused:
    turn = game.state.turn
    whose = f"{turn}'s" if turn in game.state.creatures else "someone else's"
    return Refused("not_your_turn", f"It is {whose} turn, not {who}'s.")


def become_actor(draft: Draft, who: str) -> None:
    """Let a creature act, if it may: on its own turn, or in a book where anyone may cut in."""
    state = draft.state
    draft.profile(who)
    require_phase(draft, Choice, who)
    if who == state.actor:
        return
    if not draft.book.rules.any_time or state.phase == "upkeep":
        raise not_your_turn(draft, who)
    require_outside(draft, state.actor)
    resume(draft, who)


def end_cutting_in(draft: Draft, before: str) -> None:
    """After a command out of turn, stop a mover left inside another. If it is hidden, restore the actor."""
    state, who = draft.state, draft.state.actor
    if who != state.turn:
        stop_if_stuck(draft, who)
    if who not in state.creatures or not state.creatures[who].hidden:
        return
    if state.rulings:
        raise Refused("invalid", f"{who} is hidden, and cannot wait for a check: the host gives `success`.")
    require_outside(draft, who)
    if who != before:
        resume(draft, before)


def resume(draft: Draft, who: str) -> None:
    draft.emit(MoveResumed(who) if who in draft.state.moves else TurnResumed(who))


@rule
def end_turn(draft: Draft, command: EndTurn) -> None:
    state, who = draft.state, command.who
    if who != state.turn:
        raise not_your_turn(draft, who)
    if state.phase == "upkeep":
        sink(draft, who)
    elif who in state.moves:
        require_outside(draft, who)
        if draft.book.rules.any_time:
            draft.emit(TurnResumed(who))
        else:
            close_move(draft, who, "end_turn")
    draft.emit(TurnEnded(who))
    pass_turn(draft)


def pass_turn(draft: Draft) -> None:
    """Start the turn of the first creature that is still owed one; if none is, a new round."""
    state = draft.state
    who, round = (state.owed[0], None) if state.owed else (state.order[0], state.round + 1)
    if round:
        for pool, price in draft.book.rules.round_costs.items():
            _charge_round(draft, pool, price)
    if not draft.book.rules.any_time:
        draft.emit(TurnStarted(who, round or state.round, draft.profile(who).turn_pools.copy()))
    else:
        for other in state.order if round else ():
            if other in state.moves and other == state.actor:
                draft.emit(MoveResumed(other))
            close_move(draft, other, "round")
            draft.emit(Refreshed(other, draft.profile(other).turn_pools.copy()))
        draft.emit(TurnStarted(who, round or state.round))
        if who in state.moves:
            draft.emit(MoveResumed(who))
            return
    demand_upkeep(draft, who)


def follow_new_order(draft: Draft) -> None:
    """Unless its creature has acted, the turn goes to whoever now comes first."""
    state, who, rules = draft.state, draft.state.turn, draft.book.rules
    if (
        state.owed[:1] in ((who,), ())
        or state.status[who].taken
        or state.waiting
        or is_inside(draft, state.actor)
    ):
        return
    if who != state.actor:
        resume(draft, who)
    filled = () if rules.any_time else draft.profile(who).turn_pools
    draft.emit(TurnDeferred(who, {pool: state.pools_before_turn[pool] for pool in filled}))
    pass_turn(draft)


def _charge_round(draft: Draft, pool: str, price: int) -> None:
    """A battle cannot wait for a pool to come back, so one that is short is filled again."""
    for who in draft.state.order:
        if (left := draft.state.status[who].pools[pool]) < price:
            draft.emit(PoolChanged(who, pool, draft.profile(who).full_pools[pool] - left, "restored"))
        draft.emit(PoolChanged(who, pool, -price, "round"))
