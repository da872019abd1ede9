import pytest

from footfall.adapters.scenarios import scenario_from
from footfall.core import BadInput, Encounter, Tile, Trap
from footfall.core.space.board import Board


def painted(*paint, **map):
    creatures = [{"id": "a", "at": [0, 0], "speeds": {"walk": 6}}]
    return scenario_from({"map": {"paint": paint, **(map or {"size": [5, 2]})}, "creatures": creatures})


def test_a_stroke_changes_only_what_it_names():
    board = Board(painted({"at": [2, 0], "to": [1, 0], "Floor": 2.0}, rows=[".,~."]).map)
    tiles = [board.tile(x, 0) for x in range(4)]
    assert tiles == [Tile(), Tile(difficult=True, floor=2), Tile(water=1.5, floor=2), Tile()]


def test_a_tile_replaces_the_square():
    assert painted({"at": [1, 0], "to": [2, 0], "tile": ","}, rows=[".#~#"]).map.rows == (".,,#",)


def test_a_redefined_character_keeps_its_meaning():
    board = Board(painted({"at": [2, 0], "wall": True}, rows=[".#."], legend={"#": {"floor": 3}}).map)
    assert (board.tile(1, 0), board.tile(2, 0)) == (Tile(floor=3), Tile(wall=True))


def test_a_slope_runs_from_one_corner_to_the_other():
    assert painted({"at": [4, 1], "to": [1, 0], "floor": 1, "floor_to": 4}).map.rows == (".4321",) * 2
    assert painted({"at": [0, 0], "to": [0, 2], "floor_to": 2}, size=[1, 3]).map.rows == (".", "1", "2")


def test_painted_stairs_can_be_walked_up():
    game = Encounter.start(painted({"at": [0, 0], "to": [4, 1], "stairs": True, "floor_to": 4}))
    assert game.route("a", (4, 0)).path[-1] == (4, 0, 4)


def test_traps_are_painted_kept_under_paint_and_removed():
    strokes = (
        {"at": [0, 0], "to": [3, 0], "difficult": True},
        {"at": [2, 0], "trap": False},
        {"at": [3, 0], "trap": {"damage": "1d6"}},
    )
    map = painted(*strokes, rows=[".^^."]).map
    assert (map.rows, map.traps) == ((",,,,",), (Trap((1, 0)), Trap((3, 0), "1d6")))


@pytest.mark.parametrize(
    ("stroke", "cause"),
    [
        ({"at": [1, 0], "to": [5, 0], "wall": True}, r"\[5, 0\] is off the map"),
        ({"at": [1, 0], "dificult": True}, "Did you mean 'difficult'"),
        ({"at": [1, 0], "tile": "x"}, "no map character 'x'"),
        ({"at": [1, 0], "trap": {"damge": "1d6"}}, "Did you mean 'damage'"),
        ({"at": [1, 0]}, "Say what to paint"),
        ({"wall": True}, "field at"),
    ],
)
def test_a_bad_stroke_is_named(stroke, cause):
    with pytest.raises(BadInput, match=rf"map.paint\[0\].*{cause}"):
        painted(stroke)


def test_endless_painting_is_refused():
    with pytest.raises(BadInput, match="more work than"):
        painted({"at": [0, 0], "to": [2047, 2047], "trap": True}, size=[2048, 2048])
