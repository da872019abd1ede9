"""How long a 512 × 512 map of each kind takes to open: from the file to a game's first answer."""

import json
import random
import struct
import tempfile
import zlib
from base64 import b64encode
from itertools import count
from pathlib import Path
from statistics import median

import pytiled_parser
from timing import duration, heading, row, seconds

from footfall.adapters.scenarios import read_scenario
from footfall.core import Encounter

SIDE = 512
ROUNDS = 3
LAYERS = {"Ground": 1, "Decorations": 0.1, "Water": 0.05, "Mud": 0.15, "Walls": 0.15}
HEADER = {"version": "1.10", "tiledversion": "1.11", "orientation": "orthogonal", "renderorder": "right-down"}
HEADER |= {"width": SIDE, "height": SIDE, "tilewidth": 32, "tileheight": 32, "infinite": 0}
HEADER |= {"nextlayerid": 9, "nextobjectid": 1}
seeds = count()


def rows(dice, characters):
    cells = "." + "".join(dice.choices(characters, (70, 15, 15), k=SIDE * SIDE - 1))
    return "\n".join(cells[y * SIDE : (y + 1) * SIDE] for y in range(SIDE))


def cells(dice, share):
    return [0] + [dice.randint(1, 200) if dice.random() < share else 0 for _ in range(SIDE * SIDE - 1)]


def tmx(dice, compressed):
    def data(numbers):
        if not compressed:
            return f'<data encoding="csv">{",".join(map(str, numbers))}</data>'
        packed = b64encode(zlib.compress(struct.pack(f"<{len(numbers)}I", *numbers))).decode()
        return f'<data encoding="base64" compression="zlib">{packed}</data>'

    layers = (
        f'<layer id="1" name="{name}" width="{SIDE}" height="{SIDE}">{data(cells(dice, share))}</layer>'
        for name, share in LAYERS.items()
    )
    attributes = " ".join(f'{key}="{value}"' for key, value in HEADER.items())
    return f"<map {attributes}>{''.join(layers)}</map>"


def tmj(dice):
    layer = {"type": "tilelayer", "width": SIDE, "height": SIDE, "opacity": 1, "visible": True}
    layers = [layer | {"name": name, "data": cells(dice, share)} for name, share in LAYERS.items()]
    return json.dumps(HEADER | {"tilesets": [], "layers": layers})


def uvtt(dice):
    """1,024 crooked rooms, each with a door, and a 20 MB picture."""
    walls, doors = [], []
    for n in range(1024):
        x, y = n % 32 * 16 + 2, n // 32 * 16 + 2
        corners = (6, 0), (12, 0), (12, 6), (12, 12), (6, 12), (0, 12), (0, 6), (0, 0), (4.5, 0)
        wall = [{"x": x + dx + dice.random() / 2, "y": y + dy + dice.random() / 2} for dx, dy in corners]
        walls.append(wall)
        doors.append({"bounds": [wall[-1], wall[0]], "closed": True})
    size = {"map_size": {"x": SIDE, "y": SIDE}}
    return json.dumps(
        {"resolution": size, "line_of_sight": walls, "portals": doors, "image": "A" * (20 << 20)}
    )


KINDS = {
    "typed rows": (None, lambda dice: f'rows = """\n{rows(dice, ".#,")}"""'),
    "Moving AI": (
        "a.map",
        lambda dice: f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{rows(dice, '.@S')}",
    ),
    "Tiled XML, 5 layers of CSV": ("a.tmx", lambda dice: tmx(dice, compressed=False)),
    "Tiled XML, 5 layers of zlib": ("a.tmx", lambda dice: tmx(dice, compressed=True)),
    "Tiled JSON, 5 layers": ("a.tmj", tmj),
    "Universal VTT, 8,192 walls, 1,024 doors, 20 MB picture": ("a.dd2vtt", uvtt),
}


def measure(folder, name, make):
    """Each round has a new map, so that no cache helps."""
    content = make(random.Random(next(seeds)))
    if name:
        (folder / name).write_text(content)
    table = f'file = "{name}"' if name else content
    (scenario := folder / "a.toml").write_text(f'creatures = [{{ id = "a", at = [0, 0] }}]\n[map]\n{table}')
    ours = seconds(lambda: Encounter.start(read_scenario(scenario)).state)
    is_tiled = name in ("a.tmx", "a.tmj")
    return ours, seconds(lambda: pytiled_parser.parse_map(folder / name)) if is_tiled else 0


if __name__ == "__main__":
    heading(f"opening a {SIDE} × {SIDE} map", "file to running game", "pytiled-parser's parse_map alone")
    with tempfile.TemporaryDirectory() as folder:
        for kind, (name, make) in KINDS.items():
            ours, theirs = map(
                median, zip(*(measure(Path(folder), name, make) for _ in range(ROUNDS)), strict=True)
            )
            row(kind, duration(ours), duration(theirs) if theirs else "")
