"""Doors that creatures open, locked and secret ones, and the host's changes to walls."""

import pytest
from games import creature, foe, grid, kinds, moving, picture, play, refused, start, the, where

from footfall.core import (
    Act,
    AddDoor,
    AddWall,
    Door,
    Encounter,
    EndTurn,
    Hide,
    Map,
    MemoryStore,
    Move,
    RemoveDoor,
    RemoveWall,
    Reveal,
    SetDoor,
    Storey,
    Undo,
    Wall,
    audit,
)
from footfall.core.space.board import Board

WALL, DOORWAY = ((3, 0), (3, 3)), ((3, 1), (3, 2))


def room(*walls, line=DOORWAY, **door):
    return Map(size=(6, 4), walls=walls or (WALL,), doors=(Door("d", line, **door),))


def ada(*at, **more):
    return creature("ada", *at, controller="ann", **more)


def test_a_creature_opens_a_door_within_its_move_for_nothing():
    game = moving(ada(1, 1), map=room())
    seat = game.seat("ann")
    refused(game, SetDoor("d", True, "ada", by="ann"), "not_adjacent")
    seat.submit(Move("ada", [(2, 1)]))
    assert SetDoor("d", True, "ada") in seat.legal()
    play(seat, SetDoor("d", True, "ada"), Move("ada", [(3, 1)]), SetDoor("d", False, "ada"))
    assert (where(game, "ada"), game.state.left, game.board.doors[0].open) == ((3, 1, 0), 4, False)


def test_a_seat_needs_a_creature_of_its_own_that_may_act():
    game = start(foe("orc", 3, 1), ada(2, 1), map=room())
    refused(game, SetDoor("d", True, by="ann"), "forbidden")
    refused(game, SetDoor("d", True, "orc", by="ann"), "forbidden")
    refused(game, SetDoor("d", True, "ada", by="ann"), "not_your_turn")
    game.submit(EndTurn("orc"))
    refused(game, SetDoor("d", True, "ada", locked=False, by="ann"), "forbidden")


def test_a_door_is_not_worked_through_a_wall_or_a_floor():
    refused(start(ada(2, 0), map=room(WALL, ((2, 1), (3, 1)))), SetDoor("d", True, "ada"), "not_adjacent")
    upstairs = grid("..", doors=(Door("d", ((1, 0), (1, 1))),), storeys=(Storey(3, ("..",)),))
    refused(start(ada(0, 0, 3), map=upstairs), SetDoor("d", True, "ada"), "not_adjacent")


def test_a_book_may_price_a_door():
    options = {"door_action": "interact", "actions": {"interact": {"costs": {"seconds": 4}}}}
    game = start(ada(2, 1), map=room(), **options)
    assert kinds(play(game, SetDoor("d", True, "ada"))) == ["action_taken", "door_set"]
    refused(game, SetDoor("d", False, "ada"), "action_unavailable")


def test_a_locked_door_opens_once_the_host_unlocks_it():
    game = start(ada(2, 1), map=room(locked=True))
    refused(game, SetDoor("d", True, "ada"), "locked")
    play(game, SetDoor("d", locked=False), SetDoor("d", True, "ada"))
    assert (game.board.doors[0].open, game.board.doors[0].locked) == (True, False)


def test_a_door_does_not_close_on_a_creature():
    game = start(ada(2, 1, size=2), map=room(line=((3, 1), (3, 3)), open=True))
    refused(game, SetDoor("d", False, "ada"), "occupied")


def test_a_stored_map_keeps_a_door_that_leads_nowhere():
    assert Board(room(open=True)).walled((2, 1), (3, 1), 0, 0)


def test_a_door_in_a_fence_is_as_low_as_the_fence():
    game = start(ada(2, 1), map=room(Wall(WALL, top=1)))
    assert game.board.doors[0].top == 1


def test_a_table_against_a_door_does_not_lower_it():
    game = start(ada(2, 1), map=room(Wall(DOORWAY, top=1), ((3, 0), (3, 1))))
    assert game.board.doors[0].top is None


RING = (1, 1), (5, 1), (5, 3), (1, 3), (1, 1)
OTHER = (0, 0), (0, 2)
LOOKS_LIKE = {
    "over a wall": ([WALL, OTHER], DOORWAY, [WALL, OTHER]),
    "in a gap": ([((3, 0), (3, 1)), OTHER, ((3, 3), (3, 2))], DOORWAY, [WALL, OTHER]),
    "at an end": ([((3, 3), (3, 1)), OTHER], ((3, 0), (3, 1)), [WALL[::-1], OTHER]),
    "half over a wall": ([((3, 0), (3, 1.5)), ((3, 2), (3, 3))], DOORWAY, [WALL]),
    "in a ring": ([((3, 1), *RING[1:], (2, 1))], ((2, 1), (3, 1)), [RING]),
    "on a slant": ([((0, 0), (1, 0.33)), ((2, 0.67), (3, 1))], ((1, 0.33), (2, 0.67)), [((0, 0), (3, 1))]),
    "in a fence": (
        [Wall(line, top=1, see_through=True) for line in (((3, 0), (3, 1)), ((3, 2), (3, 3)))],
        DOORWAY,
        [Wall(WALL, top=1, see_through=True)],
    ),
}


@pytest.mark.parametrize(("walls", "line", "plain"), LOOKS_LIKE.values(), ids=LOOKS_LIKE)
def test_to_a_seat_a_secret_door_is_the_wall_around_it(walls, line, plain):
    secret = start(ada(2, 1), map=room(*walls, line=line, hidden=True))
    twin = start(ada(2, 1), map=Map(size=(6, 4), walls=tuple(plain)))
    assert picture(secret.seat("ann")) == picture(twin.seat("ann"))
    for request in '{"do": "door", "door": "d", "open": true, "who": "ada"}', '{"ask": "legal"}':
        assert secret.seat("ann").handle(request) == twin.seat("ann").handle(request)


def test_a_secret_door_stays_a_wall_to_seats_while_it_is_open():
    game = moving(ada(2, 1, walk=12), map=room(hidden=True))
    game.subscribe((heard := []).append, "ann")
    play(game, SetDoor("d", True, locked=True))
    assert not heard[0].events
    refused(game, Move("ada", [(3, 1)], by="ann"), "blocked")
    assert len(the("moved", play(game, Move("ada", to=(3, 1), by="ann"))).path) > 1


def test_a_door_is_revealed_and_hidden_again():
    game = start(ada(2, 1), map=room(hidden=True))
    seat, before = game.seat("ann"), game.seat("ann").board
    game.submit(Reveal(door="d"))
    assert seat.board == game.board != before
    refused(game, Reveal(door="d"), "invalid")
    game.submit(Hide(door="d"))
    assert seat.board == before


def test_a_secret_door_added_to_a_wall_shows_nothing_and_elsewhere_shows_a_wall():
    game = start(ada(0, 0), map=Map(size=(6, 4), walls=(WALL,)))
    game.subscribe((heard := []).append, "ann")
    play(game, AddDoor(Door("d", DOORWAY, hidden=True)), AddDoor(Door("e", OTHER, hidden=True)))
    assert [kinds(report.events) for report in heard] == [[], ["wall_added"]]
    assert game.seat("ann").board.walls == (WALL, OTHER)


def test_the_host_builds_and_breaks_walls_and_doors():
    game = start(ada(2, 1), map=Map(size=(6, 3)), store=(store := MemoryStore()))
    game.submit(Act("ada", "walk"))
    for command, is_open in [
        (AddWall(WALL), False),
        (AddDoor(Door("d", DOORWAY)), False),
        (SetDoor("d", True), True),
        (SetDoor("d", False), False),
        (RemoveDoor("d"), True),
        (AddWall(Wall(DOORWAY, top=2)), False),
        (RemoveWall(Wall(WALL, top=1)), True),
        (Undo(), False),
    ]:
        game.submit(command)
        assert ((4, 1, 0) in game.reachable("ada")) is is_open, command
    refused(game, RemoveWall(OTHER), "invalid")
    refused(game, AddWall(((1, 1), (1, 1))), "invalid")
    assert Encounter.replay(store, "game").board == game.board
    assert audit(store, "game").verdict == "sound"


def test_a_climber_falls_when_its_wall_is_removed():
    game = start(ada(2, 1, 2, climb=3), map=Map(size=(6, 3), walls=(WALL,)))
    assert the("fell", play(game, RemoveWall(WALL))).to == (2, 1, 0)


@pytest.mark.parametrize(
    ("at", "beside"), [((2, 1), True), ((3, 0), True), ((1, 1), False), ((2, 32), False)]
)
def test_a_long_door_is_worked_from_beside_any_part_of_it(at, beside):
    game = start(ada(*at), map=Map(size=(6, 40), doors=(Door("d", ((3, 1), (3, 31))),)))
    assert (SetDoor("d", True, "ada") in game.legal()) is beside


def test_lines_may_be_lists():
    game = start(ada(0, 0))
    play(game, AddWall([[3, 0], [3, 3]]), AddDoor(Door("d", [[3, 1], [3, 2]])))
    assert game.board.walls == (((3, 0), (3, 1)), ((3, 2), (3, 3)))


def test_a_patch_has_the_condition_that_a_new_wall_brings():
    game = start(creature("ogre", 2, 3, size=2), rules="srd5")
    game.submit(AddWall(((3, 2), (3, 5))))
    assert game.state.creatures["ogre"].conditions == ("squeezing",)
    assert any(change["path"] == "/state/creatures/ogre/conditions" for change in game.patch(0))


@pytest.mark.parametrize("x", [2, 2.5, 3])
def test_to_a_seat_a_secret_door_in_a_gap_is_solid_like_the_squares_beside_it(x):
    door = Door("d", ((x, 1), (x, 2)), hidden=True)
    game = moving(ada(1, 1), map=grid("..#..", ".....", "..#..", doors=(door,)))
    seat, plain = game.seat("ann"), moving(ada(1, 1), map=grid("..#..", "..#..", "..#..")).seat("ann")
    assert seat.board == plain.board == seat.fork().board
    assert dict(seat.reachable("ada")) == dict(plain.reachable("ada"))
    step = b'{"do": "move", "who": "ada", "path": [[2, 1]]}'
    assert seat.handle(step) == plain.handle(step)
    play(game, Reveal(door="d"), SetDoor("d", True))
    play(seat, Move("ada", to=(4, 1)))
    assert (seat.board.rows[1], where(game, "ada")) == (".....", (4, 1, 0))


def test_a_secret_door_upstairs_fills_the_gap_on_its_own_storey():
    upstairs = Storey(3, ("....", "#..#", "...."), doors=(Door("d", ((1, 1), (3, 1)), hidden=True),))
    board = start(ada(0, 0), map=grid("....", "#..#", "....", storeys=(upstairs,))).seat("ann").board
    assert (board.rows[1], board.storeys[0].rows[1], board.walls) == ("#..#", "####", ())


def test_a_creature_in_the_gap_of_a_secret_door_is_not_shown_inside_a_wall():
    door = Door("d", ((3, 1), (3, 2)), hidden=True)
    game = moving(ada(2, 1), map=grid("#####", ".....", "#####", doors=(door,)))
    seat = game.seat("ann")
    assert (seat.board.rows[1], seat.board.walls) == (".....", (door.line,))
    play(seat, Move("ada", [(1, 1)]))
    assert (seat.board.rows[1], seat.board.walls) == ("..##.", ())
