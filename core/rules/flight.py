"""Flight's upkeep: a flier that starts its turn aloft pays to stay there, or sinks."""

from ...events import Sank, UpkeepDue, UpkeepWaived
from .draft import Context, Draft
from .falls import come_to_rest
from .occupancy import occupants, reveal_on_contact


def is_aloft(game: Context, who: str) -> bool:
    state = game.state
    return state.status[who].mode == "fly" and not game.profile(who).is_held(
        state.board, "walk", state.at[who]
    )


def demand_upkeep(draft: Draft, who: str) -> None:
    if is_aloft(draft, who) and draft.book.rules.upkeep != "none":
        draft.emit(UpkeepDue(who))


def sink(draft: Draft, who: str) -> None:
    """Lose a square of altitude, unless a creature or a low wall is in the way."""
    x, y, z = draft.state.at[who]
    below = occupants(draft, who, (x, y, z - 1))
    if below or not draft.state.board.fits((x, y, z - 1), draft.profile(who).size):
        reveal_on_contact(draft, who, below)
        draft.emit(UpkeepWaived(who))
    else:
        draft.emit(Sank(who, (x, y, z - 1)))
        come_to_rest(draft, who)


def waive_upkeep_if_grounded(draft: Draft) -> None:
    state = draft.state
    if state.phase == "upkeep" and not is_aloft(draft, state.actor):
        draft.emit(UpkeepWaived(state.actor))
