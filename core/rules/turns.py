"""Turns: who may act when, and how the turn passes."""

from ...events import (
    EXPLORE,
    NOBODY,
    MoveOpened,
    MoveResumed,
    OpenMove,
    PoolChanged,
    Refreshed,
    Ruled,
    TurnDeferred,
    TurnEnded,
    TurnResumed,
    TurnStarted,
    UpkeepWaived,
    limits,
)
from ..commands import Choice, Command, EndTurn, Movement
from ..errors import Refused, unavailable
from ..rulebooks.base import EXPLORING
from ..state.machine import refusals
from ..state.model import State
from .draft import Context, Draft, rule
from .effects import end_due_effects
from .falls import close_move
from .flight import demand_upkeep, sink
from .modes import grant_in, usual_mode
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


def require_move(draft: Draft, who: str, distance: int = limits.AMOUNT) -> None:
    """Refuse a creature that has no open move, unless it is exploring: then one is opened for the command."""
    state = draft.state
    if state.exploring and state.phase == "ready":
        if not (profile := draft.profile(who)).sheet.can_move:
            raise unable_to_move(draft, who)
        grant = grant_in(draft, profile, EXPLORING, 0, distance, mode := usual_mode(draft, who))
        paces = state.status[who].paces * (mode == state.status[who].mode)
        draft.emit(
            MoveOpened(
                who,
                mode,
                OpenMove(EXPLORE, grant, draft.book.metric.limit(grant), 0, 0, distance, paces=paces),
            )
        )
    require_phase(draft, Movement, who)


def unable_to_move(game: Context, who: str) -> Refused:
    if mount := game.state.riders.get(who):
        return unavailable(f"{who} is riding {mount}.", "A rider goes where its mount goes.")
    return unavailable(f"{who} is unable to move.", "Whoever cannot move takes no action that moves.")


def unfinished(game: Context, who: str) -> Refused:
    left = game.left(game.state.moves[who])
    message = f"{who} must finish or stop its move first, with {left} {game.book.rules.unit} left."
    return Refused("action_unfinished", message, left=left)


def not_your_turn(game: Context, who: str) -> Refused:
    turn = game.state.turn
    if game.state.exploring:
        return Refused("not_your_turn", "There are no turns until a fight begins.")
    whose = f"{turn}'s" if turn in game.state.creatures else "someone else's"
    return Refused("not_your_turn", f"It is {whose} turn, not {who}'s.")


def become_actor(draft: Draft, who: str) -> None:
    """Let a creature act, if it may: on its turn, while exploring, or in a book where anyone may cut in."""
    state = draft.state
    draft.profile(who)
    require_phase(draft, Choice, who)
    if who == state.actor:
        return
    may_cut_in = draft.book.rules.any_time and state.phase != "upkeep" and not state.creatures[who].waiting
    if not (may_cut_in or state.exploring):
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


def interrupt_actor(draft: Draft) -> None:
    """End whatever the actor is in the middle of."""
    state = draft.state
    close_move(draft, state.actor, "halted")
    for ruling in state.rulings:
        draft.emit(Ruled(ruling.who, ruling.about, False))
    if state.phase != "ready":
        draft.emit(UpkeepWaived(state.actor) if state.phase == "upkeep" else TurnResumed(state.actor))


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
    state, round = draft.state, None
    if state.effects:
        end_due_effects(draft)
    if not (who := first_ready(state, state.owed)):
        who, round = first_ready(state, state.order), state.round + 1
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
    if state.effects:
        end_due_effects(draft)
    if who not in state.moves:
        demand_upkeep(draft, who)


def first_ready(state: State, ids: tuple[str, ...]) -> str:
    """The first of some creatures that takes turns, or `NOBODY`."""
    for who in ids:
        if not state.creatures[who].waiting:
            return who
    return NOBODY


def follow_new_order(draft: Draft) -> None:
    """Unless its creature has acted, the turn goes to whoever now comes first."""
    state, who, rules = draft.state, draft.state.turn, draft.book.rules
    if (
        state.exploring
        or first_ready(state, state.owed) in (who, NOBODY)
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
