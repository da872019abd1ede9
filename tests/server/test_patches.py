import asyncio
import json

import pytest
from games import creature, grid
from hypothesis import given, strategies as st
from jsonpatch import apply_patch
from properties.commands import commands
from properties.playing import attempt, examples, in_every_book
from properties.scenarios import scenarios
from server.serving import FLEE, FORD, NOTE, WALK, hear, turned_away

from footfall.adapters.aio import AsyncEncounter
from footfall.adapters.aio.feeds import BACKLOG
from footfall.adapters.server import HOST, SPECTATOR, seats_of
from footfall.core import Encounter, Note, Paint, Put, Redo, Scenario, SetDoor, Undo
from footfall.core.questions.patches import patch_between

JSON = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.0, "", "a"]),
    lambda inner: st.lists(inner, max_size=9) | st.dictionaries(st.text("a/~0", max_size=2), inner),
    max_leaves=30,
)


def exactly(value):
    """Python's `==` would take 1 for true."""
    return json.dumps(value, sort_keys=True)


def ask(seat, **question):
    return json.loads(seat.handle(json.dumps(question)))


def truth(seat):
    return {part: ask(seat, ask=part)[part] for part in ("state", "board")}


@pytest.mark.parametrize("around", [[], list(range(8))])
@examples(50)
@given(old=JSON, new=JSON)
def test_a_patch_turns_any_value_into_any_other(around, old, new):
    old, new = ({"v": [*around, *v, *around] if isinstance(v, list) else v} for v in (old, new))
    assert exactly(apply_patch(old, patch_between(old, new))) == exactly(new)


@examples(1)
@in_every_book
def test_a_client_that_applies_only_patches_always_has_the_state_and_the_board(book, data):
    game = Encounter.start(data.draw(scenarios(book)), seed="dice")
    seats = [game, game.spectator(), *map(game.seat, seats_of(game))]
    copies = [apply_patch({}, seat.patch()) for seat in seats]
    first = truth(seats[-1])
    for _ in range(50):
        version = game.version
        attempt(game, data.draw(commands(game) | st.sampled_from([Undo(), Undo("turn"), Redo()])))
        copies = [apply_patch(copy, seat.patch(version)) for copy, seat in zip(copies, seats, strict=True)]
        assert exactly(copies) == exactly([truth(seat) for seat in seats])
    assert apply_patch(first, seats[-1].patch(0)) == copies[-1]


def test_a_patch_holds_only_what_changed():
    doors = [{"id": f"d{x}", "line": [[x, 20], [x + 1, 20]]} for x in range(30)]
    crowd = [creature(f"c{n}", n % 30, n // 30) for n in range(200)]
    game = Encounter.start(Scenario(map=grid(*["." * 30] * 30, doors=doors), creatures=crowd))
    game.submit(Paint((0, 22), "#", to=(29, 29)))
    for command, paths in [
        (Put("c7", (9, 15)), ["/state/creatures/c7/at"]),
        (SetDoor("d9", True), ["/board/doors/9/open"]),
        (Paint((5, 15), "#"), ["/board/painted/240"]),
        (Undo(), ["/board/painted/240"]),
    ]:
        patch = game.patch(game.submit(command).version - 1)
        assert [operation["path"] for operation in patch] == ["/state/version", *paths]


def test_the_question_takes_a_seat_and_a_version_and_hides_what_is_hidden():
    game = Encounter.start(FORD)
    game.submit(Put("lurker", (8, 4)))
    game.submit(Put("ilsa", (0, 0)))
    only_the_version = [{"op": "replace", "path": "/state/version", "value": 1}]
    assert ask(game, ask="patch", by="ann", since=0, version=1) == {
        "ok": True,
        "version": 1,
        "patch": only_the_version,
    }
    assert ask(game, ask="patch", since=2)["patch"] == []
    assert ask(game, ask="patch", since=3)["code"] == "invalid"
    assert ask(game.spectator(), ask="rules")["rules"]["actions"]["walk"]["speeds"] == 1


@pytest.mark.parametrize("who", [HOST, SPECTATOR, "ann"])
def test_a_stream_carries_patches_from_nothing_or_from_a_version(table, who):
    host, client, copy = table.client(HOST), table.client(who), {}

    def follow(stream, pushes):
        for push in hear(stream, pushes):
            apply_patch(copy, push["patch"], in_place=True)
        assert copy == {part: client.play({"ask": part})[part] for part in ("state", "board")}

    host.play(WALK)
    with client.stream("patches=1") as stream:
        follow(stream, 1)
        for request in (FLEE, {"do": "undo"}, {"do": "reveal", "who": "lurker"}, {"do": "undo"}):
            host.play(request)
            follow(stream, 1)
    host.play({"do": "redo"}, *[NOTE] * BACKLOG, {"do": "remove", "who": "orc"}, {"do": "undo"})
    with client.stream("patches=true&since=5", max_queue=None) as stream:
        follow(stream, BACKLOG + 3)
    with client.stream("patches=perhaps") as stream:
        assert turned_away(stream) == ("invalid", 4400)


def test_followers_of_a_seat_share_each_push_and_nothing_is_made_once_they_leave():
    async def main():
        game = AsyncEncounter(Encounter.start(FORD))
        inboxes = [asyncio.Queue() for _ in range(2)]
        followers = [asyncio.create_task(game.seat("ann").push(box.put, 0, patches=True)) for box in inboxes]
        for _ in range(3):  # By the last, both have caught up.
            await game.submit(Note("x"))
            one, other = [await box.get() for box in inboxes]
        assert one is other and json.loads(one)["version"] == 3
        for follower in followers:
            follower.cancel()
        await asyncio.wait(followers)
        await game.submit(Note("x"))
        assert not game.sync._referee._subscribers.listeners

    asyncio.run(main())
