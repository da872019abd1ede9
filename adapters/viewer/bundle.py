"""The page's files, put together as one document that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from msgspec import json

from ...core.toolkit import GREY, PHASES, SIDES

_FILES = files(__package__) / "page"


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")


@cache
def _import_map() -> str:
    """A module at a data URL has no folder to be relative to, so each is given a bare name."""
    imports = {
        f"footfall/{name}": data_url("text/javascript", _read(name).replace('"./', '"footfall/').encode())
        for name in sorted(file.name for file in _FILES.iterdir())
        if name.endswith(".js")
    }
    return json.encode({"imports": imports}).decode()


def page(title: str, entry: str, parcels: Iterable[tuple[str, str]] = ()) -> str:
    """The document that runs the module `entry`. Parcels are data URLs, by name."""
    return Template(_read("index.html")).substitute(
        title=escape(title),
        style=_read("style.css"),
        imports=_import_map(),
        entry=entry,
        constants=json.encode({"phases": PHASES, "sides": SIDES, "neutral": GREY}).decode(),
        parcels="\n".join(f'<script type="text/plain" id="{name}">{url}</script>' for name, url in parcels),
    )


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="Footfall">' in file.read(200)


def live_page() -> str:
    """The live table. It is the same for everyone: the token in its link says whose it is."""
    return page("Footfall", "live.js")
