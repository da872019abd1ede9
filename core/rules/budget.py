"""What an open move grants in each mode, and what a switch of mode leaves."""

from functools import partial

from msgspec.structs import replace

from ...events.creatures import Mode, OpenMove
from ...events.values import Number, Square
from ..draft import Draft
from ..errors import Refused
from ..profile import Profile
from ..rulebooks.data import Action
from .stepping import has_room, holds


def granted(draft: Draft, profile: Profile, action: Action, multiple: int, flat: int, mode: Mode) -> int:
    """The whole of a move's grant, were it all spent in one mode."""
    speed = profile.usable.get("walk" if mode == action.mode else mode, 0)
    distance, status = flat + multiple * speed // action.divisor, draft.state.status[profile.sheet.id]
    return draft.book.grant(action, distance, status, profile.stats, profile.speeds)


def regranted(draft: Draft, who: str, move: OpenMove, mode: Mode) -> OpenMove:
    """The move, with its grant worked out afresh."""
    book, profile = draft.book, draft.profile(who)
    in_mode = partial(granted, draft, profile, book.rules.actions[move.action], move.multiple, move.flat)
    grant = in_mode(mode)
    if book.rules.switch == "example":
        best = max(map(in_mode, (mode, *profile.usable)))
        grant = min(grant + move.tolls, best)
    return replace(move, grant=grant, limit=book.metric.limit(grant))


def lacks(draft: Draft, who: str, mode: Mode, at: Square) -> Refused | None:
    """Why a creature cannot take up a mode in a square, if it cannot."""
    profile = draft.profile(who)
    if mode not in profile.usable:
        cause = "is unable to" if profile.sheet.speeds.get(mode) else "has no speed to"
        return Refused(
            "mode_unavailable", f"{who} {cause} {mode}. Its modes: {', '.join(profile.usable) or 'none'}."
        )
    if not has_room(draft.state.board, mode, at, profile.size):
        return Refused("blocked", f"{who} is in the ground at {at}, with no room to {mode}.", at)
    if not holds(draft.state.board, mode, at, profile.size):
        return Refused("no_footing", f"Nothing holds {who} at {at} if it tries to {mode}.", at)
    return None


def switched(draft: Draft, who: str, move: OpenMove, mode: Mode, at: Square) -> OpenMove | Refused:
    """The move after a switch, or why there can be none."""
    return lacks(draft, who, mode, at) or after_switch(draft, who, move, mode, at)


def after_switch(
    draft: Draft, who: str, move: OpenMove, mode: Mode, at: Square | None = None
) -> OpenMove | Refused:
    """What a switch does to the budget, wherever it is made."""
    rules, metric = draft.book.rules, draft.book.metric
    if not rules.actions[move.action].switches:
        return Refused("mode_unavailable", f"{who} cannot switch modes during '{move.action}'.")
    toll = rules.switch_toll
    after = replace(move, spent=move.spent + metric.ticks(toll), tolls=move.tolls + toll, paces=0)
    if rules.switch != "keep":
        after = regranted(draft, who, after, mode)
    if not draft.left(after):
        spent, unit = metric.distance(move.spent), rules.unit
        sums = f"{after.grant} {unit} less {spent} spent" + (f" and {toll} for the switch" if toll else "")
        message = f"{who} would have nothing left to {mode}: {sums}."
        return Refused("speed_spent", message, at, spent + toll, after.grant)
    return after


def switches(draft: Draft, who: str, move: OpenMove, mode: str, at: Square) -> list[tuple[Mode, OpenMove]]:
    """Every switch that would be accepted."""
    tried = [(to, switched(draft, who, move, to, at)) for to in draft.profile(who).usable if to != mode]
    return [(to, after) for to, after in tried if isinstance(after, OpenMove)]


def on_course(move: OpenMove, here: Square, there: Square) -> bool:
    """Whether a step keeps to the line or area that the move is confined to."""
    track = move.track
    if move.area:
        return 0 <= there[0] - track[0][0] < move.area and 0 <= there[1] - track[0][1] < move.area
    return not track or (here in track[:-1] and track[track.index(here) + 1] == there)


def too_far(draft: Draft, who: str, move: OpenMove, square: Square, needed: Number) -> Refused:
    left, unit = draft.left(move), draft.book.rules.unit
    message = f"{who} needs {needed} {unit} to reach {square}, and has {left} {unit} left."
    return Refused("too_far", message, square, needed, left)
