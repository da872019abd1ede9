"""Modes of movement: what an open move grants in each, what a switch leaves, and a digger's tunnel."""

from functools import partial

from msgspec.structs import replace

from ...events import Mode, Number, OpenMove, Revealed, Square, Tunnelled
from ..errors import Refused
from ..rulebooks.options import Action
from ..space.geometry import around
from ..space.step import can_stay, has_room
from .draft import Context, Draft
from .profile import Profile


def grant_in(game: Context, profile: Profile, action: Action, multiple: int, flat: int, mode: Mode) -> int:
    """The whole of a move's grant, were it all spent in one mode."""
    speed = profile.modes.get("walk" if mode == action.mode else mode, 0)
    distance, status = flat + multiple * speed // action.divisor, game.state.status[profile.sheet.id]
    return game.book.grant(action, distance, status, profile.stats, profile.speeds)


def with_new_grant(game: Context, who: str, move: OpenMove, mode: Mode) -> OpenMove:
    """The move, with its grant worked out afresh."""
    book, profile = game.book, game.profile(who)
    in_mode = partial(grant_in, game, profile, book.rules.actions[move.action], move.multiple, move.flat)
    grant = in_mode(mode)
    if book.rules.switch == "example":
        best = max(map(in_mode, (mode, *profile.modes)))
        grant = min(grant + move.tolls, best)
    return replace(move, grant=grant, limit=book.metric.limit(grant))


def why_not_mode(game: Context, who: str, mode: Mode, at: Square) -> Refused | None:
    """Why a creature cannot take up a mode in a square, if it cannot."""
    profile = game.profile(who)
    if mode not in profile.modes:
        cause = "is unable to" if profile.sheet.speeds.get(mode) else "has no speed to"
        return Refused(
            "mode_unavailable", f"{who} {cause} {mode}. Its modes: {', '.join(profile.modes) or 'none'}."
        )
    if not has_room(game.state.board, mode, at, profile.size):
        return Refused("blocked", f"{who} is in the ground at {at}, with no room to {mode}.", at)
    if not can_stay(game.state.board, mode, at, profile.size):
        return Refused("no_footing", f"Nothing holds {who} at {at} if it tries to {mode}.", at)
    return None


def switched(game: Context, who: str, move: OpenMove, mode: Mode, at: Square) -> OpenMove | Refused:
    """The move after a switch, or why there can be none."""
    return why_not_mode(game, who, mode, at) or after_switch(game, who, move, mode, at)


def after_switch(
    game: Context, who: str, move: OpenMove, mode: Mode, at: Square | None = None
) -> OpenMove | Refused:
    """What a switch does to the budget, wherever it is made."""
    rules, metric = game.book.rules, game.book.metric
    if not rules.actions[move.action].switches:
        return Refused("mode_unavailable", f"{who} cannot switch modes during '{move.action}'.")
    toll = rules.switch_toll
    after = replace(move, spent=move.spent + metric.ticks(toll), tolls=move.tolls + toll, paces=0)
    if rules.switch != "keep":
        after = with_new_grant(game, who, after, mode)
    if not game.left(after):
        spent, unit = metric.distance(move.spent), rules.unit
        sums = f"{after.grant} {unit} less {spent} spent" + (f" and {toll} for the switch" if toll else "")
        message = f"{who} would have nothing left to {mode}: {sums}."
        return Refused("speed_spent", message, at, spent + toll, after.grant)
    return after


def switches(game: Context, who: str, move: OpenMove, mode: str, at: Square) -> list[tuple[Mode, OpenMove]]:
    """Every switch that would be accepted."""
    tried = [(to, switched(game, who, move, to, at)) for to in game.profile(who).modes if to != mode]
    return [(to, after) for to, after in tried if isinstance(after, OpenMove)]


def too_far(game: Context, who: str, move: OpenMove, square: Square, needed: Number) -> Refused:
    left, unit = game.left(move), game.book.rules.unit
    message = f"{who} needs {needed} {unit} to reach {square}, and has {left} {unit} left."
    return Refused("too_far", message, square, needed, left)


def leave_tunnel(draft: Draft, who: str, path: tuple[Square, ...]) -> None:
    state, profile = draft.state, draft.profile(who)
    if not draft.book.tunnels(profile.stats):
        return
    dug = {square: None for at in path for square in around(at, profile.size) if state.board.solid(*square)}
    if dug and profile.sheet.hidden:  # Everyone sees the tunnel.
        draft.emit(Revealed(who, state.at[who]))
    if dug:
        draft.emit(Tunnelled(tuple(dug)))
