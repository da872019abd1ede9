"""What an event may hold: nothing below its least value, and nothing that can be changed afterwards."""

import pytest
from games import creature, refused, start

from footfall.core import Add, Change, Damage, Note, Paint, Push, Teleport, Tile
from footfall.events import limits

ADA = creature("ada", 0, 0)


@pytest.mark.parametrize(
    ("command", "least"),
    [
        (lambda n: Change("ada", speeds={"fly": n}), 0),
        (lambda n: Change("ada", size=n), 1),
        (lambda n: Change("ada", reach=n), 0),
        (lambda n: Add(creature("x" * n, 5, 5)), 1),
        (lambda n: Add(creature("pal", 5, 5, knees=n)), 0),
        (lambda n: Damage("ada", n), 0),
        (lambda n: Push((1, 0), "ada", n), 0),
        (lambda n: Paint((5, 5), Tile(water=n)), 0),
        (lambda n: Paint((5, 5), Tile(floor=n)), -limits.CEILING),
        (lambda n: Teleport("ada", (5,) * n), 2),
        (lambda n: Note(data={"x": n}), -(2**53)),
    ],
    ids=["speed", "size", "reach", "id", "knees", "amount", "distance", "depth", "floor", "place", "number"],
)
def test_a_value_is_taken_at_its_least_and_refused_below_it(command, least):
    game = start(ADA)
    refused(game, command(least - 1), "invalid")
    assert game.submit(command(least)).version == 1


def test_a_commit_its_events_and_their_values_cannot_be_changed():
    game = start(ADA)
    commit = game.submit(Change("ada", reach=2))
    (event,) = commit.events
    for record, field in (commit, "version"), (event, "who"), (event.sheet, "reach"):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(record, field, 0)
