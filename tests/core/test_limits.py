"""Input past a limit is refused, and nothing that is accepted can spoil the log."""

import json

import pytest
from games import creature, grid, moving, refused, start

from footfall.core import (
    Add,
    BadInput,
    Batch,
    Change,
    Damage,
    Map,
    Move,
    Note,
    Paint,
    Push,
    Teleport,
    Tile,
    Trap,
)
from footfall.events import limits

ADA = creature("ada", 0, 0)


@pytest.mark.parametrize(
    "command",
    [
        Move("ada", [(1, 0), (0, 0)] * limits.PATH),
        Push((1, 0), "ada", limits.DISTANCE + 1),
        Teleport("ada", (10**30, 0)),
        Damage("ada", limits.AMOUNT + 1),
        Batch([Damage("ada", 1)] * (limits.BATCH + 1)),
        Change("ada", speeds={"walk": limits.SPEED + 1}),
        Change("ada", size=limits.CREATURE_SIZE + 1),
        Change("ada", reach=limits.REACH + 1),
        Add(creature("x" * (limits.NAME + 1), 5, 5)),
        Note("x" * (limits.TEXT + 1)),
    ],
    ids=lambda command: type(command).__name__,
)
def test_a_command_past_a_limit_is_invalid(command):
    refused(moving(ADA), command, "invalid")


@pytest.mark.parametrize(
    "command",
    [
        Note(data={"x": float("nan")}),
        Note(data={"x": float("inf")}),
        Note(data={"x": object()}),
        Note("\ud800"),
        Change("ada", stats={"body": 10**30}),
        Paint((1, 1), Tile(water=float("nan"))),
        Damage("ada", "many"),
        Damage(None, 1),
        "end_turn",
        None,
    ],
    ids=["nan", "inf", "object", "surrogate", "huge", "nan depth", "word", "nobody", "string", "None"],
)
def test_a_command_that_could_not_be_stored_and_read_back_is_invalid(command):
    refused(start(ADA), command, "invalid")


@pytest.mark.parametrize("raw", [b" " * (limits.REQUEST_BYTES + 1), b"[" * 100_000], ids=["long", "deep"])
def test_a_request_past_a_limit_is_refused(raw):
    assert json.loads(start(ADA).handle(raw))["code"] == "limit"


def test_one_command_paints_a_limited_area():
    refused(start(ADA, map=Map(size=(200, 200))), Paint((1, 1), ",", (199, 199)), "limit")


def test_a_game_holds_a_limited_number_of_creatures():
    crowd = [creature(f"c{n}", n % 50, n // 50) for n in range(limits.CREATURES)]
    refused(start(*crowd, map=Map(size=(50, 50))), Add(creature("one more", 49, 49)), "limit")


def test_a_chain_of_traps_is_limited():
    length = limits.TRAP_CHAIN + 2
    traps = [Trap((x, 0), teleport=(x + 1, 0, 1)) for x in range(1, length)]
    refused(moving(ADA, map=grid("." * (length + 1), traps=traps)), Move("ada", [(1, 0)]), "limit")


@pytest.mark.parametrize(
    "map",
    [
        Map(size=(limits.MAP_SIDE + 1, 1)),
        grid("." * (limits.MAP_SIDE + 1)),
        grid(".", ceiling=limits.CEILING + 1),
    ],
    ids=["size", "rows", "ceiling"],
)
def test_a_map_past_a_limit_is_bad_input(map):
    with pytest.raises(BadInput, match="map"):
        start(ADA, map=map)
