"""Passing through other creatures: a mover may go in only if it can get out."""

from msgspec.structs import replace

from ...events import OpenMove, Square
from ..errors import Refused
from ..rulebooks.bodies import hostile
from .draft import Context, Draft
from .falls import close_if_spent, close_move
from .modes import with_new_grant
from .occupancy import is_inside, occupants, overlapping
from .search.dijkstra import Search
from .search.overlay import Ways

_WAYS_OUT = Ways(), Ways(switching=True), Ways(switching=True, jumping=True)


def has_way_out(game: Context, who: str, move: OpenMove, start: Square, in_this_move: bool = False) -> bool:
    """One step is tried first, and leaps last, since they have very many ways on."""
    for there, price, _ in () if move.track else game.steps(who).exits(start):
        if move.spent + price <= move.limit and not overlapping(game, game.profile(who), there):
            return True
    if any(any(Search(game, who, move, start, ways)) for ways in _WAYS_OUT):
        return True
    if in_this_move or not _may_end_at(game, who, move, start):
        return False
    again = replace(move, spent=game.book.metric.carry(move.spent), through=None)
    return any(
        Search(game, who, with_new_grant(game, who, again, game.state.status[who].mode), start, Ways())
    )


def _may_end_at(game: Context, who: str, move: OpenMove, square: Square) -> bool:
    """Whether a move may end among allies there, because its action could be taken again."""
    state, action = game.state, game.book.actions[move.action]
    if (
        not game.book.rules.end_in_allies
        or who != state.turn
        or action.checked
        or move.action in action.not_after
    ):
        return False
    return (
        bool(action.costs)
        and all(state.status[who].pools[pool] >= price for pool, price in action.costs.items())
        and not any(
            hostile(state.creatures[who], state.creatures[other])
            for other in occupants(game, who, square, known=True)
        )
    )


def may_end_inside(game: Context, who: str) -> bool:
    """Whether a mover has come into an ally's square, and may leave it by its next action."""
    state, move = game.state, game.state.moves[who]
    has_moved = move.spent > state.status[who].carry
    return has_moved and is_inside(game, who) and _may_end_at(game, who, move, state.at[who])


def check_passing(
    game: Context, who: str, after: OpenMove, square: Square, *, drops: bool, ends: bool
) -> None:
    """Refuse a step into another creature's square that would leave the mover there."""
    if not (others := occupants(game, who, square, known=True)):
        return
    if after.spent <= after.limit and (drops or not has_way_out(game, who, after, square)):
        left, unit = game.left(after), game.book.rules.unit
        message = f"{who} would have {left} {unit} left, too little to get out of {others[0]}'s square."
        raise Refused("no_way_out", message, square, left=left)
    if ends and who != game.state.turn:  # Waiting there would keep everyone else from acting.
        message = f"{who}'s path must lead on out of {others[0]}'s square."
        raise Refused(
            "inside_creature",
            message,
            square,
            rule="Only on its own turn may a creature pause inside another.",
        )


def require_way_out(
    game: Context, who: str, move: OpenMove | None = None, in_this_move: bool = False
) -> None:
    move, at = move or game.state.moves.get(who), game.state.at[who]
    if move and is_inside(game, who) and not has_way_out(game, who, move, at, in_this_move):
        raise Refused("no_way_out", f"{who} would be left with no way out of this square.", at)


def require_outside(game: Context, who: str) -> None:
    """Refuse to leave a move, or to end it, while the mover is inside another creature."""
    move = game.state.moves.get(who)
    if move and move.refuge and (others := occupants(game, who, at := game.state.at[who])):
        raise Refused("inside_creature", f"{who} must first move out of {others[0]}'s square.", at)


def stop_if_stuck(draft: Draft, who: str) -> None:
    """A mover inside another creature is stopped if its way out has been closed, or it is not its turn."""
    state = draft.state
    if state.waiting or who not in state.moves or not is_inside(draft, who):
        return
    if who != state.turn or not has_way_out(draft, who, state.moves[who], state.at[who]):
        close_move(draft, who, "stuck")


def close_if_over(draft: Draft, who: str) -> None:
    """Close a move that cannot go on, after something other than its own steps has changed it."""
    stop_if_stuck(draft, who)
    close_if_spent(draft, who)
