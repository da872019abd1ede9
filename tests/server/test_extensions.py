import asyncio
import json
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator
from server.combat import Combat, Duel
from server.serving import FORD, SECRET, Client, Table, fetch, hear, running, serving

from footfall.adapters.aio import AsyncEncounter
from footfall.adapters.server import HOST, Server
from footfall.adapters.server.schema import json_schema
from footfall.adapters.stores import open_store
from footfall.core import BadInput, Encounter, MemoryStore, audit

ATTACK = {"do": "attack", "who": "ilsa", "target": "orc"}
FIGHT = replace(FORD, extensions=[Combat])


@pytest.mark.parametrize("name", [None, "games.db"])
def test_its_commands_are_taken_over_http_and_streams_and_after_a_restart(tmp_path, name):
    with open_store(name and tmp_path / name) as store:
        with serving(store) as table:
            table.server.open("fight", FIGHT)
            ann = table.client("ann", "fight")
            with ann.stream() as stream:
                ann.play(ATTACK)
                stream.send(json.dumps({"do": "batch", "commands": [ATTACK]}))
                assert [message.get("ok") for message in hear(stream, 3)].count(True) == 1
            assert ann.post(ATTACK | {"target": "ilsa"})[1]["code"] == "vetoed"
            assert table.client("ann").post(ATTACK)[1]["code"] == "invalid", "that game has no extension"
        with Server(store, secret=SECRET, extensions=[Combat]) as server, running(server) as url:
            ann = Table(server, url).client("ann", "fight")
            assert ann.play(ATTACK) and ann.state["creatures"]["orc"]["damage"] == 6
        assert audit(store, "fight", extensions=[Combat])


def test_a_new_game_has_the_extensions_that_it_names():
    creatures = [{"id": id, "at": [x, 0]} for x, id in enumerate(["ilsa", "orc"])]
    with serving(extensions=[Combat]) as table:

        def create(**more):
            scenario = {"map": {"size": [4, 4]}, "creatures": creatures, **more}
            return fetch(f"{table.url}/encounters", {"scenario": scenario}, table.server.token(None, HOST))

        for more, accepted in [({"extensions": ["combat"]}, True), ({}, False)]:
            made = create(**more)[1]
            assert Client(table.url, made["host"], made["id"]).post(ATTACK)[1]["ok"] is accepted
        status, answer = create(extensions=["os:system"])
        assert status == 400 and "combat" in answer["message"]


def test_the_schemas_describe_the_commands_of_every_extension_and_keep_their_own_names():
    with serving(extensions=[Combat, Duel]) as table:
        schema = fetch(f"{table.url}/schema.json")[1]
        assert "Attack" in fetch(f"{table.url}/openapi.json")[1]["components"]["schemas"]
    fits = Draft202012Validator(schema).is_valid
    for request in (ATTACK, {"do": "attack", "who": "ilsa", "feint": True}, {"do": "advance", "who": "ilsa"}):
        assert fits(request) and fits({"do": "batch", "commands": [request]})
        assert fits({"ask": "preview", "command": request})
        assert not Draft202012Validator(json_schema()).is_valid(request)
    assert not fits(ATTACK | {"target": 3})
    definitions = schema["$defs"]
    assert definitions["Attack"]["x-phases"] == definitions["Act"]["x-phases"]
    assert definitions["Move"]["properties"]["do"] == {"enum": ["move"]}


def test_an_async_encounter_is_loaded_with_them():
    async def main():
        game = await AsyncEncounter.load(store, extensions=[Combat])
        assert json.loads(await game.seat("ann").handle(json.dumps(ATTACK)))["ok"]
        return await anext(game.follow())

    Encounter.start(FIGHT, store := MemoryStore())
    assert asyncio.run(main()).command.name == "attack"


def test_a_mistaken_extension_is_found_as_the_server_is_made():
    with pytest.raises(BadInput, match="Give the class itself"):
        Server(secret=SECRET, extensions=[Combat()])
