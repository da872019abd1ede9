"""Moves that open with no action: an explorer's, and the one that a turn starts with in some books."""

from contextlib import suppress

from msgspec.structs import replace

from ...events import EXPLORE, ModeTaken, MoveOpened, MoveSetAside, MoveTakenUp, Number, OpenMove
from ..errors import Refused, unavailable
from ..state.layers import unmounted
from .draft import Context, Draft
from .falls import close_move
from .modes import usual_mode, with_new_grant


def unable_to_move(game: Context, who: str) -> Refused:
    if mount := game.state.riders.get(who):
        return unavailable(f"{who} is riding {mount}.", "A rider goes where its mount goes.")
    return unavailable(f"{who} is unable to move.", "Whoever cannot move takes no action that moves.")


def _opened(game: Context, who: str, move: OpenMove) -> MoveOpened:
    if not game.profile(who).sheet.can_move:
        raise unable_to_move(game, who)
    status, mode = game.state.status[who], usual_mode(game, who)
    return MoveOpened(
        who, mode, with_new_grant(game, who, replace(move, paces=status.paces * (mode == status.mode)), mode)
    )


def open_free_move(draft: Draft, who: str, distance: int) -> None:
    draft.emit(_opened(draft, who, OpenMove(EXPLORE, 0, 0, multiple=0, flat=distance)))


def close_free_move(draft: Draft) -> bool:
    """An explorer's move lasts for its command. Returns whether one has closed."""
    state = draft.state
    for who, move in state.moves.items() if state.exploring and not state.waiting else ():
        if move.action == EXPLORE:
            close_move(draft, who, "stop")
            return True
    return False


def open_turn_move(draft: Draft, name: str) -> None:
    """It is set aside for a creature that cannot move yet. One that has clambered up a ledge walks on."""
    who, action = draft.state.turn, draft.book.actions[name]
    move = OpenMove(name, 0, 0, multiple=action.speeds, flat=action.distance)
    state, profile = draft.state, draft.profile(who)
    clambers = state.status[who].mode == "climb" and "climb" not in profile.speeds
    if clambers and profile.is_held(state.board, "walk", state.at[who]):
        draft.emit(ModeTaken(who, "walk"))
    try:
        draft.emit(_opened(draft, who, move))
    except Refused:
        draft.emit(MoveSetAside(who, move, "unable"))


def take_up_turn_move(draft: Draft) -> bool:
    """Open the turn's move again, if it has been set aside and now can be. Returns whether it is."""
    state = draft.state
    if (
        state.set_aside
        and state.phase == "ready"
        and state.actor == state.turn
        and state.turn not in state.moves
    ):
        with suppress(Refused):
            opened = _opened(draft, state.turn, state.set_aside)
            if opened.move.spent <= opened.move.limit:
                draft.emit(MoveTakenUp(opened.who, opened.mode, opened.move))
                return True
    return False


def left_to(game: Context, who: str) -> Number:
    """What a creature has left to move. A rider keeps its turn's, with which to dismount."""
    state = game.state
    if move := state.moves.get(who):
        return 0 if move.action == EXPLORE else game.left(move)
    if state.set_aside and who == state.turn and who in state.riders and unmounted(state, who).can_move:
        return game.left(with_new_grant(game, who, state.set_aside, "walk"))
    return 0


def is_untouched(game: Context, who: str) -> bool:
    """Whether a creature's open move is the turn's own, and none of it has been used."""
    move = game.state.moves.get(who)
    return move is not None and move.action == game.book.rules.turn_move and not move.spent and move.flat >= 0
