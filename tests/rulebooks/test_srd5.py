"""The fifth edition, SRD 5.1: a test for each rule."""

import pytest
from games import creature, foe, grid, kinds, play, refused, start, the, where
from properties.reach import check_reach_against_moves
from travellers import covered, east, trip

from footfall.core import (
    Act,
    Attach,
    Change,
    Detach,
    Drop,
    Effect,
    EndEffect,
    EndTurn,
    Jump,
    Move,
    Posture,
    Push,
    Put,
    React,
    Reorder,
    StandingOrder,
    Stop,
    Switch,
    Teleport,
    Tile,
    Travel,
)

PRONE, STAND = Posture("a", "prone"), Posture("a", "standing")
TINY, SMALL = {"size_class": "tiny"}, {"size_class": "small"}


def hero(*at, walk=30, **sheet):
    return creature("a", *at or (0, 0), walk=walk, **sheet)


def fight(*creatures, **more):
    return start(*creatures, rules="srd5", **more)


def left_after(game, *commands):
    play(game, *commands)
    return game.state.left


def test_a_turn_starts_with_its_move_open():
    game = fight(hero(), creature("b", 5, 5, walk=25))
    assert (game.state.phase, game.state.left) == ("moving", 30)
    refused(game, Act("a", "move"), "action_unavailable")
    assert left_after(game, EndTurn("a")) == 25


def test_a_creature_has_only_the_speeds_on_its_sheet():
    game = fight(hero(0, 0, speeds={"swim": 40}), map=grid("~~."))
    assert game.state.left == 40
    refused(game, Move("a", east(1, 2)), "no_footing")


def test_reach_may_be_asked_for_anyones_move_in_any_mode():
    game = fight(hero(fly=60), creature("b", 0, 5, walk=25))
    assert game.reachable("a", "move", mode="fly")[12, 0, 0] == 60
    assert game.reachable("b", "move")[5, 5, 0] == 25


def test_the_move_may_be_split_around_the_action():
    assert left_after(fight(hero()), Move("a", east(1, 2)), Act("a", "other"), Move("a", east(3, 4))) == 10


def test_dash_adds_the_speed_even_once_that_is_spent():
    game = fight(hero())
    assert left_after(game, Move("a", east(1, 6)), Act("a", "dash")) == 30
    refused(game, Act("a", "dash"), "action_unavailable")


def test_a_bonus_dash_needs_the_ability():
    refused(fight(hero()), Act("a", "bonus_dash"), "action_unavailable")
    rogue = fight(hero(stats={"abilities": ["bonus_dash"]}))
    assert left_after(rogue, Act("a", "dash"), Act("a", "bonus_dash")) == 90


def test_diagonals_cost_five_feet():
    assert left_after(fight(hero()), Move("a", [(1, 1), (2, 2), (3, 3)])) == 15


def test_a_switch_leaves_the_new_speed_less_all_that_was_spent():
    game = fight(hero(fly=60))
    assert left_after(game, Move("a", east(1, 4)), Switch("a", "fly")) == 40
    play(game, Move("a", east(5, 6)))
    refused(game, Switch("a", "walk"), "speed_spent")


@pytest.mark.parametrize(
    ("rows", "before", "cost"),
    [
        ([".,"], [], 10),
        ([".."], [PRONE], 10),
        ([".,"], [PRONE], 15),
        ([".~"], [], 10),
        (["~~"], [Switch("a", "swim")], 10),
        (["~e"], [Switch("a", "swim")], 15),
        (["..", "##"], [Switch("a", "climb")], 10),
        ([".,", "##"], [Switch("a", "climb"), PRONE], 20),
    ],
)
def test_each_hindrance_adds_a_foot_to_a_foot(rows, before, cost):
    game = fight(hero(), map=grid(*rows, legend={"e": Tile(water=2, eddies=True)}))
    assert the("moved", play(game, *before, Move("a", [(1, 0)]))).cost == cost


@pytest.mark.parametrize(("mode", "rows"), [("swim", ["~~"]), ("climb", ["..", "##"])])
def test_a_speed_to_swim_or_climb_pays_the_plain_price(mode, rows):
    game = fight(hero(**{mode: 20}), map=grid(*rows))
    assert left_after(game, Switch("a", mode), Move("a", [(1, 0)])) == 15


@pytest.mark.parametrize("row", ["...", ".,."])
def test_a_creatures_space_is_difficult_and_does_not_stack_with_terrain(row):
    game = fight(hero(), creature("b", 1, 0), map=grid(row))
    assert game.reachable("a") == {(2, 0, 0): 15}
    assert game.route("a", (2, 0)).cost == 15
    assert left_after(game, Move("a", east(1, 2))) == 15


def test_no_move_ends_in_another_creatures_space():
    game = fight(hero(), creature("b", 1, 0))
    play(game, Move("a", [(1, 0)]))
    refused(game, EndTurn("a"), "inside_creature")


@pytest.mark.parametrize(("speed", "left"), [(30, 15), (25, 13)])
def test_dropping_prone_is_free_and_standing_costs_half_the_speed(speed, left):
    game = fight(hero(walk=speed))
    assert (left_after(game, PRONE), left_after(game, STAND)) == (speed, left)


def test_standing_needs_the_movement_and_a_speed():
    game = fight(hero())
    play(game, Move("a", east(1, 4)), PRONE)
    refused(game, STAND, "too_far")
    play(game, Act("a", "dash"), Effect("held", "a", speed={"times": 0}))
    refused(game, STAND, "too_far")
    assert left_after(game, EndEffect("held"), STAND) == 25


def test_standing_counts_as_spent_after_a_switch():
    assert left_after(fight(hero(fly=60)), PRONE, STAND, Switch("a", "fly")) == 45


@pytest.mark.parametrize(
    "grounding", [PRONE, Change("a", can_move=False), Effect("held", "a", speed={"times": 0})]
)
@pytest.mark.parametrize(("hover", "altitude"), [(False, 0), (True, 4)])
def test_a_flier_that_is_prone_or_cannot_move_falls_unless_it_hovers(grounding, hover, altitude):
    game = fight(hero(0, 0, 4, fly=30, stats={"hover": hover}))
    play(game, grounding)
    assert where(game, "a") == (0, 0, altitude)


def test_a_flier_stays_up_and_rises_for_nothing_extra():
    game = fight(hero(0, 0, 2, fly=30))
    assert left_after(game, EndTurn("a"), Move("a", [(0, 0, 3)])) == 25


@pytest.mark.parametrize(("squares", "dice"), [(1, 0), (2, 1), (5, 2), (50, 20)])
def test_a_fall_deals_a_d6_for_each_ten_feet_and_leaves_it_prone(squares, dice):
    game = fight(hero(0, 0, squares, fly=30), map=grid(".", ceiling=60))
    play(game, Drop("a", rolls=(6,) * 25))
    faller = game.state.creatures["a"]
    assert (faller.damage, faller.posture) == (6 * dice, "prone" if dice else "standing")


def test_the_move_goes_on_after_a_fall():
    assert left_after(fight(hero(), map=grid("2..")), Drop("a", (1, 0)), STAND) == 10


def test_dash_after_a_fall_still_counts_what_was_flown():
    game = fight(hero(0, 0, 1, fly=60))
    assert left_after(game, Move("a", [(x, 0, 1) for x in range(1, 11)]), Drop("a")) == 0
    assert left_after(game, Act("a", "dash")) == 10


@pytest.mark.parametrize(
    ("mover", "other", "passes"),
    [
        ({}, {}, False),
        ({}, {"size": 2}, False),
        ({}, {"size": 3}, True),
        ({"stats": SMALL}, {"size": 2}, True),
        ({}, {"stats": TINY}, True),
        ({"stats": SMALL}, {"stats": TINY}, False),
    ],
)
def test_a_foe_can_be_passed_if_it_is_two_classes_larger_or_smaller(mover, other, passes):
    game = fight(hero(walk=60, **mover), foe("e", 1, 0, **other), map=grid(*["....."] * other.get("size", 1)))
    assert ((4, 0, 0) in game.reachable("a")) == passes


@pytest.mark.parametrize(
    "rows",
    [
        (".......", "..###..", "..###.."),
        ("..###..", ".......", "..###.."),
        ("..###..", "..###..", "......."),
    ],
)
def test_a_large_creature_squeezes_down_a_corridor_one_square_wide(rows):
    game, y = fight(hero(size=2, walk=90), map=grid(*rows)), rows.index(".......")
    play(game, Move("a", to=(2, y)))
    assert game.state.creatures["a"].conditions == ("squeezing",)
    assert the("moved", play(game, Move("a", [(3, y)]))).cost == 10
    play(game, Move("a", to=(5, 0)))
    assert game.state.creatures["a"].conditions == ()


def test_a_huge_creature_needs_a_corridor_two_squares_wide():
    rooms, corridor = "...##...", "........"
    assert fight(hero(size=3, walk=90), map=grid(rooms, corridor, corridor)).route("a", (5, 0)).affordable
    refused(fight(hero(size=3), map=grid(rooms, corridor, rooms)), Move("a", to=(5, 0)), "no_route")


def test_what_squeezes_a_flier_does_not_hold_it_up():
    game = fight(hero(0, 0, 2, size=2, fly=30), map=grid("..9", "..9"))
    play(game, Move("a", [(1, 0, 2)]), EndTurn("a"))
    assert game.state.creatures["a"].mode == "fly"
    refused(game, Switch("a", "walk"), "no_footing")
    assert the("fell", play(game, PRONE)).to == (1, 0, 0)


def test_four_tiny_creatures_may_share_a_square():
    rats = [creature(f"rat{n}", 1, 0, stats=TINY) for n in range(4)]
    play(fight(hero(stats=TINY), *rats[:3]), Move("a", to=(1, 0)), EndTurn("a"))
    refused(fight(hero(stats=TINY), *rats), Move("a", to=(1, 0)), "occupied")
    refused(fight(hero(), rats[0]), Move("a", to=(1, 0)), "occupied")


@pytest.mark.parametrize(("reach", "x"), [(1, 2), (2, 3)])
def test_only_leaving_a_foes_reach_provokes(reach, x):
    game = fight(hero(), foe("e", 1, 1, reach=reach))
    play(game, Move("a", east(1, 6)))
    assert (where(game, "a")[0], game.state.awaiting) == (x, ("e",))


@pytest.mark.parametrize(
    "commands",
    [
        [Act("a", "disengage"), Move("a", east(1, 6))],
        [Teleport("a", (6, 0))],
        [Push((0, 1), "a", 5), Push("e", "a", 20)],
        [PRONE, STAND],
        [Change("e", stats={"incapacitated": True}), Move("a", east(1, 6))],
    ],
    ids=["disengaging", "a teleport", "a push", "standing", "an incapacitated foe"],
)
def test_what_provokes_nothing(commands):
    assert "reaction_offered" not in kinds(play(fight(hero(), foe("e", 1, 1)), *commands))


def test_a_hidden_foe_reacts_on_a_standing_order_and_is_revealed():
    game = fight(hero(), foe("e", 1, 1, hidden=True))
    assert not game.preview(Move("a", east(1, 4))).provokes
    events = kinds(play(game, StandingOrder("e", "take"), Move("a", east(1, 4))))
    assert events.index("revealed") < events.index("reaction_answered")
    assert (where(game, "a")[0], game.state.phase) == (2, "ruling")


@pytest.mark.parametrize(("strength", "run_up", "squares"), [(10, 2, 2), (10, 1, 1), (15, 2, 3), (20, 0, 2)])
def test_a_long_jump_is_the_strength_in_feet_or_half_with_no_run_up(strength, run_up, squares):
    game = fight(hero(stats={"strength": strength}))
    play(game, *[Move("a", east(1, run_up))] * bool(run_up))
    refused(game, Jump("a", (run_up + squares + 1, 0)), "too_far")
    assert left_after(game, Jump("a", (run_up + squares, 0))) == 30 - 5 * (run_up + squares)


@pytest.mark.parametrize(("strength", "x", "clears"), [(14, 0, True), (12, 0, False), (14, 1, False)])
def test_a_high_jump_is_three_feet_and_the_modifier(strength, x, clears):
    game = fight(hero(x, 0, stats={"strength": strength}), map=grid("...1"))
    play(game, Move("a", to=(2, 0)))
    assert (Jump("a", (3, 0, 1)) in game.legal()) == clears


def test_a_jump_is_paid_from_the_move():
    game = fight(hero(stats={"strength": 20}))
    play(game, Move("a", east(1, 4)))
    refused(game, Jump("a", (7, 0)), "too_far")


@pytest.mark.parametrize(("stats", "left"), [({}, 15), (SMALL, 15), (TINY, 30)])
def test_dragging_halves_the_speed_unless_the_load_is_two_classes_smaller(stats, left):
    game = fight(hero(1, 0), foe("e", 0, 0, stats=stats))
    assert left_after(game, Attach("e", "a", "dragged")) == left
    assert (left_after(game, Move("a", east(2, 3))), where(game, "e")) == (left - 10, (2, 0, 0))


def test_mounting_and_dismounting_each_cost_half_the_speed():
    game = fight(hero(), creature("horse", 1, 0, size=2, walk=60))
    assert left_after(game, Attach("a", "horse", "rider")) == 15
    assert left_after(game, Detach("a")) == 0
    refused(game, Attach("a", "horse", "rider"), "too_far")


def test_a_rider_goes_with_its_mount_and_dismounts_on_its_own_turn():
    game = fight(hero(), creature("horse", 1, 0, size=2, walk=60))
    play(game, Attach("a", "horse", "rider"), EndTurn("a"), Move("horse", to=(9, 0)), EndTurn("horse"))
    assert (where(game, "a"), game.state.left) == ((9, 0, 0), 30)
    refused(game, Move("a", [(8, 0)]), "no_movement")
    assert left_after(game, Detach("a", (8, 0))) == 15


def test_a_mount_is_at_least_one_class_larger():
    mounting = Attach("a", "pony", "rider")
    refused(fight(hero(), creature("pony", 1, 0)), mounting, "invalid")
    assert "attached" in kinds(play(fight(hero(stats=SMALL), creature("pony", 1, 0)), mounting))


def test_a_shove_pushes_five_feet_within_the_move():
    game = fight(hero(), foe("e", 1, 0))
    assert left_after(game, Act("a", "shove", target="e", success=True)) == 30
    assert where(game, "e") == (2, 0, 0)


def test_a_readied_move_takes_the_reaction_on_anothers_turn():
    game = fight(hero(), foe("e", 5, 5, walk=30))
    play(game, Act("a", "ready"), EndTurn("a"), Move("e", [(4, 4)]), Act("a", "readied_move"))
    refused(game, Move("e", [(3, 3)]), "reaction_pending")
    play(game, Move("a", east(1, 6)))
    assert (game.state.actor, game.state.left, game.state.creatures["a"].pools["reactions"]) == ("e", 25, 0)
    refused(game, Act("a", "readied_move"), "action_unavailable")


def test_a_readied_move_provokes():
    game = fight(hero(), foe("e", 1, 1, walk=30))
    play(game, Act("a", "ready"), EndTurn("a"), Act("a", "readied_move"), Move("a", east(1, 3)))
    play(game, React("e", True), Stop("a"))
    assert (where(game, "a"), game.state.actor, game.state.left) == ((3, 0, 0), "e", 30)


@pytest.mark.parametrize(("before", "turn"), [([], "b"), ([Move("a", [(1, 0)])], "a"), ([PRONE, STAND], "a")])
def test_a_new_order_takes_the_turn_from_whoever_has_not_moved(before, turn):
    game = fight(hero(), creature("b", 5, 5, walk=25))
    play(game, *before, Reorder(("b", "a")))
    assert (game.state.turn, game.state.phase) == (turn, "moving")


@pytest.mark.parametrize(
    ("pace", "figures"), [("fast", (400, 4, 30)), ("normal", (300, 3, 24)), ("slow", (200, 2, 18))]
)
def test_the_pace_sets_the_distance_travelled(pace, figures):
    game = fight(hero(walk=25))
    legs = [covered(trip(game, scale=scale, pace=pace)) for scale in ("minute", "hour", "day")]
    assert legs == list(zip(figures, ("ft", "mi", "mi"), strict=True))
    assert game.state.left == 25


def test_difficult_terrain_halves_a_journey():
    assert covered(trip(fight(hero()), scale="day", difficult=True)) == (12, "mi")


def test_nobody_sets_out_in_the_middle_of_a_move():
    game = fight(hero())
    play(game, Move("a", [(1, 0)]))
    refused(game, Travel(("a",)), "action_unfinished")


@pytest.mark.parametrize("safe", [False, True])
def test_a_large_creature_pays_once_for_an_ally_in_the_mud_from_any_side(safe):
    rows = "........", "..,..,..", "...,....", ".,..,...", "........", "........"
    others = creature("b", 3, 2), creature("c", 4, 0), creature("d", 2, 4), foe("e", 7, 5)
    check_reach_against_moves(fight(hero(size=2, walk=45), *others, map=grid(*rows, ceiling=1)), safe=safe)


def test_a_jump_into_and_out_of_reach_provokes_and_is_not_safe():
    game = fight(hero(stats={"strength": 20}), foe("orc", 4, 1), map=grid(".......", "####.##"))
    game.submit(Move("a", [(1, 0), (2, 0)]))
    assert (6, 0, 0) not in game.reachable("a", jumping=True, safe=True)
    game.submit(Jump("a", (6, 0)))
    assert game.state.awaiting == ("orc",)
    game.submit(React("orc", take=False))
    assert where(game, "a") == (6, 0, 0)


def test_a_prone_creature_that_can_only_fly_gets_up_for_half_that_speed():
    game = fight(hero(walk=0, fly=40))
    play(game, Change("a", posture="prone"), EndTurn("a"), STAND)
    assert (game.state.left, game.state.creatures["a"].mode) == (20, "fly")


def test_disengage_does_not_cover_a_readied_move():
    game = fight(hero(1, 0, stats={"abilities": ["bonus_disengage"]}), foe("orc", 0, 0))
    play(game, Act("a", "bonus_disengage"), Act("a", "ready"), EndTurn("a"), Act("a", "readied_move"))
    game.submit(Move("a", [(2, 0)]))
    assert game.state.awaiting == ("orc",)


def test_a_squeezing_creature_springs_no_trap_beyond_the_wall():
    game = fight(hero(walk=90, size=2), map=grid(".........", "..##^##..", walls=(((2, 1), (7, 1)),)))
    assert "trap_triggered" not in kinds(play(game, Move("a", to=(7, 0))))


def test_a_rider_that_has_given_up_its_move_cannot_mount():
    game = fight(hero(), creature("horse", 1, 0, size=2))
    game.submit(Stop("a"))
    refused(game, Attach("a", "horse", "rider"), "too_far")


def test_a_mount_that_shrinks_to_its_riders_class_sheds_it():
    game = fight(hero(), creature("horse", 1, 0, size=2))
    assert the("detached", play(game, Attach("a", "horse", "rider"), Effect("shrink", "horse", size=1)))


def test_whoever_has_clambered_onto_a_ledge_walks_on_its_next_turn():
    game = fight(hero(), map=grid(".111"))
    play(game, Move("a", ["climb", (0, 0, 1), (1, 0, 1)]), EndTurn("a"), Move("a", [(2, 0), (3, 0)]))
    assert game.state.left == 20


def test_a_digger_does_not_squeeze_under_the_ceiling():
    game = fight(hero(size=2, speeds={"walk": 30, "dig": 15}), map=grid("....", "....", ceiling=3))
    refused(game, Put("a", (0, 0, 3)), "no_footing")
    refused(game, Put("a", (0, 0, 3), mode="dig"), "blocked")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (Stop("a"), "a has no movement left."),
        (Effect("held", "a", can_move=False), "a is unable to move."),
        (Attach("a", "horse", "rider"), "a is riding horse."),
    ],
)
def test_a_creature_with_no_move_is_told_why_and_not_to_take_a_movement_action(command, message):
    game = start(creature("a", 0, 0, walk=30), creature("horse", 1, 0, size=2), rules="srd5")
    play(game, command)
    assert refused(game, Move("a", [(0, 1)]), "no_movement").message == message


@pytest.mark.parametrize("aura", [{}, {"tile": {"difficult": True}}, {"stops": True}])
def test_a_goblin_that_passes_its_hidden_ally_does_not_give_it_away(aura):
    def as_seen(*lurking_at):
        game = fight(foe("gob", 0, 0, walk=30), foe("shaman", *lurking_at, hidden=True))
        play(game, Effect("fog", area={"around": "shaman", "radius": 5}, **aura))
        price = game.reachable("gob")[4, 0, 0]
        play(game, Move("gob", [(1, 0), (2, 0), (3, 0), (4, 0)]))
        return price, list(game.spectator().commits())

    assert as_seen(2, 0) == as_seen(9, 9)


def test_an_incapacitated_creature_moves_but_takes_no_action():
    game = fight(hero(stats={"incapacitated": True}))
    assert left_after(game, Move("a", [(1, 0)])) == 25
    refused(game, Act("a", "dash"), "action_unavailable")


def test_what_squeezes_a_creature_about_to_teleport_does_not_hold_it_up():
    speeds = {"walk": 30, "fly": 30, "teleport": 30}
    game = fight(hero(0, 0, 2, size=2, speeds=speeds), map=grid("..9", "..9"))
    play(game, Move("a", [(1, 0, 2)]), Switch("a", "teleport"), EndTurn("a"))
    assert game.state.creatures["a"].mode == "fly"
