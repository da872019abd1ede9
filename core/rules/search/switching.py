"""Reach with switches of mode. Each mode is flooded, and seeds the others wherever a switch is accepted."""

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, chain, repeat
from operator import and_, ne, or_, xor
from typing import NamedTuple

from msgspec.structs import replace

from ....events import Mode, OpenMove
from ...space.bitboard.box import Box
from ...space.bitboard.flood import Flood
from ...space.bitboard.masks import Masks
from ...space.bitboard.reachable import MAX_FRONTS, Reachable
from ...space.geometry import offset
from ..draft import Context
from ..jumps import landings
from ..modes import LEAPING_MODES, after_switch, can_begin
from .overlay import Overlay


class _ModeFlood(NamedTuple):
    """The flood in one mode."""

    box: Box
    budget: int
    toll: int
    switch_before: int
    """A switch to this mode is of use while fewer ticks than this have been spent."""


def flood_each_mode(game: Context, who: str, move: OpenMove, safe: bool) -> Reachable | None:
    """None if it takes a search square by square."""
    start, present, mover = game.state.at[who], game.state.status[who].mode, game.profile(who)
    moves = {mode: after for mode in mover.modes if (after := after_switch(game, who, move, mode))}
    if not (floods := _mode_floods(game, who, move, moves)):
        return None
    box = floods[present].box
    if not (first := box.bit(start) & box.sources):
        return None
    most = max(one.limit for one in (move, *moves.values())) - move.spent
    overlay = Overlay(game, who, move, start, most // game.book.metric.straight, safe)
    crowd, fronts, seeds = overlay.crowd(box), dict[Mode, list[int]](), {present: [first]}
    leaps = [
        mode for mode in moves if mode in LEAPING_MODES and can_begin(game.state.board, mode, start, mover)
    ]
    while seeds or leaps:
        if seeds:
            mode, its_seeds = seeds.popitem()
            flood = Flood(floods[mode].box, overlay.obstacles(floods[mode].box, mode, crowd))
            fronts[mode] = flood.fronts(_together(its_seeds, fronts.get(mode, [])), floods[mode].budget)
        else:
            mode, reached = leaps.pop(), _reached(fronts.values())
            fronts[mode] = _leaps(game, who, overlay, box, mode, move, moves[mode], reached)
        for to, (its_box, _, toll, switch_before) in floods.items():
            if to != mode:
                switched = [0] * toll + [front & its_box.footholds for front in fronts[mode][:switch_before]]
                if _gains(switched, fronts.get(to, [])):
                    seeds[to] = _together(switched, seeds.get(to, []))
    reached = _reached(fronts.values())
    merged = list(map(xor, [0, *reached], reached))
    return Reachable(box, merged, crowd.no_stopping, game.book.metric, move.spent)


def _leaps(
    game: Context,
    who: str,
    overlay: Overlay,
    box: Box,
    mode: Mode,
    move: OpenMove,
    after: OpenMove,
    reached: list[int],
) -> list[int]:
    """The fronts of one leap from the start, to those squares that steps have not `reached` as soon."""
    start, metric = game.state.at[who], game.book.metric
    toll, fronts = after.spent - move.spent, [0] * (after.limit - move.spent + 1)
    ends = [
        end
        for end in landings(game, who, mode, start, (after.limit - after.spent) // metric.straight)
        if (least := toll + metric.span(offset(start, end))) < len(fronts)
        if not reached[min(least, len(reached) - 1)] & box.bit(end)
    ]
    for end, price in overlay.leaps_from(start, mode, after.spent, 0, ends):
        if toll + price < len(fronts):
            fronts[toll + price] |= box.bit(end)
    return fronts


def _reached(floods: Iterable[list[int]]) -> list[int]:
    """For each number of ticks, the squares that some flood gets to in no more."""
    return list(accumulate(reduce(_together, floods), or_))


def _together(fronts: list[int], others: list[int]) -> list[int]:
    return [*map(or_, fronts, others), *fronts[len(others) :], *others[len(fronts) :]]


def _gains(fronts: list[int], known: list[int]) -> bool:
    """Whether they get to any square sooner than some that are known."""
    return any(map(ne, fronts, map(and_, fronts, accumulate(chain(known, repeat(0)), or_))))


def _mode_floods(
    game: Context, who: str, move: OpenMove, switched: dict[Mode, OpenMove]
) -> dict[Mode, _ModeFlood] | None:
    """A box for each mode that steps, all laid out alike. No budget may depend on the switches before."""
    state, book, present = game.state, game.book, game.state.status[who].mode
    moves = {present: move} | switched
    if (
        book.rules.switch == "example"
        or present not in game.profile(who).modes
        or moves[present].limit != move.limit
    ):
        return None
    budgets = {mode: after.limit - move.spent for mode, after in moves.items()}
    if not 0 <= min(budgets.values()) <= (most := max(budgets.values())) < MAX_FRONTS:
        return None
    radius, z = most // book.metric.straight, state.at[who][2]
    lowest = z - radius if "dig" in budgets else state.board.lowest
    altitudes = max(z - radius, lowest), min(z + radius, state.board.ceiling)
    floods = {}
    for mode, budget in budgets.items():
        if mode not in LEAPING_MODES:
            masks = (steps := game.steps(who, mode)).board.derived[Masks, steps.gait]
            if (box := masks.box(state.at[who], radius, most, game.cached_work, altitudes)) is None:
                return None
            toll = moves[mode].spent - move.spent
            switch_before = _too_late(game, who, move, mode, budget - toll - box.cheapest)
            floods[mode] = _ModeFlood(box, budget, toll, switch_before)
    return floods


def _too_late(game: Context, who: str, move: OpenMove, mode: Mode, last: int) -> int:
    """The first number of ticks at which a switch is refused or, being past the `last`, leaves no step."""
    while last >= 0 and not after_switch(game, who, replace(move, spent=move.spent + last), mode):
        last -= 1
    return max(0, last + 1)
