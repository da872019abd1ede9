"""The overlay of creatures: who is where, and who may be passed."""

from collections.abc import Iterator
from heapq import heappop, heappush

from ...events.changes import Revealed
from ...events.values import Square
from ..draft import Draft
from ..profile import hostile
from ..space.geometry import gap, offset

_APART = 0, 0, 0


def occupants(draft: Draft, who: str, square: Square) -> list[str]:
    """The others that `who` would overlap if it stood there, hidden or not."""
    profile, at = draft.profile(who), draft.state.at
    size = profile.size
    if not profile.bulky:
        if square not in at.values():
            return []
        return [other for other, there in at.items() if there == square and other != who]
    x, y, z = square
    sheets = draft.state.creatures
    return [
        other
        for other, (i, j, k) in at.items()
        if i - x < size and j - y < size and k - z < size and other != who
        if gap(square, size, (i, j, k), sheets[other].size) == _APART
    ]


def known_occupants(draft: Draft, who: str, square: Square) -> list[str]:
    return [other for other in occupants(draft, who, square) if other not in draft.profile(who).unseen]


def is_inside(draft: Draft, who: str) -> bool:
    return bool(occupants(draft, who, draft.state.at[who]))


def may_pass(draft: Draft, who: str, other: str) -> bool:
    sheets = draft.state.creatures
    if hostile(sheets[who], sheets[other]):
        return other in draft.state.status[who].passes
    return draft.book.rules.pass_allies


def bump(draft: Draft, who: str, others: list[str]) -> None:
    """Running into a hidden creature reveals it."""
    unseen = draft.profile(who).unseen
    for other in others:
        if other in unseen:
            draft.emit(Revealed(other, draft.state.at[other]))


def nearest_free(draft: Draft, who: str, start: Square) -> Square | None:
    """The free floor square nearest to a column, ties by y and then x, without passing a wall if possible."""
    size = draft.profile(who).size
    for height in (start[2], None):
        for square in _spreading(draft, size, start, height):
            if draft.state.board.fits(square, size) and not known_occupants(draft, who, square):
                if not (hidden := occupants(draft, who, square)):
                    return square
                bump(draft, who, hidden)
    return None


def _spreading(draft: Draft, size: int, start: Square, height: int | None) -> Iterator[Square]:
    board = draft.state.board
    origin = board.square(start[:2], size)
    queue, seen = [(0, start[1], start[0])], {start[:2]}
    while queue:
        draft.exert(8 * size**2 + len(draft.state.at) // 8)
        _, y, x = heappop(queue)
        yield board.square((x, y), size)
        for i, j in (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1):
            if (i, j) in seen or not (0 <= i < board.width and 0 <= j < board.height):
                continue
            if height is None or (
                board.fits((i, j, height), size)
                and board.passable((x, y, height), (i, j, height), size, False)
            ):
                seen.add((i, j))
                heappush(queue, (sum(d * d for d in offset(origin, board.square((i, j), size))), j, i))
