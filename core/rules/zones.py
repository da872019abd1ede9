"""Zones that stop a move: whoever enters one waits there for the host's ruling."""

from ...events import Plan, Revealed, Ruling, RulingRequested, Square
from ..state.zones import covers
from .draft import Context, Draft
from .profile import Profile


def zone_entered(game: Context, mover: Profile, here: Square, there: Square) -> str | None:
    """The name of an effect that stops a step or a leap, if any does."""
    for name, zone in mover.zones.items():
        if (
            zone.stops
            and covers(game.state, zone, there, mover.size)
            and not covers(game.state, zone, here, mover.size)
        ):
            return name
    return None


def wait_in_zone(draft: Draft, who: str, name: str, rest: Plan) -> None:
    """Success goes on with the `rest` of the path. Where anyone may act, all must know what they wait for."""
    state = draft.state
    if state.creatures[who].hidden and (state.exploring or draft.book.rules.any_time or who != state.turn):
        draft.emit(Revealed(who, state.at[who]))
    draft.emit(RulingRequested(who, Ruling(who, name, path=rest)))
