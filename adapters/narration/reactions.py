"""Reactions, and the host's rulings."""

from ...core.toolkit import ATTACK
from ...events import reactions
from .scene import Line, Scene, describe
from .words import spaced, square

_PROVOCATIONS = {
    "leave_square": "Stepping out of any threatened square provokes that enemy, if it has a reaction left.",
    "leave_reach": "Leaving an enemy's reach provokes it, if it has a reaction left.",
}
_FURTHER_RULES = {
    "provoke_entering": "Coming into an enemy's reach provokes it.",
    "provoke_in_place": "A move action that leaves no square provokes as it ends.",
    "provoke_once": "A move provokes each enemy once.",
}


@describe.register
def _bookkeeping(event: reactions.MovePaused | reactions.ReactionsResumed, scene: Scene) -> None:
    """The offers and answers tell these."""


@describe.register
def _offered(event: reactions.ReactionOffered, scene: Scene) -> Line:
    at = mover.at if (mover := scene.was(event.target)) else None
    rules = [_PROVOCATIONS.get(scene.rules.provoke)]
    rules += [rule for option, rule in _FURTHER_RULES.items() if getattr(scene.rules, option)]
    return Line(
        f"{scene.name(event.target)} provokes {scene.name(event.who)}{f' at {square(at)}' if at else ''}, "
        "and the move waits.",
        " ".join(filter(None, rules)) or None,
    )


@describe.register
def _answered(event: reactions.ReactionAnswered, scene: Scene) -> Line:
    choice = "takes" if event.take else "declines"
    return Line(f"{scene.name(event.who)} {choice} the {scene.rules.reaction_name}.")


@describe.register
def _standing_order_set(event: reactions.StandingOrderSet, scene: Scene) -> Line:
    answer = "be asked about" if event.react == "ask" else event.react
    return Line(f"From now on {scene.name(event.who)} will {answer} each {scene.rules.reaction_name}.")


def _attempt(who: str, about: str, scene: Scene) -> str:
    attempts = {ATTACK: scene.rules.reaction_name, "enter": "attempt to enter an enemy's square"}
    if about not in attempts and about in scene.before.effects:
        return f'{scene.name(who)}\'s move into "{about}"'
    return f"{scene.name(who)}'s {attempts.get(about) or f'{spaced(about)} check'}"


@describe.register
def _ruling_requested(event: reactions.RulingRequested, scene: Scene) -> Line:
    dc = "" if event.ruling.dc is None else f", at DC {event.ruling.dc}"
    return Line(f"The host is to rule on {_attempt(event.who, event.ruling.about, scene)}{dc}.")


@describe.register
def _ruled(event: reactions.Ruled, scene: Scene) -> Line:
    outcome = {True: "succeeds", False: "fails", None: "is resolved"}[event.success]
    return Line(f"{_attempt(event.who, event.about, scene)} {outcome}.")


@describe.register
def _passage_opened(event: reactions.PassageOpened, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} may pass through {scene.name(event.target)}'s square this turn.",
        f"A foe whose square has been won gets no {scene.rules.reaction_name} for the rest of the turn.",
    )
