"""In every book, a journey is offered and previewed like any other command."""

import pytest
from games import every, kinds, play, start
from travellers import covered, person, pool

from footfall.core import Travel

STATS = {
    "unbound": {},
    "acidquest": {},
    "norova": {"world_dice": 6, "endurance": 20},
    "eternus": {},
    "metanoia": {"vehicle": 900},
}


def pair(rules):
    members = (
        person(who, n, 0, speeds={"walk": 6}, controller=who, **STATS[rules]) for n, who in enumerate("ab")
    )
    return start(*members, rules=rules)


@pytest.mark.parametrize("rules", STATS)
def test_each_journey_offered_goes_as_its_preview_says(rules):
    game = pair(rules)
    journeys = [command for command in game.legal() if isinstance(command, Travel)]
    assert {journey.party for journey in journeys} == {("a", "b"), ("a",)}
    for journey in journeys:
        preview, trial = game.preview(journey), game.fork()
        events = play(trial, journey)
        assert (preview.distance, preview.unit) == covered(events)
        assert preview.seconds == pytest.approx(sum(leg.seconds for leg in every("travelled", events)))
        for name, by in preview.costs.get("a", {}).items():
            assert pool(trial, name) == pool(game, name) + by


@pytest.mark.parametrize("rules", STATS)
def test_a_seat_is_offered_journeys_for_its_own_creatures(rules):
    offered = pair(rules).seat("a").legal()
    assert {command.party for command in offered if isinstance(command, Travel)} == {("a",)}


def test_a_preview_takes_dice_at_their_average_whatever_the_seed():
    games = (start(person("a", 0, 0, world_dice="2d6"), rules="norova", seed=seed) for seed in "xyz")
    previews = [game.preview(Travel(("a",), periods=2)) for game in games]
    assert previews[0] == previews[1] == previews[2]
    assert (previews[0].distance, previews[0].estimated) == (14, True)


def test_a_journey_that_endurance_cuts_short_says_so():
    events = play(pair("norova"), Travel(("a", "b"), periods=6, activity="run"))
    assert kinds(events).count("travelled") == 3
    assert [(cut.who, cut.periods, cut.pool) for cut in every("journey_cut_short", events)] == [
        ("a", 3, "endurance")
    ]
