"""What a commit changed, for those who draw a game and cannot read all of it after each one."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...events.creatures import OpenMove
from ...events.moves import Moved, Teleported
from ...events.values import Event, Number
from ..space.geometry import Metric
from ..state import State


class Differences(Struct, frozen=True):
    creatures: list[str]
    """Those that are new, or may have changed."""
    board: bool


def differences(old: State, new: State) -> Differences:
    """Parts of a state are replaced and never changed, so identity is enough."""
    creatures = [
        who
        for who, at in new.at.items()
        if at is not old.at.get(who)
        or new.status[who] is not old.status[who]
        or new.moves.get(who) is not old.moves.get(who)
        or new.creatures[who] is not old.creatures[who]
    ]
    return Differences(creatures, new.board is not old.board or new.traps is not old.traps)


def step_costs(before: State, metric: Metric, events: Sequence[Event]) -> Iterator[list[Number]]:
    """The cost of each step of each `Moved`, which may depend on the diagonals that came before it."""
    spent = {who: move.spent for who, move in before.moves.items()}
    for event in events:
        if isinstance(event, Moved):
            ticks, costs = spent.get(event.who, 0), []
            for price in event.prices:
                costs.append(metric.between(ticks, ticks + price))
                ticks += price
            spent[event.who] = ticks
            yield costs
        elif isinstance(event, Teleported):
            spent[event.who] = spent.get(event.who, 0) + event.price
        elif isinstance(move := getattr(event, "move", None), OpenMove):
            spent[event.who] = move.spent  # type: ignore[attr-defined]
