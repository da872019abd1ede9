"""Who threatens a square, and which steps provoke them."""

from collections.abc import Collection
from itertools import pairwise, product

from msgspec.structs import replace

from ...events import MoveAdjusted, MovePaused, OpenMove, Plan, ReactionOffered, Revealed, Sheet, Square
from ..space.bitboard.survey import Work
from ..space.board import Board
from ..space.cache import Cache
from ..space.geometry import around, gap, line
from .draft import Context, Draft
from .modes import used_up
from .opening import is_untouched
from .profile import Profile


def _is_near(foe: Sheet, at: Square, square: Square, size: int) -> bool:
    """Whether a body is within the foe's reach, walls aside."""
    low, high = -size - foe.reach, foe.size + foe.reach
    return (
        low < square[0] - at[0] < high and low < square[1] - at[1] < high and low < square[2] - at[2] < high
    )


class _Lines(Cache[tuple[Square, Square], bool]):
    """Whether each line is clear. While a player picks a path, the same few come up again and again."""

    def __init__(self, board: Board, _: None) -> None:
        self._board = board

    def __missing__(self, ends: tuple[Square, Square]) -> bool:
        return self.keep(ends, self._board.clear_line(*ends), 300)


def threatens(game: Context, foe: Sheet, foe_at: Square, square: Square, size: int, work: Work) -> bool:
    """Whether any square of a body is within the foe's reach, along a clear line."""
    return _is_near(foe, foe_at, square, size) and _has_line(game, foe, foe_at, square, size, work)


def _has_line(game: Context, foe: Sheet, foe_at: Square, square: Square, size: int, work: Work) -> bool:
    board, metric, reach = game.state.board, game.book.metric, foe.reach
    measured = reach > 2 and game.book.rules.measured_reach
    if measured and metric.span(gap(foe_at, foe.size, square, size)) > metric.limit(reach * metric.square):
        return False
    if size == foe.size == 1:
        return board.derived[_Lines, None][foe_at, square]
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


class _Threatened(Cache[Square, tuple[Square, ...]]):
    """The squares threatened from each place, on one board, by creatures of one size and reach."""

    def __init__(self, *_: object) -> None:
        super().__init__()


def threatened_by(game: Context, foe: Sheet) -> tuple[Square, ...]:
    """The open squares that a creature threatens."""
    board, at = game.state.board, game.state.at[foe.id]
    known = board.derived[
        _Threatened, (foe.size, foe.reach, game.book.rules.measured_reach and game.book.metric)
    ]
    if (squares := known.get(at)) is None:
        own = set(around(at, foe.size))
        near = (s for s in around(at, foe.size, margin=foe.reach) if s not in own and board.fits(s))
        squares = tuple(square for square in near if threatens(game, foe, at, square, 1, game.cached_work))
        known.keep(at, squares, 100 + 70 * len(squares))
    return squares


def why_no_reaction(
    game: Context, who: str, move: OpenMove | None, foe: Sheet, ambush: bool = False
) -> str | None:
    """Why a foe gets no reaction to a mover, wherever it steps.

    To be asked would give a hidden foe away, so it reacts only in a real move, and on a standing order.
    """
    state = game.state
    status = state.status[who]
    if state.creatures[who].hidden or (
        foe.hidden and not (ambush and state.standing_orders.get(foe.id) == "take")
    ):
        return "hidden"
    if state.exploring:
        return "exploring"
    if not foe.can_react:
        return "cannot_react"
    readied = move and game.book.actions[move.action].readied_by  # What shielded it was on another turn.
    if not (game.book.shields.isdisjoint(status.taken) or readied):
        return "shielded"
    if move and foe.id == move.target:
        return "charge_target"
    if move and foe.id in move.asked:
        return "already_asked"
    if (link := state.links.get(foe.id)) and link.to == who and game.book.rules.provoke != "leave_square":
        return "still_in_reach"  # It comes along.
    if foe.id in status.passages:
        return "passage"
    return None if state.status[foe.id].pools["reactions"] > 0 else "no_reaction_left"


def able_to_react(
    game: Context, who: str, move: OpenMove | None, steps: int, ambush: bool = False
) -> list[Sheet]:
    """The foes who could react to a path of so many steps."""
    x, y, _ = game.state.at[who]
    near = _foes_around(game, game.profile(who), (x - steps, x + steps), (y - steps, y + steps))
    return [foe for foe in near if not why_no_reaction(game, who, move, foe, ambush)]


def _foes_around(game: Context, mover: Profile, xs: Collection[int], ys: Collection[int]) -> list[Sheet]:
    """Those that might reach into the rectangle around some columns."""
    at, margin = game.state.at, mover.size + mover.foe_reach - 1
    left, right, top, bottom = min(xs) - margin, max(xs) + margin, min(ys) - margin, max(ys) + margin
    return [foe for foe in mover.foes if left < (its := at[foe.id])[0] < right and top < its[1] < bottom]


def in_reach(game: Context, who: str, target: str) -> bool:
    state, mine, size = game.state, game.profile(who), game.profile(target).size
    return target not in mine.elsewhere and threatens(
        game, mine.sheet, state.at[who], state.at[target], size, game.work
    )


def foes_along(game: Context, mover: Profile, squares: Collection[Square]) -> dict[Square, list[Sheet]]:
    """For each square of a real move, the foes who could react there, walls and altitudes aside."""
    (xs, ys, _), state = zip(*squares, strict=True), game.state
    near: dict[Square, list[Sheet]] = {}
    for foe in _foes_around(game, mover, xs, ys):
        game.work(len(squares) // 8)
        (x, y, _), before, after = state.at[foe.id], mover.size + foe.reach, foe.size + foe.reach
        left, right, top, bottom = x - before, x + after, y - before, y + after
        beside = [square for square in squares if left < square[0] < right and top < square[1] < bottom]
        if beside and not why_no_reaction(game, mover.id, state.moves[mover.id], foe, ambush=True):
            for square in beside:
                near.setdefault(square, []).append(foe)
    return near


def threatening(game: Context, foes: list[Sheet], size: int, square: Square) -> list[Sheet]:
    """Those of the foes that threaten a body."""
    at, found = game.state.at, []
    game.work(len(foes) // 2)
    for foe in foes:
        if _is_near(foe, at[foe.id], square, size):
            game.work(2 + foe.reach // 4)
            if _has_line(game, foe, at[foe.id], square, size, game.work):
                found.append(foe)
    return found


def provoked(game: Context, foes: list[Sheet], size: int, here: Square, there: Square) -> list[str]:
    """Those of the foes that a step provokes by leaving a square."""
    foes = threatening(game, foes, size, here) if game.book.rules.provoke != "never" else []
    staying = (
        threatening(game, foes, size, there) if foes and game.book.rules.provoke != "leave_square" else []
    )
    return [foe.id for foe in foes if foe not in staying]


def provoked_by_jump(game: Context, foes: list[Sheet], size: int, here: Square, there: Square) -> list[str]:
    squares = line(here, there) if foes and game.book.rules.provoke_along_jumps else [there]
    found = (foe for step in pairwise((here, *squares)) for foe in provoked(game, foes, size, *step))
    return list(dict.fromkeys(found))


def provoked_on_entering(
    game: Context, foes: list[Sheet], size: int, here: Square, there: Square
) -> list[str]:
    """Those of the foes that a step provokes by coming into their reach."""
    foes = threatening(game, foes, size, there) if game.book.rules.provoke_entering else []
    already = threatening(game, foes, size, here) if foes else []
    return [foe.id for foe in foes if foe not in already]


def ask(draft: Draft, who: str, reactors: list[str]) -> list[str]:
    """The foes in the order that they are asked. In some books, that is their one chance in the move."""
    if draft.book.rules.provoke_once:
        move = draft.state.moves[who]
        draft.emit(MoveAdjusted(who, replace(move, asked=(*move.asked, *reactors)), 0, "provoked"))
    return sorted(reactors, key=draft.state.order.index)


def pause(draft: Draft, who: str, plan: Plan, reactors: list[str], entered: bool = False) -> None:
    state, reactors = draft.state, ask(draft, who, reactors)
    draft.emit(MovePaused(who, state.last_command, plan, entered))
    for reactor in reactors:
        if state.creatures[reactor].hidden:
            draft.emit(Revealed(reactor, state.at[reactor]))
        draft.emit(ReactionOffered(reactor, who))


def provoke_in_place(draft: Draft, who: str) -> bool:
    """Pause an open move for every foe that threatens the mover's square. Returns whether there is any."""
    foes = able_to_react(draft, who, draft.state.moves[who], 0, ambush=True)
    if reactors := [foe.id for foe in threatening(draft, foes, draft.profile(who).size, draft.state.at[who])]:
        pause(draft, who, (), reactors)
    return bool(reactors)


def provoke_if_unmoved(draft: Draft, who: str, move: OpenMove) -> bool:
    """Pause a move that ends where it began, if that provokes anyone. It closes once they have answered."""
    is_over = move.spent > draft.state.status[who].carry or not draft.left(move)  # It has moved, or provoked.
    if is_over or move.safe_until >= 0 or is_untouched(draft, who):
        return False
    saved = draft.save()
    draft.emit(MoveAdjusted(who, used_up(draft, move), -draft.left(move), "stop"))
    if not (paused := provoke_in_place(draft, who)):
        draft.rewind(*saved)
    return paused
