"""A scenario's `[map]` table: typed rows, an open floor or a file, and what is painted over it."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, convert
from msgspec.structs import asdict, replace

from ...core import BadInput
from ...core.toolkit import Board, no_such, ramp, read_as
from ...events import (
    LEGEND,
    OPEN_AIR,
    Column,
    Door,
    Height,
    Line,
    Map,
    Name,
    Place,
    Side,
    Storey,
    Text,
    Tile,
    Trap,
    Wall,
    limits,
)
from ..files import beside, naming
from .canvas import Canvas, Span, given_fields
from .formats import read_file
from .options import ImportOptions
from .repair import breach_solid_walls, onto_walls

Drawn = TypeVar("Drawn", Map, Storey)
Barrier = TypeVar("Barrier", Wall, Door)
_OUTSIDE_IS_AIR = {"Universal VTT": 'cut_off = "air"', "Tiled": 'tiled."no tile" = { air = true }'}


class LoadedMap(NamedTuple):
    """A map, and what was learnt in reading it."""

    map: Map
    kind: str
    starts: dict[str, list[Place]]
    origin: tuple[float, float]
    readings: dict[str, str]
    warnings: list[str]
    overrides: dict[str, str]


class _Layer(ImportOptions):
    """The keys that `[map]` shares with each of its storeys."""

    rows: tuple[str, ...] | str = ()
    file: Text | None = None
    legend: dict[str, Tile] = {}
    walls: tuple[Line | Wall, ...] = ()
    doors: tuple[Door, ...] = ()
    traps: tuple[Trap, ...] = ()
    paint: Annotated[tuple[dict[str, Any], ...], Meta(max_length=limits.PAINT)] = ()
    starts: dict[Name, tuple[Column, ...]] = {}

    def read(
        self, scenario: Path | None, legend: dict[str, Tile], place: str, size: Column | None = None
    ) -> Canvas:
        """`file` is found beside the scenario, and is refused if there is none."""
        if self.file is None:
            canvas = self._typed(legend, place, size)
        elif scenario is None:
            raise BadInput(f"{place}.file: Only a scenario that is itself a file can name one.")
        else:
            with naming(f"{place}.file"):
                canvas = read_file(beside(scenario, self.file), legend, self)
        convert(self, ImportOptions, from_attributes=True).check(canvas.kind, place)
        for n, stroke in enumerate(self.paint):
            paint(canvas, stroke, f"{place}.paint[{n}]")
        breach_solid_walls(self.doors, canvas)
        canvas.starts |= {name: list(columns) for name, columns in self.starts.items()}
        return canvas

    def _typed(self, legend: dict[str, Tile], place: str, size: Column | None) -> Canvas:
        lines = self.rows.splitlines() if isinstance(self.rows, str) else self.rows
        rows = tuple(filter(None, map(str.strip, lines)))
        try:
            solid = {key: replace(tile, air=False) for key, tile in legend.items()}
            board = Board(Map(rows=rows, size=size, legend=solid))
        except BadInput as mistake:
            raise BadInput(str(mistake).replace("map", place, 1)) from None
        canvas = Canvas("typed", board.width, board.height, legend)
        canvas.rows = list(rows or board.rows)
        if self.paint:  # Painting over a trap's mark must not lose the trap.
            plain = {key: replace(tile, trap=False) for key, tile in canvas.legend.items() if tile.trap}
            keys = {ord(key): canvas.key(tile) for key, tile in plain.items()}
            canvas.rows = [row.translate(keys) for row in canvas.rows]
            for column in board.marked_traps:
                canvas.add_trap(Trap(column))
        return canvas

    def over(self, drawn: Drawn, canvas: Canvas) -> Drawn:
        """The scenario's own doors and traps replace those with the same id or square."""
        doors = tuple(onto_walls(self.doors, canvas)) if self.doors and canvas.walls else self.doors
        ids, trapped = {door.id for door in self.doors}, {trap.at for trap in self.traps}
        return replace(
            drawn,
            walls=self.walls + drawn.walls,
            doors=doors + tuple(door for door in drawn.doors if door.id not in ids),
            traps=self.traps + tuple(trap for trap in drawn.traps if trap.at not in trapped),
        )


class _StoreyTable(_Layer, kw_only=True):
    floor: Height

    def add_to(self, ground: Canvas, canvas: Canvas, taken: set[str]) -> Storey:
        """The storey in the ground's legend. A file's heights count from the storey's floor."""
        drawn, floor = canvas.map(), self.floor
        keys = {ord(key): ground.key(canvas.legend[key]) for key in sorted(set().union(*drawn.rows))}
        walls = tuple(_raised(wall, floor) if isinstance(wall, Wall) else wall for wall in drawn.walls)
        doors = tuple(
            _raised(replace(door, id=f"{door.id}@{floor}") if door.id in taken else door, floor)
            for door in drawn.doors
        )
        if (
            floor > 0
            and canvas.kind in _OUTSIDE_IS_AIR
            and not any(canvas.legend[chr(key)].air for key in keys)
        ):
            canvas.guess("outside", "floor", _OUTSIDE_IS_AIR[canvas.kind])
        for own, its in (ground.readings, canvas.readings), (ground.overrides, canvas.overrides):
            own |= {f"{name}, at {floor}": text for name, text in its.items()}
        ground.warnings += [f"On the storey at {floor}: {warning}" for warning in canvas.warnings]
        rows = tuple(row.translate(keys) for row in drawn.rows)
        return self.over(Storey(floor, rows, walls, doors, drawn.traps), canvas)


def _raised(barrier: Barrier, by: int) -> Barrier:
    bottom, top = (None if z is None else z + by for z in (barrier.bottom, barrier.top))
    return replace(barrier, bottom=bottom, top=top)


class MapTable(_Layer):
    size: tuple[Side, Side] | None = None
    ceiling: Annotated[int, Meta(ge=0, le=limits.CEILING)] = Map().ceiling
    storeys: Annotated[tuple[_StoreyTable, ...], Meta(max_length=limits.STOREYS)] = ()

    def load(self, scenario: Path | None) -> LoadedMap:
        if [bool(self.rows), bool(self.size), self.file is not None].count(True) != 1:
            raise BadInput("map: Give one of rows, size and file.")
        legend = (OPEN_AIR if self.storeys else {}) | self.legend
        ground, storeys = self.read(scenario, legend, "map", self.size), []
        doors = {door.id for door in (*self.doors, *ground.doors)}
        starts: list[tuple[str, Place]] = []
        for n, table in enumerate(self.storeys):
            place = f"map.storeys[{n}]"
            if bool(table.rows) == (table.file is not None):
                raise BadInput(f"{place}: Give either rows or file.")
            canvas = table.read(scenario, legend | table.legend, place)
            storeys.append(table.add_to(ground, canvas, doors))
            starts += (
                (name, (x, y, table.floor + canvas.legend[canvas.rows[y][x]].floor))
                for name, columns in canvas.starts.items()
                for x, y in filter(canvas.contains, columns)
            )
            doors.update(door.id for door in storeys[-1].doors)
        loaded = self.finish(ground, tuple(storeys))
        for name, square in starts:
            loaded.starts.setdefault(name, []).append(square)
        return loaded

    def finish(self, canvas: Canvas, storeys: tuple[Storey, ...] = ()) -> LoadedMap:
        map = replace(self.over(canvas.map(), canvas), ceiling=self.ceiling, storeys=storeys)
        if self.size and not self.paint:
            map = replace(map, rows=(), size=self.size)
        upstairs = sorted(set().union(*(row for storey in storeys for row in storey.rows)) - {*LEGEND})
        map = replace(map, legend=map.legend | {key: canvas.legend[key] for key in upstairs})
        starts: dict[str, list[Place]] = {name: [*places] for name, places in canvas.starts.items()}
        return LoadedMap(
            map, canvas.kind, starts, canvas.origin, canvas.readings, canvas.warnings, canvas.overrides
        )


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
