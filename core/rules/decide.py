"""From a command to its events: whether its sender may send it, whether the phase allows it, and its rule."""

from typing import NamedTuple

from msgspec.structs import fields, replace

from ..commands import HOST_ONLY, Choice, Command, EndTurn, named_in
from ..errors import BadInput, Refused
from ..rulebooks.catalogue import Batch
from ..state.machine import refusals
from . import actions, host, movement  # noqa: F401  Importing a module registers its rules.
from .draft import RULE_FOR, Context, Draft, Rule, rule
from .reactions import continue_play
from .travel import journeys  # noqa: F401
from .turns import become_actor, end_cutting_in, require_phase


class _Handling(NamedTuple):
    rule: Rule
    refused_in: dict[str, str]
    host_only: list[tuple[str, object]]
    """Fields, and their values when left out."""


_HANDLING: dict[type[Command], _Handling] = {}


def _handling(kind: type[Command]) -> _Handling:
    host_only = [
        (f.name, f.default) for f in fields(kind) if HOST_ONLY in getattr(f.type, "__metadata__", ())
    ]
    rule = next(RULE_FOR[base] for base in kind.__mro__ if base in RULE_FOR)
    return _HANDLING.setdefault(kind, _Handling(rule, refusals(kind), host_only))


def decide(draft: Draft, command: Command) -> None:
    """Emit a command's events on the draft, or raise `Refused`."""
    state, kind, actor = draft.state, type(command), draft.state.actor
    rule, refused_in, host_only = _HANDLING.get(kind) or _handling(kind)
    if command.by is not None:
        _authorise(draft, command, host_only)
    if isinstance(command, Choice) and (command.who != actor or actor not in state.at):
        become_actor(draft, command.who)
    if state.phase in refused_in:
        require_phase(draft, kind, next((draft.profile(who).id for who in named_in(command)), None))
    try:
        rule(draft, command)
    except BadInput as mistake:
        raise Refused("invalid", str(mistake)) from None
    if not kind.open_to_seats:
        continue_play(draft)
    elif draft.book.rules.any_time and kind not in (EndTurn, Batch):
        end_cutting_in(draft, actor)


@rule
def batch(draft: Draft, command: Batch) -> None:
    for part in command.commands:
        if (part.id, part.expect, part.by) != (None, None, None):
            raise Refused("invalid", "`id`, `expect` and `by` belong to the batch, not to its commands.")
        shared = len(draft.rolls)
        draft.rolls = part.rolls + draft.rolls
        decide(draft, replace(part, by=command.by))
        draft.rolls = draft.rolls[max(0, len(draft.rolls) - shared) :]  # Its own spare dice are dropped.
        if command.by is not None:
            draft.savepoint = draft.save()


def _authorise(game: Context, command: Command, host_only: list[tuple[str, object]]) -> None:
    if not command.open_to_seats:
        raise Refused("forbidden", f"Only the host may send '{command.__struct_config__.tag}'.")
    for field, left_out in host_only:
        if getattr(command, field) != left_out:
            raise Refused("forbidden", f"Only the host gives `{field}`.")
    for who in named_in(command):
        if game.profile(who).sheet.controller != command.by:
            raise Refused("forbidden", f"{command.by} does not control {who}.")
