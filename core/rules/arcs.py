"""The line of a jump or a teleport: what it must clear, and its price."""

from collections.abc import Iterator
from itertools import islice, pairwise, product
from typing import NamedTuple

from ...events.creatures import OpenMove
from ...events.values import Square
from ..draft import Draft
from ..errors import Refused
from ..space.geometry import corners, offset, ray
from .crowd import known_occupants
from .stepping import Edge

LEAPING = frozenset({"jump", "teleport"})
"""The modes that skip what lies between."""


class Arc(NamedTuple):
    ticks: int
    rise: int = 0
    """The squares from the take-off up to the highest ground that it clears."""
    obstructed: bool = False
    """It passes over a creature, or over ground higher than both of its ends."""


def arc(draft: Draft, who: str, mode: str, here: Square, there: Square) -> Arc | Refused:
    board, metric, size = draft.state.board, draft.book.metric, draft.profile(who).size
    if here == there:
        return Refused("invalid", f"{who} is already at {there}.", there)
    if not board.fits(there, size):
        return Refused("blocked", f"{there} is solid, or too tight for {who}.", there)
    if mode in LEAPING and there[2] != board.floor(there[0], there[1], size):
        return Refused("no_footing", f"There is no floor for {who} at {there}.", there)
    ticks = metric.span(offset(here, there))
    if mode != "teleport":
        return _over(draft, who, here, there, ticks)
    return out_of_sight(draft, who, here, there) or Arc(ticks)


def out_of_sight(draft: Draft, who: str, here: Square, there: Square) -> Refused | None:
    """A large creature sees a square if any of its corners sees where that corner would be."""
    size = draft.profile(who).size
    lines = zip(corners(here, size), corners(there, size), strict=True)
    if any(draft.state.board.clear_line(start, end, sight=True) for start, end in lines):
        return None
    return Refused("out_of_sight", f"{who} cannot see {there}.", there)


def _over(draft: Draft, who: str, here: Square, there: Square, ticks: int) -> Arc | Refused:
    board, size = draft.state.board, draft.profile(who).size
    dx, dy, _ = offset(here, there)
    line = [here, *islice(ray(here, (dx, dy, 0)), max(abs(dx), abs(dy)))]
    ends = max(here[2], there[2])
    top = max([ends, *(board.floor(x, y, size) for x, y, _ in line[1:-1])])
    line = [(x, y, top) for x, y, _ in line]
    for start, end in pairwise(line):
        if not (board.fits(end, size) and board.passable(start, end, size, draft.book.rules.corners)):
            return Refused("blocked", f"A wall or a closed door stops {who}'s jump at {end}.", end)
    crossed = [(square, other) for square in line[1:-1] for other in known_occupants(draft, who, square)]
    for (x, y, _), other in crossed:
        above = x, y, draft.state.at[other][2] + draft.state.creatures[other].size
        if not board.fits(above, size) or known_occupants(draft, who, above):
            return Refused("blocked", f"There is no room above {other} for {who} to jump.", above)
    rise = top - here[2]
    return Arc(max(ticks, rise * draft.book.metric.straight), rise, top > ends or bool(crossed))


def leaps(
    draft: Draft, who: str, mode: str, here: Square, move: OpenMove, goal: Square | None = None
) -> Iterator[Edge]:
    """The leaps that a move might pay for: with a goal, only those that do not overshoot it."""
    board, size = draft.state.board, draft.profile(who).size
    x, y, _ = here
    radius = (move.limit - move.spent) // draft.book.metric.straight
    if goal:
        radius = min(radius, max(abs(goal[0] - x), abs(goal[1] - y)))
    xs = range(max(0, x - radius), min(board.width, x + radius + 1))
    ys = range(max(0, y - radius), min(board.height, y + radius + 1))
    draft.exert(len(xs) * len(ys) * max(len(xs), len(ys)) // 4)
    for j, i in product(ys, xs):
        there = board.square((i, j), size)
        if not known_occupants(draft, who, there) and isinstance(
            found := arc(draft, who, mode, here, there), Arc
        ):
            yield there, found.ticks, ""
