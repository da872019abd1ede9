import json

import pytest

from footfall.adapters import extensions
from footfall.adapters.auditing import audit_games, find_games

SOURCE = """
from footfall.core import Choice, Damage, Extension, Host, rule

class Attack(Choice, tag="attack"):
    target: str

class Combat(Extension):
    name = "combat"

    @rule
    def attack(self, host: Host, command: Attack) -> None:
        host.submit(Damage(command.target, host.roll("1d6", command.who)))
        host.say("Steel rings.")
"""
ADA, ORC = {"id": "ada", "at": [0, 0], "controller": "ann"}, {"id": "orc", "at": [1, 0], "side": "foes"}
ATTACK = {"do": "attack", "who": "ada", "target": "orc"}
GIVEN = "--extension", "combat.py"


@pytest.fixture(autouse=True)
def source(folder):
    (folder / "combat.py").write_text(SOURCE)


@pytest.mark.parametrize("named", [{}, {"extensions": ["combat"]}])
def test_a_game_is_played_and_audited_with_its_extension_and_told_without(cli, write_scenario, named):
    scenario, line = write_scenario(ADA, ORC, script=[ATTACK], **named), json.dumps(ATTACK | {"by": "ann"})
    assert "Steel rings." in cli("run", scenario, "--log", "game.jsonl", *GIVEN).stdout
    assert json.loads(cli("pipe", "--log", "game.jsonl", *GIVEN, input=line).stdout)["version"] == 2
    assert "accepted" in cli("ask", "game.jsonl", "preview", "attack", "ada", "orc", *GIVEN).stdout
    assert "attack" in cli("ask", "game.jsonl", "legal", *GIVEN).stdout
    assert cli("replay", "game.jsonl").stdout.count("Steel rings.") == 2
    assert "'combat' is not installed" in cli("undo", "game.jsonl", code=1).stderr
    assert "--extension for: combat" in cli("pipe", "--log", "game.jsonl", input=line).stderr
    assert "'combat' is not installed" in cli("audit", "game.jsonl", code=3).stdout
    cli("undo", "game.jsonl", "--to", "1", "--extension", "combat.py:Combat")
    cli("copy", "game.jsonl", "other.jsonl", "--as", "other", "--to", "2")
    assert "2 games: 2 sound." in cli("audit", ".", *GIVEN).stdout


def test_other_processes_import_an_extension_for_themselves(cli, write_scenario, monkeypatch):
    monkeypatch.setattr("footfall.adapters.auditing._BATCH", 1)
    for id in "one", "two":
        cli("run", write_scenario(ADA, ORC, script=[ATTACK]), "--log", "games.db", "--id", id, *GIVEN)
    findings = audit_games(find_games(["games.db"]), jobs=2, extensions=["combat.py"])
    assert [finding.verdict for finding in findings] == ["sound", "sound"]


def test_an_installed_extension_is_found_by_name(cli, write_scenario, folder, monkeypatch, request):
    (package := folder / "combat-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: combat\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[footfall.extensions]\ncombat = combat:Combat\n")
    monkeypatch.syspath_prepend(folder)
    extensions.installed_extensions.cache_clear()
    request.addfinalizer(extensions.installed_extensions.cache_clear)
    cli("run", write_scenario(ADA, ORC, script=[ATTACK], extensions=["combat"]), "--log", "game.jsonl")
    cli("undo", "game.jsonl")
    cli("audit", "game.jsonl")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "There is no extension 'combat.py'"),
        (("--extension", "absent.py"), "absent.py cannot be imported: FileNotFoundError"),
        (("--extension", "combat.py:Combt"), "Valid: Combat"),
        (("--extension", "json"), "json defines no subclass of Extension"),
    ],
)
def test_only_what_the_host_names_is_imported(cli, write_scenario, arguments, words):
    scenario = write_scenario(ADA, extensions=["combat.py"])
    assert words in " ".join(cli("run", scenario, *arguments, code=1).stderr.split())


def test_what_an_extension_prints_is_not_among_pipes_answers(cli, write_scenario, folder):
    (folder / "loud.py").write_text(SOURCE.replace("host.say", "print"))
    result = cli("pipe", write_scenario(ADA, ORC), "--extension", "loud.py", input=json.dumps(ATTACK))
    assert json.loads(result.stdout)["ok"] and "Steel rings." in result.stderr
