"""The turn machine: the phase after each event, and the commands that each phase allows.

A turn starts `ready`, or in `upkeep` for a creature in flight. An action that grants distance makes it
`moving`, until that move closes. A move waits in `reaction` while enemies answer it, and any check waits
in `ruling` for the host. Where anyone may act at any time, the phase is that of whoever acted last.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, NoReturn, get_args

from transitions import Machine

from ...events import AnyEvent, Event, journeys, moves, reactions, turns
from ..commands import BetweenMoves, Choice, Command, Movement, React, Resolve
from ..errors import RULES, Refused
from .model import Phase

PHASES: tuple[Phase, ...] = get_args(Phase)
SAME = "="

TRANSITIONS: list[tuple[type[Event], str, str]] = [
    # A turn ends only when its last action is complete.
    (turns.TurnEnded, "ready", SAME),
    (turns.TurnStarted, "ready", SAME),
    (turns.TurnDeferred, "upkeep ready", "ready"),
    (turns.ExplorationBegan, "ready", SAME),
    (turns.FightBegan, "ready", SAME),
    # A flier holds its altitude or sinks, before anything else.
    (moves.UpkeepDue, "ready", "upkeep"),
    (moves.UpkeepPaid, "upkeep", "ready"),
    (moves.Sank, "upkeep", "ready"),
    (moves.UpkeepWaived, "upkeep", "ready"),
    # Only an action grants movement, and the move closes before the next one.
    (turns.ActionTaken, "ready", SAME),
    (turns.MoveOpened, "ready", "moving"),
    (turns.MoveSetAside, "ready moving reaction ruling", "ready"),
    (turns.MoveTakenUp, "ready", "moving"),
    (turns.ActionInterposed, "moving", SAME),
    (moves.Routed, "moving", SAME),
    (moves.Moved, "moving", SAME),
    (moves.Jumped, "moving", SAME),
    (moves.Slid, "moving", SAME),
    (moves.Overlapped, "moving", SAME),
    (moves.ModeSwitched, "moving", SAME),
    (turns.MoveClosed, "moving reaction ruling", "ready"),
    # A move pauses for reactions, and for the host's rulings.
    (reactions.MovePaused, "moving", "reaction"),
    (reactions.ReactionOffered, "reaction", SAME),
    (reactions.ReactionAnswered, "reaction ruling", SAME),
    (reactions.RulingRequested, "ready moving reaction ruling", "ruling"),
    (reactions.Ruled, "ruling", SAME),
    (reactions.ReactionsResumed, "ruling", "reaction"),
    (reactions.PassageOpened, "moving", SAME),
    (turns.MoveResumed, "ready moving reaction ruling", "moving"),
    (turns.TurnResumed, "ready moving ruling", "ready"),
    # Nobody sets out in the middle of a move.
    (journeys.Travelled, "upkeep ready", SAME),
    (journeys.Embarked, "upkeep ready", SAME),
]
"""Every other event, such as damage or a push, may happen in any phase and leaves it as it is."""


def _only_in(phases: str, refusal: str, while_waiting: str = "reaction_pending") -> dict[str, str]:
    """The refusal's code in each other phase."""
    others = (phase for phase in PHASES if phase not in phases.split())
    return {phase: while_waiting if phase in ("reaction", "ruling") else refusal for phase in others}


COMMANDS: dict[type[Command], dict[str, str]] = {
    Choice: _only_in("upkeep ready moving", ""),
    Movement: _only_in("moving", "no_movement"),
    BetweenMoves: _only_in("upkeep ready", "action_unfinished"),  # `act` uses it too, unless it interposes.
    React: _only_in("reaction ruling", "not_awaited"),
    Resolve: _only_in("ruling", "not_awaited", "not_awaited"),
    Command: {},
}
"""A command goes by the row of its nearest base class. A `Choice` is refused only while the game waits."""


class Refusal(NamedTuple):
    """The callback on a command's transition in a phase that does not allow it."""

    code: str

    def __call__(self) -> NoReturn:
        raise Refused(self.code, RULES[self.code])


def trigger(kind: type[Event] | type[Command]) -> str:
    """An event's tag, or the name of a command's row."""
    if issubclass(kind, Command):
        return next(base.__name__ for base in kind.__mro__ if base in COMMANDS)
    return str(kind.__struct_config__.tag)


def build(machine_class: type[Machine] = Machine, *, everything: bool = True, **options: Any) -> Machine:
    """The machine. Without `everything`, as diagrams show it: only the events that belong to some phases."""
    options.setdefault("model", None)
    machine = machine_class(states=list(PHASES), initial="ready", auto_transitions=False, **options)
    declared = {kind: (sources.split(), dest) for kind, sources, dest in TRANSITIONS}
    for kind in get_args(AnyEvent):
        if everything or kind in declared:
            sources, dest = declared.get(kind, (list(PHASES), SAME))
            machine.add_transition(trigger(kind), [*sources], dest)
    for row, refused in COMMANDS.items() if everything else ():
        for phase in PHASES:
            before: Any = [Refusal(refused[phase])] if phase in refused else []
            machine.add_transition(trigger(row), phase, None, before=before)
    return machine


# Firing a trigger costs a hundred times a look-up, so play reads these tables of the machine's transitions.
_TRIGGERS = build().events
NEXT_PHASE: dict[str, dict[type[Event], Any]] = {
    phase: {
        kind: found[0].dest
        for kind in get_args(AnyEvent)
        if (found := _TRIGGERS[trigger(kind)].transitions.get(phase))
    }
    for phase in PHASES
}


@cache
def refusals(kind: type[Command]) -> dict[str, str]:
    """The phases that do not allow a command, each with the code of its refusal."""
    found: Any = _TRIGGERS[trigger(kind)].transitions
    return {phase: refusal.code for phase in PHASES for refusal in found[phase][0].before}


def diagram(commands: Iterable[type[Command]]) -> str:
    """The machine in Mermaid's notation. A note lists the commands that a phase allows, unless all do."""
    from transitions.extensions import GraphMachine

    machine = build(
        GraphMachine, everything=False, model=Machine.self_literal, graph_engine="mermaid", title=""
    )
    lines = [
        line.replace(" | ", "<br>") for line in machine.get_graph().draw(None).splitlines() if "-->" in line
    ]
    limited = {str(kind.__struct_config__.tag): refusals(kind) for kind in commands if refusals(kind)}
    notes = (
        f"  note right of {phase}: {', '.join(do for do in limited if phase not in limited[do])}"
        for phase in PHASES
    )
    return "\n".join(["stateDiagram-v2", *lines, *notes])
