"""Why an enemy within reach of a mover was offered no reaction."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...events.moves import Moved, Slid
from ...events.reactions import MovePaused
from ...events.values import Event, Square
from ..draft import Draft
from ..profile import hostile
from ..rules.threats import excuse, provoked, threatening


class Spared(Struct, frozen=True):
    who: str
    mover: str
    at: Square
    """The first threatened square that the mover left."""
    reason: str
    action: str


def spared(draft: Draft, events: Sequence[Event], seat: str | None) -> list[Spared]:
    """Go over a commit's events, on a draft of the state before it. A seat gets only those it saw."""
    found: dict[tuple[str, str], Spared] = {}
    state, paused = draft.state, draft.state.window is not None
    for event in events if draft.book.rules.provoke != "never" else ():
        if isinstance(event, MovePaused):
            paused = True
            for one in _leaving(draft, event.who, state.at[event.who], None, False, seat):
                found.setdefault((one.who, one.mover), one)
        elif isinstance(event, Moved) and not isinstance(event, Slid):
            move, here = state.moves[event.who], state.at[event.who]
            spent = move.spent
            for there, price in zip(event.path, event.prices, strict=True):
                spent += price
                for one in (
                    () if paused else _leaving(draft, event.who, here, there, spent <= move.safe_until, seat)
                ):
                    found.setdefault((one.who, one.mover), one)
                here, paused = there, False  # The square of a pause was gone over when it paused.
        draft.emit(event)
    return list(found.values())


def _leaving(
    draft: Draft, who: str, here: Square, there: Square | None, safe: bool, seat: str | None
) -> Iterator[Spared]:
    state, mover = draft.state, draft.state.creatures[who]
    move, seen = state.moves[who], state.creatures if seat is None else state.creatures.seen_by(seat)
    foes = [foe for foe in seen.values() if hostile(mover, foe)] if who in seen else []
    for foe in threatening(draft, foes, mover.size, here):
        reason = "safe_action" if safe else excuse(draft, who, move, foe)
        if not reason and there and not provoked(draft, [foe], mover.size, here, there):
            reason = "still_in_reach"
        if reason:
            yield Spared(foe.id, who, here, reason, move.action)
