"""The plain search, which follows every rule of a move: for routes, reach and the way out of a square."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

from msgspec.structs import replace

from ...events import limits
from ...events.creatures import OpenMove, Sheet
from ...events.values import Plan, Square
from ..draft import Draft
from ..errors import Refused
from ..space.geometry import around
from .arcs import LEAPING, leaps
from .budget import after_switch, on_course
from .crowd import may_pass
from .exits import Exit, Exits, exits_of, number, square_of
from .sliding import carried
from .stepping import SLIPPERY, has_room, holds
from .threats import provoked, threatening, watchers

Trail = tuple["Trail", int | str] | None
"""A way so far, from its last step or switch backwards."""

UNBOUNDED = 1 << 60
ANY_BUDGET = 10**9
_BLOCK = 8


class _Layer(NamedTuple):
    """The search in one mode."""

    move: OpenMove
    exits: Exits
    best: dict[int, int]
    """The fewest ticks to each square so far."""
    trails: dict[int, Trail]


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
    """Each free square where the move could end, with the ticks then spent and the way, cheapest first.

    With a `goal`, that square alone. It goes by each square's `number`, which is quicker to add and hash.
    """
    profile, board = draft.profile(who), draft.state.board
    taken, closed = overlay(draft, who, limits.MAP_SIDE)
    draft.exert(len(taken) // 8)
    foes = watchers(draft, who, move, limits.MAP_SIDE) if safe else []
    watching = _watching(draft, foes, profile.size)
    estimate = _estimator(draft, goal) if goal else lambda _: 0
    # Only there do earlier tolls change a later grant, which matters only to a move with a budget.
    by_tolls = draft.book.rules.switch == "example" and move.flat < ANY_BUDGET
    barred, layers = dict.fromkeys(map(number, closed), -1), dict[tuple[str, int, int], _Layer]()
    low, high = (z << 24 for z in altitudes(draft, who, goal, safe)) if goal else (-UNBOUNDED, UNBOUNDED)
    queue: list[tuple[int, int, int, int, tuple[str, int, int]]] = []
    order, regrants = count(), dict[tuple[str, int, tuple[str, int, int]], OpenMove | Refused]()

    def enter(mode: str, move: OpenMove, at: int, trail: Trail) -> None:
        key = mode, move.tolls * by_tolls, move.limit
        if key not in layers:
            layers[key] = _Layer(move, exits_of(draft.ground(who, mode)), barred.copy(), {})
        if not 0 <= layers[key].best.get(at, UNBOUNDED) <= move.spent:
            layers[key].best[at], layers[key].trails[at] = move.spent, trail
            heappush(queue, (move.spent + estimate(at), -move.spent, next(order), at, key))

    enter(draft.state.status[who].mode, move, number(start), None)
    plain, compile = not (move.track or (board.slick and draft.book.rules.slides)), draft.compile
    while queue:
        _, back, _, at, key = heappop(queue)
        (move, exits, best, trails), mode, spent, limit = layers[key], key[0], -back, key[2]
        if spent > best[at]:
            continue
        here, trail = square_of(at), trails[at]
        if (goal is None or goal == here) and here not in taken:
            yield here, spent, trail
        edges: Sequence[Exit] = ()
        if mode not in LEAPING:
            edges = exits.at(here, compile)
        elif here == start:  # A way has one leap at most, and begins with it.
            found = leaps(draft, who, mode, here, replace(move, spent=spent), goal)
            edges = [(number(there) - at, price, cause) for there, price, cause in found]
        draft.exert(1 + len(edges) // 12)
        near = foes and (near := watching(here)) and threatening(draft, near, profile.size, here)
        for by, price, cause in edges:
            total, end, way = spent + price, at + by, trail
            if not plain:
                there = square_of(end)
                if there in closed or (move.track and not on_course(move, here, there)):
                    continue
                if cause == SLIPPERY:
                    draft.exert(2)
                    if (to := carried(draft, who, draft.ground(who, mode), here, there)) != there:
                        way, end = (trail, end), number(to)
            if total >= best.get(end, UNBOUNDED) or total > limit or not low <= end < high:
                continue
            exposed = near and total > move.safe_until and mode != "teleport"
            if exposed and provoked(draft, near, profile.size, here, square_of(at + by)):
                continue
            best[end], trails[end] = total, (way, end)
            heappush(queue, (total + estimate(end), -total, next(order), end, key))
        for other in profile.usable if switching else ():
            if (
                other != mode
                and holds(board, other, here, profile.size)
                and has_room(board, other, here, profile.size)
            ):
                draft.exert(1 + profile.size**2 // 2)
                if (other, spent, key) not in regrants:
                    regrants[other, spent, key] = after_switch(draft, who, replace(move, spent=spent), other)
                if isinstance(after := regrants[other, spent, key], OpenMove):
                    enter(other, after, at, (trail, other))


def altitudes(draft: Draft, who: str, goal: Square, safe: bool) -> tuple[int, int]:
    """The lowest altitude that a cheapest way may need, and one past the highest.

    Beyond everything that could be in the way, each layer is like the next, so going further gains nothing.
    """
    state, size = draft.state, draft.profile(who).size
    levels = [goal[2], state.board.lowest - size, state.board.highest + 1]
    for other, (_, _, z) in state.at.items():
        margin = state.creatures[other].reach * safe
        levels += (z - size - margin, z + state.creatures[other].size + margin)
    return min(levels), min(max(levels), state.board.ceiling) + 1


def _watching(draft: Draft, foes: list[Sheet], size: int) -> Callable[[Square], list[Sheet]]:
    """The foes that are near enough to threaten a square, looked up by blocks of the map."""
    blocks = defaultdict[tuple[int, ...], list[Sheet]](list)
    for foe in foes:
        spans = ((n - size - foe.reach, n + foe.size + foe.reach) for n in draft.state.at[foe.id])
        for block in product(*(range(low // _BLOCK, high // _BLOCK + 1) for low, high in spans)):
            blocks[block].append(foe)
    return lambda at: blocks.get((at[0] // _BLOCK, at[1] // _BLOCK, at[2] // _BLOCK), [])


def _estimator(draft: Draft, goal: Square) -> Callable[[int], int]:
    """The fewest ticks that the rest of a way could take."""
    straight, diagonal = draft.book.metric.straight, draft.book.metric.diagonal
    goal_x, goal_y, goal_z = goal
    stride = 2 if draft.book.rules.slides and draft.state.board.slick else 1

    def estimate(at: int) -> int:
        x, y, z = square_of(at)
        dx, dy = abs(x - goal_x), abs(y - goal_y)
        level = (
            dx * straight + dy * (diagonal - straight)
            if dx > dy
            else dy * straight + dx * (diagonal - straight)
        )
        return max(level, (goal_z - z) * straight) // stride  # A descent may be free.

    return estimate


def has_way_out(draft: Draft, who: str, move: OpenMove, start: Square) -> bool:
    """Without a switch is tried first, since one into a mode that leaps has very many ways on."""
    return any(explore(draft, who, move, start)) or any(explore(draft, who, move, start, switching=True))


def cheapest(
    draft: Draft, who: str, move: OpenMove, goal: Square, *, switching: bool, safe: bool
) -> tuple[Plan, int] | None:
    """The cheapest way that the move can pay for, and the ticks then spent."""
    found = explore(draft, who, move, draft.state.at[who], switching=switching, safe=safe, goal=goal)
    for _, spent, trail in found:
        plan: list[Square | str] = []
        while trail:
            trail, last = trail
            plan.append(last if isinstance(last, str) else square_of(last))
        return tuple(reversed(plan)), spent
    return None


def depends_on_path(draft: Draft, who: str, move: OpenMove) -> bool:
    """Whether only `explore` can tell where a move leads, because its steps are not all plain ones."""
    state = draft.state
    return bool(
        move.track or (state.board.slick and draft.book.rules.slides) or state.status[who].mode in LEAPING
    )
