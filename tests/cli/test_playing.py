"""`demo`, `run`, `undo`, `list` and `copy`."""

import json

import pytest
from postgres import postgres_url  # noqa: F401

from footfall.adapters.cli import COMMANDS
from footfall.core.rulebooks.catalogue import BUILT_IN

WALK = {"do": "act", "who": "ilsa", "action": "walk"}
STEP = {"do": "move", "who": "ilsa", "path": [[2, 4]]}


def test_help_lists_every_command(cli):
    listed = cli("--help").stdout.partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)


@pytest.mark.parametrize("book", [book.name for book in BUILT_IN])
def test_each_demo_plays_reopens_audits_and_undoes(cli, book, folder):
    out = cli("demo", book).stdout
    assert all(words in out for words in ("gives the same game", ": sound", "Undo: ", "Redo: "))
    assert not list(folder.iterdir())


def test_the_demo_shows_what_it_promises_and_can_be_kept(cli_json):
    demo = cli_json("demo", "--log", "demo.db")
    events = {event["type"] for commit in demo["commits"] for event in commit["events"]}
    assert events >= {"mode_switched", "upkeep_paid", "reaction_offered", "collided", "teleported", "undone"}
    assert cli_json("replay", "demo.db")["state"] == demo["state"]


def test_a_wrong_book_is_named(cli):
    assert "Did you mean 'unbound'" in cli("demo", "unbond", code=1).stderr


def test_a_refusal_ends_a_run_with_its_place_and_rule(cli, cli_json, ford, folder):
    far = {"do": "move", "who": "ilsa", "to": [9, 3]}
    (folder / "turn.jsonl").write_text("\n".join(map(json.dumps, (WALK, far, STEP))))
    error = cli("run", ford, "turn.jsonl", "--log", "game.jsonl", code=1).stderr
    assert "Refused (too_far): turn.jsonl: line 2:" in error
    assert "Rule: A creature covers no more distance" in error
    assert cli_json("replay", "game.jsonl")["version"] == 1
    refusal = cli_json("run", ford, "turn.jsonl", code=1)
    assert (refusal["ok"], refusal["code"], refusal["left"], refusal["version"]) == (False, "too_far", 6, 1)


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff{json.dumps(WALK)}\r\n\r\n  {json.dumps(STEP)}  \r\n",
        json.dumps([WALK, STEP], indent=2),
        f"{json.dumps(WALK).upper().replace('ILSA', 'ilsa')}\n{json.dumps(STEP).replace('4]', '4.0]')}",
    ],
    ids=["windows", "array", "loose"],
)
def test_command_files_as_people_save_them(cli_json, ford, folder, saved):
    (folder / "turn.json").write_bytes(saved.encode())
    assert cli_json("run", ford, "turn.json")["state"]["creatures"]["ilsa"]["at"] == [2, 4, 0]


def test_a_script_may_ask_and_repeat_itself(cli_json, ford, folder):
    requests = WALK | {"id": "a"}, WALK | {"id": "a"}, {"ask": "route", "who": "ilsa", "to": [3, 4]}
    (folder / "turn.jsonl").write_text("\n".join(map(json.dumps, requests)))
    run = cli_json("run", ford, "turn.jsonl")
    assert (len(run["commits"]), run["answers"][0]["cost"]) == (1, 2)


def test_a_mistyped_command_file_starts_no_game(cli, ford, folder):
    (folder / "turn.jsonl").write_text(json.dumps(WALK) + '\n{"do": "mvoe"}')
    error = cli("run", ford, "turn.jsonl", "--log", "game.jsonl", code=1).stderr
    assert "turn.jsonl: line 2" in error and "Did you mean 'move'" in error
    assert not (folder / "game.jsonl").exists()


def test_a_bad_scenario_is_named_to_people_and_programs(cli, cli_json, write_scenario):
    scenario = write_scenario({"id": "ilsa", "at": [40, 0]})
    assert cli("run", scenario, code=1).stderr.startswith("Error: game.json: creatures[0] (ilsa)")
    assert cli_json("run", scenario, code=1)["message"].startswith("game.json: creatures[0]")


@pytest.mark.parametrize("id", ["ford", "other"])
def test_a_run_never_overwrites_a_log(cli, ford, log, folder, id):
    stored = (folder / log).read_bytes()
    assert "already holds 'ford'" in cli("run", ford, "--log", log, "--id", id, code=1).stderr
    assert (folder / log).read_bytes() == stored


def test_undo_and_redo_many(cli_json, log):
    def creatures(*arguments):
        return cli_json(*arguments)["state"]["creatures"]

    assert creatures("undo", log, 3) == creatures("replay", log, "--to", 19)
    assert creatures("undo", log, "--to", "turn") == creatures("replay", log, "--to", 16)
    assert creatures("undo", log, 4, "--redo") == creatures("replay", log, "--to", 22)
    assert cli_json("audit", log)["audits"][0]["version"] == 30


def test_undoing_too_many_changes_nothing(cli, cli_json, log):
    assert "Only 22 of the 23" in cli("undo", log, 23, code=1).stderr
    assert cli_json("undo", log, "--redo", code=1)["code"] == "nothing_to_redo"
    assert cli_json("replay", log)["version"] == 22


def test_a_game_goes_through_every_store_unchanged(cli, cli_json, log, folder, postgres_url):  # noqa: F811
    cli("copy", log, "games.db")
    cli("copy", "games.db", postgres_url)
    cli("copy", postgres_url, "back.jsonl")
    assert (folder / "back.jsonl").read_bytes() == (folder / log).read_bytes()
    assert cli_json("undo", postgres_url)["version"] == 23
    assert cli_json("audit", postgres_url)["audits"][0]["version"] == 23


def test_listing_and_choosing_what_to_copy(cli, cli_json, log, ford, folder):
    cli("copy", log, "games.db")
    cli("pipe", ford, "--log", "games.db", "--id", "fresh")
    listed = cli_json("list", "games.db")["encounters"]
    assert [(entry["id"], entry["version"]) for entry in listed] == [("ford", 22), ("fresh", 0)]
    assert "The Toll at Heron Ford" in cli("list", "games.db").stdout
    assert "--id" in cli("copy", "games.db", "one.jsonl", code=1).stderr
    assert cli_json("copy", "games.db", "two.db", "--id", "fresh")["copied"] == [
        {"id": "fresh", "version": 0}
    ]
    assert len(cli_json("list", "two.db")["encounters"]) == 1
    assert not (folder / "one.jsonl").exists()


def test_a_game_is_saved_at_a_version_as_a_new_game_in_the_same_database(cli, cli_json, log):
    cli("copy", log, "games.db")
    saved = cli_json("copy", "games.db", "games.db", "--as", "what-if", "--to", "9")
    assert saved["copied"] == [{"id": "what-if", "version": 9}]
    assert cli_json("ask", "games.db", "state", "--id", "what-if") == cli_json(
        "ask", log, "state", "--at", "9"
    )
    assert cli_json("audit", "games.db")["ok"]
    assert "already holds" in cli("copy", log, "games.db", "--as", "what-if", code=1).stderr
    assert "no version 99" in cli("copy", log, "new.db", "--as", "x", "--to", "99", code=1).stderr
    assert "--as" in cli("copy", log, "new.db", "--to", "9", code=2).stderr


def test_undo_goes_to_a_version(cli, cli_json, log):
    assert cli_json("ask", log, "can_undo", "5")["allowed"]
    assert cli_json("undo", log, "--to", "5")["commits"][0]["restores"] == 5
    cli("undo", log, "--to", "yesterday", code=2)


def test_a_replay_marks_what_an_amendment_replaced_and_an_amendment_that_was_undone(cli, cli_json, log):
    hurt = {"do": "damage", "who": "ilsa", "amount": 1}
    lines = (
        hurt,
        {"do": "amend", "version": 23, "command": hurt},
        {"do": "amend", "version": 23},
        {"do": "undo"},
    )
    cli("pipe", "--log", log, input="\n".join(map(json.dumps, lines)))
    commits = cli_json("replay", log, "--from", "23")["commits"]
    assert [commit["undone"] for commit in commits] == [True, False, True, False]


def test_a_script_explores_and_goes_on_to_a_map_in_a_file(cli, write_scenario, folder):
    (folder / "cellar.map").write_text("type octile\nheight 1\nwidth 3\nmap\n.@.\n")
    scene = {"do": "scene", "map": {"file": "cellar.map"}, "creatures": {"ada": [2, 0]}}
    told = cli(
        "run",
        write_scenario({"id": "ada", "at": [0, 0]}, script=[{"do": "explore"}, scene]),
        "--log",
        "game.jsonl",
    ).stdout
    assert "\nExploring\n" in told and "Version 2: exploring." in told
    assert '"rows":[".#."]' in cli("pipe", "--log", "game.jsonl", input='{"ask": "board"}').stdout


def test_a_turns_own_move_ends_without_remark_and_a_note_with_one_full_stop(cli, write_scenario):
    script = [{"do": "end_turn", "who": "ada"}, {"do": "note", "text": "Done."}, {"do": "explore"}]
    told = cli("run", write_scenario({"id": "ada", "at": [0, 0]}, rules="srd5", script=script)).stdout
    assert "1  Ada ends the turn." in told and 'Note: "Done."\n' in told and "3  The party explores." in told


def test_a_fraction_is_refused_in_plain_words(cli, ford):
    answer = cli("pipe", ford, input='{"do": "move", "who": "ilsa", "to": [1.5, 2]}').stdout
    assert "to[0]: Expected a whole number." in answer
