import pytest
from games import every, grid, kinds, play, refused, start, the, where
from travellers import covered, east, person, pool, trip

from footfall.core import Act, BadInput, EndTurn, Jump, Move, Resolve, Rest, Travel, Wait


def walker(id="a", x=0, **stats):
    return person(id, x, 0, controller="ann", **{"world_dice": "1d20", "endurance": 100} | stats)


def game_of(*others, map=None, options=None, **stats):
    return start(walker(**stats), *others, map=map, rules="norova", **options or {})


@pytest.mark.parametrize(
    ("speed", "battle", "actions", "battle_jump", "area_jump"),
    [(10, 4, 5, 1, 3), (48, 7, 20, 2, 6), (59, 8, 25, 2, 7), (7, 4, 5, 1, 3), (120, 15, 60, 4, 14)],
)
def test_everything_follows_from_the_first_digit_of_speed(speed, battle, actions, battle_jump, area_jump):
    game = game_of(speed=speed)
    rates = game.rates("a")
    figures = rates["battle"], rates["adventure_actions"], rates["battle_jump"], rates["area_jump"]
    assert figures == (battle, actions, battle_jump, area_jump)
    game.submit(Act("a", "move"))
    assert (game.state.left, pool(game, "adventure_actions")) == (battle, actions)


def test_there_is_one_move_a_round_and_it_provokes_nothing():
    game = game_of(person("w", 0, 1, side="wild"))
    assert kinds(play(game, Act("a", "move"), Move("a", east(1, 4))))[-2:] == ["moved", "move_closed"]
    refused(game, Act("a", "move"), "action_unavailable")


def test_a_battle_jump_is_a_quarter_of_the_range_along_or_up():
    game = game_of(speed=59, map=grid("....2.", "....3."))
    game.submit(Act("a", "move"))
    refused(game, Jump("a", (3, 0)), "too_far")
    play(game, Jump("a", (2, 0)), Move("a", [(3, 0)]))
    refused(game, Jump("a", (4, 1)), "too_far")
    game.submit(Jump("a", (4, 0)))
    assert (where(game, "a"), game.state.left) == ((4, 0, 2), 3)


def test_each_round_costs_an_adventure_action_and_a_long_battle_enters_a_new_hour():
    game, left = game_of(), []
    for _ in range(6):
        game.submit(EndTurn("a"))
        left.append(pool(game, "adventure_actions"))
    assert left == [4, 3, 2, 1, 0, 4]


@pytest.mark.parametrize(
    "activity", ["moving", "turning corners", "open_door", "check_for_traps", "open_chest"]
)
def test_each_activity_on_an_area_map_costs_an_adventure_action(activity):
    game = game_of(walker("b", 1, speed=48))
    assert the("travelled", trip(game, "a", "b", scale="area", activity=activity, periods=5)).seconds == 3600
    assert (pool(game, "adventure_actions"), pool(game, "adventure_actions", "b")) == (0, 15)
    refused(game, Travel(("a",), "area", activity=activity), "action_unavailable")


@pytest.mark.parametrize("hour", [Wait(), Wait(seconds=3600), Rest(), Travel(("a",))])
def test_adventure_actions_come_back_with_the_hour(hour):
    game = game_of()
    play(game, Act("a", "open_door"), Wait(seconds=60))
    assert pool(game, "adventure_actions") == 4
    game.submit(hour)
    assert pool(game, "adventure_actions") == 5


def test_an_area_jump_is_the_digit_plus_two_feet():
    game = game_of(speed=48)
    assert covered(trip(game, scale="area", activity="jump")) == (6, "ft")
    refused(game, Travel(("a",), "area", activity="jump", distance=7), "too_far")


def test_a_party_rolls_each_hour_and_moves_at_its_slowest():
    game = game_of(walker("b", 1, world_dice="1d6"))
    legs = every("travelled", trip(game, "a", "b", scale="world", periods=2, rolls=(17, 4, 2, 6)))
    assert [leg.distance for leg in legs] == [4, 2]


@pytest.mark.parametrize(
    ("activity", "more", "dice", "miles", "endurance"),
    [
        ("walk", {}, (13,), 13, 0),
        ("simple_climb", {}, (13,), 10, 10),
        ("average_climb", {}, (13,), 7, 16),
        ("hard_climb", {}, (13,), 4, 12),
        ("challenging_climb", {}, (), 1, 15),
        ("wading", {}, (13,), 10, 0),
        ("gentle_waters", {}, (15,), 12, 9),
        ("average_currents", {"current": "with"}, (13,), 20, 20),
        ("average_currents", {"current": "against"}, (13,), 7, 10),
        ("average_currents", {"current": "across"}, (13,), 13, 15),
        ("rapids", {"current": "with"}, (13,), 26, 70),
        ("rapids", {"current": "against"}, (13,), 4, 10),
        ("rapids", {}, (13,), 13, 40),
        ("run", {}, (6, 5), 11, 15),
        ("run", {"downhill": True}, (6, 5), 14, 15),
        ("jump", {}, (13,), 4, 0),
    ],
)
def test_the_tables_of_climbing_swimming_and_running(activity, more, dice, miles, endurance):
    game = game_of()
    assert covered(trip(game, activity=activity, rolls=dice, **more)) == (miles, "mi")
    assert pool(game, "endurance") == 100 - endurance


@pytest.mark.parametrize(("downhill", "miles"), [(False, 8), (True, 10)])
def test_a_flat_rate_runs_half_as_far_again_and_is_rounded_once(downhill, miles):
    assert covered(trip(game_of(world_dice=5), activity="run", downhill=downhill)) == (miles, "mi")


@pytest.mark.parametrize(("between", "spent"), [([], 15), ([Travel(("a",))], 30)])
def test_miles_paid_for_are_free_next_hour_if_the_activity_is_the_same(between, spent):
    game, climb = game_of(), Travel(("a",), activity="challenging_climb", periods=2)
    play(game, climb, *between, climb)
    assert pool(game, "endurance") == 100 - spent


def test_a_block_that_cannot_be_paid_is_not_started():
    game = game_of(walker("b", 1, endurance=15))
    events = trip(game, "a", "b", activity="average_climb", periods=3, rolls=(20, 20))
    assert covered(events) == (5, "mi")
    assert (pool(game, "endurance"), pool(game, "endurance", "b")) == (92, 7)
    refused(game, Travel(("a", "b"), activity="average_climb"), "action_unavailable")
    game.submit(Rest(("b",)))
    assert (pool(game, "endurance"), pool(game, "endurance", "b")) == (92, 15)


@pytest.mark.parametrize("surface", ["Mountain", "Cliff", "Tall Tree", "Flat Wall"])
def test_a_named_surface_needs_its_specialization(surface):
    climb = Travel(("a",), activity="challenging_climb", surface=surface)
    refused(game_of(), climb, "action_unavailable")
    assert covered(play(game_of(specialisations=(surface,)), climb)) == (1, "mi")


def test_swimming_in_armour_needs_the_ability_and_wading_does_not():
    swim = Travel(("a",), activity="gentle_waters", rolls=(4,))
    refused(game_of(armored=True), swim, "action_unavailable")
    assert covered(trip(game_of(armored=True), activity="wading", rolls=(4,))) == (3, "mi")
    assert covered(play(game_of(armour=True, abilities=("Swimming While Armored",)), swim)) == (3, "mi")


def test_the_rapids_check_waits_for_the_host_and_a_failure_is_drowning():
    game = game_of(walker("b", 1))
    trip(game, "a", "b", activity="rapids", check=True, rolls=(4, 4))
    game.submit(Resolve("b", False))
    assert game.state.phase == "ruling"
    game.submit(Resolve("a", True))
    assert game.state.phase == "ready"
    assert [c.conditions for c in game.state.creatures.values()] == [(), ("drowning",)]
    refused(game, Travel(("b",)), "action_unavailable")
    game.submit(Rest())
    assert game.state.creatures["b"].conditions == ()


def test_the_host_may_give_the_rapids_outcome_at_once():
    game = game_of()
    assert the("afflicted", trip(game, activity="rapids", success=False)).condition == "drowning"
    assert game.state.phase == "ready"


def test_a_racial_ability_is_paid_for_and_applies_once_an_hour():
    options = {"racial": {"teleport": {"endurance": 7, "miles": 3}, "fly": {"factor": 2}}}
    game = game_of(options=options, abilities=("teleport",))
    assert covered(trip(game, ability="teleport", periods=2, rolls=(5, 6))) == (17, "mi")
    assert pool(game, "endurance") == 86
    refused(game, Travel(("a",), ability="fly"), "action_unavailable")


def test_mistakes_name_what_is_valid():
    game = game_of()
    refused(game, Travel(("a",), activity="sprint"), "action_unavailable")
    assert "hard_climb" in refused(game, Travel(("a",), activity="climb"), "invalid").message
    assert (
        "with, against" in refused(game, Travel(("a",), activity="rapids", current="up"), "invalid").message
    )
    refused(game, Travel(("a",), downhill=True), "invalid")
    refused(game_of(world_dice=None), Travel(("a",)), "invalid")
    with pytest.raises(BadInput, match="not a roll"):
        game_of(world_dice="many")
    with pytest.raises(BadInput, match="tall_tree"):
        game_of(specializations=("rope",))
