import gzip
import json
import struct
import tracemalloc
import zlib
from base64 import b64encode

import pytest
import zstandard
from maps.charts import SAMPLES, region, tile
from maps.tmx import layer, objects, properties, thing, tileset, tmx

from footfall.adapters.maps import read_map
from footfall.adapters.scenarios import read_scenario
from footfall.core import BadInput, Tile, Trap

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
WALL, WATER, MUD = Tile(wall=True), Tile(water=1.5), Tile(difficult=True)


def packed(data, compression):
    text = b64encode(PACKERS[compression](data)).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def test_an_infinite_map_with_every_shape_is_the_same_in_xml_and_json():
    marsh = read_map(SAMPLES / "marsh.tmx")
    assert marsh == read_map(SAMPLES / "marsh.tmj")
    assert (marsh.origin, marsh.starts) == ((-1, 0), {"start": [(3, 0)]})
    assert (tile(marsh, 0, 0), tile(marsh, 3, 1)) == (WALL, Tile(water=2, current=(1, 0)))


def test_xml_and_json_give_the_same_map():
    crypt = read_map(SAMPLES / "crypt.tmx")
    assert crypt == read_map(SAMPLES / "crypt.tmj")
    assert crypt.map.rows == ("...#.2", "......", "~~.#..", "~~.#..")
    assert crypt.map.traps == (Trap((4, 3), "2d6", hidden=True),)
    assert crypt.starts == {"party start": [(0, 0)]}
    assert (5, 1) not in region(crypt, (0, 0))
    assert (5, 1) in region(crypt, (0, 0), ["door1"])


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\n0,1,0,\n0,0,4026531841\n</data>',
        '<data><tile/><tile gid="1"/><tile/><tile/><tile gid="0"/><tile gid="1"/></data>',
        *(packed(struct.pack("<6I", 0, 1, 0, 0, 0, 0xE0000001), name) for name in PACKERS),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding_and_flipped_tiles(chart, data):
    file = tmx(tileset('<tile id="0" class="wall"/>'), layer("Tiles", data))
    assert chart("a.tmx", file).map.rows == (".#.", "..#")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("COLLISIONS", WALL),
        ("groundFloor_walls 2", WALL),
        ("Deep Water", WATER),
        ("Shallow water", Tile(water=0.3)),
        ("Difficult terrain", MUD),
        ("Water collision", WALL),
        ("Walls &amp; Obstacles", WALL),
        ("Rough ground", MUD),
        ("Height 3", Tile(floor=3)),
        ("Wall decorations", Tile()),
        ("No collision", Tile()),
        ("Wallpaper", Tile()),
        ("Above Player", Tile()),
    ],
)
def test_a_layers_name_says_what_it_is(chart, name, expected):
    read = chart("a.tmx", tmx(layer(name)))
    assert tile(read, 0, 0) == expected
    assert bool(read.warnings) == (expected == Tile())


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Tiles", {"collides": "true"}, WALL),
        ("Tiles", {"isSolid": "1"}, WALL),
        ("Tiles", {"walkable": "false"}, WALL),
        ("Walls", {"collides": "false"}, Tile()),
        ("Walls", {"type": "ground"}, WALL),
        ("Water", {"water": "false"}, Tile()),
        ("Tiles", {"terrain": "Mud", "Elevation": "2.0"}, Tile(difficult=True, floor=2, terrain="Mud")),
        ("Water", {"depth": "3", "current": "east"}, Tile(water=3, current=(1, 0))),
        ("Tiles", {"depth": "3"}, Tile()),
        ("Tiles", {"wind": "0, -1", "strong": "true"}, Tile(wind=(0, -1), strong=True)),
    ],
)
def test_a_tiles_properties_say_what_it_is(chart, name, values, expected):
    file = tmx(tileset(f'<tile id="0">{properties(**values)}</tile>'), layer(name))
    assert tile(chart("a.tmx", file), 0, 0) == expected


@pytest.mark.parametrize(
    "name", ["Grass and Water", "grass_water", "Water/Lava", "Trees + Walls", "WallsDoors", "Mud or Ice"]
)
def test_a_name_with_two_meanings_gives_none_and_says_how_to_choose(chart, name):
    read = chart("a.tmx", tmx(layer(name)))
    assert (read.map.rows, read.map.doors) == (("...", "..."), ())
    assert [f"'{name}' names more than one thing" in warning for warning in read.warnings] == [True]
    chosen = chart("a.tmx", tmx(layer(name)), tiled={name: "water"})
    assert (tile(chosen, 0, 0), chosen.warnings) == (WATER, [])


def test_a_start_alone_is_no_terrain(chart):
    file = tmx(layer("Ground"), objects(thing("<point/>", name="start")))
    assert "Nothing in this map matched" in chart("a.tmx", file).warnings[0]


def xml_properties(values):
    def one(name, value):
        if isinstance(value, dict):
            return f'<property name="{name}" type="class">{xml_properties(value)}</property>'
        return f'<property name="{name}" value="{json.dumps(value)}"/>'

    return f"<properties>{''.join(one(*item) for item in values.items())}</properties>"


def tmj(*layers, **more):
    sides = {"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10}
    return {"orientation": "orthogonal", "layers": layers, **sides, **more}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"rules": {"mud": True}}, MUD),
        ({"body": {"rules": {"solid": True}}}, WALL),
        ({"water": {"depth": 3}, "river": True}, Tile(water=3)),
        ({"light": {"height": 64, "depth": 3}, "river": True}, WATER),
        ({"collision": {"height": 64}}, Tile()),
        ({"height": 1, "light": {"height": 64}}, Tile(floor=1)),
        ({"solid": False, "body": {"solid": True}}, Tile()),
        ({"lever": {"wall": 1}}, Tile()),
    ],
)
def test_a_class_propertys_members_count_only_if_they_are_about_movement(chart, values, expected):
    listed = [{"name": name, "value": value} for name, value in values.items()]
    as_json = chart("a.tmj", tmj({"objects": [{"properties": listed}]}))
    as_xml = chart("a.tmx", tmx(objects(thing(xml_properties(values)))))
    assert tile(as_json, 0, 0) == tile(as_xml, 0, 0) == expected


@pytest.mark.parametrize("name", ["door", "wall", "floor"])
def test_a_reference_to_an_object_is_no_value(chart, name):
    lever = thing(f'<properties><property name="{name}" type="object" value="1"/></properties>')
    read = chart("a.tmx", tmx(objects(lever)))
    assert (tile(read, 0, 0), read.map.doors) == (Tile(), ())


def test_text_from_a_template_is_still_text(chart, tmp_path):
    sign = thing("<text>Keep out</text>", width=30, height=20)
    (tmp_path / "sign.tx").write_text(f"<template>{sign}</template>")
    assert chart("a.tmx", tmx(objects(thing(template="sign.tx"), name="Walls"))).map.rows == ("...", "...")


CORNERS = [(1, 1, 1, 1), (1, 1, 1, 2), (1, 1, 2, 2), (1, 2, 2, 2), (2, 2, 2, 2)]


@pytest.mark.parametrize("name", ["Tiles", "Grass and Water", "Water"])
def test_a_tile_is_the_terrain_that_has_half_its_corners(chart, name):
    ids = [[n for corner in corners for n in (0, corner)] for corners in CORNERS]
    wang = "".join(f'<wangtile tileid="{n}" wangid="{str(id)[1:-1]}"/>' for n, id in enumerate(ids))
    colours = '<wangcolor name="Grass"/><wangcolor name="Water"/>'
    new = tileset(f'<wangsets><wangset name="Shore" type="corner">{colours}{wang}</wangset></wangsets>')
    tiles = "".join(
        f'<tile id="{n}" terrain="{",".join(str(c - 1) for c in CORNERS[n])}"/>' for n in range(5)
    )
    old = tileset(f'<terraintypes><terrain name="Grass"/><terrain name="Water"/></terraintypes>{tiles}')
    digits = ("".join(map(str, id[::-1])) for id in ids)
    wang = "".join(f'<wangtile tileid="{n}" wangid="0x{id}"/>' for n, id in enumerate(digits))
    in_hex = tileset(f"<wangsets><wangset>{colours.replace('wang', 'wangcorner')}{wang}</wangset></wangsets>")
    data = '<data encoding="csv">1,2,3,4,5,0</data>'
    wangtiles = [{"tileid": n, "wangid": id} for n, id in enumerate(ids)]
    sets = [{"colors": [{"name": "Grass"}, {"name": "Water"}], "wangtiles": wangtiles}]
    cells = {"name": name, "width": 3, "height": 2, "data": [1, 2, 3, 4, 5, 0]}
    for read in (
        chart("a.tmx", tmx(new, layer(name, data))),
        chart("a.tmx", tmx(old, layer(name, data))),
        chart("a.tmx", tmx(in_hex, layer(name, data))),
        chart("a.tmj", tmj(cells, tilesets=[{"firstgid": 1, "wangsets": sets}])),
    ):
        assert (read.map.rows, read.warnings) == (("..~", "~~."), [])


def test_terrain_does_not_unmake_a_wall(chart):
    water = tileset('<terraintypes><terrain name="Water"/></terraintypes><tile id="0" terrain="0,0,0,0"/>')
    assert tile(chart("a.tmx", tmx(water, layer("Collision"))), 0, 0) == WALL


def test_an_edge_set_of_one_colour_goes_by_its_own_name(chart):
    end = '<wangcolor name=""/><wangtile tileid="0" wangid="0,0,1,0,0,0,0,0"/>'
    walls = tileset(f'<wangsets><wangset name="Walls" type="edge">{end}</wangset></wangsets>')
    assert tile(chart("a.tmx", tmx(walls, layer("Tiles"))), 0, 0) == WALL


@pytest.mark.parametrize(("height", "expected"), [(10, WALL), (2, Tile())])
def test_a_collision_shape_over_a_tiles_centre_makes_a_wall(chart, height, expected):
    shapes = tileset(f'<tile id="0">{objects(thing(width=10, height=height))}</tile>')
    assert tile(chart("a.tmx", tmx(shapes, layer("Tiles"))), 0, 0) == expected


def test_a_collision_shape_yields_to_a_name_and_can_be_ignored(chart):
    shapes = tileset(f'<tile id="0">{objects(thing(width=10, height=10))}</tile>')
    assert tile(chart("a.tmx", tmx(shapes, layer("Traps"))), 0, 0) == Tile()
    assert tile(chart("a.tmx", tmx(shapes, layer("Ground"))), 0, 0) == WALL
    ignored = chart("a.tmx", tmx(shapes, layer("Ground")), tiled={"collision shape": "nothing"})
    assert tile(ignored, 0, 0) == Tile()


def test_ground_covers_water_but_not_a_wall(chart):
    assert tile(chart("a.tmx", tmx(layer("Sea"), layer("Ground"))), 0, 0) == Tile()
    assert tile(chart("a.tmx", tmx(layer("Walls"), layer("Ground"))), 0, 0) == WALL


def test_a_group_lends_its_meaning_and_offset(chart):
    inner = layer("North", more='offsety="10"') + layer("Shadows")
    assert chart("a.tmx", tmx(f'<group name="Walls" offsetx="20">{inner}</group>')).map.rows == ("...", "..#")


def test_an_infinite_map_is_cropped_to_what_is_drawn(chart):
    chunks = [(-2, -2, "0,0,0,1"), (0, 0, "0,1,0,0")]
    data = "".join(f'<chunk x="{x}" y="{y}" width="2" height="2">{cells}</chunk>' for x, y, cells in chunks)
    walls = layer("Walls", f'<data encoding="csv">{data}</data>')
    read = chart("a.tmx", tmx(walls, objects(thing("<point/>", name="start", x=-5, y=5)), infinite=1))
    assert (read.map.rows, read.origin, read.starts) == (("#..", "..#"), (-1, -1), {"start": [(0, 1)]})


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        (thing(x=10, y=0, width=20, height=10), (".,,", "...")),
        (thing(x=10, y=0, width=20, height=10, rotation=90), (",..", ",..")),
        (thing(x=10, y=20, width=10, height=10, gid=1), ("...", ".,.")),
        (thing(x=21, y=1, width=2, height=2), ("..,", "...")),
        (thing("<point/>", x=25, y=15), ("...", "..,")),
        (thing("<ellipse/>", x=8, y=0, width=14, height=20), (".,.", ".,.")),
        (thing('<polygon points="0,0 22,0 0,22"/>'), (",,.", ",..")),
        (thing('<polyline points="0,0 30,0"/>', y=15), ("...", ",,,")),
        (thing("<text>Mind the mud</text>", width=30, height=20), ("...", "...")),
    ],
)
def test_an_object_covers_the_squares_under_it(chart, shape, rows):
    assert chart("a.tmx", tmx(objects(shape, name="Mud"))).map.rows == rows


def test_an_objects_name_counts_only_where_it_says_what_the_object_is(chart):
    names = "Wall torch", "north wall", "Mud golem"
    file = tmx(objects(*(thing(name=name, x=10 * n, width=10, height=10) for n, name in enumerate(names))))
    assert chart("a.tmx", file).map.rows == (".#.", "...")


@pytest.mark.parametrize(
    "wall",
    [
        thing('<polyline points="0,0 0,20"/>', type="wall", x=20),
        thing(type="wall", x=19, width=2, height=20),
        thing(type="wall", x=10, width=10, height=20),
    ],
)
def test_a_wall_object_holds_until_the_door_over_it_opens(chart, wall):
    x = 14 if 'x="10"' in wall else 19
    read = chart("a.tmx", tmx(objects(wall, thing(name="Cellar door", x=x, width=2, height=10))))
    assert (2, 1) not in region(read, (0, 0))
    assert (2, 1) in region(read, (0, 0), ["Cellar door"])


def test_doors_get_different_ids(chart):
    doors = [
        thing(properties(open="true"), type="door", name="gate", x=x, width=10, height=10) for x in (0, 20)
    ]
    read = chart("a.tmx", tmx(objects(*doors), layer("Windows")))
    assert [(d.id, d.open, d.window) for d in read.map.doors] == [
        ("gate", True, False),
        ("gate2", True, False),
        ("window1", False, True),
    ]


def test_a_door_may_be_locked_or_hidden(chart):
    door = thing(properties(locked="true", Hidden="true"), type="door", width=10, height=10)
    assert [(d.locked, d.hidden) for d in chart("a.tmx", tmx(objects(door))).map.doors] == [(True, True)]


def test_templates_and_tilesets_are_found_in_either_format(chart, tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/set.tsj").write_text(json.dumps({"name": "set", "tiles": [{"id": 0, "type": "trap"}]}))
    model = {"gid": 1, "width": 10, "height": 10, "properties": {"damage": "1d4", "halt": True}}
    template = {"tileset": {"firstgid": 1, "source": "set.tsj"}, "object": model}
    (tmp_path / "art/pit.tj").write_text(json.dumps(template))
    read = chart("a.tmx", tmx(objects(thing(properties(damage="3d4"), template="art/pit.tj", x=10, y=10))))
    assert read.map.traps == (Trap((1, 0), "3d4", halt=True),)


def test_an_old_json_tileset_keeps_its_properties(chart):
    old = json.loads((SAMPLES / "crypt.tmj").read_text())
    old["tilesets"][0] |= {"tiles": {"1": {"type": "door"}}, "tileproperties": {"2": {"height": 2}}}
    assert chart("a.json", old).map == read_map(SAMPLES / "crypt.tmj").map


def test_an_isometric_map_is_a_grid_of_squares(chart):
    file = tmx(objects(thing(type="wall", x=10, width=10, height=10)), orientation="isometric")
    assert chart("a.tmx", file.replace('tilewidth="10"', 'tilewidth="20"')).map.rows == (".#.", "...")


@pytest.mark.parametrize(
    ("name", "meanings", "expected"),
    [
        ("Стены", {"стены": "Wall"}, WALL),
        ("Walls", {"walls": "nothing"}, Tile()),
        ("Lava", {"Lava": {"difficult": True, "floor": -1}}, Tile(difficult=True, floor=-1)),
        ("Walls", {"set:0": "water"}, WATER),
        ("Tiles", {"sticky": "mud"}, MUD),
    ],
)
def test_the_scenario_overrides_the_convention(chart, name, meanings, expected):
    file = tmx(tileset(f'<tile id="0">{properties(sticky="true")}</tile>'), layer(name))
    assert tile(chart("a.tmx", file, tiled=meanings), 0, 0) == expected


@pytest.mark.parametrize(
    ("meanings", "cause"),
    [({"Rokcs": "wall"}, "Did you mean 'Rocks'"), ({"Rocks": "wal"}, "Did you mean 'wall'")],
)
def test_a_mistyped_override_is_named(chart, meanings, cause):
    with pytest.raises(BadInput, match=cause):
        chart("a.tmx", tmx(layer("Rocks")), tiled=meanings)


def test_a_scenario_says_when_nothing_matched(tmp_path):
    (tmp_path / "a.tmx").write_text(tmx(layer("Tile Layer 1")))
    (tmp_path / "a.toml").write_text('map.file = "a.tmx"\ncreatures = [{ id = "a", at = [0, 0] }]')
    with pytest.warns(UserWarning, match="Nothing in this map matched.*Tile Layer 1"):
        read_scenario(tmp_path / "a.toml")


BAD = {
    "is hexagonal": tmx(orientation="hexagonal"),
    "is staggered": tmx(orientation="staggered"),
    "9000 × 2 squares": tmx(size=(9000, 2)),
    "3000 × 2 squares": '{"width": 3000, "height": 2}',
    "line 1, column": tmx("<layer>"),
    "not a Tiled map": "<tileset/>",
    "XML entities": '<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(),
    "tileset gone.tsx": tmx('<tileset firstgid="1" source="gone.tsx"/>'),
    "template .: This is not a file": tmx(objects(thing(template="."))),
    "layer 'A': It unpacks to fewer than 3 × 2": tmx(layer("A", '<data encoding="csv">1,2</data>')),
    "cannot be unpacked": tmx(layer("A", '<data encoding="base64" compression="gzip">AAAA</data>')),
    "nested more than": tmx("<group>" * 100, "</group>" * 100),
    "layer 'A': .*offsetx": tmx(layer("A", more='offsetx="nan"')),
    "layer 'B': .*offsety": tmx(layer("B", more='offsety="inf"')),
    "object 4: .* at x": tmx(objects(thing(id=4, x="nan"))),
    "object 7: .*lots": tmx(objects(thing(properties(damage="lots"), id=7, type="trap"))),
    "more work than": tmx(layer("A").replace('"3"', '"2048"').replace('"2"', '"2048"') * 17),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named(chart, cause):
    with pytest.raises(BadInput, match=f"a.tmx: .*{cause}"):
        chart("a.tmx", BAD[cause])


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_layer_is_not_unpacked_past_its_size(chart, compression):
    file = tmx(layer("Walls", packed(bytes(32 << 20), compression)))
    read_map(SAMPLES / "crypt.tmx")  # So that imports are not counted.
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="unpacks to more than 3 × 2"):
            chart("a.tmx", file)
        assert tracemalloc.get_traced_memory()[1] < 8 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("things", "state"),
    [
        (objects(thing(type="SecretDoor")), {"hidden"}),
        (objects(thing(), name="Concealed Doors"), {"hidden"}),
        (objects(thing(name="secret passage", type="door")), {"hidden"}),
        (objects(thing(name="locked gate")), {"locked"}),
        (objects(thing(name="unlocked gate")), set()),
        (objects(thing(properties(secret="true", isLocked="true"), type="door")), {"hidden", "locked"}),
        (objects(thing(properties(hidden="false"), name="open door"), name="Secret Doors"), {"open"}),
        (objects(thing(type="door"), name="Open Sea"), set()),
    ],
)
def test_a_door_is_as_its_name_says_unless_a_property_differs(chart, things, state):
    [door] = chart("a.tmx", tmx(things)).map.doors
    assert {key for key in ("open", "locked", "hidden") if getattr(door, key)} == state


def test_a_layer_of_hidden_traps_is_hidden(chart):
    assert chart("a.tmx", tmx(layer("Hidden Traps"))).map.traps == (Trap((0, 0), hidden=True),)


@pytest.mark.parametrize(("name", "value"), [("floor", "wood"), ("stairs", "up"), ("height", "1.5")])
def test_a_property_of_a_games_own_is_passed_over_with_a_warning(chart, name, value):
    file = tmx(objects(thing(properties(**{name: value}), type="mud")))
    read = chart("a.tmx", file)
    [warning] = read.warnings
    assert tile(read, 0, 0) == MUD
    assert f"'{value}'" in warning and f'tiled.{name} = "nothing"' in warning
    assert not chart("a.tmx", file, tiled={name: "nothing"}).warnings
