"""The turn machine: in which phase each event may happen, and the phase that follows."""

from typing import Any, get_args

from transitions import Machine

from ..events import journeys, moves, reactions, turns
from ..events.catalogue import AnyEvent
from ..events.values import Event
from .state import Phase

PHASES: tuple[Phase, ...] = get_args(Phase)
SAME = "="

TRANSITIONS: list[tuple[type[Event], str, str]] = [
    # A turn ends only when its last action is complete.
    (turns.TurnEnded, "ready", SAME),
    (turns.TurnStarted, "ready", SAME),
    # A flier holds its altitude or sinks, before anything else.
    (moves.UpkeepDue, "ready", "upkeep"),
    (moves.UpkeepPaid, "upkeep", "ready"),
    (moves.Sank, "upkeep", "ready"),
    (moves.UpkeepWaived, "upkeep", "ready"),
    # Only an action grants movement, and the move closes before the next one.
    (turns.ActionTaken, "ready", SAME),
    (turns.MoveOpened, "ready", "moving"),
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


def trigger(kind: type[Event]) -> str:
    return str(kind.__struct_config__.tag)


def build(machine_class: type[Machine] = Machine, *, any_time: bool = True, **options: Any) -> Machine:
    """The machine, with a trigger for each type of event. Diagrams leave out those of `any_time`."""
    options.setdefault("model", None)
    machine = machine_class(states=list(PHASES), initial="ready", auto_transitions=False, **options)
    declared = {kind: (sources.split(), dest) for kind, sources, dest in TRANSITIONS}
    for kind in get_args(AnyEvent):
        if any_time or kind in declared:
            sources, dest = declared.get(kind, (list(PHASES), SAME))
            machine.add_transition(trigger(kind), [*sources], dest)
    return machine


def _table(machine: Machine) -> dict[str, dict[type[Event], Any]]:
    table: dict[str, dict[type[Event], Any]] = {phase: {} for phase in PHASES}
    for kind in get_args(AnyEvent):
        for source, (transition,) in machine.events[trigger(kind)].transitions.items():
            table[source][kind] = transition.dest
    return table


NEXT_PHASE = _table(build())
"""The machine as a table: firing a trigger costs a hundred times a look-up."""


def diagram() -> str:
    """The machine in Mermaid's notation."""
    from transitions.extensions import GraphMachine

    machine = build(
        GraphMachine, any_time=False, model=Machine.self_literal, graph_engine="mermaid", title=""
    )
    arrows = [line for line in machine.get_graph().draw(None).splitlines() if "-->" in line]
    return "\n".join(["stateDiagram-v2", *(arrow.replace(" | ", "<br>") for arrow in arrows)])
