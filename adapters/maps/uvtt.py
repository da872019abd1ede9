"""Universal VTT, as Dungeondraft, Dungeon Alchemist, Arkenforge and others export it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil, dist
from pathlib import Path
from typing import Annotated, Literal

from msgspec import DecodeError, Meta, Struct, ValidationError, field, json

from ...core import BadInput
from ...events import Door, Point, Tile, limits
from ..files import read_text
from .canvas import Canvas
from .geometry import clipped
from .repair import repair_walls

OpenPortals = Literal["windows", "doors"]
_Number = Annotated[float, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]


class _Point(Struct, frozen=True, gc=False):
    x: _Number
    y: _Number


class _Resolution(Struct):
    map_size: _Point
    map_origin: _Point = field(default_factory=lambda: _Point(0, 0))


class _Portal(Struct):
    bounds: Annotated[list[_Point], Meta(min_length=2)]
    closed: bool = True


class _File(Struct):
    """Only what bears on movement, so the picture is skipped and never decoded."""

    resolution: _Resolution
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None
    software: object = None


def read_uvtt(path: Path, legend: Mapping[str, Tile], open_portals: OpenPortals | None) -> Canvas:
    try:
        file = json.decode(read_text(path), type=_File, strict=False)
    except (DecodeError, ValidationError) as error:
        cause = str(error).replace("`", "").replace("$.", "")
        raise BadInput(f"This is not a whole Universal VTT file: {cause}.") from None
    size, origin = file.resolution.map_size, file.resolution.map_origin
    # A square that the picture only starts is kept if its centre is there.
    canvas = Canvas("Universal VTT", ceil(size.x - 0.5), ceil(size.y - 0.5), legend)
    canvas.origin = origin.x, origin.y

    def placed(points: list[_Point]) -> list[tuple[Point, ...]]:
        return clipped([(p.x - origin.x, p.y - origin.y) for p in points], canvas.width, canvas.height)

    for wall in (file.line_of_sight or []) + (file.objects_line_of_sight or []):
        canvas.walls += placed(wall)

    arkenforge = "arkenforge" in str(file.software).casefold()
    windows = (open_portals or ("doors" if arkenforge else "windows")) == "windows"
    counts: Counter[str] = Counter()
    for portal in _joined(file.portals or []) if arkenforge else file.portals or []:
        window = windows and not portal.closed
        for line in placed(portal.bounds):
            counts[kind := "window" if window else "door"] += 1
            canvas.doors.append(Door(f"{kind}{counts[kind]}", line, not (portal.closed or window), window))
    if any(not portal.closed for portal in file.portals or []):
        canvas.readings["open portals"] = "windows" if windows else "open doors"
    repair_walls(canvas)
    return canvas


def _joined(portals: list[_Portal]) -> Iterator[_Portal]:
    """Arkenforge writes a door as a ring of four portals, which have to open together."""
    n = 0
    while n < len(portals):
        ring = _ring(portals[n : n + 4])
        yield _Portal(ring, any(side.closed for side in portals[n : n + 4])) if ring else portals[n]
        n += 4 if ring else 1


def _ring(sides: list[_Portal]) -> list[_Point] | None:
    def meet(a: _Point, b: _Point) -> bool:
        return dist((a.x, a.y), (b.x, b.y)) < 0.002

    ring, rest = list(sides[0].bounds), [side.bounds for side in sides[1:]]
    for _ in range(3):
        side = next((side for side in rest if meet(side[0], ring[-1]) or meet(side[-1], ring[-1])), None)
        if side is None:
            return None
        rest.remove(side)
        ring += (side if meet(side[0], ring[-1]) else side[::-1])[1:]
    return [*ring[:-1], ring[0]] if meet(ring[0], ring[-1]) else None
