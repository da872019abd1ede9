import pytest
from games import creature, every, foe, grid, moving, play, refused, start, the, where

from footfall.core import (
    Act,
    Attach,
    Change,
    Detach,
    Door,
    Drop,
    EndTurn,
    Hide,
    Move,
    Push,
    Put,
    Remove,
    SetDoor,
    Slide,
    Teleport,
    Trap,
    Undo,
)

HORSE, ADA = creature("horse", 2, 2, size=2, walk=12), creature("ada", 4, 2)
MOUNT, GRAB = Attach("ada", "horse", "rider"), Attach("orc", "ada", "dragged")


def mounted(*others, horse=HORSE, **more):
    game = moving(horse, ADA, *others, **more)
    game.submit(MOUNT)
    return game


def dragging(*others, ada=None, **more):
    game = moving(ada or creature("ada", 1, 0, walk=12), foe("orc", 0, 0, can_react=False), *others, **more)
    game.submit(GRAB)
    return game


@pytest.mark.parametrize(
    "command", [Move("horse", to=(7, 5)), Slide("horse", (1, 0), 3), Teleport("horse", (9, 9))]
)
def test_a_rider_goes_wherever_its_mount_goes(command):
    game = mounted()
    game.submit(command)
    assert where(game, "ada") == where(game, "horse") != (2, 2, 0)
    assert (game.state.creatures["ada"].size, game.state.creatures["ada"].link.to) == (1, "horse")


def test_a_rider_keeps_its_turn_but_does_not_move_by_itself():
    game = mounted()
    game.submit(EndTurn("horse"))
    assert "riding horse" in refused(game, Act("ada", "walk"), "action_unavailable").message
    game.submit(Act("ada", "other", seconds=2))


def test_a_rider_reaches_from_every_square_of_its_mount():
    game = mounted(foe("orc", 4, 4))
    assert game.relation("ada", "orc").in_reach and game.relation("orc", "ada").in_reach


def test_a_rider_gets_down_beside_its_mount():
    game = mounted()
    refused(game, Detach("ada", (6, 6)), "not_adjacent")
    game.submit(Detach("ada", (4, 4)))
    assert where(game, "ada") == (4, 4, 0)
    play(game, Undo(), Detach("ada"))
    assert (where(game, "ada"), game.state.creatures["ada"].link) == ((2, 1, 0), None)


@pytest.mark.parametrize(
    "command", [Push((0, 2), "ada", 1), Put("ada", (9, 9)), Remove("horse"), Change("ada", size=3)]
)
def test_a_rider_that_is_parted_from_its_mount_stands_on_its_own(command):
    game = mounted()
    assert every("detached", play(game, command))
    assert "horse" not in game.state.order or game.relation("ada", "horse").distance >= 1


def test_a_rider_shares_its_mounts_fall_and_falls_without_it():
    game = mounted(horse=creature("horse", 2, 2, size=2, fly=12), fall_damage="1")
    play(game, Put("horse", (2, 2, 3)))
    assert [(e.who, e.amount) for e in every("damaged", play(game, Drop("horse")))] == [
        ("horse", 3),
        ("ada", 3),
    ]
    assert the("fell", play(game, Undo(), Remove("horse"))).who == "ada"


def test_a_dragged_creature_follows_round_corners_and_each_step_is_difficult():
    game = dragging(map=grid("...#", "##,#", "##.."))
    assert game.reachable("ada")[3, 2, 0] == 8
    assert the("displaced", play(game, Move("ada", to=(3, 2)))).path == (
        (1, 0, 0),
        (2, 0, 0),
        (2, 1, 0),
        (2, 2, 0),
    )
    assert game.state.left == 4


def test_a_dragged_creature_provokes_nobody():
    game = dragging(creature("bran", 0, 1))
    assert not every("reaction_offered", play(game, Move("ada", to=(4, 0))))


def test_a_large_dragger_takes_a_small_creature_along_beside_it():
    game = dragging(ada=creature("ada", 1, 0, size=2, walk=20))
    game.submit(Move("ada", [(2, 0), (3, 0), (3, 1), (3, 2), (3, 3)]))
    assert (game.relation("ada", "orc").distance, game.state.creatures["orc"].link.to) == (1, "ada")


def test_a_flier_holds_up_what_it_drags_until_it_lets_go():
    game = dragging(ada=creature("ada", 1, 0, walk=12, fly=12))
    game.submit(Move("ada", ["fly", (1, 0, 1), (1, 0, 2), (1, 0, 3)]))
    assert where(game, "orc") == (1, 0, 2)
    assert the("fell", play(game, Detach("orc"))).height == 2


@pytest.mark.parametrize("command", [Teleport("ada", (9, 9)), Slide("orc", (0, 1), 3), Remove("orc")])
def test_dragging_ends_when_the_two_are_parted_and_steps_are_plain_again(command):
    game = dragging()
    assert the("detached", play(game, command)).who == "orc"
    assert min(game.reachable("ada").values()) == 1


def test_a_dragged_creature_is_not_left_inside_another():
    game = dragging(creature("bran", 2, 0), map=grid("......"))
    assert every("detached", play(game, Move("ada", to=(3, 0))))
    assert where(game, "orc") == (1, 0, 0)


def test_attaching_reveals_and_the_linked_cannot_hide():
    game = start(creature("ada", 1, 0), foe("orc", 0, 0, hidden=True))
    assert the("revealed", play(game, GRAB)).who == "orc"
    refused(game, Hide("ada"), "invalid")


@pytest.mark.parametrize(
    ("commands", "code"),
    [
        ([Attach("ada", "ada", "rider")], "invalid"),
        ([Attach("horse", "ada", "rider")], "invalid"),
        ([MOUNT, MOUNT], "invalid"),
        ([MOUNT, Attach("horse", "ada", "dragged")], "invalid"),
        ([Attach("ada", "horse", "dragged"), Attach("bran", "horse", "dragged")], "invalid"),
        ([Put("ada", (5, 2)), MOUNT], "not_adjacent"),
        ([Detach("ada")], "invalid"),
    ],
)
def test_links_that_cannot_hold_are_refused(commands, code):
    game = start(HORSE, ADA, creature("bran", 1, 2))
    play(game, *commands[:-1])
    refused(game, commands[-1], code)


def test_nobody_is_attached_through_a_wall():
    refused(
        start(creature("ada", 1, 0), foe("orc", 0, 0), map=grid("..", walls=(((1, 0), (1, 1)),))),
        GRAB,
        "not_adjacent",
    )


def test_a_door_that_closes_between_them_parts_a_dragger_and_its_load():
    game = dragging(map=grid("....", doors=(Door("gate", ((1, 0), (1, 1)), open=True),)))
    assert the("detached", play(game, SetDoor("gate", False))).cause == "parted"
    game.submit(Move("ada", [(2, 0)]))
    assert where(game, "orc") == (0, 0, 0)


def test_a_trap_that_halts_holds_a_dragged_creature():
    game = dragging(map=grid(".....", traps=(Trap((1, 0), halt=True),)))
    assert the("detached", play(game, Move("ada", [(2, 0), (3, 0), (4, 0)]))).cause == "parted"
    assert where(game, "orc") == (1, 0, 0)


def test_a_dragger_cannot_stop_in_an_ally_though_the_dragged_has_taken_its_way_back():
    ada, orc = creature("ada", 2, 2, size=2, walk=12), foe("orc", 4, 2, can_react=False)
    game = moving(ada, orc, creature("bran", 3, 4))
    play(game, GRAB, Move("ada", [(2, 3)]))
    assert where(game, "orc") == (3, 2, 0)
    refused(game, EndTurn("ada"), "inside_creature")


def test_a_dragger_is_stopped_when_the_dragged_takes_its_only_way_out():
    map = grid("....", "....", "..##", "..##")
    ada, orc = creature("ada", 0, 1, size=2, walk=12), foe("orc", 1, 0, can_react=False)
    game = moving(ada, orc, creature("bran", 0, 3), map=map)
    play(game, GRAB, Move("ada", [(0, 2)]))
    assert (game.state.phase, where(game, "ada")) == ("ready", (2, 0, 0))
