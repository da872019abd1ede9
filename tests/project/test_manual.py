"""Every example in the README and the manual runs, and what is generated from the code is current."""

import doctest
import inspect
import re
import sys
import types
from pathlib import Path
from typing import get_args

import pytest
from click.testing import CliRunner

from footfall import core
from footfall.adapters.cli import main
from footfall.core import Encounter, Rulebook, errors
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


def run_commands(session):
    """Each command prints the lines shown under it, in order, among any others."""
    for example in session.split("$ footfall ")[1:]:
        call, *shown = example.splitlines()
        result = CliRunner().invoke(main, call, env={"COLUMNS": "120"}, catch_exceptions=False)
        printed = map(str.rstrip, result.stdout.splitlines())
        assert result.exit_code == 0, result.output
        assert all(line in printed for line in shown), result.output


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
        elif language == "console" and page.name != "cli.md":  # The command line's own tests run that page.
            run_commands(code)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", BLOCK.sub("", text(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#([^)]+)", BLOCK.sub("", text(page))):
        headings = re.findall(r"^#+ (.*)", text(page.parent / target if target else page), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [name(page) for page in PAGES[1:] if f"({name(page)})" not in text("README.md")] == []


def test_the_architecture_names_real_files():
    paths = re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", text("docs/architecture.md"))
    bases = ROOT, ROOT / "core", ROOT / "core/rules"
    assert paths and [path for path in paths if not any((base / path).exists() for base in bases)] == []


@pytest.mark.parametrize(
    "call",
    [
        *(Encounter.start, Encounter.load, Encounter.open, Encounter.replay, core.audit),
        *(Encounter.reachable, Encounter.route, Encounter.commits, Encounter.timeline, Encounter.subscribe),
    ],
    ids=lambda call: call.__name__,
)
def test_signatures_are_the_codes_own(call):
    parameters = inspect.signature(call).parameters.values()
    plain = inspect.Signature([p.replace(annotation=p.empty) for p in parameters if p.name != "self"])
    assert f"{call.__name__}{plain}`" in text("docs/python.md")


@pytest.mark.parametrize(
    "kind", ["Situation", "CreatureState", "BoardState", "Preview", "Route", "Transition"]
)
def test_every_field_of_an_answer_is_listed(kind):
    table = text("docs/python.md").partition(f"| `{kind}` | |\n")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)`", " ".join(row.split("|")[1] for row in table.splitlines()))
    assert sorted(listed) == sorted(getattr(core, kind).__match_args__)


def test_every_hook_is_listed_with_its_signature():
    def signatures(book):
        methods = inspect.getmembers(book, inspect.isfunction)
        return {key: inspect.signature(f) for key, f in methods if key in vars(book) and key[0] != "_"}

    (code,) = (code for _, code in BLOCK.findall(text("docs/house-rules.md")) if "class EveryHook" in code)
    exec(code, example := {})
    helpers = "amended", "named", "read_stats", "has_ability", "has_no", "plain_travel"
    hooks = {key: signature for key, signature in signatures(Rulebook).items() if key not in helpers}
    assert signatures(example["EveryHook"]) == hooks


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
