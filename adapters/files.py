"""Reads the files that people write, and names the file in whatever is wrong with it."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..core.errors import BadInput
from ..events import limits

_TOO_DEEP = f"This is nested more than {limits.NESTING} deep."
_KEY = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# The TOML parser takes quadratic time over one dotted key. No map row is long enough to match.
_ENDLESS_KEY = rf"(?m)(?:^|[{{,\[])(?:{_KEY}\.){{{limits.MAP_SIDE}}}"


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before any mistake found there."""
    try:
        yield
    except BadInput as mistake:
        raise BadInput(f"{place}: {mistake}") from None
    except RecursionError:
        raise BadInput(f"{place}: {_TOO_DEEP}") from None
    except UnicodeError:
        raise BadInput(f"{place}: This is not UTF-8 text. Save it with that encoding.") from None


def beside(file: Path, name: str) -> Path:
    """A file that another one names. The name may have been typed on Windows."""
    return file.parent / name.strip().replace("\\", "/")


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise BadInput("This is not a file.")
        if size > limits.FILE_BYTES:
            raise BadInput(f"This file is larger than {limits.FILE_BYTES >> 20} MB.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise BadInput(f"{getattr(error, 'strerror', None) or error}.") from None


def read_text(path: Path) -> str:
    return read_bytes(path).decode("utf-8-sig")


def read_json(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        table = json.loads(text, parse_float=_number, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise BadInput(f"This is not valid JSON: {error}.") from None
    if not isinstance(table, dict):
        raise BadInput("This should be a JSON object, in { }.")
    return table


def read_table(path: Path) -> dict[str, Any]:
    """JSON if the file's name says so, and otherwise TOML."""
    if path.suffix.casefold() == ".json":
        return read_json(path)
    text = read_text(path)
    if re.search(_ENDLESS_KEY, text):
        raise BadInput(_TOO_DEEP)
    try:
        return tomllib.loads(text, parse_float=_number)
    except ValueError as error:
        raise BadInput(f"This is not valid TOML: {error}.") from None


def _number(text: str) -> float:
    """`6.0` is 6, even where any value may stand."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= limits.AMOUNT else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise BadInput(f"'{key}' is given twice.")
        table[key] = value
    return table
