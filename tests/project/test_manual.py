"""Every example in the README and the manual runs, and what is generated from the code is current."""

import doctest
import re
import sys
import types
from pathlib import Path
from typing import get_args

import pytest

from footfall.core import errors
from footfall.core.questions.requests import AnyQuestion
from footfall.core.rulebooks.catalogue import AnyCommand
from footfall.core.state.machine import diagram
from footfall.events import limits
from footfall.events.catalogue import AnyEvent

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in text(p)], ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "example", module := types.ModuleType("example"))
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for language, code in BLOCK.findall(text(page)):
        if language in ("toml", "json") and (file := re.match(r"# (\S+\.\w+)\n", code)):
            Path(file[1]).write_text(code[file.end() :], encoding="utf-8")
        elif language == "python" and code.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(code, {}, name(page), None, 0)
            session.globs = vars(module)
            assert not runner.run(session, clear_globs=False).failed
        elif language == "python":
            exec(compile(code, name(page), "exec"), vars(module))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", BLOCK.sub("", text(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_diagram_is_the_machines_own():
    assert diagram(get_args(AnyCommand)) in text("docs/architecture.md")


@pytest.mark.parametrize(
    ("page", "union"),
    [
        ("docs/protocol.md", AnyCommand),
        ("docs/protocol.md", AnyQuestion),
        ("docs/log.md", AnyEvent),
    ],
    ids=["commands", "questions", "events"],
)
def test_every_message_is_listed(page, union):
    tags = [kind.__struct_config__.tag for kind in get_args(union)]
    assert [tag for tag in tags if f"`{tag}`" not in text(page)] == []


def test_every_code_is_listed():
    assert [code for code in errors.RULES if f"`{code}`" not in text("docs/protocol.md")] == []


def test_every_limit_is_stated():
    stated = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", text("docs/limits.md"), re.MULTILINE))
    assert stated == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
