"""Time off the grid: travel, rests and waiting. The figures are each book's own."""

from ...events import limits
from ...events.journeys import Travelled
from ..commands import Paradox, Rest, Travel, Wait
from ..draft import Draft
from ..errors import Refused
from ..rulebooks.party import HOUR, Member, Party
from .turns import not_your_turn, pending


def travel(draft: Draft, command: Travel) -> None:
    state, party = draft.state, _gathered(draft, command.party)
    if command.by is not None and state.turn not in command.party:
        raise not_your_turn(draft, command.party[0])
    if command.periods * len(party.members) > limits.MEMBER_PERIODS:
        raise Refused("limit", f"Periods times members is at most {limits.MEMBER_PERIODS:,} in one command.")
    if command.by is not None:
        _vet_length(draft, command)
    draft.exert(4 * command.periods * len(party.members))
    for who in command.party:
        status = state.status[who]
        if not state.creatures[who].can_move:
            raise Refused("action_unavailable", f"{who} is unable to move.")
        if status.conditions:
            raise Refused("action_unavailable", f"{who} is {status.conditions[0]}, and must rest first.")
        if status.voyage:
            raise Refused("under_way", f"{who} is already on its way to {status.voyage.to}.")
    draft.book.travel(party, command)


def _vet_length(draft: Draft, command: Travel) -> None:
    """It goes by the time that is asked for, since a refusal that went by the dice would tell of them."""
    period = draft.book.period(command)
    seconds = command.periods * period + sum(e.seconds or 0 for e in draft.events if isinstance(e, Travelled))
    if seconds > max(period, limits.SEAT_TRAVEL_SECONDS):
        hours = limits.SEAT_TRAVEL_SECONDS // HOUR
        raise Refused("limit", f"A seat travels for at most {hours} hours at once. The host may go further.")


def rest(draft: Draft, command: Rest) -> None:
    _gathered(draft, command.party or draft.state.order).rest(draft.book.restored_by_rest)


def wait(draft: Draft, command: Wait) -> None:
    party = _gathered(draft, command.party or draft.state.order)
    party.wait(command.seconds)
    if command.seconds is None or command.seconds >= HOUR:
        party.restore(draft.book.restored_hourly)


def paradox(draft: Draft, command: Paradox) -> None:
    draft.book.paradox(_gathered(draft, (command.who,)), command.survives)


def _gathered(draft: Draft, ids: tuple[str, ...]) -> Party:
    state, profiles = draft.state, [draft.profile(who) for who in ids]
    if not ids or len(set(ids)) < len(ids):
        raise Refused("invalid", "A `party` names at least one creature, and each once.")
    if state.phase in ("reaction", "ruling"):
        raise pending(draft)
    for who in (state.actor, *ids):
        if who in state.moves:
            raise Refused("action_unfinished", f"{who} must finish or stop its move first.")
    book = draft.book
    return Party(
        draft, [Member(p.sheet.id, p.stats, p.speeds, book.pools(p.sheet, p.stats)) for p in profiles]
    )
