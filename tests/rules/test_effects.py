import pytest
from games import creature, every, foe, grid, kinds, moving, play, refusal, refused, start, the, where

from footfall.core import (
    Act,
    Add,
    Change,
    Effect,
    EndEffect,
    EndTurn,
    Explore,
    Fight,
    Map,
    Move,
    Paint,
    Put,
    Remove,
    Reorder,
    Resolve,
    Tile,
    Undo,
)

ADA, BRAN, CORA = creature("ada", 0, 0, controller="ann"), creature("bran", 9, 9), creature("cora", 12, 12)
MUD = {"difficult": True}


def speed(game, who="ada"):
    return game.state.creatures[who].speeds["walk"]


def ends_at(game):
    """Pass turns until an effect ends. Returns the turn that ended with it, and the round then."""
    for _ in range(20):
        turn = game.state.turn
        if every("effect_ended", play(game, EndTurn(turn))):
            return turn, game.state.round
    return None


def columns(area, **options):
    game = start(creature("ada", 8, 8), **options)
    game.submit(Effect("zone", area=area))
    return {(x - 8, y - 8) for x, y in game.state.effects["zone"].zone.columns}


# On creatures


@pytest.mark.parametrize("first_to_end", ["haste", "boots"])
def test_effects_lie_over_the_sheet_and_end_in_any_order(first_to_end):
    game = start(ADA)
    play(game, Effect("boots", "ada", speed={"plus": 1}), Effect("haste", "ada", speed={"times": 2}))
    assert speed(game) == 13
    play(game, Change("ada", speeds={"walk": 4}), EndEffect(first_to_end))
    assert speed(game) == {"haste": 5, "boots": 8}[first_to_end]
    play(game, EndEffect(*game.state.effects))
    assert speed(game) == 4


@pytest.mark.parametrize(
    ("rules", "action", "plain"),
    [
        ("unbound", "run", 12),
        ("acidquest", "move", 6),
        ("norova", "move", 6),
        ("eternus", "walk", 15),
        ("metanoia", "move", 6),
    ],
)
def test_haste_doubles_a_move_in_every_book(rules, action, plain):
    game = moving(ADA, action=action, rules=rules)
    assert game.state.left == plain
    game.submit(Effect("haste", "ada", speed={"times": 2}))
    assert game.state.left == 2 * plain


def test_slowing_a_mover_past_what_it_has_spent_closes_its_move():
    game = moving(ADA)
    play(game, Move("ada", to=(4, 0)), Effect("slow", "ada", speed={"times": 0.5}))
    assert (game.state.phase, speed(game)) == ("ready", 3)


def test_nothing_adds_to_a_speed_of_nothing():
    game = start(ADA)
    play(game, Effect("held", "ada", speed={"times": 0}), Effect("boots", "ada", speed={"plus": 3}))
    refused(game, Act("ada", "walk"), "mode_unavailable")


def test_a_flier_falls_in_the_commit_that_ends_its_flight():
    game = start(ADA, BRAN)
    play(game, Effect("wings", "ada", speeds={"fly": 9}, rounds=1), Put("ada", (0, 0, 3)), EndTurn("ada"))
    events = play(game, EndTurn("bran"))
    assert kinds(events)[-3:] == ["turn_started", "effect_ended", "fell"]
    assert (where(game, "ada"), game.state.phase) == ((0, 0, 0), "ready")


def test_a_creature_that_grows_is_pushed_to_where_it_fits():
    game = start(ADA, map=grid("...", "#..", "..."))
    assert the("displaced", play(game, Effect("enlarge", "ada", size=2))).path == ((1, 0, 0),)


def test_an_effect_whose_end_would_leave_no_room_lasts_until_there_is_some():
    game = start(creature("ogre", 0, 0, size=2), map=grid("..", ".."))
    play(game, Effect("reduce", "ogre", size=1, rounds=1), Add(creature("rat", 1, 1)))
    assert not every("effect_ended", play(game, EndTurn("ogre"), EndTurn("rat")))
    refused(game, EndEffect("reduce"), "occupied")
    assert every("effect_ended", play(game, Remove("rat"), EndTurn("ogre")))


# Durations


@pytest.mark.parametrize(
    ("lasts", "ends"),
    [
        ({"rounds": 1}, ("ada", 2)),
        ({"rounds": 2}, ("ada", 3)),
        ({"until": {"end": "bran"}}, ("bran", 1)),
        ({"until": {"end": "bran", "next": True}}, ("bran", 2)),
        ({"until": {"start": "bran"}}, ("ada", 2)),
        ({"until": {"start": "cora"}}, ("bran", 1)),
        ({"until": {"end": "ada"}}, ("ada", 2)),
        ({}, None),
    ],
)
def test_an_effect_begun_in_brans_turn_ends_on_time(lasts, ends):
    game = start(ADA, BRAN, CORA)
    play(game, EndTurn("ada"), Effect("haste", "cora", **lasts))
    assert ends_at(game) == ends


@pytest.mark.parametrize(
    ("change", "ends"),
    [
        (Remove("bran"), ("ada", 2)),
        (Change("bran", waiting=True), ("ada", 2)),
        (Reorder(["ada", "cora", "bran"]), ("cora", 2)),
    ],
)
def test_an_effect_ends_when_its_turn_would_have_come_round(change, ends):
    game = start(ADA, BRAN, CORA)
    play(game, EndTurn("ada"), Effect("haste", "cora", rounds=1), EndTurn("bran"), change)
    assert ends_at(game) == ends


def test_an_effect_begun_while_exploring_lasts_its_rounds_of_the_next_fight():
    game = start(ADA, BRAN)
    play(game, Explore(), Effect("haste", "ada", rounds=2), Fight())
    assert (game.state.round, ends_at(game)) == (2, ("bran", 4))


def test_an_effect_ends_with_its_creature_and_comes_back_with_an_undo():
    game = start(ADA, BRAN)
    play(game, Effect("glow", area={"around": "bran", "radius": 1}), Effect("haste", "bran"), Remove("bran"))
    assert not game.state.effects
    game.submit(Undo())
    assert list(game.state.effects) == ["glow", "haste"]


# Areas


def test_shapes_are_measured_as_movement_is():
    assert len(columns({"at": (8, 8), "radius": 2})) == 21
    assert len(columns({"at": (8, 8), "radius": 2}, diagonal="one")) == 25
    assert columns({"at": (9, 9), "to": (8, 9)}) == {(0, 1), (1, 1)}
    assert columns({"shape": "line", "around": "ada", "length": 3, "to": (15, 15)}) == {(1, 1), (2, 2)}
    cone = {(1, -1), (1, 0), (1, 1), (2, -1), (2, 0), (2, 1)}
    assert columns({"shape": "cone", "at": (8, 8), "length": 2, "direction": (1, 0)}) == cone


def test_painting_under_an_effect_shows_when_it_ends():
    game = moving(ADA, map=grid("...."))
    play(game, Effect("web", area={"at": (1, 0), "to": (2, 0)}, tile=MUD), Paint((1, 0), water=0.2))
    assert dict(game.board.painted)[1, 0] == Tile(water=0.2, difficult=True)
    game.submit(EndEffect("web"))
    assert game.board.painted == (((1, 0), Tile(water=0.2)),)


@pytest.mark.parametrize(
    ("ignores", "costs"),
    [((), [3, 5]), (("web",), [3, 4]), (("thorns",), [2, 4]), (("web", "thorns"), [1, 2])],
)
def test_each_layer_of_difficult_terrain_is_ignored_by_itself(ignores, costs):
    thorns = {"t": Tile(difficult=2, terrain="thorns")}
    game = moving(creature("ada", 0, 0, ignores=ignores), map=grid(".t.", legend=thorns))
    game.submit(Effect("web", area={"at": (1, 0), "to": (2, 0)}, tile=MUD | {"terrain": "web"}))
    assert list(game.reachable("ada").values()) == costs
    assert game.route("ada", (2, 0)).cost == game.preview(Move("ada", [(1, 0), (2, 0)])).cost == costs[-1]


def test_an_aura_follows_its_creature_and_slows_only_those_that_it_affects():
    cleric = creature("cleric", 3, 1)
    game = start(ADA, foe("orc", 0, 2, can_react=False), cleric, map=Map(size=(9, 3)))
    game.submit(Effect("spirits", area={"around": "cleric", "radius": 1}, tile=MUD, affects="enemies"))
    assert [game.route(who, (4, y)).cost for who, y in (("ada", 0), ("orc", 2))] == [4, 7]
    game.submit(Put("cleric", (7, 1)))
    assert game.route("orc", (4, 2)).cost == 4
    assert (game.board.painted, min(game.state.effects["spirits"].zone.columns)) == ((), (6, 0))


def test_a_hidden_creatures_effects_are_neither_seen_nor_felt():
    game = moving(ADA, foe("ghost", 2, 1, hidden=True))
    game.submit(Effect("chill", area={"around": "ghost", "radius": 2}, tile=MUD, stops=True))
    game.submit(Effect("fog", area={"at": (9, 9)}, affects=["ghost", "ada"], until={"end": "ghost"}))
    told = game.seat("ann").handle('{"ask": "state"}') + game.seat("ann").handle('{"ask": "commits"}')
    assert (b"fog" in told, b"chill" in told, b"ghost" in told) == (True, False, False)
    assert the("moved", play(game, Move("ada", to=(4, 0), by="ann"))).cost == 4


def test_a_wall_pushes_out_whoever_is_in_it_and_a_floor_that_ends_drops_them():
    game = start(ADA, map=grid("...."))
    play(game, Effect("stone", area={"at": (0, 0), "to": (1, 0)}, tile={"wall": True}))
    assert where(game, "ada") == (2, 0, 0)
    play(game, Effect("dais", area={"at": (3, 0)}, tile={"floor": 2}), Put("ada", (3, 0)))
    assert the("fell", play(game, EndEffect("dais"))).height == 2


@pytest.mark.parametrize(("success", "ends", "phase"), [(True, 5, "moving"), (False, 2, "ready")])
def test_a_zone_stops_a_move_for_a_ruling_as_it_enters(success, ends, phase):
    game = moving(ADA, map=grid("......"))
    game.submit(Effect("web", area={"at": (2, 0), "to": (3, 0)}, stops=True))
    assert game.preview(Move("ada", to=(5, 0))).stops == ("web",)
    game.submit(Move("ada", to=(5, 0), by="ann"))
    assert (where(game, "ada"), game.state.rulings[0].about) == ((2, 0, 0), "web")
    game.submit(Resolve("ada", success))
    assert (where(game, "ada")[0], game.state.phase) == (ends, phase)


def test_a_safe_way_keeps_out_of_a_zone_that_stops():
    game = moving(ADA, map=grid("....", "...."))
    game.submit(Effect("web", area={"at": (1, 0)}, stops=True))
    assert game.route("ada", (2, 0), safe=True).path == ((1, 1, 0), (2, 0, 0))
    assert set(game.reachable("ada")) - set(game.reachable("ada", safe=True)) == {(1, 0, 0)}
    game.submit(Effect("more web", area={"at": (1, 1)}, stops=True))
    with refusal("no_route"):
        game.route("ada", (2, 0), safe=True)


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({}, "invalid", "either"),
        ({"who": "ada", "stops": True}, "invalid", "`stops` goes with an `area`"),
        ({"area": {"at": (1, 1)}, "can_move": False}, "invalid", "`can_move` goes with `who`"),
        ({"who": "ada", "rounds": 1, "until": {"end": "ada"}}, "invalid", "lasts for"),
        ({"who": "ada", "until": {"end": "eda"}}, "invalid", "Did you mean 'ada'"),
        ({"area": {"at": (40, 40)}}, "invalid", "none of the map"),
        ({"area": {"around": "ada"}}, "invalid", "unless it is a rectangle"),
        ({"area": {"at": (1, 1), "length": 3}}, "invalid", "no `length`"),
        ({"area": {"shape": "cone", "at": (1, 1), "length": 3}}, "invalid", "points"),
        ({"area": {"at": (1, 1)}, "affects": "partie"}, "invalid", "Did you mean 'party'"),
        ({"area": {"around": "ada", "radius": 1}, "tile": {"wall": True}}, "invalid", "fixed"),
        ({"area": {"at": (1, 1), "radius": 9000}}, "limit", "at most"),
    ],
)
def test_a_bad_effect_is_refused_with_its_cause(keys, code, words):
    assert words in refused(start(ADA), Effect("odd", **keys), code).message


def test_each_effect_has_a_name_of_its_own():
    game = start(ADA)
    game.submit(Effect("haste", "ada"))
    refused(game, Effect("haste", "ada"), "invalid")
    assert "Did you mean 'haste'" in refused(game, EndEffect("hast"), "invalid").message


@pytest.mark.parametrize(
    ("map", "at", "to"),
    [
        (Map(size=(6, 6), walls=(((0, 3), (3, 3), (3, 0)),)), (2, 2), (1, 1, 0)),
        (grid("......", "####..", "..####", "..####"), (1, 0), (4, 0, 0)),
    ],
)
def test_a_creature_that_grows_crosses_no_wall_while_its_own_side_has_room(map, at, to):
    game = start(creature("ada", *at), map=map)
    game.submit(Effect("grow", "ada", size=2))
    assert where(game, "ada") == to


def test_a_zone_that_stops_cannot_be_named_for_another_ruling():
    error = refused(start(ADA), Effect("reaction", area={"at": (1, 0)}, stops=True), "invalid")
    assert "another ruling" in error.message


def test_a_safe_route_flies_over_an_aura_that_stops():
    game = start(creature("ada", 0, 0, fly=30), creature("bran", 5, 0), map=Map(size=(11, 1)))
    play(game, Act("ada", "walk", "fly"), Effect("ward", area={"around": "bran", "radius": 3}, stops=True))
    assert game.route("ada", (10, 0, 0), safe=True).cost == game.reachable("ada", safe=True)[10, 0, 0]
