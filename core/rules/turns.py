"""Turns: who may act when, and how the turn passes."""

from ...events import (
    NOBODY,
    MoveResumed,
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
from ..commands import Act, Choice, Command, EndTurn, Movement
from ..errors import Refused
from ..parsing import keyword
from ..state.machine import refusals
from ..state.model import State
from .draft import Context, Draft, rule
from .effects import end_due_effects
from .falls import close_move, fall
from .flight import demand_upkeep, is_aloft, sink
from .modes import can_fly
from .occupancy import if_there_is_room, is_inside
from .opening import is_untouched, open_free_move, open_turn_move, unable_to_move
from .passing import require_outside, stop_if_stuck
from .threats import provoke_if_unmoved


def require_phase(game: Context, kind: type[Command], who: str | None) -> None:
    """Raise the turn machine's refusal of a kind of command, if it has one in this phase."""
    state = game.state
    match refusals(kind).get(state.phase):
        case "reaction_pending":
            waiting = [*(state.window.awaiting if state.window else ()), *["the host"] * bool(state.rulings)]
            raise Refused("reaction_pending", f"The game is waiting for {', '.join(waiting)}.")
        case "no_movement":
            raise Refused("no_movement", _why_no_movement(game, who or state.actor), left=0)
        case "action_unfinished":
            raise unfinished(game, state.actor)
        case "not_awaited":
            raise Refused("not_awaited", f"No such answer is awaited for {who}.")


def _why_no_movement(game: Context, who: str) -> str:
    if not game.profile(who).sheet.can_move:
        return unable_to_move(game, who).message
    if game.book.rules.turn_move and game.state.phase == "ready":
        return f"{who} has no movement left."
    return f"{who} has no movement: take a movement action first."


def require_move(draft: Draft, who: str, distance: int = limits.AMOUNT) -> None:
    """Refuse a creature that has no open move, unless it is exploring: then one is opened for the command."""
    if draft.state.exploring and draft.state.phase == "ready":
        open_free_move(draft, who, distance)
    require_phase(draft, Movement, who)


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


def become_actor(draft: Draft, who: str, command: Command | None = None) -> None:
    """Let a creature act, if it may: on its turn, while exploring, when readied, or if the book allows."""
    state = draft.state
    draft.profile(who)
    require_phase(draft, Choice, who)
    if who == state.actor:
        return
    rules = draft.book.rules
    if not (rules.any_time or state.exploring or state.actor == state.turn):
        mover = state.actor if state.actor in state.creatures else "someone"
        raise Refused("reaction_pending", f"The game is waiting for {mover} to finish its readied move.")
    action = rules.actions.get(keyword(command.action)) if isinstance(command, Act) else None
    readied = action and action.readied_by
    may_cut_in = (rules.any_time or readied) and state.phase != "upkeep" and not state.creatures[who].waiting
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


def give_back_turn(draft: Draft) -> bool:
    """Once a readied move is over, the turn goes on. Returns whether it now does."""
    state = draft.state
    takes_turns = not (state.exploring or draft.book.rules.any_time)
    if over := takes_turns and state.phase == "ready" and state.actor != state.turn:
        resume(draft, state.turn)
    return over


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
        elif draft.book.rules.provoke_in_place and provoke_if_unmoved(draft, who, state.moves[who]):
            return  # The turn cannot end before the answers.
        else:
            close_move(draft, who, "end_turn")
    if state.status[who].mode == "fly" and _falls_as_turn_ends(draft, who):
        with if_there_is_room(draft):
            fall(draft, who)
    draft.emit(TurnEnded(who))
    pass_turn(draft)


def _falls_as_turn_ends(game: Context, who: str) -> bool:
    return is_aloft(game, who) and who not in game.state.links and not can_fly(game, who, turn_over=True)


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
        begin_turn(draft, who)


def begin_turn(draft: Draft, who: str) -> None:
    """A flier that owes upkeep opens its own move, so that it can choose whether to pay."""
    if draft.state.status[who].mode == "fly":
        demand_upkeep(draft, who)
    if (name := draft.book.rules.turn_move) and draft.state.phase == "ready":
        open_turn_move(draft, name)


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
        or (
            rules.turn_move
            and not (is_untouched(draft, who) or (state.set_aside and not state.set_aside.spent))
        )
        or (who != state.actor and not rules.any_time)
        or is_inside(draft, state.actor)
    ):
        return
    if who != state.actor:
        resume(draft, who)
    close_move(draft, who, "deferred")
    filled = () if rules.any_time else draft.profile(who).turn_pools
    draft.emit(TurnDeferred(who, {pool: state.pools_before_turn[pool] for pool in filled}))
    pass_turn(draft)


def _charge_round(draft: Draft, pool: str, price: int) -> None:
    """A battle cannot wait for a pool to come back, so one that is short is filled again."""
    for who in draft.state.order:
        if (left := draft.state.status[who].pools[pool]) < price:
            draft.emit(PoolChanged(who, pool, draft.profile(who).full_pools[pool] - left, "restored"))
        draft.emit(PoolChanged(who, pool, -price, "round"))
