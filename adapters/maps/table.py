"""A scenario's `[map]` table: typed rows, an open floor or a file, and what is painted over it."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, convert
from msgspec.structs import asdict, replace

from ...core import BadInput
from ...core.toolkit import Board, no_such, ramp, read_as
from ...events import Column, Height, Map, Name, Text, Tile, Trap, limits
from ..files import beside, naming
from .canvas import Canvas, Span, given_fields
from .formats import read_file
from .options import CutOff, ImportOptions, Objects, OpenPortals, Overrides


class LoadedMap(NamedTuple):
    """A map, and what was learnt in reading it."""

    map: Map
    kind: str
    starts: dict[str, list[Column]]
    origin: tuple[float, float]
    readings: dict[str, str]
    warnings: list[str]
    overrides: dict[str, str]


class MapTable(Map):
    rows: tuple[str, ...] | str = ()  # type: ignore[assignment]
    file: Text | None = None
    open_portals: OpenPortals | None = None
    objects: Objects | None = None
    cut_off: CutOff | None = None
    tiled: Overrides = {}
    paint: Annotated[tuple[dict[str, Any], ...], Meta(max_length=limits.PAINT)] = ()
    starts: dict[Name, tuple[Column, ...]] = {}

    def load(self, scenario: Path | None) -> LoadedMap:
        """`file` is found beside the scenario, and is refused if there is none."""
        if [bool(self.rows), bool(self.size), self.file is not None].count(True) != 1:
            raise BadInput("map: Give one of rows, size and file.")
        options = convert(self, ImportOptions, from_attributes=True)
        if self.file is None:
            canvas = self._typed()
        elif scenario is None:
            raise BadInput("map.file: Only a scenario that is itself a file can name one.")
        else:
            with naming("map.file"):
                canvas = read_file(beside(scenario, self.file), self.legend, options)
        options.check(canvas.kind)
        return self.finish(canvas)

    def finish(self, canvas: Canvas) -> LoadedMap:
        for n, stroke in enumerate(self.paint):
            paint(canvas, stroke, f"map.paint[{n}]")
        # The scenario's own doors and traps replace those with the same id or square.
        ids, trapped = {door.id for door in self.doors}, {trap.at for trap in self.traps}
        drawn = canvas.map()
        map = replace(
            drawn,
            ceiling=self.ceiling,
            walls=self.walls + drawn.walls,
            doors=self.doors + tuple(door for door in drawn.doors if door.id not in ids),
            traps=self.traps + tuple(trap for trap in drawn.traps if trap.at not in trapped),
        )
        if self.size and not self.paint:
            map = replace(map, rows=(), size=self.size)
        starts = canvas.starts | {name: list(columns) for name, columns in self.starts.items()}
        return LoadedMap(
            map, canvas.kind, starts, canvas.origin, canvas.readings, canvas.warnings, canvas.overrides
        )

    def _typed(self) -> Canvas:
        lines = self.rows.splitlines() if isinstance(self.rows, str) else self.rows
        rows = tuple(filter(None, map(str.strip, lines)))
        board = Board(Map(rows=rows, size=self.size, legend=self.legend))
        canvas = Canvas("typed", board.width, board.height, self.legend)
        canvas.rows = list(rows or board.rows)
        if self.paint:  # Painting over a trap's mark must not lose the trap.
            plain = {key: replace(tile, trap=False) for key, tile in canvas.legend.items() if tile.trap}
            keys = {ord(key): canvas.key(tile) for key, tile in plain.items()}
            canvas.rows = [row.translate(keys) for row in canvas.rows]
            for column in board.marked_traps:
                canvas.add_trap(Trap(column))
        return canvas


def read_map(path: str | Path) -> LoadedMap:
    """A Universal VTT, Tiled or Moving AI file, read by the default conventions."""
    return MapTable().finish(read_file(Path(path), {}, ImportOptions()))


class _PaintTable(Tile, kw_only=True):
    at: Column
    to: Column | None = None
    tile: Tile | Name | None = None
    floor_to: Height | None = None
    trap: bool | dict[str, Any] = False  # type: ignore[assignment]


def paint(canvas: Canvas, table: dict[str, Any], place: str) -> None:
    changes = given_fields(table, _PaintTable, place)
    at, to, tile, floor_to = (changes.pop(key, None) for key in ("at", "to", "tile", "floor_to"))
    to = to or at
    for column in at, to:
        if not canvas.contains(column):
            raise BadInput(
                f"{place}: {list(column)} is off the map, which is {canvas.width} × {canvas.height}."
            )
    if isinstance(tile, str):
        if tile not in canvas.legend:
            raise BadInput(f"{place}.tile: {no_such('map character', tile, canvas.legend)}")
        tile = canvas.legend[tile]
    changes = (asdict(tile) if tile else {}) | changes
    if not changes and floor_to is None:
        raise BadInput(f"{place}: Say what to paint, such as: difficult = true")

    if (trap := changes.pop("trap", None)) is not None:
        _set_traps(canvas, _rectangle(at, to), trap, f"{place}.trap")
    if floor_to is None:
        canvas.paint(_rectangle(at, to), changes)
        return
    axis = abs(to[1] - at[1]) > abs(to[0] - at[0])
    for n in range(min(at[axis], to[axis]), max(at[axis], to[axis]) + 1):
        ends = ((at[0], n), (to[0], n)) if axis else ((n, at[1]), (n, to[1]))
        floor = ramp(at, to, changes.get("floor", 0), floor_to, ends[0])
        canvas.paint(_rectangle(*ends), changes | {"floor": floor})


def _rectangle(a: Column, b: Column) -> list[Span]:
    (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
    return [(y, left, right + 1) for y in range(top, bottom + 1)]


def _set_traps(canvas: Canvas, spans: list[Span], trap: bool | dict[str, Any], place: str) -> None:
    if trap is False:
        canvas.count_work(len(canvas.traps))
        (top, left, right), (bottom, _, _) = spans[0], spans[-1]
        for x, y in list(canvas.traps):
            if left <= x < right and top <= y <= bottom:
                del canvas.traps[x, y]
        return
    model = read_as(({} if trap is True else trap) | {"at": (0, 0)}, Trap, place)
    for column in canvas.columns(spans):
        canvas.add_trap(replace(model, at=column))
