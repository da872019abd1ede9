"""Reach across switches of mode: each mode is flooded, and hands its fronts on until none gains."""

from bisect import bisect_left
from functools import reduce
from itertools import accumulate, zip_longest
from operator import or_
from typing import NamedTuple

from msgspec.structs import replace

from ...events.creatures import Mode, OpenMove
from ..draft import Draft
from ..space.wavefront import MAX_FRONTS, Box, Reach
from .arcs import LEAPING
from .budget import after_switch
from .sweeping import box_around
from .wayfinding import overlay


class _Leg(NamedTuple):
    box: Box
    budget: int
    switch_before: int
    """A switch to this mode is accepted while fewer ticks than this have been spent."""


def reach_with_switches(draft: Draft, who: str, move: OpenMove) -> Reach | None:
    """None where only the plain search will do."""
    metric, start, present = draft.book.metric, draft.state.at[who], draft.state.status[who].mode
    if not (legs := _legs(draft, who, move)):
        return None
    box = legs[present].box
    taken, closed = overlay(draft, who, max(leg.budget for leg in legs.values()))
    first, toll = box.bit(start), metric.ticks(draft.book.rules.switch_toll)
    if not first & box.sources:
        return None
    shut = box.mask(closed - {start})
    seeds = {mode: [0] * (leg.budget + 1) for mode, leg in legs.items()}
    seeds[present][0] = first
    fronts: dict[Mode, list[int]] = {mode: [] for mode in legs}
    pending = {present: None}
    while pending:
        mode, _ = pending.popitem()
        fronts[mode] = legs[mode].box.flood(seeds[mode], legs[mode].budget, shut)
        for to, leg in legs.items():
            known = [0, *accumulate(fronts[to], or_)]
            for ticks, front in enumerate(fronts[mode][: leg.switch_before] if to != mode else (), toll):
                if gained := front & leg.box.footholds & ~known[min(ticks + 1, len(known) - 1)]:
                    seeds[to][ticks] |= gained
                    pending[to] = None
    merged = [reduce(or_, alike) for alike in zip_longest(*fronts.values(), fillvalue=0)]
    earlier = [0, *accumulate(merged, or_)]
    return Reach(box, [a & ~b for a, b in zip(merged, earlier, strict=False)], taken, metric, move.spent)


def _legs(draft: Draft, who: str, move: OpenMove) -> dict[Mode, _Leg] | None:
    """A box for each mode, all laid out alike. A mode's budget must not depend on how it was reached."""
    state, book, modes = draft.state, draft.book, draft.profile(who).usable
    present = state.status[who].mode
    if book.rules.switch == "example" or present not in modes or not LEAPING.isdisjoint(modes):
        return None
    budgets: dict[Mode, int] = {present: move.limit - move.spent}
    for mode in modes:
        if isinstance(after := after_switch(draft, who, move, mode), OpenMove):
            if mode == present and after.limit != move.limit:
                return None
            budgets[mode] = after.limit - move.spent
    most = max(budgets.values())
    if not 0 <= min(budgets.values()) <= most < MAX_FRONTS:
        return None
    radius, z = most // book.metric.straight, state.at[who][2]
    lowest = z - radius if "dig" in budgets else state.board.lowest
    altitudes = max(z - radius, lowest), min(z + radius, state.board.ceiling)
    legs = {}
    for mode, budget in budgets.items():
        if (
            box := box_around(draft.ground(who, mode), state.at[who], radius, most, draft.compile, altitudes)
        ) is None:
            return None
        legs[mode] = _Leg(box, budget, _too_late(draft, who, move, mode, budget))
    return legs


def _too_late(draft: Draft, who: str, move: OpenMove, mode: Mode, budget: int) -> int:
    def refused(ticks: int) -> bool:
        after = after_switch(draft, who, replace(move, spent=move.spent + ticks), mode)
        return not isinstance(after, OpenMove)

    return bisect_left(range(budget + 1), True, key=refused)
