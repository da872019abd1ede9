import pytest
from games import creature, foe, moving, refused, start

from footfall import core
from footfall.core import Act, BadInput, Batch, Change, EndTurn, Enter, Move, React, Trap

ADA, ORC = creature("ada", 0, 0, controller="ann"), foe("orc", 1, 0, controller="bob")


def test_a_seat_commands_only_its_own_creatures():
    game = start(ADA, ORC, foe("imp", 9, 9))
    refused(game.seat("bob"), Act("ada", "walk"), "forbidden")
    refused(game.seat("bob"), EndTurn("imp"), "forbidden")
    refused(game, Act("ada", "walk", by="bob"), "forbidden")
    refused(game.seat("bob"), Batch((Act("ada", "walk"),)), "forbidden")
    assert game.seat("ann").submit(Act("ada", "walk")).version == 1
    assert next(game.commits()).command.by == "ann"


@pytest.mark.parametrize(
    "command",
    [
        core.Push("ada", "orc", 1),
        core.Pull("ada", "orc", 1),
        core.Slide("ada", (0, 1), 1),
        core.Teleport("ada", (5, 5)),
        core.Put("ada", (5, 5)),
        core.Resolve("ada", True),
        core.Halt("ada"),
        core.Damage("ada", 1),
        core.Add(creature("twin", 7, 7, controller="ann")),
        core.Remove("ada"),
        core.Change("ada", speeds={"walk": 99}),
        core.Reorder(("orc", "ada")),
        core.Paint((3, 3), "#"),
        core.SetDoor("gate", True),
        core.SetTrap(Trap((3, 3))),
        core.RemoveTrap((3, 3)),
        core.Hide("ada"),
        core.Reveal("ada"),
        core.Note("I win", binding=True),
        core.SetData({"hp": 99}, "ada"),
        core.Roll("1d20"),
        core.Heal("ada", 9),
        core.Effect("haste", "ada"),
        core.Attach("orc", "ada", "dragged"),
        core.Explore(),
        core.Fight(),
        Enter("ada", "orc", success=True),
        Move("ada", [(0, 1)], rolls=[1]),
    ],
    ids=lambda command: type(command).__name__,
)
def test_forced_movement_changes_outcomes_and_dice_are_the_hosts(command):
    ann = moving(ADA, ORC).seat("ann")
    refused(ann, command, "forbidden")
    refused(ann, Batch((command,)), "forbidden")


@pytest.mark.parametrize("outcome", [{"halt": True}, {"damage": 3}])
def test_a_seat_does_not_say_how_its_counterattack_went(outcome):
    game = moving(ADA, ORC)
    game.submit(Move("ada", [(0, 1)]))
    refused(game.seat("bob"), React("orc", True, **outcome), "forbidden")


def test_a_seat_cannot_sign_as_another():
    bob = start(ADA, ORC).seat("bob")
    refused(bob, EndTurn("ada", by="ann"), "forbidden")
    refused(bob, Batch((EndTurn("ada", by="ann"),)), "invalid")


def test_a_spectator_gives_no_commands():
    spectator = start(ADA, foe("orc", 1, 0)).spectator()
    refused(spectator, EndTurn("ada"), "forbidden")
    assert spectator.legal() == []


def test_control_can_be_handed_over():
    game = start(ADA, ORC)
    game.submit(Change("ada", controller="bob"))
    refused(game.seat("ann"), EndTurn("ada"), "forbidden")
    assert game.seat("bob").submit(EndTurn("ada")).version == 2


def test_a_seat_is_offered_only_what_it_may_send():
    game = moving(ADA, ORC)
    assert game.seat("bob").legal() == []
    game.submit(Move("ada", [(0, 1)]))
    assert [(c.who, c.take) for c in game.seat("bob").legal()] == [("orc", True), ("orc", False)]


@pytest.mark.parametrize("name", ["", "x" * 101, "ann\n", None])
def test_a_seat_has_a_proper_name(name):
    with pytest.raises(BadInput):
        start(ADA).seat(name)
