import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"


def test_the_manuals_commands_print_the_lines_that_it_shows(cli):
    sessions = "".join(re.findall(r"```console\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    examples = sessions.split("$ footfall ")[1:]
    assert examples
    for example in examples:
        call, *shown = example.splitlines()
        printed = iter(cli(*call.split()).stdout.splitlines())
        assert all(line in printed for line in shown), call


def test_the_viewers_commands_write_their_pages(cli, ford, folder):
    cli("run", ford, "--log", "game.jsonl", "--id", "game")
    cli("run", ford, "--log", "games.db", "--id", "ford")
    (folder / "tavern.dd2vtt").write_text(
        '{"image": "R0lGODlh", "resolution": {"map_size": {"x": 1, "y": 1}, "pixels_per_grid": 1}}'
    )
    calls = re.findall(r"^footfall (view .*)", PAGE.with_name("viewer.md").read_text(encoding="utf-8"), re.M)
    for call in calls:
        cli(*shlex.split(call, comments=True))
    assert {page.name for page in folder.glob("*.html")} == {"game.html", "ford-ann.html", "tavern.html"}
