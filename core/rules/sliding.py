"""Slippery ground and large flows: a step carries the mover one square more, and turning takes Balance."""

from ...events.moves import Slid
from ...events.reactions import Ruling, RulingRequested
from ...events.values import Plan, Square
from ..draft import Draft
from ..space.geometry import offset, shifted
from .budget import on_course
from .crowd import bump, known_occupants, occupants
from .settling import spring
from .stepping import Barred, Ground, step


def carried(draft: Draft, who: str, ground: Ground, here: Square, there: Square) -> Square:
    """Where a slippery step leaves the mover: short of anything that it knows to be in the way."""
    beyond, move = shifted(there, offset(here, there)), draft.state.moves.get(who)
    blocked = (
        isinstance(step(ground.board, ground.gait, there, beyond), Barred)
        or not ground.board.fits(beyond, ground.gait.size)
        or known_occupants(draft, who, there)
        or known_occupants(draft, who, beyond)
        or (move and not on_course(move, there, beyond))
    )
    return there if blocked else beyond


def slid(draft: Draft, who: str, came_from: Square, rest: Plan) -> tuple[Slid | None, Plan]:
    """The slide after a slippery step, and the path that is left. A path may name the free square or not."""
    state = draft.state
    to = carried(draft, who, draft.ground(who), came_from, state.at[who])
    if to == state.at[who]:
        return None, rest
    named = (
        rest and not isinstance(rest[0], str) and state.board.square(rest[0], draft.profile(who).size) == to
    )
    return Slid(who, (to,), (0,), 0), rest[1:] if named else rest


def slide_on(draft: Draft, who: str, came_from: Square, rest: Plan) -> Plan:
    """Slide, which provokes nothing. Returns the path that is still to be taken."""
    here = draft.state.at[who]
    event, rest = slid(draft, who, came_from, rest)
    if event is None:
        return rest
    if unseen := occupants(draft, who, event.path[0]):
        bump(draft, who, unseen)
        return ()
    draft.emit(event)
    return () if draft.state.status[who].mode != "fly" and spring(draft, who, here) else rest


def must_balance(draft: Draft, who: str, there: Square, plan: Plan) -> bool:
    """Ask for a Balance check if a sliding mover turns. Those who swim by a speed pass it."""
    state = draft.state
    swims = state.status[who].mode == "swim" and "swim" in draft.profile(who).speeds
    if swims or offset(state.at[who], there) == state.moves[who].heading:
        return False
    draft.emit(RulingRequested(who, Ruling(who, "balance", path=plan)))
    return True
