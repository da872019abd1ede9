"""The plain search, which follows every rule of a move: for routes, reach and the way out of a square."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from msgspec.structs import replace

from ...events import limits
from ...events.creatures import OpenMove, Sheet
from ...events.values import Plan, Square
from ..draft import Draft
from ..space.geometry import around, gap, offset
from .arcs import LEAPING, leaps
from .budget import on_course, switches
from .crowd import may_pass
from .exits import Exit, exits_of
from .sliding import carried
from .stepping import SLIPPERY
from .threats import provoked, threatens, watchers

Trail = tuple["Trail", Square | str] | None
"""A way so far, from its last step or switch backwards."""

UNBOUNDED = 1 << 60
ANY_BUDGET = 10**9


def overlay(draft: Draft, who: str, radius: int) -> tuple[set[Square], set[Square]]:
    """Where the mover would overlap a creature that it knows of; and of those, where it may not pass."""
    state, profile = draft.state, draft.profile(who)
    x, y, _ = state.at[who]
    radius += limits.CREATURE_SIZE
    taken: set[Square] = set()
    closed: set[Square] = set()
    for other, at in state.at.items():
        if (
            abs(at[0] - x) <= radius
            and abs(at[1] - y) <= radius
            and other != who
            and other not in profile.unseen
        ):
            size = state.creatures[other].size
            squares = [at] if size == profile.size == 1 else list(around(at, size, profile.size))
            taken.update(squares)
            if not may_pass(draft, who, other):
                closed.update(squares)
    return taken, closed


def explore(
    draft: Draft,
    who: str,
    move: OpenMove,
    start: Square,
    *,
    switching: bool = False,
    safe: bool = False,
    goal: Square | None = None,
) -> Iterator[tuple[Square, int, Trail]]:
    """Each free square where the move could end, with the ticks then spent and the way, cheapest first."""
    profile = draft.profile(who)
    taken, closed = overlay(draft, who, limits.MAP_SIDE)
    foes = watchers(draft, who, move, limits.MAP_SIDE) if safe else []
    estimate = goal and _estimator(draft, goal)
    # Only there do earlier tolls change a later grant, which matters only to a move with a budget.
    by_tolls = draft.book.rules.switch == "example" and move.flat < ANY_BUDGET
    mode: str = draft.state.status[who].mode
    layers = {(mode, move.tolls * by_tolls): {start: move.spent}}
    order = count()
    queue: list[tuple[int, int, int, Square, str, OpenMove, Trail]] = [
        (0, -move.spent, 0, start, mode, move, None)
    ]
    grounds = {to: draft.ground(who, to) for to in (mode, *profile.usable)}
    exits = {to: exits_of(ground) for to, ground in grounds.items()}
    weight = 1 + switching + len(foes) // 16
    while queue:
        draft.exert(weight)
        _, back, _, here, mode, move, trail = heappop(queue)
        spent, best = -back, layers[mode, move.tolls * by_tolls]
        if spent > best[here]:
            continue
        if here not in taken:
            yield here, spent, trail
        edges: Iterable[Exit] = ()
        if mode not in LEAPING:
            edges = exits[mode].at(here)
        elif here == start:  # A way has one leap at most, and begins with it.
            found = leaps(draft, who, mode, here, replace(move, spent=spent), goal)
            edges = [(offset(here, there), price, cause) for there, price, cause in found]
        x, y, z = here
        near = _threatening(draft, foes, profile.size, here) if foes else foes
        for (dx, dy, dz), price, cause in edges:
            total, there = spent + price, (x + dx, y + dy, z + dz)
            end = carried(draft, who, grounds[mode], here, there) if cause == SLIPPERY else there
            if total > move.limit or total >= best.get(end, UNBOUNDED) or there in closed:
                continue
            if move.track and not on_course(move, here, there):
                continue
            exposed = near and total > move.safe_until and mode != "teleport"
            if exposed and provoked(draft, near, profile.size, here, there):
                continue
            best[end] = total
            rank = total + estimate(end) if estimate else total
            way = (trail, there) if end == there else ((trail, there), end)
            heappush(queue, (rank, -total, next(order), end, mode, move, way))
        for to, after in switches(draft, who, replace(move, spent=spent), mode, here) if switching else ():
            best = layers.setdefault((to, after.tolls * by_tolls), {})
            if after.spent < best.get(here, UNBOUNDED):
                best[here] = after.spent
                rank = after.spent + estimate(here) if estimate else after.spent
                heappush(queue, (rank, -after.spent, next(order), here, to, after, (trail, to)))


def _threatening(draft: Draft, foes: list[Sheet], size: int, here: Square) -> list[Sheet]:
    """Only those who threaten a square can be provoked by any step from it."""
    board, at = draft.state.board, draft.state.at
    near = [foe for foe in foes if max(gap(at[foe.id], foe.size, here, size)) <= foe.reach]
    draft.exert(sum((size * foe.size) ** 2 * foe.reach for foe in near) // 8)
    return [foe for foe in near if threatens(board, foe, at[foe.id], here, size)]


def _estimator(draft: Draft, goal: Square) -> Callable[[Square], int]:
    """The fewest ticks that the rest of a way could take."""
    straight, diagonal = draft.book.metric.straight, draft.book.metric.diagonal
    goal_x, goal_y, goal_z = goal
    stride = 2 if draft.book.rules.slides and draft.state.board.slick else 1

    def estimate(square: Square) -> int:
        dx, dy = abs(square[0] - goal_x), abs(square[1] - goal_y)
        level = (
            dx * straight + dy * (diagonal - straight)
            if dx > dy
            else dy * straight + dx * (diagonal - straight)
        )
        return max(level, (goal_z - square[2]) * straight) // stride  # A descent may be free.

    return estimate


def has_way_out(draft: Draft, who: str, move: OpenMove, start: Square) -> bool:
    """Without a switch is tried first, since one into a mode that leaps has very many ways on."""
    return any(explore(draft, who, move, start)) or any(explore(draft, who, move, start, switching=True))


def cheapest(
    draft: Draft, who: str, move: OpenMove, goal: Square, *, switching: bool, safe: bool
) -> tuple[Plan, int] | None:
    """The cheapest way that the move can pay for, and the ticks then spent."""
    found = explore(draft, who, move, draft.state.at[who], switching=switching, safe=safe, goal=goal)
    for square, spent, trail in found:
        if square == goal:
            plan: list[Square | str] = []
            while trail:
                trail, last = trail
                plan.append(last)
            return tuple(reversed(plan)), spent
    return None


def depends_on_path(draft: Draft, who: str, move: OpenMove) -> bool:
    """Whether only `explore` can tell where a move leads, because its steps are not all plain ones."""
    state = draft.state
    return bool(
        move.track or (state.board.slick and draft.book.rules.slides) or state.status[who].mode in LEAPING
    )
