"""Reach and routes on boards whose answers can be worked out by hand."""

import pytest
from games import creature, foe, grid, moving, play, refusal, refused, start, the

from footfall.core import Act, Map, Move, Paint, Tile
from footfall.events import limits

SEARCHES = pytest.mark.parametrize("safe", [False, True], ids=["any way", "safe way"])


def metres(dx, dy):
    return max(abs(dx), abs(dy)) + min(abs(dx), abs(dy)) // 2


@SEARCHES
@pytest.mark.parametrize(("x", "y"), [(15, 32), (32, 15)])
def test_a_walker_reaches_every_square_within_its_speed_wherever_it_stands(x, y, safe):
    game = moving(creature("ada", x, y, walk=8), map=Map(size=(48, 48)))
    game.submit(Paint((47, 47), "#"))
    offsets = [(dx, dy) for dx in range(-8, 9) for dy in range(-8, 9)]
    expected = {(x + dx, y + dy, 0): metres(dx, dy) for dx, dy in offsets if 0 < metres(dx, dy) <= 8}
    assert dict(game.reachable("ada", safe=safe)) == expected


@SEARCHES
def test_a_flier_reaches_half_its_speed_up_and_all_of_it_down(safe):
    game = moving(creature("ada", 0, 0, 10, fly=8), map=grid("."), upkeep="none")
    expected = {(0, 0, 10 + n): 2 * n for n in range(1, 5)} | {(0, 0, 10 - n): n for n in range(1, 9)}
    assert dict(game.reachable("ada", safe=safe)) == expected


@SEARCHES
def test_an_ally_is_passed_and_an_enemy_bars_the_way(safe):
    others = creature("pal", 3, 0), foe("orc", 7, 0, can_react=False)
    game = moving(creature("ada", 4, 0, walk=4), *others, map=grid("." * 10))
    assert {x: cost for (x, _, _), cost in game.reachable("ada", safe=safe).items()} == {
        0: 4,
        1: 3,
        2: 2,
        5: 1,
        6: 2,
    }
    with refusal("no_route"):
        game.route("ada", (8, 0), safe=safe)


@SEARCHES
def test_a_route_finds_a_detour_many_times_as_long_as_the_straight_line(safe):
    game = start(creature("ada", 0, 0), map=grid(*[".#."] * 30, "..."))
    route = game.route("ada", (2, 0), safe=safe)
    assert (len(route.path), route.cost, route.affordable) == (62, 62, False)


@SEARCHES
@pytest.mark.parametrize(("x", "affordable"), [(6, True), (7, False)])
def test_a_route_is_affordable_up_to_the_last_metre(x, affordable, safe):
    game = moving(creature("ada", 0, 0))
    game.submit(Move("ada", [(1, 0)]))
    route = game.route("ada", (x, 0), safe=safe)
    assert (route.cost, route.affordable) == (x - 1, affordable)


def test_a_route_switches_only_when_it_is_asked_to():
    game = moving(creature("ada", 0, 0, fly=12), map=grid("..1"))
    with refusal("no_route"):
        game.route("ada", (2, 0))
    with refusal("no_footing"):
        game.route("ada", (1, 0, 1))
    assert "fly" in game.route("ada", (1, 0, 1), switching=True).path
    assert (2, 0, 1) not in game.reachable("ada")
    assert game.reachable("ada", switching=True)[2, 0, 1] == 5


@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_foe_at_the_far_end_of_a_path_is_provoked_in_every_direction(dx, dy):
    game = moving(
        creature("ada", 20, 30), foe("orc", 20 + 7 * dx, 30 + 7 * dy, reach=2), map=Map(size=(40, 40))
    )
    game.submit(Move("ada", [(20 + n * dx, 30 + n * dy) for n in range(1, 7)]))
    assert (game.state.awaiting, game.state.left) == (("orc",), 1)


@pytest.mark.parametrize("diagonal", ["alternating", "none"])
def test_stairs_lead_up_and_down_along_either_axis(diagonal):
    map = grid("./", ".2", legend={"/": Tile(floor=1, stairs=True)})
    game = moving(creature("ada", 0, 0, walk=9), map=map, diagonal=diagonal)
    path = ((1, 0, 1), (1, 1, 2), (1, 0, 1), (0, 0, 0))
    assert the("moved", play(game, Move("ada", path))).path == path


def test_a_walker_dives_and_comes_up_in_deep_water_but_not_out_onto_the_bank():
    map = grid("..", ".D", "..", legend={"D": Tile(water=3)})
    game = moving(creature("ada", 1, 1, walk=9), map=map, corners=True)
    game.submit(Move("ada", [(1, 1, -1)]))
    refused(game, Move("ada", [(0, 1, 0)]), "no_footing")
    assert the("moved", play(game, Move("ada", [(1, 1, 0), (0, 1)]))).cost == 3


@pytest.mark.parametrize(
    ("action", "orc", "reason"),
    [
        (Act("ada", "walk"), foe("orc", 1, 0, can_react=False), "cannot_react"),
        (Act("ada", "walk"), foe("orc", 1, 0, hidden=True), "hidden"),
        (Act("ada", "charge", target="orc", seconds=1), foe("orc", 0, 3, reach=3), "charge_target"),
    ],
)
def test_a_foe_that_gets_no_reaction_is_given_its_reason(action, orc, reason):
    game = start(creature("ada", 0, 0), orc)
    play(game, action, Move("ada", [(0, 1)]))
    assert [(one.who, one.reason) for one in game.spared()] == [("orc", reason)]


@SEARCHES
def test_a_flier_reaches_the_layers_above_and_below_it_up_to_the_ceiling(safe):
    game = moving(creature("ada", 0, 0, 6, fly=4), map=grid("..", ceiling=7), upkeep="none")
    below = {(x, 0, 6 - n): n for x in (0, 1) for n in range(1, 5)}
    assert dict(game.reachable("ada", safe=safe)) == below | {(1, 0, 6): 1, (0, 0, 7): 2, (1, 0, 7): 3}


def test_a_fliers_reach_is_answered_past_the_limit_of_the_plain_search():
    sky = Map(size=(101, 101), ceiling=30)
    game = moving(
        creature("ada", 50, 50, 15, fly=50), map=sky, upkeep="none", diagonal="one", ascent_difficult=False
    )
    assert len(game.reachable("ada")) == 101 * 101 * 31 - 1 > limits.SEARCH_SQUARES


@SEARCHES
@pytest.mark.parametrize(("mover", "other", "last"), [(1, 2, 23), (2, 1, 22)])
def test_a_large_body_bars_or_is_barred_by_its_whole_width(mover, other, last, safe):
    orc = foe("orc", 24, 2 - other, size=other, can_react=False)
    game = moving(creature("ada", 20, 0, size=mover, walk=9), orc, map=Map(size=(40, 2)))
    assert max(x for x, _, z in game.reachable("ada", safe=safe) if not z) == last


def test_a_move_with_switching_takes_off_where_walking_would_not_get_there():
    game = moving(creature("ada", 0, 0, walk=3, fly=12))
    assert refused(game, Move("ada", to=(8, 0)), "too_far").needed == 8
    route = game.route("ada", (8, 0), switching=True)
    assert (route.cost, route.affordable) == (9, True)
    game.submit(Move("ada", to=(8, 0), switching=True))
    assert (game.state.creatures["ada"].mode, game.state.left) == ("fly", 3)


def test_a_route_with_switching_is_found_whatever_the_budget():
    ada = creature("ada", 0, 0, walk=2, fly=2)
    for game in start(ada, map=grid("....1")), moving(ada, map=grid("....1")):
        route = game.route("ada", (4, 0), switching=True)
        assert (route.cost, route.affordable) == (7, False)


def test_a_safe_way_may_leave_the_reach_of_a_foe_that_is_excused():
    game = start(creature("ada", 0, 0), foe("orc", 4, 0, reach=4))
    assert set(game.reachable("ada", "charge", target="orc", seconds=1, safe=True)) == {
        (x, 0, 0) for x in (1, 2, 3)
    }
    assert len(game.reachable("ada", "step", safe=True)) == 3


def test_a_safe_way_goes_round_within_a_reach_that_only_leaving_provokes():
    game = moving(creature("ada", 1, 1), foe("orc", 2, 2), provoke="leave_reach")
    ring = {(x, y, 0) for x in (1, 2, 3) for y in (1, 2, 3)} - {(1, 1, 0), (2, 2, 0)}
    assert set(game.reachable("ada", safe=True)) == ring


@pytest.mark.parametrize("across", [False, True])
def test_the_plain_search_takes_the_cheaper_way_round_along_either_axis(across):
    rows = [".......", ".,,,,,.", ",,,,,,,"]
    rows = ["".join(column) for column in zip(*rows, strict=True)] if across else rows
    start_at, goal = ((1, 6), (1, 0)) if across else ((6, 1), (0, 1))
    assert start(creature("ada", *start_at), map=grid(*rows)).route("ada", goal, safe=True).cost == 7


@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_the_plain_search_goes_round_rough_ground_in_every_direction(dx, dy):
    game = start(creature("ada", 20, 30), map=Map(size=(40, 40)))
    goal = 20 + 6 * dx, 30 + 6 * dy
    game.submit(Paint((20 + dx, 30 + dy), ",", (20 + 5 * dx, 30 + 5 * dy)))
    assert game.route("ada", goal, safe=True).cost == 7


def test_a_foe_far_from_the_corner_of_the_map_still_bars_the_way():
    game = moving(creature("ada", 0, 30), foe("orc", 0, 32), map=Map(size=(1, 40)))
    assert max(y for _, y, _ in game.reachable("ada")) == 31


def test_a_long_route_with_no_diagonals_is_the_cheapest():
    walls = ((15, 17), (20, 22)), ((12.69, 15.13), (19.69, 15.13)), ((19, 13), (15, 17))
    map = grid(*["." * 26] * 18, "." * 20 + "#" * 6, "." * 26, walls=walls)
    game = moving(creature("ada", 2, 2, walk=200), map=map, diagonal="none")
    assert game.route("ada", (20, 19)).cost == game.reachable("ada")[20, 19, 0] == 37
