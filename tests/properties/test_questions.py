"""Reach stays exact in settings that the random games seldom meet."""

from itertools import product

import pytest
from games import creature, foe, scenario
from hypothesis import given, strategies as st
from properties.choices import chance, near as column_near, pick
from properties.commands import legal, made_by, whole_path
from properties.playing import attempt, examples, in_every_book, random_game
from properties.reach import by_single_steps, check_reach_against_moves, near
from properties.scenarios import DIAGONALS, column, grids

from footfall.core import Act, Encounter, Map, Paint, SetDoor


@st.composite
def moves_and_rebuilding(draw, game):
    if not chance(draw, 0.2):
        return draw(made_by(whole_path if chance(draw, 0.1) else legal, game))
    if chance(draw, 0.5):
        return SetDoor(pick(draw, ("door0", "door1")), chance(draw, 0.5))
    return Paint(column(draw, game.board.width, game.board.height), pick(draw, ".#,~1"))


@in_every_book
def test_reach_across_switches_is_the_same_by_either_search(book, data):
    # Where nothing provokes, `safe` changes only which search is used.
    game = random_game(
        data, book, side=6, traps=False, secrets=False, provoke="never", provoke_entering=False
    )
    for _ in range(16):
        attempt(game, data.draw(moves_and_rebuilding(game)))
        who = game.state.actor
        assert game.reachable(who, switching=True) == game.reachable(who, switching=True, safe=True)


@examples(1 / 4)
@pytest.mark.parametrize("diagonal", DIAGONALS)
@pytest.mark.parametrize(("size", "mode"), [(1, "walk"), (1, "fly"), (2, "walk"), (2, "fly"), (3, "walk")])
@given(data=st.data())
def test_reach_is_exact_for_every_diagonal_and_size(diagonal, size, mode, data):
    rows = data.draw(grids("." * 6 * size**2 + "#,,~1", 5 + size if mode == "fly" else 9 + size))
    for x, y in product(range(1, 3 + size), range(2, 2 + size)):
        rows[y][x] = "."
    speed = data.draw(st.integers(2, 4 if mode == "fly" else 7))
    mover = creature("ada", 2, 2, size=size, speeds={mode: speed})
    others = creature("ally", 1, 2), foe("orc", 2 + size, 2)
    map = Map(rows=tuple("".join(row) for row in rows), ceiling=size + 1)
    game = Encounter.start(scenario(mover, *others, map=map, diagonal=diagonal))
    game.submit(Act("ada", "walk"))
    check_reach_against_moves(game)
    assert dict(game.reachable("ada")) == near(by_single_steps(game))


@examples(1 / 4)
@pytest.mark.parametrize("diagonal", DIAGONALS)
@given(data=st.data())
def test_reach_and_routes_stay_exact_across_a_wide_map_as_it_changes(diagonal, data):
    draw = data.draw
    x, y = column(draw, 70, 70)
    pattern = draw(grids(".....#,", 19))  # As wide as the longest move, to either side.
    rows = [[pattern[j % 19][i % 19] for i in range(70)] for j in range(70)]
    rows[y][x] = "."
    map = Map(rows=tuple("".join(row) for row in rows), ceiling=0)
    game = Encounter.start(
        scenario(creature("ada", x, y, walk=draw(st.integers(4, 9))), map=map, diagonal=diagonal)
    )
    game.submit(Act("ada", "walk"))
    for _ in range(2):
        truth = by_single_steps(game)
        assert dict(game.reachable("ada")) == near(truth)
        assert {square: game.route("ada", square).cost for square in truth} == near(truth)
        for _ in range(6):
            attempt(game, Paint(column_near(draw, (x, y), 3), pick(draw, ".#,")))
