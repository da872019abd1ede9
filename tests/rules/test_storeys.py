"""Storeys: their floors stop bodies, reach and sight, and stairs, ladders and holes join them."""

import pytest
from games import creature, foe, grid, kinds, moving, play, refusal, refused, start, the, where

from footfall.core import (
    Act,
    BadInput,
    Drop,
    Effect,
    EndEffect,
    Jump,
    Move,
    Paint,
    Push,
    Put,
    RemoveTrap,
    SetTrap,
    Slide,
    Storey,
    Teleport,
    Tile,
    Trap,
    Undo,
    Wall,
)

STAIRS = {"a": Tile(floor=1, stairs=True), "b": Tile(floor=2, stairs=True), "H": Tile(ladder=True)}


def house(ground, upstairs, floor=3, **more):
    """Rows are separated by spaces."""
    storeys = (Storey(floor, tuple(upstairs.split())),)
    return grid(*ground.split(), legend=STAIRS, storeys=storeys, **more)


def test_stairs_lead_up_through_a_hole_and_down_again():
    game = moving(creature("ada", 0, 0, walk=20), map=house(".ab..", ".__.."))
    path = the("moved", play(game, Move("ada", [(1, 0), (2, 0), (3, 0), (4, 0)]))).path
    assert path == ((1, 0, 1), (2, 0, 2), (3, 0, 3), (4, 0, 3))
    game.submit(Move("ada", [(3, 0), (2, 0), (1, 0), (0, 0)]))
    assert where(game, "ada") == (0, 0, 0)


def test_stairs_with_no_hole_over_them_lead_nowhere():
    game = moving(creature("ada", 2, 0), map=house(".ab..", "....."))
    refused(game, Move("ada", [(3, 0, 3)]), "blocked")


def test_a_column_is_on_the_creatures_own_storey():
    map = house(".ab.. .....", ".__.. .....")
    assert moving(creature("ada", 0, 1), map=map).route("ada", (4, 1)).path[-1] == (4, 1, 0)
    assert moving(creature("ada", 0, 1, 3), map=map).route("ada", (4, 1)).path[-1] == (4, 1, 3)
    assert moving(creature("ada", 0, 1), map=map).route("ada", (4, 1, 3)).path[-1] == (4, 1, 3)


def test_a_large_creature_needs_a_hole_for_its_whole_body():
    ground = "..aabb.... ..aabb...."
    wide = moving(creature("ogre", 0, 0, size=2, walk=20), map=house(ground, "..____.... ..____...."))
    assert wide.route("ogre", (7, 0, 3)).path[-1] == (7, 0, 3)
    narrow = moving(creature("ogre", 0, 0, size=2, walk=20), map=house(ground, "..____.... .........."))
    with refusal("no_route"):
        narrow.route("ogre", (7, 0, 3))


def test_a_giant_does_not_fit_under_a_low_floor():
    with pytest.raises(BadInput, match="too tight"):
        start(creature("giant", 0, 0, size=3), map=house("... ... ...", "___ _._ ___", floor=2))


def test_a_ladder_is_climbed_through_a_hole():
    game = moving(creature("ada", 0, 0, climb=12), map=house(".H.", "._."))
    game.submit(Move("ada", to=(2, 0, 3), switching=True))
    assert where(game, "ada") == (2, 0, 3)
    with refusal("no_route"):
        moving(creature("ada", 0, 0, climb=12), map=house("...", "._.")).route(
            "ada", (2, 0, 3), switching=True
        )


@pytest.mark.parametrize("corners", [False, True])
def test_nobody_flies_through_a_floor_or_the_seam_at_its_end(corners):
    game = start(creature("ada", 1, 0, 2, fly=9), map=house("3..3", "_.._"), corners=corners)
    game.submit(Act("ada", "walk", hold=True))
    for there in (1, 0, 3), (2, 0, 3), (0, 0, 3):
        refused(game, Move("ada", [there]), "blocked")
    assert max(z for _, _, z in game.reachable("ada")) == 2


def test_a_fall_ends_on_the_first_floor_below():
    storeys = Storey(3, ("..",)), Storey(6, ("._",))
    game = moving(creature("ada", 0, 0, 6), map=grid("..", storeys=storeys))
    fell = the("fell", play(game, Drop("ada", (1, 0))))
    assert (fell.to, fell.height) == ((1, 0, 3), 3)


def test_whoever_falls_through_a_hole_onto_another_lands_beside_it():
    game = start(creature("ada", 0, 0, 3), creature("bo", 1, 0), map=house("...", "._."))
    assert the("fell", play(game, Slide("ada", (1, 0), 1))).to == (0, 0, 0)


def test_a_push_up_meets_the_floor_above_and_one_down_is_level():
    game = start(creature("ada", 0, 0), creature("bo", 1, 0, 3), map=house("....", "...."))
    assert the("collided", play(game, Slide("ada", (0, 0, 1), 5))).square == (0, 0, 3)
    assert kinds(play(game, Push((0, 0, 4), "bo", 2))) == ["displaced"]
    assert where(game, "bo") == (3, 0, 3)


@pytest.mark.parametrize(("upstairs", "open"), [("...", False), ("._.", True)])
def test_a_floor_stops_reach_and_sight_but_a_hole_does_not(upstairs, open):
    game = start(creature("ada", 0, 0, 3, reach=3), foe("orc", 2, 0, 0), map=house("...", upstairs))
    for one, other in ("ada", "orc"), ("orc", "ada"):
        assert game.relation(one, other).clear is open
    assert game.relation("ada", "orc").in_reach is open


def test_a_balcony_hides_what_is_under_it_and_not_the_hall():
    map = house("........", "..______")
    game = start(creature("ada", 1, 0, 3), foe("near", 0, 0), foe("far", 7, 0), map=map)
    assert [game.relation("ada", other).clear for other in ("near", "far")] == [False, True]


def test_a_teleport_changes_storey_unless_it_needs_sight():
    for sight, to in (False, (2, 0, 3)), (True, (2, 0)):
        game = start(creature("ada", 0, 0), map=house("...", "..."), teleport_sight=sight)
        if sight:
            refused(game, Teleport("ada", (2, 0, 3), 9), "out_of_sight")
        game.submit(Teleport("ada", to, 9))
        assert where(game, "ada") == (*to, 0)[:3]


def test_the_grounds_walls_end_at_the_storey_above():
    map = house(".#..", "....", walls=(((3, 0), (3, 1)),))
    assert len(moving(creature("ada", 0, 0, 3), map=map).reachable("ada")) == 3
    assert not moving(creature("ada", 2, 0), map=map).reachable("ada")


def test_a_storeys_walls_stand_on_it_alone():
    map = grid("..", storeys=(Storey(3, ("..",), walls=(((1, 0), (1, 1)),)),))
    assert not moving(creature("ada", 0, 0, 3), map=map).reachable("ada")
    assert moving(creature("ada", 0, 0), map=map).reachable("ada")


def test_a_wall_on_high_ground_is_not_cut_off_by_a_storey_level_with_it():
    map = house("33~3", "__._", walls=(((1, 0), (1, 1)),))
    assert not moving(creature("ada", 0, 0), map=map).reachable("ada")


def test_a_cellar_lies_under_the_ground():
    game = moving(creature("ada", 0, 0, walk=9), map=house(".__.", ".ba.", floor=-3))
    game.submit(Move("ada", [(1, 0), (2, 0), (3, 0)]))
    assert where(game, "ada") == (3, 0, -3)


def test_a_bridge_may_be_level_with_the_ground():
    map = grid(".v.", legend={"v": Tile(floor=-5)}, storeys=(Storey(0, ("_._",)),))
    game = moving(creature("ada", 0, 0), creature("bo", 1, 0, -5), map=map)
    assert dict(game.reachable("ada")) == {(1, 0, 0): 1, (2, 0, 0): 2}


def test_each_storey_has_its_own_traps():
    game = moving(creature("ada", 0, 0, 3), map=house(".^..", "..^."))
    game.submit(SetTrap(Trap((3, 0, 3))))
    sprung = [e.trap.at for e in play(game, Move("ada", to=(3, 0))) if hasattr(e, "trap")]
    assert sprung == [(2, 0, 3), (3, 0, 3)]
    refused(game, RemoveTrap((1, 0, 3)), "invalid")
    assert [trap.at for trap in game.board.traps] == [(1, 0)]


def test_paint_changes_one_storey():
    game = moving(creature("ada", 0, 0, 3), creature("bo", 0, 0), map=house("...", ".._"))
    play(game, Paint((1, 0, 3), difficult=True), Paint((2, 0, 3), "."))
    assert dict(game.reachable("ada")) == {(1, 0, 3): 2, (2, 0, 3): 3}
    assert dict(game.reachable("bo", "walk")) == {(1, 0, 0): 1, (2, 0, 0): 2}


def test_whoever_is_on_a_bridge_falls_with_it():
    game = start(creature("ada", 1, 0, 3), map=house("3.3", "_._"))
    assert the("fell", play(game, Paint((1, 0, 3), "_"))).to == (1, 0, 0)
    game.submit(Undo())
    game.submit(Put("ada", (1, 0)))
    assert where(game, "ada") == (1, 0, 3)
    refused(game, Paint((0, 0), "_"), "invalid")


def test_a_jump_needs_room_overhead():
    def jumper(upstairs):
        map = house("....", upstairs, floor=2, walls=(Wall(((2, 0), (2, 1)), top=2),))
        return moving(
            creature("ada", 0, 0, speeds={"walk": 6, "jump": 6}), map=map, rules="metanoia", action="move"
        )

    refused(jumper("...."), Jump("ada", (3, 0)), "blocked")
    refused(jumper("___."), Jump("ada", (3, 0)), "blocked")
    for upstairs, to in ("____", (3, 0, 0)), ("___.", (3, 0, 2)):
        game = jumper(upstairs)
        game.submit(Jump("ada", to))
        assert where(game, "ada") == to


@pytest.mark.parametrize(
    ("storeys", "message"),
    [
        ([Storey(3, ("...",))], r"storeys\[0\]: It is 3 × 1 squares, and the map is 2 × 1"),
        ([Storey(3, (".?",))], r"storeys\[0\].rows\[0\], column 1"),
        ([Storey(31, ("..",))], "above the ceiling"),
        ([Storey(3, ("..",))] * 2, "Another storey is at 3"),
        ([Storey(3, ("._",), traps=(Trap((1, 0)),))], "no floor there"),
        ([Storey(3, ("..",), walls=(Wall(((1, 0), (1, 1)), top=1),))], "Both are altitudes"),
    ],
)
def test_a_mistake_in_a_storey_is_named(storeys, message):
    with pytest.raises(BadInput, match=message):
        start(creature("ada", 0, 0), map=grid("..", storeys=tuple(storeys)))


def test_a_jump_is_not_offered_to_where_a_large_body_would_not_fit():
    map = grid("22...", "22...", walls=(Wall(((3, 0), (3, 2)), top=1),))
    ogre = creature("ogre", 0, 0, size=2, stats={"strength": 20})
    reach = moving(ogre, map=map, rules="acidquest", action="move").reachable("ogre", jumping=True)
    assert (2, 0, 0) not in reach
    assert (3, 0, 0) in reach


def test_an_effects_floor_counts_from_its_storey():
    game = start(creature("ada", 0, 0, 3), map=house("...", "..."))
    game.submit(Effect("dais", area={"at": (0, 0, 3)}, tile={"floor": 1}))
    assert where(game, "ada") == (0, 0, 4)
    game.submit(EndEffect("dais"))
    assert where(game, "ada") == (0, 0, 3)


@pytest.mark.parametrize(("altitude", "left"), [(0, 4), (3, 5)])
def test_an_aura_stops_at_a_floor(altitude, left):
    game = moving(foe("orc", 0, 0), creature("ada", 3, 0, altitude), map=house("....", "...."))
    game.submit(Effect("chill", area={"around": "ada", "radius": 3}, tile={"difficult": True}))
    game.submit(Move("orc", [(1, 0)]))
    assert game.state.left == left


@pytest.mark.parametrize(("altitude", "waits"), [(0, True), (3, False)])
def test_an_aura_stops_no_move_beyond_a_floor(altitude, waits):
    game = moving(foe("orc", 0, 0), creature("ada", 5, 0, altitude), map=house("......", "......"))
    game.submit(Effect("ward", area={"around": "ada", "radius": 3}, stops=True))
    game.submit(Move("orc", [(1, 0), (2, 0), (3, 0)]))
    assert bool(game.state.rulings) == waits


def test_an_area_covers_ground_that_rises_past_a_storey():
    game = moving(creature("ada", 4, 1), map=house("....3 ....3", "..___ _____"))
    game.submit(Effect("web", area={"at": (3, 0), "to": (4, 1)}, tile={"difficult": True}))
    game.submit(Move("ada", [(4, 0)]))
    assert game.state.left == 4
