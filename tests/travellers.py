"""Helpers for playing any book."""

from games import every, play

from footfall.core import Creature, Travel


def person(id, *at, speeds=None, side="party", controller=None, **stats):
    """`person("ada", 0, 0, strength=18)`"""
    return Creature(id=id, at=at, speeds=speeds or {}, side=side, controller=controller, stats=stats)


def trip(game, *party, **order):
    """The events of a journey, by "a" unless a party is given."""
    return play(game, Travel(party or ("a",), **order))


def covered(events):
    """The total distance of some legs, and their one unit."""
    legs = every("travelled", events)
    (unit,) = {leg.unit for leg in legs}
    return sum(leg.distance for leg in legs), unit


def pool(game, name, who="a"):
    return game.state.creatures[who].pools[name]


def east(first, last, y=0):
    return [(x, y) for x in range(first, last + 1)]
