import pytest
from games import creature, foe, kinds, moving, play, refused, start, the

from footfall.core import Act, EndTurn, Move, Stop

ADA = creature("ada", 2, 2, walk=5)


def test_a_turn_starts_with_six_seconds_and_no_movement():
    game = start(ADA)
    assert (game.state.phase, game.state.seconds, game.state.left) == ("ready", 6, 0)
    refused(game, Move("ada", [(3, 2)]), "no_movement")
    refused(game, Stop("ada"), "no_movement")


@pytest.mark.parametrize(("action", "metres", "seconds"), [("step", 1, 1), ("walk", 5, 2), ("run", 10, 3)])
def test_each_action_grants_its_metres_for_its_seconds(action, metres, seconds):
    game = start(ADA)
    assert kinds(play(game, Act("ada", action))) == ["action_taken", "move_opened"]
    assert (game.state.phase, game.state.left, game.state.seconds) == ("moving", metres, 6 - seconds)


@pytest.mark.parametrize("first", ["walk", "run"])
@pytest.mark.parametrize("second", ["walk", "run"])
def test_a_turn_has_one_walk_or_one_run(first, second):
    game = moving(ADA, action=first)
    game.submit(Stop("ada"))
    refused(game, Act("ada", second), "action_unavailable")
    play(game, EndTurn("ada"), Act("ada", second))
    assert game.state.phase == "moving"


def test_step_repeats_until_the_seconds_run_out():
    game = start(ADA)
    for x in range(3, 9):
        play(game, Act("ada", "step"), Move("ada", [(x, 2)]))
    refusal = refused(game, Act("ada", "step"), "action_unavailable")
    assert (refusal.needed, refusal.left) == (1, 0)


def test_the_hosts_own_action_takes_the_seconds_given_and_grants_nothing():
    game = start(ADA)
    (taken,) = play(game, Act("ada", "other", seconds=5, label="pick the lock"))
    assert (taken.label, taken.paid, game.state.phase) == ("pick the lock", {"seconds": 5}, "ready")
    refused(game, Act("ada", "walk"), "action_unavailable")
    refused(game, Act("ada", "other"), "invalid")


def test_no_action_starts_while_a_move_is_open():
    game = moving(ADA)
    game.submit(Move("ada", [(3, 2)]))
    assert refused(game, Act("ada", "step"), "action_unfinished").left == 4


def test_abandoned_metres_are_gone():
    game = moving(ADA)
    closed = the("move_closed", play(game, Move("ada", [(3, 2), (4, 2)]), Stop("ada")))
    assert (closed.covered, closed.abandoned) == (2, 3)
    game.submit(Act("ada", "step"))
    assert game.state.left == 1


def test_a_move_closes_with_its_last_metre():
    game = moving(creature("ada", 0, 0, walk=2))
    assert kinds(play(game, Move("ada", [(1, 0), (2, 0)]))) == ["moved", "move_closed"]


def test_a_move_stays_open_at_no_metres_while_a_switch_would_be_accepted():
    game = moving(creature("ada", 0, 0, walk=2, fly=4))
    game.submit(Move("ada", [(1, 0), (2, 0)]))
    assert (game.state.phase, game.state.left) == ("moving", 0)


def test_turns_follow_the_listed_order_and_a_round_follows_the_last():
    game = moving(creature("zed", 0, 0), foe("orc", 9, 9), ADA)
    refused(game, Act("ada", "walk"), "not_your_turn")
    refused(game, EndTurn("orc"), "not_your_turn")
    assert kinds(play(game, EndTurn("zed"))) == ["move_closed", "turn_ended", "turn_started"]
    started = [the("turn_started", play(game, EndTurn(who))) for who in ("orc", "ada")]
    assert [(event.who, event.round) for event in started] == [("ada", 1), ("zed", 2)]


def test_a_wrong_action_is_refused_with_the_right_ones_named():
    assert "Did you mean 'walk'?" in refused(start(ADA), Act("ada", "wakl"), "invalid").message
