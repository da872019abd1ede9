"""Who sent a command, where several people share the host's rights."""

import json

import pytest
from server.serving import NOTE, WALK, Client, fetch, hear, serving

from footfall.adapters.server import HOST, host_named
from footfall.adapters.stores import open_store
from footfall.core import BadInput

MARIA, MARCO = host_named("María"), host_named("marco")


def senders(table):
    return [each["command"].get("sender") for each in table.client(HOST).play({"ask": "commits"})["commits"]]


@pytest.mark.parametrize("name", [None, "games.db"])
def test_a_token_or_the_hook_names_the_sender(tmp_path, name):
    with (
        open_store(name and tmp_path / name) as store,
        serving(store, authenticate=lambda *_: MARCO) as table,
    ):
        maria = table.client(MARIA)
        assert maria.get("seat")[1] == {"role": "host", "seat": None, "name": "María"}
        maria.play(NOTE | {"id": "a"}, WALK | {"by": "ann"})
        assert Client(table.url).play(NOTE, NOTE | {"id": "a"})["version"] == 1
        table.client(HOST).play(NOTE)
        with maria.stream("since=4") as stream:
            stream.send(json.dumps(NOTE))
            hear(stream, 2)
        assert senders(table) == ["María", "María", "marco", None, "María"]
        assert "Mar" not in str(table.client("ann").play({"ask": "commits"}))


@pytest.mark.parametrize("who", [MARIA, HOST, "ann"])
def test_nobody_claims_another_name(table, who):
    claim = NOTE | {"sender": "marco"}
    for request in claim, claim | {"by": "ann"}, {"do": "batch", "commands": [claim]}:
        assert not table.client(who).post(request)[1]["ok"]
    assert senders(table) == []


def test_no_route_gives_a_host_anothers_token(table):
    token, url = table.server.token, table.url
    assert table.client(MARIA).get("tokens")[1]["host"] == token("ford", MARIA)
    assert fetch(f"{url}/encounters", token=token(None, MARIA))[1]["encounters"][0]["host"] == token(
        "ford", MARIA
    )

    def revoke(by, name):
        return fetch(f"{url}/revocations/ford", {"role": "host", "name": name}, token("ford", by))

    maria, marco = table.client(MARIA), table.client(MARCO)
    assert revoke(MARIA, "marco")[0] == revoke(MARIA, None)[0] == 403
    assert revoke(HOST, "marco") == (200, {"token": None})
    assert (maria.post(NOTE)[0], marco.post(NOTE)[0]) == (200, 401)
    assert revoke(MARIA, "María")[1] == {"token": token("ford", MARIA)} and maria.post(NOTE)[0] == 401
    assert senders(table) == [None, "María", "María"]


def test_whoever_creates_a_game_may_name_its_hosts(table):
    scenario = {"map": {"size": [2, 2]}, "creatures": [{"id": "ada", "at": [0, 0], "speeds": {"walk": 6}}]}
    new, token = {"id": "new", "scenario": scenario, "hosts": ["marco"]}, table.server.token
    assert fetch(f"{table.url}/encounters", new, token(None, MARIA))[0] == 403
    assert fetch(f"{table.url}/encounters", new, token(None, HOST))[1]["hosts"] == {
        "marco": token("new", MARCO)
    }


@pytest.mark.parametrize("name", ["", "x" * 999])
def test_a_name_is_one_that_a_log_can_hold(name):
    with pytest.raises(BadInput):
        host_named(name)
