"""Where a move could end, and at what price."""

from collections.abc import Mapping

from ...events import Number, Square, TurnStarted
from ..commands import Act
from ..rules.decide import decide
from ..rules.draft import Context, Draft
from ..rules.flight import demand_upkeep
from ..rules.search.overlay import Ways
from ..rules.search.reach import reach


def after_action(game: Context, command: Act) -> Draft:
    """The game after an action, taken now or, out of turn, at the start of the creature's next one."""
    trial, who = game.branch(), command.who
    profile, state = trial.profile(who), trial.state
    if who != state.actor and not game.book.rules.any_time:
        state.phase, state.window, state.rulings = "ready", None, ()
        trial.emit(TurnStarted(who, state.round, profile.turn_pools))
        demand_upkeep(trial, who)
    decide(trial, command)
    return trial


def reachable(game: Context, who: str, ways: Ways) -> Mapping[Square, Number]:
    move = game.state.moves.get(who)
    if move is None or game.state.waiting:
        game.profile(who)
        return {}
    return reach(game, who, move, ways)
