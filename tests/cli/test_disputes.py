"""`replay` and `ask`: settling what happened."""

import json

import pytest


def versions(replay):
    return [commit["version"] for commit in replay["commits"]]


def test_the_telling_has_the_arithmetic_the_rule_and_the_missing_attack(cli, log):
    out = cli("replay", log).stdout
    assert "    4  Ilsa flies 3 m up: 6 m, gaining altitude is difficult." in out
    assert "Orc gets no Counterattack as Bran leaves (7, 2): Orc has no reaction left." in out
    assert out.count("Rule: Walk grants 1 × speed.") == 1
    assert cli("replay", log, "--rules", "always").stdout.count("Rule: Walk grants") == 3
    assert "Rule:" not in cli("replay", log, "--rules", "never").stdout
    assert cli("replay", log, "--boards").stdout.count("thin wall") == 6


@pytest.mark.parametrize(
    ("arguments", "told", "end"),
    [
        ("--from 3 --to 5", [3, 4, 5], 5),
        ("--to 0", [], 0),
        ("--round 2", [17, 18, 19, 20, 21, 22], 22),
        ("--round 1 --who Orc", [8, 9, 11, 12, 13], 16),
        ("--round 1-2 --who ogre --who orc --from 13", [13, 14, 15, 16, 20], 22),
    ],
)
def test_a_replay_narrows(cli_json, log, arguments, told, end):
    replay = cli_json("replay", log, *arguments.split())
    assert (versions(replay), replay["state"]["version"]) == (told, end)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--to 23", "ends at 22"),
        ("--from 9 --to 5", "no commit 9"),
        ("--round 7", "ends in round 2"),
        ("--who ork", "Did you mean 'orc'"),
        ("--id fjord", "Did you mean 'ford'"),
    ],
)
def test_a_replay_of_nothing_says_why(cli, log, arguments, cause):
    assert cause in cli("replay", log, *arguments.split(), code=1).stderr


def test_commits_that_no_longer_stand_are_marked(cli, cli_json, log):
    requests = '{"do": "note", "text": "hm"}', *['{"do": "undo"}'] * 3, '{"do": "redo"}'
    cli("pipe", "--log", log, input="\n".join(requests))
    assert [commit["version"] for commit in cli_json("replay", log)["commits"] if commit["undone"]] == [
        21,
        22,
    ]
    assert "[undone] Bran teleports" in cli("replay", log).stdout


def test_a_damaged_log_names_its_line_and_replays_up_to_it(cli, cli_json, log, folder):
    (folder / log).write_bytes((folder / log).read_bytes().replace(b'"amount":3', b'"amount":2'))
    assert "line 10" in cli("replay", log, code=1).stderr
    assert cli_json("replay", log, "--to", 8)["state"]["phase"] == "reaction"


def test_a_seat_is_shown_no_secret(cli, write_scenario):
    scenario = write_scenario(
        {"id": "ada", "at": [0, 0], "controller": "ann"},
        {"id": "lurker", "at": [1, 1], "side": "foes", "hidden": True},
        script=[
            {"do": "act", "who": "ada", "action": "walk"},
            {"do": "move", "who": "ada", "path": [[1, 0]]},
            {"do": "end_turn", "who": "ada"},
            {"do": "act", "who": "lurker", "action": "walk"},
        ],
    )
    cli("run", scenario, "--log", "game.jsonl")
    assert "Lurker gets no Counterattack" in cli("replay", "game.jsonl").stdout
    for call in ("replay game.jsonl", "replay game.jsonl --json", "ask game.jsonl state"):
        out = cli(*call.split(), "--as", "ann").output.lower()
        assert "ada" in out and "lurker" not in out and "hash" not in out
    assert "controls no creature" in cli("replay", "game.jsonl", "--as", "Ann").stderr


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            "--at 7 route Bran 8,2",
            "Yes: Bran's cheapest way from (2, 2) to (8, 2) costs 7 m, with 12 m in hand.",
        ),
        ("--at 7 route bran 8,2", "It provokes Orc on leaving (6, 3)"),
        ("--at 7 route bran 8,1 safe", "It provokes nobody."),
        ("--at 1 route ilsa 9,3", "No: Ilsa's cheapest way from (1, 4) to (9, 3) costs 9 m, with only 6 m"),
        ("--at 0 route ilsa 3,4", "costs 2 m. Ilsa has no move open"),
        ("--at 0 route bran 8,2", "Enough on its own: Run.\nNot enough on its own: Step, Walk and Climb."),
        ("--at 0 reachable ilsa", "can go nowhere just now"),
        ("--at 0 reachable ilsa step", "Ilsa can end the move in 7 squares, for up to 1 m."),
        ("--at 9 relation orc bran", "Orc has 0 reactions left."),
        ("--at 8 threatened bran", "threatened by Orc"),
        ("--at 1 preview move ilsa path=2,4/fly/2,4,1", "gaining altitude"),
        ("--at 8 state", "The game waits for Orc."),
        ("--at 8 legal orc", '"do":"react"'),
        ("--at 0 can_undo", "Undo is not allowed"),
        ("rates ilsa", "minute  60"),
        ("commits since=21", '"type":"teleported"'),
    ],
)
def test_questions_get_answers_for_people(cli, log, question, answer):
    assert answer in cli("ask", log, *question.split()).stdout


def test_a_question_gets_the_answer_that_pipe_would_give(cli, cli_json, log):
    question = json.dumps({"ask": "route", "who": "bran", "to": [10, 0], "safe": True})
    piped = json.loads(cli("pipe", "--log", log, input=question).stdout)
    assert piped["ok"]
    assert (
        cli_json("ask", log, question) == cli_json("ask", log, "route", "bran", "to=(10, 0)", "safe") == piped
    )


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("rout ilsa", "Did you mean 'route'"),
        ("route ilsa", "missing required field to"),
        ("rates ilsa twice", "one word too many"),
        ("route ilsa 1,1 save=true", "Did you mean 'safe'"),
        ('{"do":"undo"}', "That is a command"),
        ("--at 7 preview move bran path=5,5", "Rule: Each step goes to a neighbouring square."),
    ],
)
def test_a_wrong_question_says_why(cli, log, question, cause):
    assert cause in cli("ask", log, *question.split(), code=1).stderr


def test_a_seats_replay_marks_a_binding_note_as_undone(cli, cli_json, write_scenario):
    scenario = write_scenario({"id": "ada", "at": [0, 0], "controller": "ann"})
    requests = '{"do": "note", "binding": true}\n{"do": "note"}\n{"do": "undo"}'
    cli("pipe", scenario, "--log", "game.jsonl", input=requests)
    told = cli_json("replay", "game.jsonl", "--as", "ann")["commits"]
    assert [commit["undone"] for commit in told] == [True, False, False]


def test_ask_previews_a_partys_journey(cli):
    cli("demo", "norova", "--log", "trek.jsonl")
    out = cli("ask", "trek.jsonl", "preview", "travel", "tavi,oren", "world", "3", "activity=run").stdout
    assert "It covers 27 mi in 3 hours, if the dice are average." in out
    assert "Oren: endurance -30" in out
    assert "leap to (6, 0)" in cli("ask", "trek.jsonl", "--at", 2, "route", "tavi", "7,1", "jumping").stdout


def test_ask_state_prints_pools_and_modifiers(cli):
    cli("demo", "eternus", "--log", "archive.jsonl")
    assert "movement 0, reactions 1  ac +5, stealth +5" in cli("ask", "archive.jsonl", "state").stdout
