"""Small helpers to set up a game, and to say what it should answer."""

from contextlib import contextmanager

import pytest

from footfall.core import Act, Creature, Encounter, Map, Refused, Scenario
from footfall.core.game.protocol import encode


def creature(id, *at, walk=6, fly=0, swim=0, climb=0, **sheet):
    """`creature("ada", 2, 3, fly=12, controller="ann")`"""
    speeds = {"walk": walk, "fly": fly, "swim": swim, "climb": climb}
    sheet.setdefault("speeds", {mode: speed for mode, speed in speeds.items() if speed})
    return Creature(id=id, at=at, **sheet)


def foe(id, *at, **sheet):
    return creature(id, *at, side="foes", **sheet)


def grid(*rows, **more):
    """`grid("..#", ".,.", ceiling=3)`"""
    return Map(rows=rows, **more)


def scenario(*creatures, map=None, rules="unbound", **options):
    """On an open floor of 16 × 16, unless there is a `map`."""
    return Scenario(map=map or Map(size=(16, 16)), creatures=creatures, rules=rules, options=options)


def start(*creatures, store=None, seed="test", **more):
    """A game of `scenario(...)` with the id "game"."""
    return Encounter.start(scenario(*creatures, **more), store, "game", seed=seed)


def moving(*creatures, action="walk", **more):
    """A game in which the first creature has just taken a movement action."""
    game = start(*creatures, **more)
    game.submit(Act(creatures[0].id, action))
    return game


def play(game, *commands):
    """Submit the commands in turn, and return all their events."""
    return [event for command in commands for event in game.submit(command).events]


def kinds(events):
    return [event.__struct_config__.tag for event in events]


def every(kind, events):
    return [event for event in events if event.__struct_config__.tag == kind]


def the(kind, events):
    """The one event of a type."""
    found = every(kind, events)
    assert len(found) == 1, f"expected one {kind} in {kinds(events)}"
    return found[0]


def where(game, who):
    return game.state.creatures[who].at


def picture(viewpoint):
    """All that can be seen of a game but its version, for comparing."""
    state = viewpoint.state
    fields = {name: getattr(state, name) for name in state.__struct_fields__ if name != "version"}
    return encode(fields), encode(viewpoint.board)


@contextmanager
def refusal(code):
    """`with refusal("invalid"): game.route(...)`"""
    with pytest.raises(Refused) as raised:
        yield raised
    assert raised.value.code == code, raised.value


def refused(game, command, code):
    """Assert that a command is refused with this code and changes nothing. Returns the refusal."""
    before = game.version, picture(game)
    with refusal(code) as raised:
        game.submit(command)
    assert (game.version, picture(game)) == before
    return raised.value
