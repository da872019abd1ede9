"""Traps: which ones a creature touches, and what one does when it goes off."""

from collections.abc import Iterator
from itertools import product

from ...events import Revealed, Square, Trap, TrapTriggered
from .draft import Context, Draft
from .occupancy import occupants, reveal_on_contact


def traps_touched(game: Context, who: str, here: Square | None, there: Square) -> Iterator[Trap]:
    """The traps that a creature touches in a square, and did not in the one before. A flier touches none."""
    state = game.state
    if not state.traps or state.status[who].mode == "fly":
        return
    size = state.creatures[who].size
    if size > 1 and game.book.rules.squeezing and not state.board.fits(there, size):
        size -= 1
    for x, y in product(range(there[0], there[0] + size), range(there[1], there[1] + size)):
        trap = state.traps.get(state.board.spot(x, y, there[2]))
        if trap is None or state.board.floor(x, y, 1, there[2]) != there[2]:
            continue
        if not (here and here[2] == there[2] and 0 <= x - here[0] < size and 0 <= y - here[1] < size):
            yield trap


def set_off(draft: Draft, who: str, trap: Trap) -> Square | None:
    """Set a trap off, with its damage. Returns where it teleports the creature, if there is room there."""
    board, sheet = draft.state.board, draft.state.creatures[who]
    if sheet.hidden and not trap.hidden:  # Everyone sees the trap go off.
        draft.emit(Revealed(who, draft.state.at[who]))
    draft.emit(TrapTriggered(who, trap))
    if trap.damage:
        draft.hurt(who, draft.roll(who, trap.damage, "trap").total, "trap", trap.kind)
    if not trap.teleport:
        return None
    to = board.square(trap.teleport, sheet.size, draft.state.at[who])
    reveal_on_contact(draft, who, in_the_way := occupants(draft, who, to))
    return to if board.fits(to, sheet.size) and not in_the_way else None
