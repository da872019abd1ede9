"""The commands that take a party off the grid."""

from ....events import Travelled, limits
from ...commands import BetweenMoves, Journey, Rest, Wait, named_in
from ...errors import Refused, unavailable
from ...rulebooks.party import HOUR
from ..draft import Draft, rule
from ..occupancy import require_together
from ..turns import not_your_turn, unfinished
from .party import Travellers


@rule
def travel(draft: Draft, command: Journey) -> None:
    state, party = draft.state, _gathered(draft, command.party)
    if command.by is not None and state.turn not in command.party and not state.exploring:
        raise not_your_turn(draft, command.party[0])
    if command.periods * len(party.members) > limits.MEMBER_PERIODS:
        raise Refused("limit", f"Periods times members is at most {limits.MEMBER_PERIODS:,} in one command.")
    if command.by is not None:
        _check_length(draft, command)
    draft.work(2 * command.periods * len(party.members))
    for who in command.party:
        status = state.status[who]
        require_together(draft, command.party[0], who)
        if status.conditions:
            rule = "A condition keeps a creature from travelling until it has rested."
            raise unavailable(f"{who} is {status.conditions[0]}, and must rest first.", rule)
        if status.voyage:
            raise Refused("under_way", f"{who} is already on its way to {status.voyage.to}.")
    draft.book.travel(party, command)


def _check_length(draft: Draft, command: Journey) -> None:
    """It goes by the time that is asked for, since a refusal that went by the dice would tell of them."""
    period = draft.book.period(command)
    seconds = command.periods * period + sum(e.seconds or 0 for e in draft.events if isinstance(e, Travelled))
    if seconds > max(period, limits.SEAT_TRAVEL_SECONDS):
        hours = limits.SEAT_TRAVEL_SECONDS // HOUR
        raise Refused("limit", f"A seat travels for at most {hours} hours at once. The host may go further.")


@rule
def rest(draft: Draft, command: Rest) -> None:
    _gathered(draft, command.party or draft.state.order).rest(draft.book.restored_by_rest)


@rule
def wait(draft: Draft, command: Wait) -> None:
    party = _gathered(draft, command.party or draft.state.order)
    party.wait(command.seconds)
    if command.seconds is None or command.seconds >= HOUR:
        party.restore(draft.book.restored_hourly)


@rule
def book_command(draft: Draft, command: BetweenMoves) -> None:
    """A command that has no rule here belongs to a book."""
    book = draft.book
    if type(command) not in book.commands:
        raise book.has_no(f"'{command.__struct_config__.tag}'")
    book.commands[type(command)](book, _gathered(draft, named_in(command)), command)


def _gathered(draft: Draft, ids: tuple[str, ...]) -> Travellers:
    if not ids or len(set(ids)) < len(ids):
        raise Refused("invalid", "A `party` names at least one creature, and each once.")
    if mover := next((who for who in ids if who in draft.state.moves), None):
        raise unfinished(draft, mover)
    return Travellers(draft, ids)
