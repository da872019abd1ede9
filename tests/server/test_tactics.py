"""The manual's tactics game, played at random through a real server."""

import runpy
from contextlib import ExitStack
from pathlib import Path
from random import Random

import jsonpatch
import pytest
from server.serving import SECRET, Table, hear, running

from footfall.adapters.server import HOST, SPECTATOR, Server
from footfall.adapters.stores import open_store
from footfall.core import Encounter, Move, Put, SetData, StandingOrder, audit

TACTICS = str(Path(__file__).parents[2] / "docs" / "tactics.py")
GAME = runpy.run_path(TACTICS)
EXTENSIONS = [GAME["Tactics"]]
WATCHERS = HOST, "ann", "ben", SPECTATOR
STEPS = 60


class Mirror:
    """A client that knows no rules: it only applies patches."""

    def __init__(self):
        self.copy = {}

    def connect(self, client, stack):
        since = f"&since={self.copy['state']['version']}" if self.copy else ""
        self.client, self.stream = client, stack.enter_context(client.stream(f"patches=1{since}"))

    def check(self):
        truth = {"state": self.client.state, "board": self.client.play({"ask": "board"})["board"]}
        while not self.copy or self.copy["state"]["version"] < truth["state"]["version"]:
            self.copy = jsonpatch.apply_patch(self.copy, hear(self.stream)["patch"])
        assert self.copy == truth


def a_players_command(client, state, chance):
    """A deed if there is one; or else mostly a step toward the others."""
    legal = [command for command in client.play({"ask": "legal"})["commands"] if "who" in command]
    deeds = [c for c in legal if c["do"] in ("attack", "haste", "web", "grapple", "react")]
    melee = [c for c in deeds if c["do"] in ("attack", "grapple")]
    if deeds and chance.random() < (0.9 if melee or state["awaiting"] else 0.25):
        return chance.choice(melee or deeds)
    me = state["creatures"][state["turn"]]
    foes = [other["at"] for other in state["creatures"].values() if other["side"] != me["side"]]
    squares = [square[:3] for square in client.play({"ask": "reachable", "who": me["id"]})["squares"]]
    if not (foes and squares) or chance.random() < 0.2:
        return {"do": "end_turn", "who": me["id"]}
    nearest = min(squares, key=lambda at: min(abs(at[0] - x) + abs(at[1] - y) + at[2] for x, y, _ in foes))
    return {"do": "move", "who": me["id"], "to": nearest if chance.random() < 0.8 else chance.choice(squares)}


def a_correction(state, chance):
    earlier = chance.randint(max(1, state["version"] - 4), max(1, state["version"]))
    amendments = (
        {"do": "amend", "version": earlier},
        {"do": "amend", "version": earlier, "command": {"do": "roll", "dice": "d6"}},
    )
    return chance.choice([{"do": "undo"}, {"do": "redo"}, {"do": "undo", "to": earlier}, *amendments])


def play_a_sitting(store, id, mirrors, chance):
    """From the server's start to its end. Yields the type of each event."""
    with (
        Server(store, secret=SECRET, extensions=EXTENSIONS) as server,
        running(server) as url,
        ExitStack() as stack,
    ):
        clients = {who: Table(server, url).client(who, id) for who in WATCHERS}
        for who, mirror in mirrors.items():
            mirror.connect(clients[who], stack)
        for _ in range(STEPS):
            state = clients[HOST].state
            seat = state["creatures"][(state["awaiting"] or [state["turn"]])[0]]["controller"]
            if chance.random() < 0.15:
                _, answer = clients[HOST].post(a_correction(state, chance))
            else:
                _, answer = clients[seat].post(a_players_command(clients[seat], state, chance))
            assert answer.get("code") != "extension_failed", answer
            yield from (event["type"] for event in answer.get("events", ()))
            for mirror in mirrors.values():
                mirror.check()
            for creature in mirrors["ann"].copy["state"]["creatures"].values():
                assert ("hp" in creature["data"]) == (creature["controller"] == "ann")


@pytest.mark.parametrize("seed", range(2))
def test_patches_mirror_a_random_game_through_corrections_restarts_and_a_fork(tmp_path, seed):
    chance, mirrors, happened = Random(seed), {who: Mirror() for who in WATCHERS}, set()
    with open_store(tmp_path / "games.db") as store:
        Encounter.start(GAME["PIT"], store, "pit", seed=str(seed))
        for _ in range(2):
            happened.update(play_a_sitting(store, "pit", mirrors, chance))
        fork = Encounter.load(store, "pit", extensions=EXTENSIONS).fork("other dice")
        fork.submit(fork.default_command())
        fork.save_as(store, "what if", seed="yet other dice")
        happened.update(play_a_sitting(store, "what if", mirrors, chance))
        for id in "pit", "what if":
            assert (verdict := audit(store, id, extensions=EXTENSIONS)), verdict.problem
    assert happened >= {
        "undone",
        "amended",
        "data_set",
        "effect_began",
        "effect_ended",
        "attached",
        "creature_removed",
    }


def test_it_runs_as_a_program(capsys):
    runpy.run_path(TACTICS, run_name="__main__")
    story = capsys.readouterr().out
    assert all(words in story for words in ("hits", "web", "haste", "takes hold of", "dies.", "wins."))


def test_whoever_an_opportunity_attack_kills_walks_no_further():
    game = Encounter.start(runpy.run_path(TACTICS)["PIT"])
    for command in Put("orc", (0, 0)), SetData({"hp": 1}, "ilsa"), StandingOrder("orc", "take"):
        game.submit(command)
    events = game.submit(Move("ilsa", [(1, 2), (2, 2)], rolls=(20, 8))).events
    kinds = {event.__struct_config__.tag for event in events}
    assert "creature_removed" in kinds and "moved" not in kinds
