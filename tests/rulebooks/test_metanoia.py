import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where
from travellers import covered, east, person, pool, trip

from footfall.core import (
    Act,
    Creature,
    Damage,
    Drop,
    EndTurn,
    Jump,
    Move,
    Paint,
    Paradox,
    React,
    Resolve,
    Slide,
    Stop,
    Switch,
    Teleport,
    Tile,
    Travel,
    Wait,
)

LEGEND = {
    "*": Tile(slippery=True),
    ">": Tile(water=2, current=(1, 0)),
    "R": Tile(water=2, current=(1, 0), strong=True),
    "w": Tile(wind=(1, 0)),
    "W": Tile(wind=(1, 0), strong=True),
}
ALL = dict.fromkeys(("walk", "swim", "jump", "dig", "climb", "fly", "teleport"), 5)


def game_of(*others, rows=None, at=(0, 0), speeds=None, ceiling=30, options=None, **stats):
    hero = person("a", *at, speeds=speeds or {"walk": 5}, controller="ann", **stats)
    map = rows and grid(*rows, legend=LEGEND, ceiling=ceiling)
    return start(hero, *others, map=map, rules="metanoia", **options or {})


def moving(*others, mode="walk", **more):
    game = game_of(*others, **{"speeds": ALL} | more)
    game.submit(Act("a", "move", mode))
    return game


def other(*at, side="party"):
    return person("b", *at, speeds={"walk": 4}, side=side)


# Combat Movement


def test_each_move_costs_a_time_point_and_combat_movement_caps_the_round():
    game, grants = game_of(combat_movement=12), []
    for _ in range(3):
        game.submit(Act("a", "move"))
        x = where(game, "a")[0]
        grants.append(game.state.left)
        game.submit(Move("a", east(x + 1, x + grants[-1])))
    assert (grants, pool(game, "time_points")) == ([5, 5, 2], 2)
    refused(game, Act("a", "move"), "action_unavailable")
    play(game, EndTurn("a"), Act("a", "move"))
    assert (game.state.left, pool(game, "time_points")) == (5, 4)


def test_time_points_run_out():
    game = game_of()
    play(game, *[Act("a", "move"), Stop("a")] * 5)
    refused(game, Act("a", "move"), "action_unavailable")


@pytest.mark.parametrize(("fly", "left"), [(3, 3), (10, 5)])
def test_a_move_grants_the_chosen_types_rating(fly, left):
    assert moving(mode="fly", speeds={"walk": 5, "fly": fly}).state.left == left


@pytest.mark.parametrize("fly", [1, 10])
def test_a_swap_keeps_the_metres_left_and_adds_none(fly):
    game = moving(speeds={"walk": 5, "fly": fly})
    play(game, Move("a", east(1, 2)), Switch("a", "fly"))
    assert game.state.left == 3


def test_a_move_may_be_split_over_anyones_turns_and_lapses_with_the_round():
    game = moving(other(0, 5))
    play(game, Move("a", [(1, 0)]), Act("b", "move"), Move("b", [(1, 5)]), EndTurn("a"), Move("a", [(2, 0)]))
    assert (game.state.turn, game.state.left, game.state.creatures["b"].left) == ("b", 3, 3)
    refused(game, EndTurn("a"), "not_your_turn")
    game.submit(EndTurn("b"))
    assert [creature.left for creature in game.state.creatures.values()] == [0, 0]
    refused(game, Move("a", [(3, 0)]), "no_movement")


@pytest.mark.parametrize(
    ("stats", "rating"),
    [({"speed_modifier": -2}, 3), ({"speed_modifier": -9}, 1), ({"speeds": {"walk": 0}}, 1)],
)
def test_no_effect_takes_a_rating_below_one(stats, rating):
    assert moving(**stats).state.left == rating


def test_unless_it_says_so():
    refused(game_of(speed_modifier=-9, unfloored=True), Act("a", "move"), "action_unavailable")


def test_leaving_reach_provokes():
    game = moving(other(0, 1, side="foes"))
    game.submit(Move("a", east(1, 2)))
    assert (where(game, "a"), game.state.awaiting) == ((1, 0, 0), ("b",))


def test_a_climb_speed_needs_no_check():
    game = moving(mode="climb", rows=[".#"])
    assert the("moved", play(game, Move("a", [(0, 0, 1), (0, 0, 2)]))).cost == 2


# Currents, wind and slippery ground


@pytest.mark.parametrize(
    ("tile", "mode", "costs"),
    [
        (">", "swim", {(1, 0): 2, (3, 0): 1, (2, 1): 1}),
        ("w", "fly", {(1, 0): 2, (3, 0): 1, (2, 1): 1}),
        ("R", "swim", {(1, 0): 2, (4, 0): 1, (2, 1): 1}),
        ("W", "fly", {(1, 0): 2, (4, 0): 1, (2, 1): 1}),
        ("W", "walk", {(1, 0): 1, (3, 0): 1, (2, 1): 1}),
    ],
)
def test_against_a_flow_is_difficult_and_with_a_large_one_is_slippery(tile, mode, costs):
    reach = moving(mode=mode, rows=[tile * 6] * 2, at=(2, 0)).reachable("a")
    assert {column: reach[(*column, 0)] for column in costs} == costs


@pytest.mark.parametrize("path", [[(1, 0), (3, 0)], east(1, 4), east(1, 3)])
def test_each_slippery_metre_carries_two(path):
    game = moving(rows=[".*******"])
    game.submit(Move("a", path))
    assert (where(game, "a"), game.state.left) == ((4, 0, 0), 3)


@pytest.mark.parametrize(("row", "others"), [(".*#", []), (".*", []), (".*.", [other(2, 0)])])
def test_a_slide_stops_harmlessly_at_a_blocker(row, others):
    assert kinds(play(moving(*others, rows=[row]), Move("a", [(1, 0)]))) == ["moved"]


def test_a_slide_springs_a_trap_and_reveals_what_it_hits():
    assert "trap_triggered" in kinds(play(moving(rows=[".*^"]), Move("a", [(1, 0)])))
    game = moving(Creature(id="h", at=(2, 0), hidden=True, side="foes"), rows=[".*."])
    assert kinds(play(game, Move("a", [(1, 0)]))) == ["moved", "revealed"]


def test_a_slippery_path_is_refused_whole():
    refused(moving(rows=[".*..#"]), Move("a", east(1, 4)), "blocked")


@pytest.mark.parametrize(("success", "at", "left"), [(True, (2, 1, 0), 3), (False, (2, 0, 0), 0)])
def test_turning_asks_the_host_for_a_balance_check(success, at, left):
    game, path = moving(rows=[".**.", "...."]), [(1, 0), (2, 0), (2, 1)]
    at_once = game.fork()
    game.seat("ann").submit(Move("a", path))
    assert [ruling.about for ruling in game.state.rulings] == ["balance"]
    game.submit(Resolve("a", success))
    at_once.submit(Move("a", path, success=success))
    assert [(where(g, "a"), g.state.left) for g in (game, at_once)] == [(at, left)] * 2


def test_a_mover_displaced_while_it_waits_loses_its_path():
    game = moving(rows=[".**.", "...."])
    play(game, Move("a", [(1, 0), (2, 1)]), Slide("a", (1, 0), 1), Resolve("a", True))
    assert (where(game, "a"), game.state.left) == ((3, 0, 0), 4)


def test_swimmers_pass_the_balance_check():
    game = moving(mode="swim", rows=["RRR"] * 2)
    game.submit(Move("a", [(1, 0), (2, 1)]))
    assert where(game, "a") == (2, 1, 0)


# Jump, teleport and dig


@pytest.mark.parametrize(
    ("mode", "command", "event"),
    [
        ("jump", Move("a", to=(4, 0)), "jumped"),
        ("jump", Move("a", east(1, 4)), "jumped"),
        ("jump", Jump("a", (4, 0)), "jumped"),
        ("walk", Jump("a", (4, 0)), "jumped"),
        ("teleport", Move("a", [(4, 0)]), "teleported"),
        ("teleport", Teleport("a", (4, 0)), "teleported"),
    ],
)
def test_a_leap_skips_what_lies_between_and_springs_the_last_trap(mode, command, event):
    game = moving(other(3, 0), mode=mode, rows=[".^,.^.."])
    assert game.preview(command).cost == 4
    events = play(game, command)
    assert (the(event, events).cost, the("trap_triggered", events).trap.at) == (4, (4, 0))
    assert (where(game, "a"), game.state.left) == ((4, 0, 0), 1)
    refused(game, Move("a", to=(6, 0)), "too_far")


def test_a_jump_needs_a_free_square_above_each_creature_crossed():
    refused(moving(other(1, 0), mode="jump", rows=["..."], ceiling=0), Move("a", to=(2, 0)), "blocked")
    flier = person("f", 1, 0, 1, speeds={"fly": 5})
    refused(moving(other(1, 0), flier, mode="jump", rows=["..."]), Move("a", to=(2, 0)), "blocked")


def test_a_jump_needs_the_speed():
    refused(moving(speeds={"walk": 5}), Jump("a", (2, 0)), "mode_unavailable")


def test_a_teleport_needs_sight_of_its_destination():
    refused(moving(mode="teleport", rows=[".#.", "..."]), Move("a", to=(2, 0)), "out_of_sight")


def test_a_seat_teleports_by_its_creatures_own_speed():
    game = game_of(speeds=ALL)
    refused(game, Teleport("a", (3, 0), by="ann"), "no_movement")
    play(game, Act("a", "move"), Teleport("a", (3, 0), by="ann"))
    assert (where(game, "a"), game.state.left) == ((3, 0, 0), 2)
    refused(game, Teleport("a", (9, 0), by="ann"), "too_far")
    refused(game, Teleport("a", (9, 0), 9, by="ann"), "forbidden")
    refused(game_of(), Teleport("a", (3, 0), by="ann"), "forbidden")


@pytest.mark.parametrize("its_turn", [False, True])
def test_a_hidden_creature_never_keeps_the_others_waiting(its_turn):
    lurker = Creature(id="h", at=(0, 1), speeds={"walk": 9}, hidden=True)
    game = game_of(lurker, rows=["......", ".**...", "......"])
    play(game, *[EndTurn("a")] * its_turn, Act("h", "move"))
    refused(game, Move("h", [(0, 0)]), "inside_creature")
    refused(game, Move("h", [(1, 1), (2, 2)]), "invalid")
    play(game, Move("h", [(1, 1), (2, 2)], success=True), Act("a", "move", by="ann"))
    assert (where(game, "h"), game.state.left) == ((2, 2, 0), 5)


def test_the_hosts_teleport_needs_sight_too():
    rows = [".#.", "..."]
    refused(game_of(rows=rows), Teleport("a", (2, 0), 5), "out_of_sight")
    blind = game_of(rows=rows, options={"teleport_sight": False})
    assert the("teleported", play(blind, Teleport("a", (2, 0), 5))).to == (2, 0, 0)


@pytest.mark.parametrize(("mode", "awaiting"), [("jump", ("b",)), ("teleport", ())])
def test_a_jump_out_of_reach_provokes_and_a_teleport_does_not(mode, awaiting):
    game = moving(other(0, 1, side="foes"), mode=mode)
    game.submit(Move("a", to=(3, 0)))
    assert game.state.awaiting == awaiting
    play(game, *(React(foe, take=False) for foe in awaiting))
    assert where(game, "a") == (3, 0, 0)


@pytest.mark.parametrize("inside", [(1, 0, 0), (0, 0, -1)])
def test_a_digger_stays_in_the_ground_holding_its_breath(inside):
    game = moving(mode="dig", rows=[".#."])
    game.submit(Move("a", [inside]))
    refused(game, Switch("a", "walk"), "blocked")
    refused(game, Drop("a"), "invalid")
    play(game, EndTurn("a"), Paint((2, 0), ","))
    assert (where(game, "a"), game.state.creatures["a"].conditions) == (inside, ("holding_breath",))
    play(game, Act("a", "move"), Move("a", [(0, 0)]))
    assert game.state.creatures["a"].conditions == ()


def test_a_digger_keeps_to_the_map_and_out_of_the_air():
    game = moving(mode="dig", rows=[".#."])
    refused(game, Move("a", [(-1, 0)]), "blocked")
    refused(game, Move("a", [(0, 0, 1)]), "no_footing")


@pytest.mark.parametrize("tunnels", [True, False])
def test_digging_leaves_a_tunnel_only_where_the_speed_says_so(tunnels):
    game = moving(other(0, 0), mode="dig", rows=["..##.."], at=(1, 0), tunnels=tunnels)
    play(game, Move("a", east(2, 5)), Act("b", "move"))
    assert ((4, 0, 0) in game.reachable("b")) == tunnels


def test_a_tunnel_below_the_floor_can_be_walked_and_walked_over():
    game = moving(other(3, 0), mode="dig", rows=["...."], tunnels=True)
    play(game, Move("a", [(0, 0, -1), (1, 0, -1)]), Switch("a", "walk"), Act("b", "move"))
    assert set(game.reachable("a")) == {(0, 0, -1)}
    assert set(game.reachable("b")) == {(x, 0, 0) for x in range(3)}


@pytest.mark.parametrize("mode", ALL)
def test_a_square_is_reachable_exactly_when_a_move_to_it_is_accepted(mode):
    rows = ["..**R#.", ".#*WR..", "2.,.R*.", "..w.>.3"]
    game = moving(other(3, 2), mode=mode, rows=rows, at=(3, 1), ceiling=3, speeds=dict.fromkeys(ALL, 3))
    reach, accepted = dict(game.reachable("a")), {}
    for square in [(x, y, z) for x in range(7) for y in range(4) for z in range(-3, 4)]:
        trial = game.fork()
        reply = trial.respond(Move("a", to=square, success=True))
        if reply["ok"]:
            assert where(trial, "a") == square
            accepted[square] = sum(getattr(event, "cost", 0) for event in reply["events"])
    assert accepted == reach != {}


# The larger scales


def test_each_scale_is_ten_times_the_last():
    game = game_of(other(1, 0))
    assert [game.rates("a")[scale] for scale in ("combat", "local", "planetary")] == [5, 50, 500]
    assert covered(trip(game, "a", "b", scale="local", periods=2)) == (80, "m")
    assert covered(trip(game, "a", "b", scale="planetary", periods=2)) == (800, "km")


def test_a_vehicles_speed_is_divided_by_ten_locally_and_by_a_hundred_in_combat():
    game = game_of(vehicle=1200)
    assert covered(trip(game, scale="planetary", means="vehicle")) == (1200, "km")
    assert covered(trip(game, scale="local", means="vehicle")) == (120, "m")
    game.submit(Act("a", "drive"))
    assert game.state.left == game.rates("a")["vehicle_combat"] == 12
    refused(game_of(), Act("a", "drive"), "action_unavailable")
    refused(game_of(), Travel(("a",), "local", means="vehicle"), "action_unavailable")


def test_a_seat_travels_only_on_its_own_turn():
    game = game_of(person("b", 5, 5, speeds={"walk": 5}))
    play(game, Travel(("a",), "local", by="ann"), EndTurn("a"))
    refused(game, Travel(("a",), "local", by="ann"), "not_your_turn")


def test_a_warp_needs_a_ship_in_orbit():
    warp = Travel(("a",), "planetary", means="warp", to="the pole")
    refused(game_of(), warp, "action_unavailable")
    leg = the("travelled", play(game_of(ship_in_orbit=True), warp))
    assert (leg.to, leg.seconds) == ("the pole", 0)


@pytest.mark.parametrize(
    ("place", "gigametres", "seconds"),
    [
        ("mercury", 77, 257.18),
        ("venus", 25, 83.5),
        ("lua", 10, 33.4),
        ("Moon", 10, 33.4),
        ("mars", 70, 233.8),
        ("jupiter", 778, 2598.52),
        ("saturn", 1200, 4008),
        ("uranus", 2810.4, 9386.736),
        ("neptune", 4379.2, 14626.528),
        ("pluto", 4280, 14295.2),
        ("Neon City", 5840, 19505.6),
    ],
)
def test_the_sol_table_there_and_back(place, gigametres, seconds):
    game = game_of()
    for to in place, "earth":
        leg = the("travelled", trip(game, scale="space", to=to))
        assert (leg.distance, leg.unit, leg.seconds) == (gigametres, "Gm", seconds)
        assert game.state.creatures["a"].place == leg.to


def test_a_place_off_the_table_needs_its_distance():
    game = game_of()
    assert "mercury, venus" in refused(game, Travel(("a",), "space", to="vulcan"), "invalid").message
    assert the("travelled", trip(game, scale="space", to="vulcan", distance=100)).seconds == 334


def test_a_jump_drive_turns_off_weapons_and_shields_from_charging_to_arrival():
    game = game_of(jump_drive={"charge": 60, "transit": 1800}, coordinates=("Far Rim",))
    jump = Travel(("a",), "space", means="jump_drive", to="far_rim")
    refused(game_of(), jump, "action_unavailable")
    refused(game, Travel(("a",), "space", means="jump_drive", to="mars"), "unknown_coordinates")
    play(game, jump, Wait(seconds=1859))
    assert game.state.creatures["a"].conditions == ("weapons_off", "shields_off")
    refused(game, jump, "under_way")
    assert the("travelled", play(game, Wait(seconds=1))).seconds == 1860
    assert (game.state.creatures["a"].place, game.state.creatures["a"].conditions) == ("far_rim", ())


def test_damage_is_fourfold_while_time_travel_charges():
    game = game_of(time_charge=30)
    play(game, Travel(("a",), "time", to=1999), Damage("a", 3))
    refused(game, Act("a", "move"), "action_unavailable")
    play(game, Wait(seconds=30), Damage("a", 3))
    traveller = game.state.creatures["a"]
    assert (traveller.damage, traveller.era, traveller.at) == (15, "1999", (0, 0, 0))


def test_time_travel_needs_training():
    refused(game_of(time_training=False), Travel(("a",), "time", to=1999), "action_unavailable")


@pytest.mark.parametrize(
    ("reading", "die", "damage", "era"),
    [
        ("percent", 37, 370, "present"),
        ("percent", 100, 1000, "1999"),
        ("flat", 37, 1000, "1999"),
        ("times", 2, 2000, "1999"),
    ],
)
def test_a_paradox_deals_void_damage_and_a_survivor_returns(reading, die, damage, era):
    game = game_of(hit_points=500, time_charge=60, options={"paradox": reading})
    play(game, Travel(("a",), "time", to=1999), Wait())
    refused(game, Paradox("a", by="ann"), "forbidden")
    hurt = the("damaged", play(game, Paradox("a", rolls=(die,))))
    assert (hurt.amount, hurt.kind, hurt.unresisted) == (damage, "void", True)
    assert game.state.creatures["a"].era == era


def cutting_in(*others):
    game = start(foe("orc", 9, 9), creature("ada", 0, 0), creature("bo", 1, 0), *others, rules="metanoia")
    game.submit(Act("ada", "move"))
    return game


def test_out_of_turn_no_path_ends_inside_an_ally():
    game = cutting_in()
    refused(game, Move("ada", [(1, 0)]), "inside_creature")
    game.submit(Move("ada", [(1, 0), (2, 0)]))


def test_whoever_is_cut_short_inside_an_ally_out_of_turn_steps_back():
    game = cutting_in(foe("lurker", 2, 0, hidden=True))
    play(game, Move("ada", [(1, 0), (2, 0)]), Act("orc", "move"))
    assert game.state.creatures["ada"].at == (0, 0, 0)
