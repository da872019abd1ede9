"""Shapes lie where Tiled draws them."""

from itertools import pairwise, product

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from maps.charts import region, tile
from maps.tmx import objects, thing, tileset, tmx

from footfall.core.space.board import Board

MIRRORED, UPSIDE_DOWN, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29
SQUARES = list(product(range(5), repeat=2))
TRUNK = thing(y=20, width=10, height=10)


def shaped(*shapes, size=(10, 30), before="", more="", part=""):
    return tileset(f'{before}<tile id="0" {part}>{objects(*shapes)}</tile>', size, more)


def tiles(number=1, name="Things", at=((2, 2),), more=""):
    cells = ",".join(str(number * ((x, y) in at)) for y, x in SQUARES)
    return f'<layer name="{name}" width="5" height="5" {more}><data encoding="csv">{cells}</data></layer>'


@pytest.fixture
def walls(chart):
    def read(*parts, orientation="orthogonal", **keys):
        file = tmx(*parts, size=(5, 5), orientation=orientation)
        wide = file.replace('tilewidth="10"', 'tilewidth="20"', orientation == "isometric")
        found = chart("a.tmx", wide, **keys)
        return {at for at in SQUARES if tile(found, *at).wall}

    return read


@pytest.mark.parametrize(
    ("flips", "expected"),
    [(0, (2, 2)), (UPSIDE_DOWN, (2, 0)), (TRANSPOSED, (4, 2)), (TRANSPOSED | MIRRORED, (2, 2))],
)
def test_a_tall_tiles_shape_follows_its_flips(walls, flips, expected):
    assert walls(shaped(TRUNK), tiles(1 | flips)) == {expected}


def test_offsets_move_a_shape(walls):
    assert walls(shaped(TRUNK, before='<tileoffset x="-10" y="10"/>'), tiles()) == {(1, 3)}
    assert walls(shaped(TRUNK), tiles(more='offsetx="5"')) == {(2, 2), (3, 2)}


def test_a_shape_is_measured_in_the_part_of_the_image_that_its_tile_uses(walls):
    image = '<image width="100" height="100"/>'
    part = tileset(
        f'<tile id="0" x="50" y="50" width="10" height="30">{image}{objects(TRUNK)}</tile>', (99, 99)
    )
    assert walls(part, tiles()) == {(2, 2)}


def test_a_large_tile_reaches_up_and_right(walls):
    large = tileset("", (20, 20))
    assert walls(large, tiles(name="Walls")) == {(2, 2), (3, 2), (2, 1), (3, 1)}
    assert walls(large, tiles(name="Walls"), tiled={"overhang": "nothing"}) == {(2, 2)}
    assert walls(tileset("", (20, 20), 'tilerendersize="grid"'), tiles(name="Walls")) == {(2, 2)}
    assert walls(tileset("", (10, 15)), tiles(name="Walls")) == {(2, 2)}


def test_a_walls_shapes_say_where_it_is(walls):
    assert walls(shaped(TRUNK), tiles(name="Walls")) == {(2, 2)}
    whole = walls(shaped(TRUNK), tiles(name="Walls"), tiled={"collision shape": "nothing"})
    assert whole == {(2, 0), (2, 1), (2, 2)}


@pytest.mark.parametrize(
    ("alignment", "attributes", "expected"),
    [
        ("unspecified", {}, {(2, 2)}),
        ("topright", {"y": 0}, {(1, 2)}),
        ("unspecified", {"width": 20, "height": 30}, {(2, 2), (3, 2)}),
        ("unspecified", {"rotation": 90}, {(2, 3)}),
        ("unspecified", {"gid": 1 | UPSIDE_DOWN}, {(2, 0)}),
    ],
)
def test_a_tile_objects_shape_follows_it(walls, alignment, attributes, expected):
    tree = thing(**{"gid": 1, "x": 20, "y": 30} | attributes)
    assert walls(shaped(TRUNK, more=f'objectalignment="{alignment}"'), objects(tree)) == expected


def test_a_capsule_has_round_ends(walls):
    capsule = thing("<capsule/>", type="wall", width=40, height=50)
    assert walls(objects(capsule)) == set(product(range(4), range(5))) - set(product((0, 3), (0, 4)))


def test_an_isometric_object_is_turned_as_it_is_seen(walls):
    """Squares are twice as wide as high, so a quarter turn takes (5, -5) to (10, 10)."""
    dot = '<polygon points="4,-6 6,-6 6,-4 4,-4"/>'
    assert walls(objects(thing(dot, type="wall", x=15, y=15, rotation=90)), orientation="isometric") == {
        (2, 2)
    }


@pytest.mark.parametrize(
    "tiles_of",
    [
        shaped(thing('<polygon points="10,20 20,25 10,30 0,25"/>'), size=(20, 30)),
        shaped(thing(y=20, width=20, height=10), size=(20, 30)),
        shaped(
            thing(width=10, height=10),
            size=(20, 30),
            before='<grid orientation="isometric" width="20" height="10"/>',
        ),
    ],
)
def test_an_isometric_tiles_shape_lies_on_the_ground(walls, tiles_of):
    assert walls(tiles_of, tiles(), orientation="isometric") == {(2, 2)}
    assert walls(tiles_of, objects(thing(gid=1, x=30, y=30)), orientation="isometric") == {(2, 2)}


def test_a_shape_along_a_tiles_edge_is_a_thin_wall(chart):
    fence = shaped(thing(width=10, height=2), size=(10, 10))
    read = chart("a.tmx", tmx(fence, tiles(at=[(x, 2) for x in range(5)]), size=(5, 5)))
    assert read.map.walls == (((0, 2), (5, 2)),)
    assert region(read, (0, 0), corners=True) == set(product(range(5), range(2)))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from([0, 2, 5, 7, 10, 15])] * 2), min_size=3, max_size=5))
def test_a_flipped_tile_gives_the_mirrored_board(chart, corners):
    polygon = f'<polygon points="{" ".join(f"{x},{y}" for x, y in corners)}"/>'

    def steps(flips, mirror):
        board = Board(
            chart("a.tmx", tmx(shaped(thing(polygon), size=(10, 10)), tiles(1 | flips), size=(5, 5))).map
        )
        lines = [line for n in range(5) for line in ([(n, m) for m in range(5)], [(m, n) for m in range(5)])]
        cut = {
            frozenset(map(mirror, step))
            for line in lines
            for step in pairwise(line)
            if board.walled(*step, 0, 1)
        }
        return cut, {mirror(at) for at in SQUARES if board.tile(*at).wall}

    plain = steps(0, lambda at: at)
    assert steps(MIRRORED, lambda at: (4 - at[0], at[1])) == plain
    assert steps(UPSIDE_DOWN, lambda at: (at[0], 4 - at[1])) == plain
    assert steps(TRANSPOSED, lambda at: at[::-1]) == plain
