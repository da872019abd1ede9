import pytest
from maps.charts import SAMPLES, region, tile

from footfall.adapters.maps import read_map
from footfall.core import BadInput, Creature, Encounter, Scenario, Tile

YARD = (SAMPLES / "yard.map").read_text()


def test_each_character_has_its_terrain():
    assert read_map(SAMPLES / "yard.map").map.rows == ("..#..", ".#...", "~..#.")


def test_water_is_not_entered_from_land_unless_the_legend_says_so(chart):
    lake = "type octile\nheight 3\nwidth 4\nmap\n.WW.\nSWW.\n.TW."
    assert region(chart("a.map", lake), (0, 0), corners=True) == {(0, 0), (0, 1), (0, 2)}
    assert region(chart("a.map", lake), (1, 0)) == {(1, 0), (2, 0), (1, 1), (2, 1), (2, 2)}
    assert (3, 0) in region(chart("a.map", lake, legend={"W": {"water": 1.5}}), (0, 0))


def test_routes_have_the_benchmarks_lengths(chart):
    map = chart("a.map", "type octile\nheight 3\nwidth 4\nmap\n....\n..T.\n....").map
    walker = Creature(id="a", at=(0, 2), speeds={"walk": 6})
    game = Encounter.start(Scenario(map=map, creatures=[walker], options={"diagonal": "exact"}))
    assert game.route("a", (3, 0)).cost == pytest.approx(3 + 2**0.5)


@pytest.mark.parametrize(
    "saved", ["\ufeff" + YARD, YARD.replace("\n", " \r\n\r\n  "), YARD.upper(), YARD.lower(), YARD.strip()]
)
def test_it_is_the_same_however_it_was_saved(chart, saved):
    assert chart("A.MAP", saved).map == read_map(SAMPLES / "yard.map").map


def test_the_legend_gives_a_character_another_meaning(chart):
    assert tile(chart("a.map", YARD, legend={"T": {"difficult": True}}), 1, 1) == Tile(difficult=True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("width 5", "", "gives its width"),
        ("height 3", "height 4", "3 rows"),
        ("height 3", "height 99999", "1 to 2048"),
        (".TGS.", ".TGS", "line 6: This row has 4"),
        (".TGS.", ".T?S.", "line 6, column 3: There is no map character"),
    ],
)
def test_a_bad_file_is_named(chart, old, new, cause):
    with pytest.raises(BadInput, match=f"a.map: .*{cause}"):
        chart("a.map", YARD.replace(old, new))


def test_sight_and_fliers_cross_a_lake(chart):
    map = chart("a.map", "type octile\nheight 1\nwidth 4\nmap\n.W..").map
    creatures = [Creature(id="a", at=(0, 0, 1), speeds={"fly": 6}), Creature(id="b", at=(3, 0))]
    game = Encounter.start(Scenario(map=map, creatures=creatures))
    assert game.relation("a", "b").clear
    assert game.route("a", (2, 0, 1)).cost == 2
