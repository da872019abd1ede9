"""What a command would cost, and whom it would provoke."""

from msgspec import Struct

from ...events.moves import ModeSwitched, Moved, Teleported, TrapTriggered
from ...events.values import Column, Number, Square
from ..commands import React
from ..draft import Draft
from ..rules.reactions import react
from ..space.geometry import tidy
from ..state import State
from .changes import step_costs


class Step(Struct, frozen=True, omit_defaults=True):
    to: Square
    cost: Number
    cause: str = ""
    """What made it difficult."""
    mode: str = ""
    """Given where this is no step, but a switch to that mode."""


class Provocation(Struct, frozen=True):
    who: str
    at: Square
    """The square whose leaving provokes."""


class Preview(Struct, frozen=True):
    """As if every reaction were declined."""

    cost: Number
    left: Number
    steps: tuple[Step, ...]
    provokes: tuple[Provocation, ...]
    traps: tuple[Column, ...]


def preview(before: State, draft: Draft, who: str | None) -> Preview:
    """Describe a decided draft. Its dice are not the game's, and none of them is told."""
    state, provokes = draft.state, []
    while (window := state.window) and window.awaiting and window is not before.window and not state.rulings:
        if not (before.window and before.window.id == window.id):
            provokes += [Provocation(foe, state.at[window.mover]) for foe in window.awaiting]
        for foe in window.awaiting:
            react(draft, React(foe, take=False))
        state.origin += 1
    steps = tuple(_steps(before, draft))
    move = state.moves.get(who or state.actor)
    traps = tuple(event.trap.at for event in draft.events if isinstance(event, TrapTriggered))
    return Preview(
        tidy(sum(step.cost for step in steps)), draft.left(move) if move else 0, steps, tuple(provokes), traps
    )


def _steps(before: State, draft: Draft) -> list[Step]:
    costs, steps = step_costs(before, draft.book.metric, draft.events), list[Step]()
    trial = Draft(before.copy(), draft.book)
    for event in draft.events:
        if isinstance(event, Moved):
            causes = event.causes or [""] * len(event.path)
            steps += map(Step, event.path, next(costs), causes)
        elif isinstance(event, Teleported) and event.price:
            steps.append(Step(event.to, event.cost))
        elif isinstance(event, ModeSwitched):
            toll = event.move.tolls - trial.state.moves[event.who].tolls
            steps.append(Step(trial.state.at[event.who], toll, mode=event.mode))
        trial.emit(event)
    return steps
