"""From a command to its events: who may send it, and which rule decides it."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from . import commands as c
from .draft import Draft
from .errors import BadInput, Refused
from .rules import actions, checks, displacement, hosting, orders, reactions, turns

Rule = Callable[[Draft, Any], None]

CHOICES: dict[type[c.Command], Rule] = {
    c.Act: actions.act,
    c.Move: orders.move,
    c.Switch: orders.switch,
    c.Stop: orders.stop,
    c.Drop: orders.drop,
    c.EndTurn: turns.end_turn,
    c.Enter: checks.enter,
    c.React: reactions.react,
}
"""What a seat may do with its own creatures."""

INTERVENTIONS: dict[type[c.Command], Rule] = {
    c.Resolve: reactions.resolve,
    c.Halt: hosting.halt,
    c.Damage: hosting.damage,
    c.Push: displacement.push_or_pull,
    c.Pull: displacement.push_or_pull,
    c.Slide: displacement.slide,
    c.Teleport: displacement.teleport,
    c.Add: hosting.add,
    c.Remove: hosting.remove,
    c.Put: hosting.put,
    c.Change: hosting.change,
    c.Reorder: hosting.reorder,
    c.Paint: hosting.paint,
    c.SetDoor: hosting.set_door,
    c.SetTrap: hosting.set_trap,
    c.RemoveTrap: hosting.remove_trap,
    c.Hide: hosting.hide_or_reveal,
    c.Reveal: hosting.hide_or_reveal,
    c.Note: hosting.note,
}
"""What only the host may do, in any phase."""

_OUTCOMES: dict[str, object] = {"rolls": (), "success": None, "halt": False, "damage": 0}


def decide(draft: Draft, command: c.Command) -> None:
    """Emit a command's events on the draft, or raise `Refused`."""
    if command.by is not None:
        _authorise(draft, command, command.by)
    if rule := CHOICES.get(type(command)):
        rule(draft, command)
    elif isinstance(command, c.Batch):
        for part in command.commands:
            if (part.id, part.expect, part.by) != (None, None, None):
                raise Refused("invalid", "`id`, `expect` and `by` belong to the batch, not to its commands.")
            draft.rolls = part.rolls + draft.rolls
            decide(draft, replace(part, by=command.by))
    else:
        try:
            INTERVENTIONS[type(command)](draft, command)
        except BadInput as mistake:
            raise Refused("invalid", str(mistake)) from None
        reactions.carry_on(draft)


def _authorise(draft: Draft, command: c.Command, seat: str) -> None:
    if type(command) in INTERVENTIONS:
        raise Refused("forbidden", f"Only the host may send '{command.__struct_config__.tag}'.")
    if any(getattr(command, field, unsaid) != unsaid for field, unsaid in _OUTCOMES.items()):
        raise Refused("forbidden", "Only the host gives dice, damage, a halt or the outcome of a check.")
    for who in getattr(command, "party", None) or ([command.who] if hasattr(command, "who") else ()):
        if draft.profile(who).sheet.controller != seat:
            raise Refused("forbidden", f"{seat} does not control {who}.")
