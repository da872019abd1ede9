"""Modes of movement: what an open move grants in each, what a switch leaves, and a digger's tunnel."""

from functools import partial

from msgspec.structs import replace

from ...events import (
    EXPLORE,
    Mode,
    MoveAdjusted,
    MoveSetAside,
    Number,
    OpenMove,
    Revealed,
    Square,
    Tunnelled,
    Working,
)
from ..errors import Refused
from ..rulebooks.base import EXPLORING
from ..rulebooks.options import Action
from ..space.board import Board
from ..space.geometry import around
from ..state.layers import changed_speed
from ..sums import Sum, Worked, spelt, tidy
from .draft import Context, Draft
from .profile import Profile

LEAPING_MODES = frozenset({"jump", "teleport"})
"""The modes that skip what lies between."""


def grant_in(game: Context, profile: Profile, action: Action, multiple: int, flat: int, mode: Mode) -> int:
    """The whole of a move's grant, were it all spent in one mode."""
    speed = profile.modes.get("walk" if mode == action.mode else mode, 0)
    if action == EXPLORING:
        return speed if mode in LEAPING_MODES else flat
    distance, status = flat + multiple * speed // action.divisor, game.state.status[profile.sheet.id]
    grant = game.book.grant(action, distance, status, profile.stats, profile.speeds)
    if profile.effects and action.paced:
        grant = changed_speed(int(grant), profile.effects)
    return grant if grant == distance or isinstance(grant, Worked) else Sum(grant, "by the rulebook").whole()


def with_new_grant(game: Context, who: str, move: OpenMove, mode: Mode) -> OpenMove:
    """The move, with its grant worked out afresh."""
    book, profile = game.book, game.profile(who)
    in_mode = partial(grant_in, game, profile, book.actions[move.action], move.multiple, move.flat)
    grant = int(in_mode(mode))
    if book.rules.switch == "example":
        best = max(map(in_mode, (mode, *profile.modes)))
        grant = min(grant + move.tolls, int(best))
    return replace(move, grant=grant, limit=book.metric.limit(grant))


def used_up(game: Context, move: OpenMove) -> OpenMove:
    """The move, with nothing left."""
    grant = int(game.book.metric.distance(move.spent))
    return replace(move, grant=grant, limit=max(move.spent, game.book.metric.limit(grant)))


def pay_share(draft: Draft, who: str, share: float, what: str) -> None:
    """Take a share of a creature's walking speed, or of its best one, from its move, open or set aside."""
    state, profile = draft.state, draft.profile(who)
    mode: Mode = max(profile.speeds, key=lambda mode: (mode == "walk", profile.speeds[mode]), default="walk")
    aside = who == state.turn and profile.sheet.can_move and state.set_aside
    move = with_new_grant(draft, who, aside, mode) if aside else state.moves.get(who)
    cost, left, unit = int(share * profile.speeds.get(mode, 0)), draft.left(move), draft.book.rules.unit
    if not move or cost > left or not cost:
        message = f"{who} needs {cost or 'more than 0'} {unit} for {what}, and has {left} {unit} left."
        raise Refused("too_far", message, needed=cost, left=left)
    after = replace(
        move, flat=move.flat - cost, grant=move.grant - cost, limit=draft.book.metric.limit(move.grant - cost)
    )
    draft.emit(MoveSetAside(who, after, what) if aside else MoveAdjusted(who, after, -cost, what))


def can_fly(game: Context, who: str, *, turn_over: bool = False) -> bool:
    profile = game.profile(who)
    return game.book.flies(profile.body(who), game.state.status[who], profile.modes, turn_over)


def can_begin(board: Board, mode: str, at: Square, mover: Profile) -> bool:
    """Whether a mode can be taken up in a square. A teleport needs nothing to push off from."""
    return mover.has_room(board, mode, at) and (mode == "teleport" or mover.is_held(board, mode, at))


def why_not_mode(game: Context, who: str, mode: Mode, at: Square) -> Refused | None:
    """Why a creature cannot take up a mode in a square, if it cannot."""
    profile = game.profile(who)
    if mode not in profile.modes:
        modes = ", ".join(profile.modes) or "none"
        if profile.sheet.speeds.get(mode):
            rule = "A rulebook may deny a creature a speed on its sheet, as when its armour is too heavy."
            return Refused("mode_unavailable", f"{who} is unable to {mode}. Its modes: {modes}.", rule=rule)
        return Refused("mode_unavailable", f"{who} has no speed to {mode}. Its modes: {modes}.")
    if mode == "fly" and not can_fly(game, who):
        rule = "A rulebook may ground a flier, as when it is prone."
        return Refused("mode_unavailable", f"{who} is unable to fly just now.", rule=rule)
    if not profile.has_room(game.state.board, mode, at):
        return Refused("blocked", f"{who} is in the ground at {at}, with no room to {mode}.", at)
    if not can_begin(game.state.board, mode, at, profile):
        return Refused("no_footing", f"Nothing holds {who} at {at} if it tries to {mode}.", at)
    return None


def usual_mode(game: Context, who: str) -> Mode:
    """The mode that a move opens in unless it is told: the present one, if that is of any use."""
    modes, present, at = game.profile(who).modes, game.state.status[who].mode, game.state.at[who]
    if present in modes and present not in LEAPING_MODES:
        return present
    usual: list[Mode] = sorted([present, "walk", *modes], key=LEAPING_MODES.__contains__)
    for mode in usual:
        if not why_not_mode(game, who, mode, at):
            return mode
    raise why_not_mode(game, who, usual[0], at) or AssertionError()


def switched(game: Context, who: str, move: OpenMove, mode: Mode, at: Square) -> OpenMove:
    """The move after a switch, or its refusal."""
    if refusal := why_not_mode(game, who, mode, at):
        raise refusal
    if not game.book.actions[move.action].switches:
        message = f"{who} cannot switch modes during '{move.action}'."
        raise Refused("mode_unavailable", message, rule="Some actions allow no switch of mode.")
    if not game.left(after := _with_toll(game, who, move, mode)):
        sums, needed = (
            spelt(switch_working(game, who, move, after, mode)),
            game.book.metric.distance(after.spent),
        )
        raise Refused(
            "speed_spent", f"{who} would have nothing left to {mode}: {sums}.", at, needed, after.grant
        )
    return after


def after_switch(game: Context, who: str, move: OpenMove, mode: Mode) -> OpenMove | None:
    """The move after a switch, wherever it is made, if its action and its budget allow one."""
    allowed = game.book.actions[move.action].switches and (mode != "fly" or can_fly(game, who))
    return after if allowed and game.left(after := _with_toll(game, who, move, mode)) else None


def _with_toll(game: Context, who: str, move: OpenMove, mode: Mode) -> OpenMove:
    if move.action == EXPLORE:
        return with_new_grant(game, who, replace(move, paces=0), mode)
    toll = game.book.rules.switch_toll
    after = replace(move, spent=move.spent + game.book.metric.ticks(toll), tolls=move.tolls + toll, paces=0)
    return after if game.book.rules.switch == "keep" else with_new_grant(game, who, after, mode)


def switch_working(game: Context, who: str, move: OpenMove, after: OpenMove, mode: Mode) -> Working:
    """What a switch leaves, as a sum."""
    rules, spent, total = game.book.rules, *map(game.book.metric.distance, (move.spent, after.spent))
    label = f"{rules.unit} {'granted' if rules.switch == 'keep' else f'to {mode}'}"
    if rules.switch == "example":
        own = grant_in(
            game, game.profile(who), game.book.actions[move.action], move.multiple, move.flat, mode
        )
        if after.grant == own + after.tolls:
            return Sum(int(own), label).minus(tidy(total - after.tolls), "spent, switches aside").working
        label = f"{rules.unit} at the best speed"
    return Sum(after.grant, label).minus(spent, "spent").minus(tidy(total - spent), "to switch").working


def can_switch(game: Context, who: str) -> bool:
    """Whether any switch would be accepted now."""
    state = game.state
    return any(
        after_switch(game, who, state.moves[who], mode) and not why_not_mode(game, who, mode, state.at[who])
        for mode in game.profile(who).modes
        if mode != state.status[who].mode
    )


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
