"""The hot path reads a table. Here the `transitions` machine itself is fired, and must agree."""

from contextlib import suppress
from types import SimpleNamespace
from typing import get_args

import pytest
from transitions import MachineError

from footfall.core import Move, Push, Refused
from footfall.core.rulebooks.catalogue import AnyCommand
from footfall.core.state.evolve import OutOfPhase, evolve
from footfall.core.state.machine import NEXT_PHASE, PHASES, build, diagram, refusals, trigger
from footfall.events.catalogue import AnyEvent
from footfall.events.values import Event

EVENTS = get_args(AnyEvent)


def by_machine(machine, phase, kind):
    machine.set_state(phase)
    try:
        machine.models[0].trigger(trigger(kind))
    except MachineError:
        return None
    return machine.models[0].state


def by_evolve(phase, kind):
    """The state has nothing but a phase, so the event's other effects are cut short."""
    state = SimpleNamespace(phase=phase)
    try:
        with suppress(AttributeError, TypeError):
            evolve(state, kind(**dict.fromkeys(kind.__struct_fields__)))
    except OutOfPhase:
        return None
    return state.phase


@pytest.mark.parametrize("phase", PHASES)
def test_the_machine_the_table_and_evolve_agree_on_every_event(phase):
    machine = build(model=SimpleNamespace())
    for kind in EVENTS:
        assert by_machine(machine, phase, kind) == NEXT_PHASE[phase].get(kind) == by_evolve(phase, kind), kind


@pytest.mark.parametrize("kind", get_args(AnyCommand), ids=lambda kind: kind.__name__)
def test_the_machine_refuses_each_command_as_its_table_says(kind):
    machine, refused = build(model=SimpleNamespace()), {}
    for phase in PHASES:
        try:
            assert by_machine(machine, phase, kind) == phase
        except Refused as refusal:
            refused[phase] = refusal.code
    assert refused == refusals(kind)


def test_a_move_is_refused_outside_one_and_a_push_never_is():
    waiting = dict.fromkeys(("reaction", "ruling"), "reaction_pending")
    assert refusals(Move) == {"upkeep": "no_movement", "ready": "no_movement", **waiting}
    assert refusals(Push) == {}


def test_every_event_has_an_effect_in_some_phase():
    assert [kind for kind in EVENTS if not any(by_evolve(phase, kind) for phase in PHASES)] == []


def test_every_event_is_in_the_catalogue_under_a_name_of_its_own():
    def family(kind):
        return {member for child in kind.__subclasses__() for member in (child, *family(child))}

    assert {kind for kind in family(Event) if kind.__module__.startswith("footfall.")} == set(EVENTS)
    assert len(set(map(trigger, EVENTS))) == len(EVENTS)


@pytest.mark.parametrize(
    ("event", "phases"),
    [
        ("moved", {"moving"}),
        ("mode_switched", {"moving"}),
        ("action_taken", {"ready"}),
        ("turn_ended", {"ready"}),
        ("sank", {"upkeep"}),
        ("reaction_offered", {"reaction"}),
        ("displaced", set(PHASES)),
    ],
)
def test_an_event_happens_only_in_its_phases(event, phases):
    assert {phase for phase in PHASES if event in map(trigger, NEXT_PHASE[phase])} == phases


def test_every_phase_is_entered_from_another_and_leads_back_to_ready():
    assert {to for phase in PHASES for to in NEXT_PHASE[phase].values() if to != phase} == set(PHASES)
    assert all("ready" in NEXT_PHASE[phase].values() for phase in PHASES)


def test_the_diagram_is_drawn_from_the_machine():
    assert "moving --> reaction: move_paused" in diagram(())
