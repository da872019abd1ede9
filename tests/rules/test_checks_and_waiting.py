"""Skill checks, challenges, and what may happen off the grid."""

import pytest
from games import creature, every, foe, grid, moving, play, refused, start, the
from msgspec.structs import replace

from footfall.core import Act, Adjust, Challenge, Check, EndTurn, Move, Paradox, Rest, Travel, Wait
from footfall.events import journeys, limits
from footfall.events.journeys import ChallengeEnded, ChallengeSet, Checked
from footfall.events.turns import PoolChanged

ADA = creature("ada", 0, 0, stats={"skills": {"stealth": 2}})


@pytest.mark.parametrize("command", [Check("ada", "stealth", 10), Challenge("chase", 3, 3)])
def test_a_book_without_a_die_has_no_checks(command):
    refused(start(creature("ada", 0, 0)), command, "action_unavailable")


@pytest.mark.parametrize(("modifier", "total"), [(None, 10), (0, 8), (5, 13)])
def test_the_hosts_modifier_takes_the_place_of_the_skills(modifier, total):
    events = play(start(ADA, rules="acidquest"), Check("ada", "stealth", 10, modifier, rolls=[8]))
    assert replace(the("checked", events), working=()) == Checked("ada", "stealth", 10, total, total >= 10)


def test_a_new_challenge_loses_the_open_one():
    game = start(ADA, rules="acidquest")
    game.submit(Challenge("chase", 3, 2, 10))
    assert play(game, Challenge("forage", 1, 2, 12)) == [
        ChallengeEnded("chase", False),
        ChallengeSet(journeys.Challenge("forage", 1, 2, 12)),
    ]
    assert play(game, Check("ada", "stealth", rolls=[10]))[-1] == ChallengeEnded("forage", True)


@pytest.mark.parametrize("command", [Travel(("orc",), "hour"), Rest(), Wait()])
def test_no_time_passes_while_a_reaction_is_awaited(command):
    game = moving(creature("ada", 0, 0), foe("orc", 1, 0))
    game.submit(Move("ada", [(0, 1)]))
    assert "orc" in refused(game, command, "reaction_pending").message


def test_periods_times_members_is_limited():
    members = limits.MEMBER_PERIODS // limits.PERIODS + 1
    party = [creature(f"c{n}", n % 16, n // 16) for n in range(members)]
    refused(start(*party), Travel(tuple(one.id for one in party), "hour", limits.PERIODS), "limit")


@pytest.mark.parametrize(("hit_points", "survives", "era"), [(1, True, "present"), (9999, False, "1999")])
def test_the_host_may_say_who_survives_a_paradox(hit_points, survives, era):
    game = start(creature("ada", 0, 0, stats={"hit_points": hit_points, "time_charge": 1}), rules="metanoia")
    play(game, Travel(("ada",), "time", to=1999), Wait(), Paradox("ada", survives))
    assert game.state.creatures["ada"].era == era


def test_no_time_passes_while_the_hosts_ruling_is_awaited():
    game = start(creature("ada", 0, 0), map=grid(".#"))
    game.submit(Act("ada", "climb"))
    assert "the host" in refused(game, Wait(), "reaction_pending").message


def test_a_round_takes_an_adventure_action_and_first_fills_a_pool_that_is_empty():
    game = start(creature("ada", 0, 0, stats={"speed": 30}), rules="norova")
    ((pool, price),) = game.rules.round_costs.items()
    full = game.state.creatures["ada"].pools[pool]
    events = play(game, Adjust("ada", pool, -full), EndTurn("ada"))
    assert every("pool_changed", events)[1:] == [
        PoolChanged("ada", pool, full, "restored"),
        PoolChanged("ada", pool, -price, "round"),
    ]


def test_nobody_cuts_in_while_a_flier_owes_its_upkeep():
    game = start(creature("ada", 0, 0, 2, fly=6), foe("orc", 5, 5), rules="metanoia", upkeep="hold")
    assert "ada's turn, not orc's" in refused(game, Act("orc", "move"), "not_your_turn").message
