"""Printing to a terminal, with whatever it would obey in users' text escaped.

Rich is imported only when something is printed, since `pipe` never needs it.
"""

import re
import sys
from collections.abc import Iterable
from functools import cache
from typing import IO, TYPE_CHECKING, Any

import click
from msgspec import to_builtins

from ....core import FootfallError, Refused
from ....core.toolkit import protocol

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text

# Control characters, line breaks, marks that reorder text, and the surrogates of an undecodable file name.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN_SIGNS = str.maketrans({"×": "x", "−": "-", "÷": "/", "…": "...", "·": "-"})


def escaped(value: object) -> str:
    """Text with whatever a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value))


def is_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def safe(value: object) -> str:
    """Text that is fit for this terminal."""
    return escaped(value) if is_unicode() else escaped(value).translate(_PLAIN_SIGNS)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


_terminal = cache(console)


def text(value: object, style: str = "") -> "Text":
    from rich.text import Text

    return Text(safe(value), style)


def table(*headers: str, rows: Iterable[Iterable[object]]) -> "Table":
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, header_style="dim", pad_edge=False, show_header=any(headers))
    for header in headers:
        grid.add_column(text(header), overflow="fold")
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, Text) else text(cell) for cell in row))
    return grid


def show(renderable: "RenderableType") -> None:
    console().print(renderable)


def say(line: object = "", style: str = "", *, margin: str = "") -> None:
    """Print a line. A terminal wraps it beside its `margin`; a file or a pipe gets it whole, and quickly."""
    if not sys.stdout.isatty():
        sys.stdout.write(f"{margin}{safe(line)}\n")
        return
    from rich.cells import cell_len
    from rich.segment import Segment, Segments

    terminal, whole = _terminal(), safe(line)
    dim, styled = terminal.get_style("dim"), terminal.get_style(style or "none")
    room = max(20, terminal.width - len(margin))
    parts = [whole] if cell_len(whole) <= room else [part.plain for part in text(whole).wrap(terminal, room)]
    for part in parts:
        segments = Segment(margin, dim), Segment(part.rstrip(), styled), Segment.line()
        terminal.print(Segments(segments), crop=False)
        margin = " " * len(margin)


def warn(line: object) -> None:
    sys.stdout.flush()
    click.echo(safe(line), err=True)


def print_json(*, ok: bool = True, **fields: Any) -> None:
    try:
        click.echo(protocol.encode({"ok": ok, **fields}))
    except UnicodeEncodeError:  # A file's name need not be text, and only this slower encoder escapes it.
        import json

        click.echo(json.dumps(to_builtins({"ok": ok, **fields}, enc_hook=dict)))


class Failure(click.ClickException):
    """One of our errors, told without a traceback."""

    def __init__(self, error: FootfallError, *, as_json: bool, exit_code: int = 1) -> None:
        super().__init__(str(error))
        self._error, self._as_json = error, as_json
        self.exit_code = exit_code  # type: ignore[misc]

    def show(self, file: IO[Any] | None = None) -> None:
        refusal = self._error if isinstance(self._error, Refused) else None
        if self._as_json:
            fields = refusal.fields() if refusal else {"code": "error", "message": self.message}
            print_json(ok=False, **fields)
        elif refusal:
            warn(f"Refused ({refusal.code}): {refusal}")
            warn(f"Rule: {refusal.rule}")
        else:
            warn(f"Error: {self.message}")
