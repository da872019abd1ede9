"""A scripted encounter for each rulebook."""

from pathlib import Path

from ...core import BadInput
from ...core.toolkit import keyword, no_such


def demo_path(book: str) -> Path:
    demos = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
    if keyword(book) not in demos:
        raise BadInput(no_such("demo of", book, demos))
    return demos[keyword(book)]
