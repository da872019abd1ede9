import json

import pytest
from games import creature, foe, grid, moving, play, start
from hypothesis import given, settings, strategies as st

from footfall.core import Act, Move, Tile

ADA, ORC = creature("ada", 0, 0, walk=2, controller="ann"), foe("orc", 3, 0)


def send(game, **request):
    return json.loads(game.handle(json.dumps(request)))


def test_an_answer_has_the_version_and_the_events():
    assert send(moving(ADA), do="move", who="ada", path=[[1, 0]]) == {
        "ok": True,
        "version": 2,
        "events": [{"type": "moved", "who": "ada", "path": [[1, 0, 0]], "prices": [2], "cost": 1}],
    }


def test_a_refusal_has_a_code_a_sentence_the_numbers_and_the_rule():
    answer = send(moving(ADA), do="move", who="ada", path=[[1, 1], [2, 2]])
    assert answer.pop("rule")
    assert answer == {
        "ok": False,
        "code": "too_far",
        "message": "ada needs 3 m to reach (2, 2, 0), and has 2 m left.",
        "square": [2, 2, 0],
        "needed": 3,
        "left": 2,
    }


def test_questions_are_answered_and_change_nothing():
    game = moving(ADA, ORC, map=grid("....", "#..."))
    assert send(game, ask="state")["state"]["creatures"]["ada"]["at"] == [0, 0, 0]
    squares = [[1, 0, 0, 1], [1, 1, 0, 2], [2, 0, 0, 2], [2, 1, 0, 2]]
    assert sorted(send(game, ask="reachable", who="ada")["squares"]) == squares
    route = send(game, ask="route", who="ada", to=[3, 1])
    assert (route["cost"], route["affordable"], route["path"][-1]) == (3, False, [3, 1, 0])
    assert send(game, ask="relation", who="ada", target="orc")["distance"] == 3
    assert send(game, ask="rates", who="ada")["rates"]["walk"] == 2
    assert send(game, ask="can_undo")["allowed"]
    assert game.version == 1


def test_a_preview_prices_each_step_and_says_who_is_provoked_where():
    game = start(creature("ada", 0, 0, fly=9), ORC, map=grid(".,..", "...."))
    play(game, Act("ada", "walk"))
    preview = game.preview(Move("ada", [(1, 0), (2, 0), "fly", (2, 1), (1, 1)]))
    assert [(step.cost, step.cause or step.mode) for step in preview.steps] == [
        (2, "terrain"),
        (1, ""),
        (1, "fly"),
        (1, ""),
        (1, ""),
    ]
    assert [(p.who, p.at) for p in preview.provokes] == [("orc", (2, 0, 0)), ("orc", (2, 1, 0))]
    assert (preview.cost, preview.left, game.version) == (6, 3, 1)


def test_a_preview_goes_on_past_a_check_on_the_way():
    ice = grid(".i.", "##.", "##.", legend={"i": Tile(slippery=True)})
    game = moving(creature("ada", 0, 0), rules="metanoia", action="move", map=ice)
    assert game.preview(Move("ada", to=(2, 2))).cost == game.route("ada", (2, 2)).cost == 3


@pytest.mark.parametrize(
    ("raw", "says"),
    [
        (b"", "truncated"),
        (b"[]", "`do` or `ask`"),
        (b"\xff\xfe", "malformed"),
        (b'{"do": "mvoe"}', "Did you mean 'move'?"),
        (b'{"ask": "stat"}', "Did you mean 'state'?"),
        (b'{"do": "act", "who": "ada"}', "action"),
        (b'{"do": "act", "who": "ada", "action": "walk", "mdoe": "fly"}', "Did you mean 'mode'?"),
        (b'{"do": "act", "who": "eda", "action": "walk"}', "Did you mean 'ada'?"),
        (b'{"do": "move", "who": "ada", "path": [[1]]}', "path[0]"),
        (b'{"do": "move", "who": "ada", "path": [[1.5, 0]]}', "path[0]"),
        (b'{"do": "move", "who": "ada"}', "`path`"),
        (b'{"do": "push", "source": "ada", "target": "orc", "distance": -1}', "distance"),
        (b'{"do": "undo", "ask": "state"}', "ask"),
        (b'{"ask": "commits", "since": 9}', "no version 9"),
    ],
)
def test_a_malformed_request_is_invalid_and_says_why(raw, says):
    game = moving(ADA, ORC)
    answer = json.loads(game.handle(raw))
    assert (answer["ok"], answer["code"], game.version) == (False, "invalid", 1)
    assert says in answer["message"]


def test_a_request_as_people_type_it_means_the_same():
    tidy = moving(ADA).handle(b'{"do": "move", "who": "ada", "path": [[1, 0]]}')
    assert moving(ADA).handle(b'\xef\xbb\xbf {"Do": "MOVE", "who": "ada", "Path": [[1.0, 0]]}\r\n') == tidy


WORDS = st.sampled_from(["ada", "orc", "walk", "fly", "drop", "turn", "?", "", "#", "ask", "nan"])
NUMBERS = st.integers(-2, 4) | st.sampled_from([10**4, 10**9, 10**30, 0.5, 1e300])
PLACES = st.lists(NUMBERS, min_size=2, max_size=3)
VALUES = st.one_of(WORDS, NUMBERS, PLACES, st.lists(PLACES | WORDS, max_size=3), st.booleans(), st.none())
REQUESTS = [
    {"do": "act", "who": "ada", "action": "charge", "target": "orc", "seconds": 1, "mode": None},
    {"do": "move", "who": "ada", "path": [[1, 0]]},
    {"do": "move", "who": "ada", "to": [1, 0], "safe": True, "expect": 1, "id": "x"},
    {"do": "drop", "who": "ada", "to": [1, 0]},
    {"do": "pull", "source": [1, 1], "target": "orc", "distance": 2, "rolls": []},
    {"do": "slide", "target": "ada", "direction": [1, 0], "distance": 2},
    {"do": "teleport", "who": "ada", "to": [1, 1], "range": 3},
    {"do": "paint", "at": [1, 1], "to": [2, 1], "tile": "#"},
    {"ask": "reachable", "who": "orc", "action": "walk", "mode": None, "seconds": None},
    {"ask": "route", "who": "ada", "to": [1, 1], "switching": True},
    {"ask": "commits", "since": 0, "until": 1},
]


@settings(max_examples=settings().max_examples * 5)
@pytest.mark.parametrize("request_", REQUESTS, ids=lambda request: next(iter(request.values())))
@given(data=st.data())
def test_whatever_a_field_holds_there_is_an_answer(request_, data):
    game = moving(ADA, ORC, map=grid("....", "...."))
    answer = send(game, **request_ | {data.draw(st.sampled_from(list(request_))): data.draw(VALUES)})
    assert answer["ok"] or (answer["message"] and game.version == 1)
