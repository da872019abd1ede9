"""On maps too large to try every move, the quick searches agree with the one that goes square by square."""

import random
from contextlib import suppress
from itertools import product

import pytest
from games import creature, foe, grid, start

from footfall.core import Act, BadInput, Door, Effect, Explore, Map, Move, Refused, SetDoor, Storey, Wall
from footfall.core.rules.search import reach, routes
from footfall.core.space.bitboard.masks import Masks
from footfall.core.space.crossings import BOTH, sides_cut, spot
from footfall.core.space.geometry import DIRECTIONS, packed, shifted
from footfall.core.space.step import Barred, board_step
from footfall.core.space.walls import Walls

SIDE = 36


def line(dice, side):
    """Often through the corners and centres of squares, or just past them."""
    grain = dice.choice((1, 0.5, 0.5, 0.001))
    x, y = (round(dice.uniform(0, side) / grain) * grain for _ in "xy")
    dx, dy = (round(dice.uniform(-9, 9) / grain) * grain for _ in "xy")
    dx, dy = dice.choice(((dx, dy), (dx, 0), (0, dy), (dx, dx), (dx, -dx), (dx, dx + 0.001), (0.001, dy)))
    return ((x, y), (x + dx, y + dy)) if dx or dy else line(dice, side)


def fight(dice):
    rows = [dice.choices(".#,", (200, dice.randint(0, 9), 1), k=SIDE) for _ in range(SIDE)]
    for x, y in product(range(10, 15), repeat=2):
        rows[y][x] = dice.choice(",,.")
    walls, door = [line(dice, SIDE) for _ in range(dice.choice((0, 20)))], Door("door", line(dice, SIDE))
    map = grid(*("".join(row) for row in rows), walls=walls, doors=[door], ceiling=2)
    places = dice.sample(list(product(range(0, SIDE - 1, 2), repeat=2)), 40)
    speeds = {"walk": 6, "fly": 4} | dice.choice(({}, {"climb": 3}, {"jump": 3}, {"teleport": 2, "jump": 2}))
    mover = creature("ada", *places[0], size=dice.choice((1, 1, 2)), speeds=speeds)
    others = [
        dice.choice((foe, foe, creature))(f"c{n}", x, y, reach=dice.choice((1, 1, 2)))
        for n, (x, y) in enumerate(places[1:])
        if rows[y][x] != "#"
    ]
    options = {
        "diagonal": dice.choice(("alternating", "one", "exact", "two", "none")),
        "corners": dice.random() < 0.5,
        "provoke": dice.choice(("leave_square", "leave_reach", "never")),
        "provoke_entering": dice.random() < 0.3,
        "difficult_spaces": dice.choice(([], ["ally"])),
        "switch_toll": dice.choice((0, 1)),
    }
    try:
        game = start(mover, *others, map=map, **options)
    except BadInput:
        return fight(dice)
    game.submit(SetDoor("door", True))
    game.submit(Effect("web", area={"around": others[0].id, "radius": 3}, stops=True))
    game.submit(Act("ada", "run", dice.choice(("walk", "walk", "walk", "fly"))))
    return game


def costs_of_routes(game, goals, safe):
    costs = {}
    for goal in goals:
        with suppress(Refused):
            costs[goal] = game.route("ada", goal, safe=safe).cost
    return costs


@pytest.mark.parametrize("seed", range(30))
def test_reach_and_long_routes_cost_what_they_do_square_by_square(seed, monkeypatch):
    dice = random.Random(seed)
    game, goals = fight(dice), [(dice.randrange(SIDE), dice.randrange(SIDE)) for _ in range(6)]

    def answers():
        return [
            (
                costs_of_routes(game, goals, safe),
                dict(game.reachable("ada", safe=safe).items()),
                dict(game.reachable("ada", safe=safe, switching=True)),
            )
            for safe in (False, True)
        ]

    quick = answers()
    for search in reach, routes:
        monkeypatch.setattr(search, "can_flood", lambda *_: False)
    assert quick == answers()


@pytest.mark.parametrize("seed", range(10))
def test_a_long_safe_route_can_be_walked_at_its_cost(seed):
    dice = random.Random(seed)
    foes = [
        foe(f"c{n}", x, y) for n, (x, y) in enumerate(dice.sample([*product(range(4, 32), range(32))], 12))
    ]
    rows = ["." + "".join(dice.choices(".#", (30, 1), k=SIDE - 2)) + "." for _ in range(32)]
    foes = [one for one in foes if rows[one.at[1]][one.at[0]] == "."]
    game = start(creature("ada", 0, 9, walk=100), *foes, map=grid(*rows))
    game.submit(Act("ada", "walk"))
    route = game.route("ada", (SIDE - 1, 20), safe=True)
    preview = game.preview(Move("ada", route.path))
    assert (route.path[-1], preview.cost, list(preview.provokes)) == ((SIDE - 1, 20, 0), route.cost, [])


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("mode", ["walk", "fly", "climb", "swim", "dig"])
@pytest.mark.parametrize("upstairs", [True, False], ids=["a storey", "a low wall"])
def test_the_masks_hold_the_same_steps_as_the_board(upstairs, mode, size):
    dice = random.Random(mode)
    ground, above = (
        ["".join(dice.choices(keys, k=18)) for _ in range(10)] for keys in ("......#,1~", "...._")
    )
    more = {"storeys": [Storey(3, above)]} if upstairs else {"walls": [Wall(((7, 0), (9.5, 9)), top=1)]}
    ground[:2] = (".." + row[2:] for row in ground[:2])
    ada = creature("ada", 0, 0, size=size, speeds={mode: 6, "walk": 6})
    steps = start(ada, map=grid(*ground, ceiling=4, **more), rules="srd5")._context().steps("ada", mode)
    board, gait = steps.board, steps.gait
    for here in product(range(18), range(10), (0, 1, 2)):
        if board.fits(here, size):
            tried = {packed(way): board_step(board, gait, here, shifted(here, way)) for way in DIRECTIONS}
            allowed = {(by, *edge[1:]) for by, edge in tried.items() if not isinstance(edge, Barred)}
            assert set(board.derived[Masks, gait].exits(here, int)) == allowed


def test_reach_charges_no_toll_for_a_switch_while_exploring():
    game = start(creature("ada", 0, 0, fly=6), map=grid("..3"))
    game.submit(Explore())
    assert game.reachable("ada", switching=True)[2, 0, 3] == 8


@pytest.mark.parametrize("area", [{"around": "orc", "radius": 3}, {"at": (2, 0), "to": (5, 3)}])
def test_a_safe_flight_keeps_out_of_a_zone_beside_a_hole_in_a_storey(area, monkeypatch):
    map = grid(*["." * 8] * 4, storeys=[Storey(2, ["...__..."] * 4)], ceiling=4)
    game = start(creature("ada", 0, 0, 2, fly=12), foe("orc", 6, 1, can_react=False), map=map)
    game.submit(Effect("web", area=area, stops=True))
    game.submit(Act("ada", "walk", "fly"))
    safe = dict(game.reachable("ada", safe=True))
    assert (2, 0, 2) in safe
    assert len(safe) < len(game.reachable("ada"))
    monkeypatch.setattr(reach, "can_flood", lambda *_: False)
    assert game.reachable("ada", safe=True) == safe


def test_a_route_does_not_cut_a_corner_under_a_storey():
    map = grid(".#.......", "........#", storeys=[Storey(3, ["." * 9] * 2)])
    assert start(creature("ada", 0, 0), map=map).route("ada", (2, 0)).cost == 4


@pytest.mark.parametrize("seed", range(40))
def test_the_index_of_walls_finds_every_step_that_they_cut(seed):
    dice = random.Random(seed)
    lines = [line(dice, 20) for _ in range(8)]
    walls, segments = Walls(Map(walls=tuple(lines))), [(spot(a), spot(b), 0) for a, b in lines]
    for x, y, dx, dy in product(range(-1, 20), range(-1, 20), (-1, 0, 1), (-1, 0, 1)):
        step = (x, y), (x + dx, y + dy)
        sides = sides_cut(*step, segments)
        assert [walls.between(*step, (), graze) for graze in (False, True)] == [sides != 0, sides == BOTH]


def test_a_lock_changes_no_step_of_a_door_that_stands_open_or_shut():
    game = start(creature("ada", 0, 0), map=grid("...", doors=[Door("gate", ((1, 0), (1, 1)))]))
    game.submit(Act("ada", "walk"))
    for change, squares in (
        ({"locked": True}, 0),
        ({"open": True}, 2),
        ({"locked": False}, 2),
        ({"open": False}, 0),
    ):
        game.submit(SetDoor("gate", **change))
        assert len(game.reachable("ada")) == squares
