"""What a seat may know: of a state, and of the events that led to it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..events import changes
from ..events.catalogue import AnyEvent
from ..events.creatures import UNSEEN
from ..events.journeys import Travelled
from ..events.moves import Overlapped
from ..events.turns import ActionTaken, MoveResumed, TurnResumed, TurnStarted
from .evolve import evolve
from .state import State

SPECTATOR = ""
"""The seat that controls nothing, since no controller has this name."""

_NEED_A_LOOK = frozenset(
    {changes.CreatureAdded, changes.Hidden, changes.TrapSet, changes.Noted, changes.Reordered, Overlapped}
)


class Report(Struct, frozen=True):
    """A commit as a seat sees it. One that is all secret has no events."""

    version: int
    events: tuple[AnyEvent, ...]


def view(state: State, seat: str) -> State:
    """The state without what is hidden from a seat; the same object if nothing is."""
    seen, traps = state.creatures.seen_by(seat), state.traps.in_sight
    if seen is state.creatures and traps is state.traps:
        return state
    acting = state.actor in seen
    return replace(
        state,
        creatures=seen,
        traps=traps,
        at={who: state.at[who] for who in seen},
        status={who: state.status[who] for who in seen},
        moves={who: move for who, move in state.moves.items() if who in seen},
        order=tuple(who for who in state.order if who in seen),
        turn=state.turn if state.turn in seen else UNSEEN,
        actor=state.actor if acting else UNSEEN,
        phase=state.phase if acting else "ready",
        window=state.window if acting else None,
        rulings=state.rulings if acting else (),
    )


def report(version: int, events: Sequence[AnyEvent], before: State, after: State, seat: str) -> Report:
    if events and isinstance(events[0], changes.Undone | changes.Redone):
        unnoticed = _timeless(view(before, seat)) == _timeless(view(after, seat))
        return Report(version, () if unnoticed else tuple(events))
    if not _has_secrets(before, seat) and _NEED_A_LOOK.isdisjoint(map(type, events)):
        return Report(version, tuple(events))
    state, shown = before.copy(), []
    for event in events:
        if seen := _seen(event, state, seat):
            shown.append(seen)
        evolve(state, event)
    return Report(version, tuple(shown))


def _has_secrets(state: State, seat: str) -> bool:
    return state.creatures.seen_by(seat) is not state.creatures or state.traps.in_sight is not state.traps


def _timeless(state: State) -> State:
    return replace(state, rolled=0, origin=0, turn_origin=0, redo_to=0)


def _seen(event: AnyEvent, state: State, seat: str) -> AnyEvent | None:
    """An event as a seat sees it, given the state just before."""
    seen, traps = state.creatures.seen_by(seat), state.traps.in_sight
    match event:
        case changes.CreatureAdded(sheet=sheet) | changes.CreatureChanged(sheet=sheet):
            return event if not sheet.hidden or sheet.controller == seat else None
        case changes.Revealed():
            return event
        case changes.TrapSet(trap=trap) if trap.hidden:
            return changes.TrapRemoved(trap.at) if trap.at in traps else None
        case changes.TrapRemoved(at=at) if at not in traps:
            return None
        case changes.Noted(secret=True) | Overlapped():  # The one overlapped may be hidden.
            return None
        case changes.Reordered(order=order):
            order = tuple(who for who in order if who in seen)
            return (
                None
                if order == tuple(who for who in state.order if who in seen)
                else changes.Reordered(order)
            )
        case MoveResumed() | TurnResumed() if state.actor not in seen:
            return None
        case TurnStarted(who=who) if who not in seen:
            return TurnStarted(UNSEEN, event.round)
        case Travelled(who=who, party=party) if who in seen:
            return replace(event, party=tuple(member for member in party if member in seen))
        case ActionTaken(who=who, target=str(target)) if who in seen and target not in seen:
            return replace(event, target=UNSEEN)
    about = getattr(event, "who", None)
    return event if about is None or about in seen else None
