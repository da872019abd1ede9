"""Where a move could end, and at what price."""

from collections.abc import Mapping

from ...events.turns import TurnStarted
from ...events.values import Number, Square
from ..commands import Act
from ..draft import Draft
from ..rules.actions import act
from ..rules.altitude import demand_upkeep
from ..rules.searching import reach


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
    move = draft.state.moves.get(who)
    if move is None or draft.state.phase in ("reaction", "ruling"):
        draft.profile(who)
        return {}
    return reach(draft, who, move, switching=switching, safe=safe)
