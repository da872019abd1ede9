"""What a command would cost, and whom it would provoke."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat, starmap
from typing import Any

from msgspec import Struct

from ...events import (
    Embarked,
    Event,
    Jumped,
    ModeSwitched,
    Moved,
    Number,
    Place,
    PoolChanged,
    ReactionOffered,
    Rolled,
    RulingRequested,
    Square,
    Teleported,
    TrapTriggered,
    Travelled,
    Voyage,
)
from ..commands import React, Resolve
from ..rules.decide import decide
from ..rules.draft import Draft
from ..rules.reactions import ATTACK
from ..space.geometry import Metric
from ..state.evolve import evolve
from ..state.model import State
from ..sums import tidy
from .changes import step_costs

_PLACED = Moved, Teleported, ModeSwitched, ReactionOffered
"""The events that are described from the state before them."""
_JOURNEYS = frozenset({Embarked, Travelled})


class Step(Struct, frozen=True, omit_defaults=True):
    to: Square
    cost: Number
    cause: str = ""
    """What made it difficult."""
    mode: str = ""
    """Given where this is no step, but a switch to that mode."""
    leap: bool = False
    """It is a jump or a teleport."""


class Provocation(Struct, frozen=True):
    who: str
    at: Square
    """The square whose leaving provokes."""


class Preview(Struct, frozen=True, omit_defaults=True):
    """As if every reaction were declined, and every check on the way passed."""

    cost: Number
    left: Number
    steps: tuple[Step, ...]
    provokes: tuple[Provocation, ...]
    traps: tuple[Place, ...]
    distance: Number | None = None
    """Of a journey, in `unit`. It and `seconds` are None for any other command."""
    unit: str | None = None
    seconds: Number | None = None
    costs: dict[str, dict[str, int]] = {}
    """By creature, how a journey changes each of its pools."""
    estimated: bool = False
    """The journey depends on dice, which are taken at their average."""
    stops: tuple[str, ...] = ()
    """The effects in whose zones the move would wait for a ruling."""


def preview(before: State, draft: Draft, who: str | None) -> Preview:
    """Describe a decided draft. Its dice are not the game's, and none of them is told."""
    provokes, draft.declined = list(starmap(Provocation, draft.declined or ())), None
    _decline_and_pass(before, draft)
    steps: list[Step] = []
    state, then, applied, traps, stops = draft.state, before, 0, [], []
    for n, event in enumerate(draft.events):
        if isinstance(event, _PLACED):
            then, applied = _after(then, draft.events[applied:n]), n
            if isinstance(event, ReactionOffered):
                provokes.append(Provocation(event.who, then.at[event.target]))
            else:
                steps += _steps(draft.book.metric, then, event)
        elif isinstance(event, TrapTriggered):
            traps.append(event.trap.at)
        elif (
            isinstance(event, RulingRequested)
            and event.ruling.path is not None
            and event.ruling.about in before.effects
        ):
            stops.append(event.ruling.about)
    cost, left = tidy(sum([step.cost for step in steps])), draft.left(state.moves.get(who or state.actor))
    journey = {} if _JOURNEYS.isdisjoint(map(type, draft.events)) else _journey(draft.events)
    return Preview(cost, left, tuple(steps), tuple(provokes), tuple(traps), stops=tuple(stops), **journey)


def _after(state: State, events: list[Event]) -> State:
    state = state.copy() if events else state
    for event in events:
        evolve(state, event)
    return state


def _journey(events: Sequence[Event]) -> dict[str, Any]:
    voyages = dict.fromkeys(event.voyage for event in events if isinstance(event, Embarked))
    legs: list[Travelled | Voyage] = [*(event for event in events if isinstance(event, Travelled))] or [
        *voyages
    ]
    costs = defaultdict[str, Counter[str]](Counter)
    for event in events:
        if isinstance(event, PoolChanged):
            costs[event.who][event.pool] += event.by
    return {
        "distance": tidy(sum(leg.distance for leg in legs if leg.unit == legs[0].unit)),
        "unit": legs[0].unit,
        "seconds": tidy(sum(leg.seconds or 0 for leg in legs)),
        "costs": {who: {pool: by for pool, by in pools.items() if by} for who, pools in costs.items()},
        "estimated": any(isinstance(event, Rolled) for event in events),
    }


def _decline_and_pass(before: State, draft: Draft) -> None:
    """Decline each reaction, and pass each check on the way, that the command has led to."""
    state = draft.state
    state.standing_orders = {}
    while True:
        state.last_command += 1  # So that each window has an id of its own.
        if state.rulings:
            if (ruling := state.rulings[0]) in before.rulings or (
                ruling.path is None and ruling.about != ATTACK
            ):
                return
            decide(draft, Resolve(ruling.who, success=ruling.about != ATTACK))
        elif (window := state.window) and window.awaiting and window is not before.window:
            decide(draft, React(window.awaiting[0], take=False))
        else:
            return


def _steps(metric: Metric, before: State, event: Moved | Teleported | ModeSwitched) -> Iterable[Step]:
    if isinstance(event, ModeSwitched):
        return [Step(before.at[event.who], event.move.tolls - before.moves[event.who].tolls, mode=event.mode)]
    if isinstance(event, Teleported):
        return [Step(event.to, event.cost, leap=True)] if event.price else []
    if isinstance(event, Jumped):
        return [Step(event.path[-1], event.cost, leap=True)]
    return map(Step, event.path, step_costs(metric, before, event), event.causes or repeat(""))
