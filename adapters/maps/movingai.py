"""Moving AI's `.map` files, the usual benchmark for route finding."""

from collections.abc import Mapping
from pathlib import Path

from ...core import BadInput
from ...core.toolkit import no_such
from ...events import LEGEND, Tile
from ..files import read_text
from .canvas import Canvas

_TERRAIN = {
    **dict.fromkeys(".G", LEGEND["."]),
    **dict.fromkeys("@OT", LEGEND["#"]),
    "S": LEGEND[","],
    "W": LEGEND["~"],
}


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
    return canvas


def _side(header: dict[str, str], name: str) -> int:
    try:
        return int(header[name].removesuffix(".0"))
    except (KeyError, ValueError):
        raise BadInput(f"A Moving AI map gives its {name} in a line such as '{name} 64'.") from None
