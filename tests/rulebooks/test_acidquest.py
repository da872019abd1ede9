import pytest
from games import every, grid, kinds, play, refused, start, the, where
from travellers import covered, east, person, pool, trip

from footfall.core import (
    Act,
    Adjust,
    BadInput,
    Challenge,
    Check,
    EndTurn,
    Jump,
    Move,
    Posture,
    Push,
    React,
    Resolve,
    Rest,
    Switch,
    Teleport,
    Travel,
)


def game_of(*others, map=None, at=(0, 0), **stats):
    return start(person("a", *at, controller="ann", **stats), *others, map=map, rules="acidquest")


def moving(*others, **more):
    game = game_of(*others, **more)
    game.submit(Act("a", "move"))
    return game


def goblin(*at):
    return person("g", *at, side="foes")


# Combat


@pytest.mark.parametrize(
    ("stats", "metres"), [({}, 10), ({"small": True}, 8), ({"speeds": {"walk": 13}}, 13)]
)
def test_the_movement_action_grants_speed_once_a_turn(stats, metres):
    game = moving(**stats)
    assert game.state.left == metres
    refused(game, Act("a", "move"), "action_unavailable")


def test_dash_spends_the_action_to_add_speed_before_or_during_the_move():
    during, before = moving(), game_of()
    play(during, Move("a", east(1, 3)), Act("a", "dash"))
    play(before, Act("a", "dash"), Move("a", east(1, 3)), Act("a", "move"))
    assert during.state.left == before.state.left == 17
    refused(during, Act("a", "attack"), "action_unavailable")


def test_the_move_goes_on_after_the_action():
    game = moving()
    play(game, Move("a", east(1, 3)), Act("a", "other", label="Spell"), Move("a", east(4, 5)))
    assert game.state.left == 5


def test_only_leaving_an_enemys_reach_provokes():
    game = moving(goblin(1, 1))
    assert kinds(play(game, Move("a", east(1, 2)))) == ["moved"]
    assert the("reaction_offered", play(game, Move("a", [(3, 0)]))).who == "g"


@pytest.mark.parametrize("order", [("disengage", "move"), ("move", "disengage")])
@pytest.mark.parametrize(("steps", "provokes"), [(2, False), (3, True)])
def test_disengage_grants_two_metres_that_do_not_provoke(order, steps, provokes):
    game = game_of(goblin(steps - 2, 1))
    play(game, *(Act("a", action) for action in order))
    assert game.state.left == 12
    game.submit(Move("a", east(1, steps)))
    assert game.state.awaiting == (("g",) if provokes else ())


def test_a_shove_is_a_push_that_stops_harmlessly():
    game = game_of(goblin(1, 0), map=grid("...#"))
    events = play(game, Act("a", "shove", target="g"), Push("a", "g", 3))
    assert where(game, "g") == (2, 0, 0)
    assert "damaged" not in kinds(events)


@pytest.mark.parametrize(
    ("posture", "row", "price"),
    [
        ("standing", "..", 1),
        ("crouched", "..", 2),
        ("Crouch", "..", 2),
        ("prone", "..", 4),
        ("prone", ".,", 8),
    ],
)
def test_posture_multiplies_the_price_of_a_step(posture, row, price):
    game = moving(map=grid(row))
    game.submit(Posture("a", posture))
    assert game.reachable("a")[1, 0, 0] == price
    assert the("moved", play(game, Move("a", [(1, 0)]))).cost == price


def test_a_posture_lasts_and_a_wrong_one_is_refused():
    game = game_of()
    play(game, Posture("a", "prone"), EndTurn("a"))
    assert game.state.creatures["a"].posture == "prone"
    assert "standing, crouched, prone" in refused(game, Posture("a", "sitting"), "invalid").message


def test_lying_down_inside_an_ally_needs_a_way_out():
    game = moving(person("b", 1, 0), speeds={"walk": 3})
    game.submit(Move("a", [(1, 0)]))
    refused(game, Posture("a", "prone"), "no_way_out")


@pytest.mark.parametrize(
    ("mode", "to", "speeds", "price"),
    [
        ("swim", (1, 0), {}, 2),
        ("walk", (1, 0), {}, 2),
        ("swim", (1, 0), {"swim": 10}, 1),
        ("climb", (0, 0, 1), {}, 2),
        ("climb", (0, 0, 1), {"climb": 10}, 1),
        ("fly", (0, 0, 1), {"fly": 10}, 1),
        ("dig", (0, 1), {"dig": 10}, 1),
    ],
)
def test_climbing_and_swimming_are_halved_without_the_speed(mode, to, speeds, price):
    game = game_of(map=grid(".~", "##"), speeds=speeds)
    assert the("moved", play(game, Act("a", "move", mode), Move("a", [to]))).cost == price


def test_the_fly_spell_gives_forty_metres_and_no_upkeep():
    game = moving(fly_spell=True)
    play(game, Move("a", east(1, 4)), Switch("a", "fly"))
    assert game.state.left == 36
    play(game, Move("a", [(4, 0, 1)]), EndTurn("a"))
    assert (game.state.phase, where(game, "a")) == ("ready", (4, 0, 1))


# Jumps


@pytest.mark.parametrize(
    ("strength", "jumps"),
    [(18, (9, 5, 4, 2)), (13, (3, 2, 1, 0.5)), (10, (1, 1, 0.5, 0.5)), (9, (0.5,) * 4), (1, (0.5,) * 4)],
)
def test_the_four_jumps(strength, jumps):
    rates = game_of(strength=strength).rates("a")
    assert tuple(rates[f"{way}_jump"] for way in ("long", "standing_long", "high", "standing_high")) == jumps


@pytest.mark.parametrize(("run_up", "most"), [(0, 5), (2, 5), (3, 9)])
def test_a_long_jump_needs_three_metres_of_run_up(run_up, most):
    game = moving(strength=18)
    play(game, Act("a", "dash"), *(Move("a", [square]) for square in east(1, run_up)))
    assert refused(game, Jump("a", (run_up + most + 1, 0)), "too_far").left == most
    assert the("jumped", play(game, Jump("a", (run_up + most, 0)))).cost == most
    assert game.state.left == 20 - run_up - most


def test_a_run_up_is_metres_moved_and_not_metres_spent():
    game = moving(strength=18, map=grid(".,," + "." * 9), speeds={"walk": 20})
    game.submit(Move("a", east(1, 2)))
    refused(game, Jump("a", (8, 0)), "too_far")


def test_a_run_up_passes_from_a_spent_move_to_the_dash():
    game = moving(strength=18, map=grid("." * 20))
    play(game, Move("a", east(1, 10)), Act("a", "dash"), Jump("a", (19, 0)))
    assert where(game, "a") == (19, 0, 0)


@pytest.mark.parametrize(
    "between",
    [[Jump("a", (4, 0))], [Teleport("a", (4, 0))], [Move("a", [(4, 0)]), EndTurn("a"), Act("a", "move")]],
)
def test_a_run_up_is_lost_to_a_jump_a_teleport_or_a_new_turn(between):
    game = moving(strength=18, speeds={"walk": 20})
    play(game, Move("a", east(1, 3)), *between)
    refused(game, Jump("a", (10, 0)), "too_far")


def test_a_jump_is_paid_from_movement():
    refused(game_of(strength=18), Jump("a", (2, 0)), "no_movement")
    game = moving(strength=18)
    game.submit(Move("a", east(1, 3)))
    assert refused(game, Jump("a", (11, 0)), "too_far").left == 7


@pytest.mark.parametrize(("run_up", "height", "ledge"), [(0, 0, 2), (3, 0, 4), (0, 2, 3), (3, 2, 5)])
def test_a_high_jump_reaches_a_ledge_and_the_arms_add_half_the_height(run_up, height, ledge):
    game = moving(
        strength=18, height=height, map=grid(f"....{ledge}", f"....{ledge + 1}"), at=(3 - run_up, 0)
    )
    play(game, *(Move("a", [square]) for square in east(4 - run_up, 3)))
    refused(game, Jump("a", (4, 1)), "too_far")
    game.submit(Jump("a", (4, 0)))
    assert where(game, "a") == (4, 0, ledge)


def test_a_jump_into_the_air_or_off_a_ledge_ends_in_a_fall():
    game = moving(strength=18, height=2)
    refused(game, Jump("a", (0, 0, 3)), "too_far")
    assert the("fell", play(game, Jump("a", (0, 0, 2)))).height == 2
    assert the("fell", play(moving(strength=18, map=grid("3...")), Jump("a", (2, 0)))).height == 3


def test_a_jump_skips_what_lies_between_but_not_a_wall():
    game = moving(strength=18, map=grid(".~^,^#."))
    refused(game, Jump("a", (6, 0)), "blocked")
    assert the("trap_triggered", play(game, Jump("a", (4, 0)))).trap.at == (4, 0)
    assert game.state.left == 6


@pytest.mark.parametrize(("success", "at", "phase"), [(True, 4, "moving"), (False, 0, "ready")])
@pytest.mark.parametrize(("row", "told"), [(".1...", False), (".....", True)])
def test_an_obstacle_asks_for_a_dc_10_acrobatics_roll(row, told, success, at, phase):
    game = moving(strength=18, map=grid(row))
    game.seat("ann").submit(Jump("a", (4, 0), obstacle=told))
    assert [(ruling.about, ruling.dc) for ruling in game.state.rulings] == [("acrobatics", 10)]
    game.submit(Resolve("a", success))
    assert (where(game, "a")[0], game.state.phase) == (at, phase)


@pytest.mark.parametrize(("die", "at"), [(7, 3), (6, 0)])
def test_the_hosts_die_settles_an_obstacle_at_once(die, at):
    game = moving(strength=18, skills={"Acrobatics": 3})
    game.submit(Jump("a", (3, 0), obstacle=True, rolls=(die,)))
    assert where(game, "a")[0] == at


def test_a_jump_out_of_reach_waits_for_the_reaction():
    game = moving(goblin(0, 1), strength=18)
    game.submit(Jump("a", (4, 0)))
    assert where(game, "a") == (0, 0, 0)
    game.submit(React("g", take=False))
    assert where(game, "a") == (4, 0, 0)


def test_a_path_cannot_smuggle_a_jump_past_its_check():
    refused(moving(strength=18), Move("a", ["vault", (3, 0)]), "invalid")


# Travel


@pytest.mark.parametrize(
    ("means", "pace", "kph", "off_road", "load"),
    [
        (None, "fast", 8, 4, 1),
        (None, None, 5, 2.5, 1),
        ("walking", "slow", 2, 1, 1),
        ("mount", "normal", 8, 4, 3),
        ("mounts", "fast", 12, 6, 3),
        ("wagon", "normal", 5, 2.5, 10),
        ("cart", "fast", 8, 4, 10),
        ("ship", None, 20, 20, 20),
        ("flight", None, 22, 22, 1),
    ],
)
def test_speeds_and_loads(means, pace, kph, off_road, load):
    order = {"scale": "hour", "means": means, "pace": pace}
    game = game_of(fly_spell=True, carry_capacity=50)
    assert refused(game, Travel(("a",), **order, load=50 * load + 1), "overloaded").left == 50 * load
    assert covered(trip(game.fork(), **order, load=50 * load)) == (kph, "km")
    assert covered(trip(game, **order, off_road=True)) == (off_road, "km")


@pytest.mark.parametrize(
    ("pace", "effects"),
    [
        ("fast", {"stealth": "disallowed", "perception": "passive_only", "passive_perception": -5}),
        ("normal", {"stealth": "disadvantage"}),
        ("slow", {"stealth": "normal", "perception": "advantage"}),
    ],
)
def test_each_pace_reports_its_effects(pace, effects):
    assert effects.items() <= the("travelled", trip(game_of(), pace=pace)).effects.items()


@pytest.mark.parametrize(
    ("die", "constitution", "levels"),
    [(13, 10, 0), (12, 10, 1), (4, 10, 1), (3, 10, 2), (11, 14, 0), (1, 40, 2), (4, 8, 2)],
)
def test_the_ninth_hour_asks_for_a_dc_13_save(die, constitution, levels):
    game = game_of(constitution=constitution)
    assert the("checked", trip(game, periods=9, rolls=(die,))).dc == 13
    assert pool(game, "exhaustion") == levels


def test_saves_come_each_hour_in_party_order_with_a_rising_dc():
    game = game_of(person("b", 1, 0))
    trip(game, "a", "b", periods=8)
    saves = every("checked", trip(game, "b", "a", periods=2, rolls=(20, 5, 6, 20)))
    assert [(s.who, s.dc, s.success) for s in saves] == [
        ("b", 13, True),
        ("a", 13, False),
        ("b", 14, False),
        ("a", 14, True),
    ]


def test_a_fast_pace_saves_with_disadvantage():
    assert the("checked", trip(game_of(), periods=9, pace="fast", rolls=(20, 6))).total == 6


def test_a_rest_restarts_the_day_and_leaves_exhaustion_to_the_host():
    game = game_of()
    trip(game, periods=9, rolls=(5,))
    refused(game, Rest(by="ann"), "forbidden")
    game.submit(Rest())
    assert "rolled" not in kinds(trip(game, periods=8))
    assert pool(game, "exhaustion") == 1
    game.submit(Adjust("a", "exhaustion", -5))
    assert pool(game, "exhaustion") == 0


def test_a_day_is_eight_hours_and_a_rest():
    events = trip(game_of(), scale="day", periods=3)
    assert covered(events) == (120, "km")
    assert "rolled" not in kinds(events)


def test_fast_mounts_save_from_their_fifth_such_hour():
    game = game_of()
    assert "rolled" not in kinds(trip(game, periods=4, means="mount", pace="fast"))
    assert the("checked", trip(game, means="mount", pace="fast", rolls=(11, 20))).dc == 12
    assert (pool(game, "mount_exhaustion"), pool(game, "exhaustion")) == (1, 0)


def test_a_mount_that_is_a_creature_saves_for_itself():
    game = game_of(person("horse", 1, 0, mount=True))
    saves = every("checked", trip(game, "a", "horse", periods=9, means="mount", pace="fast"))
    assert [(s.who, s.dc) for s in saves] == [*[("horse", 12)] * 4, ("a", 13), ("horse", 13)]


def test_a_wagon_goes_fast_for_one_hour_a_day():
    game, fast = game_of(), Travel(("a",), means="wagon", pace="fast")
    game.submit(fast)
    refused(game, fast, "action_unavailable")
    assert covered(play(game, Rest(), fast)) == (8, "km")


def test_a_ships_passengers_do_not_save_and_bad_water_slows_it():
    game = game_of()
    events = trip(game, periods=12, means="ship", factor=0.25)
    assert (covered(events), kinds(events)) == ((60, "km"), ["travelled"])
    refused(game, Travel(("a",), means="ship", factor=0.5, by="ann"), "forbidden")


@pytest.mark.parametrize(("emergency", "berths"), [(False, 40), (True, 60)])
def test_a_ship_carries_forty_or_sixty(emergency, berths):
    game = game_of()
    refused(game, Travel(("a",), means="ship", passengers=berths + 1, emergency=emergency), "overloaded")
    assert covered(trip(game, means="ship", passengers=berths, emergency=emergency)) == (20, "km")


def test_mistakes_name_what_is_valid():
    game = game_of()
    assert "fast, normal, slow" in refused(game, Travel(("a",), pace="brisk"), "invalid").message
    assert "mount, wagon" in refused(game, Travel(("a",), means="camel"), "invalid").message
    refused(game, Travel(("a",), means="flight"), "mode_unavailable")
    with pytest.raises(BadInput, match="Did you mean 'strength'"):
        game_of(strenght=18)


# Chases and scavenging


def test_a_skill_check_meets_the_hosts_dc():
    game = game_of(skills={"survival": 2})
    checks = play(game, *(Check("a", "Survival", 12, rolls=(die,)) for die in (10, 9)))
    assert [check.success for check in every("checked", checks)] == [True, False]
    refused(game, Check("a", "survival"), "invalid")


@pytest.mark.parametrize(("dice", "won"), [((15, 2, 15, 15), True), ((15, 2, 15, 2), False)])
def test_a_challenge_is_so_many_successes_before_so_many_failures(dice, won):
    game = game_of()
    play(game, Challenge("chase", 3, 2, dc=12), *(Check("a", "athletics", rolls=(d,)) for d in dice[:-1]))
    assert (game.state.challenge.passed, game.state.challenge.failed) == (2, 1)
    assert the("challenge_ended", play(game, Check("a", "athletics", rolls=dice[-1:]))).success == won
    assert game.state.challenge is None


def test_checks_in_a_challenge_take_its_dc_and_are_the_hosts():
    game = game_of()
    game.submit(Challenge("scavenging", 2, 2, dc=14))
    refused(game, Check("a", "survival", by="ann"), "forbidden")
    assert the("checked", play(game, Check("a", "survival"))).dc == 14


def test_the_hosts_own_action_may_say_how_long_it_took():
    game = game_of()
    play(game, Act("a", "move"), Act("a", "other", seconds=2, label="attack"))
    assert game.state.phase == "moving"
