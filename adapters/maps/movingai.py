"""Moving AI's `.map` files, the usual benchmark for route finding."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...core import BadInput
from ...core.toolkit import no_such
from ...events import LEGEND, Tile
from ..files import read_text
from .canvas import Canvas
from .geometry import Edge, fence

_TERRAIN = {
    **dict.fromkeys(".GS", LEGEND["."]),
    **dict.fromkeys("@OT", LEGEND["#"]),
    "W": LEGEND["~"],
}
_SHORE = re.compile("(?=[^W]W|W[^W])", re.IGNORECASE)


def read_movingai(path: Path, legend: Mapping[str, Tile]) -> Canvas:
    """The legend may give the file's characters other meanings."""
    lines = ((n, line.strip()) for n, line in enumerate(read_text(path).splitlines(), 1) if line.strip())
    header = {}
    for _, line in lines:
        word, *values = line.casefold().split()
        if word == "map":
            break
        header[word] = "".join(values)
    canvas = Canvas("Moving AI", _side(header, "width"), _side(header, "height"), legend)

    rows = list(lines)
    if len(rows) != canvas.height:
        raise BadInput(f"There are {len(rows)} rows after the line 'map', and the height is {canvas.height}.")
    terrain = _TERRAIN | dict(legend)
    tiles = {key.lower(): tile for key, tile in terrain.items()} | terrain
    keys = {ord(key): canvas.key(tile) for key, tile in tiles.items() if len(key) == 1}
    for y, (n, row) in enumerate(rows):
        if len(row) != canvas.width:
            raise BadInput(f"line {n}: This row has {len(row)} squares, and the width is {canvas.width}.")
        if unknown := set(row).difference(tiles):
            x = min(map(row.index, unknown))
            raise BadInput(f"line {n}, column {x + 1}: {no_such('map character', row[x], terrain)}")
        canvas.rows[y] = row.translate(keys)
    used = "".join(row for _, row in rows).upper()
    if "S" in used and "S" not in legend:
        canvas.guess("S", "floor", "legend.S = { difficult = true }")
    if "W" in used and "W" not in legend:
        canvas.furniture += fence(_shores([row for _, row in rows]))
        canvas.guess("W", "water that is not entered from land", "legend.W = { water = 1.5 }")
    return canvas


def _shores(rows: list[str]) -> Iterator[Edge]:
    for y, row in enumerate(rows):
        yield from (((found.start(), y), (found.end() + 1, y)) for found in _SHORE.finditer(row))
    for x, column in enumerate(map("".join, zip(*rows, strict=True))):
        yield from (((x, found.start()), (x, found.end() + 1)) for found in _SHORE.finditer(column))


def _side(header: dict[str, str], name: str) -> int:
    try:
        return int(header[name].removesuffix(".0"))
    except (KeyError, ValueError):
        raise BadInput(f"A Moving AI map gives its {name} in a line such as '{name} 64'.") from None
