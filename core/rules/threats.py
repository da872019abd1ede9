"""Who threatens a square, and which steps provoke them."""

from ...events.creatures import OpenMove, Sheet
from ...events.reactions import MovePaused, ReactionOffered
from ...events.values import Plan, Square
from ..draft import Draft
from ..space.board import Board
from ..space.geometry import around, gap


def threatens(board: Board, foe: Sheet, foe_at: Square, square: Square, size: int) -> bool:
    """Whether any square of a body is within the foe's reach, along a clear line."""
    reach = foe.reach
    if max(gap(foe_at, foe.size, square, size)) > reach:
        return False
    return any(
        max(gap(start, 1, end, 1)) <= reach and board.clear_line(start, end)
        for end in around(square, size)
        if max(gap(foe_at, foe.size, end, 1)) <= reach
        for start in around(foe_at, foe.size)
    )


def watchers(draft: Draft, who: str, move: OpenMove | None, steps: int) -> list[Sheet]:
    """The foes who could react to a path of so many steps."""
    state, profile = draft.state, draft.profile(who)
    status, at = state.status[who], state.at
    if not draft.book.shields.isdisjoint(status.taken):
        return []
    x, y, _ = at[who]
    slack, target = steps + profile.size, move and move.target
    return [
        foe
        for foe in profile.foes
        if abs(at[foe.id][0] - x) <= (span := slack + foe.size + foe.reach) and abs(at[foe.id][1] - y) <= span
        if state.status[foe.id].pools["reactions"] > 0 and foe.id != target and foe.id not in status.passes
    ]


def provoked(draft: Draft, foes: list[Sheet], size: int, here: Square, there: Square) -> list[str]:
    """Those of the foes that a step provokes."""
    board, at = draft.state.board, draft.state.at
    anywhere = draft.book.rules.provoke == "leave_square"
    return [
        foe.id
        for foe in foes
        if threatens(board, foe, at[foe.id], here, size)
        and (anywhere or not threatens(board, foe, at[foe.id], there, size))
    ]


def pause(draft: Draft, who: str, plan: Plan, reactors: list[str]) -> None:
    draft.emit(MovePaused(who, draft.state.origin, plan))
    for reactor in sorted(reactors, key=draft.state.order.index):
        draft.emit(ReactionOffered(reactor, who))
