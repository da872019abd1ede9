"""What bears on movement in Tiled's files, under the names of its JSON format."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from ....events import limits

Number = Annotated[float, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Whole = Annotated[int, Meta(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Length = Annotated[int, Meta(ge=0, le=limits.AMOUNT)]


class Pixel(Struct, frozen=True):
    x: Number = 0
    y: Number = 0


class Property(Struct):
    name: str
    value: Any = ""
    type: str = ""


class Labelled(Struct):
    name: str = ""
    kind: str = field(default="", name="class")
    properties: list[Property] | dict[str, Any] | None = None
    """Before Tiled 1.2, a table."""


class Object(Labelled):
    type: str = ""
    """Its class, in every version but 1.9."""
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    gid: Annotated[int, Meta(ge=0)] = 0
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Pixel] | None = None
    polyline: list[Pixel] | None = None
    text: Any = None


class Collisions(Struct):
    objects: list[Object] = []


class Tile(Labelled):
    id: Whole = 0
    type: str = ""
    width: Length = 0
    """With `height`, the part of its image that it uses."""
    height: Length = 0
    imagewidth: Length = 0
    imageheight: Length = 0
    objectgroup: Collisions = field(default_factory=Collisions)
    terrain: list[Whole] = []
    """Before Tiled 1.5, each corner's place in the tileset's `terrains`."""


class WangTile(Struct):
    tileid: Whole
    wangid: list[Whole]
    """Colours counted from 1, clockwise from the top: an edge, a corner, an edge and so on."""


class TerrainSet(Labelled):
    colors: list[Labelled] = []
    edgecolors: list[Labelled] = []
    """Before Tiled 1.5, edges and corners had colours of their own."""
    cornercolors: list[Labelled] = []
    wangtiles: list[WangTile] = []


class TilesetGrid(Struct, frozen=True):
    orientation: str = ""
    width: Length = 0
    height: Length = 0


class Tileset(Labelled):
    tilewidth: Length = 0
    tileheight: Length = 0
    tileoffset: Pixel = Pixel()
    objectalignment: str = ""
    tilerendersize: str = ""
    fillmode: str = ""
    grid: TilesetGrid = TilesetGrid()
    tiles: list[Tile] | dict[Whole, Tile] = []
    """Before Tiled 1.2, a table by id, with the properties in `tileproperties`."""
    tileproperties: dict[Whole, dict[str, Any]] = {}
    wangsets: list[TerrainSet] = []
    terrains: list[Labelled] = []


class Reference(Struct):
    firstgid: Whole
    source: str | None = None


class Chunk(Struct):
    x: Whole = 0
    y: Whole = 0
    width: Whole = 0
    height: Whole = 0
    data: str | list[int] | None = None


class Layer(Labelled):
    offsetx: Number = 0
    offsety: Number = 0
    encoding: str = ""
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[dict[str, Any]] = []
    """Each is an `Object` once its template has filled it in."""
    layers: list[dict[str, Any]] = []


class Template(Struct):
    object: dict[str, Any]
    tileset: dict[str, Any] | None = None


class Header(Struct):
    orientation: str = ""
    width: Whole = 0
    height: Whole = 0
    infinite: bool = False


class Map(Header):
    tilewidth: Length = 0
    tileheight: Length = 0
    tilesets: list[dict[str, Any]] = []
    layers: list[dict[str, Any]] = []
