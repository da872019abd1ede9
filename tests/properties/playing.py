"""Random games for any test. They come from the strategies, so a failure shrinks.

@in_every_book
def test_something(book, data):
    game = play_on(data, random_game(data, book), commits=30)
"""

import pytest
from hypothesis import given, settings, strategies as st
from properties.commands import commands
from properties.scenarios import BOOKS, scenarios

from footfall.core import Encounter, Refused


def examples(share):
    """Settings for a share of the profile's examples. The first is always the simplest, so two at least."""
    return settings(max_examples=max(2, round(settings().max_examples * share)))


def in_every_book(test):
    """Run `test(book, data)` for each rulebook."""
    return pytest.mark.parametrize("book", BOOKS)(given(st.data())(test))


def random_game(data, book, store=None, **more):
    return Encounter.start(data.draw(scenarios(book, **more)), store, "game", seed="dice")


def attempt(game, command):
    """The commit, or the refusal."""
    try:
        return game.submit(command)
    except Refused as refusal:
        return refusal


def played(data, game, commits=40):
    """Play on, and yield each commit."""
    last = game.version + commits
    while game.version < last:
        if not isinstance(answer := attempt(game, data.draw(commands(game))), Refused):
            yield answer


def play_on(data, game, commits=40):
    for _ in played(data, game, commits):
        pass
    return game
