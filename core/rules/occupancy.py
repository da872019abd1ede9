"""Who is in a square, and where there is room for one more."""

from collections.abc import Iterator
from contextlib import contextmanager
from heapq import heappop, heappush

from ...events import Place, Revealed, Square
from ..errors import Refused
from ..space.geometry import gap, offset
from ..space.step import has_room
from .draft import Context, Draft
from .profile import Profile


def overlapping(game: Context, mover: Profile, square: Square) -> list[str]:
    """The others that a creature would overlap if it stood there, hidden or not."""
    at, who, size = game.state.at, mover.id, mover.size
    (x, y, z), sheets = square, game.state.creatures
    if mover.among_large:
        near = (o for o, (i, j, k) in at.items() if i - x < size and j - y < size and k - z < size)
        found = [other for other in near if not any(gap(square, size, at[other], sheets[other].size))]
    elif square in at.values():
        found = [other for other in at if at[other] == square]
    else:
        return []
    return [other for other in found if other != who and other not in mover.intangible]


def occupants(game: Context, who: str, square: Square, *, known: bool = False) -> list[str]:
    """The others that keep a creature from staying in a square; or only those that it knows of."""
    mover = game.profile(who)
    others = overlapping(game, mover, square)
    if known:
        others = [other for other in others if other not in mover.unseen]
    return [] if others and mover.may_share(others) else others


def require_together(game: Context, who: str, other: str) -> None:
    if other in game.profile(who).elsewhere:
        message = f"{who} and {other} are not in the same place and time."
        raise Refused(
            "invalid", message, rule="Creatures in different places or times cannot touch each other."
        )


def side_by_side(game: Context, who: str, here: Square, other: str, there: Square) -> bool:
    """Whether two creatures at these squares would touch, with no wall between them."""
    board, sheets = game.state.board, game.state.creatures
    size, its_size = sheets[who].size, sheets[other].size
    if max(gap(here, size, there, its_size)) != 1:
        return False
    mine = _nearest_square(here, size, there)
    return board.clear_line(mine, _nearest_square(there, its_size, mine))


def _nearest_square(at: Square, size: int, to: Square) -> Square:
    x, y, z = (min(max(n, low), low + size - 1) for low, n in zip(at, to, strict=True))
    return x, y, z


def is_inside(game: Context, who: str) -> bool:
    return bool(occupants(game, who, game.state.at[who]))


def is_in_a_solid(game: Context, who: str) -> bool:
    state, mode = game.state, game.state.status[who].mode
    if has_room(state.board, mode, state.at[who], state.creatures[who].size):
        return False  # Which spares most creatures a profile.
    return not game.profile(who).has_room(state.board, mode, state.at[who])


def is_free(game: Context, who: str, at: Square) -> bool:
    """Whether a square has room for a creature in its present mode, and no occupant."""
    state = game.state
    return game.profile(who).has_room(state.board, state.status[who].mode, at) and not occupants(
        game, who, at
    )


def free_square(game: Context, who: str, place: Place, mode: str = "walk") -> Square:
    """The square, or a refusal unless it has room and no occupant."""
    size = game.profile(who).size
    square = game.state.board.square(place, size, game.state.at[who])
    if not game.profile(who).has_room(game.state.board, mode, square):
        raise Refused("blocked", f"{square} is solid, or too tight for {who}.", square)
    if others := occupants(game, who, square):
        raise Refused("occupied", f"{others[0]} is at {square}.", square)
    return square


def reveal_on_contact(draft: Draft, who: str, others: list[str]) -> None:
    """Running into a hidden creature reveals it."""
    unseen = draft.profile(who).unseen
    for other in others:
        if other in unseen:
            draft.emit(Revealed(other, draft.state.at[other]))


@contextmanager
def if_there_is_room(draft: Draft) -> Iterator[None]:
    """What would leave a creature no room anywhere does not happen, so that the turn can still pass."""
    saved = draft.save()
    try:
        yield
    except Refused as refusal:
        if refusal.code != "occupied":
            raise
        draft.rewind(*saved)


def nearest_room(draft: Draft, who: str, at: Square) -> Square:
    """As `nearest_free`, but a flier stays in the air if it can fly to a free square beside that one."""
    flies = draft.state.status[who].mode == "fly"
    exits = sorted(draft.steps(who).exits(at), key=lambda edge: edge[1]) if flies else ()
    beside = next((there for there, _, _ in exits if is_free(draft, who, there)), None)
    if (free := beside or nearest_free(draft, who, at)) is None:
        raise Refused("occupied", f"There is no free square for {who}.", at)
    return free


def nearest_free(draft: Draft, who: str, start: Square) -> Square | None:
    """The free floor square nearest to a column, ties by y and then x, without passing a wall if possible."""
    size, board = draft.profile(who).size, draft.state.board
    if board.levels:  # Beside a hole, the floor that it fell through would seem as near as the one below.
        start = board.beneath(start, size)
    # It goes as it is, if it can; or else by any opening; or else through anything.
    for width in dict.fromkeys((size if board.fits(start, size) else 1, 1, None)):
        for square in _spreading(draft, size, start, width):
            if board.fits(square, size) and not occupants(draft, who, square, known=True):
                if not (hidden := occupants(draft, who, square)):
                    return square
                reveal_on_contact(draft, who, hidden)
    return None


def _spreading(game: Context, size: int, start: Square, width: int | None) -> Iterator[Square]:
    board, height = game.state.board, start[2]
    origin = board.beneath(start, size)
    queue, seen = [(0, start[1], start[0])], {start[:2]}
    while queue:
        game.work(8 * size**2 + len(game.state.at) // 8)
        _, y, x = heappop(queue)
        yield board.beneath((x, y, start[2]), size)
        for i, j in (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1):
            if (i, j) in seen or not (0 <= i < board.width and 0 <= j < board.height):
                continue
            if width is None or (
                board.fits((i, j, height), width)
                and board.passable((x, y, height), (i, j, height), width, False)
            ):
                seen.add((i, j))
                floor = board.beneath((i, j, start[2]), size)
                heappush(queue, (sum(d * d for d in offset(origin, floor)), j, i))
