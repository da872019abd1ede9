"""Altitude upkeep: a flier that starts its turn aloft pays to stay there, or sinks."""

from ...events.moves import Sank, UpkeepDue, UpkeepWaived
from ..draft import Draft
from .crowd import bump, occupants
from .settling import come_to_rest


def is_aloft(draft: Draft, who: str) -> bool:
    state = draft.state
    return state.status[who].mode == "fly" and not state.board.supports(
        state.at[who], state.creatures[who].size
    )


def demand_upkeep(draft: Draft, who: str) -> None:
    if is_aloft(draft, who) and draft.book.rules.upkeep != "none":
        draft.emit(UpkeepDue(who))


def sink(draft: Draft, who: str) -> None:
    """Lose a square of altitude, unless a creature is in the way."""
    x, y, z = draft.state.at[who]
    if below := occupants(draft, who, (x, y, z - 1)):
        bump(draft, who, below)
        draft.emit(UpkeepWaived(who))
    else:
        draft.emit(Sank(who, (x, y, z - 1)))
        come_to_rest(draft, who)


def waive_if_grounded(draft: Draft) -> None:
    state = draft.state
    if state.phase == "upkeep" and not is_aloft(draft, state.actor):
        draft.emit(UpkeepWaived(state.actor))
