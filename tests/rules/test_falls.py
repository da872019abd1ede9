from games import creature, every, foe, grid, kinds, moving, play, refused, start, the, where

from footfall.core import Drop, Move, Paint, Push, Teleport

ADA, LEDGE = creature("ada", 0, 0), grid("44..")


def test_stepping_off_a_ledge_is_its_own_command_and_the_fall_closes_the_move():
    game = moving(creature("ada", 1, 0), map=LEDGE)
    refused(game, Move("ada", [(2, 0, 4)]), "no_footing")
    events = play(game, Drop("ada", (2, 0)))
    assert kinds(events) == ["moved", "move_closed", "fell"]
    assert (events[2].to, events[2].height) == ((2, 0, 0), 4)


def test_stepping_off_a_ledge_provokes():
    game = moving(creature("ada", 1, 0), foe("orc", 0, 0), map=LEDGE)
    game.submit(Drop("ada", (2, 0)))
    game.submit(game.default_command())
    assert (game.version, where(game, "ada")) == (3, (2, 0, 0))


def test_letting_go_is_a_fall_that_leaves_a_creature_walking():
    game = start(creature("ada", 0, 0, 3, fly=6))
    assert the("fell", play(game, Drop("ada"))).height == 3
    assert (game.state.creatures["ada"].mode, game.state.phase) == ("walk", "ready")
    refused(game, Drop("ada"), "invalid")


def test_a_creature_pushed_off_a_ledge_falls_where_the_push_ends():
    game = start(foe("orc", 0, 0), creature("ada", 1, 0), map=LEDGE)
    assert the("fell", play(game, Push("orc", "ada", 2))).to == (3, 0, 0)


def test_a_climber_pushed_from_its_hold_falls():
    game = start(creature("ada", 2, 0, 2, climb=3), map=LEDGE)
    assert the("fell", play(game, Push((1, 0, 2), "ada", 1))).height == 2


def test_a_creature_falls_when_its_floor_is_taken_away():
    assert the("fell", play(start(ADA, map=LEDGE), Paint((0, 0), "1"))).height == 3


def test_a_fall_onto_a_creature_ends_in_the_nearest_free_square_by_row_then_column():
    game = start(ADA, creature("pal", 5, 5), creature("kin", 9, 9), creature("lad", 9, 8))
    assert the("fell", play(game, Teleport("ada", (5, 5, 3)))).to == (5, 4, 0)
    assert the("fell", play(game, Teleport("ada", (9, 9, 3)))).to == (8, 9, 0)


def test_a_fall_does_no_damage_unless_house_rules_name_it():
    assert not every("damaged", play(start(ADA), Teleport("ada", (0, 0, 7))))
    game = start(ADA, fall_damage="1d6", fall_interval=3)
    assert the("damaged", play(game, Teleport("ada", (0, 0, 7), rolls=[2, 5, 6]))).amount == 7


def test_a_fall_onto_a_creature_does_not_end_back_on_the_ledge():
    game = start(creature("ada", 1, 0), creature("bo", 2, 0), map=grid("33.."))
    assert the("fell", play(game, Teleport("ada", (2, 0, 3)))).to == (3, 0, 0)
