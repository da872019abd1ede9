"""Every square where a move could end, and its cost."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import reduce
from itertools import accumulate, zip_longest
from operator import or_
from typing import NamedTuple

from msgspec.structs import replace

from ....events import Mode, Number, OpenMove, Square
from ...space.bitboard.flood import MAX_FRONTS, Box, Reachable
from ...space.bitboard.masks import Masks
from ..draft import Context
from ..modes import LEAPING_MODES, after_switch
from .dijkstra import Search
from .overlay import Overlay, Ways, can_flood


def reach(game: Context, who: str, move: OpenMove, ways: Ways) -> Mapping[Square, Number]:
    flood = _flood_each_mode if ways.switching else _flood
    if can_flood(game, who, move, ways) and (found := flood(game, who, move, ways.safe)) is not None:
        return found
    start, costs = game.state.at[who], dict[Square, Number]()
    for square, spent in Search(game, who, move, start, ways):
        if square != start:
            costs.setdefault(square, game.book.metric.between(move.spent, spent))
    return costs


def _flood(game: Context, who: str, move: OpenMove, safe: bool) -> Reachable | None:
    metric, start, mode = game.book.metric, game.state.at[who], game.state.status[who].mode
    if not 0 <= (budget := move.limit - move.spent) < MAX_FRONTS:
        return None
    overlay = Overlay(game, who, move, start, radius := budget // metric.straight, safe)
    box = overlay.masks(mode).box(start, radius, budget, game.cached_work)
    if box is None or not (first := box.bit(start) & box.sources):
        return None
    closed = box.mask(overlay.closed - {start}) if overlay.closed else 0
    fronts = box.flood([first], budget, closed, overlay.irregular(box, mode))
    return Reachable(box, fronts, overlay.no_stopping, metric, move.spent)


class _ModeFlood(NamedTuple):
    """The flood in one mode."""

    box: Box
    budget: int
    switch_before: int
    """A switch to this mode is accepted while fewer ticks than this have been spent."""


def _flood_each_mode(game: Context, who: str, move: OpenMove, safe: bool) -> Reachable | None:
    """Each mode is flooded, and seeds the others wherever a switch would be accepted, until none gains."""
    metric, start, present = game.book.metric, game.state.at[who], game.state.status[who].mode
    if not (floods := _mode_floods(game, who, move)):
        return None
    box = floods[present].box
    overlay = Overlay(game, who, move, start, max(flood.budget for flood in floods.values()), safe)
    first, toll = box.bit(start), metric.ticks(game.book.rules.switch_toll)
    if not first & box.sources:
        return None
    shut = box.mask(overlay.closed - {start})
    seeds = {mode: [0] * (flood.budget + 1) for mode, flood in floods.items()}
    seeds[present][0] = first
    fronts: dict[Mode, list[int]] = {mode: [] for mode in floods}
    pending = {present: None}
    while pending:
        mode, _ = pending.popitem()
        fronts[mode] = floods[mode].box.flood(
            seeds[mode], floods[mode].budget, shut, overlay.irregular(box, mode)
        )
        for to, flood in floods.items():
            known = [0, *accumulate(fronts[to], or_)]
            for ticks, front in enumerate(fronts[mode][: flood.switch_before] if to != mode else (), toll):
                if gained := front & flood.box.footholds & ~known[min(ticks + 1, len(known) - 1)]:
                    seeds[to][ticks] |= gained
                    pending[to] = None
    merged = [reduce(or_, alike) for alike in zip_longest(*fronts.values(), fillvalue=0)]
    earlier = [0, *accumulate(merged, or_)]
    return Reachable(
        box, [a & ~b for a, b in zip(merged, earlier, strict=False)], overlay.no_stopping, metric, move.spent
    )


def _mode_floods(game: Context, who: str, move: OpenMove) -> dict[Mode, _ModeFlood] | None:
    """A box for each mode, all laid out alike. A mode's budget must not depend on how it was reached."""
    state, book, modes = game.state, game.book, game.profile(who).modes
    present = state.status[who].mode
    if book.rules.switch == "example" or present not in modes or not LEAPING_MODES.isdisjoint(modes):
        return None
    budgets: dict[Mode, int] = {present: move.limit - move.spent}
    for mode in modes:
        if after := after_switch(game, who, move, mode):
            if mode == present and after.limit != move.limit:
                return None
            budgets[mode] = after.limit - move.spent
    most = max(budgets.values())
    if not 0 <= min(budgets.values()) <= most < MAX_FRONTS:
        return None
    radius, z = most // book.metric.straight, state.at[who][2]
    lowest = z - radius if "dig" in budgets else state.board.lowest
    altitudes = max(z - radius, lowest), min(z + radius, state.board.ceiling)
    floods = {}
    for mode, budget in budgets.items():
        masks = (steps := game.steps(who, mode)).board.derived[Masks, steps.gait]
        if (box := masks.box(state.at[who], radius, most, game.cached_work, altitudes)) is None:
            return None
        floods[mode] = _ModeFlood(box, budget, _too_late(game, who, move, mode, budget))
    return floods


def _too_late(game: Context, who: str, move: OpenMove, mode: Mode, budget: int) -> int:
    def refused(ticks: int) -> bool:
        return not after_switch(game, who, replace(move, spent=move.spent + ticks), mode)

    return bisect_left(range(budget + 1), True, key=refused)
