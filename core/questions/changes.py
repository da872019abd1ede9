"""What a commit changed, for those who tell or draw a game. They need track nothing themselves."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, pairwise, starmap
from operator import attrgetter
from typing import Any, NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from ...events import Event, Moved, Number
from ..errors import BadInput
from ..rules.draft import Context
from ..space.geometry import Metric
from ..state.evolve import OutOfPhase, evolve
from ..state.model import State
from ..state.visibility import Sight, shown, view
from .answers import Creatures, Situation, situation


class Differences(Struct, frozen=True):
    creatures: list[str]
    """Those that are new, or may have changed."""
    board: bool


_ACCOUNTED_FOR = (
    "board creatures traps at moves status data links own_sheets standing_orders effects scene "  # See below.
    "exploring own_tiles set_aside "
    "order owed round turn actor phase pools_before_turn window rulings challenge rolled "
    "last_command turn_began redo_to restored take_backs edition far_undos"
)
_OTHER_PARTS = [part for part in State.__struct_fields__ if part not in _ACCOUNTED_FOR.split()]
"""A change in any of these may show on every creature, and on the board."""
_BY_CREATURE = attrgetter("at", "moves", "status", "creatures", "data", "links", "standing_orders")


def differences(old: State, new: State) -> Differences:
    """Parts of a state are replaced and never changed, so identity is enough."""
    if any(getattr(old, part) is not getattr(new, part) for part in _OTHER_PARTS):
        return Differences(list(new.at), True)
    changed = {old.turn, new.turn} if new.set_aside is not old.set_aside else set()
    if new.board is not old.board:  # A creature's conditions may depend on its room.
        changed |= new.at.keys()
    for then, now in zip(_BY_CREATURE(old), _BY_CREATURE(new), strict=True):
        if then is not now:
            changed.update([who for who in now if now[who] is not then.get(who)], then.keys() - now)
    creatures = [who for who in new.at if who in changed]
    return Differences(
        creatures, new.board is not old.board or new.traps is not old.traps or new.scene != old.scene
    )


class Transition(NamedTuple):
    """One event, and the game just before and just after it."""

    event: Any
    before: Situation
    after: Situation
    costs: list[Number]
    """What each step cost, if the event is a path."""


def transitions(
    game: Context, version: int, events: Iterable[Event], seat: str | None
) -> Iterator[Transition]:
    """The events of the commit that follows a state, as the host or a seat sees them."""

    def seen(state: State, version: int) -> Situation:
        return situation(version, Context(state if seat is None else view(state, seat), game.book))

    then = seen(game.state, version)
    for event, before, after in states_around(game.state, events):
        now = seen(after, version + 1)
        visible = event if seat is None else shown(event, Sight(seat, before, before.creatures.seen_by(seat)))
        if visible:
            yield Transition(visible, then, now, step_costs(game.book.metric, before, event))
        then = replace(now, version=version)


def transitions_from(before: Situation, events: Iterable[Event]) -> Iterator[Transition]:
    """The same from a `Situation` alone. One of a seat's lacks whatever the events reveal."""
    game, version = cast(Creatures, before.creatures).game, before.version
    for event in events:
        transition = Transition(event, before, before, [])
        with suppress(LookupError, OutOfPhase, BadInput):
            (transition,) = transitions(game, version, [event], None)
        yield transition
        before = transition.after
        game = cast(Creatures, before.creatures).game


def states_around(state: State, events: Iterable[Event]) -> Iterator[tuple[Event, State, State]]:
    for event in events:
        evolve(after := state.copy(), event)
        yield event, state, after
        state = after


def step_costs(metric: Metric, before: State, event: Event) -> list[Number]:
    """The cost of each step of a path, which may depend on the diagonals that came before it."""
    if not isinstance(event, Moved):
        return []
    spent = accumulate(event.prices, initial=before.moves[event.who].spent)
    return list(starmap(metric.between, pairwise(spent)))
