"""Universal VTT, as Dungeondraft, Dungeon Alchemist, Arkenforge and others export it."""

from collections import Counter
from collections.abc import Mapping
from math import ceil, dist
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import DecodeError, Meta, Struct, ValidationError, field, json

from ...core import BadInput
from ...events import CUT_OFF, Door, Line, Point, Tile, limits
from ..files import read_text
from .canvas import Canvas
from .geometry import clipped, snapped
from .options import CutOff, ImportOptions, Objects, OpenPortals
from .portals import Portal, without_frames, without_rings
from .regions import cut_off, outdoors
from .repair import repair_walls
from .slits import GAP

T = TypeVar("T")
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

    @property
    def is_arkenforge(self) -> bool:
        return "arkenforge" in str(self.software).casefold()


class _Picture(Struct):
    resolution: _Resolution
    image: str | None = None


def _read(path: Path, kind: type[T]) -> T:
    try:
        return json.decode(read_text(path), type=kind, strict=False)
    except (DecodeError, ValidationError) as error:
        cause = str(error).replace("`", "").replace("$.", "")
        raise BadInput(f"This is not a whole Universal VTT file: {cause}.") from None


def read_uvtt_picture(path: Path) -> tuple[str, Point]:
    """The picture in base64, and its size in squares."""
    file = _read(path, _Picture)
    return file.image or "", (file.resolution.map_size.x, file.resolution.map_size.y)


def read_uvtt(path: Path, legend: Mapping[str, Tile], options: ImportOptions) -> Canvas:
    file = _read(path, _File)
    size, origin = file.resolution.map_size, file.resolution.map_origin
    # A square that the picture only starts is kept if its centre is there.
    canvas = Canvas("Universal VTT", ceil(size.x - 0.5), ceil(size.y - 0.5), legend)
    canvas.origin = origin.x, origin.y
    canvas.walls += _placed(canvas, file.line_of_sight)
    _draw_objects(canvas, file, options.objects)
    _draw_portals(canvas, file, options.open_portals)
    repair_walls(canvas)
    _mark_cut_off(canvas, options.cut_off or "marked")
    return canvas


def _shifted(canvas: Canvas, points: list[_Point]) -> Line:
    return tuple((point.x - canvas.origin[0], point.y - canvas.origin[1]) for point in points)


def _placed(canvas: Canvas, lines: list[list[_Point]] | None) -> list[Line]:
    shifted = (_shifted(canvas, line) for line in lines or ())
    return [part for line in shifted for part in clipped(line, canvas.width, canvas.height)]


def _draw_objects(canvas: Canvas, file: _File, choice: Objects | None) -> None:
    if not (lines := _placed(canvas, file.objects_line_of_sight)):
        return
    # Arkenforge lists its walls as objects, and so must any file that has doors but no other walls.
    are_walls = file.is_arkenforge or (file.portals and not file.line_of_sight)
    match choice or ("walls" if are_walls else "low"):
        case "walls":
            canvas.walls += lines
            canvas.guess("objects", "walls", 'objects = "low"')
        case "low":
            canvas.furniture += map(_closed, lines)
            canvas.guess("objects", "low walls", 'objects = "walls"')


def _closed(line: Line) -> Line:
    return (*line, line[0]) if len(line) > 2 and 0 < dist(line[0], line[-1]) <= GAP else line


def _draw_portals(canvas: Canvas, file: _File, choice: OpenPortals | None) -> None:
    drawn = [Portal(_shifted(canvas, portal.bounds), portal.closed) for portal in file.portals or ()]
    on_map = [
        Portal(line, portal.closed)
        for portal in without_rings(drawn, thick=file.is_arkenforge)
        for line in clipped(portal.line, canvas.width, canvas.height)
    ]
    portals = without_frames(on_map, canvas)
    windows = choice == "windows" if choice else not file.is_arkenforge
    counts: Counter[str] = Counter()
    for line, closed in portals:
        window = windows and not closed
        counts[kind := "window" if window else "door"] += 1
        canvas.doors.append(
            Door(f"{kind}{counts[kind]}", snapped(line), open=not (closed or window), window=window)
        )
    if not all(portal.closed for portal in portals):
        reading, other = ("windows", "doors") if windows else ("open doors", "windows")
        canvas.guess("open portals", reading, f'open_portals = "{other}"')


def _mark_cut_off(canvas: Canvas, choice: CutOff) -> None:
    if choice == "air":
        canvas.paint(outdoors(canvas), {"air": True})
    elif choice != "floor" and (spans := cut_off(canvas)):
        canvas.paint(spans, {"wall": True} if choice == "wall" else {"terrain": CUT_OFF})
        reading = "wall" if choice == "wall" else CUT_OFF
        canvas.guess("squares that walls shut out", reading, 'cut_off = "floor"')
