"""Where a move could end, and at what price."""

from collections.abc import Mapping
from contextlib import suppress

from ...events import Number, Place, Square, TurnResumed, TurnStarted, limits
from ..commands import Act, Switch
from ..errors import Refused
from ..rules.decide import decide
from ..rules.draft import Context, Draft
from ..rules.search.overlay import Ways
from ..rules.search.reach import reach
from ..rules.search.routes import route
from ..rules.turns import begin_turn, require_move
from .answers import Route


def after_action(game: Context, command: Act) -> Draft:
    """The game after an action, taken now or, out of turn, at the start of the creature's next one."""
    trial, who = game.branch(), command.who
    profile, state = trial.profile(who), trial.state
    rules = game.book.rules
    readied = command.action in rules.actions and rules.actions[command.action].readied_by
    if who != state.actor and not (rules.any_time or state.exploring or readied):
        state.phase, state.window, state.rulings = "ready", None, ()
        state.moves.pop(who, None)
        trial.emit(TurnStarted(who, state.round, profile.turn_pools))
        begin_turn(trial, who)
    if command != Act(who, rules.turn_move or "", command.mode) or who not in state.moves:
        decide(trial, command)
    elif command.mode and command.mode != state.status[who].mode:  # The turn's move is already open.
        decide(trial, Switch(who, command.mode))
    return trial


def ready_to_move(game: Context, who: str, distance: int = limits.AMOUNT) -> Context:
    """While exploring, the game as a creature's move would open it, if it could."""
    if not game.state.exploring or game.state.waiting or who in game.state.moves:
        return game
    trial = game.branch()
    trial.emit(TurnResumed(game.profile(who).id))
    with suppress(Refused):
        require_move(trial, who, distance)
    return trial


def cheapest_route(game: Context, who: str, to: Place, ways: Ways) -> Route:
    return Route(*route(ready_to_move(game, who), who, to, ways))


def reachable(game: Context, who: str, ways: Ways) -> Mapping[Square, Number]:
    game = ready_to_move(game, who, limits.EXPLORED_REACH * game.book.rules.square)
    move = game.state.moves.get(who)
    if move is None or game.state.waiting:
        game.profile(who)
        return {}
    return reach(game, who, move, ways)
