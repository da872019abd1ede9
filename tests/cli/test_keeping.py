"""Backups, archiving and deleting; and when and by whom each commit was made."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import _NamedTextIOWrapper

from footfall.adapters.stores import open_store
from footfall.core import Encounter, Note


@pytest.fixture
def games(cli, ford):
    for id in "ab":
        cli("run", ford, "--log", "games.db", "--id", id, "--json")
    return "games.db"


def versions(cli_json, store):
    return {each["id"]: each["version"] for each in cli_json("list", store)["encounters"]}


def test_copying_again_updates_every_game_but_one_that_has_diverged(cli, cli_json, games):
    cli("copy", games, "backup.db")
    cli("undo", games, "--id", "b")
    assert cli("copy", games, "backup.db").stdout.splitlines() == [
        "a is up to date in backup.db.",
        "Copied b (1 new commit) to backup.db.",
    ]
    for store, id, count in (games, "a", 2), ("backup.db", "a", 1), (games, "b", 1):
        cli("undo", store, count, "--id", id)
    told = cli("copy", games, "backup.db", code=1).stderr
    assert "'a', and they differ from version 23 on" in told and "1 of 2 games" in told
    assert versions(cli_json, "backup.db") == {"a": 23, "b": 24}


def test_an_archived_game_is_listed_audited_replayed_and_copied_but_not_played(cli, cli_json, games):
    assert "Name one" in cli("archive", games, code=1).stderr
    cli("archive", games, "--id", "a")
    cli("copy", games, "backup.db")
    assert "[archived]" in cli("list", "backup.db").stdout
    assert len(cli_json("audit", games)["audits"]) == 2
    assert cli_json("replay", games, "--id", "a")["version"] == 22
    assert "archived" in cli("undo", games, "--id", "a", code=1).stderr
    assert cli_json("unarchive", games) == {"ok": True, "unarchived": "a"}
    cli("undo", games, "--id", "a")


def test_deleting_takes_an_exact_id_and_a_yes(cli, cli_json, games, log, folder):
    cli("delete", log, "--yes", code=2)
    assert "--yes" in cli("delete", games, "--id", "a", code=2, input="y\n").stderr
    cli("delete", games, "--id", "A", "--yes", code=1)
    cli("delete", "gmes.db", "--id", "a", "--yes", code=1)
    assert versions(cli_json, games) == {"a": 22, "b": 22}
    assert cli("delete", games, "--id", "a", "--yes").stdout == "Deleted a (22 commits) from games.db.\n"
    cli("delete", log, "--id", "ford", "--yes")
    assert versions(cli_json, games) == {"b": 22} and [path.name for path in folder.iterdir()] == [games]


@pytest.mark.parametrize(("answer", "left"), [("", ["a", "b"]), ("y", ["b"])])
def test_at_a_terminal_it_asks(cli, cli_json, games, monkeypatch, answer, left):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")
    asked = cli("delete", games, "--id", "a", input=f"{answer}\n", code=0 if answer else 1).stderr
    assert "Delete a (22 commits) from games.db for good?" in asked
    assert list(versions(cli_json, games)) == left


def test_each_command_that_plays_records_its_sender(cli, cli_json, ford, monkeypatch):
    cli("run", ford, "--log", "ford.jsonl", "--sender", "maria")
    notes = [{"do": "note", "text": "Hi"}, {"do": "note", "text": "Hi", "sender": "lee"}, {"ask": "state"}]
    cli("pipe", "--log", "ford.jsonl", "--sender", "marco", input="\n".join(map(json.dumps, notes)))
    monkeypatch.setenv("FOOTFALL_SENDER", "kim")
    cli("undo", "ford.jsonl")
    cli("undo", "ford.jsonl", "--sender", "x" * 999, code=2)
    senders = [commit["command"]["sender"] for commit in cli_json("replay", "ford.jsonl")["commits"]]
    assert senders == [*["maria"] * 22, "marco", "lee", "kim"]


def test_replay_says_when_and_who_and_audit_notes_time_running_back(cli, cli_json, log):
    noon = datetime(2100, 1, 2, 12, tzinfo=UTC)
    with open_store(log) as store:
        store.clock = iter([noon, noon, noon - timedelta(seconds=90)]).__next__
        for text, by, sender in ("One", None, "maria"), ("Two", None, "maria"), ("Three", "ann", "marco"):
            Encounter.load(store).submit(Note(text, by=by, sender=sender))
    lines = [line.strip() for line in cli("replay", log, "--from", 23).stdout.splitlines()]
    assert [line[:2] if line[:2] != "21" else line for line in lines[3:8]] == [
        "2100-01-02 12:00:00 UTC · sent by maria",
        "23",
        "24",
        "2100-01-02 11:58:30 UTC · sent by marco for ann",
        "25",
    ]
    told = cli("replay", log, "--as", "ann").stdout
    assert "2100-01-02 12:00:00 UTC" in told and "maria" not in told
    assert "commit 25: time runs back 90.000 seconds, to 2100-01-02 11:58:30 UTC" in cli("audit", log).stdout
    assert cli_json("audit", log)["audits"][0]["backdated"][0]["version"] == 25


def test_pipe_answers_that_its_game_is_archived(cli, log):
    cli("archive", log)
    answers = cli("pipe", "--log", log, input='{"do": "undo"}\n{"ask": "state"}').stdout.splitlines()
    assert ["is archived" in json.loads(answer)["message"] for answer in answers] == [True, True]
