"""Every square where a move could end, and its cost."""

from collections.abc import Mapping
from functools import reduce
from itertools import accumulate, chain, repeat
from operator import and_, ne, or_, xor
from typing import NamedTuple

from msgspec.structs import replace

from ....events import Mode, Number, OpenMove, Square
from ...space.bitboard.box import Box
from ...space.bitboard.flood import Flood
from ...space.bitboard.masks import Masks
from ...space.bitboard.reachable import MAX_FRONTS, Reachable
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
    crowd = overlay.crowd(box)
    fronts = Flood(box, overlay.obstacles(box, mode, crowd)).fronts([first], budget)
    return Reachable(box, fronts, crowd.no_stopping, metric, move.spent)


class _ModeFlood(NamedTuple):
    """The flood in one mode."""

    box: Box
    budget: int
    toll: int
    switch_before: int
    """A switch to this mode is of use while fewer ticks than this have been spent."""


def _flood_each_mode(game: Context, who: str, move: OpenMove, safe: bool) -> Reachable | None:
    """Each mode is flooded, and seeds the others wherever a switch would be accepted, until none gains."""
    metric, start, present = game.book.metric, game.state.at[who], game.state.status[who].mode
    if not (floods := _mode_floods(game, who, move)):
        return None
    box = floods[present].box
    overlay = Overlay(game, who, move, start, max(flood.budget for flood in floods.values()), safe)
    if not (first := box.bit(start) & box.sources):
        return None
    crowd, fronts, seeds = overlay.crowd(box), dict[Mode, list[int]](), {present: [first]}
    while seeds:
        mode, its_seeds = seeds.popitem()
        flood = Flood(floods[mode].box, overlay.obstacles(floods[mode].box, mode, crowd))
        fronts[mode] = flood.fronts(_together(its_seeds, fronts.get(mode, [])), floods[mode].budget)
        for to, (its_box, _, toll, switch_before) in floods.items():
            if to != mode:
                switched = [0] * toll + [front & its_box.footholds for front in fronts[mode][:switch_before]]
                if _gains(switched, fronts.get(to, [])):
                    seeds[to] = _together(switched, seeds.get(to, []))
    reached = [0, *accumulate(reduce(_together, fronts.values()), or_)]
    return Reachable(box, list(map(xor, reached, reached[1:])), crowd.no_stopping, metric, move.spent)


def _together(fronts: list[int], others: list[int]) -> list[int]:
    return [*map(or_, fronts, others), *fronts[len(others) :], *others[len(fronts) :]]


def _gains(fronts: list[int], known: list[int]) -> bool:
    """Whether they get to any square sooner than some that are known."""
    return any(map(ne, fronts, map(and_, fronts, accumulate(chain(known, repeat(0)), or_))))


def _mode_floods(game: Context, who: str, move: OpenMove) -> dict[Mode, _ModeFlood] | None:
    """A box for each mode, all laid out alike. A mode's budget must not depend on how it was reached."""
    state, book, modes = game.state, game.book, game.profile(who).modes
    present = state.status[who].mode
    if book.rules.switch == "example" or present not in modes or not LEAPING_MODES.isdisjoint(modes):
        return None
    budgets: dict[Mode, int] = {present: move.limit - move.spent}
    tolls = {present: 0}
    for mode in modes:
        if after := after_switch(game, who, move, mode):
            if mode == present and after.limit != move.limit:
                return None
            budgets[mode], tolls[mode] = after.limit - move.spent, after.spent - move.spent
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
        switch_before = _too_late(game, who, move, mode, budget - tolls[mode] - box.cheapest)
        floods[mode] = _ModeFlood(box, budget, tolls[mode], switch_before)
    return floods


def _too_late(game: Context, who: str, move: OpenMove, mode: Mode, last: int) -> int:
    """The first number of ticks at which a switch is refused or, being past the `last`, leaves no step."""
    while last >= 0 and not after_switch(game, who, replace(move, spent=move.spent + last), mode):
        last -= 1
    return max(0, last + 1)
