"""Users' text stays text, on any terminal."""

import json
import os
import sys
from types import SimpleNamespace

import click
import pytest

from footfall.adapters.cli import main

NASTY = "[bold]\x1b[2J\x07\u202e\n:smile:"
SPELLED = r"[bold]\x1b[2J\x07\u202e\n:smile:"


@pytest.fixture
def nasty(write_scenario):
    return write_scenario(
        {"id": NASTY, "side": NASTY, "at": [0, 0]},
        {"id": "龍王", "at": [2, 0]},
        title=NASTY,
        script=[
            {"do": "act", "who": NASTY, "action": "other", "seconds": 1, "label": NASTY},
            {"do": "note", "text": NASTY, "data": {NASTY: NASTY}},
        ],
    )


def is_plain(output):
    return all(character.isprintable() or character == "\n" for character in output)


def test_names_and_labels_are_spelled_out(cli, nasty):
    cli("run", nasty, "--log", "game.db")
    for call in (["replay"], ["list"], ["ask", "relation", NASTY, "龍王"], ["ask", "state"]):
        out = cli(call[0], "game.db", *call[1:]).output
        assert is_plain(out) and SPELLED in out


def test_errors_spell_out_what_they_quote(cli, log):
    for call, code in [(["run", NASTY], 1), (["audit", NASTY], 2), (["list", log, NASTY], 2), ([NASTY], 2)]:
        error = cli(*call, code=code).stderr
        assert is_plain(error) and r"\x1b[2J" in error


def test_json_keeps_text_exact(cli_json, nasty):
    assert cli_json("run", nasty)["state"]["turn"] == NASTY


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a file's name be any bytes.")
def test_a_file_name_that_is_not_text(cli, cli_json, log, folder):
    (folder / log).rename(name := os.fsdecode(b"\xff\x1b.jsonl"))
    assert r"\udcff\x1b.jsonl (ford): sound" in cli("audit", name).stdout
    assert cli_json("audit", name)["audits"][0]["log"] == name
    assert cli_json("demo", "--log", "y" + name)["ok"]
    assert not cli_json("replay", "x" + name, code=1)["ok"]


def test_a_password_is_never_shown(cli):
    result = cli("audit", "mysql://ann:hunter2@127.0.0.1/games", code=2)
    assert "mysql://" in result.output and "hunter2" not in result.output


def test_a_terminal_without_unicode(spawn, nasty):
    demo, run = (spawn(*call, env={"PYTHONIOENCODING": "ascii"}) for call in (["demo"], ["run", nasty]))
    out, _ = demo.communicate()
    assert demo.returncode == 0 and rb"\u2" not in out and rb"\x" not in out
    assert b"to fly - 3 spent" in out and b"######" in out
    assert rb"\u9f8d\u738b" in run.communicate()[0] and run.returncode == 0


def test_a_closed_pipe_ends_quietly(spawn, log, ford):
    processes = [spawn(*call) for call in (["replay", log], ["audit", log], ["pipe", ford])]
    for process in processes:
        process.stdout.close()
    for process in processes:
        assert process.communicate(json.dumps({"ask": "state"}).encode())[1] == b""


def test_a_real_terminal_gets_colour_and_wrapped_lines(spawn, log):
    pty = pytest.importorskip("pty")
    ours, its = pty.openpty()
    process = spawn("replay", log, "--round", 1, stdout=its, env={"TERM": "xterm", "COLUMNS": "60"})
    os.close(its)
    seen = b""
    with os.fdopen(ours, "rb", buffering=0) as screen:
        while b"Version 16" not in seen:
            seen += screen.read(4096)
        assert process.wait() == 0
    assert b"\x1b[1mRound 1" in seen
    assert max(map(len, click.unstyle(seen.decode()).splitlines())) <= 60


def test_arguments_are_not_expanded_on_windows(monkeypatch, capsys):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(name="nt", environ=os.environ))
    monkeypatch.setattr(sys, "argv", ["footfall", "list", "pa$HOME.db"])
    with pytest.raises(SystemExit):
        main()
    assert "pa$HOME.db" in capsys.readouterr().err
