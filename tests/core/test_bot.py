import runpy
from pathlib import Path

from footfall.core import Encounter, MemoryStore, audit

BOT = str(Path(__file__).parents[2] / "docs" / "bot.py")


def test_the_example_bot_runs_as_a_program(capsys):
    runpy.run_path(BOT, run_name="__main__")
    first, *_, last = capsys.readouterr().out.splitlines()
    assert first.startswith("Round 1: hare runs to")
    assert last == "The hare is caught."


def test_the_bots_looking_ahead_leaves_no_trace_in_the_log():
    bot, store = runpy.run_path(BOT), MemoryStore()
    game = Encounter.start(bot["WARREN"], store)
    bot["play"](game)
    assert bot["is_caught"](game)
    assert all(commit.restores is None for commit in game.commits())
    assert audit(store)
