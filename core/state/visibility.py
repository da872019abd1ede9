"""What a seat may know: of a state, and of the events that led to it.

`VISIBLE` says which fields of each event, and of each value in one, a seat may see. An event or a field
that it leaves out is secret, so a new one stays secret until it is given its row.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import fields, replace

from ...events import (
    NOBODY,
    UNSEEN,
    Audience,
    Door,
    Event,
    OpenMove,
    Sheet,
    Term,
    Tile,
    Trap,
    Wall,
    changes,
    effects,
    extensions,
    journeys,
    moves,
    reactions,
    turns,
)
from .data import AUDIENCES, GAME, NO_DATA, merged
from .evolve import evolve
from .model import Roster, State, sheet_seen_by

SPECTATOR = ""
"""The seat that controls nothing, since no controller has this name."""


class Sight(Struct, gc=False):
    """A seat, the state just before an event, and the creatures that it then sees."""

    seat: str
    state: State
    seen: Roster


def _if_seen(event: Any, sight: Sight) -> Any:
    return event if event.who in sight.seen else None


def _always(value: Any, sight: Sight) -> Any:
    return value


def _never(value: Any, sight: Sight) -> None:
    return None


def _unnamed_target(value: Any, sight: Sight) -> Any:
    """Anything that `who` aims at a `target`."""
    if value.who not in sight.seen:
        return None
    return value if value.target is None or value.target in sight.seen else replace(value, target=UNSEEN)


def _open_move(move: OpenMove, sight: Sight) -> OpenMove:
    """The line of a charge would lead to its target."""
    if move.target and move.target not in sight.seen:
        move = replace(move, target=UNSEEN, track=())
    if move.asked or move.through:
        asked, through = tuple(who for who in move.asked if who in sight.seen), move.through
        move = replace(move, asked=asked, through=through and (through if through in sight.seen else UNSEEN))
    return move


def _turn_started(event: turns.TurnStarted, sight: Sight) -> turns.TurnStarted | None:
    """Within a round, the turns of several hidden creatures in a row look like one."""
    state = sight.state
    if event.who in sight.seen:
        return event
    follows = event.round == state.round and state.turn in state.creatures and state.turn not in sight.seen
    return None if follows else turns.TurnStarted(UNSEEN, event.round)


def _unless_secret(event: turns.Rolled | changes.Noted, sight: Sight) -> Event | None:
    return None if event.secret or not (event.who is None or event.who in sight.seen) else event


def _to_its_controller(event: Any, sight: Sight) -> Any:
    return event if sight.state.creatures[event.who].controller == sight.seat else None


def _resumed(event: Any, sight: Sight) -> Any:
    """It would show that a hidden creature had cut in."""
    return _if_seen(event, sight) if sight.state.actor in sight.seen else None


def _travelled(event: journeys.Travelled, sight: Sight) -> journeys.Travelled | None:
    party = tuple(who for who in event.party if who in sight.seen)
    if party == event.party:
        return _if_seen(event, sight)  # type: ignore[no-any-return]
    return (
        replace(event, who=party[0], party=party, effects={}, working=()) if party else None
    )  # These tell of every member.


def _new_sheet(event: changes.CreatureAdded | changes.CreatureChanged, sight: Sight) -> Event | None:
    if sheet_seen_by(event.sheet, sight.seat):
        return event
    return changes.Hidden(event.who) if event.who in sight.seen else None


def _hidden(event: changes.Hidden, sight: Sight) -> Event | None:
    """To a seat that is let in on a hidden creature, it is revealed."""
    sheet = sight.state.creatures[event.who]
    sees = sight.seat in (sheet.controller, *event.known_to)
    if event.who not in sight.seen:
        return changes.Revealed(event.who, sight.state.at[event.who]) if sees else None
    return None if sheet.hidden and sees else event


def _audience_of(owner: str, sight: Sight) -> Audience:
    """The narrowest audience of a creature's data, or the game's, that a seat belongs to."""
    if (sheet := sight.seen.get(owner)) is None:
        return "all"
    if sheet.controller == sight.seat:
        return "owner"
    return "side" if (sight.seat, sheet.side) in sight.seen.sides else "all"


def _data_set(event: changes.DataSet, sight: Sight) -> changes.DataSet | None:
    """A key that comes into view is sent whole, and one that goes out of it is deleted."""
    if event.who and event.who not in sight.seen:
        return None
    old = sight.state.data.get(event.who or GAME, NO_DATA)
    mine = AUDIENCES[AUDIENCES.index(_audience_of(event.who or GAME, sight)) :]
    patch, seen_by = dict[str, Any](), dict[str, Audience]()
    for key, audience in event.seen_by.items():
        before, change = old.audience(key), event.data.get(key)
        if audience not in mine:
            if before and before in mine:
                patch[key], seen_by[key] = None, before
        elif before and before not in mine:
            if key not in event.data or change is not None:
                value = old.tables[before][key]
                patch[key], seen_by[key] = value if change is None else merged(value, change), audience
        elif key in event.data:
            patch[key], seen_by[key] = change, audience
    return changes.DataSet(patch, seen_by, event.who) if patch else None


def _sees_effect(effect: effects.Effect | None, sight: Sight) -> bool:
    return effect is not None and (effect.bearer is None or effect.bearer in sight.seen)


def _zone(zone: effects.Zone, sight: Sight) -> effects.Zone:
    if zone.affects is None:
        return zone
    known = {*sight.seen, *(side for _, side in sight.seen.sides), *effects.RELATIONS}
    return replace(zone, affects=tuple(name for name in zone.affects if name in known))


def _expiry(ends: effects.Expiry, sight: Sight) -> effects.Expiry:
    return ends if ends.who is None or ends.who in sight.seen else replace(ends, who=UNSEEN)


def _scene_changed(event: changes.SceneChanged, sight: Sight) -> changes.SceneChanged:
    return replace(event, at={who: at for who, at in event.at.items() if who in sight.seen})


def _reordered(event: changes.Reordered, sight: Sight) -> changes.Reordered | None:
    old, new = (
        tuple(who for who in order if who in sight.seen) for order in (sight.state.order, event.order)
    )
    return None if new == old else changes.Reordered(new)


def _trap_set(event: changes.TrapSet, sight: Sight) -> Event | None:
    return _trap_removed(changes.TrapRemoved(event.trap.at), sight) if event.trap.hidden else event


def _trap_removed(event: changes.TrapRemoved, sight: Sight) -> changes.TrapRemoved | None:
    return event if event.at in sight.state.traps.in_sight else None


def _known_door(event: Any, sight: Sight) -> Any:
    return None if sight.state.board.doors[event.door].hidden else event


def _door_set(event: changes.DoorSet, sight: Sight) -> Any:
    return _known_door(event if event.who in sight.seen else replace(event, who=None), sight)


def _door_added(event: changes.DoorAdded, sight: Sight) -> changes.DoorAdded | None:
    return None if event.door.hidden else event


def _noted(event: changes.Noted, sight: Sight) -> Event | None:
    if event.by == sight.seat:
        return event
    if event.to is None:
        return _unless_secret(event, sight)
    who = event.who if event.who in sight.seen else None
    return replace(event, who=who) if sight.seat in event.to else None


def _narrated(event: extensions.Narrated, sight: Sight) -> extensions.Narrated | None:
    return None if event.secret or not all(who in sight.seen for who in event.hidden) else event


def _prevented(event: extensions.Prevented, sight: Sight) -> extensions.Prevented | None:
    return event if event.who is None or event.who in sight.seen else None


class Row(NamedTuple):
    fields: str
    show: Callable[[Any, Sight], Any] = _if_seen
    """What the seat is shown in its place, if anything."""


_ACTION = Row("who action paid label target", _unnamed_target)
_CLOSING = Row("who cause covered abandoned carry")
_PATH = Row("who path prices cost causes")

VISIBLE: dict[type[Struct], Row] = {
    turns.TurnStarted: Row("who round pools", _turn_started),
    turns.TurnEnded: Row("who"),
    turns.TurnResumed: Row("who", _resumed),
    turns.TurnDeferred: Row("who pools"),
    turns.ExplorationBegan: Row("", _always),
    turns.FightBegan: Row("", _always),
    turns.Refreshed: Row("who pools"),
    turns.ActionTaken: _ACTION,
    turns.ActionInterposed: _ACTION,
    turns.MoveOpened: Row("who mode move working"),
    turns.MoveSetAside: Row("who move cause"),
    turns.MoveTakenUp: Row("who mode move working"),
    turns.MoveAdjusted: Row("who move by cause"),
    turns.MoveResumed: Row("who", _resumed),
    turns.MoveClosed: _CLOSING,
    turns.MoveLapsed: _CLOSING,
    turns.PoolChanged: Row("who pool by cause reason"),
    turns.Rolled: Row("who dice faces total cause supplied", _unless_secret),
    turns.Damaged: Row("who amount kind cause unresisted working"),
    turns.Healed: Row("who amount"),
    moves.Moved: _PATH,
    moves.Jumped: _PATH,
    moves.Slid: _PATH,
    moves.Tunnelled: Row("squares", _always),  # The digger is revealed first.
    moves.Searched: Row("who squares"),
    moves.PostureChanged: Row("who posture"),
    moves.Routed: Row("who path"),
    moves.Overlapped: Row("", _never),  # The one overlapped may be hidden.
    moves.Retreated: Row("who to mode"),
    moves.ModeSwitched: Row("who mode left move working"),
    moves.ModeTaken: Row("who mode"),
    moves.UpkeepDue: Row("who"),
    moves.UpkeepPaid: Row("who cost"),
    moves.UpkeepWaived: Row("who"),
    moves.Sank: Row("who to"),
    moves.Landed: Row("who"),
    moves.Fell: Row("who to height"),
    moves.Displaced: Row("who force path"),
    moves.Collided: Row("who square remaining"),
    moves.Teleported: Row("who to price cost cut_off"),
    moves.TrapTriggered: Row("who trap"),
    reactions.MovePaused: Row("who window path entered"),
    reactions.ReactionOffered: Row("who target", _unnamed_target),
    reactions.ReactionAnswered: Row("who take"),
    reactions.StandingOrderSet: Row("who react", _to_its_controller),
    reactions.ReactionsResumed: Row("who"),
    reactions.RulingRequested: Row("who ruling"),
    reactions.Ruled: Row("who about success"),
    reactions.PassageOpened: Row("who target", _unnamed_target),
    journeys.Travelled: Row(
        "who party scale distance unit seconds means pace activity to effects working", _travelled
    ),
    journeys.JourneyCutShort: Row("who periods pool"),
    journeys.Rested: Row("who"),
    journeys.Embarked: Row("who voyage"),
    journeys.Waited: Row("who seconds"),
    journeys.Arrived: Row("who place era dimension"),
    journeys.ParadoxCaused: Row("who"),
    journeys.Afflicted: Row("who condition"),
    journeys.Checked: Row("who skill dc total success working"),
    journeys.ChallengeSet: Row("challenge", _always),
    journeys.ChallengeEnded: Row("name success", _always),
    changes.CreatureAdded: Row("who sheet at mode pools", _new_sheet),
    changes.CreatureRemoved: Row("who"),
    changes.CreatureChanged: Row("who sheet", _new_sheet),
    changes.Placed: Row("who to mode"),
    changes.Hidden: Row("who", _hidden),
    changes.Revealed: Row("who at", _always),
    changes.Reordered: Row("order", _reordered),
    changes.Painted: Row("columns tile", _always),
    changes.DoorSet: Row("door open who", _door_set),
    changes.DoorLocked: Row("door locked", _known_door),
    changes.DoorHidden: Row("door", _always),
    changes.DoorRevealed: Row("door", _always),
    changes.DoorAdded: Row("door", _door_added),
    changes.DoorRemoved: Row("door", _known_door),
    changes.WallAdded: Row("wall", _always),
    changes.WallRemoved: Row("wall", _always),
    changes.TrapSet: Row("trap", _trap_set),
    changes.TrapRemoved: Row("at", _trap_removed),
    changes.Noted: Row("kind text who data by to", _noted),
    changes.DataSet: Row("data seen_by who", _data_set),
    changes.SceneChanged: Row("at", _scene_changed),
    effects.EffectBegan: Row("name effect", lambda e, sight: e if _sees_effect(e.effect, sight) else None),
    effects.EffectEnded: Row(
        "name cause", lambda e, sight: e if _sees_effect(sight.state.effects.get(e.name), sight) else None
    ),
    effects.Attached: Row("who to kind"),  # Linked creatures are never hidden.
    effects.Detached: Row("who cause"),
    changes.Upgraded: Row("edition", _always),
    changes.Undone: Row("to back", _always),  # To those who saw what it takes back: see `reports`.
    changes.Redone: Row("to", _always),
    changes.Amended: Row("version back", _always),  # To those for whom it changes something: see `reports`.
    changes.Redecided: Row("", _never),
    extensions.Extended: Row("", _never),
    extensions.Narrated: Row("text", _narrated),
    extensions.Prevented: Row("command who", _prevented),
    # The values in events
    changes.Edition: Row("format revision extensions", _always),
    journeys.Challenge: Row("name successes failures dc passed failed", _always),
    journeys.Voyage: Row("scale means to seconds waited distance unit conditions through_time", _always),
    reactions.Ruling: Row("who about target opens path risk dc", _unnamed_target),
    OpenMove: Row(
        "action grant limit spent multiple flat tolls safe_until target track area paces heading "
        "asked through",
        _open_move,
    ),
    effects.Effect: Row("who speed speeds can_move can_react size ignores zone ends", _always),
    effects.SpeedChange: Row("times plus", _always),
    effects.Zone: Row("columns low high around tile affects stops altitude", _zone),
    effects.TileChange: Row(
        "difficult terrain slippery unstable eddies current turbulence wind strong wall floor stairs water",
        _always,
    ),
    effects.Expiry: Row("round who at", _expiry),
    Term: Row("value label op", _always),
    Sheet: Row(
        "id side speeds stats size reach knees controller hidden can_move can_react waiting ignores", _always
    ),
    Tile: Row(
        "wall floor difficult stairs unstable slippery trap water eddies current "
        "turbulence wind strong tunnels terrain ladder air",
        _always,
    ),
    Wall: Row("line bottom top see_through", _always),
    Door: Row("id line open window locked hidden bottom top inset", _always),
    Trap: Row("at damage kind halt repeat teleport hidden", _always),
}


def shown(value: Any, sight: Sight) -> Any:
    """An event or a value as a seat sees it, or None."""
    row = VISIBLE.get(type(value))
    value = row and row.show(value, sight)
    if value is None:
        return None
    kind: Any = type(value)
    secret, nested = _parts(kind)
    if not (secret or nested):
        return value
    if NODEFAULT in secret.values():
        return None
    return replace(value, **secret, **{name: _shown_within(getattr(value, name), sight) for name in nested})


def _shown_within(field: Any, sight: Sight) -> Any:
    if isinstance(field, tuple):
        return tuple(_shown_within(item, sight) for item in field)
    return shown(field, sight) if isinstance(field, Struct) else field


@cache
def _parts(kind: type[Struct]) -> tuple[dict[str, Any], list[str]]:
    """The secret fields with the defaults that stand in for them, and the visible ones that hold values."""
    visible = VISIBLE[kind].fields.split() if kind in VISIBLE else []
    secret = {
        field.name: field.default if field.default_factory is NODEFAULT else field.default_factory()
        for field in fields(kind)
        if field.name not in visible
    }
    return secret, [
        f.name for f in fields(kind) if f.name in visible and _holds_values(inspect.type_info(f.type))
    ]


def _holds_values(shape: Any) -> bool:
    inner = (
        *getattr(shape, "types", ()),
        *getattr(shape, "item_types", ()),
        getattr(shape, "item_type", None),
    )
    return isinstance(shape, inspect.StructType) or any(part and _holds_values(part) for part in inner)


def sights(events: Sequence[Event], before: State, after: State, seat: str) -> Iterator[Sight]:
    """What the seat saw just before each event of a commit."""
    seen = before.creatures.seen_by(seat)
    same_map = before.traps is after.traps and before.board.doors is after.board.doors
    if seen is after.creatures and same_map and before.order is after.order and before.data is after.data:
        return repeat(Sight(seat, before, seen))  # It sees everyone throughout.
    return _sights_in_turn(events, before.copy(), seat)


def _sights_in_turn(events: Sequence[Event], state: State, seat: str) -> Iterator[Sight]:
    for event in events:
        yield Sight(seat, state, state.creatures.seen_by(seat))
        evolve(state, event)


def view(state: State, seat: str) -> State:
    """The state without what is hidden from a seat; the same object if nothing is."""
    seen, traps = state.creatures.seen_by(seat), state.traps.in_sight
    if (
        seen is state.creatures
        and traps is state.traps
        and not (state.data or state.standing_orders or state.board.has_secrets)
    ):
        return state
    sight, acting = Sight(seat, state, seen), state.actor in seen
    return State(
        board=state.board.in_sight(map(state.at.__getitem__, seen)),
        creatures=seen,
        traps=traps,
        at={who: state.at[who] for who in seen},
        moves={who: _open_move(move, sight) for who, move in state.moves.items() if who in seen},
        status={who: state.status[who] for who in seen},
        order=tuple(who for who in state.order if who in seen),
        owed=tuple(who for who in state.owed if who in seen),
        round=state.round,
        turn=state.turn if state.turn in seen or state.turn == NOBODY else UNSEEN,
        actor=state.actor if acting else UNSEEN,
        phase=state.phase if acting else "ready",
        set_aside=state.set_aside if state.turn in seen else None,
        window=state.window if acting else None,
        rulings=tuple(filter(None, (shown(ruling, sight) for ruling in state.rulings if acting))),
        challenge=state.challenge,
        exploring=state.exploring,
        scene=state.scene,
        data={
            owner: visible
            for owner, data in state.data.items()
            if (owner in seen or owner == GAME) and (visible := data.views[_audience_of(owner, sight)]).tables
        },
        effects={
            name: shown(effect, sight)
            for name, effect in state.effects.items()
            if _sees_effect(effect, sight)
        },
        links=state.links,
        own_tiles=state.own_tiles,
        own_sheets={
            who: own for who, sheet in state.own_sheets.items() if (own := sheet_seen_by(sheet, seat))
        },
        standing_orders={
            who: order
            for who, order in state.standing_orders.items()
            if state.creatures[who].controller == seat
        },
        last_command=state.last_command,
        turn_began=state.turn_began,
        redo_to=state.redo_to,
        restored=state.restored,
        take_backs=state.take_backs,
        edition=state.edition,
    )
