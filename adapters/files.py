"""Reads the files that people write, and names the file in whatever is wrong with it."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from stat import S_ISREG
from typing import Any

from msgspec import DecodeError, Raw
from msgspec.json import decode

from ..core import BadInput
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
    except MemoryError:
        raise BadInput(f"{place}: There is not enough memory to read this.") from None
    except UnicodeError:
        raise BadInput(f"{place}: This is not UTF-8 text. Save it with that encoding.") from None


def beside(file: Path, name: str) -> Path:
    """A file that another one names. The name may have been typed on Windows."""
    return file.parent / name.strip().replace("\\", "/")


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        if "\0" in str(path) or not S_ISREG((status := path.stat()).st_mode):
            raise BadInput("This is not a file.")
        if status.st_size > most:
            raise BadInput(f"This file is larger than {most >> 20} MB.")
        if not status.st_size:
            raise BadInput("This file is empty.")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{error.strerror}.") from None


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    return TextIOWrapper(BytesIO(read_bytes(path, most)), "utf-8-sig").read()


def json_outline(text: str) -> dict[str, Raw]:
    """A JSON object's keys, at little cost however large its values. Anything else has none."""
    try:
        return decode(text, type=dict[str, Raw])
    except DecodeError:
        return {}


def read_json(path: Path, most: int = limits.FILE_BYTES) -> dict[str, Any]:
    text = read_text(path, most)
    try:
        table = json.loads(text, parse_float=read_number, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise BadInput(f"This is not valid JSON: {error}.") from None
    if not isinstance(table, dict):
        raise BadInput("This should be a JSON object, in { }.")
    return table


def read_table(path: Path) -> dict[str, Any]:
    """A scenario or house rules: JSON if the file's name says so, and otherwise TOML."""
    if path.suffix.casefold() == ".json":
        return read_json(path, limits.SCENARIO_BYTES)
    text = read_text(path, limits.SCENARIO_BYTES)
    if re.search(_ENDLESS_KEY, text):
        raise BadInput(_TOO_DEEP)
    try:
        return tomllib.loads(text, parse_float=read_number)
    except ValueError as error:
        raise BadInput(f"This is not valid TOML: {error}.") from None


def read_number(text: str) -> float:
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
