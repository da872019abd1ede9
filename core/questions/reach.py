"""Where a move could end, and at what price."""

from collections.abc import Mapping

from ...events.turns import TurnStarted
from ...events.values import Number, Square
from ..commands import Act
from ..draft import Draft
from ..rules.actions import act
from ..rules.altitude import demand_upkeep
from ..rules.wayfinding import explore
from ..space.geometry import tidy


def supposing(draft: Draft, command: Act) -> Draft:
    """The game after an action, taken now or, out of turn, at the start of the creature's next one."""
    trial, who = draft.branch(), command.who
    profile, state = trial.profile(who), trial.state
    if who != state.actor and not draft.book.rules.any_time:
        state.phase, state.window, state.rulings = "ready", None, ()
        trial.emit(TurnStarted(who, state.round, profile.allowance))
        demand_upkeep(trial, who)
    act(trial, command)
    return trial


def reachable(draft: Draft, who: str, switching: bool, safe: bool) -> Mapping[Square, Number]:
    state, metric = draft.state, draft.book.metric
    draft.profile(who)
    move, start = state.moves.get(who), state.at[who]
    if move is None or state.phase in ("reaction", "ruling"):
        return {}
    before = metric.distance(move.spent)
    costs: dict[Square, Number] = {}
    for square, spent, _ in explore(draft, who, move, start, switching=switching, safe=safe):
        if square != start:
            costs.setdefault(square, tidy(metric.distance(spent) - before))
    return costs
