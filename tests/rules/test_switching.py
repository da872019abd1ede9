import pytest
from games import creature, grid, moving, play, refused, start, the

from footfall.core import Act, Map, Move, Switch

ADA = creature("ada", 0, 0, walk=6, fly=12)


def east(first, last):
    return Move("ada", [(x, 0) for x in range(first, last + 1)])


def after_four_metres_of_flight(**options):
    game = start(ADA, **options)
    play(game, Act("ada", "walk", "fly"), east(1, 4))
    return game


def test_a_switch_leaves_the_new_speed_less_what_is_spent_less_one():
    game = after_four_metres_of_flight()
    assert the("mode_switched", play(game, Switch("ada", "walk"))).left == 1
    refused(game, east(5, 6), "too_far")
    assert the("mode_switched", play(game, east(5, 5), Switch("ada", "fly"))).left == 12 - 4 - 1 - 1 - 1


def test_the_pages_example_is_legal_under_its_option():
    game = after_four_metres_of_flight(switch="example")
    assert the("mode_switched", play(game, Switch("ada", "walk"))).left == 2
    assert the("mode_switched", play(game, east(5, 6), Switch("ada", "fly"))).left == 4
    game.submit(east(7, 10))
    assert game.state.phase == "ready"


def test_a_switch_that_would_leave_nothing_is_refused():
    game = after_four_metres_of_flight()
    game.submit(east(5, 5))
    refused(game, Switch("ada", "walk"), "speed_spent")


def test_a_switch_counts_terrain_and_the_actions_multiple():
    game = moving(ADA, action="run", map=grid(".,,."))
    play(game, east(1, 2), Switch("ada", "fly"))
    assert game.state.left == 24 - 4 - 1


def test_there_is_no_switch_within_a_step():
    refused(moving(ADA, action="step"), Switch("ada", "fly"), "mode_unavailable")


def test_a_creature_switches_only_to_a_mode_that_it_has():
    refused(moving(ADA), Switch("ada", "swim"), "mode_unavailable")
    refused(start(ADA), Act("ada", "walk", "climb"), "mode_unavailable")


def test_off_the_floor_a_switch_needs_a_mode_that_holds():
    game = start(creature("ada", 0, 0, walk=9, fly=12, climb=9), map=grid("..#"))
    play(game, Act("ada", "walk", "fly"), Move("ada", [(0, 0, 1)]))
    refused(game, Switch("ada", "walk"), "no_footing")
    refused(game, Switch("ada", "climb"), "no_footing")
    game.submit(Move("ada", [(1, 0, 1), "climb"]))
    assert (game.state.creatures["ada"].mode, game.state.left) == ("climb", 9 - 3 - 1)


@pytest.mark.parametrize("switch", ["rule", "example"])
def test_a_search_across_switches_ends_when_there_is_no_way(switch):
    game = moving(ADA, map=grid("..#.", ceiling=1), switch=switch)
    refused(game, Move("ada", to=(3, 0), switching=True), "no_route")


def test_a_swift_fliers_reach_across_modes_is_within_the_limit():
    game = start(creature("ada", 60, 60, walk=10, fly=40), map=Map(size=(120, 120)), rules="acidquest")
    reach = game.reachable("ada", "move", switching=True)
    assert (len(reach), reach[100, 20, 30]) == (81 * 81 * 31 - 1, 40)
