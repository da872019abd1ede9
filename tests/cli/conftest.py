import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from footfall.adapters.cli import main
from footfall.adapters.demos import demo_path

FOOTFALL = sys.executable, "-m", "footfall.adapters.cli"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def cli():
    """Runs a command in this process, and checks its exit code."""

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda *arguments, **more: json.loads(cli(*arguments, "--json", **more).stdout)


@pytest.fixture
def spawn():
    """Starts a command in a process of its own."""
    started = []

    def start(*arguments, env=None, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        command = [*FOOTFALL, *map(str, arguments)]
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def ford():
    return demo_path("unbound")


@pytest.fixture
def log(cli, ford):
    """The demo's 22 commits, with the id "ford"."""
    cli("run", ford, "--log", "ford.jsonl", "--id", "ford", "--json")
    return "ford.jsonl"


@pytest.fixture
def write_scenario(folder):
    def write(*creatures, name="game.json", **keys):
        sheets = [{"speeds": {"walk": 6}, **creature} for creature in creatures]
        (folder / name).write_text(json.dumps({"map": {"size": [8, 4]}, "creatures": sheets, **keys}))
        return name

    return write
