"""What each event does to the state. Nothing here rolls, refuses or consults a rule."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec.structs import asdict, replace

from ...events import (
    NOBODY,
    AnyEvent,
    Event,
    Expiry,
    Link,
    Sheet,
    Square,
    changes,
    effects,
    extensions,
    journeys,
    moves,
    reactions,
    turns,
)
from ..space.fittings import cut
from ..space.geometry import offset
from .data import GAME, NO_DATA
from .layers import lay_sheets, own_sheet
from .machine import NEXT_PHASE, trigger
from .maps import empty_state
from .model import Roster, State, Status, Traps, Window
from .zones import ground, lay_zones

Apply = Callable[[State, Any], None]
V = TypeVar("V")
E = TypeVar("E", bound=Apply)


class OutOfPhase(Exception):
    """The turn machine has no transition for this event."""


def _out_of(phase: str, state: State, event: Event) -> None:
    raise OutOfPhase(f"{trigger(type(event))} cannot happen in phase {phase}")


EFFECTS: dict[str, dict[type[Event], tuple[Any, Apply]]] = {
    phase: dict.fromkeys(get_args(AnyEvent), (phase, partial(_out_of, phase))) for phase in NEXT_PHASE
}
"""By phase and event, the next phase and the effect. The two hottest loops read it without `evolve`."""


def evolve(state: State, event: Event) -> None:
    state.phase, effect = EFFECTS[state.phase][type(event)]
    effect(state, event)


def _effect(function: E) -> E:
    """Register a function for the events that its annotation names."""
    hint = get_type_hints(function)["event"]
    for kind in get_args(hint) or (hint,):
        for phase, allowed in NEXT_PHASE.items():
            if kind in allowed:
                EFFECTS[phase][kind] = allowed[kind], function
    return function


def _set_status(state: State, who: str, **fields: Any) -> None:
    state.status = statuses = state.status.copy()
    statuses[who] = replace(statuses[who], **fields)


def _set_sheet(state: State, sheet: Sheet) -> None:
    lay_sheets(state, [deepcopy(sheet)])  # Callers hold the event, and could change the tables in it.


def _carry_riders(state: State, mount: str) -> None:
    state.at.update({who: state.at[mount] for who, its in state.riders.items() if its == mount})


def _relocate(state: State, who: str, to: Square) -> None:
    """Being moved by anything else drops the rest of a paused path, a run-up and a slide."""
    state.at[who] = to
    _carry_riders(state, who)
    if move := state.moves.get(who):
        state.moves[who] = replace(move, paces=0, heading=None)
    if state.status[who].paces:
        _set_status(state, who, paces=0)
    state.rulings = tuple(replace(r, path=()) if r.who == who and r.path else r for r in state.rulings)
    if state.window and state.window.mover == who:
        state.window = replace(state.window, path=())


def _without(who: str, ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(other for other in ids if other != who)


def _less(key: str, table: dict[str, V]) -> dict[str, V]:
    return {other: value for other, value in table.items() if other != key}


def _stop_awaiting(state: State, who: str) -> None:
    if window := state.window:
        state.window = replace(window, awaiting=_without(who, window.awaiting))


@_effect
def _no_effect(
    state: State,
    event: moves.Routed
    | moves.Searched
    | moves.Collided
    | moves.UpkeepDue
    | moves.UpkeepPaid
    | moves.UpkeepWaived
    | reactions.ReactionsResumed
    | journeys.ParadoxCaused
    | journeys.JourneyCutShort
    | journeys.Checked
    | changes.Noted
    | changes.Redecided
    | extensions.Extended
    | extensions.Narrated
    | extensions.Prevented,
) -> None:
    """These change the phase at most."""


# Turns and actions


@_effect
def _turn_started(state: State, event: turns.TurnStarted) -> None:
    state.turn = state.actor = event.who
    state.set_aside = None
    if event.round != state.round:
        state.owed = state.order
    while state.owed and state.owed[0] != event.who and state.creatures[state.owed[0]].waiting:
        state.owed = state.owed[1:]
    state.round, state.turn_began = event.round, state.last_command
    state.pools_before_turn = state.status[event.who].pools
    if state.take_backs:
        state.take_backs = {}
    if event.pools is not None:
        _refreshed(state, event)  # type: ignore[arg-type]


@_effect
def _turn_ended(state: State, event: turns.TurnEnded) -> None:
    owed = state.owed
    state.owed = owed[1:] if owed and owed[0] == event.who else _without(event.who, owed)


@_effect
def _turn_deferred(state: State, event: turns.TurnDeferred) -> None:
    old = state.status[event.who]
    _set_status(
        state, event.who, pools=old.pools | event.pools, taken=old.before if event.pools else old.taken
    )


@_effect
def _exploration_began(state: State, event: turns.ExplorationBegan) -> None:
    _put_off_expiries(state)
    state.exploring, state.turn, state.owed, state.turn_began = True, NOBODY, (), state.last_command
    state.set_aside = None


@_effect
def _fight_began(state: State, event: turns.FightBegan) -> None:
    _put_off_expiries(state)
    state.exploring, state.owed = False, ()


@_effect
def _refreshed(state: State, event: turns.Refreshed) -> None:
    state.status = statuses = state.status.copy()
    old = statuses[event.who]
    statuses[event.who] = replace(
        old,
        pools=old.pools | event.pools,
        taken=(),
        before=old.taken,
        passages=(),
        covered=0,
        carry=0,
        paces=0,
    )


@_effect
def _resumed(state: State, event: turns.TurnResumed | turns.MoveResumed) -> None:
    state.actor, state.window = event.who, None


@_effect
def _action_taken(state: State, event: turns.ActionTaken | turns.ActionInterposed) -> None:
    state.status = statuses = state.status.copy()
    old = statuses[event.who]
    pools = old.pools.copy()
    for pool, price in event.paid.items():
        pools[pool] -= price
    statuses[event.who] = replace(old, pools=pools, taken=(*old.taken, event.action))
    for who in state.order if old.pace_effects else ():
        if state.status[who].leader == old.leader:
            _set_status(state, who, pace_effects={})


@_effect
def _move_opened(state: State, event: turns.MoveOpened | moves.ModeSwitched) -> None:
    state.moves[event.who] = event.move
    if state.status[event.who].mode != event.mode:
        _set_status(state, event.who, mode=event.mode)


@_effect
def _move_set_aside(state: State, event: turns.MoveSetAside) -> None:
    state.moves.pop(event.who, None)
    state.set_aside, state.window, state.rulings = event.move, None, ()


@_effect
def _move_taken_up(state: State, event: turns.MoveTakenUp) -> None:
    state.set_aside = None
    _move_opened(state, event)


@_effect
def _move_adjusted(state: State, event: turns.MoveAdjusted) -> None:
    state.moves[event.who] = event.move


@_effect
def _move_closed(state: State, event: turns.MoveClosed | turns.MoveLapsed) -> None:
    who = event.who
    state.status = statuses = state.status.copy()
    old, paces = statuses[who], state.moves.pop(who).paces
    statuses[who] = replace(old, covered=old.covered + event.covered, carry=event.carry, paces=paces)
    if who == state.actor:
        state.window, state.rulings = None, ()


@_effect
def _pool_changed(state: State, event: turns.PoolChanged) -> None:
    pools = state.status[event.who].pools
    _set_status(state, event.who, pools=pools | {event.pool: pools.get(event.pool, 0) + event.by})


@_effect
def _rolled(state: State, event: turns.Rolled) -> None:
    state.rolled += len(event.faces)


@_effect
def _damaged(state: State, event: turns.Damaged) -> None:
    _set_status(state, event.who, damage=state.status[event.who].damage + event.amount)


@_effect
def _healed(state: State, event: turns.Healed) -> None:
    _set_status(state, event.who, damage=state.status[event.who].damage - event.amount)


# Movement


@_effect
def _moved(state: State, event: moves.Moved) -> None:
    who = event.who
    move = state.moves[who]
    spent, paces = move.spent, move.paces
    for price in event.prices:
        spent += price
        paces += 1
    if state.board.wet:
        paces = _since_swimming(state, event, paces)
    state.at[who] = event.path[-1]
    state.moves[who] = replace(
        replace(move, heading=None) if move.heading else move, spent=spent, paces=paces
    )
    if state.links:
        _carry_riders(state, who)


def _since_swimming(state: State, event: moves.Moved, paces: int) -> int:
    """The squares of a run-up, which water above the knees starts afresh."""
    depths = (state.board.tile(*square).water for square in reversed(event.path))
    return next((n for n, depth in enumerate(depths) if depth > state.creatures[event.who].knees), paces)


@_effect
def _jumped(state: State, event: moves.Jumped) -> None:
    _moved(state, event)
    _relocate(state, event.who, event.path[-1])


@_effect
def _slid(state: State, event: moves.Slid) -> None:
    who, to = event.who, event.path[-1]
    state.moves[who] = replace(state.moves[who], heading=offset(state.at[who], to))
    state.at[who] = to
    _carry_riders(state, who)


@_effect
def _tunnelled(state: State, event: moves.Tunnelled) -> None:
    lay_zones(state, ground(state).with_tunnels(event.squares))


@_effect
def _posture_changed(state: State, event: moves.PostureChanged) -> None:
    _set_status(state, event.who, posture=event.posture)


@_effect
def _overlapped(state: State, event: moves.Overlapped) -> None:
    state.moves[event.who] = replace(state.moves[event.who], refuge=(event.refuge, event.mode))


@_effect
def _put(state: State, event: moves.Retreated | changes.Placed) -> None:
    _relocate(state, event.who, event.to)
    _set_status(state, event.who, mode=event.mode)


@_effect
def _sank(state: State, event: moves.Sank) -> None:
    _relocate(state, event.who, event.to)


@_effect
def _teleported(state: State, event: moves.Teleported) -> None:
    who = event.who
    _relocate(state, who, event.to)
    if event.price:
        state.moves[who] = replace(state.moves[who], spent=state.moves[who].spent + event.price)


@_effect
def _displaced(state: State, event: moves.Displaced) -> None:
    _relocate(state, event.who, event.path[-1])


@_effect
def _landed(state: State, event: moves.Landed) -> None:
    _set_status(state, event.who, mode="walk", paces=0)


@_effect
def _mode_taken(state: State, event: moves.ModeTaken) -> None:
    _set_status(state, event.who, mode=event.mode)


@_effect
def _fell(state: State, event: moves.Fell) -> None:
    _relocate(state, event.who, event.to)
    _set_status(state, event.who, mode="walk")


@_effect
def _trap_triggered(state: State, event: moves.TrapTriggered) -> None:
    trap = event.trap
    if trap.repeat:
        _trap_set(
            state, changes.TrapSet(replace(trap, hidden=state.creatures[event.who].hidden and trap.hidden))
        )
    else:
        _trap_removed(state, changes.TrapRemoved(trap.at))


# Reactions and rulings


@_effect
def _move_paused(state: State, event: reactions.MovePaused) -> None:
    state.window = Window(event.window, event.who, event.path, (), event.entered)


@_effect
def _reaction_offered(state: State, event: reactions.ReactionOffered) -> None:
    assert state.window
    state.window = replace(state.window, awaiting=(*state.window.awaiting, event.who))


@_effect
def _reaction_answered(state: State, event: reactions.ReactionAnswered) -> None:
    _stop_awaiting(state, event.who)
    if event.take:
        _pool_changed(state, turns.PoolChanged(event.who, "reactions", -1, "reaction"))


@_effect
def _standing_order_set(state: State, event: reactions.StandingOrderSet) -> None:
    orders = state.standing_orders
    state.standing_orders = (
        _less(event.who, orders) if event.react == "ask" else orders | {event.who: event.react}
    )


@_effect
def _ruling_requested(state: State, event: reactions.RulingRequested) -> None:
    state.rulings = (*state.rulings, event.ruling)


@_effect
def _ruled(state: State, event: reactions.Ruled) -> None:
    first = next(ruling for ruling in state.rulings if ruling.who == event.who)
    state.rulings = tuple(ruling for ruling in state.rulings if ruling is not first)


@_effect
def _passage_opened(state: State, event: reactions.PassageOpened) -> None:
    _set_status(state, event.who, passages=(*state.status[event.who].passages, event.target))


# Off the grid


@_effect
def _travelled(state: State, event: journeys.Travelled) -> None:
    for who in event.party:
        _set_status(state, who, activity=event.activity, pace_effects=event.effects.copy(), leader=event.who)


@_effect
def _rested(state: State, event: journeys.Rested) -> None:
    _set_status(state, event.who, activity=None, conditions=(), pace_effects={})


@_effect
def _embarked(state: State, event: journeys.Embarked) -> None:
    _set_status(state, event.who, voyage=event.voyage, embarked_at=state.at[event.who])


@_effect
def _waited(state: State, event: journeys.Waited) -> None:
    if voyage := state.status[event.who].voyage:
        _set_status(state, event.who, voyage=replace(voyage, waited=voyage.waited + (event.seconds or 0)))


@_effect
def _arrived(state: State, event: journeys.Arrived) -> None:
    named = {field: name for field, name in asdict(event).items() if name and field != "who"}
    _set_status(state, event.who, voyage=None, whereabouts=state.status[event.who].whereabouts | named)
    state.creatures = Roster(state.creatures)


@_effect
def _afflicted(state: State, event: journeys.Afflicted) -> None:
    _set_status(state, event.who, conditions=(*state.status[event.who].conditions, event.condition))


@_effect
def _challenge_set(state: State, event: journeys.ChallengeSet) -> None:
    state.challenge = event.challenge


@_effect
def _challenge_ended(state: State, event: journeys.ChallengeEnded) -> None:
    state.challenge = None


# Effects and links


@_effect
def _effect_began(state: State, event: effects.EffectBegan) -> None:
    state.effects = state.effects | {event.name: replace(event.effect, speeds=event.effect.speeds.copy())}
    _lay(state, event.effect)


@_effect
def _effect_ended(state: State, event: effects.EffectEnded) -> None:
    ended, state.effects = state.effects[event.name], _less(event.name, state.effects)
    _lay(state, ended)


def _lay(state: State, changed: effects.Effect) -> None:
    lay_sheets(state)
    if changed.zone:
        lay_zones(state, ground(state))


@_effect
def _attached(state: State, event: effects.Attached) -> None:
    state.links = state.links | {event.who: Link(event.to, event.kind)}
    lay_sheets(state)
    if event.kind == "rider":
        _relocate(state, event.who, state.at[event.to])
        _set_status(state, event.who, mode="walk")


@_effect
def _detached(state: State, event: effects.Detached) -> None:
    state.links = _less(event.who, state.links)
    lay_sheets(state)


def _put_off_expiries(state: State) -> None:
    """When a round is cut short, what was to end with a turn still to come waits for it in the next."""
    to_come = _without(state.turn, state.owed)
    state.effects = {
        name: replace(effect, ends=replace(ends, round=ends.round + 1))
        if (ends := effect.ends) and ends.round == state.round and ends.who in to_come
        else effect
        for name, effect in state.effects.items()
    }


def _hand_on_expiries(state: State, who: str) -> None:
    """What would have ended with a creature's turn ends as the next one starts."""
    later = state.order[state.order.index(who) + 1 :]
    heir = next((other for other in later if not state.creatures[other].waiting), None)
    state.effects = {
        name: replace(effect, ends=Expiry(effect.ends.round + (heir is None), heir))
        if effect.ends and effect.ends.who == who
        else effect
        for name, effect in state.effects.items()
    }


# The host's changes


@_effect
def _creature_added(state: State, event: changes.CreatureAdded) -> None:
    _set_sheet(state, event.sheet)
    state.at[event.who] = event.at
    state.status = {**state.status, event.who: Status(event.mode, event.pools.copy())}
    state.order, state.owed = (*state.order, event.who), (*state.owed, event.who)


@_effect
def _creature_removed(state: State, event: changes.CreatureRemoved) -> None:
    who = event.who
    del state.at[who]
    _hand_on_expiries(state, who)
    state.status, state.creatures = _less(who, state.status), Roster(_less(who, state.creatures))
    state.data, state.standing_orders = _less(who, state.data), _less(who, state.standing_orders)
    state.order, state.owed = _without(who, state.order), _without(who, state.owed)
    state.rulings = tuple(ruling for ruling in state.rulings if who not in (ruling.who, ruling.target))
    _stop_awaiting(state, who)


@_effect
def _creature_changed(state: State, event: changes.CreatureChanged) -> None:
    _set_sheet(state, event.sheet)


@_effect
def _hidden(state: State, event: changes.Hidden) -> None:
    _set_sheet(state, replace(own_sheet(state, event.who), hidden=True, known_to=event.known_to))


@_effect
def _revealed(state: State, event: changes.Revealed) -> None:
    _set_sheet(state, replace(own_sheet(state, event.who), hidden=False, known_to=()))


@_effect
def _data_set(state: State, event: changes.DataSet) -> None:
    owner = event.who or GAME
    data = state.data.get(owner, NO_DATA).patched(event.data, event.seen_by)
    state.data = state.data | {owner: data} if data.tables else _less(owner, state.data)


@_effect
def _scene_changed(state: State, event: changes.SceneChanged) -> None:
    if event.map:
        empty = empty_state(event.map)
        state.board, state.traps = empty.board, empty.traps
    for who, to in event.at.items():
        _relocate(state, who, to)
        _set_status(state, who, embarked_at=None)
    state.scene += 1


@_effect
def _reordered(state: State, event: changes.Reordered) -> None:
    state.order, state.owed = event.order, tuple(filter(set(state.owed).__contains__, event.order))


@_effect
def _painted(state: State, event: changes.Painted) -> None:
    lay_zones(state, ground(state).with_tiles(event.columns, event.tile))


@_effect
def _door_set(state: State, event: changes.DoorSet) -> None:
    state.board = state.board.with_door(event.door, event.open)


@_effect
def _door_changed(state: State, event: changes.DoorLocked | changes.DoorHidden) -> None:
    change = {"locked": event.locked} if isinstance(event, changes.DoorLocked) else {"hidden": True}
    state.board = state.board.with_doors({event.door: replace(state.board.doors[event.door], **change)})


@_effect
def _door_added(state: State, event: changes.DoorAdded | changes.DoorRevealed) -> None:
    state.board = state.board.with_doors({event.door.id: event.door})


@_effect
def _door_removed(state: State, event: changes.DoorRemoved) -> None:
    state.board = state.board.with_doors({event.door: None})


@_effect
def _wall_added(state: State, event: changes.WallAdded) -> None:
    state.board = state.board.with_walls((*state.board.fittings.walls, event.wall))


@_effect
def _wall_removed(state: State, event: changes.WallRemoved) -> None:
    state.board = state.board.with_walls(cut(state.board.fittings.walls, [event.wall]))


@_effect
def _trap_set(state: State, event: changes.TrapSet) -> None:
    state.traps = Traps(state.traps | {event.trap.at: event.trap})


@_effect
def _trap_removed(state: State, event: changes.TrapRemoved) -> None:
    state.traps = Traps(state.traps)
    del state.traps[event.at]


@_effect
def _upgraded(state: State, event: changes.Upgraded) -> None:
    state.edition = event.edition


@_effect
def _restored(state: State, event: changes.Undone | changes.Redone | changes.Amended) -> None:
    if isinstance(event, changes.Undone):
        state.redo_to = event.back
    elif isinstance(event, changes.Amended):
        state.last_command = event.back + 1
    if kept := event.kept:
        state.edition = kept.edition or state.edition
        state.take_backs = dict(kept.take_backs or state.take_backs)
