"""The host's word on a creature: a halt, damage, a pool, a secret or a note."""

from msgspec.structs import replace

from ...events import changes
from ...events.turns import PoolChanged
from .. import commands
from ..draft import Draft
from ..errors import Refused
from .crowd import occupants
from .scenery import trap_at
from .settling import close_move


def halt(draft: Draft, command: commands.Halt) -> None:
    draft.profile(command.who)
    if command.who not in draft.state.moves:
        raise Refused("no_movement", f"{command.who} has no move to halt.")
    close_move(draft, command.who, "halted")


def damage(draft: Draft, command: commands.Damage) -> None:
    draft.profile(command.who)
    draft.hurt(command.who, command.amount, "host", command.kind)


def adjust(draft: Draft, command: commands.Adjust) -> None:
    draft.profile(command.who)
    pools = draft.state.status[command.who].pools
    pool = draft.book.named("pool", command.pool, pools)
    draft.emit(PoolChanged(command.who, pool, max(command.amount, -pools[pool]), "host"))


def hide_or_reveal(draft: Draft, command: commands.Hide) -> None:
    state, who, hide = draft.state, command.who, not isinstance(command, commands.Reveal)
    if command.at is not None and who is None:
        draft.emit(changes.TrapSet(replace(trap_at(draft, command.at), hidden=hide)))
    elif who is None or command.at is not None:
        raise Refused("invalid", "Give either `who`, for a creature, or `at`, for a trap.")
    elif draft.profile(who).sheet.hidden == hide:
        raise Refused("invalid", f"{who} is {'already' if hide else 'not'} hidden.")
    elif not hide:
        draft.emit(changes.Revealed(who, state.at[who]))
    elif occupants(draft, who, state.at[who]):
        raise Refused("inside_creature", f"{who} cannot hide while it shares a square.", state.at[who])
    elif who in _waited_on(draft):
        raise Refused("reaction_pending", f"{who} cannot hide while it is part of a reaction or ruling.")
    else:
        draft.emit(changes.Hidden(who))


def _waited_on(draft: Draft) -> list[str | None]:
    window = draft.state.window
    parties = [party for ruling in draft.state.rulings for party in (ruling.who, ruling.target)]
    return [*parties, *((window.mover, *window.awaiting) if window else ())]


def note(draft: Draft, command: commands.Note) -> None:
    if command.who is not None:
        draft.profile(command.who)
    draft.emit(changes.Noted(command.kind, command.text, command.who, command.data, command.secret))
