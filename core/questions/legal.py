"""The commands worth trying now. Only those that the rules accept are offered."""

from collections.abc import Iterator

from ...events import limits
from .. import commands as c
from ..draft import Draft
from ..profile import hostile
from ..rules.arcs import LEAPING
from ..rules.reactions import ATTACK
from ..rules.stepping import DROP
from ..space.geometry import DIRECTIONS, gap


def candidates(draft: Draft, only: str | None, seat: str | None) -> Iterator[c.AnyCommand]:
    """A move is offered a square at a time. Jumps, travel and the host's commands are too many to list."""
    state = draft.state
    own = [w for w in state.order if only in (None, w) and seat in (None, state.creatures[w].controller)]
    for ruling in state.rulings:
        outcomes = [None] if ruling.about == ATTACK else [True, False]
        yield from (c.Resolve(ruling.who, success) for success in outcomes if ruling.who in own)
    if window := state.window:
        yield from (
            c.React(who, take, window.id) for who in window.awaiting if who in own for take in (True, False)
        )
    if state.phase in ("reaction", "ruling"):
        return
    postures = draft.book.rules.postures
    for who in own:
        if draft.book.rules.any_time or who == state.turn:
            yield from _actions(draft, who)
            yield from _movements(draft, who) if who in state.moves else ()
            yield from (c.Posture(who, name) for name in postures if name != state.status[who].posture)
            yield c.Drop(who)
            yield c.EndTurn(who)


def _actions(draft: Draft, who: str) -> Iterator[c.Act]:
    state, profile = draft.state, draft.profile(who)
    foes = [other.id for other in state.creatures.values() if hostile(profile.sheet, other)]
    for name, action in draft.book.rules.actions.items():
        moves = bool(action.speeds or action.distance)
        openings = [(None, False), *([(None, True)] if moves and state.phase == "upkeep" else ())]
        if moves and not action.mode and who not in state.moves:
            openings += [(mode, False) for mode in profile.usable if mode != state.status[who].mode]
        for seconds in (
            range(max(1, action.timed[0]), min(action.timed[1], 60) + 1) if action.timed else [None]
        ):
            for target in foes if action.charges else [None]:
                yield from (c.Act(who, name, mode, hold, target, seconds) for mode, hold in openings)


def _movements(draft: Draft, who: str) -> Iterator[c.AnyCommand]:
    state, profile = draft.state, draft.profile(who)
    at = state.at[who]
    if state.status[who].mode in LEAPING:
        beside = (
            state.board.square((at[0] + dx, at[1] + dy), profile.size) for dx, dy, dz in DIRECTIONS if not dz
        )
        yield from (c.Move(who, (square,)) for square in beside)
    else:
        yield from (c.Move(who, (square,)) for square, _, _ in draft.ground(who).exits(at))
    yield from (
        c.Drop(who, square[:2])
        for square, _, _ in draft.ground(who, DROP).exits(at)
        if state.board.supports(at, profile.size)
    )
    yield from (c.Switch(who, mode) for mode in profile.usable)
    for other in state.creatures.values():
        if hostile(profile.sheet, other) and max(gap(at, profile.size, state.at[other.id], other.size)) == 1:
            yield c.Enter(who, other.id)
    yield c.Stop(who)


def default_command(draft: Draft) -> c.AnyCommand:
    """The least that moves a waiting game on: no outcome, no reaction, or the end of the turn."""
    state = draft.state
    if state.rulings:
        return c.Resolve(state.rulings[0].who, success=False)
    if window := state.window:
        return c.Batch(tuple(c.React(who, False, window.id) for who in window.awaiting[: limits.BATCH]))
    halt = [c.Halt(state.actor)] if state.actor in state.moves and state.moves[state.actor].refuge else []
    return c.Batch((*halt, c.EndTurn(state.turn))) if halt else c.EndTurn(state.turn)
