"""Jumps and teleports that a move pays for. They skip what lies between, and spring the trap at the end."""

from ...events.moves import Jumped, Teleported
from ...events.values import Place, Plan, Square
from ..draft import Draft
from ..errors import Refused
from ..space.geometry import offset, tidy
from .arcs import LEAPING, Arc, arc
from .budget import on_course, too_far
from .crowd import bump, known_occupants, occupants
from .passing import leave_no_one_stuck
from .settling import come_to_rest, spring
from .threats import pause, provoked, watchers

VAULT = "vault"
"""In a paused path, marks a jump by muscle, as against one by a Jump speed."""


def priced_leap(draft: Draft, who: str, place: Place) -> tuple[Jumped | Teleported, Arc]:
    """Vet a leap by the present mode, if that is one that leaps, or else by muscle."""
    state, size = draft.state, draft.profile(who).size
    move, status, here = state.moves[who], state.status[who], state.at[who]
    there = state.board.square(place, size)
    if others := known_occupants(draft, who, there):
        raise Refused("occupied", f"{others[0]} is at {there}.", there)
    by_muscle = status.mode not in LEAPING
    if by_muscle and there[:2] != here[:2] and state.board.fits(there, size):
        there = there[0], there[1], max(there[2], here[2])  # The way down is a fall.
    if isinstance(found := arc(draft, who, status.mode, here, there), Refused):
        raise found
    if not on_course(move, here, there):
        raise Refused("off_line", f"{who}'s '{move.action}' cannot go from {here} to {there}.", there)
    ticks = found.ticks
    if by_muscle:
        _vet_strength(draft, who, there, found)
        ticks *= draft.book.rules.postures[status.posture]
    needed = draft.book.metric.between(move.spent, move.spent + ticks)
    if move.spent + ticks > move.limit:
        raise too_far(draft, who, move, there, needed)
    if status.mode == "teleport":
        return Teleported(who, there, ticks, needed), found
    return Jumped(who, (there,), (ticks,), needed), found


def _vet_strength(draft: Draft, who: str, there: Square, found: Arc) -> None:
    state, book, profile = draft.state, draft.book, draft.profile(who)
    here, square, unit = state.at[who], book.rules.square, book.rules.unit
    best = book.spring(profile.stats, state.moves[who].paces * square)
    if best is None:
        raise Refused(
            "mode_unavailable", f"{who} has no speed to jump, and {book.title} gives it no other way."
        )
    if not (state.board.supports(here, profile.size) and state.board.fits(here, profile.size)):
        raise Refused("no_footing", f"{who} has nothing to jump from at {here}.", here)
    dx, dy, dz = offset(here, there)
    onto_ledge = dz == found.rise and state.board.supports(there, profile.size)
    for way, needed, most in (
        ("long", book.metric.distance(book.metric.span((dx, dy, 0))), best.long),
        ("high", found.rise * square, tidy(best.high + best.reach * onto_ledge)),
    ):
        if needed > most:
            message = f"That jump is {needed} {unit} {way}, and {who} can manage {most} {unit} from here."
            raise Refused("too_far", message, there, needed, most)


def leap(draft: Draft, who: str, place: Place, rest: Plan, answered: bool) -> Plan:
    """Take a leap, unless a reaction comes first. Returns the path that is still to be taken."""
    state, event = draft.state, priced_leap(draft, who, place)[0]
    here, move, mode = state.at[who], state.moves[who], state.status[who].mode
    there = event.path[0] if isinstance(event, Jumped) else event.to
    if unseen := occupants(draft, who, there):
        bump(draft, who, unseen)
        leave_no_one_stuck(draft, who)
        return ()
    if isinstance(event, Jumped) and not answered and move.spent + event.prices[0] > move.safe_until:
        foes = watchers(draft, who, move, 1)
        if reactors := provoked(draft, foes, draft.profile(who).size, here, there):
            pause(draft, who, (place, *rest) if mode in LEAPING else (VAULT, place), reactors)
            return ()
    draft.emit(event)
    if mode != "fly" and spring(draft, who, here):
        return ()
    come_to_rest(draft, who)
    return rest
