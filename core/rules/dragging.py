"""A dragged creature follows into the squares that its dragger leaves. That is forced movement."""

from itertools import pairwise

from ...events import Displaced, Square
from ..space.geometry import DIRECTIONS, centre, offset, shifted
from .draft import Context, Draft
from .falls import trigger_traps
from .occupancy import occupants, reveal_on_contact, side_by_side
from .traps import traps_touched


def drag_along(draft: Draft, leader: str, trail: tuple[Square, ...]) -> None:
    """Pull whoever a creature drags after the squares that it has just been through, as far as it can go."""
    state, who = draft.state, draft.profile(leader).drags
    if not who:
        return
    path = [state.at[who]]
    for left, entered in pairwise(trail):
        if (to := _follows_to(draft, who, path[-1], leader, left, entered)) is None:
            break
        path += [to] * (to != path[-1])
    while path[1:] and (others := occupants(draft, who, path[-1])):
        reveal_on_contact(draft, who, others)
        path.pop()
    start = 0
    for n, (here, there) in enumerate(pairwise(path), 1):
        traps = [] if occupants(draft, who, there) else list(traps_touched(draft, who, here, there))
        if traps or n == len(path) - 1:
            draft.emit(Displaced(who, "drag", tuple(path[start + 1 : n + 1])))
            start = n
            trigger_traps(draft, who, here)
            if state.at[who] != there or any(trap.halt for trap in traps):
                return


def _follows_to(
    game: Context, who: str, at: Square, leader: str, left: Square, entered: Square
) -> Square | None:
    """The square just left. Where either is large, the step nearest to it that keeps beside the leader."""
    board, size, its_size = game.state.board, game.profile(who).size, game.profile(leader).size
    if size == its_size == 1:
        return left if board.fits(left) and board.passable(at, left, 1, True) else None
    game.work(30 * size**2)
    near = (
        to
        for to in (at, *(shifted(at, way) for way in DIRECTIONS))
        if board.fits(to, size)
        and board.passable(at, to, size, True)
        and side_by_side(game, who, to, leader, entered)
    )

    def remoteness(to: Square) -> tuple[int, int]:
        dx, dy, _ = offset(centre(to, size), centre(left, its_size))
        return abs(to[2] - left[2]), dx * dx + dy * dy

    return min(near, key=remoteness, default=None)
