import json

import pytest
from postgres import postgres_url, sql  # noqa: F401

from footfall.events import limits

WALK = b'{"do": "act", "who": "ilsa", "action": "walk"}\n'
STATE = b'{"ask": "state"}\n'


def answers(result):
    return [json.loads(line) for line in result.stdout_bytes.splitlines()]


def send(process, request):
    process.stdin.write(request)
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def test_a_live_game_answers_at_once_can_be_read_and_survives_a_kill(spawn, ford, cli, cli_json):
    game = spawn("pipe", ford, "--log", "live.jsonl")
    assert send(game, WALK)["version"] == 1
    assert cli_json("replay", "live.jsonl")["state"]["left"] == 6
    assert cli_json("audit", "live.jsonl")["ok"]
    assert "Another writer" in cli("undo", "live.jsonl", code=1).stderr
    game.kill()
    game.wait()
    assert answers(cli("pipe", "--log", "live.jsonl", input=STATE))[0]["state"]["left"] == 6


def test_it_sees_what_another_process_writes_to_its_database(spawn, ford, cli):
    game = spawn("pipe", ford, "--log", "games.db")
    send(game, WALK)
    cli("undo", "games.db")
    assert send(game, STATE)["state"]["version"] == 2


def test_it_starts_without_slow_imports(spawn, ford):
    game = spawn("pipe", ford, "--log", "game.jsonl", env={"PYTHONPROFILEIMPORTTIME": "1"})
    _, profile = game.communicate(WALK)
    imported = {line.rpartition("|")[2].strip() for line in profile.decode().splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "structlog", "sqlite3", "importlib.metadata", "multiprocessing"}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"walk!", "invalid"),
        (b"[]", "invalid"),
        (b'{"do": "act", "who": "\xff\xfe", "action": "walk"}', "invalid"),
        (b'{"do": "act", "who": "\\ud800", "action": "walk"}', "invalid"),
        (b"\x00", "invalid"),
        (b"[" * 100_000, "limit"),
        (b"x" * (limits.REQUEST_BYTES + 1), "limit"),
        (b"x" * (limits.REQUEST_BYTES + 2), "limit"),
        (b" " * (3 * limits.REQUEST_BYTES) + WALK.strip(), "limit"),
        (b'{"do": "end_turn", "who": "orc"}', "not_your_turn"),
    ],
    ids=range(10),
)
def test_a_bad_line_gets_one_refusal_and_play_goes_on(cli, ford, line, code):
    refusal, accepted = answers(cli("pipe", ford, input=line + b"\n" + WALK))
    assert (refusal["ok"], refusal["code"], accepted["version"]) == (False, code, 1)


def test_lines_as_windows_saves_them_give_the_same_answers(cli, ford):
    saved = b"\xef\xbb\xbf" + WALK.replace(b"\n", b"\r\n") + b"\r\n  \r\n" + STATE.strip()
    assert cli("pipe", ford, input=saved).stdout == cli("pipe", ford, input=WALK + STATE).stdout


@pytest.mark.parametrize("store", ["game.jsonl", "games.db"])
def test_the_same_scenario_carries_on_and_another_is_refused(cli, write_scenario, folder, store):
    scenario = write_scenario({"id": "ilsa", "at": [0, 0]})
    cli("pipe", scenario, "--log", store, input=WALK)
    assert answers(cli("pipe", scenario, "--log", store, input=STATE))[0]["state"]["version"] == 1
    stored = (folder / store).read_bytes()
    other = write_scenario({"id": "ilsa", "at": [1, 0]}, name="other.json", seed=1)
    assert "differ in creatures, seed" in cli("pipe", other, "--log", store, input=WALK, code=1).stderr
    assert (folder / store).read_bytes() == stored


def test_an_id_picks_among_a_stores_games(cli, ford):
    cli("pipe", ford, "--log", "games.db", "--id", "one", input=WALK)
    cli("pipe", ford, "--log", "games.db", "--id", "two")
    assert "one, two" in cli("pipe", "--log", "games.db", code=1).stderr
    assert answers(cli("pipe", "--log", "games.db", "--id", "one", input=STATE))[0]["state"]["version"] == 1


def test_a_wrong_call_leaves_no_file(cli, folder):
    cli("pipe", code=2)
    assert "no log" in cli("pipe", "--log", "missing.jsonl", code=1).stderr
    assert "missing.toml" in cli("pipe", "missing.toml", "--log", "new.db", code=1).stderr
    assert not list(folder.iterdir())


def test_verbose_logs_to_stderr_alone(spawn, ford):
    out, err = spawn("--verbose", "pipe", ford).communicate(WALK + WALK)
    lines = [json.loads(line) for line in err.splitlines()]
    assert [json.loads(line)["ok"] for line in out.splitlines()] == [True, False]
    assert [(line["event"], line["encounter"], line["version"], line["command"]) for line in lines] == [
        ("committed", "unbound", 1, "act"),
        ("refused", "unbound", 1, "act"),
    ]


def test_it_outlives_its_database_connection(spawn, ford, postgres_url):  # noqa: F811
    game = spawn("pipe", ford, "--log", postgres_url)
    send(game, WALK)
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    sql(postgres_url, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
    assert send(game, STATE).get("code") in (None, "unavailable")
    assert send(game, STATE)["state"]["version"] == 1


def test_a_scene_takes_a_map_as_a_scenario_writes_it(cli, ford):
    map = {"rows": "\n  ...\n  ...\n", "paint": [{"at": [1, 0], "wall": True}]}
    scene = {"do": "scene", "map": map, "creatures": {"ilsa": [0, 0]}}
    lines = {"do": "batch", "commands": [scene]}, {"ask": "board"}, scene | {"map": {"file": "ford.toml"}}
    changed, board, refusal = answers(cli("pipe", ford, input="\n".join(json.dumps(line) for line in lines)))
    assert changed["ok"] and board["board"]["rows"] == [".#.", "..."]
    assert refusal["code"] == "invalid" and "itself a file" in refusal["message"]
