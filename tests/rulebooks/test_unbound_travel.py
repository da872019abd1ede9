import pytest
from games import creature, foe, moving, play, refused, start, the
from travellers import covered, trip

from footfall.core import Change, Travel, Undo


def party(**sheet):
    return start(creature("a", 0, 0, fly=12, **sheet), creature("b", 1, 0, walk=5, fly=9, **sheet))


@pytest.mark.parametrize(
    ("scale", "mode", "distance", "seconds"),
    [
        ("minute", None, (150, "m"), 180),
        ("hour", None, (15, "km"), 10800),
        ("Minute", "fly", (270, "m"), 180),
        ("hour", "fly", (27, "km"), 10800),
    ],
)
def test_a_party_moves_at_its_slowest_members_speed(scale, mode, distance, seconds):
    events = trip(party(), "a", "b", scale=scale, mode=mode, periods=3)
    assert covered(events) == distance
    assert the("travelled", events).seconds == seconds


def test_the_means_may_name_the_mode():
    assert covered(trip(party(), scale="hour", means="fly")) == (12, "km")


def test_rates_give_both_scales():
    assert party().rates("b") == {"walk": 5, "fly": 9, "minute": 50, "hour": 5}


@pytest.mark.parametrize(
    ("order", "code", "named"),
    [
        (Travel(("a",), "day"), "invalid", "minute, hour"),
        (Travel(("a",)), "invalid", "minute, hour"),
        (Travel(("a",), "hour", pace="fast"), "invalid", "periods, mode"),
        (Travel(("a",), "hour", mode="swim"), "mode_unavailable", "walk, fly"),
        (Travel(("a", "z"), "hour"), "invalid", "a, b"),
        (Travel(("a", "a"), "hour"), "invalid", "each once"),
        (Travel((), "hour"), "invalid", "at least one"),
    ],
)
def test_a_wrong_word_is_refused_with_the_valid_ones(order, code, named):
    assert named in refused(party(), order, code).message


def test_nobody_sets_out_in_the_middle_of_a_move():
    refused(moving(creature("a", 0, 0), creature("b", 1, 0)), Travel(("b",), "hour"), "action_unfinished")


def test_a_member_who_cannot_move_is_carried_unless_nobody_can():
    game = party()
    game.submit(Change("b", can_move=False))
    assert the("travelled", play(game, Travel(("a", "b"), "hour"))).party == ("a", "b")
    game.submit(Change("a", can_move=False))
    refused(game, Travel(("a", "b"), "hour"), "action_unavailable")


def test_a_seat_travels_with_its_own_on_their_turn_and_may_undo_it():
    game = start(creature("a", 0, 0, controller="ann"), foe("b", 5, 5, controller="ben"))
    refused(game, Travel(("a", "b"), "hour", by="ann"), "forbidden")
    refused(game, Travel(("b",), "hour", by="ben"), "not_your_turn")
    assert covered(trip(game, scale="hour", by="ann")) == (6, "km")
    assert game.seat("ann").submit(Undo()).version == 2


def test_a_hidden_member_is_not_named_to_a_seat():
    game = start(creature("h", 3, 0, hidden=True), creature("a", 0, 0))
    trip(game, "h", "a", scale="hour")
    leg = the("travelled", next(game.spectator().commits()).events)
    assert (leg.who, leg.party) == ("a", ("a",))
