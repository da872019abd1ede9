import json
import random
from base64 import b64encode
from itertools import pairwise, product
from math import cos, sin, tau

import pytest
from maps.charts import SAMPLES, region, tile

from footfall.adapters.maps import read_map, read_picture
from footfall.adapters.scenarios import read_scenario, scenario_picture
from footfall.core import BadInput, Encounter, MemoryStore, Refused, SetDoor, Teleport, audit
from footfall.core.space.board import Board
from footfall.events import CUT_OFF, limits

PNG = b"\x89PNG\r\n\x1a\n and so on"


def points(*line):
    return [{"x": x, "y": y} for x, y in line]


def uvtt(*walls, doors=(), closed=True, size=(8, 8), **more):
    return {
        "resolution": {"map_size": points(size)[0]},
        "line_of_sight": [points(*wall) for wall in walls],
        "portals": [{"bounds": points(*door), "closed": closed} for door in doors],
        **more,
    }


def test_the_origin_is_subtracted_and_what_lies_off_the_crop_is_dropped():
    map = read_map(SAMPLES / "hall.dd2vtt").map
    assert map.walls[:2] == (((3, 0), (3, 1)), ((3, 2), (3, 3)))
    assert [(door.id, door.line) for door in map.doors] == [
        ("door1", ((3, 1), (3, 2))),
        ("window1", ((3, 3), (3, 4))),
    ]


def test_a_game_waits_for_the_door_and_replays_without_the_file(tmp_path):
    (file := tmp_path / "hall.uvtt").write_bytes((SAMPLES / "hall.dd2vtt").read_bytes())
    (path := tmp_path / "game.toml").write_text(
        'map.file = "hall.uvtt"\ncreatures = [{ id = "a", at = [2, 1], speeds.walk = 6 }]'
    )
    game = Encounter.start(read_scenario(path), store=(store := MemoryStore()))
    with pytest.raises(Refused):
        game.route("a", (3, 1))
    game.submit(SetDoor("door1", True))
    file.unlink()
    assert Encounter.replay(store).route("a", (3, 1)).cost == 1
    assert audit(store)


def test_objects_block():
    assert region(read_map(SAMPLES / "hall.dd2vtt"), (4, 2)) == {(4, 2)}


@pytest.mark.parametrize(
    ("software", "choice", "walker", "flier", "sight"),
    [
        (None, None, False, True, True),
        (None, "walls", False, False, False),
        (None, "nothing", True, True, True),
        ("Arkenforge", None, False, False, False),
        ("Arkenforge", "low", False, True, True),
    ],
)
def test_objects_are_low_and_hide_nothing_unless_they_are_walls(
    chart, software, choice, walker, flier, sight
):
    file = uvtt(objects_line_of_sight=[points((4, 0), (4, 8))], software=software)
    board = Board(chart("a.uvtt", file, objects=choice).map)
    assert [board.passable((3, 3, z), (4, 3, z), 1, False) for z in (0, 1)] == [walker, flier]
    assert board.clear_line((0, 3, 0), (7, 3, 0), sight=True) == sight


def test_an_object_stands_on_the_ground_that_is_painted_under_it(chart):
    file = uvtt(objects_line_of_sight=[points((4, 0), (4, 8))])
    assert chart("a.uvtt", file, paint=[{"at": [0, 0], "to": [7, 7], "floor": 2}]).map.walls[0].top == 3


@pytest.mark.parametrize(
    ("software", "choice", "passes"),
    [
        (None, None, False),
        (None, "Doors", True),
        ("Arkenforge", None, True),
        ("Arkenforge", "windows", False),
    ],
)
def test_open_portals_are_windows_or_open_doors(chart, software, choice, passes):
    file = uvtt([(4, 0), (4, 3)], [(4, 4), (4, 8)], doors=[[(4, 3), (4, 4)]], closed=False, software=software)
    read = chart("a.uvtt", file, open_portals=choice)
    assert ((7, 7) in region(read, (0, 0))) == passes
    assert read.map.doors[0].window != passes


def test_a_ring_of_four_portals_is_one_door_in_arkenforge(chart):
    a, b, c, d = (3.9, 3), (4.1, 3), (4.1, 4), (3.9, 4)
    walls = [points((4, 0), (4, 3)), points((4, 4), (4, 8))]
    file = uvtt(doors=[(a, b), (c, b), (c, d), (d, a)], objects_line_of_sight=walls, software="Arkenforge")
    read = chart("a.uvtt", file)
    assert len(read.map.doors) == 1
    assert (7, 7) not in region(read, (0, 0))
    assert (7, 7) in region(read, (0, 0), ["door1"])


GAPPED_WALL = [(4, 0), (4, 3)], [(4, 4), (4, 8)]


@pytest.mark.parametrize("seed", range(20))
def test_a_ring_whose_sides_do_not_quite_meet_is_one_door(chart, seed):
    dice = random.Random(seed)
    corners = (3.9, 3), (4.1, 3), (4.1, 4), (3.9, 4), (3.9, 3)
    sides = [
        [(x + dice.uniform(-0.08, 0.08), y + dice.uniform(-0.08, 0.08)) for x, y in side]
        for side in pairwise(corners)
    ]
    dice.shuffle(sides)
    read = chart("a.uvtt", uvtt(*GAPPED_WALL, doors=sides, software="Arkenforge"))
    assert len(read.map.doors) == 1
    assert (7, 7) not in region(read, (0, 0), corners=True)
    assert (7, 7) in region(read, (0, 0), ["door1"])


def test_doors_in_a_row_stay_apart(chart):
    doors = [[(4, y), (4, y + 1.05)] for y in range(4)]
    assert len(chart("a.uvtt", uvtt(doors=doors, software="Arkenforge")).map.doors) == 4


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "leaves", [[[(4, 3), (4, 4)]], [[(4.05, 3.9), (4.05, 3.1)]], [[(4, 3), (4, 3.5)], [(4, 3.5), (4, 4)]]]
)
def test_a_door_and_its_frame_are_one_door(chart, leaves, order, closed):
    file = uvtt(*GAPPED_WALL, doors=leaves)
    file["portals"] = [*file["portals"], {"bounds": points((4, 3), (4, 4)), "closed": closed}][::order]
    read = chart("a.uvtt", file)
    assert [door.id for door in read.map.doors] == ["door1"]
    assert (7, 7) not in region(read, (0, 0))
    assert (7, 7) in region(read, (0, 0), ["door1"])


def test_walls_and_doors_just_off_the_crop_are_dropped(chart):
    read = chart("a.uvtt", uvtt([(-0.5, 0), (-0.5, 8)], doors=[[(2, 8.5), (3, 8.5)], [(8, 2), (9, 2)]]))
    assert (read.map.walls, read.map.doors) == ((), ())


CAVE = [(2, 2), (6, 2), (6, 6), (2, 6), (2, 2)]
PILLAR = [(3, 3), (4, 3), (4, 4), (3, 4), (3, 3)]
EVERYWHERE, IN_THE_CAVE = set(product(range(8), repeat=2)), set(product(range(2, 6), repeat=2))


@pytest.mark.parametrize(
    ("file", "played"),
    [
        (uvtt(CAVE), IN_THE_CAVE),
        (uvtt(CAVE, PILLAR), IN_THE_CAVE - {(3, 3)}),
        (uvtt(PILLAR), EVERYWHERE - {(3, 3)}),
        (uvtt(CAVE, doors=[[(2, 3), (2, 4)]]), EVERYWHERE),
        (uvtt([(3, 0), (3, 6), (5, 6), (5, 0)]), set(product((3, 4), range(6)))),
        (uvtt([(3, 0), (3, 8)], [(5, 0), (5, 8)]), set(product((3, 4), range(8)))),
        (uvtt([(3, 0), (3, 8)]), EVERYWHERE),
    ],
    ids=["cave", "cave with a pillar", "field with a pillar", "house", "cave mouth", "tunnel", "halves"],
)
def test_what_walls_shut_out_is_cut_off(chart, file, played):
    read = chart("a.uvtt", file)
    assert {at for at in EVERYWHERE if tile(read, *at).terrain != CUT_OFF} == played


@pytest.mark.parametrize(("choice", "row"), [("wall", "##....##"), ("floor", "........")])
def test_the_scenario_says_what_is_cut_off(chart, choice, row):
    assert chart("a.uvtt", uvtt(CAVE), cut_off=choice).map.rows[3] == row


def test_outside_an_upper_storey_may_be_open_air(chart):
    file = uvtt(CAVE, doors=[[(2, 3), (2, 4)]])
    read = chart("a.uvtt", file, storeys=[{"floor": 2, "file": "a.uvtt", "cut_off": "air"}])
    assert read.map.storeys[0].rows[3] == "__....__"


def test_a_creature_that_starts_or_arrives_in_the_rock_is_warned_of(tmp_path):
    (tmp_path / "a.uvtt").write_text(json.dumps(uvtt(CAVE)))
    (tmp_path / "a.toml").write_text('map.file = "a.uvtt"\ncreatures = [{ id = "a", at = [0, 0] }]')
    with pytest.warns(UserWarning, match=r"a starts at \[0, 0\], which walls cut off"):
        game = Encounter.start(read_scenario(tmp_path / "a.toml"))
    assert [game.submit(Teleport("a", to)).events[0].cut_off for to in [(3, 3), (7, 7)]] == [False, True]


def test_a_picture_that_ends_partway_through_a_square_says_where(tmp_path):
    (tmp_path / "a.uvtt").write_text(json.dumps(uvtt(size=(10.4, 8), image=b64encode(PNG).decode())))
    assert read_picture(tmp_path / "a.uvtt") == ("image/png;squares=10.4x8", PNG)


@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize(
    "wall",
    [
        [(2, 2.05), (2, 5), (5, 5), (5, 2), (2.05, 2)],
        [(2, 3.55), (2, 5), (5, 5), (5, 2), (2, 2), (2, 2), (2, 3.45)],
        [(2, 2.04), (2, 5), (5, 5), (5, 2), (1, 1.98)],
    ],
)
def test_a_loop_that_nearly_closes_does_not_leak(chart, wall, corners):
    assert region(chart("a.uvtt", uvtt(wall)), (3, 3), corners=corners) == set(product((2, 3, 4), repeat=2))


def test_a_gap_wider_than_a_slit_stays_open(chart):
    assert (7, 7) in region(chart("a.uvtt", uvtt([(4, 0), (4, 3.3)], [(4, 3.7), (4, 8)])), (0, 0))


@pytest.mark.parametrize("seed", range(40))
def test_a_wall_at_any_angle_holds_until_its_door_opens(chart, seed):
    dice = random.Random(seed)
    angle = dice.choice([dice.random(), dice.randrange(8) / 8]) * tau
    x, y = (dice.choice([4, 4.5, dice.uniform(3.5, 4.5)]) for _ in "xy")
    half, slip = dice.uniform(0.15, 0.6), dice.choice([0, 0.05])

    def at(distance, aside=0):
        return x + distance * cos(angle) - aside * sin(angle), y + distance * sin(angle) + aside * cos(angle)

    walls = [at(-20), at(-half - slip)], [at(half + slip), at(20)]
    read = chart("a.uvtt", uvtt(*walls, doors=[[at(-half), at(half)]]))
    here, there = (tuple(map(int, at(0, aside))) for aside in (-2, 2))
    assert there not in region(read, here, corners=True)
    assert there in region(read, here, ["door1"])


def test_a_door_drawn_over_a_whole_wall_opens_it(chart):
    read = chart("a.uvtt", uvtt([(4, 0), (4, 8)], doors=[[(4, 3), (4, 4)]]))
    assert (7, 7) not in region(read, (0, 0))
    assert (7, 7) in region(read, (0, 0), ["door1"])


def test_an_open_door_along_a_whole_wall_makes_no_hole_and_is_named(chart):
    read = chart(
        "a.uvtt", uvtt([(4, 0), (4, 8)], doors=[[(4, 3), (4, 4)]], closed=False), open_portals="doors"
    )
    assert (7, 7) not in region(read, (0, 0))
    assert "door1" in read.warnings[0]


def test_the_scenario_replaces_a_door_by_its_id(chart):
    door = {"id": "window1", "line": [[3, 3], [3, 4]], "open": True}
    read = chart("a.uvtt", (SAMPLES / "hall.dd2vtt").read_text(), doors=[door])
    assert (5, 0) in region(read, (0, 0))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not a whole Universal VTT file"),
        ({}, "resolution"),
        (uvtt(*([(0, n / 9000), (1, 0)] for n in range(9000))), "more work than"),
        (uvtt(size=(5000, 8)), "5000 × 8 squares"),
        (uvtt([(0, 0), ("left", 1)]), r"line_of_sight\[0\]\[1\].x"),
        (uvtt([(0, 0), (1e300, 1)]), "line_of_sight"),
        ('{"lights":' + "[" * 100_000, "nested"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named(chart, content, cause):
    with pytest.raises(BadInput, match=f"a.uvtt: .*{cause}"):
        chart("a.uvtt", content)


def test_too_many_points_are_refused(chart, monkeypatch):
    monkeypatch.setattr(limits, "WALL_POINTS", 3)
    with pytest.raises(BadInput, match="more than 3 points"):
        chart("a.uvtt", uvtt([(0, 0), (1, 1), (2, 0), (3, 1)]))


def test_pictures_are_known_by_their_content(tmp_path):
    (tmp_path / "a.uvtt").write_text(json.dumps(uvtt(image=b64encode(PNG).decode())))
    (tmp_path / "a.toml").write_text('map.file = "a.uvtt"')
    (tmp_path / "a.jpg").write_bytes(PNG)
    (tmp_path / "a.png").write_text("<svg onload='alert(1)'/>")
    assert scenario_picture(tmp_path / "a.toml") == read_picture(tmp_path / "a.jpg") == ("image/png", PNG)
    assert read_picture(SAMPLES / "hall.dd2vtt") is scenario_picture(SAMPLES / "keep.toml") is None
    with pytest.raises(BadInput, match="PNG, JPEG"):
        read_picture(tmp_path / "a.png")
