"""From a command to its events: who may send it, and which rule decides it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec.structs import replace

from . import commands as c
from .draft import Draft
from .errors import BadInput, Refused
from .rules import (
    actions,
    checks,
    displacement,
    hosting,
    orders,
    reactions,
    roster,
    scenery,
    skills,
    travel,
    turns,
)

Rule = Callable[[Draft, Any], None]

CHOICES: dict[type[c.Command], Rule] = {
    c.Act: actions.act,
    c.Move: orders.move,
    c.Jump: orders.jump,
    c.Posture: orders.posture,
    c.Switch: orders.switch,
    c.Stop: orders.stop,
    c.Drop: orders.drop,
    c.EndTurn: turns.end_turn,
    c.Enter: checks.enter,
    c.React: reactions.react,
    c.Travel: travel.travel,
    c.Teleport: orders.teleport,
}
"""What a seat may do with its own creatures."""

INTERVENTIONS: dict[type[c.Command], Rule] = {
    c.Resolve: reactions.resolve,
    c.Halt: hosting.halt,
    c.Damage: hosting.damage,
    c.Adjust: hosting.adjust,
    c.Check: skills.check,
    c.Challenge: skills.challenge,
    c.Rest: travel.rest,
    c.Wait: travel.wait,
    c.Paradox: travel.paradox,
    c.Push: displacement.push_or_pull,
    c.Pull: displacement.push_or_pull,
    c.Slide: displacement.slide,
    c.Add: roster.add,
    c.Remove: roster.remove,
    c.Put: roster.put,
    c.Change: roster.change,
    c.Reorder: roster.reorder,
    c.Paint: scenery.paint,
    c.SetDoor: scenery.set_door,
    c.SetTrap: scenery.set_trap,
    c.RemoveTrap: scenery.remove_trap,
    c.Hide: hosting.hide_or_reveal,
    c.Reveal: hosting.hide_or_reveal,
    c.Note: hosting.note,
}
"""What only the host may do."""

_UNSAID: dict[str, object] = {"rolls": (), "halt": False, "damage": 0, "check": False} | dict.fromkeys(
    ("success", "range", "factor", "speed", "distance")
)


@cache
def _hosts_fields(fields: tuple[str, ...]) -> list[tuple[str, object]]:
    """Those of a command's fields that only the host may give, and their values when left out."""
    return [(field, unsaid) for field, unsaid in _UNSAID.items() if field in fields]


def decide(draft: Draft, command: c.Command) -> None:
    """Emit a command's events on the draft, or raise `Refused`."""
    if command.by is not None:
        _authorise(draft, command, command.by)
    if rule := CHOICES.get(type(command)):
        actor = draft.state.actor
        rule(draft, command)
        if draft.book.rules.any_time and type(command) is not c.EndTurn:
            turns.hand_back(draft, actor)
    elif isinstance(command, c.Batch):
        for part in command.commands:
            if (part.id, part.expect, part.by) != (None, None, None):
                raise Refused("invalid", "`id`, `expect` and `by` belong to the batch, not to its commands.")
            shared = len(draft.rolls)
            draft.rolls = part.rolls + draft.rolls
            decide(draft, replace(part, by=command.by))
            draft.rolls = draft.rolls[max(0, len(draft.rolls) - shared) :]  # Its own spare dice are dropped.
            if command.by is not None:
                draft.mark()
    else:
        try:
            INTERVENTIONS[type(command)](draft, command)
        except BadInput as mistake:
            raise Refused("invalid", str(mistake)) from None
        reactions.carry_on(draft)


def _authorise(draft: Draft, command: c.Command, seat: str) -> None:
    if type(command) in INTERVENTIONS:
        raise Refused("forbidden", f"Only the host may send '{command.__struct_config__.tag}'.")
    for field, unsaid in _hosts_fields(command.__struct_fields__):
        if getattr(command, field) != unsaid:
            raise Refused("forbidden", f"Only the host gives `{field}`.")
    for who in getattr(command, "party", None) or ([command.who] if hasattr(command, "who") else ()):
        if draft.profile(who).sheet.controller != seat:
            raise Refused("forbidden", f"{seat} does not control {who}.")
