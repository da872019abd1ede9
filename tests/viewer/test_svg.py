from xml.etree import ElementTree

from games import creature, grid, start
from showings import MARKUP, ambush, demo

from footfall.core import Map, MemoryStore


def texts(viewpoint):
    return list(ElementTree.fromstring(viewpoint.svg()).itertext())


def test_a_token_has_its_mode_and_altitude():
    game, _ = demo()
    assert {"ilsa at 4, 4, 3: fly", "fly 3 m"} <= set(texts(game.at(4)))


def test_a_notebook_is_given_the_same_picture():
    game, _ = demo()
    assert game._repr_svg_() == game.svg()


def test_names_stay_text():
    game = start(creature(MARKUP, 0, 0), creature("a\x07&", 1, 0))
    assert {f"{MARKUP} at 0, 0, 0: walk", "a\ufffd& at 1, 0, 0: walk"} <= set(texts(game))


def test_a_seats_picture_leaves_out_what_is_hidden():
    game = ambush(MemoryStore())
    assert "lurker" in game.svg()
    alone = start(creature("ada", 0, 0, controller="ann"), map=grid(*["......"] * 3))
    assert game.seat("ann").at(0).svg() == alone.svg()


def test_a_large_open_map_is_a_small_picture():
    assert len(start(creature("ada", 0, 0), map=Map(size=(512, 512))).svg()) < 2000
