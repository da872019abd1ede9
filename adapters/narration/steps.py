"""A stretch of path, and how its price adds up."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ...core import CreatureState
from ...events.moves import Moved
from ...events.values import Square
from .scene import Line, Scene, describe
from .words import VERBS, counted, figure, spaced, square

_DIAGONALS = {
    "alternating": "Diagonals cost 1, 2, 1, 2: each counts one and a half, and the total is rounded down.",
    "alternating_long": "Diagonals cost 2, 1, 2, 1: each counts one and a half, and the total is rounded up.",
    "one_and_half": "A diagonal counts one and a half squares.",
    "exact": "A diagonal counts the square root of two.",
    "two": "A diagonal counts two squares.",
}


class _Hindrance(NamedTuple):
    label: str
    subject: str


_HINDRANCES = {
    "ascent": _Hindrance("rising", "gaining altitude"),
    "terrain": _Hindrance("on rough ground", "rough ground"),
    "water": _Hindrance("in water", "water above the knees"),
    "dragging": _Hindrance("dragging", "dragging a creature"),
    "squeezing": _Hindrance("squeezing", "squeezing"),
    "current": _Hindrance("in a current", "a current"),
    "turbulence": _Hindrance("in turbulence", "turbulent air"),
    "wind": _Hindrance("into the wind", "a headwind"),
    "unstable": _Hindrance("on an unstable wall", "an unstable wall"),
    "creature": _Hindrance("through a creature", "another creature's square"),
    "unskilled": _Hindrance("without the speed", "a mode without its speed"),
}


def hindrance(cause: str) -> _Hindrance:
    return _HINDRANCES.get(cause) or _Hindrance(spaced(cause), spaced(cause))


class _Kind(NamedTuple):
    """Steps of one kind are added up together."""

    ticks: int
    diagonal: bool
    cause: str
    posture: str
    """Given if it multiplies the price."""


@describe.register
def _moved(event: Moved, scene: Scene) -> Line:
    mover = scene.was(event.who)
    squares = mover.at if mover else event.path[0], *event.path
    posture = mover.posture if mover and scene.rules.postures.get(mover.posture, 1) > 1 else ""
    carrying = "slippery" if scene.rules.slides else None  # It is told by the slide that follows.
    causes = [cause if cause != carrying else "" for cause in event.causes] or [""] * len(event.path)
    kinds = Counter(
        _Kind(ticks, _is_diagonal(*step, mover, scene), cause, posture)
        for step, ticks, cause in zip(pairwise(squares), event.prices, causes, strict=False)
    )
    way, price = _way(squares, scene), _price(event, kinds, scene)
    text = f"{scene.name(event.who)} {_verb(mover, scene)} {way}{'' if price == way else f': {price}'}"
    return Line(f"{text}. Now at {square(event.path[-1])}{scene.with_left(event.who)}.", _rule(kinds, scene))


def _verb(mover: CreatureState | None, scene: Scene) -> str:
    if mover is None:
        return "moves"
    if mover.mode != "walk":
        return VERBS.get(mover.mode, f"{mover.mode}s")
    action = scene.rules.actions.get(mover.action or "")
    return "crawls" if mover.posture == "prone" else (action and action.verb) or "walks"


def _difficulty_rule(scene: Scene) -> str:
    rules, more = scene.rules, scene.rules.difficulty - 1
    if not (rules.flat_difficulty or rules.penalties == "add"):
        return f"A difficult step costs {rules.difficulty} × its price, whatever the causes."
    extra = scene.length(more * rules.square) if rules.flat_difficulty else f"{more} × the step's price"
    others = " So do squeezing, and climbing or swimming without the speed." * (rules.penalties == "add")
    return f"Each level of difficult terrain adds {extra}.{others}"


def posture_rule(posture: str, scene: Scene) -> str:
    return f"Each step costs {scene.rules.postures[posture]} × its price while {spaced(posture)}."


def _is_diagonal(here: Square, there: Square, mover: CreatureState | None, scene: Scene) -> bool:
    """Whether a step was priced as a diagonal, which a flier's step down need not be."""
    if mover and mover.mode == "fly" and there[2] < here[2] and scene.rules.descent in ("level", "free"):
        there = there[0], there[1], here[2]
    return scene.metric.step(here, there) != scene.metric.straight


def _way(squares: tuple[Square, ...], scene: Scene) -> str:
    rise = (squares[-1][2] - squares[0][2]) * scene.rules.square
    height = f"{scene.length(abs(rise))} {'up' if rise > 0 else 'down'}"
    along = sum(here[:2] != there[:2] for here, there in pairwise(squares))
    if not rise:
        return counted(len(squares) - 1, "square")
    return f"{counted(along, 'square')} along and {height}" if along else height


def _price(event: Moved, kinds: Counter[_Kind], scene: Scene) -> str:
    cost, tick = scene.length(event.cost), scene.rules.square / scene.metric.straight
    (first, *others), exact = kinds, figure(sum(event.prices) * tick)
    if not (others or first.diagonal or first.posture):
        if first.cause:
            return f"{cost}, {hindrance(first.cause).subject} is difficult"
        if first.ticks == scene.metric.straight:
            return cost
    terms = " + ".join(_term(kind, steps, tick) for kind, steps in kinds.items())
    if exact == figure(event.cost):
        return f"{terms} = {cost}"
    carried = " with the half carried over" if event.cost > sum(event.prices) * tick else ""
    return f"{terms} = {exact}, counted as {cost}{carried if scene.metric.round_up == 0 else ''}"


def _term(kind: _Kind, steps: int, tick: float) -> str:
    notes = ["diagonal"] * kind.diagonal + ([hindrance(kind.cause).label] if kind.cause else [])
    notes += [spaced(kind.posture)] if kind.posture else []
    return f"{steps} × {figure(kind.ticks * tick)}" + (f" ({' '.join(notes)})" if notes else "")


def _rule(kinds: Counter[_Kind], scene: Scene) -> str | None:
    rules = []
    if posture := next(iter(kinds)).posture:
        rules.append(posture_rule(posture, scene))
    if any(kind.cause not in ("", "" if scene.rules.difficult_spaces else "creature") for kind in kinds):
        rules.append(_difficulty_rule(scene))
    if any(kind.diagonal for kind in kinds) and scene.rules.diagonal in _DIAGONALS:
        rules.append(_DIAGONALS[scene.rules.diagonal])
    return " ".join(rules) or None
