import re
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
