"""The clocks read a time that the tests set, so a loaded machine changes nothing."""

import gc
import threading
import weakref
from contextlib import contextmanager
from dataclasses import replace

import pytest
from fastapi import FastAPI
from server.serving import FLEE, FORD, SECRET, WALK, Client, FailingStore, eventually, hear, running, serving

from footfall.adapters.server import HOST, Server, Timeouts, clocks, games
from footfall.adapters.stores import open_store
from footfall.core import (
    Act,
    BadInput,
    Encounter,
    EndTurn,
    Enter,
    MemoryStore,
    Move,
    Note,
    React,
    Redo,
    Undo,
    audit,
)

TIMEOUTS = Timeouts(reaction=10, ruling=20, turn=100)
FLIGHT = Act("ilsa", "walk"), Move("ilsa", [(0, 1)])


@pytest.fixture
def time(monkeypatch):
    class Time:
        now = 0

    monkeypatch.setattr(clocks, "monotonic", lambda: Time.now)
    monkeypatch.setattr(games, "RETRY", 0.01)
    return Time


class Timed:
    def __init__(self, time, store=None, scenario=FORD):
        self.time, self.clock = time, clocks.Clock(TIMEOUTS.given())
        self.game = Encounter.open(store or MemoryStore(), "ford", scenario)
        self.clock.follow(self.game)

    def at(self, now, *commands):
        """Play the commands at that time, then look at the clock. Returns the turn and phase."""
        self.time.now = now
        for command in commands:
            self.game.submit(command)
        self.clock.time_out(self.game)
        return self.game.state.turn, self.game.state.phase


def test_a_turn_ends_on_time_whatever_is_said_or_undone_in_it(time):
    timed = Timed(time)
    assert timed.at(99, Act("ilsa", "walk"), Undo(), Note("one moment"))[0] == "ilsa"
    assert timed.at(100)[0] == timed.at(199)[0] == "orc"
    assert [commit.command for commit in timed.game.commits(3)] == [EndTurn("ilsa", id="timeout@3", expect=3)]


def test_a_note_does_not_reset_a_reactions_clock(time):
    timed = Timed(time)
    assert timed.at(50, *FLIGHT)[1] == timed.at(59, Note("hm"))[1] == "reaction"
    assert timed.at(60)[1] == "moving"


def test_a_turns_clock_pauses_for_reactions_and_rulings(time):
    timed = Timed(time)
    timed.at(95, *FLIGHT)
    assert timed.at(104, React("orc", True, by="ben"))[1] == timed.at(123)[1] == "ruling"
    assert timed.at(124) == timed.at(128) == ("ilsa", "moving")
    assert timed.at(129)[0] == "orc"


def test_a_game_that_everyone_has_left_rests_until_someone_is_back(time):
    timed = Timed(time)
    for now in range(100, 3000, 100):
        timed.at(now)
    assert timed.game.version == clocks.ABANDONED_ROUNDS * 3
    assert timed.at(5000, Note("back"))[0] == "ilsa"
    assert timed.at(5100)[0] == "orc"


def test_a_seats_undo_and_redo_do_not_hold_its_turn(time):
    timed = Timed(time, scenario=replace(FORD, options={"take_backs": 1000}))
    timed.at(0, Act("ilsa", "walk", by="ann"), Enter("ilsa", "orc", by="ann"))
    for now in range(15, 100, 15):
        assert timed.at(now, Undo(by="ann"), Redo(by="ann")) == ("ilsa", "ruling")
    time.now = 105
    timed.game.submit(Undo(by="ann"))
    assert timed.game.state.turn == "orc"


@pytest.mark.parametrize("timed", [None, ["tonight"]])
def test_only_games_that_were_put_on_the_clock_are_timed(time, timed):
    store = MemoryStore()
    for id in "old", "tonight", "watched":
        Encounter.start(FORD, store, id, timed=id == "old" and bool(timed))
    with Server(store, secret=SECRET, timeouts=TIMEOUTS, timed=timed) as server, running(server) as url:
        Client(url, server.token("watched", HOST), "watched").play({"ask": "state"}, {"do": "note"})
        server.open("tonight")
        for turns in range(1, 4):
            time.now = 100 * turns
            eventually(lambda turns=turns: store.head("tonight") == turns)
    assert (store.head("old"), store.head("watched")) == (0, 1)


def test_of_two_processes_one_submits_the_default(time):
    one, other = Timed(time, store := MemoryStore()), Timed(time, store)
    assert one.at(100) == other.at(100) == ("orc", "ready")
    assert store.head("ford") == 1


def test_a_timeout_is_a_positive_time():
    for seconds in (0, -1, float("nan")):
        with pytest.raises(BadInput):
            Timeouts(turn=seconds)


def test_a_timeout_fires_after_the_game_has_left_memory(time):
    with Server(store := MemoryStore(), secret=SECRET, timeouts=TIMEOUTS, idle=0.02) as server:
        game = weakref.ref(server.open("ford", FORD).sync)
        eventually(lambda: gc.collect() >= 0 and game() is None)
        time.now = 99
        Encounter.load(store, "ford").submit(Note("from elsewhere"))
        server.open("ford")
        time.now = 100
        eventually(lambda: store.head("ford") == 2)


def test_a_timeout_that_cannot_be_stored_is_tried_again(time):
    with serving(store := FailingStore(), timeouts=TIMEOUTS) as table, table.client("ann").stream() as stream:
        store.broken, time.now = True, 100
        eventually(lambda: store.failures)
        store.broken = False
        assert hear(stream)["events"][0] == {"type": "turn_ended", "who": "ilsa"}


@contextmanager
def mounted(path, **options):
    with open_store(path) as store, Server(store, secret=SECRET, **options) as server:
        app = FastAPI()
        app.mount("/footfall", server)

        @app.post("/encounters/ford")
        async def own_route():
            game = await server.encounter("ford", FORD)
            return {"ok": True, "version": (await game.submit(Note("from the host's own route"))).version}

        with running(app) as url:
            yield store, server, url


def test_mounted_in_fastapi_it_restarts_in_the_middle_of_a_reaction_window(tmp_path):
    with mounted(tmp_path / "games.db") as (_, server, url):
        ann, ben, host = (server.token("ford", who) for who in ("ann", "ben", HOST))
        Client(url).play({})
        first = Client(f"{url}/footfall", ann).play(WALK, FLEE | {"id": "flee"})
    with mounted(tmp_path / "games.db") as (store, _, url):
        ann, ben, host = (Client(f"{url}/footfall", token) for token in (ann, ben, host))
        with ann.stream("since=3") as stream:
            assert ben.state["awaiting"] == ["orc"]
            assert ann.play(FLEE | {"id": "flee"}) == first
            ben.play({"do": "react", "who": "orc", "take": True})
            host.play({"do": "resolve", "who": "orc", "damage": 2})
            Client(url).play({})
            assert [message["version"] for message in hear(stream, 3)] == [4, 5, 6]
        assert ann.state["creatures"]["ilsa"]["at"] == [0, 1, 0]
        assert audit(store, "ford").verdict == "sound"


def test_mounted_and_restarted_it_times_a_window_out_with_no_request_and_leaves_no_thread(tmp_path):
    with mounted(tmp_path / "games.db", timeouts=Timeouts(reaction=1000)) as (_, server, url):
        server.open("ford", FORD)
        Client(f"{url}/footfall", server.token("ford", "ann")).play(WALK, FLEE)
    with mounted(tmp_path / "games.db", timeouts=Timeouts(reaction=0.1)) as (store, _, _):
        eventually(lambda: store.head("ford") == 3)
        assert Encounter.load(store, "ford").state.creatures["ilsa"].at == (0, 1, 0)
        assert audit(store, "ford").verdict == "sound"
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("footfall-task")]


def test_a_game_found_before_its_rulebook_is_given_can_be_played_once_it_is():
    class Homebrew(type(FORD.book)):
        name = "homebrew"

    scenario = replace(FORD, rules=Homebrew())
    Encounter.start(scenario, store := MemoryStore(), "ford")
    with Server(store, secret=SECRET, timeouts=TIMEOUTS) as server:
        early = server.open("ford")
        assert server.open("ford", scenario).sync.submit(Note("x")).version == 1
        assert early is not server.open("ford")
