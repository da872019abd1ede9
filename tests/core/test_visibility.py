import json
from typing import get_args

import pytest
from games import creature, foe, kinds, moving, play, start, the
from msgspec import inspect

from footfall.adapters import viewer
from footfall.core import Act, Batch, Change, Damage, Enter, Hide, Move, Note, Put, Redo, Resolve, Undo
from footfall.core.game.protocol import encode
from footfall.core.state.visibility import VISIBLE
from footfall.events import changes, extensions, moves, turns
from footfall.events.catalogue import AnyEvent
from footfall.events.creatures import OpenMove, Sheet

OGRE = foe("ogre", 2, 2, controller="ann")
SECRET_FIELDS = {
    moves.Overlapped: {"who", "refuge", "mode"},
    changes.Noted: {"secret"},
    changes.Hidden: {"known_to"},
    changes.SceneChanged: {"map"},
    turns.Rolled: {"secret"},
    Sheet: {"known_to"},
    changes.Undone: {"kept"},
    changes.Redone: {"kept"},
    changes.Amended: {"kept"},
    changes.Redecided: {"version"},
    extensions.Extended: {"extension"},
    extensions.Narrated: {"secret", "hidden"},
    extensions.Prevented: {"reason"},
    OpenMove: {"refuge"},
}


def rogue(*at):
    return creature("rogue", *at, hidden=True, controller="ann")


def all_that_is_told(viewpoint):
    questions = [{"ask": ask} for ask in ("state", "commits", "spared")] + [
        {"ask": "reachable", "who": "ogre"}
    ]
    return [viewpoint.handle(json.dumps(question)) for question in questions], encode(
        viewer.frames(viewpoint)
    )


def structs_in(shape):
    if isinstance(shape, inspect.StructType):
        yield shape.cls
        visible = [field.type for field in shape.fields if field.name not in SECRET_FIELDS.get(shape.cls, ())]
    else:
        visible = [*getattr(shape, "types", ()), *getattr(shape, "item_types", ())]
        visible += [shape.item_type] if hasattr(shape, "item_type") else []
    for part in visible:
        yield from structs_in(part)


def test_every_field_of_every_event_is_listed_as_visible_or_known_to_be_secret():
    everything = {kind for event in get_args(AnyEvent) for kind in structs_in(inspect.type_info(event))}
    assert VISIBLE.keys() == everything
    for kind, row in VISIBLE.items():
        assert set(kind.__struct_fields__) ^ set(row.fields.split()) == SECRET_FIELDS.get(kind, set()), kind


def test_an_event_with_no_row_is_secret(monkeypatch):
    game = start(OGRE)
    monkeypatch.delitem(VISIBLE, changes.Placed)
    game.submit(Put("ogre", (0, 0)))
    assert next(game.spectator().commits()).events == ()


@pytest.mark.parametrize(
    ("places", "commands"),
    [
        ([(8, 5), (2, 9)], [Act("ogre", "charge", target="rogue", seconds=2)]),
        ([(3, 2), (1, 1)], [Act("ogre", "walk"), Enter("ogre", "rogue")]),
        ([(3, 2), (1, 1)], [Act("ogre", "walk"), Enter("ogre", "rogue"), Resolve("ogre", True)]),
        ([(3, 2), (1, 1)], [Act("ogre", "walk"), *[Enter("ogre", "rogue", False)] * 2]),
    ],
)
def test_what_is_aimed_at_the_hidden_neither_names_nor_places_it(places, commands):
    told = []
    for at in places:
        play(game := start(OGRE, rogue(*at)), *commands)
        told.append(all_that_is_told(game.spectator()))
    assert told[0] == told[1] and "rogue" not in str(told[0])


def test_a_creature_that_hides_and_moves_at_once_is_spared_in_secret():
    game = moving(OGRE, creature("ada", 4, 2))
    game.submit(Batch([Hide("ogre"), Move("ogre", [(3, 2), (3, 3), (2, 4)])]))
    assert (
        [spared.reason for spared in game.spared()]
        == ["hidden"]
        == [s.reason for s in game.seat("ann").spared()]
    )
    assert game.spectator().spared() == []


def test_a_seat_that_loses_a_hidden_creature_is_told():
    game = start(OGRE, rogue(0, 0))
    game.submit(Change("rogue", controller="bo"))
    assert the("hidden", next(game.seat("ann").commits()).events).who == "rogue"


@pytest.mark.parametrize(
    ("commands", "seen"),
    [
        ([Note("a hit", binding=True)], True),
        ([Damage("rogue", 1), Note("a hit", binding=True), Damage("rogue", 1)], True),
        ([Note("a whisper", binding=True, secret=True), Note("chat"), Damage("rogue", 1)], False),
    ],
)
def test_whoever_saw_a_commit_sees_its_undo_and_its_redo(commands, seen):
    play(game := start(OGRE, rogue(0, 0)), *commands, Undo("turn"), Redo())
    reports = list(game.spectator().commits(len(commands)))
    assert [kinds(report.events) for report in reports] == [["undone"] * seen, ["redone"] * seen]


def test_with_by_the_host_is_answered_as_that_seat_and_a_seat_is_refused():
    game = start(creature("ada", 0, 0, controller="bo"), rogue(5, 5))
    assert b"rogue" not in game.handle('{"do": "end_turn", "who": "ada", "by": "bo"}')
    assert game.handle('{"ask": "state", "by": "bo", "version": 0}') == encode(
        {"ok": True, "state": game.seat("bo").at(0).state}
    )
    assert json.loads(game.seat("bo").handle('{"ask": "state", "by": "ann"}'))["code"] == "forbidden"
