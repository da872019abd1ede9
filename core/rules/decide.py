"""From a command to its events: whether its sender may send it, whether the phase allows it, and its rule."""

from functools import cache

from msgspec.structs import fields, replace

from ..commands import HOST_ONLY, BetweenMoves, Choice, Command, EndTurn, Movement, named_in
from ..errors import BadInput, Refused
from ..rulebooks.catalogue import Batch, Custom
from ..state.machine import refusals
from . import actions, data, host, movement, scenes  # noqa: F401  Importing a module registers its rules.
from .aftermath import aftermath
from .draft import RULE_FOR, Context, Draft, Rule, rule
from .falls import close_move
from .opening import is_untouched
from .reactions import continue_play
from .travel import journeys  # noqa: F401
from .turns import become_actor, end_cutting_in, require_move, require_phase


@cache
def _handling(kind: type[Command]) -> tuple[Rule, dict[str, str], bool]:
    """A kind of command's rule, the phases that refuse it, and whether it is a `Choice`."""
    nearest = next((base for base in kind.__mro__ if base in RULE_FOR), Custom)
    return RULE_FOR[nearest], refusals(kind), issubclass(kind, Choice)


def decide(draft: Draft, command: Command) -> None:
    """Emit a command's events on the draft, or raise `Refused`."""
    if extensions := draft.extensions:
        command = extensions.as_declared(command)
    its_rule, refused_in, is_choice = _handling(type(command))
    state = draft.state
    actor = state.actor
    if command.by is not None:
        _authorise(draft, command)
    if is_choice and command.who != actor:  # type: ignore[attr-defined]
        become_actor(draft, command.who, command)  # type: ignore[attr-defined]
    if state.phase in refused_in:
        _require_phase(draft, command)
    try:
        if extensions:
            extensions.apply(its_rule, draft, command)
        else:
            its_rule(draft, command)
    except BadInput as mistake:
        raise Refused("invalid", str(mistake)) from None
    if not (is_choice or command.open_to_seats):
        continue_play(draft)
    if state.links or state.standing_orders or state.set_aside or state.actor != state.turn:
        aftermath(draft)
    if (
        (draft.book.rules.any_time or state.exploring)
        and command.open_to_seats
        and type(command) not in (EndTurn, Batch)
    ):
        end_cutting_in(draft, actor)
    if extensions:
        extensions.answer(draft)


def _require_phase(draft: Draft, command: Command) -> None:
    """A wrong id is told before a wrong phase."""
    named = [draft.profile(who).id for who in named_in(command)]
    if isinstance(command, Movement):
        require_move(draft, command.who)
    elif (
        isinstance(command, BetweenMoves)
        and is_untouched(draft, draft.state.actor)
        and not draft.state.waiting
    ):
        close_move(draft, draft.state.actor, "travel")
    require_phase(draft, type(command), named[0] if named else None)


@rule
def batch(draft: Draft, command: Batch) -> None:
    for part in command.commands:
        decide_part(draft, part, command.by)
        if command.by is not None:
            draft.savepoint = draft.save()
        if draft.extensions and draft.extensions.stopped:
            return


def decide_part(draft: Draft, part: Command, by: str | None) -> None:
    """Decide a command that is given within another."""
    if (part.id, part.expect, part.by, part.sender) != (None, None, None, None):
        raise Refused(
            "invalid", "`id`, `expect`, `by` and `sender` belong to the batch, not to its commands."
        )
    shared = len(draft.rolls)
    draft.rolls = part.rolls + draft.rolls
    decide(draft, replace(part, by=by))
    draft.rolls = draft.rolls[max(0, len(draft.rolls) - shared) :]  # Its own spare dice are dropped.


@rule
def custom(draft: Draft, command: Custom) -> None:
    """In a game with extensions, the command has by now become one of theirs."""
    raise Refused("invalid", f"There is no command '{command.name}': this game has no extensions.")


def _authorise(game: Context, command: Command) -> None:
    if not command.open_to_seats:
        raise Refused("forbidden", f"Only the host may send '{command.__struct_config__.tag}'.")
    for field, left_out in _host_only(type(command)):
        if getattr(command, field) != left_out:
            raise Refused("forbidden", f"Only the host gives `{field}`.")
    for who in named_in(command):
        if game.profile(who).sheet.controller != command.by:
            raise Refused("forbidden", f"{command.by} does not control {who}.")


@cache
def _host_only(kind: type[Command]) -> list[tuple[str, object]]:
    """The fields that only the host may give, each with its value when left out."""
    return [(f.name, f.default) for f in fields(kind) if HOST_ONLY in getattr(f.type, "__metadata__", ())]
