"""On boards with storeys and low walls, reach, routes and moves agree, and nothing passes a floor."""

from contextlib import suppress
from itertools import product

import pytest
from games import creature, foe, scenario, where
from hypothesis import assume, given, strategies as st
from properties.choices import chance, pick
from properties.playing import attempt, examples
from properties.reach import by_single_steps, check_reach_against_moves, near
from properties.scenarios import grids

from footfall.core import (
    Act,
    AddWall,
    BadInput,
    Door,
    Encounter,
    Jump,
    Map,
    Paint,
    SetDoor,
    Slide,
    Storey,
    Tile,
    Wall,
)

SIDE = 5
LEGEND = {"a": Tile(floor=1, stairs=True), "b": Tile(floor=2, stairs=True), "H": Tile(ladder=True)}
MOVERS = {
    "walker": ("unbound", "walk", {"walk": 4}, {}),
    "flier": ("unbound", "walk", {"fly": 4}, {}),
    "climber": ("unbound", "walk", {"walk": 4, "climb": 4, "swim": 3}, {"switching": True}),
    "digger": ("metanoia", "move", {"dig": 2}, {}),
    "leaper": ("metanoia", "move", {"walk": 3, "jump": 3}, {"jumping": True}),
    "athlete": ("acidquest", "move", {"walk": 4}, {"jumping": True}),
}


def rows(draw, keys):
    return tuple(map("".join, draw(grids(keys, SIDE))))


def edge(draw):
    x, y = pick(draw, range(SIDE)), pick(draw, range(SIDE))
    return (x, y), pick(draw, [(x + 2, y), (x, y + 2), (x + 1, y + 2)])


def wall(draw, floor=0):
    bottom, top = pick(draw, [(None, None), (None, floor + 1), (floor + 1, None)])
    return Wall(edge(draw), bottom, top, chance(draw, 0.3))


@st.composite
def games(draw, mover, size, upstairs=None):
    book, action, speeds, _ = MOVERS[mover]
    floor, plain = pick(draw, [2, 3]), "." * 8 * size**2
    storey = Storey(floor, rows(draw, upstairs or plain + "_" * 4 * size**2 + "#,a"), (wall(draw, floor),))
    map = Map(
        rows=rows(draw, plain + "#~aab3H"),
        legend=LEGEND,
        ceiling=floor + 2,
        walls=(wall(draw), wall(draw)),
        doors=(Door("door", edge(draw)),),
        storeys=(storey,),
    )
    corners, stats = chance(draw, 0.3), {"strength": 16} if book == "acidquest" else {}
    for _ in range(8):
        at = pick(draw, range(SIDE - size + 1)), pick(draw, range(SIDE - size + 1)), pick(draw, [0, 1, floor])
        other = foe("orc", pick(draw, range(SIDE)), pick(draw, range(SIDE)), pick(draw, [0, floor]))
        ada = creature("ada", *at, size=size, speeds=speeds, stats=stats)
        with suppress(BadInput):
            game = Encounter.start(scenario(ada, other, map=map, rules=book, corners=corners))
            if attempt(game, Act("ada", action, hold=game.state.phase == "upkeep")):
                return game
    return assume(False)


def change(draw):
    at = pick(draw, range(SIDE)), pick(draw, range(SIDE)), pick(draw, [0, 3])
    return pick(draw, [Paint(at, pick(draw, "._#a")), SetDoor("door", True), AddWall(wall(draw))])


@examples(1 / 4)
@pytest.mark.parametrize(("mover", "size"), [*product(MOVERS, (1, 2))])
@given(data=st.data())
def test_reach_routes_and_moves_agree(mover, size, data):
    game, how = data.draw(games(mover, size)), MOVERS[mover][3]
    for _ in range(2):
        if game.state.phase == "moving":
            check_reach_against_moves(game, **how)
            if game.state.creatures["ada"].mode != "jump":
                assert dict(game.reachable("ada")) == near(by_single_steps(game))
        attempt(game, change(data.draw))


@examples(1 / 4)
@pytest.mark.parametrize(("mover", "size"), [*product(sorted(MOVERS.keys() - {"digger"}), (1, 2))])
@given(data=st.data())
def test_nothing_passes_an_unbroken_floor(mover, size, data):
    game = data.draw(games(mover, size, upstairs="."))
    floor = game.board.storeys[0].floor
    assume(not any(game.board.legend[key].floor >= floor for row in game.board.rows for key in row))
    above = where(game, "ada")[2] >= floor
    assert all((z >= floor) == above for _, _, z in game.reachable("ada", switching=True, jumping=True))
    if (where(game, "orc")[2] >= floor) != above:
        assert not (game.relation("ada", "orc").clear or game.relation("orc", "ada").in_reach)
    for to in product(range(SIDE), range(SIDE), (0, floor)):
        for command in Jump("ada", to), Slide("ada", (to[0] - 2, to[1] - 2, to[2] - 1), 4):
            attempt(fork := game.fork(), command)
            assert (where(fork, "ada")[2] >= floor) == above
