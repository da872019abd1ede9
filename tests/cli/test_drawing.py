from games import creature, foe, grid, start
from rich.cells import cell_len
from rich.console import Console

from footfall.adapters.cli.render.board import Drawing
from footfall.core import Door, Map, Paint, SetDoor, Tile, Trap


def drawn(game, width=80, creatures=True):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(Drawing(game.board, game.state if creatures else None))
    return [line.rstrip() for line in capture.get().splitlines()]


def test_terrain_sizes_and_altitude():
    map = grid("#,~^..", "2.....", "......")
    game = start(creature("ada", 1, 1, 2, fly=6, mode="fly"), foe("ogre", 4, 1, size=2), map=map)
    game.submit(Paint((0, 2), Tile(stairs=True)))
    assert drawn(game) == [
        "   0  1  2  3  4  5",
        "0 ███░░░~~~ ^  ·  ·",
        "1 +2 Ad↑ ·  ·  Og Og",
        "2  ≡  ·  ·  ·  Og Og",
        "",
        "  █ wall  ░ difficult  ~ water  ^ trap  +2 floor height  ≡ stairs",
        "",
        "Ad↑  ada   party  (1, 1, 2)  fly, 2 m up",
        " Og  ogre  foes   (4, 1)     2 × 2",
    ]


def test_thin_walls_and_doors_stand_between_squares():
    map = Map(size=(3, 2), walls=(((1, 0), (1, 1), (2, 1)),), doors=(Door("d", ((2, 1), (3, 1))),))
    game = start(creature("ada", 0, 0), map=map)
    assert drawn(game)[1:4] == ["0  Ad│ ·  ·", "     └───═══", "1  ·   ·  ·"]
    game.submit(SetDoor("d", open=True))
    assert drawn(game)[2] == "     └───┄┄┄"


def test_a_seat_is_not_drawn_a_hidden_trap():
    game = start(
        creature("ada", 0, 0, controller="ann"), map=Map(size=(2, 1), traps=(Trap((1, 0), hidden=True),))
    )
    assert (drawn(game)[1], drawn(game.seat("ann"))[1]) == ("0  Ad ^", "0  Ad ·")


def test_a_large_map_is_cropped_around_the_actor():
    game = start(creature("ada", 400, 300), foe("orc", 403, 301), foe("far", 5, 5), map=Map(size=(512, 512)))
    lines = drawn(game, width=60)
    assert max(map(cell_len, lines)) <= 60 and len(lines) < 40
    assert any(line.startswith("300") and "Ad" in line for line in lines)
    assert "Columns 386 to 413 and rows 285 to 314 of 512 × 512" in "\n".join(lines)
    assert lines[-1] == "and 1 creature elsewhere"


def test_a_bare_map_shrinks_before_it_is_cropped():
    assert drawn(start(creature("ada", 0, 0), map=Map(size=(70, 1))), creatures=False)[1] == "0 " + "·" * 70


def test_tokens_differ_and_keep_the_columns_straight():
    ids = "orc1", "orc2", "orc", "Orc", "龍", "龍王", "!", "?!", "é"
    row = drawn(start(*(creature(id, x, 0) for x, id in enumerate(ids)), map=grid("." * 9 + "#")))[1]
    assert len(set(row.split()[1:])) == 10 and cell_len(row) == 2 + 3 * 10
