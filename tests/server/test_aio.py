import asyncio
import json
from contextvars import ContextVar
from threading import Event

import pytest
from server.serving import FORD, PATIENCE

from footfall.adapters.aio import AsyncEncounter
from footfall.adapters.aio.feeds import BACKLOG
from footfall.core import Act, Encounter, MemoryStore, Note, Put, Refused, Report


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


class GatedStore(MemoryStore):
    """A commit's sync lasts until the test ends it."""

    def __init__(self):
        super().__init__()
        self.syncing, self.synced = Event(), Event()

    def append(self, encounter, version, *record):
        if version:
            self.syncing.set()
            assert self.synced.wait(PATIENCE)
        super().append(encounter, version, *record)


def test_the_loop_runs_during_a_sync_and_cancelling_leaves_no_half_command():
    async def main():
        game = await AsyncEncounter.open(store := GatedStore(), "ford", FORD)
        begun, queued, kept = (asyncio.create_task(game.submit(Note(text))) for text in "abc")
        await asyncio.to_thread(store.syncing.wait, PATIENCE)
        assert json.loads(await game.seat("ann").handle('{"ask": "state"}'))["state"]["version"] == 0
        begun.cancel()
        queued.cancel()
        store.synced.set()
        await kept
        loaded = await AsyncEncounter.load(store)
        return await loaded.run(lambda game: [commit.command.text for commit in game.commits()])

    assert run(main()) == ["a", "c"]


def test_calls_keep_their_order_their_context_and_their_errors():
    request, game = ContextVar("request"), AsyncEncounter(Encounter.start(FORD))

    async def main():
        commits = await asyncio.gather(*(game.submit(Note(str(n))) for n in range(100)))
        assert [commit.version for commit in commits] == list(range(1, 101))
        request.set("mine")
        assert await game.run(lambda _: request.get()) == "mine"
        with pytest.raises(Refused, match="ilsa"):
            await game.seat("ben").submit(Act("ilsa", "walk"))

    run(main())
    assert run(game.seat("ann").submit(Act("ilsa", "walk"))).version == 101  # On another loop.


def test_a_follower_gets_its_seats_view_of_every_commit_however_far_behind():
    async def main():
        game = AsyncEncounter(Encounter.start(FORD))
        commits = game.seat("ann").follow()
        first = asyncio.ensure_future(anext(commits))
        await game.submit(Put("lurker", (8, 4)))
        assert await first == Report(1, ())
        for _ in range(3 * BACKLOG):
            await game.submit(Note("x"))
        return [(await anext(commits)).version for _ in range(3 * BACKLOG)]

    assert run(main()) == list(range(2, 3 * BACKLOG + 2))


def test_a_follower_that_waits_or_fails_holds_up_no_other_and_leaves_no_task_behind():
    async def main():
        game, heard = AsyncEncounter(Encounter.start(FORD)), asyncio.Queue()

        async def stuck(text):
            await asyncio.Event().wait()

        async def failing(text):
            raise ConnectionError

        before = len(asyncio.all_tasks())
        sends = stuck, failing, stuck, heard.put
        followers = [asyncio.create_task(game.spectator().push(send)) for send in sends]
        await asyncio.sleep(0)
        await game.spectator().run(id)  # They have all caught up.
        for version in range(1, 3 * BACKLOG):
            await game.submit(Note("x"))
            assert json.loads(await heard.get())["version"] == version
        assert isinstance(followers[1].exception(), ConnectionError)
        for follower in followers:
            follower.cancel()
        while len(asyncio.all_tasks()) > before:
            await asyncio.sleep(0)

    run(main())


def test_following_from_a_version_that_does_not_exist_is_refused():
    with pytest.raises(Refused, match="no version 5"):
        run(anext(AsyncEncounter(Encounter.start(FORD)).follow(5)))
