"""A page as one HTML document that needs no other file."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from posixpath import dirname, join, normpath
from string import Template

from msgspec import json

from ...core.toolkit import GREY, PHASES, SIDES

_FILES = files(__package__) / "page"
_STYLES = "base", "layout", "board", "controls", "history", "phones"
_IMPORT = re.compile(r'(?<= ")\.\.?/[\w/.]+\.js(?=";)')


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{b64encode(content).decode()}"


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")


@cache
def _import_map(entry: str) -> str:
    """The modules that an entry needs. One at a data URL has no folder, so each is given a bare name."""
    imports, needed = {}, [entry]

    def bare(relative: re.Match[str]) -> str:
        needed.append(normpath(join(dirname(name), relative[0])))
        return f"footfall/{needed[-1]}"

    for name in needed:
        if f"footfall/{name}" not in imports:
            imports[f"footfall/{name}"] = data_url("text/javascript", _IMPORT.sub(bare, _read(name)).encode())
    return json.encode({"imports": imports}).decode()


def page(title: str, entry: str, data: Iterable[tuple[str, str]] = ()) -> str:
    """The document that runs the module `entry`. It can read each of `data`, a data URL, by its id."""
    return Template(_read("index.html")).substitute(
        title=escape(title),
        style="".join(_read(f"styles/{name}.css") for name in _STYLES),
        imports=_import_map(entry),
        entry=entry,
        constants=json.encode({"phases": PHASES, "sides": SIDES, "neutral": GREY}).decode(),
        attachments="\n".join(f'<script type="text/plain" id="{id}">{url}</script>' for id, url in data),
    )


def is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="Footfall">' in file.read(200)


def live_page() -> str:
    """The live table. It is the same for everyone: the token in its link says whose it is."""
    return page("Footfall", "live.js")


def setup_page() -> str:
    return page("Footfall", "setup.js")


def home_page() -> str:
    return Template(_read("home.html")).substitute(style=_read("styles/base.css"))
