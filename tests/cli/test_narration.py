from typing import get_args

import pytest
from games import creature, foe, grid, moving, start
from msgspec import inspect
from properties.playing import in_every_book, played, random_game

from footfall.adapters.narration import narrate, tell
from footfall.adapters.narration.scene import describe
from footfall.core import (
    Act,
    Amend,
    Attach,
    Change,
    Detach,
    Effect,
    Enter,
    Move,
    Push,
    React,
    StandingOrder,
    Teleport,
)
from footfall.events.catalogue import AnyEvent

EVENTS = get_args(AnyEvent)
TOLD_BY_NAME = set()
"""The events whose name says enough."""
BOOKKEEPING = {
    *(
        "turn_resumed",
        "move_resumed",
        "refreshed",
        "move_set_aside",
        "routed",
        "upkeep_due",
        "move_paused",
        "reactions_resumed",
        "redecided",
        "extended",
    ),
}


def told(game, *commands):
    """The lines of the last command."""
    for command in commands:
        before = game.state
        events = game.submit(command).events
    return [line.text for line in tell(events, before, game.rules, game.spared())]


def sample(shape, full):
    """A value of a type, with or without its optional fields."""
    match shape:
        case inspect.Metadata():
            return sample(shape.type, full)
        case inspect.StructType():
            return shape.cls(**{f.name: sample(f.type, full) for f in shape.fields if full or f.required})
        case inspect.UnionType():
            return sample(shape.types[0], full)
        case inspect.LiteralType():
            return shape.values[0]
        case inspect.TupleType():
            return tuple(sample(item, full) for item in shape.item_types)
        case inspect.VarTupleType():
            return (sample(shape.item_type, full),) * 2
        case inspect.DictType():
            return {sample(shape.key_type, full): sample(shape.value_type, full)}
    return {inspect.StrType: "ada", inspect.BoolType: full}.get(type(shape), 2)


@pytest.mark.parametrize("kind", EVENTS, ids=lambda kind: kind.__struct_config__.tag)
def test_every_event_has_a_telling_of_its_own(kind):
    assert (kind in describe.registry) != (kind.__struct_config__.tag in TOLD_BY_NAME)
    for id in ("ada", "stranger"):
        game = start(creature(id, 0, 0))
        _, lines = (
            tell([sample(inspect.type_info(kind), full)], game.state, game.rules) for full in (False, True)
        )
        assert len(lines) == (kind.__struct_config__.tag not in BOOKKEEPING)
        assert all(line.text.endswith(".") and "None" not in line.text for line in lines)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ([(1, 0), (2, 0)], "walks 2 squares: 2 m. Now at (2, 0), with 4 m left."),
        ([(0, 1)], "walks 1 square: 2 m, rough ground is difficult. Now at (0, 1), with 4 m left."),
        ([(1, 1)], "walks 1 square: 1 × 3 (diagonal in water) = 3 m. Now at (1, 1), with 3 m left."),
        (
            [(1, 0), (2, 1)],
            "walks 2 squares: 1 × 1 + 1 × 1.5 (diagonal) = 2.5, counted as 2 m. Now at (2, 1)",
        ),
    ],
)
def test_a_path_is_added_up(path, words):
    game = moving(creature("ada", 0, 0), map=grid("...", ",~."))
    (line,) = told(game, Move("ada", path))
    assert line.startswith(f"Ada {words}")


def test_a_switch_within_a_path():
    game = moving(creature("ada", 0, 0, fly=12))
    assert told(game, Move("ada", [(1, 0), "fly", (1, 0, 1), (1, 0, 2), (1, 0, 3)])) == [
        "Ada walks 1 square: 1 m. Now at (1, 0), with 5 m left.",
        "Ada switches to fly: 12 m to fly − 1 spent − 1 to switch = 10 m left.",
        "Ada flies 3 m up: 6 m, gaining altitude is difficult. Now at (1, 0, 3), with 4 m left.",
    ]


def test_a_push_into_a_wall():
    game = start(creature("ada", 1, 0), map=grid("...#"))
    assert told(game, Push((0, 0), "ada", 3, rolls=(4,))) == [
        "Ada is pushed 1 square to (2, 0).",
        "Ada meets an obstacle at (3, 0), with 2 m still to go.",
        "Ada rolls 1d10 (collision): 4 (the host's own dice).",
        "Ada takes 6 vital damage from the collision: 4 rolled + 2 for the distance left = 6.",
    ]


def test_a_teleport_into_the_air():
    assert told(start(creature("ada", 0, 0)), Teleport("ada", (2, 2, 4))) == [
        "Ada teleports from (0, 0) to (2, 2, 4).",
        "Ada falls 4 m to (2, 2).",
    ]


def test_a_change_names_only_what_changed():
    change = Change("ada", speeds={"fly": 9}, can_react=False)
    assert told(start(creature("ada", 0, 0)), change) == [
        "The host changes Ada: fly is now 9 and can react is now false."
    ]


WALK, AWAY = Act("ada", "walk"), Move("ada", [(0, 1)])


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        ([Act("ada", "step"), AWAY], "the movement from the Step action provokes nothing"),
        ([Change("orc", can_react=False), WALK, AWAY], "Orc is unable to react"),
        ([WALK, Enter("ada", "orc", True), AWAY], "Ada has won a way through Orc's square this turn"),
        ([WALK, Move("ada", [(0, 1), (0, 2)]), React("orc", True)], "Orc has no reaction left"),
    ],
)
def test_a_missing_reaction_is_explained(commands, reason):
    last = told(start(creature("ada", 0, 0), foe("orc", 1, 0)), *commands)[-1]
    assert last.startswith("Orc gets no Counterattack as Ada leaves") and last.endswith(f": {reason}.")


def test_ids_that_differ_only_in_case_stay_apart():
    game = start(creature("orc", 0, 0), creature("Orc", 5, 5))
    assert told(game, Act("orc", "walk"))[0].startswith("orc takes")


@in_every_book
def test_a_commit_is_told_alike_from_its_events_and_from_its_view(book, data):
    game = random_game(data, book)
    rules, before = game.rules, game.state
    for commit in played(data, game):
        transitions = game.transitions()
        if isinstance(commit.command, Amend):  # It is told from where it goes back to.
            before = game.at(commit.restores).state
        assert tell(commit.events, before, rules, game.spared()) == narrate(game, transitions, rules)
        assert not transitions or (transitions[0].before.creatures, transitions[-1].after.creatures) == (
            before.creatures,
            game.state.creatures,
        )
        before = game.state


def test_a_rider_that_gets_down_is_not_said_to_be_pushed():
    game = start(creature("ada", 0, 0), creature("horse", 1, 0))
    game.submit(Attach("ada", "horse", "rider"))
    assert told(game, Detach("ada")) == ["Ada rides Horse no longer.", "Ada is put at (0, 0)."]


def test_a_hidden_foe_that_reacts_is_not_said_to_get_no_reaction():
    game = start(creature("ada", 0, 0), foe("orc", 1, 0, hidden=True), foe("rat", 1, 1, hidden=True))
    lines = told(game, StandingOrder("orc", "take"), WALK, AWAY)
    assert "Orc takes the Counterattack." in lines
    assert [(one.who, one.reason) for one in game.spared()] == [("rat", "hidden")]


def test_a_change_under_an_effect_is_not_called_nothing():
    lines = told(start(creature("ada", 0, 0)), Effect("big", "ada", size=2), Change("ada", size=3))
    assert lines == ["The host changes Ada: nothing that shows while its effects last."]


def test_an_effect_that_takes_the_rest_of_a_turns_own_move_is_told():
    game = start(creature("ada", 0, 0, walk=30), rules="srd5")
    lines = told(game, Move("ada", to=(4, 0)), Effect("slow", "ada", speed={"times": 0.5}))
    assert lines[-1] == "Ada has no movement left."
