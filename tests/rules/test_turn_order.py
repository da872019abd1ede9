"""Whatever happens to the roster and the order, each creature has one turn in each round."""

from collections import defaultdict
from contextlib import suppress

import pytest
from games import creature, grid, kinds, play, start
from hypothesis import given, strategies as st

from footfall.core import Act, Add, EndTurn, Refused, Remove, Reorder, Undo

BOOKS = {"unbound": "walk", "acidquest": "move", "norova": "move", "eternus": "walk", "metanoia": "move"}


def trio(rules="unbound"):
    return start(*(creature(who, 2 * n, 0) for n, who in enumerate("abc")), rules=rules)


def turns(game, count):
    """The next turns, as round and creature."""
    taken = []
    for _ in range(count):
        taken.append(f"{game.state.round}{game.state.turn}")
        game.submit(EndTurn(game.state.turn))
    return " ".join(taken)


@pytest.mark.parametrize("rules", BOOKS)
def test_a_new_order_before_anyone_has_acted_begins_at_its_top(rules):
    game = trio(rules)
    game.submit(Reorder(("c", "b", "a")))
    assert turns(game, 4) == "1c 1b 1a 2c"


@pytest.mark.parametrize("rules", BOOKS)
def test_a_creature_that_has_acted_keeps_its_turn(rules):
    game = trio(rules)
    play(game, EndTurn("a"), Act("b", BOOKS[rules]), Reorder(("c", "a", "b")))
    assert turns(game, 5) == "1b 1c 2c 2a 2b"


def test_a_turn_that_is_put_off_gives_no_second_reaction_or_upkeep():
    flier = creature("a", 0, 0, 2, fly=6, mode="fly")
    game = start(flier, creature("b", 2, 0), map=grid("....", ceiling=4), early_reactions=False)
    assert kinds(play(game, Reorder(("b", "a")))) == ["reordered", "turn_deferred", "turn_started"]
    assert (game.state.phase, game.state.creatures["a"].pools["reactions"]) == ("ready", 0)
    game.submit(EndTurn("b"))
    assert (game.state.phase, game.state.creatures["a"].at) == ("upkeep", (0, 0, 2))


def test_a_new_order_is_undone_with_the_turn_that_it_passed():
    game = trio()
    play(game, Reorder(("c", "b", "a")), Undo())
    assert turns(game, 4) == "1a 1b 1c 2a"


@pytest.mark.parametrize("rules", BOOKS)
@given(data=st.data())
def test_everyone_who_is_there_for_a_whole_round_has_one_turn_in_it(rules, data):
    game, had, absent = trio(rules), defaultdict(list), defaultdict(set)
    for n in range(30):
        state = game.state
        command = data.draw(
            st.sampled_from([EndTurn(state.turn)] * 3 + [Act(state.turn, BOOKS[rules])])
            | st.builds(Reorder, st.permutations(state.order).map(tuple))
            | st.builds(Remove, st.sampled_from(state.order))
            | st.just(Add(creature(f"new{n}", n % 16, 2 + n // 16)))
        )
        with suppress(Refused):
            game.submit(command)
            if isinstance(command, EndTurn):
                had[state.round].append(state.turn)
            elif isinstance(command, Remove):
                absent[state.round].add(command.who)
        if game.state.round != state.round:
            assert game.state.round == state.round + 1
            assert set(state.order) - absent[state.round] <= set(had[state.round])
        assert len(set(had[state.round])) == len(had[state.round])
