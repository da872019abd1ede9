"""Why an enemy within reach was offered no reaction."""

from ...core import Spared
from .scene import Line, Scene
from .words import spaced, square

_REASONS = {
    "no_reaction_left": "{foe} has no reaction left",
    "safe_action": "the movement from {source} provokes nothing",
    "shielded": "{mover} has taken an action that keeps the whole turn from provoking",
    "charge_target": "{foe} is the target of the {action}",
    "passage": "{mover} has won a way through {foe}'s square this turn",
    "already_asked": "{foe} has already had its chance in this move",
    "cannot_react": "{foe} is unable to react",
    "hidden": "one of the two is hidden",
    "still_in_reach": "{mover} stays within reach",
}


def describe_spared(spared: Spared, scene: Scene) -> Line:
    foe, mover, action = scene.name(spared.who), scene.name(spared.mover), spaced(spared.action).title()
    opener = scene.rules.actions.get(spared.action)
    source = f"the {action} action" if opener and not opener.provokes else "an action taken in mid-move"
    reason = _REASONS.get(spared.reason, spaced(spared.reason))
    reason = reason.format(foe=foe, mover=mover, action=action, source=source)
    return Line(f"{foe} gets no {scene.rules.reaction_name} as {mover} leaves {square(spared.at)}: {reason}.")
