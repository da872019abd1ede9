"""How creatures stand to one another."""

from msgspec import Struct

from ...events.values import Number, Square
from ..draft import Draft
from ..profile import hostile
from ..rules.threats import excuse, threatens, zone
from ..space.geometry import corners, gap


class Relation(Struct, frozen=True):
    distance: Number
    hostile: bool
    in_reach: bool
    """Whether `who` can reach the target, along a clear line."""
    clear: bool
    favour: bool
    """Whether attacks on the target have favour."""


def relation(draft: Draft, who: str, target: str) -> Relation:
    mine, its = draft.profile(who), draft.profile(target)
    board, metric, at = draft.state.board, draft.book.metric, draft.state.at
    here, there = at[who], at[target]
    return Relation(
        distance=metric.distance(metric.span(gap(here, mine.size, there, its.size))),
        hostile=hostile(mine.sheet, its.sheet),
        in_reach=threatens(board, mine.sheet, here, there, its.size, draft.exert),
        clear=any(
            board.clear_line(a, b, sight=True)
            for a in corners(here, mine.size)
            for b in corners(there, its.size)
        ),
        favour=draft.book.favour(draft.state.status[target], its.speeds, board.supports(there, its.size)),
    )


def threatened(draft: Draft, who: str) -> dict[Square, tuple[str, ...]]:
    """The squares threatened by those enemies of a creature that could react to it now."""
    state = draft.state
    squares: dict[Square, tuple[str, ...]] = {}
    foes = [foe for foe in draft.profile(who).foes if not excuse(draft, who, state.moves.get(who), foe)]
    draft.exert(sum((foe.size + 2 * foe.reach) ** 3 * (2 + foe.reach) for foe in foes) // 4)
    for foe in foes:
        for square in zone(state.board, foe, state.at[foe.id], draft.compile):
            squares[square] = (*squares.get(square, ()), foe.id)
    return squares
