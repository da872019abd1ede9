"""Leaps: jumps, and teleports that a move pays for. What one must clear, and its price."""

from collections.abc import Iterator
from itertools import islice, pairwise, product
from typing import NamedTuple

from ...events import Jumped, Place, Square, Teleported
from ..errors import Refused
from ..space.geometry import corners, offset, ray, tidy
from ..space.step import Edge
from .draft import Context
from .modes import too_far
from .occupancy import occupants
from .steps import off_course, on_course

LEAPING_MODES = frozenset({"jump", "teleport"})
"""The modes that skip what lies between."""
VAULT = "vault"
"""In a path, marks a jump by muscle, as against one by a Jump speed."""


class Arc(NamedTuple):
    ticks: int
    rise: int = 0
    """The squares from the take-off up to the highest ground that it clears."""
    obstructed: bool = False
    """It passes over a creature, or over ground higher than both of its ends."""


def arc(game: Context, who: str, mode: str, here: Square, there: Square) -> Arc | Refused:
    board, metric, size = game.state.board, game.book.metric, game.profile(who).size
    if here == there:
        return Refused("invalid", f"{who} is already at {there}.", there)
    if not board.fits(there, size):
        return Refused("blocked", f"{there} is solid, or too tight for {who}.", there)
    if mode in LEAPING_MODES and there[2] != board.floor(there[0], there[1], size):
        return Refused("no_footing", f"There is no floor for {who} at {there}.", there)
    ticks = metric.span(offset(here, there))
    if mode != "teleport":
        return _over(game, who, here, there, ticks)
    return out_of_sight(game, who, here, there) or Arc(ticks)


def out_of_sight(game: Context, who: str, here: Square, there: Square) -> Refused | None:
    """A large creature sees a square if any of its corners sees where that corner would be."""
    size = game.profile(who).size
    lines = zip(corners(here, size), corners(there, size), strict=True)
    if any(game.state.board.clear_line(start, end, sight=True) for start, end in lines):
        return None
    return Refused("out_of_sight", f"{who} cannot see {there}.", there)


def _over(game: Context, who: str, here: Square, there: Square, ticks: int) -> Arc | Refused:
    board, size = game.state.board, game.profile(who).size
    dx, dy, _ = offset(here, there)
    line = [here, *islice(ray(here, (dx, dy, 0)), max(abs(dx), abs(dy)))]
    ends = max(here[2], there[2])
    top = max([ends, *(board.floor(x, y, size) for x, y, _ in line[1:-1])])
    line = [(x, y, top) for x, y, _ in line]
    for start, end in pairwise(line):
        if not (board.fits(end, size) and board.passable(start, end, size, game.book.rules.corners)):
            return Refused("blocked", f"A wall or a closed door stops {who}'s jump at {end}.", end)
    crossed = [(square, other) for square in line[1:-1] for other in occupants(game, who, square, known=True)]
    for (x, y, _), other in crossed:
        above = x, y, game.state.at[other][2] + game.state.creatures[other].size
        if not board.fits(above, size) or occupants(game, who, above, known=True):
            return Refused("blocked", f"There is no room above {other} for {who} to jump.", above)
    rise = top - here[2]
    return Arc(max(ticks, rise * game.book.metric.straight), rise, top > ends or bool(crossed))


def leaps(
    game: Context, who: str, mode: str, here: Square, ticks: int, goal: Square | None = None
) -> Iterator[Edge]:
    """The leaps that so many ticks might pay for: with a goal, only those that do not overshoot it."""
    board, size = game.state.board, game.profile(who).size
    x, y, _ = here
    radius = ticks // game.book.metric.straight
    if goal:
        radius = min(radius, max(abs(goal[0] - x), abs(goal[1] - y)))
    xs = range(max(0, x - radius), min(board.width, x + radius + 1))
    ys = range(max(0, y - radius), min(board.height, y + radius + 1))
    game.work(len(xs) * len(ys) * max(len(xs), len(ys)) // 4)
    for j, i in product(ys, xs):
        there = board.square((i, j), size)
        if not occupants(game, who, there, known=True) and isinstance(
            found := arc(game, who, mode, here, there), Arc
        ):
            yield there, found.ticks, ""


def price_leap(game: Context, who: str, place: Place) -> tuple[Jumped | Teleported, Arc]:
    """Check a leap by the present mode, if that is one that leaps, or else by muscle."""
    state, size = game.state, game.profile(who).size
    move, status, here = state.moves[who], state.status[who], state.at[who]
    there = state.board.square(place, size)
    if others := occupants(game, who, there, known=True):
        raise Refused("occupied", f"{others[0]} is at {there}.", there)
    by_muscle = status.mode not in LEAPING_MODES
    if by_muscle and there[:2] != here[:2] and state.board.fits(there, size):
        there = there[0], there[1], max(there[2], here[2])  # The way down is a fall.
    if isinstance(found := arc(game, who, status.mode, here, there), Refused):
        raise found
    if not on_course(move, here, there):
        raise off_course(who, move, here, there)
    ticks = found.ticks
    if by_muscle:
        _check_strength(game, who, there, found)
        ticks *= game.book.rules.postures[status.posture]
    needed = game.book.metric.between(move.spent, move.spent + ticks)
    if move.spent + ticks > move.limit:
        raise too_far(game, who, move, there, needed)
    if status.mode == "teleport":
        return Teleported(who, there, ticks, needed), found
    return Jumped(who, (there,), (ticks,), needed), found


def _check_strength(game: Context, who: str, there: Square, found: Arc) -> None:
    state, book, profile = game.state, game.book, game.profile(who)
    here, square, unit = state.at[who], book.rules.square, book.rules.unit
    best = book.spring(profile.stats, state.moves[who].paces * square)
    if best is None:
        raise Refused(
            "mode_unavailable", f"{who} has no speed to jump, and {book.title} gives it no other way."
        )
    if not (state.board.supports(here, profile.size) and state.board.fits(here, profile.size)):
        raise Refused("no_footing", f"{who} has nothing to jump from at {here}.", here)
    dx, dy, dz = offset(here, there)
    onto_ledge = dz == found.rise and state.board.supports(there, profile.size)
    for way, needed, most in (
        ("long", book.metric.distance(book.metric.span((dx, dy, 0))), best.long),
        ("high", found.rise * square, tidy(best.high + best.reach * onto_ledge)),
    ):
        if needed > most:
            message = f"That jump is {needed} {unit} {way}, and {who} can manage {most} {unit} from here."
            raise Refused("too_far", message, there, needed, most)
