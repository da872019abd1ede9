"""Who threatens a square, and which steps provoke them."""

from itertools import product

from ...events import MovePaused, OpenMove, Plan, ReactionOffered, Sheet, Square
from ..space.bitboard.survey import Work
from ..space.board import Board
from ..space.cache import Cache
from ..space.geometry import around, gap
from .draft import Context, Draft


def _is_near(foe: Sheet, at: Square, square: Square, size: int) -> bool:
    """Whether a body is within the foe's reach, walls aside."""
    low, high = -size - foe.reach, foe.size + foe.reach
    return (
        low < square[0] - at[0] < high and low < square[1] - at[1] < high and low < square[2] - at[2] < high
    )


def threatens(board: Board, foe: Sheet, foe_at: Square, square: Square, size: int, work: Work) -> bool:
    """Whether any square of a body is within the foe's reach, along a clear line."""
    reach = foe.reach
    if not _is_near(foe, foe_at, square, size):
        return False
    if size == foe.size == 1:
        return board.clear_line(foe_at, square)
    # Between large bodies under open sky, the highest line is the clearest.
    (left, top, its_z), (x, y, z) = foe_at, square
    pairs = product(range(its_z, its_z + foe.size)[::-1], range(z, z + size)[::-1])
    heights = [(a, b) for a, b in pairs if abs(a - b) <= reach][: None if board.levels else 1]
    for i, j in product(range(x, x + size), range(y, y + size)):
        xs = range(max(left, i - reach), min(left + foe.size, i + reach + 1))
        for its_x, its_y in product(xs, range(max(top, j - reach), min(top + foe.size, j + reach + 1))):
            work((4 + reach) * len(heights))
            if any(board.clear_line((its_x, its_y, a), (i, j, b)) for a, b in heights):
                return True
    return False


class _Threatened(Cache[Square, list[Square]]):
    """The squares threatened from each place, on one board, by creatures of one size and reach."""

    def __init__(self, *_: object) -> None:
        super().__init__()


def threatened_by(game: Context, foe: Sheet) -> list[Square]:
    """The open squares that a creature threatens."""
    board, at = game.state.board, game.state.at[foe.id]
    known = board.derived[_Threatened, (foe.size, foe.reach)]
    if (squares := known.get(at)) is None:
        near = (
            s
            for s in around(at, foe.size, margin=foe.reach)
            if board.fits(s) and any(gap(at, foe.size, s, 1))
        )
        squares = [square for square in near if threatens(board, foe, at, square, 1, game.cached_work)]
        known.keep(at, squares, 100 + 70 * len(squares))
    return squares


def why_no_reaction(game: Context, who: str, move: OpenMove | None, foe: Sheet) -> str | None:
    """Why a foe gets no reaction to a mover, wherever it steps."""
    state = game.state
    status = state.status[who]
    if foe.hidden or state.creatures[who].hidden:
        return "hidden"  # A reaction to it, or from it, would give the secret away.
    if state.exploring:
        return "exploring"
    if not foe.can_react:
        return "cannot_react"
    if not game.book.shields.isdisjoint(status.taken):
        return "shielded"
    if move and foe.id == move.target:
        return "charge_target"
    if foe.id in status.passages:
        return "passage"
    return None if state.status[foe.id].pools["reactions"] > 0 else "no_reaction_left"


def able_to_react(game: Context, who: str, move: OpenMove | None, steps: int) -> list[Sheet]:
    """The foes who could react to a path of so many steps."""
    profile, at = game.profile(who), game.state.at
    x, y, _ = at[who]
    span = steps + profile.size + profile.foe_reach
    return [
        foe
        for foe in profile.foes
        if -span <= (there := at[foe.id])[0] - x <= span and -span <= there[1] - y <= span
        if not why_no_reaction(game, who, move, foe)
    ]


def in_reach(game: Context, who: str, target: str) -> bool:
    state, mine, size = game.state, game.profile(who), game.profile(target).size
    return target not in mine.elsewhere and threatens(
        state.board, mine.sheet, state.at[who], state.at[target], size, game.work
    )


def threatening(game: Context, foes: list[Sheet], size: int, square: Square) -> list[Sheet]:
    """Those of the foes that threaten a body."""
    board, at = game.state.board, game.state.at
    near = [foe for foe in foes if _is_near(foe, at[foe.id], square, size)]
    game.work(len(foes) // 2 + sum(2 + foe.reach // 4 for foe in near))
    return [foe for foe in near if threatens(board, foe, at[foe.id], square, size, game.work)]


def provoked(game: Context, foes: list[Sheet], size: int, here: Square, there: Square) -> list[str]:
    """Those of the foes that a step provokes."""
    foes = threatening(game, foes, size, here)
    staying = (
        threatening(game, foes, size, there) if foes and game.book.rules.provoke != "leave_square" else []
    )
    return [foe.id for foe in foes if foe not in staying]


def pause(draft: Draft, who: str, plan: Plan, reactors: list[str]) -> None:
    draft.emit(MovePaused(who, draft.state.last_command, plan))
    for reactor in sorted(reactors, key=draft.state.order.index):
        draft.emit(ReactionOffered(reactor, who))
