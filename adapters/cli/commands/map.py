"""`footfall map`: what was understood of a map file."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import click
from msgspec import to_builtins
from msgspec.structs import replace

from ....core import BoardState
from ....core.toolkit import DEFAULT, DoorState, bare_board, rulebooks_by_name
from ....events import Line, Place, Trap, Wall
from ...files import naming
from ...maps import read_map
from ...maps.canvas import describe
from ...maps.formats import is_map_file
from ...maps.geometry import middle
from ...scenarios import read_scenario_map
from ..options import json_option
from ..render.board import Drawing, Glyph
from ..render.terminal import print_json, say, show, table, warn

_START = Glyph("@", "@", "bold green", "starting place")
_MOST_LISTED = 40


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Show what was understood of a map.

    FILE is Universal VTT (.dd2vtt, .uvtt, .df2vtt), Tiled (.tmx, .tmj) or Moving AI (.map); or a scenario,
    whose map is shown with its paint and its own meanings.
    """
    loaded = read_map(file) if is_map_file(file) else read_scenario_map(file)
    with naming(file):
        board = bare_board(loaded.map, rulebooks_by_name()[DEFAULT]())
    squares = _squares(board)
    if as_json:
        keys = "width", "height", "ceiling", "rows", "legend", "walls", "doors", "traps", "storeys"
        learnt = {key: value for key, value in loaded._asdict().items() if key != "map"}
        print_json(**learnt, squares=squares, **{key: getattr(board, key) for key in keys})
        return

    origin = ", from ({:g}, {:g}) in the file".format(*loaded.origin) if any(loaded.origin) else ""
    say(f"{file.name}: {loaded.kind} map, {board.width} × {board.height} squares{origin}", "bold")
    say()
    show(Drawing(board, None, {at: _START for places in loaded.starts.values() for at in places}))
    counts = squares | _segments(board)
    _list(("squares", "count"), [(kind, f"{count:,}") for kind, count in counts.items()])
    _list(("door", "is", "at"), [(door.id, _state(door), _middle(door.line)) for door in board.doors])
    _list(("trap at", "does"), [(str(list(trap.at)), _effect(trap)) for trap in board.traps])
    _list(("starting place", "at"), [(name, _some(columns)) for name, columns in loaded.starts.items()])
    readings = [(name, reading, loaded.overrides.get(name, "")) for name, reading in loaded.readings.items()]
    where = "beside its file" if loaded.map.storeys else "under [map]"
    _list(("in the file", "taken as", f"to change it, put {where}"), readings)
    for warning in loaded.warnings:
        say()
        warn(f"Warning: {warning}")


def _squares(board: BoardState) -> dict[str, int]:
    kinds: Counter[str] = Counter()
    for key, count in Counter("".join(chain(board.rows, *(storey.rows for storey in board.storeys)))).items():
        kinds[describe(to_builtins(replace(board.legend[key], trap=False))) or "floor"] += count
    return dict(kinds.most_common())


def _segments(board: BoardState) -> Counter[str]:
    kinds: Counter[str] = Counter()
    for wall in (wall if isinstance(wall, Wall) else Wall(wall) for wall in board.walls):
        traits = describe({key: value for key, value in to_builtins(wall).items() if key != "line"})
        kinds[", ".join(filter(None, ("thin wall segments", traits)))] += len(wall.line) - 1
    return kinds


def _list(headers: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    if rows:
        say()
        show(table(*headers, rows=rows[:_MOST_LISTED]))
    if len(rows) > _MOST_LISTED:
        say(f"and {len(rows) - _MOST_LISTED:,} more, which --json lists", "dim")


def _state(door: DoorState) -> str:
    traits = [trait for trait in ("locked", "hidden", "window") if getattr(door, trait)]
    return " ".join(("open" if door.open else "closed", *traits))


def _middle(line: Line) -> str:
    x, y = middle(line)
    return f"({round(x, 2):g}, {round(y, 2):g})"


def _effect(trap: Trap) -> str:
    return describe({key: value for key, value in to_builtins(trap).items() if key != "at"}) or "fires once"


def _some(columns: list[Place]) -> str:
    shown = " ".join(str(list(column)) for column in columns[:4])
    return shown + (f" and {len(columns) - 4:,} more" if len(columns) > 4 else "")
