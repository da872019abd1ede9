"""Passing through other creatures: a mover may go in only if it can get out."""

from ...events.creatures import OpenMove
from ...events.values import Square
from ..draft import Draft
from ..errors import Refused
from .crowd import is_inside, known_occupants, may_pass
from .settling import close_move
from .wayfinding import has_way_out


def vet_passing(draft: Draft, who: str, after: OpenMove, square: Square, final: bool) -> None:
    known = known_occupants(draft, who, square)
    for other in known:
        if not may_pass(draft, who, other):
            raise Refused("enemy_in_the_way", f"{other} bars {who}'s way at {square}.", square)
    if known and after.spent <= after.limit and (final or not has_way_out(draft, who, after, square)):
        left, unit = draft.left(after), draft.book.rules.unit
        message = f"{who} would have {left} {unit} left, too little to get out of {known[0]}'s square."
        raise Refused("no_way_out", message, square, left=left)


def refuse_to_share(draft: Draft, who: str, square: Square) -> None:
    """Out of turn, waiting inside a creature would keep everyone else from acting."""
    if others := known_occupants(draft, who, square):
        message = f"It is not {who}'s turn, so its path must lead on out of {others[0]}'s square."
        raise Refused(
            "inside_creature", message, square, rule="Out of turn, no command ends inside a creature."
        )


def require_way_out(draft: Draft, who: str) -> None:
    move, at = draft.state.moves.get(who), draft.state.at[who]
    if move and is_inside(draft, who) and not has_way_out(draft, who, move, at):
        raise Refused("no_way_out", f"{who} would be left with no way out of this square.", at)


def leave_no_one_stuck(draft: Draft, who: str) -> None:
    """A mover inside another creature is stopped if its way out has been closed, or it is not its turn."""
    state = draft.state
    if who not in state.moves or not is_inside(draft, who):
        return
    if who != state.turn or not has_way_out(draft, who, state.moves[who], state.at[who]):
        close_move(draft, who, "stuck")
