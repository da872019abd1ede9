"""Reach and cheapest ways: by the fast search where prices do not depend on the path, else the plain one."""

from collections.abc import Mapping
from functools import reduce
from operator import or_

from ...events import limits
from ...events.creatures import OpenMove
from ...events.values import Number, Plan, Square
from ..draft import Draft
from ..space.geometry import offset
from ..space.wavefront import MAX_FRONTS, Reach
from .relaying import reach_with_switches
from .sweeping import box_around
from .threats import watchers
from .wayfinding import altitudes, cheapest, depends_on_path, explore, overlay

_TICKS = 50_000
_WORK = 1_000_000_000
"""The most bits × ticks of one flood, which bounds its time and its memory."""


def reach(draft: Draft, who: str, move: OpenMove, *, switching: bool, safe: bool) -> Mapping[Square, Number]:
    """Each other square where a move could end, and its cost."""
    metric, start, spent = draft.book.metric, draft.state.at[who], move.spent

    budget = move.limit - spent
    safe = safe and bool(watchers(draft, who, move, limits.MAP_SIDE if switching else 2 * budget))
    plain = safe or depends_on_path(draft, who, move)
    if switching and not plain and (found := reach_with_switches(draft, who, move)) is not None:
        return found
    if 0 <= budget < MAX_FRONTS and not (switching or plain):
        radius = budget // metric.straight
        box = box_around(draft.ground(who), start, radius, budget, draft.compile)
        if box is not None and (first := box.bit(start) & box.sources):
            taken, closed = overlay(draft, who, radius)
            return Reach(
                box,
                box.flood([first], budget, box.mask(closed - {start}) if closed else 0),
                taken,
                metric,
                spent,
            )
    costs: dict[Square, Number] = {}
    for square, total, _ in explore(draft, who, move, start, switching=switching, safe=safe):
        if square != start:
            costs.setdefault(square, metric.between(spent, total))
    return costs


def cheapest_way(
    draft: Draft, who: str, move: OpenMove, goal: Square, *, switching: bool, safe: bool
) -> tuple[Plan, int] | None:
    """The cheapest way to a free square that the move can pay for, and the ticks then spent."""
    metric, start, ground = draft.book.metric, draft.state.at[who], draft.ground(who)
    middle = (start[0] + goal[0]) // 2, (start[1] + goal[1]) // 2, start[2]
    most = move.limit - move.spent
    budget = metric.span(offset(start, goal)) * 5 // 4 * ground.gait.factor + 4 * metric.straight
    safe, levels = safe and bool(watchers(draft, who, move, limits.MAP_SIDE)), tuple[int, ...]()
    if ground.gait.mode == "fly":
        levels = draft.state.board.lowest, altitudes(draft, who, goal, safe)[1] - 1
    while budget < _TICKS and not (switching or safe or depends_on_path(draft, who, move)):
        # No way within the budget strays further from the middle than half of it.
        radius = budget // (2 * metric.straight) + 2
        box = box_around(ground, middle, radius, budget, draft.compile, levels)
        if not box or not (first := box.bit(start) & box.sources):
            break
        last, ticks = box.bit(goal), min(budget, most, _WORK // box.bits)
        fronts = box.flood([first], ticks, box.mask(overlay(draft, who, 2 * radius)[1] - {start}), last)
        draft.exert(len(fronts) * box.bits // 20_000)
        if fronts[-1] & last:
            return box.way_back(fronts, last), move.spent + len(fronts) - 1
        shut_in = len(fronts) + box.dearest < ticks and not reduce(or_, fronts) & box.rim
        if shut_in or ticks == most:
            return None
        if ticks < budget:
            break
        budget *= 2
    return cheapest(draft, who, move, goal, switching=switching, safe=safe)
