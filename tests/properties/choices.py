"""The choices that the strategies are made of. Each shrinks toward its first option, or toward "no"."""

from functools import cache

from hypothesis import strategies as st


@cache
def _positions(length):
    """They count down from -1, for two reasons.

    The shrinker takes a choice from 0 for a `one_of`, and slowly redraws the game after it. And Hypothesis
    favours the numbers in whatever source is imported, so seeded games would vary with the tests chosen.
    """
    return st.integers(-length, -1)


def pick(draw, options):
    """As `sampled_from`, which is slow to make anew for options that change with each command."""
    return options[-1 - draw(_positions(len(options)))]


def weighted(draw, weights):
    """One of the keys of a table of whole weights."""
    return pick(draw, [option for option, weight in weights.items() for _ in range(weight)])


def chance(draw, odds):
    return pick(draw, range(20)) >= 20 * (1 - odds)


def maybe(draw, *options, odds=0.25):
    return pick(draw, options) if chance(draw, odds) else None


@st.composite
def some(draw, table, odds):
    """Some keys of a table, each with one of its values."""
    return {name: pick(draw, values) for name, values in table.items() if chance(draw, odds)}


def near(draw, at, within=1):
    """A column near a place."""
    offsets = sorted(range(-within, within + 1), key=abs)
    return at[0] + pick(draw, offsets), at[1] + pick(draw, offsets)
